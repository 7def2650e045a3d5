//! [`Moves`]: what many runs do on one day, and the [`OrderColumns`] that carry them to a game.

use std::ops::Range;

use super::Snapshot;
use crate::base::error::{Error, Result};
use crate::base::lanes::{Column, LANES, locate};
use crate::sim::game::{Choice, MOST, Orders, Schema};

/// A value for each run of a [`Snapshot`]. A list that nobody has set is empty.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    /// For each of the game's actions.
    pub amounts: Vec<Vec<f64>>,
    pub choices: Vec<usize>,
    pub quits: Vec<bool>,
}

impl Moves {
    pub fn none(schema: &Schema) -> Self {
        Self { amounts: vec![Vec::new(); schema.actions.len()], ..Self::default() }
    }

    /// Fails for a move that the game cannot take, in a run that `acts` and does not quit.
    pub fn check(&self, seen: &Snapshot, acts: impl Fn(usize) -> bool) -> Result<()> {
        let schema = seen.game.schema();
        let counts = |&index: &usize| acts(index) && self.quits.get(index) != Some(&true);
        let in_run = |index: usize, problem: String| {
            let lane = seen.lane(index);
            Error::failure(format!("run {}, day {}: {problem}", seen.runs[lane], seen.days[lane]))
        };
        for (action, amounts) in schema.actions.iter().zip(&self.amounts) {
            let (low, high) = (action.allowed.low, action.allowed.high);
            if amounts.iter().fold(true, |all, &amount| all & (low <= amount) & (amount <= high)) {
                continue;
            }
            for index in (0..amounts.len()).filter(counts) {
                action.check(ordered(action.takes_max, amounts[index])).map_err(|allowed| {
                    action.refusal.clone().unwrap_or_else(|| {
                        in_run(index, format!("`{}` is {}", action.name, amounts[index]))
                            .help(format!("give a finite amount, {allowed}"))
                    })
                })?;
            }
        }
        let options = schema.choices.as_ref().map_or(1, |choices| choices.options.len());
        let is_unknown = |&index: &usize| self.choices[index] >= options;
        let Some(index) = (0..self.choices.len()).filter(is_unknown).find(counts) else {
            return Ok(());
        };
        let name = schema.choices.as_ref().map_or("option", |choices| &choices.name);
        Err(in_run(index, format!("there is no {name} {}", self.choices[index]))
            .help(format!("give a number from 0 to {}", options - 1)))
    }
}

/// Infinity stands for `max`, where an action takes that.
#[inline]
fn ordered(takes_max: bool, amount: f64) -> f64 {
    if takes_max && amount == f64::INFINITY { MOST } else { amount + 0.0 }
}

/// The orders of some tiles.
pub struct OrderColumns {
    /// For each tile, a column for each action.
    amounts: Vec<Column>,
    actions: Vec<usize>,
    /// Whether an action's columns hold anything but its default.
    is_set: Vec<bool>,
    choices: Option<Vec<Column>>,
    quits: Option<Vec<Column>>,
    tiles: usize,
}

impl OrderColumns {
    pub fn new(schema: &Schema, lanes: usize) -> Self {
        let (tiles, actions) = (lanes.div_ceil(LANES), &schema.actions);
        let defaults = Vec::from_iter(actions.iter().map(|action| Column::filled(action.default)));
        Self {
            amounts: defaults.repeat(tiles),
            actions: (0..actions.len()).collect(),
            is_set: vec![false; actions.len()],
            choices: None,
            quits: None,
            tiles,
        }
    }

    /// Takes `moves` that have been checked. Each of `spans` is a place in them, and the lanes of one
    /// tile that the moves from there on are for.
    pub fn take(
        &mut self,
        schema: &Schema,
        moves: &Moves,
        spans: impl Iterator<Item = (usize, Range<usize>)> + Clone,
    ) {
        let spans = spans.map(|(index, lanes)| (index..index + lanes.len(), locate(lanes.start)));
        let width = self.actions.len();
        for (at, (action, amounts)) in schema.actions.iter().zip(&moves.amounts).enumerate() {
            let was_set = std::mem::replace(&mut self.is_set[at], !amounts.is_empty());
            if self.is_set[at] {
                for (places, (tile, lane)) in spans.clone() {
                    let orders = self.amounts[tile * width + at][lane..].iter_mut();
                    for (order, &amount) in orders.zip(&amounts[places]) {
                        *order = ordered(action.takes_max, amount);
                    }
                }
            } else if was_set {
                self.amounts[at..]
                    .iter_mut()
                    .step_by(width)
                    .for_each(|column| column.fill(action.default));
            }
        }
        let spread = |is_empty: bool, value: &dyn Fn(usize) -> f64| {
            (!is_empty).then(|| {
                let mut columns = vec![Column::default(); self.tiles];
                for (places, (tile, lane)) in spans.clone() {
                    columns[tile][lane..]
                        .iter_mut()
                        .zip(places)
                        .for_each(|(lane, at)| *lane = value(at));
                }
                columns
            })
        };
        let last = schema.choices.as_ref().map_or(0, |choices| choices.options.len() - 1);
        self.choices = spread(moves.choices.is_empty(), &|at| moves.choices[at].min(last) as f64);
        self.quits = spread(moves.quits.is_empty(), &|at| moves.quits[at].into());
    }

    pub fn of_tile(&self, tile: usize) -> Orders<'_> {
        Orders {
            columns: &self.amounts[tile * self.actions.len()..][..self.actions.len()],
            actions: &self.actions,
            choice: self
                .choices
                .as_ref()
                .map_or(Choice::Same(0), |choices| Choice::Each(&choices[tile])),
            quit: self.quits.as_ref().map(|quits| &quits[tile]),
        }
    }
}
