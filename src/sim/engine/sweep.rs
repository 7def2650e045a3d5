//! Many jobs on the same runs, as a sweep has them. Their luck is made once, and where the runs
//! are too few to fill a tile, the lanes are filled with the points.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::day_loop::{Batch, Observer};
use super::job::{Entrant, Job};
use super::kernel_batch::{InKernel, KernelBatch};
use super::model_kernel::{ModelKernel, Shown};
use super::monitor::Monitor;
use super::pairing::Pairing;
use super::play::{play, share_out};
use super::worker::Mode;
use crate::base::error::Result;
use crate::base::lanes::LANES;
use crate::sim::game::{Dynamics, GameGraph, RunResult};
use crate::sim::kernel::{Evaluator, InputCache};
use crate::sim::model::{Family, GameFacts, Participant, Parts, with_parameters};
use crate::sim::stats::Score;
use crate::sim::strategy::StrategyGraph;

/// With no more runs than this, points share tiles.
const FEW_RUNS: u64 = LANES as u64 / 2;
/// The jobs that share their luck. More would gain little, and each has tallies of its own.
const MOST_JOBS: usize = 64;
/// Of the luck that points in the same tiles share.
const CACHE_BYTES: usize = 2 << 20;
/// The lanes of the jobs that share tiles.
const MOST_LANES: usize = 8 * LANES;

/// Plays each of `jobs`, and gives what `finish` makes of its number and its scores, which have no
/// paired figures. Each result is what [`play`] would lead to.
pub fn play_each<R: Send>(
    jobs: &[Job],
    finish: impl Fn(usize, Vec<Score>) -> R + Sync,
) -> Vec<Result<R>> {
    let play_group = |(first, group): (usize, &[Job])| -> Vec<Result<R>> {
        let together = (group.len() > 1).then(|| play_together(group).ok()).flatten();
        let mut together = together.unwrap_or_default().into_iter();
        let of_job = |job: &Job| Vec::from_iter(together.by_ref().take(job.entrants.len()));
        let played = Vec::from_iter(group.iter().map(of_job));
        // A job that has not been played yet plays alone, and so meets its own error or none.
        let finish_job = |(index, (job, played)): (usize, (&Job, &Vec<Played>))| {
            let score = |(played, entrant): (&Played, _)| played.score(job, entrant);
            let scores = match played.is_empty() {
                true => play(job)?,
                false => played.iter().zip(job.entrants).map(score).collect(),
            };
            Ok(finish(first + index, scores))
        };
        group.par_iter().zip(&played).enumerate().map(finish_job).collect()
    };
    groups(jobs).into_par_iter().with_max_len(1).flat_map_iter(play_group).collect()
}

/// Whether `job` gains from being played beside others: all its strategies have graphs.
pub fn can_share(job: &Job) -> bool {
    job.recorder.is_none()
        && !job.samples_paths
        && job.entrants.iter().all(|entrant| entrant.strategy.needs().has_graph)
}

/// The jobs that play together, each group after the number of its first.
fn groups<'j, 'a>(jobs: &'j [Job<'a>]) -> Vec<(usize, &'j [Job<'a>])> {
    let are_alike =
        |a: &Job, b: &Job| can_share(a) && can_share(b) && (a.seed, &a.runs) == (b.seed, &b.runs);
    let (mut groups, mut first) = (Vec::new(), 0);
    for alike in jobs.chunk_by(are_alike) {
        let parts = match alike[0].run_count() {
            // With few runs, a group is one thread's work.
            runs @ ..=FEW_RUNS => {
                let most = MOST_LANES / runs.max(1) as usize;
                alike.len().div_ceil(most).max(rayon::current_num_threads())
            }
            _ => alike.len().div_ceil(MOST_JOBS),
        };
        for group in alike.chunks(alike.len().div_ceil(parts)) {
            groups.push((first, group));
            first += group.len();
        }
    }
    groups
}

/// The runs of one entrant of one job.
enum Played {
    Scored(Box<Score>),
    /// A few results take far less memory than their score, so they wait until that is wanted.
    Results(Vec<RunResult>),
}

impl Played {
    fn score(&self, job: &Job, entrant: &Entrant) -> Score {
        match self {
            // A thread that frees another's memory reuses it, and then waits for that one's heap.
            Self::Scored(score) => (**score).clone(),
            Self::Results(results) => {
                let mut score = Score::new(&entrant.label);
                job.runs
                    .clone()
                    .zip(results)
                    .for_each(|(run, result)| score.tally.add(run, result));
                score
            }
        }
    }
}

