//! Games written for one run at a time. [`ScalarBatch`] plays a batch of any of them.

mod batch;

pub use self::batch::ScalarBatch;
use super::{BatchConfig, BatchState, DayEvent, End, Turn};
use crate::base::error::{Error, Result};
use crate::base::luck::{Key, TileLuck};
use crate::base::money::Amount;

/// The rules of one run. A day is `morning`, any number of `act`s, `evening` and `check`.
///
/// Its own columns of the trace are first any of its fields, then the flows of [`Day::record`].
pub trait ScalarGame {
    /// All that a run remembers.
    type State;
    /// What is the same for every run on one day, worked out once for them all.
    type DaySchedule: Default;

    /// The sources of luck that [`Day::word`] numbers.
    fn luck(&self, seed: u64) -> Vec<Key>;

    fn start(&self) -> Self::State;

    fn cash(&self, state: &Self::State) -> Amount;

    fn worth(&self, state: &Self::State) -> Amount;

    /// The value of one of the game's own columns.
    fn column(&self, state: &Self::State, column: usize) -> Amount;

    /// Whether the run is over. Asked before each day and after the last.
    fn check(&self, state: &Self::State) -> Option<End>;

    /// Makes `agenda` that of day `number`.
    fn schedule(&self, number: u32, schedule: &mut Self::DaySchedule);

    fn morning(
        &self,
        state: &mut Self::State,
        schedule: &Self::DaySchedule,
        day: &mut Day,
    ) -> Result<()>;

    /// The exact amount that a strategy means by `ordered`, which is above 0.
    fn amount(&self, state: &Self::State, action: usize, ordered: f64) -> Amount;

    /// Does an action with an amount above 0, or calls [`Day::refuse`].
    fn act(&self, state: &mut Self::State, action: usize, amount: &Amount, day: &mut Day);

    fn evening(
        &self,
        state: &mut Self::State,
        schedule: &Self::DaySchedule,
        day: &mut Day,
    ) -> Result<()>;
}

/// A [`ScalarGame`] as the engine knows it, whatever its state is.
pub trait MakeBatch: Sync {
    fn batch(&self, config: &BatchConfig) -> Box<dyn BatchState + '_>;

    /// One that may move to another thread, if the game's state may.
    fn movable_batch(&self, _config: &BatchConfig) -> Option<Box<dyn BatchState + Send + '_>> {
        None
    }
}

/// What is noted of one run's day while it is played.
#[derive(Default)]
pub struct Notes {
    staked: Amount,
    corrected: bool,
    /// Empty if nobody reads the ledger.
    flows: Vec<Amount>,
    news: Option<Vec<DayEvent>>,
}

/// One run's day: where a game draws its luck and reports what happens.
pub struct Day<'a> {
    turn: Turn<'a>,
    lane: usize,
    luck: &'a mut [TileLuck],
    notes: &'a mut Notes,
}

impl<'a> Day<'a> {
    /// A day away from any table, for trying out moves in a game that has no sources of luck.
    pub fn rehearsal(number: u32, notes: &'a mut Notes) -> Self {
        Self { turn: Turn { day: number, tile: 0, runs: &[] }, lane: 0, luck: &mut [], notes }
    }

    #[inline]
    pub fn number(&self) -> u32 {
        self.turn.day
    }

    /// Today's word of a source of luck.
    #[inline]
    pub fn word(&mut self, source: usize) -> u32 {
        let Turn { day, tile, runs } = self.turn;
        self.luck[source].words(tile, runs, u64::from(day - 1))[self.lane]
    }

    /// Counts money as bet, or as spent on holdings.
    #[inline]
    pub fn stake(&mut self, amount: &Amount) {
        self.notes.staked += amount;
    }

    /// Books `change` of cash under flow number `flow`, and tells whoever listens `what` it was.
    #[inline]
    pub fn record(
        &mut self,
        flow: usize,
        change: &Amount,
        cash_after: &Amount,
        what: impl FnOnce() -> String,
    ) {
        if let Some(total) = self.notes.flows.get_mut(flow) {
            *total += change;
        }
        self.tell(change, cash_after, what);
    }

    /// Counts the day as corrected, and tells whoever listens `why`.
    pub fn refuse(&mut self, cash: &Amount, why: impl FnOnce() -> String) {
        self.notes.corrected = true;
        self.tell(&Amount::ZERO, cash, why);
    }

    #[inline]
    fn tell(&mut self, change: &Amount, cash_after: &Amount, what: impl FnOnce() -> String) {
        if let Some(news) = &mut self.notes.news {
            let (cash_change, cash_after) = (change.clone(), cash_after.clone());
            news.push(DayEvent { day: self.turn.day, what: what(), cash_change, cash_after });
        }
    }

    fn locate(&self, error: Error) -> Error {
        error
            .while_running()
            .within(format_args!("run {}, day {}", self.turn.runs[self.lane], self.turn.day))
    }
}
