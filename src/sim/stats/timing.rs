//! The test of timing: how well a strategy's positions went with the next returns on a record, beside
//! the same on shuffles of it. `games/portfolio/timing.rs` makes the terms that are summed here.

use crate::base::money::Fraction;
use crate::sim::game::RunResult;

/// The standard errors of a run's timing that a delay must cost for the answer to speak of it.
const MARKED_LOSS: f64 = 2.5;

/// The score of one run: as it was played, and with each order a bar late.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimingScore([TermSums; 2]);

#[derive(Clone, Copy, Debug, Default)]
struct TermSums {
    sum: f64,
    squares: f64,
}

impl TermSums {
    /// About standard normal where returns cannot be foreseen, and 0 if nothing was timed.
    fn studentised(self) -> f64 {
        if self.squares > 0.0 { self.sum / self.squares.sqrt() } else { 0.0 }
    }
}

impl TimingScore {
    /// Of a run on rows that test timing, whose last four figures it is.
    pub fn of(result: &RunResult) -> Self {
        let figure = |from_the_end: usize| result.figures.get(result.figures.len() - from_the_end);
        Self([4, 2].map(|at| TermSums { sum: figure(at), squares: figure(at - 1) }))
    }

    /// Whether the strategy ever chose to hold more or less than usual.
    pub fn times(self) -> bool {
        self.0[0].squares > 0.0
    }

    /// About the share of its worth that the run would end with if each order came a bar late, where
    /// that is markedly less. The terms are returns, so their sum is near the logarithm of a growth.
    pub fn share_left_when_late(self) -> Option<f64> {
        let [prompt, late] = self.0;
        let lost = prompt.sum - late.sum;
        let share = libm::exp(-lost);
        (lost > MARKED_LOSS * prompt.squares.sqrt() && share < 0.8).then_some(share)
    }

    fn add(&mut self, later: Self) {
        for (own, later) in self.0.iter_mut().zip(later.0) {
            *own = TermSums { sum: own.sum + later.sum, squares: own.squares + later.squares };
        }
    }
}

/// A strategy's score on the record, and on each shuffle of it.
#[derive(Clone, Debug)]
pub struct Timing {
    pub actual: TimingScore,
    pub shuffled: Vec<TimingScore>,
    /// The dollars that the record's run gained, deposits aside.
    pub profit: f64,
}

/// The scores by which a [`Timing`] is ranked.
pub struct Scores {
    pub actual: f64,
    pub shuffled: Vec<f64>,
    /// Whether these are the ones with each order a bar late.
    pub are_late: bool,
}

impl Timing {
    /// Timing must hold both as played and a bar late, so the side on which it does worse decides.
    /// Monthly averages and a bounce between bid and ask foretell only the very next close.
    pub fn deciding(&self) -> Scores {
        let [prompt, late] = [0, 1].map(|side| Scores {
            actual: self.actual.0[side].studentised(),
            shuffled: self.shuffled.iter().map(|score| score.0[side].studentised()).collect(),
            are_late: side == 1,
        });
        if late.rank().as_good > prompt.rank().as_good { late } else { prompt }
    }

    /// Where the record stands among its shuffles, by the [`Self::deciding`] scores.
    pub fn rank(&self) -> Rank {
        self.deciding().rank()
    }

    /// Takes in the same test of a later span of the record.
    pub fn join(&mut self, later: Self) {
        self.actual.add(later.actual);
        self.shuffled.iter_mut().zip(later.shuffled).for_each(|(own, later)| own.add(later));
        self.profit += later.profit;
    }
}

impl Scores {
    fn rank(&self) -> Rank {
        // The same terms in another order may add up to a hair less, and that is still a tie.
        let as_good = self.shuffled.iter().filter(|&&score| score >= self.actual - 1e-9).count();
        Rank { as_good: as_good as u32, shuffles: self.shuffled.len() as u32 }
    }
}

/// Where a result stands among those on shuffles.
#[derive(Clone, Copy, Debug)]
pub struct Rank {
    /// The shuffles that did at least as well.
    pub as_good: u32,
    pub shuffles: u32,
}

impl Rank {
    /// The record counts as one more shuffle, which makes this exact for any number of them.
    pub fn p_value(self) -> Fraction {
        Fraction::new((self.as_good + 1).into(), (self.shuffles + 1).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(actual: [f64; 2], shuffled: [[f64; 2]; 3]) -> Timing {
        let score = |sums: [f64; 2]| TimingScore(sums.map(|sum| TermSums { sum, squares: 8.0 }));
        Timing { actual: score(actual), shuffled: shuffled.map(score).into(), profit: 0.0 }
    }

    #[test]
    fn ties_count_against_the_record_and_the_worse_side_decides() {
        let shuffled = [[1.0, 1.0], [2.0, 2.0], [4.0, 4.0]];
        assert_eq!(
            timing([2.0, 9.0], shuffled).rank().p_value(),
            Fraction::new(3.into(), 4.into())
        );
        let only_at_once = timing([9.0, 0.0], shuffled);
        assert!(only_at_once.deciding().are_late && only_at_once.rank().as_good == 3);
    }

    #[test]
    fn the_terms_of_two_spans_add_up() {
        let mut joined = timing([2.0; 2], [[1.0; 2], [2.0; 2], [4.0; 2]]);
        joined.join(timing([6.0; 2], [[3.0; 2], [-2.0; 2], [8.0; 2]]));
        let Scores { actual, shuffled, .. } = joined.deciding();
        assert_eq!((actual, shuffled), (2.0, vec![1.0, 0.0, 3.0]));
    }
}
