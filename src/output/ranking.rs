//! The ranked table, and the columns that a sweep shares with it.

use std::collections::HashMap;

use num_traits::Signed;

use super::notation::Notation;
use super::text_table::TextTable;
use super::{numbers, summary, tabular};
use crate::base::money::{Currency, to_f64};
use crate::sim::game::OwnFigure;
use crate::sim::stats::{Context, Figure, Row, Summary};

const MISSING: &str = "-";
const UNRELIABLE: &str = "*";
/// Of a game of points, so many of its own figures get a column.
const MOST_OWN: usize = 2;

pub struct RankingColumn {
    pub title: String,
    /// `None` for what follows from the figure before it, such as the reach of its interval.
    pub figure: Option<Figure>,
    pub cells: Vec<String>,
}

pub struct Ranking<'a> {
    pub rows: Vec<&'a Row>,
    pub columns: Vec<RankingColumn>,
    /// How to read the table.
    pub note: String,
}

/// The rank of each of `ranked`, from 1. Strategies whose figures are all alike share one.
pub fn ranks(ranked: &[&Row], currency: Currency) -> Vec<usize> {
    let mut first_with = HashMap::new();
    let rank = |(place, row): (usize, &&Row)| {
        let mut cells = summary::cells(row, currency).split_off(1);
        // The last is no figure, but the count of states.
        cells.truncate(cells.len() - usize::from(row.exact.is_some()));
        let figures = tabular::csv_rows([cells]);
        *first_with.entry(figures).or_insert(place + 1)
    };
    ranked.iter().enumerate().map(rank).collect()
}

/// The strategies of `summary` from best to worst, and how to read that.
pub fn table(summary: &Summary, rank_by: Figure) -> (TextTable, String) {
    let Ranking { rows, columns, note } = Ranking::of(summary, summary.ranked(rank_by), rank_by);
    let line = |(at, row): (usize, &&Row)| {
        let figures = columns.iter().map(|column| column.cells[at].clone());
        [row.label.clone()].into_iter().chain(figures).collect()
    };
    let titles = ["strategy"].into_iter().chain(columns.iter().map(|column| &*column.title));
    let table = TextTable {
        ranks: ranks(&rows, summary.context.currency),
        accent: columns.iter().position(|column| column.figure == Some(rank_by)).map(|at| at + 1),
        ..TextTable::new(titles, rows.iter().enumerate().map(line))
    };
    let title = Notation::of(&summary.context).title_for(rank_by, summary.runs);
    (table, format!("Ranked by {title}.{note}"))
}

impl<'a> Ranking<'a> {
    /// The columns for `rows` in any order. Each sentence of the note starts with a space.
    pub fn of(summary: &Summary, rows: Vec<&'a Row>, rank_by: Figure) -> Self {
        if let Some(columns) = one_run_columns(summary, &rows, rank_by) {
            return Self { rows, columns, note: String::new() };
        }
        let (notation, figures) = (Notation::of(&summary.context), figures(summary, rank_by));
        let mut columns = Vec::new();
        for &figure in &figures {
            let cells = rows.iter().map(|row| value(row, figure, notation)).collect();
            columns.push(RankingColumn {
                title: if figures[0] == Figure::SuccessRate && figures.last() == Some(&figure) {
                    "left".into()
                } else {
                    title(figure, notation)
                },
                figure: Some(figure),
                cells,
            });
            let is_beside_success = figure.is_own() && figures[0] == Figure::SuccessRate;
            if matches!(
                figure,
                Figure::WinRate | Figure::SuccessRate | Figure::MeanFinal | Figure::Own(_)
            ) && summary.has_luck()
                && !is_beside_success
            {
                let cells = rows.iter().map(|row| half_width(row, figure, notation)).collect();
                columns.push(RankingColumn { title: "±".into(), figure: None, cells });
            }
        }
        let mut note = String::new();
        let day_limit = rows.first().and_then(|first| first.day_limit);
        if let Some(days) = day_limit.filter(|_| rows.iter().all(|row| row.day_limit == day_limit))
        {
            note += &format!(" Runs last up to {}.", notation.clock.span(days.into()));
        } else if summary.context.is_exact && day_limit.is_none() {
            note += " Runs are played to their end.";
        }
        if figures[0] == Figure::SuccessRate {
            note += " Lowest income is that of a run's worst year, and `p05` the same in a bad run, \
                     which breaks ties. The others are medians.";
        }
        if summary.has_luck() {
            note += " ± is how far the 95% interval reaches.";
        }
        let is_marked = |row: &&&Row| figures.iter().any(|&figure| is_marked(row, figure));
        if let Some(row) = rows.iter().find(is_marked) {
            let why = match row.has_too_few_runs() {
                true => "Too few runs to trust this mean: play 1,000 or more",
                false => "A few rare runs decide this mean, so it may be far off",
            };
            note += &format!(" {UNRELIABLE} {why}.");
        }
        Self { rows, columns, note }
    }

