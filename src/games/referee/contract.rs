//! [`Referee`]: what `check` asks of the judge of a game.

use super::luck::Luck;
use super::row::{Breach, LedgerRow};
use crate::base::money::Amount;
use crate::sim::game::End;

/// Follows the runs of a ledger, row by row.
pub trait Referee {
    /// What it cannot do without, in a ledger that `has` some of the game's columns.
    fn needs(&self, _has: &dyn Fn(&str) -> bool) -> NeededColumns {
        NeededColumns::default()
    }

    /// Goes back to the opening position.
    fn restart(&mut self);

    /// Plays the day of `row`. A row of day 0 is only compared with the opening position.
    fn follow(&mut self, row: &LedgerRow, luck: &mut Luck) -> Result<(), Breach>;

    /// Whether the last row's numbers were so rounded that any cash would have passed.
    fn has_lost_track(&self) -> bool {
        false
    }

    /// The number that a `word` stands for in the schema's `column`, if the game has such a word.
    fn value_of_word(&self, _column: usize, _word: &str) -> Option<f64> {
        None
    }

    /// The worth, and how the run has ended if it has.
    fn standing(&self) -> (Amount, Option<End>);

    /// Whether the ledger's own rounding may decide if the run has ended, or how.
    fn is_end_in_doubt(&self) -> bool {
        false
    }
}

/// The columns that a ledger must have, besides `day` and `cash`.
#[derive(Default)]
pub struct NeededColumns {
    pub columns: Vec<String>,
    /// Words that follow the list of them, if others would do as well.
    pub remark: &'static str,
}

impl NeededColumns {
    pub fn of<'a>(columns: impl IntoIterator<Item = &'a str>) -> Self {
        Self { columns: columns.into_iter().map(str::to_owned).collect(), remark: "" }
    }
}
