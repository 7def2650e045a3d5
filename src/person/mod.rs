//! A person as a strategy.
//!
//! A game's [`Dialogue`] sits at the table as a bot, and what it does is noted. The noted [`moves`]
//! then play beside the other strategies, so the results need nobody to be asked again.

pub mod amounts;
pub mod moves;
mod seat;
pub mod standings;
mod talk;

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use seat::play;
pub use talk::Talk;

use crate::document::Node;
use crate::error::Result;
use crate::game::{Rules, RunResult};
use crate::money::{Amount, Fraction};
use crate::strategy::Sight;

pub const ABOUT: &str = "You, at the keyboard; then see what the bots made of the same luck.";

/// How a game is played by a person.
pub struct Host {
    /// The next amount to ask for before the game, given the scenario's `rules` so far.
    pub question: fn(&Node) -> Result<Option<Question>>,
    pub dialogue: fn(&Arc<dyn Rules>, Talk) -> Box<dyn Dialogue>,
    /// Whether a day goes on after an action.
    pub in_steps: bool,
}

/// A key of the rules that a person chooses, in whole units.
pub struct Question {
    pub key: &'static str,
    pub title: &'static str,
    /// What the amount means, in a sentence.
    pub meaning: &'static str,
    pub range: RangeInclusive<Amount>,
}

/// One run's conversation.
pub trait Dialogue {
    fn welcome(&self, day_limit: u32);

    /// Tells what has happened and asks what to do. `None` quits.
    fn decide(&mut self, sight: &Sight) -> Option<Wish>;

    fn end(&mut self, sight: &Sight, result: &RunResult);
}

pub enum Wish {
    Do(Deed),
    EndDay,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deed {
    /// Its place in the game's layout.
    pub action: usize,
    /// Dollars, or a count.
    pub amount: Fraction,
    pub choice: usize,
}

/// `rules` as the game that loaded them.
pub fn own_rules<Game: Rules>(rules: &Arc<dyn Rules>) -> Arc<Game> {
    let any: Arc<dyn Any + Send + Sync> = rules.clone();
    any.downcast().expect("a game hosts only the rules that it has loaded")
}
