//! A person as a strategy.
//!
//! A game's [`Dialogue`] asks the person and plays as a bot, whose [`moves`] are recorded. The moves
//! then play beside the other strategies, so the results need nobody to be asked again.

pub mod amounts;
mod conversation;
mod move_rows;
pub mod moves;
mod player;
pub mod standings;

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use conversation::Conversation;
pub use player::play;

use crate::base::error::Result;
use crate::base::money::{Amount, Fraction};
use crate::formats::document::Node;
use crate::sim::game::{Game, RunResult};
use crate::sim::strategy::Observation;

pub const ABOUT: &str = "You, at the keyboard; then see what the bots made of the same luck.";

/// How a game is played by a person.
pub struct Interactive {
    /// The next amount to ask for before the game, given the scenario's `rules` so far.
    pub question: fn(&Node) -> Result<Option<Question>>,
    pub dialogue: fn(&Arc<dyn Game>, Conversation) -> Box<dyn Dialogue>,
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
    fn decide(&mut self, observation: &Observation) -> Option<Request>;

    fn end(&mut self, observation: &Observation, result: &RunResult);
}

pub enum Request {
    Do(ChosenAction),
    /// Different actions at once, which end the day.
    DoAll(Vec<ChosenAction>),
    EndDay,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChosenAction {
    /// Its place in the game's layout.
    pub action: usize,
    /// Dollars, or a count.
    pub amount: Fraction,
    pub choice: usize,
}

/// `rules` as the game that loaded them.
pub fn downcast<G: Game>(rules: &Arc<dyn Game>) -> Arc<G> {
    let any: Arc<dyn Any + Send + Sync> = rules.clone();
    any.downcast().expect("a game hosts only the rules that it has loaded")
}
