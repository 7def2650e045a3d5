//! Recorded luck: the columns of a data file that stand in for draws.

use std::sync::Arc;

use super::log;
use super::syntax::GameFile;
use crate::base::error::{Error, Result};
use crate::base::{limits, money, text};
use crate::formats::bet_log::BetLog;
use crate::formats::data::Records;
use crate::formats::document::Node;
use crate::games::rows;
use crate::sim::formula::Number;
use crate::sim::game::{Distribution, Rows};
use crate::sim::kernel::{Builder, Table};

/// With no more decimals than this, a column is as exact in expressions as money is.
const MOST_DECIMALS: u32 = 6;

/// What `[rules.data]` gives.
#[derive(Clone)]
pub struct Data {
    pub records: Arc<Records>,
    /// What the records were made from, in a game that plays a log.
    pub log: Option<Arc<BetLog>>,
    pub rows: Rows,
    /// One for each draw, once [`Self::check`] has seen it.
    columns: Vec<Option<RecordedDraw>>,
    /// The keys given, but for the file and the order.
    keys: Vec<Node>,
}

/// The values of one draw in the file.
#[derive(Clone)]
struct RecordedDraw {
    /// The rows, then the draw's extremes, so that a range tells what may be and not what was.
    table: Table,
    /// The table counts in these parts of 1, if its values are short decimals.
    per_one: Option<u64>,
}

impl Data {
    /// Reads the file that `table` names. [`Self::check`] must follow.
    pub fn read(file: &GameFile, table: &Node) -> Result<Self> {
        let keys = if file.plays_log { BetLog::KEYS } else { Records::KEYS };
        table.allow_keys(&[keys, &rows::KEYS].concat())?;
        if file.draws.is_empty() {
            let error = Error::input(format!("`{}` has no draw for data to replace", file.name));
            return Err(error
                .at(&table.place)
                .help("add one under [luck], such as: roll = \"data()\""));
        }
        let names = Vec::from_iter(file.draws.iter().map(|draw| draw.name.text.as_str()));
        let words =
            Vec::from_iter(file.words.iter().map(|(word, value)| (&**word, money::to_f64(value))));
        let odds = file.draws.iter().filter(|draw| draw.column.is_odds);
        let odds = Vec::from_iter(odds.map(|draw| draw.name.text.as_str()));
        let log = file.plays_log.then(|| BetLog::read(table)).transpose()?;
        let records = match &log {
            Some(log) => log::records(log, &names),
            None => {
                let mut records = Records::read(table, &names, &odds, &words)?;
                records.warnings.extend(log::misreading(file, table, &records));
                records
            }
        };
        if records.lines.len() > limits::DAYS as usize {
            let problem = format!("is past the limit of {} rows", text::grouped(limits::DAYS));
            return Err(table.require("file", "")?.error(problem).help("split it"));
        }
        Ok(Self {
            rows: rows::read(Some(table), records.lines.len(), 1)?,
            records: records.into(),
            log: log.map(Arc::new),
            columns: Vec::new(),
            keys: keys[1..].iter().filter_map(|key| table.get(key)).cloned().collect(),
        })
    }

    /// Takes the columns in, given the distribution of each draw.
    pub fn check(&mut self, file: &GameFile, distributions: &[Distribution]) -> Result<()> {
        let draws = file.draws.iter().zip(distributions);
        for (values, (draw, distribution)) in self.records.columns.iter().zip(draws) {
            let mut rows = values.iter().flatten().enumerate();
            if let Some((row, value)) = rows.find(|(_, value)| !distribution.allows(**value)) {
                let (name, possible) = (&draw.name.text, distribution.describe());
                let error = Error::input(format!("`{name}` cannot be {value}: it is {possible}"));
                return Err(error.at(&self.records.place(row)).help(
                    "correct the cell, change the game's rules, or name the right column in `columns`",
                ));
            }
            let table =
                |rows: &Vec<f64>| RecordedDraw::new([&rows[..], &distribution.extremes()].concat());
            self.columns.push(values.as_ref().map(table));
        }
        Ok(())
    }

    /// Today's value of the draw of that number, if the file has it.
    pub fn today(&self, g: &Builder, draw: usize) -> Option<Number> {
        let RecordedDraw { table, per_one } = self.columns[draw].as_ref()?;
        // Endings are checked on one more morning, which must not show a later row.
        let last = f64::from(self.rows.first + self.rows.count - 1);
        let value = g.lookup(table, g.min(rows::today(g, self.rows), last));
        Some(per_one.map_or(Number::inexact(value), |per_one| Number::in_units(g, value, per_one)))
    }

    pub fn resolved(&self) -> Node {
        let file = Node::of_text("file", &self.records.file.name());
        Node::of_table("data", [vec![file], rows::resolved(self.rows), self.keys.clone()].concat())
    }
}

impl RecordedDraw {
    fn new(mut values: Vec<f64>) -> Self {
        let counts_in = |per_one: &u64| {
            let (per_one, most) = (*per_one as f64, money::CEILING_CENTS as f64);
            values.iter().all(|value| {
                (value * per_one).round() / per_one == *value && value.abs() * per_one <= most
            })
        };
        let per_one = (0..=MOST_DECIMALS).map(|decimals| 10u64.pow(decimals)).find(counts_in);
        if let Some(per_one) = per_one {
            values.iter_mut().for_each(|value| *value = (*value * per_one as f64).round() + 0.0);
        }
        Self { table: Table::new(values), per_one }
    }
}
