//! Which referee judges the ledgers of which game.

use std::any::Any;

use super::file::FileGame;
use super::investment::InvestmentReferee;
use super::referee::Referee;
use super::risk::Risk;
use super::stock::Stock;
use crate::base::error::{Error, Result};
use crate::sim::game::Game;

/// The judge of the ledgers of `game`, or why it has none.
pub fn referee_of(game: &dyn Game, day_limit: u32) -> Result<Box<dyn Referee + '_>> {
    let any: &dyn Any = game;
    if let Some(risk) = any.downcast_ref::<Risk>() {
        Ok(Box::new(risk.referee(day_limit)))
    } else if let Some(stock) = any.downcast_ref::<Stock>() {
        Ok(Box::new(stock.referee(day_limit)))
    } else if let Some(file) = any.downcast_ref::<FileGame>() {
        Ok(Box::new(file.referee(day_limit)?))
    } else if let Some(investment) = any.downcast_ref() {
        Ok(Box::new(InvestmentReferee::new(investment)))
    } else {
        Err(Error::input(format!("ledgers of `{}` cannot be checked", game.schema().game))
            .help("name a scenario of risk, stock, investment or a game file"))
    }
}
