//! [`BlockResults`]: one strategy's results in a block, in the order of the runs.

use std::borrow::Cow;

use crate::base::lanes::VectorPath;
use crate::sim::game::{RunResult, SmallResult};
use crate::sim::stats::{Paired, Tally};

/// Nearly all results are small, and a block that has only those is added up in columns.
#[derive(Clone, Default)]
pub struct BlockResults {
    small: Vec<SmallResult>,
    /// Those that are not, in their places. It is empty if there are none.
    large: Vec<Option<RunResult>>,
}

impl BlockResults {
    /// Makes room for so many `runs`, each of which is then to be [`Self::put`].
    pub fn begin(&mut self, runs: usize) {
        self.small.resize(runs, SmallResult::NONE);
        self.large.clear();
    }

    pub fn put(&mut self, place: usize, result: RunResult) {
        if let Some(small) = SmallResult::of(&result) {
            return self.put_small(place, small);
        }
        self.large.resize_with(self.small.len(), || None);
        self.large[place] = Some(result);
    }

    #[inline(always)]
    pub fn put_small(&mut self, place: usize, result: SmallResult) {
        self.small[place] = result;
    }

    /// Adds them to `tally`, as the runs from `first` on.
    pub fn add_to(&self, tally: &mut Tally, first: u64, path: VectorPath) {
        match self.large.is_empty() {
            true => tally.add_all(first, &self.small, path),
            false => (first..).zip(self.each()).for_each(|(run, result)| tally.add(run, &result)),
        }
    }

    /// Adds to `paired` how they differ from those of the `baseline`.
    pub fn pair_with(&self, baseline: &Self, paired: &mut Paired) {
        if self.large.is_empty() && baseline.large.is_empty() {
            return paired.add_all(&self.small, &baseline.small);
        }
        self.each().zip(baseline.each()).for_each(|(own, baseline)| paired.add(&own, &baseline));
    }

    fn each(&self) -> impl Iterator<Item = Cow<'_, RunResult>> {
        self.small.iter().enumerate().map(|(place, &small)| match self.large.get(place) {
            Some(Some(large)) => Cow::Borrowed(large),
            _ => Cow::Owned(small.into()),
        })
    }
}
