//! The cells of one row of a log, by their roles.

use super::Source;
use super::headings::Role;
use super::settings::flag;
use super::words;
use crate::base::error::{Error, Result};
use crate::base::money::CEILING_CENTS;
use crate::formats::data::{self, quoted};
use crate::formats::spreadsheet::{DecimalMark, Row};

#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub source: &'a Source<'a>,
    pub row: &'a Row,
    pub mark: DecimalMark,
}

impl<'a> Cells<'a> {
    /// The cell for `role`, if it holds anything.
    pub fn cell(&self, role: Role) -> Option<&'a str> {
        let cell = data::unguarded(self.row.cell(self.source.columns.of(role)?));
        (!words::is_missing(cell)).then_some(cell)
    }

    /// Whether the cell for one of `roles` holds anything.
    pub fn has_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.cell(role).is_some())
    }

    /// The cents in the cell for `role`.
    pub fn amount(&self, role: Role) -> Result<Option<f64>> {
        self.cell(role).map(|cell| self.cents(cell, role.name())).transpose()
    }

    /// The cents in `cell`, which an error calls a `noun`.
    pub fn cents(&self, cell: &str, noun: &str) -> Result<f64> {
        let cents = self.number(words::without_unit(cell), 2, noun)?;
        Ok(cents * self.source.settings.unit.unwrap_or(1.0))
    }

    /// The number in `cell` times ten to the `power`.
    pub fn number(&self, cell: &str, power: i32, noun: &str) -> Result<f64> {
        let number = data::number(cell, self.mark, power, noun).map_err(|error| {
            let other = if self.mark == DecimalMark::Point { "comma" } else { "point" };
            match self.mark.other().plain(cell) {
                Some(_) => error.help(format!(
                    "write every number the same way\nif the decimals follow a {other}: {}",
                    flag("decimal", other)
                )),
                None => error,
            }
        })?;
        if number.abs() < CEILING_CENTS as f64 {
            return Ok(number);
        }
        Err(Error::input(format!("the {noun} {} is too large", quoted(cell))).help("correct it"))
    }

    /// The cell for `role`, unless it is empty, a no or a zero.
    pub fn marked(&self, role: Role) -> Option<&'a str> {
        self.cell(role).filter(|cell| !words::says_nothing(cell))
    }
}