    /// Moves `figure` to the front, with the reach of its interval.
    pub fn lead_with(&mut self, figure: Figure) {
        let columns = &mut self.columns;
        let Some(at) = columns.iter().position(|own| own.figure == Some(figure)) else { return };
        let count = 1 + usize::from(columns.get(at + 1).is_some_and(|next| next.figure.is_none()));
        columns[..at + count].rotate_right(count);
    }
}

/// Those that get a column.
fn figures(summary: &Summary, rank_by: Figure) -> Vec<Figure> {
    use Figure::{MeanDays, MeanDaysToWin, MeanFinal, MedianFinal, RuinRate, WinRate};
    let context = &summary.context;
    let (median, mean) =
        (context.final_worth("median", MedianFinal), context.final_worth("mean", MeanFinal));
    if rank_by == Figure::SuccessRate {
        let incomes = [
            ("median", OwnFigure::LOWEST_INCOME),
            ("p05", OwnFigure::LOWEST_INCOME),
            ("median", OwnFigure::INCOME),
        ];
        let incomes =
            incomes.into_iter().filter_map(|(statistic, name)| context.of_plan(statistic, name));
        return [rank_by].into_iter().chain(incomes).chain([median]).collect();
    }
    let mut figures = vec![WinRate, RuinRate, median, mean];
    if context.lacks_money {
        figures.retain(|&figure| figure == RuinRate || figure == WinRate && context.has_goal);
        figures.extend(Figure::own(&context.figures).into_iter().step_by(2).take(MOST_OWN));
    }
    let days = if context.target.is_some() { MeanDaysToWin } else { MeanDays };
    figures.push(if figures.contains(&rank_by) { days } else { rank_by });
    figures
}

const YEARLY_RETURN: &str = "cagr";
/// What traders go by, for a game that has these figures.
const TRADING: &[(&str, &str)] = &[
    ("median_final", "final"),
    ("median_cagr", YEARLY_RETURN),
    ("median_sharpe", "sharpe"),
    ("median_max_drawdown", "drawdown"),
    ("median_trades", "trades"),
    ("median_trade_win_rate", "winners"),
    ("median_exposure", "exposure"),
    ("median_volatility", "volatility"),
    ("median_sortino", "sortino"),
    ("median_profit_factor", "profit factor"),
];
/// The same where money is taken out.
const SPENDING: &[(&str, &str)] = &[
    ("success_rate", "success"),
    ("median_lowest_income", "lowest income"),
    ("median_income", "income"),
    ("median_final", "final"),
    ("median_cagr", YEARLY_RETURN),
    ("median_max_drawdown", "drawdown"),
];
/// What any game can say of its way through a record.
const HISTORY: &[(&str, &str)] = &[
    ("median_final", "final"),
    ("mean_drawdown", "drawdown"),
    ("mean_staked", "staked"),
    ("mean_days", "days"),
];

/// Whether `figure` would compound less than a year to a whole one, and was not asked for.
fn is_overblown(figure: Figure, context: &Context) -> bool {
    let is_asked = context.rank_by.is_some_and(|asked| asked.own_name() == figure.own_name());
    let is_compounded =
        figure.own_name().is_some_and(|name| [YEARLY_RETURN, "calmar", "alpha"].contains(&name));
    is_compounded && context.is_under_a_year() && !is_asked
}

/// Whether a chart of one of the game's own figures neither misleads nor repeats another.
pub fn is_worth_telling(figure: Figure, context: &Context) -> bool {
    let is_final_worth = context.has_assets
        && !context.has_inflation
        && figure.own_name() == Some(OwnFigure::REAL_FINAL);
    !is_overblown(figure, context) && !is_final_worth
}

