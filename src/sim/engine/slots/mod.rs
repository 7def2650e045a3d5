//! [`Slots`]: runs that the caller steps a day at a time. A slot takes a new run when its own is over.
//!
//! The slots are thus each on a day of their own. `staggered` plays them all in one kernel. Where a
//! kernel cannot do that, `cohorts` gives the runs that start together a batch of their own.

mod cohorts;
mod staggered;

use std::sync::Arc;

use super::endings::{Checks, Endings};
use super::join::{Join, Joined, Participant};
use crate::base::error::{Error, Result};
use crate::base::lanes::VectorPath;
use crate::base::luck::Key;
use crate::sim::game::{BatchConfig, Dynamics, FieldSet, Game, GameGraph, RunResult};
use crate::sim::kernel::{Evaluator, Term};
use crate::sim::strategy::{Moves, Snapshot};
use cohorts::Cohorts;
use staggered::Staggered;

/// What stays the same while slots play.
struct Compiled {
    game: Arc<dyn Game>,
    day_limit: u32,
    path: VectorPath,
    kernel: Option<(Box<GameGraph>, Joined)>,
    is_staggered: bool,
    checks: Option<Checks>,
}

impl Compiled {
    /// The starts that fit a rolling record.
    fn most_runs(&self) -> Option<u64> {
        self.game.rows().and_then(|rows| rows.most_runs(self.day_limit))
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
    /// Of a run that the last step has ended.
    pub results: Vec<Option<RunResult>>,
}

/// A way to keep the slots' runs.
trait Seating: Send {
    /// Plays a day of each run in play, puts each run of `starts` into its slot, and updates `seen`.
    fn step(&mut self, moves: &Moves, starts: &[(usize, u64)], seen: &mut Seen) -> Result<()>;
}

type AnySeating<'a> = Box<dyn Seating + 'a>;

self_cell::self_cell!(
    struct Seated {
        owner: Arc<Compiled>,
        #[not_covariant]
        dependent: AnySeating,
    }
);

pub struct Slots {
    seated: Seated,
    pub seen: Seen,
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
        let (schema, evaluator) = (game.schema(), Evaluator::Native);
        let checks =
            endings.map(|it| it.compile(schema, day_limit, path, evaluator)).transpose()?;
        let mut is_staggered = false;
        let kernel = match game.dynamics(day_limit) {
            Dynamics::Graph(own) => {
                let is_window = |id| matches!(own.graph.term(id), Term::Window(..));
                is_staggered = checks.is_none() && !own.graph.ids().any(is_window);
                let participant =
                    if is_staggered { Participant::Staggered } else { Participant::Outside };
                let join =
                    Join { schema, game: &own, participant, shown: FieldSet::ALL, traced: false };
                let joined = join.compile(path, evaluator);
                Some((own, joined))
            }
            Dynamics::Scalar(_) => None,
        };
        let game = game.clone();
        let compiled = Compiled { game, day_limit, path, kernel, is_staggered, checks };
        Self::start(compiled.into(), count, seed, 0, Arc::default())
    }

    fn start(
        compiled: Arc<Compiled>,
        count: usize,
        seed: u64,
        started: u64,
        order: Arc<[u64]>,
    ) -> Result<Self> {
        let morning = Snapshot::new(&compiled.game, seed, compiled.day_limit, count).into();
        let seen = Seen { morning, worths: vec![0.0; count], results: vec![None; count] };
        let config = BatchConfig {
            seed,
            path: compiled.path,
            reads: FieldSet::ALL,
            traced: false,
            narrated: false,
        };
        let seated = Seated::new(compiled, |compiled| match &compiled.kernel {
            Some(kernel) if compiled.is_staggered => {
                Box::new(Staggered::new(compiled, kernel, count, seed))
            }
            _ => Box::new(Cohorts::new(compiled, config)),
        });
        let mut slots = Self { seated, seen, started, order, failure: None };
        slots.play(&Moves::none(slots.seen.morning.game.schema()), (0..count).collect())?;
        Ok(slots)
    }

    /// Gives every slot a new run: the next, or with a `seed` the first ones of that.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        let (compiled, count) = (self.seated.borrow_owner().clone(), self.seen.results.len());
        let (seed, started, order) = match seed {
            Some(seed) => (seed, 0, shuffled(compiled.most_runs().unwrap_or(0), seed)),
            None => (self.seen.morning.seed, self.started, self.order.clone()),
        };
        *self = Self::start(compiled, count, seed, started, order)?;
        Ok(())
    }

    /// Plays a day in each slot. One whose run has ended takes the next run instead.
    pub fn step(&mut self, moves: &Moves) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let Seen { morning, results, .. } = &self.seen;
        moves.check(morning, |slot| results[slot].is_none())?;
        let free = (0..results.len()).filter(|&slot| results[slot].is_some()).collect();
        self.play(moves, free).inspect_err(|error| self.failure = Some(error.clone()))
    }

    fn play(&mut self, moves: &Moves, free: Vec<usize>) -> Result<()> {
        // After the last start that fits a record, the first comes again.
        let most = self.seated.borrow_owner().most_runs().unwrap_or(u64::MAX);
        let in_order = |place: u64| self.order.get(place as usize).copied().unwrap_or(place);
        let starts = Vec::from_iter(
            free.into_iter().zip((self.started..).map(|place| in_order(place % most))),
        );
        self.started += starts.len() as u64;
        let (seen, morning) = (&mut self.seen.results, Arc::make_mut(&mut self.seen.morning));
        for &(slot, run) in &starts {
            (seen[slot], morning.runs[slot]) = (None, run);
        }
        self.seated.with_dependent_mut(|_, seating| seating.step(moves, &starts, &mut self.seen))
    }
}
