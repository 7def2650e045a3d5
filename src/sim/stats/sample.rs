//! An amount from each run: its mean, its extremes, and whether the extremes decide the mean.

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use super::sum::Moments;
use crate::base::money::Amount;

/// A mean is unreliable when this many runs hold more than half of the variance.
const FEW: usize = 10;

/// A run's number and its amount.
pub type RunAmount = (u64, Amount);

/// The [`FEW`] highest or lowest entries, the most extreme first. Ties go to the lowest run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Extremes<const HIGHEST: bool>(Vec<RunAmount>);

impl<const HIGHEST: bool> Extremes<HIGHEST> {
    #[inline]
    fn beats(run: u64, value: &Amount, (held_run, held): &RunAmount) -> bool {
        let (a, b) = if HIGHEST { (value, held) } else { (held, value) };
        match a.to_i64().zip(b.to_i64()) {
            // Half of all runs may tie at 0 or at the target, so a branch on that would miss.
            Some((a, b)) => i128::from(a) + i128::from(run < *held_run) > i128::from(b),
            None => (a, *held_run) > (b, run),
        }
    }

    #[inline]
    fn add(&mut self, run: u64, value: &Amount) {
        if self.0.get(FEW - 1).is_none_or(|last| Self::beats(run, value, last)) {
            self.admit(run, value);
        }
    }

    /// Takes in the `values` of `runs`. Most often none passes the last one that is held.
    #[inline(always)]
    fn add_all(&mut self, runs: &[u64], values: &[i64]) {
        let last = self.0.get(FEW - 1).and_then(|(run, value)| Some((*run, value.to_i64()?)));
        let (held_run, held) =
            last.unwrap_or((u64::MAX, if HIGHEST { i64::MIN } else { i64::MAX }));
        let passes = |&(&run, &value): &(&u64, &i64)| {
            let tie = i64::from(run < held_run);
            if HIGHEST { value + tie > held } else { value - tie < held }
        };
        let each = runs.iter().zip(values);
        if each.clone().fold(false, |any, entry| any | passes(&entry)) {
            each.filter(passes).for_each(|(&run, &value)| self.add(run, &Amount::new(value)));
        }
    }

    #[cold]
    fn admit(&mut self, run: u64, value: &Amount) {
        self.0.truncate(FEW - 1);
        let place = self.0.partition_point(|held| !Self::beats(run, value, held));
        self.0.insert(place, (run, value.clone()));
    }

    fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(run, value)| self.add(*run, value));
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    pub moments: Moments,
    highest: Extremes<true>,
    lowest: Extremes<false>,
}

impl Sample {
    #[inline]
    pub fn add(&mut self, run: u64, value: &Amount) {
        self.moments.add(value);
        self.highest.add(run, value);
        self.lowest.add(run, value);
    }

    /// The same for `values` that [`Moments::add_all`] can take, which are those of `runs`.
    #[inline(always)]
    pub fn add_all(&mut self, runs: &[u64], values: &[i64]) {
        self.moments.add_all(values.len(), values);
        self.highest.add_all(runs, values);
        self.lowest.add_all(runs, values);
    }

    pub fn merge(&mut self, other: Self) {
        self.moments.merge(other.moments);
        self.highest.merge(&other.highest);
        self.lowest.merge(&other.lowest);
    }

    pub fn highest(&self) -> Option<&RunAmount> {
        self.highest.0.first()
    }

    pub fn lowest(&self) -> Option<&RunAmount> {
        self.lowest.0.first()
    }

    /// Whether the mean and its interval can be believed. Of fewer than twenty runs, ten hold
    /// most of any variance, and to see none in so few proves nothing.
    pub fn is_reliable(&self) -> bool {
        let count = self.moments.count;
        if count < 2 * FEW as u64 {
            return false;
        }
        let sum = self.moments.sum.total();
        let extremes = self.highest.0.iter().chain(&self.lowest.0);
        let mut squares: Vec<BigInt> =
            extremes.map(|(_, value)| (value.to_big() * count - &sum).pow(2)).collect();
        squares.sort();
        squares.iter().rev().take(FEW).sum::<BigInt>() * 2 <= self.moments.scatter() * count
    }
}
