//! [`Term`]: the words for what a policy reads and orders.

use super::policy::Sign;
use crate::base::money::{Amount, Currency};
use crate::base::text;
use crate::sim::game::{Kind, Schema};

/// A sign or a part of a decision, as a person reads it.
pub struct Term {
    pub name: String,
    pub kind: Kind,
    /// How many of its numbers make a dollar, if it is money.
    per_dollar: f64,
    /// The names of its values, if it is a choice.
    options: Vec<String>,
}

impl Term {
    fn count(name: &str) -> Self {
        Self { name: name.into(), kind: Kind::Count, per_dollar: 1.0, options: Vec::new() }
    }

    pub fn days_left() -> Self {
        Self::count("days_left")
    }

    pub fn of_sign(schema: &Schema, sign: Sign) -> Self {
        let Sign::Column(column) = sign else { return Self::count("day") };
        let field = schema.field_of(column);
        let (name, kind) = field.map_or(("value", Kind::Number), |field| (&field.name, field.kind));
        Self { kind, per_dollar: schema.currency.per_dollar() as f64, ..Self::count(name) }
    }

    /// One for each part of a decision.
    pub fn of_decisions(schema: &Schema) -> Vec<Self> {
        let choice = schema.choices.as_ref().map_or(Self::count("choice"), |choices| Self {
            options: choices.options.clone(),
            ..Self::count(&choices.name)
        });
        let orders = schema
            .actions
            .iter()
            .map(|action| Self { kind: action.kind, ..Self::count(&action.name) });
        [choice, Self::count("quit")].into_iter().chain(orders).collect()
    }

    /// For a file.
    pub fn cell(&self, value: f64) -> String {
        match (self.options.get(value as usize), self.kind) {
            (Some(option), _) => option.clone(),
            (None, Kind::Money) => format!("{:.2}", value / self.per_dollar),
            _ => (value + 0.0).to_string(),
        }
    }

    /// For a sentence or a chart.
    pub fn shown(&self, value: f64) -> String {
        match self.kind {
            Kind::Money => {
                let cents = Amount::truncated((value * 100.0 / self.per_dollar).round());
                Currency::Cents.pretty(&cents).replace(".00", "")
            }
            _ if self.options.is_empty() => text::grouped((value * 1e4).round() / 1e4 + 0.0),
            _ => self.cell(value),
        }
    }
}
