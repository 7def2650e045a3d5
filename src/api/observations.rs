//! What many runs see and do on one day.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::sim::game::{Action, Field, Game, Kind, Reading, Schema};
use crate::sim::strategy::{self, Snapshot};

/// What many runs see in the morning, by the names of a rule file. Every list that it gives has a
/// value for each run, in one order. A clone is cheap, and stays as it is.
#[derive(Clone)]
pub struct Observations(pub(super) Arc<Snapshot>);

/// A field or an action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quantity {
    /// As in a rule file.
    pub name: String,
    /// Whether it is in dollars.
    pub is_money: bool,
    /// All that it can be. That of a constant holds one number.
    pub range: RangeInclusive<f64>,
    /// Whether it depends on the option that is chosen, as the `chance` of a level does.
    pub depends_on_option: bool,
}

impl Observations {
    fn schema(&self) -> &Schema {
        self.0.game.schema()
    }

    /// How many runs there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The number of each run.
    pub fn runs(&self) -> Vec<u64> {
        self.0.pick(&self.0.runs, |run| run)
    }

    /// A field, such as `cash`, with money in dollars. One that depends on the option is read for
    /// `option`, or else for the first.
    pub fn read(&self, field: &str, option: Option<&str>) -> Result<Vec<f64>> {
        let choice = option.map_or(Ok(0), |option| self.option(option))?;
        Ok(self.0.numbers(field_named(self.schema(), field)?, choice))
    }

    /// A number from 0 to below 1, which depends only on the seed, the run, the day and `draw`.
    pub fn random(&self, draw: u32) -> Vec<f64> {
        self.0.random(draw)
    }

    /// All that can be read.
    pub fn fields(&self) -> Vec<Quantity> {
        let last = f64::from(self.0.day_limit);
        let describe = |field: &Field| Quantity {
            name: field.name.clone(),
            is_money: field.kind == Kind::Money,
            range: match field.reading {
                Reading::Constant(value) => value..=value,
                Reading::Day => 1.0..=last + 1.0,
                Reading::DaysLeft => 0.0..=last,
                _ => f64::NEG_INFINITY..=f64::INFINITY,
            },
            depends_on_option: matches!(
                field.reading,
                Reading::OfChoice(_) | Reading::ColumnOfChoice(_)
            ),
        };
        self.schema().fields.iter().map(describe).collect()
    }

    /// All that can be given an amount.
    pub fn actions(&self) -> Vec<Quantity> {
        let describe = |action: &Action| Quantity {
            name: action.name.clone(),
            is_money: action.kind == Kind::Money,
            range: action.allowed.low..=if action.takes_max {
                f64::INFINITY
            } else {
                action.allowed.high
            },
            depends_on_option: false,
        };
        self.schema().actions.iter().map(describe).collect()
    }

    /// If the game has options: what one is called, such as `level`, and their names.
    pub fn options(&self) -> Option<(&str, &[String])> {
        self.schema().choices.as_ref().map(|choices| (&*choices.name, &*choices.options))
    }

    /// The place of an option among those.
    pub fn option(&self, name: &str) -> Result<usize> {
        option_named(self.schema(), name)
    }

    /// Moves for these runs, in which each lets the day pass.
    pub fn moves(&self) -> Moves {
        Moves {
            own: strategy::Moves::none(self.schema()),
            count: self.count(),
            game: self.0.game.clone(),
        }
    }
}

/// What the runs of some [`Observations`] do, in the same order.
#[derive(Clone)]
pub struct Moves {
    own: strategy::Moves,
    count: usize,
    game: Arc<dyn Game>,
}

impl Moves {
    /// The amounts of an action, such as `stake`, to be changed. Each must be finite and, for most
    /// actions, not negative; infinity stands for `max` where a rule file may say that. An amount
    /// that the rules do not allow is corrected by the game.
    pub fn amounts(&mut self, action: &str) -> Result<&mut [f64]> {
        let schema = self.game.schema();
        let choice = schema.choices.iter().map(|choices| &*choices.name);
        let known = schema.actions.iter().map(|action| &*action.name).chain(choice).chain(["quit"]);
        let index = schema.action(action).ok_or_else(|| Error::unknown("action", action, known))?;
        self.own.amounts[index].resize(self.count, schema.actions[index].default);
        Ok(&mut self.own.amounts[index])
    }

    /// The place of the option that each run picks.
    pub fn options(&mut self) -> &mut [usize] {
        self.own.choices.resize(self.count, 0);
        &mut self.own.choices
    }

    /// Whether each run ends, in place of acting.
    pub fn quits(&mut self) -> &mut [bool] {
        self.own.quits.resize(self.count, false);
        &mut self.own.quits
    }

    /// Refuses moves that were made for other runs than those `seen`.
    pub(super) fn for_runs(self, seen: &Snapshot) -> Result<strategy::Moves> {
        if self.count != seen.len() || !Arc::ptr_eq(&self.game, &seen.game) {
            return Err(Error::failure("these moves were made for other runs")
                .help("get new ones from each day's observations"));
        }
        Ok(self.own)
    }
}

pub(super) fn field_named<'a>(schema: &'a Schema, name: &str) -> Result<&'a Field> {
    let known = schema.fields.iter().map(|field| &field.name);
    schema.field(name).ok_or_else(|| Error::unknown("field", name, known))
}

/// The place of an option among those of the game.
pub(super) fn option_named(schema: &Schema, name: &str) -> Result<usize> {
    let none = || Error::unknown::<&str>("option", name, []);
    schema.choices.as_ref().ok_or_else(none)?.index(name)
}