/// One run is won or not, which says little, and has no median or mean to tell apart.
fn one_run_columns(
    summary: &Summary,
    rows: &[&Row],
    rank_by: Figure,
) -> Option<Vec<RankingColumn>> {
    let (context, notation) = (&summary.context, Notation::of(&summary.context));
    if summary.runs != 1 || context.lacks_money {
        return None;
    }
    let column = |figure, title| {
        let shown = |row: &&Row| value(row, figure, notation).replace(UNRELIABLE, "");
        RankingColumn { title, figure: Some(figure), cells: rows.iter().map(shown).collect() }
    };
    // Of one run, the mean is the median.
    let plain = |name: &str| name.replacen("mean_", "median_", 1);
    let named = |&(name, title): &(&str, &str)| {
        let figure = Figure::named(name, &context.figures).ok()?;
        let figure = if figure == Figure::MedianFinal {
            context.final_worth("median", figure)
        } else {
            figure
        };
        let figure = if plain(figure.name()) == plain(rank_by.name()) { rank_by } else { figure };
        Some(column(figure, title.replace("days", &notation.time())))
    };
    let all = |titles: &[_]| titles.iter().map(named).collect::<Option<Vec<_>>>();
    let own = if rank_by == Figure::SuccessRate { SPENDING } else { TRADING };
    let mut columns = all(own).or_else(|| all(HISTORY).filter(|_| context.record.is_some()))?;
    let is_overblown = |figure| figure != rank_by && is_overblown(figure, context);
    if let Some(at) = columns.iter().position(|column| column.figure.is_some_and(is_overblown)) {
        columns.splice(at..=at, plain_returns(context, rows));
    }
    if columns.iter().all(|column| column.figure != Some(rank_by)) {
        columns.push(column(rank_by, title(rank_by, notation)));
    }
    Some(columns)
}

/// The return over the whole run, unless flows are part of its change of worth.
fn plain_returns(context: &Context, rows: &[&Row]) -> Option<RankingColumn> {
    let start = context.currency.dollars(context.start.as_ref().filter(|_| !context.has_flows)?);
    let last = |row: &Row| {
        row.get(context.final_worth("median", Figure::MedianFinal))
            .unwrap_or(&row.median_final)
            .value
            .clone()
    };
    let cell = |row: &&Row| numbers::percent(to_f64(&(last(row) / &start)) - 1.0);
    start.is_positive().then(|| RankingColumn {
        title: "return".into(),
        figure: None,
        cells: rows.iter().map(cell).collect(),
    })
}

fn title(figure: Figure, notation: Notation) -> String {
    match figure {
        Figure::WinRate => "won".into(),
        Figure::LossRate => "lost".into(),
        Figure::RuinRate => "ruined".into(),
        Figure::MeanDays => notation.time(),
        Figure::MeanDaysToWin => notation.time() + " to win",
        Figure::SuccessRate => "success".into(),
        Figure::Own(_) => match figure.name() {
            "median_lowest_income" => "lowest income",
            "p05_lowest_income" => "p05",
            "median_income" => "income",
            "median_real_final" => "median",
            "mean_real_final" => "mean",
            name => name,
        }
        .into(),
        _ => figure.name().trim_end_matches("_final").trim_start_matches("mean_").into(),
    }
}

fn is_marked(row: &Row, figure: Figure) -> bool {
    figure != Figure::MeanDaysToWin && row.get(figure).is_some_and(|measure| !measure.is_trusted)
}

fn value(row: &Row, figure: Figure, notation: Notation) -> String {
    let Some(measure) = row.get(figure) else { return MISSING.to_owned() };
    let mark = if is_marked(row, figure) { UNRELIABLE } else { "" };
    format!("{mark}{}", notation.value(figure, &measure.value))
}

fn half_width(row: &Row, figure: Figure, notation: Notation) -> String {
    let estimate = figure.of(row).map(|own| notation.scaled_estimate(own, figure.unit()));
    let reach = estimate.and_then(|own| numbers::reach(&own, figure.unit(), notation.currency));
    reach.unwrap_or_else(|| MISSING.to_owned())
}
