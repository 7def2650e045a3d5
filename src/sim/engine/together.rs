//! Many jobs on the same runs, as a sweep has them. Their luck is made once, and where the runs
//! are too few to fill a tile, the lanes are filled with strategies.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::day_loop::{Batch, Observer};
use super::game_facts::GameFacts;
use super::join::{Join, Participant};
use super::kernel_batch::{InKernel, KernelBatch};
use super::pairing::Pairing;
use super::variants::{self, Merged};
use super::worker::Mode;
use super::{Job, Monitor};
use crate::base::error::Result;
use crate::base::lanes::LANES;
use crate::sim::game::{Dynamics, GameGraph, RunResult, View};
use crate::sim::kernel::{Evaluator, InputCache};
use crate::sim::stats::Score;
use crate::sim::strategy::StrategyGraph;

/// With no more runs than this, strategies share tiles.
const FEW_RUNS: u64 = LANES as u64 / 2;
/// The jobs that share their luck. More would gain little, and each has tallies of its own.
const MOST_JOBS: usize = 64;
/// Of the luck that strategies in the same tiles share.
const CACHE_BYTES: usize = 2 << 20;
/// The lanes of the jobs that share tiles.
const MOST_LANES: usize = 8 * LANES;

/// Plays each of `jobs`, and gives what `finish` makes of its number and its scores, which have no
/// paired figures. Each result is what [`super::play`] would lead to.
pub fn play_each<R: Send>(
    jobs: &[Job],
    finish: impl Fn(usize, Vec<Score>) -> R + Sync,
) -> Vec<Result<R>> {
    let alike =
        |a: &Job, b: &Job| can_share(a) && can_share(b) && (a.seed, &a.runs) == (b.seed, &b.runs);
    let (mut groups, mut first) = (Vec::new(), 0);
    for alike in jobs.chunk_by(alike) {
        let runs = count(&alike[0]);
        let most = if runs <= FEW_RUNS { MOST_LANES / runs.max(1) as usize } else { MOST_JOBS };
        // With few runs, a group is one thread's work.
        let parts = alike.len().div_ceil(most).max(if runs <= FEW_RUNS {
            rayon::current_num_threads()
        } else {
            1
        });
        for group in alike.chunks(alike.len().div_ceil(parts)) {
            groups.push((first, group));
            first += group.len();
        }
    }
    let play_group = |(first, group): (usize, &[Job])| -> Vec<Result<R>> {
        let finish = |index, scores| finish(first + index, scores);
        match (group.len() > 1).then(|| play_together(group)) {
            Some(Ok(scores)) => {
                let mut scores = scores.into_iter();
                let of_job = |job: &Job| scores.by_ref().take(job.entrants.len()).collect();
                let all: Vec<Vec<Score>> = group.iter().map(of_job).collect();
                all.into_par_iter()
                    .enumerate()
                    .map(|(index, scores)| Ok(finish(index, scores)))
                    .collect()
            }
            // Alone, each job meets its own error or none.
            _ => group
                .par_iter()
                .enumerate()
                .map(|(index, job)| Ok(finish(index, super::play(job)?)))
                .collect(),
        }
    };
    groups.into_par_iter().with_max_len(1).flat_map_iter(play_group).collect()
}

/// Whether `job` gains from being played beside others: all its strategies have graphs.
pub fn can_share(job: &Job) -> bool {
    job.recorder.is_none()
        && !job.samples_paths
        && job.entrants.iter().all(|it| it.strategy.needs().has_graph)
}

fn count(job: &Job) -> u64 {
    job.runs.end - job.runs.start
}

