//! Playing many points of a grid at once, so that they can share their luck and their tiles.

use rayon::prelude::*;

use super::{Grid, RunContext};
use crate::base::error::Result;
use crate::sim::engine;
use crate::sim::stats::Score;
use crate::study::scenario::Scenario;

/// The scenarios that wait to be played together each hold a copy of their rule files.
const SMALL_FILE_BYTES: usize = 16 << 10;

/// A point that has been played alone, or that waits to be played with others.
enum Begun<T> {
    Played(Result<T>),
    Waiting(Box<Scenario>),
}

impl RunContext<'_> {
    /// Plays the `scenario` of `strategies` at each of `points`, and gives what `finish` makes of its scores.
    pub(super) fn play_points<T: Send>(
        self,
        grid: &Grid,
        points: &[Vec<usize>],
        strategies: &[usize],
        scenario: impl Fn(&[usize]) -> Result<Scenario> + Sync,
        finish: impl Fn(&[usize], &Scenario, &[Score]) -> T + Sync,
    ) -> Vec<Result<T>> {
        let locate = |error, point: &[usize]| grid.locate(error, point, strategies);
        // One that cannot share is played and dropped at once, since it may hold a solver's answer.
        let begin = |point: &Vec<usize>| match scenario(point) {
            Ok(scenario) if self.can_share(&scenario) => Begun::Waiting(scenario.into()),
            scenario => Begun::Played(scenario.and_then(|scenario| {
                let scores = self.scores(&scenario).map_err(|error| locate(error, point))?;
                Ok(finish(point, &scenario, &scores))
            })),
        };
        let begun: Vec<Begun<T>> = points.par_iter().with_max_len(1).map(begin).collect();
        let waiting =
            Vec::from_iter(points.iter().zip(&begun).filter_map(|(point, begun)| match begun {
                Begun::Waiting(scenario) => Some((point, &**scenario)),
                Begun::Played(_) => None,
            }));
        let jobs = Vec::from_iter(waiting.iter().map(|(_, scenario)| self.job(scenario)));
        let played = engine::play_each(&jobs, |index, scores| {
            finish(waiting[index].0, waiting[index].1, &scores)
        });
        let mut played = played.into_iter();
        let result = |(point, begun): (&Vec<usize>, Begun<T>)| match begun {
            Begun::Played(result) => Some(result),
            Begun::Waiting(_) => Some(played.next()?.map_err(|error| locate(error, point))),
        };
        points.iter().zip(begun).filter_map(result).collect()
    }

    pub(super) fn can_share(self, scenario: &Scenario) -> bool {
        let mut files = scenario.entries.iter().filter_map(|entry| entry.file.as_ref());
        !scenario.is_exact
            && engine::can_share(&self.job(scenario))
            && files.all(|file| file.bytes.len() <= SMALL_FILE_BYTES)
    }
}
