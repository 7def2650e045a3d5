//! Who decides in a state when a strategy is given: its own graph, or a solver's policy.

use super::explore::{Decider, Decisions};
use super::function::Function;
use super::rows::RowSet;
use super::transition::Transition;
use crate::base::error::{Error, Result};
use crate::base::lanes::{Column, VectorPath};
use crate::base::money::Amount;
use crate::sim::game::{Cells, Choice, Turn, View, WORTH};
use crate::sim::kernel::TRUE;
use crate::sim::strategy::{Decision, Player};

/// A strategy that is a part of the transition, and so has nothing to say.
pub struct InGraph;

impl Decider for InGraph {
    fn decide(&mut self, _: &RowSet, batch: &[u32], _: u32) -> Result<Decisions> {
        Ok(Decisions { states: batch.to_vec(), values: Vec::new() })
    }
}

/// A player that remembers nothing, so that it can be shown states in place of runs.
pub struct ByPolicy<'a> {
    player: Box<dyn Player + 'a>,
    transition: &'a Transition,
    /// From the variables to the transition's columns.
    columns: Function,
}

impl<'a> ByPolicy<'a> {
    pub fn new(
        player: Box<dyn Player + 'a>,
        transition: &'a Transition,
        path: VectorPath,
    ) -> Result<Self> {
        let columns = Vec::from_iter(transition.columns.iter().map(|(_, value)| *value));
        let columns = Function::new(&transition.graph, &transition.values(), &columns, path)?;
        Ok(Self { player, transition, columns })
    }
}

impl Decider for ByPolicy<'_> {
    fn decide(&mut self, states: &RowSet, batch: &[u32], day: u32) -> Result<Decisions> {
        self.columns.apply(batch.len(), |variable, column| {
            states.gather(batch, variable, column);
        })?;
        // A policy that does not read the day plays on every day as on the first.
        let day = if self.transition.day.is_some() { day } else { 1 };
        let view = Morning { transition: self.transition, columns: &self.columns, day };
        let turn = Turn { day, tile: 0, runs: &vec![0; batch.len()] };
        let Decision::Orders(orders) = self.player.decide(&turn, &view)? else {
            return Err(Error::failure("the policy has given no orders"));
        };
        let own = |column: &Column| column[..batch.len()].to_vec();
        let choice = match orders.choice {
            Choice::Same(choice) => vec![choice as f64; batch.len()],
            Choice::Each(choices) => own(choices),
        };
        let mut values = vec![choice, orders.quit.map_or(vec![0.0; batch.len()], own)];
        values.extend(
            (0..self.transition.decisions.len() - 2).map(|action| own(orders.amounts(action))),
        );
        Ok(Decisions { states: batch.to_vec(), values })
    }
}

/// Some live states, as a player sees runs.
struct Morning<'a> {
    transition: &'a Transition,
    columns: &'a Function,
    day: u32,
}

impl View for Morning<'_> {
    fn live(&self, _tile: usize) -> &Column {
        const { &Column::filled(TRUE) }
    }

    fn column(&self, _tile: usize, column: usize) -> &Column {
        let place = self.transition.columns.iter().position(|(number, _)| *number == column);
        place.map_or(const { &Column::filled(f64::NAN) }, |place| self.columns.result(place))
    }

    fn days_played(&self, _lane: usize) -> u32 {
        self.day - 1
    }

    fn worth(&self, lane: usize) -> Amount {
        self.exact(lane, WORTH)
    }

    /// A state has no last day of its own to tell of.
    fn ledger(&self, _lane: usize, _cells: &mut dyn Cells) {}
}
