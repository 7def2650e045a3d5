//! Whether what a strategy did on a record of the past is more than luck.
//!
//! More runs do not make a record longer, so neither test rests on their number. An [`Edge`] is
//! judged on the recorded bets, and [`Timing`] by the place of the result among its shuffles.

use super::edge::Edge;
use crate::base::money::Fraction;

#[derive(Clone, Debug)]
pub struct LuckTest {
    pub strategy: String,
    pub finding: Finding,
}

#[derive(Clone, Debug)]
pub enum Finding {
    Edge(Edge),
    Timing(Timing),
}

impl Finding {
    /// Takes in the same test of a later span of the record.
    pub fn join(&mut self, later: Self) {
        match (self, later) {
            (Self::Edge(own), Self::Edge(later)) => own.join(later),
            (Self::Timing(own), Self::Timing(later)) => {
                // The later span started with the real worth, of which each shuffle had a share.
                let earlier = own.actual.max(0.01);
                for (at, own) in own.shuffled.iter_mut().enumerate() {
                    *own = *own / earlier * later.shuffled.get(at).unwrap_or(&later.actual);
                }
                own.profit += later.profit;
                own.actual = later.actual;
            }
            _ => {}
        }
    }
}

/// A strategy's final worth on the record, and on each shuffle of it, in dollars.
#[derive(Clone, Debug)]
pub struct Timing {
    pub actual: f64,
    pub shuffled: Vec<f64>,
    /// What the record's run gained, deposits aside.
    pub profit: f64,
}

impl Timing {
    pub fn rank(&self) -> Rank {
        let as_good = self.shuffled.iter().filter(|&&worth| worth >= self.actual).count();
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

    #[test]
    fn ties_count_against_the_record_and_spans_compound() {
        let span =
            |actual, shuffled: [f64; 3]| Timing { actual, shuffled: shuffled.into(), profit: 0.0 };
        let first = span(200.0, [100.0, 200.0, 400.0]);
        assert_eq!(first.rank().p_value(), Fraction::new(3.into(), 4.into()));
        let mut joined = Finding::Timing(first);
        joined.join(Finding::Timing(span(300.0, [400.0, 100.0, 200.0])));
        let Finding::Timing(Timing { actual, shuffled, .. }) = joined else { panic!() };
        assert_eq!((actual, shuffled), (300.0, vec![200.0, 100.0, 400.0]));
    }
}
