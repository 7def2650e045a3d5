//! [`RunDay`]: what a game in Rust is given to play one day of one run.

use crate::base::error::Error;
use crate::base::luck::{CHUNK_DAYS, TileLuck};
use crate::base::money::Amount;
use crate::sim::game::{DayEvent, Turn};

/// What is noted of one run's day while it is played.
#[derive(Default)]
pub struct Notes {
    pub(super) staked: Amount,
    pub(super) corrected: bool,
    /// Empty if nobody reads the ledger.
    pub(super) flows: Vec<Amount>,
    pub(super) news: Option<Vec<DayEvent>>,
    /// For each source of luck, the last chunk that was drawn for this run alone.
    pub(super) own_luck: Vec<Option<(u32, [u32; CHUNK_DAYS])>>,
}

/// One run's day: where a game draws its luck and reports what happens.
pub struct RunDay<'a> {
    pub(super) number: u32,
    pub(super) turn: Turn<'a>,
    /// Within the tile.
    pub(super) lane: usize,
    pub(super) luck: &'a mut [TileLuck],
    pub(super) notes: &'a mut Notes,
}

impl<'a> RunDay<'a> {
    /// A day away from any table, for trying out moves in a game that has no sources of luck.
    pub fn rehearsal(number: u32, notes: &'a mut Notes) -> Self {
        Self {
            number,
            turn: Turn { day: number, tile: 0, runs: &[] },
            lane: 0,
            luck: &mut [],
            notes,
        }
    }

    #[inline]
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Today's word of a source of luck.
    #[inline(always)]
    pub fn word(&mut self, source: usize) -> u32 {
        let Turn { day, tile, runs } = self.turn;
        if day != self.number {
            return self.own_word(source);
        }
        self.luck[source].words(tile, runs, u64::from(day - 1))[self.lane]
    }

    /// The same for a run that is not on its tile's day, and so cannot share the tile's luck.
    #[cold]
    fn own_word(&mut self, source: usize) -> u32 {
        let within = (self.number - 1) as usize % CHUNK_DAYS;
        let first = self.number - 1 - within as u32;
        self.notes.own_luck.resize(self.luck.len(), None);
        let chunk = &mut self.notes.own_luck[source];
        chunk.take_if(|(drawn_from, _)| *drawn_from != first);
        let (_, words) = chunk.get_or_insert_with(|| {
            let mut words = self.luck[source].key().words(self.turn.runs[self.lane], first.into());
            (first, std::array::from_fn(|_| words.next().unwrap_or_default()))
        });
        words[within]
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
            news.push(DayEvent { day: self.number, what: what(), cash_change, cash_after });
        }
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        error
            .while_running()
            .within(format_args!("run {}, day {}", self.turn.runs[self.lane], self.number))
    }
}
