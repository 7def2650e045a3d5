//! `summary.csv` and `summary.json`, and the row that other tables of figures share with them.

use serde::Serialize;

use super::record::{self, Cell, FORMAT, Record};
use super::shortfall;
use crate::base::money::Currency;
use crate::sim::stats::{Comparison, Difference, NotableRun, Row, Summary, Unit};

#[rustfmt::skip]
pub const COLUMNS: [&str; 31] = [
    "strategy", "runs", "won", "lost", "tied", "ruined",
    "win_rate", "win_rate_low", "win_rate_high", "loss_rate",
    "ruin_rate", "ruin_rate_low", "ruin_rate_high",
    "mean_final", "mean_final_low", "mean_final_high", "mean_reliable", "sd_final",
    "min_final", "p05_final", "p25_final", "median_final", "p75_final", "p95_final", "max_final",
    "mean_drawdown", "mean_staked", "mean_days", "mean_days_to_win", "total_days", "corrected",
];

/// A cell for each of [`COLUMNS`].
pub fn cells(row: &Row, currency: Currency) -> Vec<Cell> {
    let money = |value| Cell::figure(value, Unit::Money, currency);
    let days_to_win = row.mean_days_to_win.as_ref().map(|days| &days.value);
    let amounts = [
        &row.worst.final_worth,
        &row.p05_final,
        &row.p25_final,
        &row.median_final.value,
        &row.p75_final,
        &row.p95_final,
        &row.best.final_worth,
        &row.mean_drawdown,
        &row.mean_staked,
    ];
    let mut cells = vec![Cell::Text(row.label.clone())];
    cells.extend([row.runs, row.won, row.lost, row.tied, row.ruined].map(Cell::literal));
    cells.extend(Cell::estimate(&row.win_rate, Unit::Rate, currency));
    cells.push(Cell::figure(Some(&row.loss_rate.value), Unit::Rate, currency));
    cells.extend(Cell::estimate(&row.ruin_rate, Unit::Rate, currency));
    cells.extend(Cell::estimate(&row.mean_final, Unit::Money, currency));
    cells.extend([Cell::literal(row.mean_reliable), money(row.sd_final.as_ref())]);
    cells.extend(amounts.map(Some).map(money));
    cells
        .extend([Some(&row.mean_days), days_to_win].map(|n| Cell::figure(n, Unit::Days, currency)));
    cells.extend([&row.total_days, &row.corrected].map(Cell::literal));
    cells
}

pub fn record(row: &Row, currency: Currency) -> Record<'static> {
    Record(COLUMNS.into_iter().zip(cells(row, currency)).collect())
}

pub fn csv(summary: &Summary) -> String {
    let rows = summary.rows.iter().map(|row| cells(row, summary.context.currency));
    String::from_utf8_lossy(&record::csv(&COLUMNS, rows)).into_owned()
}

/// What `summary.json` holds. A command with more to say flattens it into its own.
#[derive(Serialize)]
pub struct Document<'a> {
    format: u32,
    game: &'a str,
    seed: Option<u64>,
    runs: u64,
    strategies: Vec<Record<'a>>,
    comparisons: Vec<Record<'a>>,
    warnings: &'a [String],
    notable_runs: Vec<Record<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<shortfall::Document<'a>>,
}

impl<'a> Document<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        let currency = summary.context.currency;
        Self {
            format: FORMAT,
            game: &summary.context.game,
            seed: summary.context.seed,
            runs: summary.runs,
            strategies: summary.rows.iter().map(|row| record(row, currency)).collect(),
            comparisons: comparisons(summary),
            warnings: &summary.warnings,
            notable_runs: summary.rows.iter().map(notable_runs).collect(),
            optimal: shortfall::Document::new(summary),
        }
    }
}

pub fn json(summary: &Summary) -> String {
    record::json(&Document::new(summary))
}

pub(super) fn comparisons(summary: &Summary) -> Vec<Record<'static>> {
    let compared = |pair: &Comparison| {
        pair.differences().map(|difference| comparison(pair, difference, summary.context.currency))
    };
    summary.comparisons.iter().flat_map(compared).collect()
}

fn comparison(pair: &Comparison, difference: &Difference, currency: Currency) -> Record<'static> {
    let [value, low, high] =
        Cell::estimate(&difference.estimate, difference.figure.unit(), currency);
    Record(vec![
        ("strategy", Cell::Text(pair.strategy.clone())),
        ("baseline", Cell::Text(pair.baseline.clone())),
        ("metric", Cell::Text(difference.figure.name().into())),
        ("difference", value),
        ("low", low),
        ("high", high),
        ("verdict", difference.verdict.map_or(Cell::Empty, |word| Cell::Text(word.name().into()))),
    ])
}

fn notable_runs(row: &Row) -> Record<'static> {
    let number = |notable: &NotableRun| Cell::literal(notable.run);
    Record(vec![
        ("strategy", Cell::Text(row.label.clone())),
        ("best", number(&row.best)),
        ("typical", number(&row.typical)),
        ("worst", number(&row.worst)),
    ])
}
