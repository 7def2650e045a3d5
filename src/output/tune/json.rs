//! `tune.json`.

use serde::Serialize;

use super::TuneReport;
use crate::output::points::{self, currency};
use crate::output::tabular::{self, Cell, FORMAT, NamedCells};
use crate::output::{luck_test, summary, walk_forward};
use crate::sim::stats::Verdict;
use crate::study::experiment::Tuned;

#[derive(Serialize)]
struct TuneJson<'a> {
    format: u32,
    game: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exact: bool,
    seed: u64,
    objective: &'a str,
    strategy: &'a str,
    best: NamedCells<'a>,
    trials: usize,
    equals: usize,
    search_value: Cell,
    holdout_value: Cell,
    holdout_seed: Option<u64>,
    holdout: NamedCells<'a>,
    baseline: NamedCells<'a>,
    verdict: Option<&'a str>,
    edge: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    luck_test: Option<Vec<NamedCells<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    search_p_value: Option<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shuffles: Option<u32>,
    #[serde(flatten)]
    walk: Option<walk_forward::WalkJson<'a>>,
    comparisons: Vec<NamedCells<'a>>,
    warnings: Vec<String>,
}

impl TuneReport<'_> {
    pub fn json(&self) -> String {
        let (grid, Tuned { objective, best, marks, retest, .. }) = (self.grid, self.tuned);
        let value = |row| Cell::value(*objective, row, currency(grid));
        tabular::json(&TuneJson {
            format: FORMAT,
            game: grid.base.kind.name(),
            exact: grid.base.is_exact,
            seed: grid.base.seed,
            objective: objective.name(),
            strategy: grid.labels()[best.strategy],
            best: points::settings(grid, best),
            trials: marks.len(),
            equals: self.tuned.equals(),
            search_value: value(&best.row),
            holdout_value: value(retest.winner()),
            holdout_seed: retest.summary.context.seed,
            holdout: summary::record(retest.winner(), currency(grid)),
            baseline: summary::record(retest.start(), currency(grid)),
            verdict: retest.verdict.map(Verdict::name),
            edge: self.tuned.has_edge(),
            luck_test: luck_test::records(&retest.summary),
            search_p_value: self.tuned.search_rank.map(luck_test::p_value),
            shuffles: self.tuned.search_rank.map(|rank| rank.shuffles),
            walk: self.walk().map(|walk| walk.document(points::settings)),
            comparisons: summary::comparisons(&retest.summary),
            warnings: self.warnings(),
        })
    }
}
