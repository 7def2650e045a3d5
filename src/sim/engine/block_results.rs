//! [`BlockResults`]: one strategy's results in a block, in the order in which they came.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use crate::base::lanes::{LANES, VectorPath, locate};
use crate::sim::game::{RunResult, SmallResult, SmallResults};
use crate::sim::stats::{Paired, Tally};

/// Nearly all results are small, and those are added up in columns.
#[derive(Clone, Default)]
pub struct BlockResults {
    runs: Range<u64>,
    small: Vec<SmallResults>,
    /// Those that are not, each after its run.
    large: Vec<(u64, RunResult)>,
    /// For each run, its lane among the `small`, or its number among the `large` after those lanes.
    places: OnceCell<Vec<usize>>,
}

impl BlockResults {
    /// Forgets the last block. Each of `runs` is then to be [`Self::put`].
    pub fn begin(&mut self, runs: Range<u64>) {
        self.runs = runs;
        self.small.clear();
        self.large.clear();
        self.places.take();
    }

    pub fn put(&mut self, run: u64, result: RunResult) {
        let Some(small) = SmallResult::of(&result) else { return self.large.push((run, result)) };
        if self.small.last().is_none_or(SmallResults::is_full) {
            self.put_all(&SmallResults::NONE);
        }
        let last = self.small.len() - 1;
        self.small[last].push(run, small);
    }

    pub fn put_all(&mut self, results: &SmallResults) {
        self.small.extend_from_slice(std::slice::from_ref(results));
    }

    pub fn add_to(&self, tally: &mut Tally, path: VectorPath) {
        self.small.iter().for_each(|results| tally.add_all(results, path));
        self.large.iter().for_each(|(run, result)| tally.add(*run, result));
    }

    fn has_all_of(&self, runs: &Range<u64>) -> bool {
        let count = self.small.iter().map(|small| small.count).sum::<usize>() + self.large.len();
        self.runs == *runs && count == runs.clone().count()
    }

    /// Adds to `paired` how they differ from those of the `baseline`, unless that has failed.
    pub fn pair_with(&self, baseline: &Self, paired: &mut Paired, path: VectorPath) {
        if !baseline.has_all_of(&self.runs) {
            return;
        }
        if !(self.large.is_empty() && baseline.large.is_empty()) {
            return self.runs.clone().for_each(|run| paired.add(&self.of(run), &baseline.of(run)));
        }
        let (places, mut theirs) = (baseline.places(), SmallResults::NONE);
        for own in &self.small {
            for (own_lane, &run) in own.run[..own.count].iter().enumerate() {
                let (tile, lane) = locate(places[(run - self.runs.start) as usize]);
                theirs.set(own_lane, baseline.small[tile].get(lane));
            }
            paired.add_all(own, &theirs, path);
        }
    }

    fn of(&self, run: u64) -> Cow<'_, RunResult> {
        let place = self.places()[(run - self.runs.start) as usize];
        match (place.checked_sub(self.small.len() * LANES), locate(place)) {
            (Some(number), _) => Cow::Borrowed(&self.large[number].1),
            (None, (tile, lane)) => Cow::Owned(self.small[tile].get(lane).into()),
        }
    }

    fn places(&self) -> &[usize] {
        self.places.get_or_init(|| {
            let mut places = vec![0; self.runs.clone().count()];
            let mut note = |(place, run): (usize, u64)| {
                places[(run - self.runs.start) as usize] = place;
            };
            for (tile, small) in self.small.iter().enumerate() {
                (tile * LANES..).zip(small.run[..small.count].iter().copied()).for_each(&mut note);
            }
            (self.small.len() * LANES..).zip(self.large.iter().map(|large| large.0)).for_each(note);
            places
        })
    }
}
