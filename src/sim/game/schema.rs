//! The names of a game, given once: rule files, programs, the trace and `list` all draw on them.

use std::sync::Arc;

use super::OwnFigure;
use super::TraceColumn;
use super::kind::Kind;
use crate::base::error::{Error, Result};
use crate::base::money::{Amount, Currency};
use crate::sim::formula::{FixedList, List, Number};
use crate::sim::kernel::{Builder, Id, Range};

/// The columns that every game shows a strategy. Its own are numbered from [`OWN_COLUMNS`].
pub const CASH: usize = 0;
pub const WORTH: usize = 1;
pub const PEAK: usize = 2;
pub const OWN_COLUMNS: usize = 3;

/// Where a field's value comes from.
#[derive(Clone, Debug)]
pub enum Reading {
    /// The game's column of this number.
    Column(usize),
    /// The same on every day, in dollars if it is money.
    Constant(f64),
    /// One value for each of the game's [`Choices`].
    OfChoice(Vec<f64>),
    /// One of the game's columns for each of them, which holds a plain number.
    ColumnOfChoice(Vec<usize>),
    Day,
    /// The days that can still be played, today included.
    DaysLeft,
}

/// Something that a strategy can read.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub reading: Reading,
    /// Why no expression can read it, if none can.
    pub refusal: Option<Error>,
    /// For a [`Kind::Number`]: its values count as whole numbers over this, so that rules are exact.
    pub denominator: Option<u64>,
}

impl Field {
    pub fn new(name: &str, kind: Kind, reading: Reading) -> Self {
        Self { name: name.to_owned(), kind, reading, refusal: None, denominator: None }
    }

    /// Its value in an expression, given the values of the game's columns.
    pub fn number(
        &self,
        g: &Builder,
        currency: Currency,
        choice: usize,
        column: impl FnOnce(usize) -> Id,
    ) -> Result<Number> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        Ok(match (&self.reading, self.kind) {
            (Reading::Constant(value), _) => Number::of_float(g, *value),
            (Reading::OfChoice(values), _) => Number::of_float(g, values[choice]),
            (Reading::ColumnOfChoice(columns), _) => Number::inexact(column(columns[choice])),
            (Reading::Day, _) => Number::whole(g, g.day()),
            (Reading::DaysLeft, _) => {
                let after_the_last = f64::from(g.day_limit()) + 1.0;
                Number::whole(g, g.subtract(after_the_last, g.day()))
            }
            (&Reading::Column(at), Kind::Money) => {
                Number::in_units(g, column(at), currency.per_dollar() as u64)
            }
            (&Reading::Column(at), Kind::Count) => Number::whole(g, column(at)),
            (&Reading::Column(at), _) => match self.denominator {
                Some(below) => Number::in_units(
                    g,
                    g.round_ties_even(g.multiply(column(at), below as f64)),
                    below,
                ),
                None => Number::inexact(column(at)),
            },
        })
    }

    /// A fixed amount of money, infinite if it is not set.
    pub fn limit(name: &str, amount: Option<&Amount>, currency: Currency) -> Self {
        let dollars =
            amount.map_or(f64::INFINITY, |amount| amount.to_f64() / currency.per_dollar() as f64);
        Self::new(name, Kind::Money, Reading::Constant(dollars))
    }
}

/// A list that a strategy can read.
#[derive(Clone, Debug)]
pub enum ListField {
    Fixed(Arc<FixedList>),
    /// So many fields, each with its [`List::entry_name`].
    Fields(usize),
}

/// A set of a game's columns, so that it keeps up only those that somebody reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldSet(u64);

impl FieldSet {
    pub const ALL: Self = Self(u64::MAX);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn insert(&mut self, column: usize) {
        self.0 |= 1 << column.min(63);
    }

    #[inline(always)]
    pub fn contains(self, column: usize) -> bool {
        self.0 >> column.min(63) & 1 == 1
    }
}

/// Something that a strategy can do, with an amount. `true` is 1.
#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub kind: Kind,
    /// Any other amount is a mistake of the strategy's.
    pub allowed: Range,
    /// The amount of a strategy that names none.
    pub default: f64,
    /// Whether the amount may be the word `max`, which arrives as [`super::MOST`].
    pub takes_max: bool,
    /// The remedy for a negative amount, where a key of the rules would allow one.
    pub if_negative: Option<&'static str>,
    /// Why these rules let no strategy do it, if they do not.
    pub refusal: Option<Error>,
}

impl Action {
    pub fn new(name: &str, kind: Kind) -> Self {
        let allowed = Range::between(0.0, f64::MAX);
        Self {
            name: name.to_owned(),
            kind,
            allowed,
            default: 0.0,
            takes_max: false,
            if_negative: None,
            refusal: None,
        }
    }

