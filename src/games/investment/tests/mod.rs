//! The game, played at its table as the engine would.

mod events;
mod known;
mod model;
mod reading;

use std::collections::BTreeMap;

use super::{Action, Investment};
use crate::base::error::Result;
use crate::base::lanes::{Column, VectorPath};
use crate::base::money::Amount;
use crate::formats::document::{Folder, Node};
use crate::sim::game::scalar::MakeBatch;
use crate::sim::game::{
    BatchConfig, BatchState, Cells, Choice, FieldSet, Game, Orders, RunResult, Turn,
};

pub const SEED: u64 = 42;
pub const RUN: u64 = 3;

/// A day, an action and its count.
pub type Order = (u32, Action, f64);

pub fn read(rules: &str) -> Result<Investment> {
    Investment::read(&Node::parse("my.toml", rules, &Folder::Current)?)
}

/// One run at a table of its own.
pub struct SingleRun<'a> {
    game: &'a Investment,
    pub batch: Box<dyn BatchState + 'a>,
    /// The ledger of each day from 0.
    pub rows: Vec<BTreeMap<String, Amount>>,
}

impl Cells for Vec<Amount> {
    fn money(&mut self, amount: &Amount) {
        self.push(amount.clone());
    }

    fn count(&mut self, count: &Amount) {
        self.push(count.clone());
    }

    fn text(&mut self, text: &str) {
        panic!("the ledger holds the text {text}");
    }
}

impl<'a> SingleRun<'a> {
    pub fn new(game: &'a Investment) -> Self {
        let path = VectorPath::available().into_iter().next().unwrap();
        let config = BatchConfig {
            seed: SEED,
            day_limit: u32::MAX,
            endings: None,
            path,
            reads: FieldSet::ALL,
            traced: true,
            narrated: true,
        };
        let mut run = Self { game, batch: game.batch(&config), rows: Vec::new() };
        run.batch.reset(&[0]);
        run.note();
        run
    }

    fn note(&mut self) {
        let mut cells = Vec::new();
        self.batch.ledger(0, &mut cells);
        let names =
            Vec::from_iter(self.game.schema().columns.iter().map(|column| column.name.clone()));
        assert_eq!(cells.len(), names.len());
        self.rows.push(names.into_iter().zip(cells).collect());
    }

    fn turn(&self) -> Turn<'static> {
        Turn { day: self.rows.len() as u32, tile: 0, runs: &[RUN] }
    }

    pub fn open(&mut self) -> Result<()> {
        self.batch.open(&self.turn())
    }

    pub fn step(&mut self, action: Action, count: i64) {
        self.batch.step(&self.turn(), action as usize, &Amount::new(count)).unwrap();
    }

    /// Ends the day with those of `orders` that are today's.
    pub fn close(&mut self, orders: &[Order], quit: bool) -> Result<()> {
        let (turn, mut columns) = (self.turn(), [Column::default(); 5]);
        for &(_, action, count) in orders.iter().filter(|order| order.0 == turn.day) {
            columns[action as usize][0] = count;
        }
        let (actions, quit) = (&[0, 1, 2, 3, 4], Some(&Column::filled(f64::from(quit))));
        self.batch
            .play(&turn, &Orders { columns: &columns, actions, choice: Choice::Same(0), quit })?;
        self.note();
        Ok(())
    }

    pub fn play(mut self, orders: &[Order], days: u32) -> Result<Self> {
        while self.turn().day <= days && self.batch.live(0)[0] == 1.0 {
            self.open()?;
            self.close(orders, false)?;
        }
        Ok(self)
    }

    pub fn cell(&self, day: usize, column: &str) -> i64 {
        self.rows[day][column].to_i64().unwrap()
    }

    pub fn result(&self) -> RunResult {
        self.batch.result(0)
    }

    pub fn news(&self) -> Vec<String> {
        let news = self.batch.news(0).iter();
        news.map(|event| {
            format!("{} {}: {} = {}", event.day, event.what, event.cash_change, event.cash_after)
        })
        .collect()
    }
}

pub fn play<'a>(game: &'a Investment, orders: &[Order], days: u32) -> SingleRun<'a> {
    SingleRun::new(game).play(orders, days).unwrap()
}
