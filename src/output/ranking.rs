//! The ranked table that the terminal and the report both show.

use super::numbers;
use crate::base::money::Currency;
use crate::sim::stats::{Figure, Row, Summary, Unit};

const MISSING: &str = "-";
const UNRELIABLE: &str = "*";

pub struct Column {
    pub title: &'static str,
    /// `None` for the reach of the interval of the figure before it.
    pub figure: Option<Figure>,
    pub cells: Vec<String>,
}

pub struct Ranking<'a> {
    pub rows: Vec<&'a Row>,
    pub columns: Vec<Column>,
    /// How to read the table.
    pub note: String,
}

impl<'a> Ranking<'a> {
    pub fn new(summary: &'a Summary, rank_by: Figure) -> Self {
        let ranking = Self::of(summary, summary.ranked(rank_by), rank_by);
        Self { note: format!("Ranked by {}.{}", rank_by.title(), ranking.note), ..ranking }
    }

    /// The columns for `rows` in any order. Each sentence of the note starts with a space.
    pub fn of(summary: &Summary, rows: Vec<&'a Row>, rank_by: Figure) -> Self {
        use Figure::{MeanDays, MeanDaysToWin, MeanFinal, MedianFinal, RuinRate, WinRate};
        let currency = summary.context.currency;
        let usual = [WinRate, RuinRate, MedianFinal, MeanFinal];
        let days = if summary.context.target.is_some() { MeanDaysToWin } else { MeanDays };
        let last = if usual.contains(&rank_by) { days } else { rank_by };
        let mut columns = Vec::new();
        for figure in usual.into_iter().chain([last]) {
            let cells = rows.iter().map(|row| value(row, figure, currency)).collect();
            columns.push(Column { title: title(figure), figure: Some(figure), cells });
            if matches!(figure, WinRate | MeanFinal | Figure::Own(_)) && summary.has_luck() {
                let cells = rows.iter().map(|row| half_width(row, figure, currency)).collect();
                columns.push(Column { title: "±", figure: None, cells });
            }
        }
        let mut note = String::new();
        if summary.has_luck() {
            note += " ± is how far the 95% interval reaches.";
        }
        let is_marked = |row: &&&Row| is_marked(row, MeanFinal) || is_marked(row, last);
        if let Some(row) = rows.iter().find(is_marked) {
            let why =
                if row.has_too_few_runs() { "Too few runs to trust" } else { "A few runs decide" };
            note += &format!(" {UNRELIABLE} {why} this mean: go by the median.");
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
    let half_width = figure.of(row).and_then(|estimate| {
        let [low, high] = estimate.interval?;
        Some((&estimate.value - low).max(high - &estimate.value))
    });
    half_width.map_or(MISSING.to_owned(), |half_width| match figure.unit() {
        Unit::Rate => numbers::points(&half_width),
        unit => numbers::figure(&half_width, unit, currency),
    })
}
