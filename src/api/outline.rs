//! The names and numbers of a library user's game.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::money::{Amount, CEILING_CENTS, Currency};
use crate::games;
use crate::sim::game::OWN_COLUMNS;
use crate::sim::game::{Action, Field, Kind, Reading, Role, Schema, TraceColumn};

/// What a whole number of a [`Game`](crate::Game) stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Cents. Strategies and files see dollars, and an order is rounded to the nearest cent.
    Money,
    /// A number of things. An order is rounded down.
    Count,
}

impl Unit {
    fn kind(self) -> Kind {
        if self == Self::Money { Kind::Money } else { Kind::Count }
    }
}

/// The names and numbers of a [`Game`](crate::Game) whose runs remember a `State`.
///
/// A name is made of small letters, digits and `_`, and starts with a letter.
#[must_use]
pub struct Outline<State> {
    pub(super) name: String,
    pub(super) start: i64,
    pub(super) target: Option<i64>,
    pub(super) days: u32,
    pub(super) fields: Vec<OwnField<State>>,
    pub(super) actions: Vec<(String, Unit)>,
    pub(super) luck: Vec<String>,
    pub(super) flows: Vec<String>,
}

pub(super) struct OwnField<State> {
    name: String,
    unit: Unit,
    pub read: fn(&State) -> i64,
}

impl<State> Outline<State> {
    /// A game called `name` whose runs start with `start` cents of cash. It lasts 100 days and has
    /// no target, until told otherwise.
    pub fn new(name: &str, start: i64) -> Self {
        let (fields, actions, luck, flows) = Default::default();
        Self { name: name.to_owned(), start, target: None, days: 100, fields, actions, luck, flows }
    }

    /// A run is won, and ends, once it is worth this many cents.
    pub fn target(self, cents: i64) -> Self {
        Self { target: Some(cents), ..self }
    }

    /// The day limit, where the scenario sets none.
    pub fn days(self, days: u32) -> Self {
        Self { days, ..self }
    }

    /// Adds something that strategies can read, which is also a column of the trace.
    pub fn field(mut self, name: &str, unit: Unit, read: fn(&State) -> i64) -> Self {
        self.fields.push(OwnField { name: name.to_owned(), unit, read });
        self
    }

    /// Adds something that strategies can do, for [`Day::order`](crate::Day::order).
    pub fn action(mut self, name: &str, unit: Unit) -> Self {
        self.actions.push((name.to_owned(), unit));
        self
    }

    /// Adds a source of luck, for [`Day::luck`](crate::Day::luck).
    pub fn luck(mut self, name: &str) -> Self {
        self.luck.push(name.to_owned());
        self
    }

    /// Adds a way in which cash comes or goes, for [`Day::book`](crate::Day::book). It is a column
    /// of the trace.
    pub fn flow(mut self, name: &str) -> Self {
        self.flows.push(name.to_owned());
        self
    }

    /// `start` is the worth on day 0.
    pub(super) fn schema(&self, start: Amount) -> Result<Schema> {
        let (currency, target) = (Currency::Cents, self.target.map(Amount::new));
        let mut fields = Schema::common_fields(currency, &start, target.as_ref());
        let mut columns = Vec::new();
        for (field, column) in self.fields.iter().zip(OWN_COLUMNS..) {
            let kind = field.unit.kind();
            fields.push(Field::new(&field.name, kind, Reading::Column(column)));
            columns.push(TraceColumn::new(&field.name, kind, Role::Position));
        }
        columns.extend(self.flows.iter().map(|flow| TraceColumn::money(flow, Role::Flow)));
        let actions = self.actions.iter().map(|(name, unit)| Action::new(name, unit.kind()));
        let schema = Schema {
            game: self.name.clone(),
            currency,
            start,
            target,
            fields,
            actions: actions.collect(),
            choices: None,
            columns: TraceColumn::ledger(columns),
            figures: Vec::new(),
            lists: Vec::new(),
            turn: None,
            assets: Vec::new(),
            tickers: Vec::new(),
        };
        self.check_numbers().and_then(|()| self.check_names(&schema)).map(|()| schema)
    }

    fn check_numbers(&self) -> Result<()> {
        let (what, remedy) = if !(0..CEILING_CENTS).contains(&self.start) {
            ("start", "give from 0 to 10^15 cents")
        } else if self.target.is_some_and(|cents| !(1..=CEILING_CENTS).contains(&cents)) {
            ("target", "give from 1 to 10^15 cents")
        } else if !(1..=limits::DAYS).contains(&self.days) {
            ("day limit", "give from 1 to 10^7 days")
        } else {
            return Ok(());
        };
        Err(Error::input(format!("the game's {what} is out of range")).help(remedy))
    }

    fn check_names(&self, schema: &Schema) -> Result<()> {
        let built_in: Vec<&str> = games::ALL.iter().map(|game| game.name).collect();
        check_group("game", [&self.name], &built_in)?;
        check_group("source of luck", &self.luck, &[])?;
        let actions = self.actions.iter().map(|(name, _)| name);
        check_group("action", actions, &["when", "set", "quit"])?;
        let fields = schema.fields.iter().map(|field| &field.name);
        let taken = ["type", "run", "strategy", "corrected", "end", "outcome", "and", "or", "not"];
        check_group("field or flow", fields.chain(&self.flows), &taken)
    }
}

fn check_group<'a>(
    what: &str,
    names: impl IntoIterator<Item = &'a String>,
    taken: &[&'a str],
) -> Result<()> {
    let mut taken = taken.to_vec();
    for name in names {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.chars().all(is_plain) {
            return Err(Error::input(format!("`{name}` cannot be the name of a {what}"))
                .help("use small letters, digits and _, and start with a letter"));
        }
        if taken.contains(&name.as_str()) {
            return Err(Error::input(format!("the {what} `{name}` has a name that is taken"))
                .help("give it another"));
        }
        taken.push(name);
    }
    Ok(())
}
