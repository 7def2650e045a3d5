//! [`Drawn`]: one of the best strategies, with what its charts are made from.

use crate::sim::stats::{Chances, Figure, Paths, Row, Score, Summary, Tally};
use crate::study::command::{Charts, MOST_DRAWN};

pub struct Drawn<'a> {
    /// In the ranking, which gives it its colour.
    pub place: usize,
    pub row: &'a Row,
    pub tally: &'a Tally,
    pub paths: &'a Paths,
    /// In an exact answer, whose tally and paths are empty.
    pub chances: Option<&'a Chances>,
}

impl<'a> Drawn<'a> {
    pub fn best(
        summary: &'a Summary,
        scores: &'a [Score],
        charts: &'a Charts,
        figure: Figure,
    ) -> Vec<Self> {
        let drawn = |(place, row): (usize, &'a Row)| {
            let Score { tally, paths, chances, .. } =
                scores.iter().find(|score| score.label == row.label)?;
            Some(Self {
                place,
                row,
                tally,
                paths: charts.paths.get(&row.label).unwrap_or(paths),
                chances: chances.as_deref(),
            })
        };
        summary.ranked(figure).into_iter().take(MOST_DRAWN).enumerate().filter_map(drawn).collect()
    }

    /// Whether one run tells all that there is to tell.
    pub fn is_one_run(&self) -> bool {
        self.row.is_one_run(self.tally)
    }
}
