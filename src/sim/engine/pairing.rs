//! One strategy in one game, and the batches in which the two are played.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::day_loop::{Batch, Observer};
use super::join::{Join, Joined, Participant};
use super::kernel_batch::{InKernel, KernelBatch};
use super::{Entrant, Job};
use crate::base::error::Result;
use crate::sim::game::{BatchConfig, BatchState, Dynamics, Game, GameGraph};
use crate::sim::kernel::{Evaluator, InputCache};
use crate::sim::strategy::{Player, PlayerConfig};

pub struct Pairing<'a> {
    pub game: &'a dyn Game,
    pub entrant: &'a Entrant,
    pub dynamics: Arc<Dynamics<'a>>,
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
        for &Job { game, entrants, .. } in jobs {
            for entrant in entrants {
                let is_alike = |it: &&Self| {
                    std::ptr::addr_eq(it.game, game) && it.entrant.day_limit == entrant.day_limit
                };
                let shared = all.last().filter(is_alike).map(|it| it.dynamics.clone());
                let dynamics = shared.unwrap_or_else(|| game.dynamics(entrant.day_limit).into());
                all.push(Self { game, entrant, dynamics, kernels: Default::default() });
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
        let joined;
        let (mut state, most_lanes, is_joined): (Box<dyn BatchState>, _, _) = match &*self.dynamics
        {
            Dynamics::Scalar(make) => (
                make.batch(&BatchConfig { seed, path, reads: needs.reads, traced, narrated }),
                needs.most_lanes,
                false,
            ),
            Dynamics::Graph(game) => {
                joined = self.kernel(job, game, traced)?;
                let is_joined = joined.outside.is_none();
                let most_lanes = joined.kernel.most_lanes().min(if is_joined {
                    usize::MAX
                } else {
                    needs.most_lanes
                });
                (
                    Box::new(KernelBatch::new(
                        self.game.schema(),
                        game,
                        &joined,
                        seed,
                        block.cache,
                    )),
                    most_lanes,
                    is_joined,
                )
            }
        };
        let mut player = match block.kept.take() {
            Some(player) => player,
            None if is_joined => Box::new(InKernel),
            None => strategy.player(&PlayerConfig { seed, day_limit: *day_limit, path })?,
        };
        for first in block.runs.clone().step_by(most_lanes) {
            let runs = first..block.runs.end.min(first + most_lanes as u64);
            player.reset(runs.clone())?;
            Batch { state: &mut *state, player: &mut *player, observer, path }
                .play(runs.collect(), *day_limit)?;
        }
        *block.kept = needs.external.then_some(player);
        Ok(())
    }

    fn kernel(&self, job: &Job, game: &GameGraph, traced: bool) -> Result<Arc<Joined>> {
        let (kept, Entrant { strategy, day_limit, .. }) =
            (&self.kernels[usize::from(traced)], self.entrant);
        if let Some(joined) = kept.get() {
            return Ok(joined.clone());
        }
        let graph = strategy.graph()?;
        let participant = graph
            .as_deref()
            .map_or(Participant::Outside(strategy.needs().reads), Participant::Graph);
        let evaluator = Evaluator::for_job(job.path, job.runs.end - job.runs.start, *day_limit);
        let join = Join { schema: self.game.schema(), game, participant, traced };
        let compile = || Arc::new(join.compile(job.path, evaluator));
        Ok(if graph.as_ref().is_none_or(|it| it.is_small()) {
            kept.get_or_init(compile).clone()
        } else {
            compile()
        })
    }
}
