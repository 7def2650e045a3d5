//! Which of a summary's strategies can be told from one another.

use super::lead::Verdict;
use crate::sim::stats::{Comparison, Figure, Row, Summary};

impl Summary {
    /// `own` against `rival`: by their paired verdict if they have one, or else by bounds that do
    /// not touch, which is the stricter test.
    pub fn verdict(&self, own: &Row, rival: &Row, figure: Figure) -> Verdict {
        let paired = |own: &Row, baseline: &Row| {
            let is_theirs =
                |pair: &&Comparison| pair.strategy == own.label && pair.baseline == baseline.label;
            self.comparisons.iter().find(is_theirs)?.of(figure)?.verdict
        };
        let paired = paired(own, rival).or(paired(rival, own).map(Verdict::reversed));
        paired.unwrap_or_else(|| Verdict::of(figure, own.bounds(figure), rival.bounds(figure)))
    }

    /// Those of `rivals` over which the lead of `leader` may be luck.
    pub fn close_rivals<'a>(
        &self,
        leader: &Row,
        rivals: &[&'a Row],
        figure: Figure,
    ) -> Vec<&'a Row> {
        let is_close = |rival: &&Row| {
            self.has_luck() && self.verdict(leader, rival, figure) != Verdict::Better
        };
        rivals.iter().copied().filter(is_close).collect()
    }
}
