//! `entrants.csv`: a row for every strategy, from the first rank to the last, then those that failed.

use super::tabular::{self, Cell};
use super::{ranking, summary};
use crate::base::text;
use crate::sim::stats::{Figure, Summary};

/// `failed` holds labels with reasons.
pub fn csv(summary: &Summary, rank_by: Option<Figure>, failed: &[(String, String)]) -> Vec<u8> {
    let mut columns = summary::columns(&summary.context.figures, summary.context.is_exact);
    columns.splice(1..1, ["status", "rank", "reason"]);
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    let ranked = summary.ranked(rank_by.unwrap_or(summary.usual_figure()));
    for (row, rank) in ranked.iter().zip(ranking::ranks(&ranked, summary.context.currency)) {
        let mut cells = summary::cells(row, summary.context.currency);
        cells[0] = Cell::Text(text::printable(&row.label));
        cells.splice(1..1, [Cell::Text("ok".into()), Cell::literal(rank), Cell::Empty]);
        rows.push(cells);
    }
    for (label, reason) in failed {
        let [label, status, reason] =
            [label, "failed", reason].map(|words| Cell::Text(text::printable(words)));
        let mut cells = vec![label, status, Cell::Empty, reason];
        cells.resize(columns.len(), Cell::Empty);
        rows.push(cells);
    }
    tabular::csv(&columns, rows)
}
