//! Rows of named values, which CSV and JSON write alike.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::numbers;
use crate::base::money::{Currency, Fraction, to_f64};
use crate::base::text;
use crate::formats::spreadsheet;
use crate::sim::stats::{Estimate, Figure, Row, Unit};

/// The version of every JSON result.
pub const FORMAT: u32 = 1;

/// The decimals of a figure that is no whole amount, such as a mean.
const PLACES: usize = 6;
const EXACT_PLACES: usize = 30;

/// A value that CSV and JSON both write without rounding it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    Text(String),
    /// A plain decimal number, `true` or `false`.
    Literal(String),
    Empty,
}

impl Cell {
    pub fn literal(value: impl ToString) -> Self {
        Self::Literal(value.to_string())
    }

    /// Empty if there are no `words`.
    pub fn words(words: &str) -> Self {
        if words.is_empty() { Self::Empty } else { Self::Text(words.into()) }
    }

    /// A rate has all its digits, and any other figure up to six decimals.
    pub fn figure(value: Option<&Fraction>, unit: Unit, currency: Currency) -> Self {
        value.map_or(Self::Empty, |value| match (unit, currency) {
            (Unit::Rate, _) => Self::literal(to_f64(value)),
            (Unit::Money, Currency::Cents) => Self::Literal(numbers::decimal(value, 2, PLACES)),
            _ => Self::Literal(numbers::decimal(value, 0, PLACES)),
        })
    }

    /// The same with all the digits of a `value` that is exact to them.
    pub fn exact(value: &Fraction, unit: Unit, currency: Currency) -> Self {
        let least = if (unit, currency) == (Unit::Money, Currency::Cents) { 2 } else { 0 };
        match unit {
            Unit::Rate => Self::figure(Some(value), unit, currency),
            _ => Self::Literal(numbers::decimal(value, least, EXACT_PLACES)),
        }
    }

    pub fn value(figure: Figure, row: &Row, currency: Currency) -> Self {
        match row.get(figure).map(|measure| &measure.value) {
            Some(value) if row.exact.is_some() => Self::exact(value, figure.unit(), currency),
            value => Self::figure(value, figure.unit(), currency),
        }
    }

    /// The value, the low end and the high end, each empty if there is none.
    pub fn estimate(estimate: Option<&Estimate>, unit: Unit, currency: Currency) -> [Self; 3] {
        let end = |side: usize| Some(&estimate?.interval.as_ref()?[side]);
        let value = estimate.map(|estimate| &estimate.value);
        [value, end(0), end(1)].map(|value| Self::figure(value, unit, currency))
    }

    /// The text for a CSV writer.
    pub fn field(&self) -> String {
        match self {
            Self::Text(words) => text::to_cell(words).into_owned(),
            Self::Literal(literal) => literal.clone(),
            Self::Empty => String::new(),
        }
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(words) => serializer.serialize_str(words),
            Self::Literal(literal) => RawValue::from_string(literal.clone())
                .map_err(serde::ser::Error::custom)?
                .serialize(serializer),
            Self::Empty => serializer.serialize_none(),
        }
    }
}

/// Named cells, which serialise as a JSON object in their order.
#[derive(Clone, Debug)]
pub struct NamedCells<'a>(pub Vec<(&'a str, Cell)>);

impl<'a> NamedCells<'a> {
    /// A row under its `columns`.
    pub fn of(columns: &[&'a str], cells: Vec<Cell>) -> Self {
        Self(columns.iter().copied().zip(cells).collect())
    }
}

impl Serialize for NamedCells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, cell)| (name, cell)))
    }
}

pub fn json(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("literals are valid JSON") + "\n"
}

/// A whole file. `rows` must have a cell for each of `columns`.
pub fn csv(columns: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<Cell>>) -> Vec<u8> {
    let header = columns.iter().map(|name| Cell::Text(name.as_ref().into())).collect();
    csv_rows([header].into_iter().chain(rows))
}

/// `rows`, which must be of one length, without a header.
pub fn csv_rows(rows: impl IntoIterator<Item = Vec<Cell>>) -> Vec<u8> {
    spreadsheet::to_csv(rows.into_iter().map(|cells| cells.into_iter().map(|cell| cell.field())))
}
