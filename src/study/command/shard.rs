//! [`Shard`]: a part of a scenario's runs, which may be played anywhere.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::money::parse_count;
use crate::base::{limits, text};
use crate::formats::document::Node;
use crate::study::scenario::Draft;

/// Number `index`, from 1, of `count` contiguous ranges of the runs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// Reads `I/N`.
    pub fn parse(typed: &str) -> Result<Self> {
        let read = || {
            let (index, count) = typed.split_once('/')?;
            let count = parse_count(count, 1, limits::RUNS).ok()?;
            Some(Self { index: parse_count(index, 1, count).ok()?, count })
        };
        read().ok_or_else(|| {
            Error::input("there is no such shard")
                .help("write I/N, with I from 1 to N and N up to 10^12, as in --shard 3/8")
        })
    }

    /// Its share of `runs`, which is empty for some when there are more shards than runs.
    pub fn of(self, runs: u64) -> Range<u64> {
        let cut =
            |index: u64| (u128::from(runs) * u128::from(index) / u128::from(self.count)) as u64;
        cut(self.index - 1)..cut(self.index)
    }

    /// Refuses to play what could never be merged.
    pub fn check_seed(self, draft: &Draft, runs: u64) -> Result<()> {
        let is_random = |seed: &&Node| seed.count(0, u64::MAX).is_err();
        match draft.root.get("seed").filter(is_random) {
            Some(seed) if self.count > 1 && !self.of(runs).is_empty() => {
                Err(Error::input("each shard would draw a seed of its own")
                    .at(&seed.place)
                    .help("give them all the same number with --seed"))
            }
            _ => Ok(()),
        }
    }

    /// For the heading of its figures.
    pub fn note(self, runs: u64) -> String {
        let share = self.of(runs);
        format!(
            "Shard {self} holds {} of {}. Join the folders of all shards with `wagerlab merge`.",
            text::grouped(share.end - share.start),
            text::counted(runs, "run")
        )
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn shards_cover_the_runs_evenly(runs in 1..=limits::RUNS, shift in 0..40, count in 1..300u64) {
            let (runs, mut next) = (runs >> shift, 0);
            for index in 1..=count {
                let share = Shard { index, count }.of(runs);
                prop_assert_eq!(share.start, next);
                prop_assert!((share.end - share.start).abs_diff(runs / count) <= 1);
                next = share.end;
            }
            prop_assert_eq!(next, runs);
        }
    }
}
