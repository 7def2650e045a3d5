//! [`Pairing`]: one strategy in one game, and the batches in which the two are played.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::day_loop::{AsBatch, Batch, Observer};
use super::job::{Entrant, Job};
use super::kernel_batch::{InKernel, KernelBatch};
use super::model_kernel::{ModelKernel, Shown};
use crate::base::error::Result;
use crate::base::lanes::Column;
use crate::sim::game::{
    BatchConfig, BatchState, Dynamics, EndingsGraph, FieldSet, Game, GameGraph,
};
use crate::sim::kernel::{Evaluator, InputCache};
use crate::sim::model::{Participant, Parts};
use crate::sim::strategy::{Player, PlayerConfig, StrategyGraph};

/// To be called less often, a player that surveys a batch takes this many times the runs that fit
/// the cache.
const SURVEYED_WIDTH: usize = 8;

/// Those of a portfolio of two assets.
const FEW_ACTIONS: usize = 17;

pub struct Pairing<'a> {
    pub game: &'a dyn Game,
    pub entrant: &'a Entrant,
    pub dynamics: Arc<Dynamics<'a>>,
    pub endings: Option<Arc<EndingsGraph>>,
    /// By [`place_of`] what they show, once a worker has needed them.
    kernels: [OnceLock<Result<Arc<ModelKernel>>>; 3],
}

/// What a worker brings to a block.
pub struct Block<'w, 'a> {
    pub runs: &'w Range<u64>,
    pub traced: bool,
    pub cache: Option<&'w mut InputCache>,
    /// Room for the states of a batch in whole numbers.
    pub whole_states: &'w mut Vec<Column<u32>>,
    /// A player that is costly to start, and is kept from block to block.
    pub kept: &'w mut Option<Box<dyn Player + 'a>>,
}

impl<'a> Pairing<'a> {
    /// One for each entrant of each of `jobs`. Neighbours in the same game share its graphs. Jobs
    /// with one game have the same rules, and so the same endings.
    pub fn all(jobs: impl IntoIterator<Item = &'a Job<'a>>) -> Result<Vec<Self>> {
        let (jobs, mut all) = (Vec::from_iter(jobs), Vec::<Self>::new());
        for &&Job { game, entrants, endings, .. } in &jobs {
            for entrant in entrants {
                let day_limit = entrant.day_limit;
                let (dynamics, endings) = match all.last() {
                    Some(last)
                        if std::ptr::addr_eq(last.game, game)
                            && last.entrant.day_limit == day_limit =>
                    {
                        (last.dynamics.clone(), last.endings.clone())
                    }
                    _ => {
                        let graph = endings.map(|endings| endings.graph(game.schema(), day_limit));
                        let is_traced = jobs.iter().any(|job| job.recorder.is_some());
                        let dynamics = match ordered_actions(game, &jobs) {
                            Some(is_ordered) => {
                                game.dynamics_of_orders(day_limit, &is_ordered, is_traced)
                            }
                            None => game.dynamics(day_limit),
                        };
                        (dynamics.into(), graph.transpose()?.map(Arc::new))
                    }
                };
                all.push(Self { game, entrant, dynamics, endings, kernels: Default::default() });
            }
        }
        Ok(all)
    }

    /// Compiles now what its blocks will need if nothing is traced. Playing meets any error again.
    pub fn compile_ahead(&self, job: &Job) {
        let is_small = |graph: Arc<StrategyGraph>| graph.is_small();
        if let Dynamics::Graph(game) = &*self.dynamics
            && self.entrant.strategy.graph().is_ok_and(|graph| graph.is_some_and(is_small))
        {
            _ = self.kernel(job, game, Shown::results());
        }
    }

    /// Whether what was compiled ahead plays in whole numbers, and has no fault to report.
    pub fn is_whole_and_faultless(&self) -> bool {
        let compiled = self.kernels[place_of(Shown::results())].get();
        let compiled = compiled.and_then(|compiled| compiled.as_ref().ok());
        compiled.is_some_and(|compiled| compiled.whole.is_some() && compiled.faults.is_none())
    }

