//! `entrants.csv`: a row for every strategy, from the first rank to the last, then those that failed.

use super::summary;
use super::tabular::{self, Cell};
use crate::base::text;
use crate::sim::stats::{Figure, Summary};

/// `failed` holds labels with reasons. Strategies whose figures are all alike share a rank.
pub fn csv(summary: &Summary, rank_by: Option<Figure>, failed: &[(String, String)]) -> Vec<u8> {
    let mut columns = summary::columns(&summary.context.figures);
    columns.splice(1..1, ["status", "rank", "reason"]);
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for row in summary.ranked(rank_by.unwrap_or(summary.usual_figure())) {
        let mut cells = summary::cells(row, summary.context.currency);
        cells[0] = Cell::Text(text::printable(&row.label));
        let twin = rows.iter().find(|above| above[4..] == cells[1..]);
        let rank = twin.map_or(Cell::literal(rows.len() + 1), |twin| twin[2].clone());
        cells.splice(1..1, [Cell::Text("ok".into()), rank, Cell::Empty]);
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
