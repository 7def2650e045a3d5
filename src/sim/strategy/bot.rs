//! Bots that play one run at a time, and the adapter that makes a [`Player`] of them.

use std::ops::Range;
use std::sync::Arc;

use super::{Decision, Needs, Player, PlayerConfig, Strategy};
use crate::base::error::Result;
use crate::base::lanes::{Column, LANES, locate};
use crate::base::money::Amount;
use crate::sim::game::{
    Choice, Field, Game, Kind, OrderRanges, Orders, Reading, RunResult, Schema, Turn, View,
};

/// The player of one run. Each run gets a new one, so nothing can leak into the next.
pub trait Bot {
    /// Fills in today's move, which arrives as doing nothing.
    fn decide(&mut self, observation: &Observation, today: &mut Move) -> Result<()>;

    fn end(&mut self, _sight: &Observation, _result: &RunResult) -> Result<()> {
        Ok(())
    }
}

/// What a new bot is told.
pub struct Start {
    pub run: u64,
    pub seed: u64,
}

/// What a bot sees: one lane of a batch.
pub struct Observation<'a> {
    pub schema: &'a Schema,
    pub view: &'a dyn View,
    pub lane: usize,
    pub day: u32,
    pub day_limit: u32,
}

impl Observation<'_> {
    /// The number of the turn within its day, from 1.
    pub fn turn(&self) -> u32 {
        let (tile, lane) = locate(self.lane);
        self.schema.turn.map_or(1, |column| self.view.column(tile, column)[lane] as u32)
    }

    /// A field as a rule file reads it. One that depends on the choice is read for `choice`.
    pub fn number(&self, field: &Field, choice: usize) -> f64 {
        let (tile, lane) = locate(self.lane);
        match &field.reading {
            Reading::Constant(value) => *value,
            Reading::OfChoice(values) => values[choice],
            Reading::ColumnOfChoice(columns) => self.view.column(tile, columns[choice])[lane],
            Reading::Day => self.day.into(),
            Reading::DaysLeft => (self.day_limit + 1 - self.day).into(),
            &Reading::Column(column) => {
                let unit =
                    if field.kind == Kind::Money { self.schema.currency.per_dollar() } else { 1 };
                self.view.column(tile, column)[lane] / unit as f64
            }
        }
    }
}

/// What a bot does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Move {
    /// For each of the game's actions, dollars or a count: one that the action allows.
    pub amounts: Vec<f64>,
    pub choice: usize,
    pub quit: bool,
    /// In place of the rest, one action and its count, after which the day goes on.
    /// Only for a bot that is seated alone.
    pub step: Option<(usize, Amount)>,
}

type MakeBot = dyn Fn(&Start) -> Result<Box<dyn Bot>> + Send + Sync;

/// A strategy made of a bot for each run.
pub struct BotStrategy {
    pub game: Arc<dyn Game>,
    pub needs: Needs,
    /// All that it may order, if that is known.
    pub orders: Option<OrderRanges>,
    pub make: Box<MakeBot>,
}

impl Strategy for BotStrategy {
    fn needs(&self) -> Needs {
        self.needs
    }

    fn order_ranges(&self) -> Option<OrderRanges> {
        self.orders.clone()
    }

    fn player(&self, config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        let (schema, bots, today) = (self.game.schema(), Vec::new(), Move::default());
        Ok(Box::new(Bots {
            make: &*self.make,
            schema,
            config: *config,
            bots,
            today,
            amounts: vec![Column::default(); schema.actions.len()],
            actions: (0..schema.actions.len()).collect(),
            choices: Column::default(),
            quit: Column::default(),
        }))
    }
}

struct Bots<'a> {
    make: &'a MakeBot,
    schema: &'a Schema,
    config: PlayerConfig,
    bots: Vec<Box<dyn Bot>>,
    today: Move,
    amounts: Vec<Column>,
    actions: Vec<usize>,
    choices: Column,
    quit: Column,
}

impl Player for Bots<'_> {
    fn reset(&mut self, runs: Range<u64>) -> Result<()> {
        self.bots = runs
            .map(|run| (self.make)(&Start { run, seed: self.config.seed }))
            .collect::<Result<_>>()?;
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, view: &dyn View) -> Result<Decision<'_>> {
        let (live, today) = (view.asked(turn.tile), &mut self.today);
        let mut observation = Observation {
            schema: self.schema,
            view,
            lane: 0,
            day: turn.day,
            day_limit: self.config.day_limit,
        };
        for lane in (0..turn.runs.len()).filter(|&lane| live[lane] != 0.0) {
            observation.lane = turn.tile * LANES + lane;
            today.amounts.clear();
            today.amounts.extend(self.schema.actions.iter().map(|action| action.default));
            (today.choice, today.quit) = (0, false);
            self.bots[observation.lane].decide(&observation, today)?;
            if let Some((action, count)) = today.step.take() {
                return Ok(Decision::Step { action, count });
            }
            for (column, &amount) in self.amounts.iter_mut().zip(&today.amounts) {
                column[lane] = amount;
            }
            (self.choices[lane], self.quit[lane]) = (today.choice as f64, today.quit.into());
        }
        let choice = Choice::Each(&self.choices);
        Ok(Decision::Orders(Orders {
            columns: &self.amounts,
            actions: &self.actions,
            choice,
            quit: Some(&self.quit),
        }))
    }

    fn end(&mut self, lane: usize, view: &dyn View, result: &RunResult) -> Result<()> {
        let observation = Observation {
            schema: self.schema,
            view,
            lane,
            day: result.days,
            day_limit: self.config.day_limit,
        };
        self.bots[lane].end(&observation, result)
    }

    fn move_lane(&mut self, from: usize, to: usize) {
        self.bots.swap(from, to);
    }
}
