//! The evidence that a record of bets gives about its yield: all its gains over all its stakes.
//!
//! Bets that may have shared their luck count as one [`Wager`]. The bounds are Gaffke's, taken on
//! money: the events get uniformly random weights, beside one more that the record may have missed.

use std::collections::BTreeMap;

use super::gaffke;
use super::interval::bisect;

/// Where nothing limits a gain or a loss, as with a trade, it is taken to stay within this many
/// times the largest stake, unless the record holds a larger one.
const UNLIMITED_STAKES: f64 = 10.0;

/// The money of a bet, or of several that count as one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wager {
    pub staked: f64,
    pub gained: f64,
    /// The least and the most that it could have gained by its terms.
    pub extremes: [f64; 2],
}

/// What a strategy staked and gained on each event of a record.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edge {
    events: BTreeMap<u32, Wager>,
    bets: u64,
    /// The largest stake whose gain or loss had no limit.
    unlimited_stake: f64,
}

impl Edge {
    /// Adds a `bet` to the `event` of that number. It `is_unlimited` if it could pass its extremes.
    pub fn add(&mut self, event: u32, bet: Wager, is_unlimited: bool) {
        self.events.entry(event).or_default().add(bet);
        self.bets += 1;
        if is_unlimited {
            self.unlimited_stake = self.unlimited_stake.max(bet.staked);
        }
    }

    /// Adds what the earlier bets on the `event` of that number turn out to have `gained`.
    pub fn settle(&mut self, event: u32, gained: f64) {
        self.events.entry(event).and_modify(|event| event.gained += gained);
    }

    /// Takes in the bets of a later span of the record.
    pub fn join(&mut self, later: Self) {
        for (number, event) in later.events {
            self.events.entry(number).or_default().add(event);
        }
        self.bets += later.bets;
        self.unlimited_stake = self.unlimited_stake.max(later.unlimited_stake);
    }

    /// How many were made, whether or not they shared an event.
    pub fn bets(&self) -> u64 {
        self.bets
    }

    /// How many separate pieces of luck the bets met.
    pub fn events(&self) -> u64 {
        self.events.len() as u64
    }

    /// The yield. There must be a bet.
    pub fn mean(&self) -> f64 {
        let mut total = Wager::default();
        self.events.values().for_each(|event| total.add(*event));
        total.gained / total.staked
    }

    /// The interval that misses the true yield with the chance `alpha`, half of it at each end.
    pub fn interval(&self, alpha: f64) -> [f64; 2] {
        let lower_bound =
            |sign: f64| Side::new(self, sign).lower_bound(sign * self.mean(), alpha / 2.0);
        [lower_bound(1.0), -lower_bound(-1.0)]
    }

    /// Whether [`Self::interval`] lies wholly on one side of 0, for a hundredth of the work.
    pub fn excludes_zero(&self, alpha: f64) -> bool {
        let mean = self.mean();
        mean != 0.0 && Side::new(self, mean.signum()).chance_below(0.0) < alpha / 2.0
    }
}

impl Wager {
    fn add(&mut self, other: Self) {
        self.staked += other.staked;
        self.gained += other.gained;
        self.extremes = [0, 1].map(|end| self.extremes[end] + other.extremes[end]);
    }
}

