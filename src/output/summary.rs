//! `summary.csv` and `summary.json`, and the row that other tables of figures share with them.

use std::sync::LazyLock;

use serde::Serialize;

use super::tabular::{self, Cell, FORMAT, NamedCells};
use super::{luck_test, numbers, shortfall};
use crate::base::money::Currency;
use crate::sim::game::OwnFigure;
use crate::sim::stats::{
    Account, Comparison, Difference, Figure, NotableRun, Row, Summary, Unit, exactly,
};

#[derive(Clone, Copy)]
enum SummaryColumn {
    Fact(fn(&Row) -> Cell),
    Value(Figure),
    /// The low (0) or the high (1) end of the interval.
    End(Figure, usize),
}

/// Programs may read a column by its place. So only this many of the table's figures stand between
/// the counts. The success rate comes later, and only in a game that has an income.
const EARLY_FIGURES: usize = 16;

fn late_figures<'a>(mut own: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Figure> {
    own.any(|name| name == OwnFigure::LOWEST_INCOME).then_some(Figure::SuccessRate).into_iter()
}

/// Each of those has a column under its name.
static COLUMNS: LazyLock<Vec<(String, SummaryColumn)>> = LazyLock::new(|| {
    let fact = |name: &str, cell| (name.to_owned(), SummaryColumn::Fact(cell));
    let mut columns = vec![
        fact("strategy", |row| Cell::Text(row.label.clone())),
        fact("runs", |row| count(row, row.runs)),
        fact("won", |row| count(row, row.won)),
        fact("lost", |row| count(row, row.lost)),
        fact("tied", |row| count(row, row.tied)),
        fact("ruined", |row| count(row, row.ruined)),
    ];
    for &figure in &Figure::ALL[..EARLY_FIGURES] {
        columns.push((figure.name().to_owned(), SummaryColumn::Value(figure)));
        if matches!(figure, Figure::WinRate | Figure::RuinRate | Figure::MeanFinal) {
            let end =
                |end, side| (format!("{}_{end}", figure.name()), SummaryColumn::End(figure, side));
            columns.extend([end("low", 0), end("high", 1)]);
        }
        if figure == Figure::MeanFinal {
            columns.push(fact("mean_reliable", |row| Cell::literal(row.mean_reliable)));
        }
    }
    columns.push(fact("total_days", |row| count(row, &row.total_days)));
    columns.push(fact("corrected", |row| count(row, &row.corrected)));
    columns
});

/// An exact row has no runs to count.
fn count(row: &Row, count: impl ToString) -> Cell {
    if row.exact.is_some() { Cell::Empty } else { Cell::literal(count) }
}

/// The last column of an exact answer.
const STATES: &str = "states";

/// These follow a game's own figures.
const LAST_COLUMNS: [&str; 5] = ["on_average", "yield", "yield_low", "yield_high", "unfinished"];

fn last_cells(row: &Row, currency: Currency) -> [Cell; LAST_COLUMNS.len()] {
    let [value, low, high] = Cell::estimate(row.yield_on_stakes.as_ref(), Unit::Number, currency);
    let exact = row.yield_on_stakes.as_ref().filter(|_| row.exact.is_some());
    let value = exact.map_or(value, |exact| Cell::exact(&exact.value, Unit::Number, currency));
    [Cell::Text(row.on_average.name().into()), value, low, high, count(row, row.unfinished)]
}

/// Those of a game that has `own` figures.
pub fn columns(own: &[OwnFigure], is_exact: bool) -> Vec<&'static str> {
    let percentiles = Figure::own_percentiles(own);
    let late = late_figures(own.iter().map(|figure| &*figure.name)).map(Figure::name);
    let own = Figure::own(own).into_iter().map(Figure::name);
    let late = late.chain(percentiles.into_iter().map(Figure::name));
    COLUMNS
        .iter()
        .map(|(name, _)| name.as_str())
        .chain(own)
        .chain(LAST_COLUMNS)
        .chain(late)
        .chain(is_exact.then_some(STATES))
        .collect()
}

/// The cells of `row` under the names of their [`columns`].
pub fn record(row: &Row, currency: Currency) -> NamedCells<'static> {
    let cell = |column| match column {
        SummaryColumn::Fact(cell) => cell(row),
        SummaryColumn::Value(figure) => Cell::value(figure, row, currency),
        SummaryColumn::End(figure, side) => {
            let end = row.get(figure).and_then(|measure| Some(&measure.interval()?[side]));
            Cell::figure(end, figure.unit(), currency)
        }
    };
    let common = COLUMNS.iter().map(|(name, column)| (name.as_str(), *column));
    let own = row.own.iter().map(|&(figure, _)| (figure.name(), SummaryColumn::Value(figure)));
    let figures = common.chain(own).map(|(name, column)| (name, cell(column)));
    let last = LAST_COLUMNS.into_iter().zip(last_cells(row, currency));
    let percentiles = row.own.iter().step_by(2).flat_map(|(mean, _)| mean.percentiles());
    let late =
        late_figures(row.own.iter().filter_map(|(figure, _)| figure.own_name())).chain(percentiles);
    let late = late.map(|figure| (figure.name(), Cell::value(figure, row, currency)));
    let states = row.exact.as_ref().map(|exact| (STATES, Cell::literal(exact.states)));
    NamedCells(figures.chain(last).chain(late).chain(states).collect())
}

