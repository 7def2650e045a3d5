//! A library user's bot, and its seat among the strategies.

use std::sync::Arc;

use super::observations::{field_named, option_named};
use crate::base::error::{Error, Result};
use crate::base::lanes::LANES;
use crate::base::luck::Key;
use crate::sim::game::{FieldSet, Game};
use crate::sim::stats::quoted;
use crate::sim::strategy::{self, BotStrategy, Move, Needs, Observation};
use crate::study::scenario::OwnBot;

/// The player of one run. Each run gets a new one, so it may remember whatever it likes.
///
/// Enter one with [`Scenario::bot`](crate::Scenario::bot).
pub trait Bot {
    /// Makes the day's move. To do nothing is to let the day pass. An error ends the whole job.
    fn decide(&mut self, today: &mut Today<'_>) -> Result<()>;
}

/// What is known when a [`Bot`] is made.
#[derive(Debug)]
pub struct Start {
    run: u64,
    seed: u64,
}

impl Start {
    /// The number of the run, from 0.
    pub fn run(&self) -> u64 {
        self.run
    }

    /// A seed for the bot's own random numbers, which keeps its runs reproducible.
    pub fn bot_seed(&self) -> u32 {
        Key::bot_seed(self.seed, self.run)
    }
}

/// What a [`Bot`] sees and does on one day, by the names of a rule file. Money is in dollars.
pub struct Today<'a> {
    observation: &'a Observation<'a>,
    planned: &'a mut Move,
}

impl Today<'_> {
    /// A field, such as `cash`. A limit that is not set is infinite. A field that depends on the
    /// level, such as `chance`, is that of the one chosen so far today.
    pub fn read(&self, field: &str) -> Result<f64> {
        let field = field_named(self.observation.schema, field)?;
        Ok(self.observation.number(field, self.planned.choice))
    }

    /// Sets the amount of an action, such as `stake`. It must be finite and, but for a `weight`,
    /// not negative. One that the rules do not allow is corrected by the game, and the day is counted as such.
    pub fn act(&mut self, action: &str, amount: f64) -> Result<()> {
        let schema = self.observation.schema;
        let unknown =
            || Error::unknown("action", action, schema.actions.iter().map(|known| &known.name));
        let index = schema.action(action).ok_or_else(unknown)?;
        self.planned.amounts[index] = schema.actions[index].check(amount).map_err(|allowed| {
            schema.actions[index].refusal.clone().unwrap_or_else(|| {
                Error::failure(format!("`{action}` is {amount}"))
                    .help(format!("give a finite amount, {allowed}"))
            })
        })?;
        Ok(())
    }

    /// Picks one of the game's options by name, such as a level of `risk`, in place of the first.
    pub fn choose(&mut self, option: &str) -> Result<()> {
        self.planned.choice = option_named(self.observation.schema, option)?;
        Ok(())
    }

    /// Ends the run, in place of acting.
    pub fn quit(&mut self) {
        self.planned.quit = true;
    }
}

type MakeBot = Arc<dyn Fn(&Start) -> Box<dyn Bot> + Send + Sync>;

pub(super) fn own_bot(label: &str, make: MakeBot) -> OwnBot {
    OwnBot {
        label: label.to_owned(),
        parameters: Vec::new(),
        make: Arc::new(move |game, spec| Ok(Arc::new(strategy(&spec.label, make.clone(), game)))),
    }
}

fn strategy(label: &str, make: MakeBot, game: &Arc<dyn Game>) -> BotStrategy {
    let (label, reads): (Arc<str>, _) = (label.into(), FieldSet::ALL);
    BotStrategy {
        game: game.clone(),
        orders: None,
        needs: Needs {
            has_graph: false,
            reads,
            most_lanes: LANES,
            has_luck: false,
            narrated: false,
            external: false,
        },
        make: Box::new(move |&strategy::Start { run, seed }| {
            Ok(Box::new(BotAdapter { bot: make(&Start { run, seed }), label: label.clone(), run }))
        }),
    }
}

struct BotAdapter {
    bot: Box<dyn Bot>,
    label: Arc<str>,
    run: u64,
}

impl strategy::Bot for BotAdapter {
    fn decide(&mut self, observation: &Observation, planned: &mut Move) -> Result<()> {
        self.bot.decide(&mut Today { observation, planned }).map_err(|error| {
            error.within(format_args!(
                "{}, run {}, day {}",
                quoted(&self.label),
                self.run,
                observation.day
            ))
        })
    }
}