/// The record as the bettor sees it, or as the bookmaker does, for whom every gain is a loss.
struct Side {
    /// Each gain on its stake, with how often it was made.
    seen: Vec<(Gain, f64)>,
    /// What could have happened at worst, on each event.
    disasters: Vec<Gain>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Gain {
    staked: f64,
    gained: f64,
}

impl Gain {
    /// By how much it passes what a true yield of `rate` would give.
    fn above(self, rate: f64) -> f64 {
        self.gained - rate * self.staked
    }
}

impl Side {
    /// The bettor's for a `sign` of 1, and the bookmaker's for -1.
    fn new(edge: &Edge, sign: f64) -> Self {
        let gain = |event: &Wager| Gain { staked: event.staked, gained: sign * event.gained };
        let mut gains = Vec::from_iter(edge.events.values().map(gain));
        gains.sort_by(|a, b| a.staked.total_cmp(&b.staked).then(a.gained.total_cmp(&b.gained)));
        let disaster = |event: &Wager| {
            let worst =
                event.extremes.iter().fold(sign * event.gained, |worst, end| worst.min(sign * end));
            Gain { staked: event.staked, gained: worst }
        };
        let unlimited = Some(edge.unlimited_stake).filter(|staked| *staked > 0.0);
        let unlimited = unlimited.map(|staked| Gain { staked, gained: -UNLIMITED_STAKES * staked });
        Self {
            seen: gains.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f64)).collect(),
            disasters: edge.events.values().map(disaster).chain(unlimited).collect(),
        }
    }

    /// The yield that the true one lies below with the chance `alpha`, given the `observed` one.
    fn lower_bound(&self, observed: f64, alpha: f64) -> f64 {
        let rates = self.disasters.iter().map(|disaster| disaster.gained / disaster.staked);
        bisect(rates.fold(observed, f64::min), observed, |rate| self.chance_below(rate) < alpha)
    }

    /// The chance that the randomly weighted events yield less than `rate`.
    fn chance_below(&self, rate: f64) -> f64 {
        let floor = self.disasters.iter().map(|disaster| disaster.above(rate)).fold(0.0, f64::min);
        let heights = self.seen.iter().map(|(gain, times)| (gain.above(rate) - floor, *times));
        match floor < 0.0 {
            true => gaffke::chance_below(&Vec::from_iter(heights.chain([(0.0, 1.0)])), -floor),
            false => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use statrs::distribution::{Beta, ContinuousCDF};

    use super::*;

    fn bet(staked: f64, odds: f64, is_won: bool) -> Wager {
        let extremes = [-staked, staked * (odds - 1.0)];
        Wager { staked, gained: extremes[usize::from(is_won)], extremes }
    }

    /// Each bet on an event of its own.
    fn of(bets: impl IntoIterator<Item = Wager>, is_unlimited: bool) -> Edge {
        let mut edge = Edge::default();
        (0..).zip(bets).for_each(|(event, bet)| edge.add(event, bet, is_unlimited));
        edge
    }

    #[test]
    fn a_streak_is_no_edge_until_a_fair_game_would_seldom_give_it() {
        let is_shown = |wins, odds, is_unlimited| {
            let edge = of(vec![bet(100.0, odds, true); wins], is_unlimited);
            assert_eq!(edge.excludes_zero(0.05), edge.interval(0.05)[0] > 0.0);
            edge.excludes_zero(0.05)
        };
        // The chance of n wins at fair odds of 1.05 is 1.05^-n, which falls below 2.5% at n = 76.
        assert_eq!([20, 73, 78].map(|wins| is_shown(wins, 1.05, false)), [false, false, true]);
        // A fair trade that gains 1 or loses 10 wins n times with the chance 1.1^-n: 2.5% at n = 39.
        assert_eq!([37, 40].map(|wins| is_shown(wins, 2.0, true)), [false, true]);
    }

    #[test]
    fn on_equal_stakes_it_is_clopper_and_pearsons_interval() {
        let edge = of((0..100).map(|number| bet(7.0, 3.0, number < 40)), false);
        let [low, high] = edge.interval(0.05).map(|rate| (rate + 1.0) / 3.0);
        let tails =
            [Beta::new(40.0, 61.0).unwrap().cdf(low), Beta::new(41.0, 60.0).unwrap().sf(high)];
        assert!(tails.iter().all(|tail| (0.0245..0.0255).contains(tail)), "{tails:?}");
    }

    #[test]
    fn on_unequal_stakes_it_is_the_quantile_of_the_yield_under_random_weights() {
        let bets =
            Vec::from_iter((1..40).map(|number| bet(f64::from(number), 2.5, number % 2 == 0)));
        let low = of(bets.clone(), false).interval(0.05)[0];
        let (mut luck, missed) = (ChaCha8Rng::seed_from_u64(1), bet(39.0, 2.5, false));
        let mut weight = || -libm::log((f64::from(luck.next_u32()) + 0.5) / 4_294_967_296.0);
        let is_below = |_: &u32| {
            let terms =
                bets.iter().chain([&missed]).map(|bet| weight() * (bet.gained - low * bet.staked));
            terms.sum::<f64>() < 0.0
        };
        let below = (0..40_000).filter(is_below).count();
        assert!((890..1110).contains(&below), "{below}");
    }

    #[test]
    fn a_bet_split_in_five_on_one_event_is_no_more_evidence() {
        let (mut early, mut late) = (Edge::default(), Edge::default());
        for part in 0..150 {
            let span = if part < 72 { &mut early } else { &mut late };
            span.add(part / 5, bet(2.0, 2.0, part / 5 % 3 > 0), false);
        }
        early.join(late);
        let whole = of((0..30).map(|event| bet(10.0, 2.0, event % 3 > 0)), false);
        assert_eq!((early.bets(), early.events()), (150, 30));
        assert_eq!(early.interval(0.05), whole.interval(0.05));
    }
}
