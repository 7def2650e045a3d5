//! A batch of runs in play.
//!
//! A `lane` here counts through the whole batch; [`crate::base::lanes::locate`] finds its tile.

use std::borrow::Cow;
use std::sync::Arc;

use super::{EndingsGraph, FieldSet, Kind, Orders, RunResult, Said, Schema, SmallResults, Trade};
use crate::base::error::Result;
use crate::base::lanes::{Column, LANES, VectorPath};
use crate::base::money::Amount;

/// What a batch is made for.
#[derive(Clone)]
pub struct BatchConfig {
    pub seed: u64,
    pub day_limit: u32,
    pub endings: Option<Arc<EndingsGraph>>,
    pub path: VectorPath,
    /// The columns that the strategy reads.
    pub reads: FieldSet,
    /// Whether anybody will call [`View::ledger`].
    pub traced: bool,
    /// Whether anybody will call [`View::news`].
    pub narrated: bool,
}

/// One day of one tile.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub day: u32,
    pub tile: usize,
    /// The run in each lane of the tile that has one.
    pub runs: &'a [u64],
}

/// Receives the cells of a row of the trace, in order.
pub trait Cells {
    fn money(&mut self, amount: &Amount);
    fn count(&mut self, count: &Amount);
    fn text(&mut self, text: &str);

    fn decimal(&mut self, number: f64) {
        self.text(&(number + 0.0).to_string())
    }
}

/// [`View::ledger`] for a whole tile at once, from a batch that holds each cell as an `f64`.
pub trait Ledgers {
    /// Writes each of [`Schema::columns`]. Only the first `lanes` are needed.
    fn fill(&self, tile: usize, lanes: usize, columns: &mut [Column]);

    /// The text that `number` stands for.
    fn text(&self, number: f64) -> Cow<'_, str>;

    fn write_row(&self, schema: &Schema, numbers: &[f64], cells: &mut dyn Cells) {
        for (column, &number) in schema.columns.iter().zip(numbers) {
            match column.kind {
                Kind::Money => cells.money(&Amount::truncated(number)),
                Kind::Count => cells.count(&Amount::truncated(number)),
                Kind::Number => cells.decimal(number),
                Kind::Text => cells.text(&self.text(number)),
            }
        }
    }
}

/// Something that a person is told of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DayEvent {
    pub day: u32,
    /// An event's name, an action, or why an action was refused.
    pub what: String,
    pub cash_change: Amount,
    pub cash_after: Amount,
}

/// All that a player may see. The luck is not part of it.
pub trait View {
    /// 0 in the lanes whose run has ended. The others have some bit set, and may be NaN.
    fn live(&self, tile: usize) -> &Column;

    /// The same, but also 0 in the lanes whose day is over while others still take their turns.
    fn asked(&self, tile: usize) -> &Column {
        self.live(tile)
    }

    /// The column that a field's `Reading::Column` names, with money in the smallest unit.
    fn column(&self, tile: usize, column: usize) -> &Column;

    /// One lane of a column of money or counts, exact at any size.
    fn exact(&self, lane: usize, column: usize) -> Amount {
        let (tile, lane) = crate::base::lanes::locate(lane);
        Amount::truncated(self.column(tile, column)[lane])
    }

    fn days_played(&self, lane: usize) -> u32;

    /// Worth at the end of the last day played.
    fn worth(&self, lane: usize) -> Amount;

    /// Writes the day that each of the first lanes of `tile` is to play, and its worth.
    fn mornings(&self, tile: usize, days: &mut [u32], worths: &mut [f64]) {
        for (lane, (day, worth)) in (tile * LANES..).zip(days.iter_mut().zip(worths)) {
            (*day, *worth) = (self.days_played(lane) + 1, self.worth(lane).to_f64());
        }
    }

    /// The last day played, as a cell for each of [`Schema::columns`].
    /// It holds from the end of that day until the tile's next [`BatchState::open`] or [`BatchState::play`].
    fn ledger(&self, lane: usize, cells: &mut dyn Cells);

    fn ledgers(&self) -> Option<&dyn Ledgers> {
        None
    }

    /// The fills of the day that [`Self::ledger`] tells, in order.
    fn trades(&self, _lane: usize) -> Vec<Trade> {
        Vec::new()
    }

    /// All that has happened to a run since the morning before this one, oldest first. A game
    /// whose ledger tells its whole story has none.
    fn news(&self, _lane: usize) -> &[DayEvent] {
        &[]
    }

    /// What the game has said to a run on the last day on which it said anything, in order.
    fn said(&self, _lane: usize) -> &[Said] {
        &[]
    }
}

/// The engine's side of a batch. For each day and tile it calls `open`, any `step`s, then `play`.
/// It stays with a tile for the 16 days of a chunk, and moves lanes only between chunks.
pub trait BatchState: View {
    /// Starts `runs` at day 0, one to a lane, with the opening checks made.
    fn reset(&mut self, runs: &[u64]);

    /// Called before anybody reads the view or the results of a tile that has been reset or has played.
    fn refresh(&mut self, _tile: usize, _runs: &[u64]) {}

    /// Ends a run between two days, for a reason that the caller keeps.
    fn stop(&mut self, lane: usize);

    /// What happens before anybody acts.
    fn open(&mut self, _turn: &Turn) -> Result<()> {
        Ok(())
    }

    /// One action in lane 0 that leaves the day open, in a game that has such actions.
    fn step(&mut self, _turn: &Turn, _action: usize, _count: &Amount) -> Result<()> {
        Ok(())
    }

    /// Carries out the orders of the live lanes, ends their day and makes the checks for the next.
    fn play(&mut self, turn: &Turn, orders: &Orders) -> Result<()>;

    /// Whether a run of the tile has more turns to take on this day. It is then opened and played again.
    fn has_turns_left(&self, _turn: &Turn) -> bool {
        false
    }

    /// Says that nobody looks at the days, so that a run need not wait for the others' turns.
    fn let_runs_go_ahead(&mut self) {}

    /// In place of `play`, plays a stretch of days from the one that is open, and gives true, if
    /// that needs no player and is quicker. A stretch starts on day 1, or where another could end.
    fn play_stretch(&mut self, _turn: &Turn) -> Result<bool> {
        Ok(false)
    }

    /// The figures of a run. One that is still live has run out of days.
    fn result(&self, lane: usize) -> RunResult;

    /// Those of all the `runs` of `tile`, if they are small and no player waits to hear of them.
    fn small_results(&mut self, _tile: usize, _runs: &[u64]) -> Option<&SmallResults> {
        None
    }

    /// Between two days, starts their run of `runs` in the `fresh` lanes, which are in order. The
    /// lanes are then on days of their own, and a turn's `day` only counts the steps.
    fn restart(&mut self, runs: &[u64], fresh: &[usize]);

    /// Moves a run to a lane whose own run has ended, and leaves `from` not live.
    fn move_lane(&mut self, from: usize, to: usize);
}