/// A cell for each of [`columns`].
pub fn cells(row: &Row, currency: Currency) -> Vec<Cell> {
    record(row, currency).0.into_iter().map(|(_, cell)| cell).collect()
}

pub fn csv(summary: &Summary) -> String {
    let rows = summary.rows.iter().map(|row| cells(row, summary.context.currency));
    String::from_utf8_lossy(&tabular::csv(
        &columns(&summary.context.figures, summary.context.is_exact),
        rows,
    ))
    .into_owned()
}

/// What `summary.json` holds. A command with more to say flattens it into its own.
#[derive(Serialize)]
pub struct SummaryJson<'a> {
    format: u32,
    game: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exact: bool,
    seed: Option<u64>,
    runs: Option<u64>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    figures: &'a [OwnFigure],
    strategies: Vec<NamedCells<'a>>,
    comparisons: Vec<NamedCells<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<NamedCells<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    luck_test: Option<Vec<NamedCells<'a>>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
    warnings: &'a [String],
    notable_runs: Vec<NamedCells<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accounts: Vec<NamedCells<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<shortfall::OptimumJson<'a>>,
}

impl<'a> SummaryJson<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        let (currency, exact) = (summary.context.currency, summary.context.is_exact);
        Self {
            format: FORMAT,
            game: &summary.context.game,
            seed: summary.context.seed,
            exact,
            runs: (!exact).then_some(summary.runs),
            figures: &summary.context.figures,
            strategies: summary.rows.iter().map(|row| record(row, currency)).collect(),
            comparisons: comparisons(summary),
            data: luck_test::data(summary),
            luck_test: luck_test::records(summary),
            notes: &summary.context.notes,
            warnings: &summary.warnings,
            notable_runs: summary.rows.iter().filter(|_| !exact).map(notable_runs).collect(),
            accounts: summary.review.accounts.iter().map(account).collect(),
            optimal: shortfall::OptimumJson::new(summary),
        }
    }
}

pub fn json(summary: &Summary) -> String {
    tabular::json(&SummaryJson::new(summary))
}

pub(super) fn comparisons(summary: &Summary) -> Vec<NamedCells<'static>> {
    let Summary { context, comparisons, .. } = summary;
    let compared = |pair: &Comparison| {
        let differences = pair.differences(context.rank_by).into_iter();
        Vec::from_iter(differences.map(|difference| comparison(pair, difference, context.currency)))
    };
    comparisons.iter().flat_map(compared).collect()
}

fn comparison(
    pair: &Comparison,
    difference: &Difference,
    currency: Currency,
) -> NamedCells<'static> {
    let [value, low, high] =
        Cell::estimate(Some(&difference.estimate), difference.figure.unit(), currency);
    NamedCells(vec![
        ("strategy", Cell::Text(pair.strategy.clone())),
        ("baseline", Cell::Text(pair.baseline.clone())),
        ("metric", Cell::Text(difference.figure.name().into())),
        ("difference", value),
        ("low", low),
        ("high", high),
        ("verdict", difference.verdict.map_or(Cell::Empty, |word| Cell::Text(word.name().into()))),
    ])
}

fn account(account: &Account) -> NamedCells<'static> {
    let number =
        |value: f64, least, most| Cell::Literal(numbers::decimal(&exactly(value), least, most));
    let rate = |rate: Option<f64>| rate.map_or(Cell::Empty, |rate| number(rate, 0, 6));
    NamedCells(vec![
        ("strategy", Cell::Text(account.strategy.clone())),
        ("run", Cell::literal(account.run)),
        ("paid_in", number(account.paid_in, 2, 2)),
        ("taken_out", number(account.taken_out, 2, 2)),
        ("final", number(account.final_worth, 2, 2)),
        ("years", number(account.years, 0, 6)),
        ("time_weighted_return", rate(account.time_weighted)),
        ("money_weighted_return", rate(account.money_weighted)),
    ])
}

fn notable_runs(row: &Row) -> NamedCells<'static> {
    let number = |notable: &NotableRun| Cell::literal(notable.run);
    NamedCells(vec![
        ("strategy", Cell::Text(row.label.clone())),
        ("best", number(&row.best)),
        ("typical", number(&row.typical)),
        ("worst", number(&row.worst)),
    ])
}
