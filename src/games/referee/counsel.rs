//! [`Counsel`]: what a game adds to its graph, so that its ledgers can be judged.

use super::contract::NeededColumns;
use super::row::{Breach, LedgerRow, Leeway};
use crate::sim::game::{Bracket, Evening, GameGraph};

/// A game's way to read a row, its words, and the leeway that it gives.
pub trait Counsel {
    /// The columns of its orders that a ledger needs, if it `has` some of the game's.
    fn needs(&self, game: &GameGraph, has: &dyn Fn(&str) -> bool) -> NeededColumns;

    /// What `row` says was ordered, on a day that began as `morning` shows.
    fn orders(&self, row: &LedgerRow, morning: &Evening) -> Result<RowOrders, Breach>;

    /// Finds the first cell of the row that differs from the day as it was played.
    fn compare(&self, case: &Case) -> Result<(), Breach>;

    /// The number that a `word` stands for as a draw, as `00` does at roulette.
    fn value_of_word(&self, _word: &str) -> Option<f64> {
        None
    }

    /// Whether a row of day 0 is held to this `column`.
    fn counts_at_opening(&self, _column: &str) -> bool {
        true
    }

    /// What a `word` of luck brings about for a `choice`, in a game whose ledger does not show its
    /// draw. Words that are given the same name must lead to the same day.
    fn outcome_name(&self, _choice: usize, word: u64) -> String {
        format!("word {word} came up")
    }

    /// How far the cash may stray in such a game, if the luck was this `word`.
    fn cash_leeway(&self, _case: &Case, _word: u64) -> Leeway {
        Leeway::CENT
    }

    /// `None` if a ledger's money must always be rounded as the rules round it.
    fn rounding(&self) -> Option<Rounding> {
        None
    }

    /// Whether a ledger that has rounded otherwise may be on the other side of an end.
    fn is_near_end(&self, _evening: &Evening) -> bool {
        false
    }
}

/// The orders of a row.
#[derive(Default)]
pub struct RowOrders {
    pub choice: usize,
    /// One for each of the schema's actions: dollars, or a count.
    pub amounts: Vec<Bracket>,
    /// The cents by which they may cost more than the cash, since the ledger has rounded.
    pub credit: f64,
}

/// How a game lets a ledger round. Each day then starts from the cash that the ledger shows.
pub struct Rounding {
    /// The columns in which a ledger shows that it has rounded otherwise than the rules.
    pub columns: &'static [&'static str],
    /// The cents to which the ledger's cash is cut.
    pub most_cash: f64,
}

/// A row, beside what the rules make of its orders.
pub struct Case<'a> {
    pub row: &'a LedgerRow<'a>,
    pub choice: usize,
    /// What the day before has left.
    pub morning: &'a Evening,
    /// The evening of each way in which the luck may have gone.
    pub ways: &'a [Evening],
    /// The one of those whose cash is nearest to the row's.
    pub evening: &'a Evening,
    /// A word of luck that leads to it, if the ledger does not show the draw.
    pub word: u64,
    /// That evening with the ledger's own cash, in a game that lets it round.
    pub carried: &'a Evening,
}
