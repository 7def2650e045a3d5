//! Worth over the days, from the first runs, for drawing.

use serde::{Deserialize, Serialize};

use super::sketch::{FEWEST_BITS, Key};
use super::{checkpoint, rank};
use crate::base::line::Line;
use crate::base::money::Amount;
use crate::sim::game::RunResult;

/// The first runs' worth at each checkpoint, to within 0.1%. A run is given to one `Paths` whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Paths {
    tracks: Vec<Track>,
    /// Every day of the first run, exactly, where somebody has filled it in. No shard holds it.
    #[serde(skip)]
    pub first: Line<Amount>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Track {
    worths: Vec<Key>,
    /// The last day, and the final worth.
    end: Option<(u32, Key)>,
}

/// The 5th, 25th, 50th, 75th and 95th percentiles of worth at the end of a day.
#[derive(Clone, Debug)]
pub struct WorthBand {
    pub day: u32,
    pub worths: [Amount; 5],
}

impl Paths {
    /// Runs from this number on are ignored.
    pub const RUNS: u64 = 1000;
    /// So many strategies, the first, get all those runs as they play.
    const STRATEGIES: usize = 12;

    /// The runs to record of the strategy at `place` among so many. A later one is played again
    /// if it turns out to need them, unless it `is_program`. Those share a second allowance.
    pub fn runs_to_record(place: usize, strategies: usize, is_program: bool) -> u64 {
        match place.checked_sub(Self::STRATEGIES) {
            None => Self::RUNS,
            Some(_) if is_program => {
                Self::RUNS.min(2 * Self::RUNS * Self::STRATEGIES as u64 / strategies as u64)
            }
            Some(_) => 0,
        }
    }

    /// Whether worth is to be recorded on `day`.
    #[inline]
    pub fn is_checkpoint(day: u32) -> bool {
        checkpoint::day(checkpoint::index(day)) == u64::from(day)
    }

    /// Notes the worth at the end of `day`, which is a checkpoint.
    pub fn record(&mut self, run: u64, day: u32, worth: &Amount) {
        if let Some(track) = self.track(run) {
            track.worths.resize(checkpoint::index(day) + 1, Key::of(worth, FEWEST_BITS));
        }
    }

    pub fn end(&mut self, run: u64, result: &RunResult) {
        if let Some(track) = self.track(run) {
            track.end = Some((result.days, Key::of(&result.final_worth, FEWEST_BITS)));
            // From the last day on, the final worth speaks for the run.
            track.worths.truncate(checkpoint::index(result.days));
            track.worths.shrink_to_fit();
        }
    }

    fn track(&mut self, run: u64) -> Option<&mut Track> {
        let index = (run < Self::RUNS).then_some(run as usize)?;
        if self.tracks.len() <= index {
            self.tracks.resize_with(index + 1, Track::default);
        }
        self.tracks.get_mut(index)
    }

    pub fn merge(&mut self, other: Self) {
        for (run, track) in (0..).zip(other.tracks) {
            if let Some(own) = self.track(run).filter(|own| own.end.is_none()) {
                *own = track;
            }
        }
    }

    /// How many runs the bands rest on.
    pub fn runs(&self) -> u64 {
        self.tracks.iter().filter(|track| track.end.is_some()).count() as u64
    }

    /// From day 0 to the last day of the longest run. A run that has ended keeps its final worth.
    pub fn bands(&self) -> Vec<WorthBand> {
        let last = self.tracks.iter().filter_map(|track| Some(track.end?.0)).max();
        let band = |(index, day)| {
            let worth = |track: &Track| Some(*track.worths.get(index).unwrap_or(&track.end?.1));
            let mut keys: Vec<Key> = self.tracks.iter().filter_map(worth).collect();
            keys.sort_unstable();
            let quantile =
                |percent| keys[rank(percent, keys.len() as u64) as usize - 1].middle(FEWEST_BITS);
            WorthBand { day, worths: PERCENTILES.map(quantile) }
        };
        last.into_iter().flat_map(checkpoint::days_to).enumerate().map(band).collect()
    }
}

/// The quantiles of worth that bands give, in percent.
pub(super) const PERCENTILES: [u64; 5] = [5, 25, 50, 75, 95];