/// Plays each entrant of each job.
fn play_together(jobs: &[Job]) -> Result<Vec<Played>> {
    let (job, pairings) = (&jobs[0], Pairing::all(jobs)?);
    let in_turn = |pairings: &[Pairing]| -> Result<Vec<Played>> {
        // No error is told from here, so the cut may follow the threads.
        let blocks = Blocks::for_threads(rayon::current_num_threads() as u64, job, pairings);
        let scores = share_out(job, pairings, blocks, Mode::Unpaired)?;
        Ok(scores.into_iter().map(|score| Played::Scored(score.into())).collect())
    };
    if job.run_count() > FEW_RUNS {
        return in_turn(&pairings);
    }
    let mut played = Vec::new();
    for points in pairings.chunk_by(|a, b| Arc::ptr_eq(&a.dynamics, &b.dynamics)) {
        match side_by_side(job, points)? {
            Some(results) => played.extend(results.into_iter().map(Played::Results)),
            None => played.extend(in_turn(points)?),
        }
    }
    Ok(played)
}

/// Plays `points` of one game in the same tiles, and gives the results of each. `None` if they
/// cannot share a model.
fn side_by_side(job: &Job, points: &[Pairing]) -> Result<Option<Vec<Vec<RunResult>>>> {
    let (Dynamics::Graph(game), [first, _, ..]) = (&*points[0].dynamics, points) else {
        return Ok(None);
    };
    // A family tells the first decision by its day.
    if game.turns.is_some() {
        return Ok(None);
    }
    let mut kinds: FxHashMap<_, Vec<(usize, Arc<StrategyGraph>)>> = FxHashMap::default();
    for (place, point) in points.iter().enumerate() {
        let Some(own) = point.entrant.strategy.graph()?.filter(|graph| graph.is_small()) else {
            return Ok(None);
        };
        kinds.entry((own.graph.states.len(), own.graph.randoms)).or_default().push((place, own));
    }
    let facts = GameFacts::new(game, first.game.schema(), false, false);
    let is_daily = |column| game.column(column).is_some_and(|id| facts.is_daily[id.index()]);
    let mut of_points = vec![Vec::new(); points.len()];
    let mut cache = InputCache::new(CACHE_BYTES, 1);
    cache.begin(job.runs.clone());
    for kind in kinds.into_values() {
        let graphs = Vec::from_iter(kind.iter().map(|(_, graph)| &**graph));
        let Some(families) = with_parameters(&graphs, is_daily) else { return Ok(None) };
        for family in families {
            let mut results = play_family(job, first, game, &family, &mut cache)?.into_iter();
            for &member in &family.members {
                of_points[kind[member].0] =
                    results.by_ref().take(job.run_count() as usize).collect();
            }
        }
    }
    Ok(Some(of_points))
}

/// The result of each run of each member of `family`, in the `game` of `pairing`.
fn play_family(
    job: &Job,
    pairing: &Pairing,
    game: &GameGraph,
    family: &Family,
    cache: &mut InputCache,
) -> Result<Vec<RunResult>> {
    let (schema, endings) = (pairing.game.schema(), pairing.endings.as_deref());
    let participant = Participant::Graph(&family.strategy);
    let parts = Parts { schema, game, participant, endings, is_watched: false, is_traced: false };
    let (runs, day_limit, path) = (job.run_count() as usize, game.graph.day_limit, job.path);
    let evaluator = Evaluator::for_job(path, (family.members.len() * runs) as u64, day_limit);
    let compiled = ModelKernel::new(&parts, Shown::default(), path, evaluator)?;
    let mut state = KernelBatch::new(schema, game, &compiled, job.seed, Some(cache));
    let (at_once, mut results) = ((compiled.kernel.most_lanes() / runs).max(1), Vec::new());
    for (batch, members) in family.members.chunks(at_once).enumerate() {
        state.play_points(batch * at_once, runs);
        let lanes = Vec::from_iter(members.iter().flat_map(|_| job.runs.clone()));
        let observer = &mut LaneResults { monitor: job.monitor, by_lane: vec![None; lanes.len()] };
        Batch { state: &mut state, player: &mut InKernel, observer, path, is_in_step: false }
            .play(lanes, day_limit)?;
        job.monitor.advance(observer.by_lane.len() as u64 * Monitor::STEPS_PER_RUN);
        results.extend(observer.by_lane.drain(..).flatten());
    }
    Ok(results)
}

struct LaneResults<'a> {
    monitor: &'a Monitor,
    by_lane: Vec<Option<RunResult>>,
}

impl Observer for LaneResults<'_> {
    fn end(&mut self, place: usize, _run: u64, result: RunResult) {
        self.by_lane[place] = Some(result);
    }

    fn check(&self) -> Result<()> {
        self.monitor.check()
    }
}