    /// Whether it may be given `amount`. Else the error says what it takes, as in "0 or more".
    pub fn check(&self, amount: f64) -> Result<f64, String> {
        let Range { low, high, has_nan, .. } = self.allowed;
        match (low..=high).contains(&amount) || amount.is_nan() && has_nan {
            true => Ok(amount + 0.0),
            false => Err(match self.if_negative.filter(|_| amount < 0.0) {
                Some(remedy) => format!("0 or more; {remedy}"),
                None => if low < 0.0 { "of either sign" } else { "0 or more" }.into(),
            }),
        }
    }
}

/// Named options of which a strategy picks one each day, the first by default.
#[derive(Clone, Debug)]
pub struct Choices {
    /// What one is called, such as `level`.
    pub name: String,
    pub options: Vec<String>,
}

impl Choices {
    pub fn index(&self, option: &str) -> Result<usize> {
        let wanted = option.trim().to_lowercase();
        let found = self.options.iter().position(|name| name.to_lowercase() == wanted);
        found.ok_or_else(|| Error::unknown(&self.name, option, &self.options))
    }
}

#[derive(Clone, Debug)]
pub struct Schema {
    pub game: String,
    pub currency: Currency,
    /// Worth on day 0.
    pub start: Amount,
    pub target: Option<Amount>,
    /// [`Self::common_fields`], then the game's own.
    pub fields: Vec<Field>,
    /// In the order in which they are done.
    pub actions: Vec<Action>,
    pub choices: Option<Choices>,
    /// The trace between `day` and `end`, as [`TraceColumn::ledger`] makes it.
    pub columns: Vec<TraceColumn>,
    /// The game's own columns of `runs.csv`.
    pub figures: Vec<OwnFigure>,
    /// The names of what it trades. With several, their fields and actions are called as in
    /// `goog.close`; with one, that name may be given or left out.
    pub assets: Vec<String>,
    /// The same as the user wrote them.
    pub tickers: Vec<String>,
    pub lists: Vec<(String, ListField)>,
    /// The column of the turn's number, where a day takes several decisions.
    pub turn: Option<usize>,
}

impl Schema {
    /// The fields of every game.
    pub fn common_fields(
        currency: Currency,
        start: &Amount,
        target: Option<&Amount>,
    ) -> Vec<Field> {
        let [cash, worth, peak] = [CASH, WORTH, PEAK].map(Reading::Column);
        vec![
            Field::new("day", Kind::Count, Reading::Day),
            Field::new("days_left", Kind::Count, Reading::DaysLeft),
            Field::limit("start", Some(start), currency),
            Field::limit("target", target, currency),
            Field::new("cash", Kind::Money, cash),
            Field::new("worth", Kind::Money, worth),
            Field::new("peak", Kind::Money, peak),
        ]
    }

    /// The columns of the trace without those that every game has.
    pub fn own_columns(&self) -> &[TraceColumn] {
        &self.columns[2..self.columns.len() - 1]
    }

    /// The place of the trace's column of this `name`.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        let name = self.without_sole_asset(name);
        self.fields.iter().find(|field| field.name == name)
    }

    /// The list of this `name`, given the value of each `field`.
    pub fn list(
        &self,
        name: &str,
        field: impl Fn(&str) -> Result<Option<Number>>,
    ) -> Result<Option<List>> {
        Ok(match self.lists.iter().find(|(own, _)| own == name) {
            Some((_, ListField::Fixed(fixed))) => Some(List::Fixed(fixed.clone())),
            Some(&(_, ListField::Fields(length))) => {
                let entries = (0..length).map(|position| field(&List::entry_name(name, position)));
                entries.collect::<Result<Option<_>>>()?.map(List::Of)
            }
            None => None,
        })
    }

    /// The names of its fields and of its lists.
    pub fn readable(&self) -> impl Iterator<Item = String> {
        let lists = self.lists.iter().map(|(name, _)| name);
        self.fields.iter().map(|field| &field.name).chain(lists).cloned()
    }

    /// The field that reads the game's `column`.
    pub fn field_of(&self, column: usize) -> Option<&Field> {
        self.fields
            .iter()
            .find(|field| matches!(field.reading, Reading::Column(own) if own == column))
    }

    pub fn action(&self, name: &str) -> Option<usize> {
        let name = self.without_sole_asset(name);
        self.actions.iter().position(|action| action.name == name)
    }

    fn without_sole_asset<'a>(&self, name: &'a str) -> &'a str {
        match (&self.assets[..], name.split_once('.')) {
            ([sole], Some((asset, rest))) if asset == sole => rest,
            _ => name,
        }
    }
}
