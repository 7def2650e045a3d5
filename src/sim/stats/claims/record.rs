//! Claims on a record of the past: a real edge, and real timing.

use super::Claims;
use crate::sim::stats::interval::ALPHA;
use crate::sim::stats::{Edge, Finding, Rank};

/// What a test of luck on a record shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnRecord {
    /// Luck cannot explain the gain.
    Real,
    /// Luck cannot explain the loss.
    Losing,
    /// The timing beats its shuffles, and yet it made no money.
    Unprofitable,
    MayBeLuck,
    /// No result could have been told from luck.
    TooFewShuffles,
}

impl OnRecord {
    /// What the key `edge` says.
    pub fn is_edge(self) -> bool {
        self == Self::Real
    }
}

impl Claims {
    /// What `finding` shows, as one of these claims.
    pub fn on_record(self, finding: &Finding) -> OnRecord {
        match finding {
            Finding::Edge(edge) => match edge.excludes_zero(self.alpha()) {
                true if edge.mean() > 0.0 => OnRecord::Real,
                true => OnRecord::Losing,
                false => OnRecord::MayBeLuck,
            },
            Finding::Timing(timing) => match self.among_shuffles(timing.rank()) {
                OnRecord::Real if timing.profit <= 0.0 => OnRecord::Unprofitable,
                shown => shown,
            },
        }
    }

    /// The interval that a claim on `edge` rests on, and so the one to show beside it.
    pub fn interval_of(self, edge: &Edge) -> [f64; 2] {
        edge.interval(self.alpha())
    }

    /// What the place of a result among its shuffles shows.
    pub fn among_shuffles(self, Rank { as_good, shuffles }: Rank) -> OnRecord {
        // The p-value against `alpha`, without a division that could tip a tie.
        let is_rare = |as_good: u32| {
            f64::from(as_good + 1) * self.count as f64 <= ALPHA * f64::from(shuffles + 1)
        };
        match (is_rare(as_good), is_rare(0)) {
            (true, _) => OnRecord::Real,
            (false, true) => OnRecord::MayBeLuck,
            (false, false) => OnRecord::TooFewShuffles,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_strategies_share_one_chance_in_twenty() {
        let shown = |count, as_good, shuffles| {
            Claims::among(count).among_shuffles(Rank { as_good, shuffles })
        };
        assert_eq!([shown(1, 49, 999), shown(10, 4, 999)], [OnRecord::Real; 2]);
        assert_eq!([shown(1, 50, 999), shown(10, 5, 999)], [OnRecord::MayBeLuck; 2]);
        assert_eq!(shown(10, 0, 198), OnRecord::TooFewShuffles);
    }
}
