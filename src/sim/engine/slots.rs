//! [`Slots`]: runs that the caller steps a day at a time. A slot takes a new run when its own is over.
//! The slots are thus the lanes of one batch, each on a day of its own.

use std::sync::Arc;

use super::kernel_batch::KernelBatch;
use super::model_kernel::{ModelKernel, Shown};
use crate::base::error::{Error, Result};
use crate::base::lanes::{LANES, VectorPath};
use crate::base::luck::Key;
use crate::sim::game::{
    BatchConfig, BatchState, Dynamics, Endings, EndingsGraph, FieldSet, Game, GameGraph, RunResult,
    Turn,
};
use crate::sim::kernel::Evaluator;
use crate::sim::model::{Participant, Parts};
use crate::sim::strategy::{Moves, OrderColumns, Snapshot};

/// What stays the same while slots play.
struct Setup {
    game: Arc<dyn Game>,
    day_limit: u32,
    path: VectorPath,
    endings: Option<Arc<EndingsGraph>>,
    /// Only for a game that has a graph.
    kernel: Option<(Box<GameGraph>, ModelKernel)>,
}

impl Setup {
    /// The starts that fit a rolling record.
    fn most_runs(&self) -> Option<u64> {
        self.game.rows().and_then(|rows| rows.most_runs(self.day_limit))
    }

    fn batch(&self, seed: u64) -> Result<AnyBatch<'_>> {
        let &Self { ref game, day_limit, path, .. } = self;
        if let Some((graph, compiled)) = &self.kernel {
            let mut batch = KernelBatch::new(game.schema(), graph, compiled, seed, None);
            batch.play_in_step();
            return Ok(Box::new(batch));
        }
        let (endings, reads) = (self.endings.clone(), FieldSet::ALL);
        let config =
            BatchConfig { seed, day_limit, endings, path, reads, traced: false, narrated: false };
        let batch = match game.dynamics(day_limit) {
            Dynamics::Scalar(make) => make.movable_batch(&config),
            Dynamics::Graph(_) => None,
        };
        batch.ok_or_else(|| {
            Error::input("a game of your own in Rust cannot be stepped")
                .help("enter a bot, or write the game as a game file")
        })
    }
}

/// The numbers below `count`, in an order of the `seed`'s own. A rolling run has no other luck.
fn shuffled(count: u64, seed: u64) -> Arc<[u64]> {
    let mut runs = Vec::from_iter(0..count);
    for (last, word) in (1..runs.len()).zip(Key::of_game(seed).words(0, 0)) {
        runs.swap(last, ((u64::from(word) * (last as u64 + 1)) >> 32) as usize);
    }
    runs.into()
}

/// What the caller sees of each slot.
pub struct Seen {
    pub morning: Arc<Snapshot>,
    /// At the end of the last day played, in the game's smallest unit.
    pub worths: Vec<f64>,
    /// The runs that the last step has ended, each after its slot, in the slots' order.
    pub ended: Vec<(usize, RunResult)>,
}

type AnyBatch<'a> = Box<dyn BatchState + Send + 'a>;

self_cell::self_cell!(
    struct Seated {
        owner: Arc<Setup>,
        #[not_covariant]
        dependent: AnyBatch,
    }
);

pub struct Slots {
    seated: Seated,
    pub seen: Seen,
    orders: OrderColumns,
    steps: u32,
    /// The runs started so far.
    started: u64,
    /// The runs of a rolling record, in the order in which a seed has put them. Else it is empty.
    order: Arc<[u64]>,
    /// An error in mid-day leaves some runs played and some not.
    failure: Option<Error>,
}

impl Slots {
    /// `count` slots, which hold the first runs of `seed`.
    pub fn new(
        (game, endings, day_limit): (&Arc<dyn Game>, Option<&Endings>, u32),
        count: usize,
        seed: u64,
        path: VectorPath,
    ) -> Result<Self> {
        let schema = game.schema();
        let endings = endings.map(|endings| endings.graph(schema, day_limit)).transpose()?;
        let mut kernel = None;
        if let Dynamics::Graph(graph) = game.dynamics(day_limit) {
            let (participant, endings) = (Participant::Staggered, endings.as_ref());
            let parts = Parts {
                schema,
                game: &graph,
                participant,
                endings,
                is_watched: true,
                is_traced: false,
            };
            let shown = Shown { columns: FieldSet::ALL, ..Shown::default() };
            let compiled = ModelKernel::new(&parts, shown, path, Evaluator::Native)?;
            kernel = Some((graph, compiled));
        }
        let table =
            Setup { game: game.clone(), day_limit, path, endings: endings.map(Arc::new), kernel };
        Self::start(table.into(), count, seed, 0, Arc::default())
    }

