//! What a game brings to the dialogue with a person: a [`Host`], and for each run a [`Script`].

use std::any::Any;
use std::sync::Arc;

use super::amounts::Question;
use super::conversation::Conversation;
use super::moves::ChosenAction;
use crate::base::error::Result;
use crate::base::text;
use crate::formats::document::Node;
use crate::players::replay::{DayRow, DescribeDay};
use crate::sim::game::{Game, RunResult};
use crate::sim::strategy::Observation;

pub const ABOUT: &str = "You, at the keyboard; then see what the bots made of the same luck.";

/// How a game is played by a person, and told to one.
pub struct Host {
    /// The next amount to ask for before the game, given the scenario's `rules` so far.
    pub question: fn(&Node) -> Result<Option<Question>>,
    pub script: fn(&Arc<dyn Game>) -> Box<dyn Script>,
    /// Whether a day goes on after an action.
    pub in_steps: bool,
    /// Its way to tell a day in a replay.
    pub words: DescribeDay,
}

impl Host {
    /// For a game that asks nothing beforehand, and whose day ends with its orders.
    pub const fn new(script: fn(&Arc<dyn Game>) -> Box<dyn Script>, words: DescribeDay) -> Self {
        Self { question: |_| Ok(None), script, in_steps: false, words }
    }
}

/// A game's words in one run, in the order in which the dialogue asks for them.
pub trait Script {
    /// Explains the game, before the first run.
    fn welcome(&self, talk: &Conversation, day_limit: u32);

    /// Tells the day of the scene's row. It is called once for each day that was played.
    fn tell_day(&mut self, _scene: &Scene) {}

    /// Tells what has happened since, in a game where things happen in the course of a day.
    fn tell_news(&mut self, _scene: &Scene) {}

    /// Shows how things stand, and gives the prompt.
    fn show_position(&self, scene: &Scene) -> String;

    /// What a `typed` line means. The error is the reason for which the prompt is repeated.
    fn read(&mut self, scene: &Scene, typed: &str) -> Result<Reply, String>;

    /// Tells the end of the run, with [`Conversation::tell_ending`].
    fn end(&mut self, scene: &Scene, result: &RunResult);
}

/// What follows from a line that a person has typed.
pub enum Reply {
    /// Different actions, which may be none.
    Orders(Vec<ChosenAction>),
    /// No more orders for so many days, today included.
    Wait(u32),
    /// The line has been answered, and the prompt is repeated.
    Prompt,
    /// The same, after the position is shown again.
    Position,
    Quit,
}

/// A run as the person at the table sees it.
pub struct Scene<'a> {
    pub talk: &'a Conversation,
    pub observation: &'a Observation<'a>,
    /// The ledger's row of the last day played.
    pub row: DayRow<'a>,
}

impl Scene<'_> {
    /// `Day 12`, with the date on which it begins if it has one.
    pub fn today(&self) -> String {
        let (day, date) = (text::grouped(self.observation.day), self.row.shown("date"));
        if date.is_empty() { format!("Day {day}") } else { format!("Day {day}, {date}") }
    }
}

/// `rules` as the game that loaded them.
pub fn downcast<G: Game>(rules: &Arc<dyn Game>) -> Arc<G> {
    let any: Arc<dyn Any + Send + Sync> = rules.clone();
    any.downcast().expect("a game hosts only the rules that it has loaded")
}