    /// Plays one block of the runs of `job`.
    pub fn play(
        &self,
        job: &Job,
        block: Block<'_, 'a>,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let (&Job { seed, path, .. }, &Entrant { ref strategy, day_limit, .. }) =
            (job, self.entrant);
        let needs = strategy.needs();
        let narrated = needs.narrated || job.recorder.is_some_and(|recorder| recorder.wants_news());
        let (traced, is_in_step) = (block.traced || narrated, strategy.surveys());
        let (mut compiled, mut cache);
        let (mut state, lanes): (Box<dyn BatchState>, _) = match &*self.dynamics {
            Dynamics::Scalar(make) => {
                let (endings, reads) = (self.endings.clone(), needs.reads);
                let config =
                    BatchConfig { seed, day_limit, endings, path, reads, traced, narrated };
                (make.batch(&config), needs.most_lanes)
            }
            Dynamics::Graph(game) => {
                let columns = if needs.has_graph { FieldSet::default() } else { needs.reads };
                // Only the kernel with a trace lets runs that take turns wait for each other.
                let trace = traced || game.turns.is_some() && observer.wants(0);
                let only_results = needs.has_graph && !trace;
                let shown = Shown { columns, trace, sayings: narrated, only_results };
                let schema = self.game.schema();
                (compiled, cache) = (self.kernel(job, game, shown)?, block.cache);
                if compiled.whole.is_some() {
                    let mut state =
                        KernelBatch::new(schema, game, &compiled, seed, cache.as_deref_mut());
                    if state.play_whole(block.runs, block.whole_states, observer)? {
                        return Ok(());
                    }
                    compiled = self.kernel(job, game, Shown { only_results: false, ..shown })?;
                }
                let mut state = KernelBatch::new(schema, game, &compiled, seed, cache);
                let lanes = compiled.kernel.most_lanes();
                if needs.has_graph {
                    let batch = Batch {
                        state: &mut state,
                        player: &mut InKernel,
                        observer,
                        path,
                        is_in_step,
                    };
                    return play_all(batch, block.runs, lanes, day_limit);
                }
                if is_in_step {
                    state.play_in_step();
                }
                (Box::new(state), lanes.min(needs.most_lanes))
            }
        };
        let mut player = match block.kept.take() {
            Some(player) => player,
            None => strategy.player(&PlayerConfig { seed, day_limit, path })?,
        };
        let lanes = lanes.saturating_mul(if is_in_step { SURVEYED_WIDTH } else { 1 });
        let batch = Batch { state: &mut *state, player: &mut *player, observer, path, is_in_step };
        play_all(batch, block.runs, lanes, day_limit)?;
        *block.kept = needs.external.then_some(player);
        Ok(())
    }

    fn kernel(&self, job: &Job, game: &GameGraph, shown: Shown) -> Result<Arc<ModelKernel>> {
        let kept = &self.kernels[place_of(shown)];
        if let Some(compiled) = kept.get() {
            return compiled.clone();
        }
        let graph = self.entrant.strategy.graph()?;
        let parts = Parts {
            schema: self.game.schema(),
            game,
            participant: graph.as_deref().map_or(Participant::Outside, Participant::Graph),
            endings: self.endings.as_deref(),
            is_watched: !shown.columns.is_empty(),
            is_traced: shown.trace,
        };
        let evaluator = match job.run_count() {
            1 => Evaluator::for_one_run(job.path, self.entrant.day_limit, game.graph.len()),
            runs => Evaluator::for_job(job.path, runs, self.entrant.day_limit),
        };
        let compile = || ModelKernel::new(&parts, shown, job.path, evaluator).map(Arc::new);
        let is_small = graph.as_ref().is_none_or(|graph| graph.is_small());
        if is_small { kept.get_or_init(compile).clone() } else { compile() }
    }
}

/// Where a pairing keeps a kernel. All else that is `shown` is the same throughout a job.
fn place_of(shown: Shown) -> usize {
    if shown.trace { 2 } else { usize::from(shown.only_results) }
}

/// For each action of `game`, whether a strategy that plays it in one of `jobs` may order it. `None` if
/// that is not known, or if the game is too small for it to save any time.
fn ordered_actions(game: &dyn Game, jobs: &[&Job]) -> Option<Vec<bool>> {
    let actions = Some(&game.schema().actions).filter(|actions| actions.len() > FEW_ACTIONS)?;
    let mut is_ordered = vec![false; actions.len()];
    let own = jobs.iter().filter(|job| std::ptr::addr_eq(job.game, game));
    for entrant in own.flat_map(|job| job.entrants) {
        let strategy = entrant.strategy.graph().ok()??;
        for ((is_ordered, action), &order) in
            is_ordered.iter_mut().zip(actions).zip(&strategy.orders)
        {
            *is_ordered |=
                strategy.graph.value(order).map(f64::to_bits) != Some(action.default.to_bits());
        }
    }
    Some(is_ordered)
}

/// Plays `runs` in `batch`, up to `most_lanes` at a time.
fn play_all<S: BatchState + AsBatch + ?Sized, P: Player + ?Sized>(
    mut batch: Batch<S, P, impl Observer>,
    runs: &Range<u64>,
    most_lanes: usize,
    day_limit: u32,
) -> Result<()> {
    for first in runs.clone().step_by(most_lanes) {
        let runs = first..runs.end.min(first.saturating_add(most_lanes as u64));
        batch.player.reset(runs.clone())?;
        batch.play(runs.collect(), day_limit)?;
    }
    Ok(())
}