    fn start(
        table: Arc<Setup>,
        count: usize,
        seed: u64,
        started: u64,
        order: Arc<[u64]>,
    ) -> Result<Self> {
        let morning = Snapshot::new(&table.game, seed, table.day_limit, count).into();
        let seen = Seen { morning, worths: vec![0.0; count], ended: Vec::new() };
        let orders = OrderColumns::new(table.game.schema(), count);
        let mut seated = Seated::try_new(table, |table| table.batch(seed))?;
        seated.with_dependent_mut(|_, batch| batch.reset(&seen.morning.runs));
        let mut slots = Self { seated, seen, orders, steps: 0, started, order, failure: None };
        slots.open(&Vec::from_iter(0..count))?;
        Ok(slots)
    }

    /// Gives every slot a new run: the next, or with a `seed` the first ones of that.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        let (table, count) = (self.seated.borrow_owner().clone(), self.seen.worths.len());
        let (seed, started, order) = match seed {
            Some(seed) => (seed, 0, shuffled(table.most_runs().unwrap_or(0), seed)),
            None => (self.seen.morning.seed, self.started, self.order.clone()),
        };
        *self = Self::start(table, count, seed, started, order)?;
        Ok(())
    }

    /// Plays a day in each slot. One whose run has ended takes the next run instead.
    pub fn step(&mut self, moves: &Moves) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let free = Vec::from_iter(self.seen.ended.iter().map(|&(slot, _)| slot));
        moves.check(&self.seen.morning, |slot| free.binary_search(&slot).is_err())?;
        let played = self.play(moves).and_then(|()| self.open(&free));
        played.inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// Carries out `moves` in the day that is open.
    fn play(&mut self, moves: &Moves) -> Result<()> {
        let Self { seated, seen: Seen { morning, .. }, orders, steps, .. } = self;
        orders.take(morning.game.schema(), moves, morning.numbered_spans());
        seated.with_dependent_mut(|_, batch| {
            turns(*steps, &morning.runs)
                .try_for_each(|turn| batch.play(&turn, &orders.of_tile(turn.tile)))
        })
    }

    /// Gives each of the `free` slots its next run, opens the next day of all, and shows it.
    fn open(&mut self, free: &[usize]) -> Result<()> {
        let Seen { morning, worths, ended } = &mut self.seen;
        let morning = Arc::make_mut(morning);
        // After the last start that fits a record, the first comes again.
        let most = self.seated.borrow_owner().most_runs().unwrap_or(u64::MAX);
        for &slot in free {
            let place = self.started % most;
            morning.runs[slot] = self.order.get(place as usize).copied().unwrap_or(place);
            self.started += 1;
        }
        ended.clear();
        self.steps = self.steps.wrapping_add(1);
        self.seated.with_dependent_mut(|table, batch| {
            batch.restart(&morning.runs, free);
            for tile in 0..worths.len().div_ceil(LANES) {
                let slots = tile * LANES..worths.len().min((tile + 1) * LANES);
                batch.open(&Turn { day: self.steps, tile, runs: &morning.runs[slots.clone()] })?;
                morning.copy_tile(&**batch, tile);
                let days = &mut morning.days[slots.clone()];
                batch.mornings(tile, days, &mut worths[slots.clone()]);
                let live = *batch.live(tile);
                for ((slot, live), &mut day) in slots.zip(&live.0).zip(days) {
                    let is_over = *live == 0.0 || day > table.day_limit;
                    // A run that is over before its first day is told of after the caller's first move.
                    if is_over && free.binary_search(&slot).is_err() {
                        ended.push((slot, batch.result(slot)));
                        batch.stop(slot);
                    }
                }
            }
            Ok(())
        })
    }
}

fn turns(day: u32, runs: &[u64]) -> impl Iterator<Item = Turn<'_>> {
    runs.chunks(LANES).enumerate().map(move |(tile, runs)| Turn { day, tile, runs })
}
