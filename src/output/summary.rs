//! `summary.csv` and `summary.json`, and the row that other tables of figures share with them.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::numbers;
use crate::money::{Currency, Fraction, to_f64};
use crate::stats::{Comparison, Difference, Estimate, NotableRun, Row, Summary, Unit};
use crate::text;

pub(super) const FORMAT: u32 = 1;

/// The decimals of a figure that is no whole amount, such as a mean.
const PLACES: usize = 6;

#[rustfmt::skip]
pub const COLUMNS: [&str; 31] = [
    "strategy", "runs", "won", "lost", "tied", "ruined",
    "win_rate", "win_rate_low", "win_rate_high", "loss_rate",
    "ruin_rate", "ruin_rate_low", "ruin_rate_high",
    "mean_final", "mean_final_low", "mean_final_high", "mean_reliable", "sd_final",
    "min_final", "p05_final", "p25_final", "median_final", "p75_final", "p95_final", "max_final",
    "mean_drawdown", "mean_staked", "mean_days", "mean_days_to_win", "total_days", "corrected",
];

/// A value that CSV and JSON both write without rounding it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    Text(String),
    /// A plain decimal number, `true` or `false`.
    Literal(String),
    Empty,
}

impl Cell {
    pub fn literal(value: impl ToString) -> Self {
        Self::Literal(value.to_string())
    }

    pub fn figure(value: Option<&Fraction>, unit: Unit, currency: Currency) -> Self {
        value.map_or(Self::Empty, |value| match (unit, currency) {
            (Unit::Rate, _) => Self::literal(to_f64(value)),
            (Unit::Money, Currency::Cents) => Self::Literal(numbers::decimal(value, 2, PLACES)),
            _ => Self::Literal(numbers::decimal(value, 0, PLACES)),
        })
    }

    /// The value, the low end and the high end.
    pub fn estimate(estimate: &Estimate, unit: Unit, currency: Currency) -> [Self; 3] {
        let end = |side: usize| estimate.interval.as_ref().map(|ends| &ends[side]);
        [Some(&estimate.value), end(0), end(1)].map(|value| Self::figure(value, unit, currency))
    }

    /// The text for a CSV writer.
    pub fn field(&self) -> String {
        match self {
            Self::Text(words) => text::to_cell(words).into_owned(),
            Self::Literal(literal) => literal.clone(),
            Self::Empty => String::new(),
        }
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(words) => serializer.serialize_str(words),
            Self::Literal(literal) => RawValue::from_string(literal.clone())
                .map_err(serde::ser::Error::custom)?
                .serialize(serializer),
            Self::Empty => serializer.serialize_none(),
        }
    }
}

/// Named cells, which serialise as a JSON object in their order.
#[derive(Clone, Debug)]
pub struct Record<'a>(pub Vec<(&'a str, Cell)>);

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, cell)| (name, cell)))
    }
}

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
    let header = COLUMNS.map(|name| Cell::Text(name.into())).to_vec();
    String::from_utf8_lossy(&csv_lines([header].into_iter().chain(rows))).into_owned()
}

/// `lines` must be of one length.
pub(super) fn csv_lines(lines: impl IntoIterator<Item: IntoIterator<Item = Cell>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for cells in lines {
        let fields = cells.into_iter().map(|cell| cell.field());
        writer.write_record(fields).expect("a row has every column");
    }
    writer.into_inner().expect("memory takes any text")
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
    optimal: Option<super::shortfall::Document<'a>>,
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
            optimal: super::shortfall::Document::new(summary),
        }
    }
}

pub fn json(summary: &Summary) -> String {
    pretty(&Document::new(summary))
}

pub(super) fn pretty(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("literals are valid JSON") + "\n"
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