/// A score for each entrant of each job.
fn play_together(jobs: &[Job]) -> Result<Vec<Score>> {
    let (job, pairings) = (&jobs[0], Pairing::all(jobs));
    // Wide blocks keep tiles full. No error is told from here, so the cut may follow the threads.
    let blocks = 2 * rayon::current_num_threads() as u64;
    let in_turn = |pairings: &[Pairing]| {
        super::share_out(job, pairings, Blocks::at_least(blocks, job, pairings), Mode::Unpaired)
    };
    if count(job) > FEW_RUNS {
        return in_turn(&pairings);
    }
    let mut scores = Vec::new();
    for pairings in pairings.chunk_by(|a, b| Arc::ptr_eq(&a.dynamics, &b.dynamics)) {
        let side_by_side = match &*pairings[0].dynamics {
            Dynamics::Graph(game)
                if pairings.len() > 1 && pairings.iter().all(|it| it.endings.is_none()) =>
            {
                side_by_side(job, game, pairings)?
            }
            _ => None,
        };
        scores.extend(side_by_side.map_or_else(|| in_turn(pairings), Ok)?);
    }
    Ok(scores)
}

/// Plays strategies of one game in the same tiles. `None` if they cannot be merged.
fn side_by_side(job: &Job, game: &GameGraph, pairings: &[Pairing]) -> Result<Option<Vec<Score>>> {
    let schema = pairings[0].game.schema();
    let mut kinds: FxHashMap<_, Vec<(usize, Arc<StrategyGraph>)>> = FxHashMap::default();
    for (index, pairing) in pairings.iter().enumerate() {
        let Some(it) = pairing.entrant.strategy.graph()?.filter(|it| it.is_small()) else {
            return Ok(None);
        };
        kinds.entry((it.graph.states.len(), it.graph.randoms)).or_default().push((index, it));
    }
    let facts = GameFacts::new(game, schema, false);
    let is_daily = |column| game.column(column).is_some_and(|id| facts.is_daily[id.index()]);
    let mut scores: Vec<Score> = pairings.iter().map(|it| Score::new(&it.entrant.label)).collect();
    let mut cache = InputCache::new(CACHE_BYTES);
    cache.begin(job.runs.clone());
    let (runs, day_limit) = (count(job) as usize, game.graph.day_limit);
    for kind in kinds.into_values() {
        let graphs: Vec<&StrategyGraph> = kind.iter().map(|(_, graph)| &**graph).collect();
        let Some(sorts) = variants::merge(&graphs, is_daily) else { return Ok(None) };
        for Merged { members, strategy } in sorts {
            let participant = Participant::Graph(&strategy);
            let join = Join { schema, game, participant, shown: Default::default(), traced: false };
            let joined = join.compile(
                job.path,
                Evaluator::for_job(job.path, (members.len() * runs) as u64, day_limit),
            );
            let mut state = KernelBatch::new(schema, game, &joined, job.seed, Some(&mut cache));
            let at_once = (joined.kernel.most_lanes() / runs).max(1);
            for (batch, members) in members.chunks(at_once).enumerate() {
                state.play_variants(batch * at_once, runs);
                let mut results =
                    Results { monitor: job.monitor, by_lane: vec![None; members.len() * runs] };
                let lanes = members.iter().flat_map(|_| job.runs.clone()).collect();
                Batch {
                    state: &mut state,
                    player: &mut InKernel,
                    observer: &mut results,
                    checker: None,
                    path: job.path,
                    is_in_step: false,
                }
                .play(lanes, day_limit)?;
                for (&member, results) in members.iter().zip(results.by_lane.chunks(runs)) {
                    let tally = &mut scores[kind[member].0].tally;
                    job.runs
                        .clone()
                        .zip(results.iter().flatten())
                        .for_each(|(run, result)| tally.add(run, result));
                }
                job.monitor.advance(results.by_lane.len() as u64 * Monitor::STEPS_PER_RUN);
            }
        }
    }
    Ok(Some(scores))
}

struct Results<'a> {
    monitor: &'a Monitor,
    by_lane: Vec<Option<RunResult>>,
}

impl Observer for Results<'_> {
    fn wants(&self, _day: u32) -> bool {
        false
    }

    fn day(&mut self, _run: u64, _day: u32, _view: &dyn View, _lane: usize) -> Result<()> {
        Ok(())
    }

    fn end(&mut self, place: usize, _run: u64, result: RunResult) {
        self.by_lane[place] = Some(result);
    }

    fn check(&self) -> Result<()> {
        self.monitor.check()
    }

    fn progress(&mut self, _day: u32, _live: usize) {}
}
