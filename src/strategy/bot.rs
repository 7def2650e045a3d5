//! Bots that play one run at a time, and the adapter that seats them at a table.

use std::ops::Range;
use std::sync::Arc;

use super::{Decision, Needs, Player, Seat, Strategy};
use crate::error::Result;
use crate::game::{Choice, Field, Kind, Layout, Orders, Reading, Rules, RunResult, Turn, View};
use crate::lanes::{Column, LANES, locate};
use crate::money::Amount;

/// The player of one run. Each run gets a new one, so nothing can leak into the next.
pub trait Bot {
    /// Fills in today's move, which arrives as doing nothing.
    fn decide(&mut self, sight: &Sight, today: &mut Move) -> Result<()>;

    fn end(&mut self, _sight: &Sight, _result: &RunResult) -> Result<()> {
        Ok(())
    }
}

/// What a new bot is told.
pub struct Start {
    pub run: u64,
    pub seed: u64,
}

/// One lane of a table.
pub struct Sight<'a> {
    pub layout: &'a Layout,
    pub view: &'a dyn View,
    pub lane: usize,
    pub day: u32,
    pub day_limit: u32,
}

impl Sight<'_> {
    /// A field as a rule file reads it. One that depends on the choice is read for `choice`.
    pub fn number(&self, field: &Field, choice: usize) -> f64 {
        let (tile, lane) = locate(self.lane);
        match &field.reading {
            Reading::Constant(value) => *value,
            Reading::OfChoice(values) => values[choice],
            Reading::Day => self.day.into(),
            Reading::DaysLeft => (self.day_limit + 1 - self.day).into(),
            &Reading::Column(column) => {
                let unit =
                    if field.kind == Kind::Money { self.layout.currency.per_dollar() } else { 1 };
                self.view.column(tile, column)[lane] / unit as f64
            }
        }
    }
}

/// What a bot does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Move {
    /// For each of the game's actions, dollars or a count: finite and not negative.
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
    pub rules: Arc<dyn Rules>,
    pub needs: Needs,
    pub make: Box<MakeBot>,
}

impl Strategy for BotStrategy {
    fn needs(&self) -> Needs {
        self.needs
    }

    fn player(&self, seat: &Seat) -> Result<Box<dyn Player + '_>> {
        let (layout, bots, today) = (self.rules.layout(), Vec::new(), Move::default());
        Ok(Box::new(Bots {
            make: &*self.make,
            layout,
            seat: *seat,
            bots,
            today,
            amounts: vec![Column::default(); layout.actions.len()],
            actions: (0..layout.actions.len()).collect(),
            choices: Column::default(),
            among: Vec::new(),
            quit: Column::default(),
        }))
    }
}

struct Bots<'a> {
    make: &'a MakeBot,
    layout: &'a Layout,
    seat: Seat,
    bots: Vec<Box<dyn Bot>>,
    today: Move,
    amounts: Vec<Column>,
    actions: Vec<usize>,
    choices: Column,
    among: Vec<usize>,
    quit: Column,
}

impl Player for Bots<'_> {
    fn seat(&mut self, runs: Range<u64>) -> Result<()> {
        self.bots = runs
            .map(|run| (self.make)(&Start { run, seed: self.seat.seed }))
            .collect::<Result<_>>()?;
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, view: &dyn View) -> Result<Decision<'_>> {
        let (live, today) = (view.live(turn.tile), &mut self.today);
        let mut sight = Sight {
            layout: self.layout,
            view,
            lane: 0,
            day: turn.day,
            day_limit: self.seat.day_limit,
        };
        self.among.clear();
        for lane in (0..turn.runs.len()).filter(|&lane| live[lane] != 0.0) {
            sight.lane = turn.tile * LANES + lane;
            today.amounts.clear();
            today.amounts.resize(self.actions.len(), 0.0);
            (today.choice, today.quit) = (0, false);
            self.bots[sight.lane].decide(&sight, today)?;
            if let Some((action, count)) = today.step.take() {
                return Ok(Decision::Step { action, count });
            }
            for (column, &amount) in self.amounts.iter_mut().zip(&today.amounts) {
                column[lane] = amount;
            }
            (self.choices[lane], self.quit[lane]) = (today.choice as f64, today.quit.into());
            if !self.among.contains(&today.choice) {
                self.among.push(today.choice);
            }
        }
        let choice = Choice::Each { indices: &self.choices, among: &self.among };
        Ok(Decision::Orders(Orders {
            columns: &self.amounts,
            actions: &self.actions,
            choice,
            quit: Some(&self.quit),
        }))
    }

    fn end(&mut self, lane: usize, view: &dyn View, result: &RunResult) -> Result<()> {
        let sight = Sight {
            layout: self.layout,
            view,
            lane,
            day: result.days,
            day_limit: self.seat.day_limit,
        };
        self.bots[lane].end(&sight, result)
    }

    fn move_lane(&mut self, from: usize, to: usize) {
        self.bots.swap(from, to);
    }
}
