//! One strategy in one game, and the batches in which the two are played.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::day_loop::{AsBatch, Batch, Observer};
use super::endings::{Checker, Checks, Endings};
use super::join::{Join, Joined, Participant};
use super::kernel_batch::{InKernel, KernelBatch};
use super::{Entrant, Job};
use crate::base::error::{Error, Result};
use crate::base::lanes::VectorPath;
use crate::sim::game::{BatchConfig, BatchState, Dynamics, FieldSet, Game, GameGraph};
use crate::sim::kernel::{Evaluator, InputCache};
use crate::sim::strategy::{Player, PlayerConfig};

pub struct Pairing<'a> {
    pub game: &'a dyn Game,
    pub entrant: &'a Entrant,
    pub dynamics: Arc<Dynamics<'a>>,
    pub endings: Option<&'a Endings>,
    checks: OnceLock<Result<Checks>>,
    /// The kernel without a trace and the one with, once a worker has needed them.
    kernels: [OnceLock<Arc<Joined>>; 2],
}

/// What a worker brings to a block.
pub struct Block<'w, 'a> {
    pub runs: &'w Range<u64>,
    pub traced: bool,
    pub cache: Option<&'w mut InputCache>,
    /// A player that is costly to start, and is kept from block to block.
    pub kept: &'w mut Option<Box<dyn Player + 'a>>,
}

impl<'a> Pairing<'a> {
    /// One for each entrant of each of `jobs`. Neighbours in the same game share its graph.
    pub fn all(jobs: impl IntoIterator<Item = &'a Job<'a>>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for &Job { game, entrants, endings, .. } in jobs {
            for entrant in entrants {
                let is_alike = |it: &&Self| {
                    std::ptr::addr_eq(it.game, game) && it.entrant.day_limit == entrant.day_limit
                };
                let shared = all.last().filter(is_alike).map(|it| it.dynamics.clone());
                let dynamics = shared.unwrap_or_else(|| game.dynamics(entrant.day_limit).into());
                let (checks, kernels) = Default::default();
                all.push(Self { game, entrant, dynamics, endings, checks, kernels });
            }
        }
        all
    }

    /// Plays one block of the runs of `job`.
    pub fn play(
        &self,
        job: &Job,
        block: Block<'_, 'a>,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let (&Job { seed, path, .. }, Entrant { strategy, day_limit, .. }) = (job, self.entrant);
        let needs = strategy.needs();
        let narrated = needs.narrated || job.recorder.is_some_and(|recorder| recorder.wants_news());
        let traced = block.traced || narrated;
        let checks = self.checks(job)?;
        let reading = |reads| checks.map_or(reads, |checks| checks.reads(reads));
        let most_lanes = |own: usize| checks.map_or(own, |it| it.kernel.most_lanes().min(own));
        let (runs, is_in_step) = (block.runs.clone(), strategy.surveys());
        let batches = Batches { runs, day_limit: *day_limit, path, checks, is_in_step };
        let joined;
        let (mut state, lanes): (Box<dyn BatchState>, _) = match &*self.dynamics {
            Dynamics::Scalar(make) => {
                let config =
                    BatchConfig { seed, path, reads: reading(needs.reads), traced, narrated };
                (make.batch(&config), needs.most_lanes)
            }
            Dynamics::Graph(game) => {
                let shown =
                    reading(if needs.has_graph { FieldSet::default() } else { needs.reads });
                joined = self.kernel(job, game, shown, traced)?;
                let mut state =
                    KernelBatch::new(self.game.schema(), game, &joined, seed, block.cache);
                if needs.has_graph {
                    return batches.play(
                        &mut state,
                        &mut InKernel,
                        most_lanes(joined.kernel.most_lanes()),
                        observer,
                    );
                }
                if is_in_step {
                    state.play_in_step();
                }
                (Box::new(state), joined.kernel.most_lanes().min(needs.most_lanes))
            }
        };
        let mut player = match block.kept.take() {
            Some(player) => player,
            None => strategy.player(&PlayerConfig { seed, day_limit: *day_limit, path })?,
        };
        // To be called less often, such a player takes more runs than fit the cache.
        let lanes = most_lanes(lanes).saturating_mul(if is_in_step { 8 } else { 1 });
        batches.play(&mut *state, &mut *player, lanes, observer)?;
        *block.kept = needs.external.then_some(player);
        Ok(())
    }

    fn evaluator(&self, job: &Job) -> Evaluator {
        Evaluator::for_job(job.path, job.runs.end - job.runs.start, self.entrant.day_limit)
    }

    fn checks(&self, job: &Job) -> Result<Option<&Checks>> {
        let (schema, day_limit) = (self.game.schema(), self.entrant.day_limit);
        let compile =
            |endings: &Endings| endings.compile(schema, day_limit, job.path, self.evaluator(job));
        let checks =
            self.endings.map(|endings| self.checks.get_or_init(|| compile(endings)).as_ref());
        checks.transpose().map_err(Error::clone)
    }

    fn kernel(
        &self,
        job: &Job,
        game: &GameGraph,
        shown: FieldSet,
        traced: bool,
    ) -> Result<Arc<Joined>> {
        let (kept, strategy) = (&self.kernels[usize::from(traced)], &self.entrant.strategy);
        if let Some(joined) = kept.get() {
            return Ok(joined.clone());
        }
        let graph = strategy.graph()?;
        let participant = graph.as_deref().map_or(Participant::Outside, Participant::Graph);
        let join = Join { schema: self.game.schema(), game, participant, shown, traced };
        let compile = || Arc::new(join.compile(job.path, self.evaluator(job)));
        Ok(if graph.as_ref().is_none_or(|it| it.is_small()) {
            kept.get_or_init(compile).clone()
        } else {
            compile()
        })
    }
}

/// A block of runs, to be played some at a time.
struct Batches<'a> {
    runs: Range<u64>,
    day_limit: u32,
    path: VectorPath,
    checks: Option<&'a Checks>,
    is_in_step: bool,
}

impl Batches<'_> {
    fn play(
        self,
        state: &mut (impl BatchState + AsBatch + ?Sized),
        player: &mut (impl Player + ?Sized),
        most_lanes: usize,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let mut batch = Batch {
            state,
            player,
            observer,
            checker: self.checks.map(Checker::new),
            path: self.path,
            is_in_step: self.is_in_step,
        };
        for first in self.runs.clone().step_by(most_lanes) {
            let runs = first..self.runs.end.min(first.saturating_add(most_lanes as u64));
            batch.player.reset(runs.clone())?;
            batch.play(runs.collect(), self.day_limit)?;
        }
        Ok(())
    }
}
