//! What can be done with the rows of a game's record.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::sim::game::{Game, LuckCheck, Rows};

/// `game` on other `rows` of its record.
pub fn on_rows(game: &dyn Game, rows: Rows) -> Result<Arc<dyn Game>> {
    game.with_rows(rows).ok_or_else(|| {
        let (game, order) = (&game.schema().game, rows.order.name());
        Error::input(format!("`{game}` cannot play these rows in the order `{order}`"))
    })
}

/// Refuses shuffles for a game in which they test nothing.
pub fn check_can_shuffle(game: &dyn Game) -> Result<()> {
    let help = match game.luck_check() {
        LuckCheck::Timing if game.rows().is_some() => return Ok(()),
        LuckCheck::Edge(_) if game.rows().is_some() => {
            "leave it out: recorded bets are tested without"
        }
        _ => "play a file of prices with `portfolio --data FILE`",
    };
    Err(Error::input("shuffles test the timing of trades on recorded prices in `portfolio`")
        .help(help))
}
