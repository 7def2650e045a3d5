//! The ranked table that the terminal and the report both show.

use super::numbers;
use crate::base::money::Currency;
use crate::base::text;
use crate::sim::stats::{Context, Figure, Row, Summary};

const MISSING: &str = "-";
const UNRELIABLE: &str = "*";

pub struct RankingColumn {
    pub title: &'static str,
    /// `None` for the reach of the interval of the figure before it.
    pub figure: Option<Figure>,
    pub cells: Vec<String>,
}

pub struct Ranking<'a> {
    pub rows: Vec<&'a Row>,
    pub columns: Vec<RankingColumn>,
    /// How to read the table.
    pub note: String,
}

impl<'a> Ranking<'a> {
    pub fn new(summary: &'a Summary, rank_by: Figure) -> Self {
        let ranking = Self::of(summary, summary.ranked(rank_by), rank_by);
        let title = rank_by.title_for(summary.runs);
        Self { note: format!("Ranked by {title}.{}", ranking.note), ..ranking }
    }

    /// The columns for `rows` in any order. Each sentence of the note starts with a space.
    pub fn of(summary: &Summary, rows: Vec<&'a Row>, rank_by: Figure) -> Self {
        use Figure::{MeanDays, MeanDaysToWin, MeanFinal, MedianFinal, RuinRate, WinRate};
        let currency = summary.context.currency;
        let usual = [WinRate, RuinRate, MedianFinal, MeanFinal];
        let days = if summary.context.target.is_some() { MeanDaysToWin } else { MeanDays };
        let last = if usual.contains(&rank_by) { days } else { rank_by };
        if let Some(columns) = one_run_columns(summary, &rows, rank_by) {
            return Self { rows, columns, note: String::new() };
        }
        let mut columns = Vec::new();
        for figure in usual.into_iter().chain([last]) {
            let cells = rows.iter().map(|row| value(row, figure, currency)).collect();
            columns.push(RankingColumn { title: title(figure), figure: Some(figure), cells });
            if matches!(figure, WinRate | MeanFinal | Figure::Own(_)) && summary.has_luck() {
                let cells = rows.iter().map(|row| half_width(row, figure, currency)).collect();
                columns.push(RankingColumn { title: "±", figure: None, cells });
            }
        }
        let mut note = String::new();
        let day_limit = rows.first().and_then(|first| first.day_limit);
        if let Some(days) = day_limit.filter(|_| rows.iter().all(|row| row.day_limit == day_limit))
        {
            note += &format!(" Runs last up to {}.", text::counted(days.into(), "day"));
        }
        if summary.has_luck() {
            note += " ± is how far the 95% interval reaches.";
        }
        let is_marked = |row: &&&Row| is_marked(row, MeanFinal) || is_marked(row, last);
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

/// What traders go by, for a game that has these figures.
const TRADING: &[(&str, &str)] = &[
    ("median_final", "final"),
    ("median_cagr", "cagr"),
    ("median_sharpe", "sharpe"),
    ("median_max_drawdown", "drawdown"),
    ("median_trades", "trades"),
    ("median_trade_win_rate", "winners"),
    ("median_exposure", "exposure"),
    ("median_volatility", "volatility"),
    ("median_sortino", "sortino"),
    ("median_profit_factor", "profit factor"),
];
/// What any game can say of its way through a record.
const HISTORY: &[(&str, &str)] = &[
    ("median_final", "final"),
    ("mean_drawdown", "drawdown"),
    ("mean_staked", "staked"),
    ("mean_days", "days"),
];

/// One run is won or not, which says little, and has no median or mean to tell apart.
fn one_run_columns(
    summary: &Summary,
    rows: &[&Row],
    rank_by: Figure,
) -> Option<Vec<RankingColumn>> {
    let Context { figures, currency, record, .. } = &summary.context;
    if summary.runs != 1 {
        return None;
    }
    let column = |figure, title| {
        let shown = |row: &&Row| value(row, figure, *currency).replace(UNRELIABLE, "");
        RankingColumn { title, figure: Some(figure), cells: rows.iter().map(shown).collect() }
    };
    // Of one run, the mean is the median.
    let plain = |name: &str| name.replacen("mean_", "median_", 1);
    let named = |&(name, title): &(&str, _)| {
        let figure = Figure::named(name, figures).ok()?;
        Some(column(if plain(name) == plain(rank_by.name()) { rank_by } else { figure }, title))
    };
    let all = |titles: &[_]| titles.iter().map(named).collect::<Option<Vec<_>>>();
    let mut columns = all(TRADING).or_else(|| all(HISTORY).filter(|_| record.is_some()))?;
    if columns.iter().all(|column| column.figure != Some(rank_by)) {
        columns.push(column(rank_by, title(rank_by)));
    }
    Some(columns)
}

fn title(figure: Figure) -> &'static str {
    match figure {
        Figure::WinRate => "won",
        Figure::LossRate => "lost",
        Figure::RuinRate => "ruined",
        Figure::MeanDaysToWin => "days to win",
        Figure::Own(_) => figure.name(),
        _ => {
            let name = figure.name().trim_end_matches("_final");
            name.trim_start_matches("mean_")
        }
    }
}

fn is_marked(row: &Row, figure: Figure) -> bool {
    figure != Figure::MeanDaysToWin && row.get(figure).is_some_and(|measure| !measure.is_trusted)
}

fn value(row: &Row, figure: Figure, currency: Currency) -> String {
    let Some(estimate) = figure.of(row) else { return MISSING.to_owned() };
    let mark = if is_marked(row, figure) { UNRELIABLE } else { "" };
    format!("{mark}{}", numbers::figure(&estimate.value, figure.unit(), currency))
}

fn half_width(row: &Row, figure: Figure, currency: Currency) -> String {
    let reach = figure.of(row).and_then(|own| numbers::reach(&own, figure.unit(), currency));
    reach.unwrap_or_else(|| MISSING.to_owned())
}
