//! How often the same search finds a winner whose timing is as good, in shuffles of the rows that it
//! searched.
//!
//! Each shuffle has a search of its own, which closes in on its own best point. A point that one of
//! them asks for is played on many shuffles at once, since that costs little more than one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::search::PointSearch;
use super::timing::shuffle_runs;
use super::{Grid, RecordPart, RunContext, Split};
use crate::base::error::Result;
use crate::sim::engine::{Job, play_keeping};
use crate::sim::game::{Order, RunResult};
use crate::sim::stats::{Figure, Rank, Timing, TimingScore};
use crate::study::scenario::Scenario;

/// The points that are played in one job, on the same luck.
const TOGETHER: usize = 32;
/// The shuffles whose searches share the points that they go on to try.
const SHARING: usize = 32;
/// Bounds the results that are held at once.
const MOST_RUNS: u64 = 1024;

/// How one run of one point did.
#[derive(Clone, Copy)]
struct Merit {
    /// Its objective and then its final worth, each such that more is better.
    value: [f64; 2],
    timing: TimingScore,
}

impl Merit {
    fn worst() -> Self {
        Self { value: [f64::NEG_INFINITY; 2], timing: TimingScore::default() }
    }

    fn beats(self, other: Self) -> bool {
        self.value > other.value
    }
}

pub struct SearchTest<'a> {
    pub grid: &'a Grid,
    pub objective: Figure,
    /// Each with the number of its strategy.
    pub searches: &'a [(usize, PointSearch)],
    pub split: Split,
    pub context: RunContext<'a>,
}

impl SearchTest<'_> {
    /// Where the best of the search on the record stands among the best on each of `shuffles`.
    pub fn play(&self, shuffles: u32) -> Result<Rank> {
        let actual = self.best(Order::History, 0..1)?[0].timing;
        let (all, mut shuffled) = (shuffle_runs(shuffles), Vec::new());
        for first in all.clone().step_by(MOST_RUNS as usize) {
            let best = self.best(Order::Shuffle, first..all.end.min(first + MOST_RUNS))?;
            shuffled.extend(best.iter().map(|merit| merit.timing));
        }
        Ok(Timing { actual, shuffled, profit: 0.0 }.rank())
    }

    /// The best that the searches find in each of `runs`.
    fn best(&self, order: Order, runs: Range<u64>) -> Result<Vec<Merit>> {
        let mut best = vec![Merit::worst(); runs.clone().count()];
        for (strategy, search) in self.searches {
            let play = |points: &[Vec<usize>], runs| self.merits(order, *strategy, points, runs);
            let first = search.first_points();
            let mut leaders = vec![(Merit::worst(), &first[0]); best.len()];
            for points in first.chunks(super::BATCH) {
                for (point, merits) in points.iter().zip(play(points, runs.clone())?) {
                    let beaten = leaders
                        .iter_mut()
                        .zip(merits)
                        .filter(|(leader, merit)| merit.beats(leader.0));
                    beaten.for_each(|(leader, merit)| *leader = (merit, point));
                }
            }
            let tiles = best.par_chunks_mut(SHARING).zip(leaders.par_chunks(SHARING)).enumerate();
            let done = tiles.map(|(tile, (best, leaders))| {
                let first = runs.start + (tile * SHARING) as u64;
                let (runs, mut known) = (first..first + best.len() as u64, HashMap::new());
                for (lane, (best, &(merit, point))) in best.iter_mut().zip(leaders).enumerate() {
                    let mut leader = (merit, point.clone());
                    search.go_on(leader.1.clone(), |points| {
                        let new = points.iter().filter(|&point| !known.contains_key(point));
                        let new = Vec::from_iter(new.cloned());
                        let merits = play(&new, runs.clone())?;
                        known.extend(new.into_iter().zip(merits));
                        for point in points {
                            if known[point][lane].beats(leader.0) {
                                leader = (known[point][lane], point.clone());
                            }
                        }
                        Ok(leader.1.clone())
                    })?;
                    *best = if leader.0.beats(*best) { leader.0 } else { *best };
                }
                Ok(())
            });
            done.collect::<Vec<Result<()>>>().into_iter().collect::<Result<()>>()?;
        }
        Ok(best)
    }

    /// For each of `points`, the merit of each of `runs`.
    fn merits(
        &self,
        order: Order,
        strategy: usize,
        points: &[Vec<usize>],
        runs: Range<u64>,
    ) -> Result<Vec<Vec<Merit>>> {
        let part =
            RecordPart::Searched(Split { order: Some(order), tests_timing: true, ..self.split });
        self.context.monitor.expect((runs.end - runs.start) * points.len() as u64);
        let play = |points: &[Vec<usize>]| {
            let scenarios = points.iter().map(|point| self.grid.at(point, &[strategy], part));
            let (scenarios, mut merits) = (scenarios.collect::<Result<Vec<_>>>()?, Vec::new());
            for alike in scenarios.chunk_by(|a, b| Arc::ptr_eq(&a.game, &b.game)) {
                let entrants = alike.iter().map(|scenario| scenario.entrants[0].clone()).collect();
                let all = Scenario { entrants, ..alike[0].clone() };
                let played = play_keeping(Job { runs: runs.clone(), ..self.context.job(&all) })?;
                let of_runs = |runs: &[RunResult]| runs.iter().map(|run| self.merit(run)).collect();
                merits.extend(played.iter().map(|(_, results)| of_runs(results)));
            }
            Ok(merits)
        };
        let played: Vec<Result<Vec<Vec<Merit>>>> = points.par_chunks(TOGETHER).map(play).collect();
        Ok(played.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn merit(&self, result: &RunResult) -> Merit {
        let value = self.objective.of_run(result, &self.grid.base.game.schema().figures);
        let sign = if self.objective.higher_is_better() { 1.0 } else { -1.0 };
        let value = value.map_or(f64::NEG_INFINITY, |value| sign * value);
        Merit { value: [value, result.final_worth.to_f64()], timing: TimingScore::of(result) }
    }
}
