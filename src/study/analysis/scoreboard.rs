//! From results to scores. Rows in the order of their runs need no memory to be paired.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Place, Result};
use crate::base::{limits, text};
use crate::sim::game::RunResult;
use crate::sim::stats::{Paths, Score, quoted};

/// As many results as a spreadsheet can have sorted.
const MOST_SORTED: usize = 1 << 20;

pub struct RunRow {
    pub run: u64,
    pub strategy: usize,
    pub line: u64,
    pub result: RunResult,
}

#[derive(Default)]
pub struct Scoreboard {
    scores: Vec<Score>,
    by_label: FxHashMap<String, usize>,
    /// The last run of each strategy.
    last_runs: Vec<Option<u64>>,
    first_run: Option<u64>,
    /// The results of the latest run.
    group: Vec<RunRow>,
    /// All results, if they are to be sorted first.
    held: Option<Vec<RunRow>>,
    pub is_out_of_order: bool,
}

impl Scoreboard {
    /// Strategies are numbered as in `order`, and then as they come.
    pub fn new(order: &[String], sorts: bool) -> Self {
        let mut board = Self { held: sorts.then(Vec::new), ..Self::default() };
        order.iter().for_each(|label| _ = board.strategy(label));
        board
    }

    /// The number of the strategy with `label`, which gets a score if it is new.
    pub fn strategy(&mut self, label: &str) -> Result<usize> {
        if let Some(&strategy) = self.by_label.get(label) {
            return Ok(strategy);
        }
        if self.scores.len() == limits::STRATEGIES {
            let limit = text::grouped(limits::STRATEGIES);
            return Err(Error::input(format!("the strategies are past the limit of {limit}"))
                .help("check that the column `strategy` holds their labels"));
        }
        self.by_label.insert(label.to_owned(), self.scores.len());
        self.scores.push(Score::new(label));
        self.last_runs.push(None);
        Ok(self.scores.len() - 1)
    }

    pub fn label(&self, strategy: usize) -> &str {
        &self.scores[strategy].label
    }

    pub fn paths(&mut self, strategy: usize) -> &mut Paths {
        &mut self.scores[strategy].paths
    }

    pub fn add(&mut self, entry: RunRow) -> Result<()> {
        let latest = self.group.last().map_or(0, |latest| latest.run);
        match &mut self.held {
            Some(held) if held.len() < MOST_SORTED => held.push(entry),
            None if entry.run >= latest => self.score(entry)?,
            _ => {
                self.is_out_of_order = true;
                return Err(Error::input("the rows are not in the order of their runs")
                    .help("sort them by `run`"));
            }
        }
        Ok(())
    }

    fn score(&mut self, entry: RunRow) -> Result<()> {
        if self.last_runs[entry.strategy].replace(entry.run) == Some(entry.run) {
            let label = quoted(&self.scores[entry.strategy].label);
            return Err(Error::input(format!("run {} of {label} is there twice", entry.run))
                .help("remove the repeated rows; analyze the files of two studies one at a time"));
        }
        if self.group.last().is_some_and(|latest| latest.run != entry.run) {
            self.pair();
        }
        self.first_run.get_or_insert(entry.run);
        self.scores[entry.strategy].tally.add(entry.run, &entry.result);
        self.group.push(entry);
        Ok(())
    }

    fn pair(&mut self) {
        if let Some(baseline) = self.group.iter().find(|entry| entry.strategy == 0) {
            for entry in self.group.iter().filter(|entry| entry.strategy > 0) {
                self.scores[entry.strategy].paired.add(&entry.result, &baseline.result);
            }
        }
        self.group.clear();
    }

    /// The scores, and the runs from the lowest to the highest. Errors call the file `name`.
    pub fn finish(&mut self, name: &str) -> Result<(Vec<Score>, Range<u64>)> {
        let mut held = self.held.take().unwrap_or_default();
        held.sort_unstable_by_key(|entry| (entry.run, entry.line));
        for entry in held {
            let line = entry.line;
            self.score(entry).map_err(|error| error.at(&Place::line(name, line)))?;
        }
        let span =
            self.first_run.unwrap_or(0)..self.group.last().map_or(0, |latest| latest.run + 1);
        self.pair();
        Ok((std::mem::take(&mut self.scores), span))
    }
}
