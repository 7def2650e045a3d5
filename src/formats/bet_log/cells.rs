//! The cells of one row of a log, by their roles.

use super::LogFile;
use super::headings::LogRole;
use super::words;
use crate::base::error::{Error, Result};
use crate::base::money::CEILING_CENTS;
use crate::formats::data::{self, Odds, quoted};
use crate::formats::spreadsheet::{DecimalMark, Row};

#[derive(Clone, Copy)]
pub struct RowCells<'a> {
    pub source: &'a LogFile<'a>,
    pub row: &'a Row,
    /// One for each column.
    pub marks: &'a [DecimalMark],
}

impl<'a> RowCells<'a> {
    /// The cell for `role`, if it holds anything.
    pub fn cell(&self, role: LogRole) -> Option<&'a str> {
        let cell = data::unguarded(self.row.cell(self.source.columns.of(role)?));
        (!words::is_missing(cell)).then_some(cell)
    }

    /// Whether the cell for one of `roles` holds anything.
    pub fn has_any(&self, roles: &[LogRole]) -> bool {
        roles.iter().any(|&role| self.cell(role).is_some())
    }

    /// The cents in the cell for `role`.
    pub fn amount(&self, role: LogRole) -> Result<Option<f64>> {
        self.cell(role).map(|cell| self.cents(cell, self.mark(role), role.name())).transpose()
    }

    /// The odds in the cell for `role`.
    pub fn odds(&self, role: LogRole) -> Option<Result<Odds>> {
        self.cell(role).map(|cell| Odds::read(cell, self.mark(role)))
    }

    /// The decimal mark of the column for `role`.
    pub fn mark(&self, role: LogRole) -> DecimalMark {
        self.source.columns.of(role).map_or(DecimalMark::Point, |column| self.marks[column])
    }

    /// The cents in `cell`, which an error calls a `noun`.
    pub fn cents(&self, cell: &str, mark: DecimalMark, noun: &str) -> Result<f64> {
        let cents = Self::number(words::without_unit(cell), mark, 2, noun)?;
        Ok(cents * self.source.settings.unit.unwrap_or(1.0))
    }

    /// The number in `cell` times ten to the `power`.
    pub fn number(cell: &str, mark: DecimalMark, power: i32, noun: &str) -> Result<f64> {
        let number = data::number(cell, mark, power, noun).map_err(|error| {
            match mark.other().plain(cell) {
                Some(_) => error.help("write every number of this column the same way"),
                None => error,
            }
        })?;
        if number.abs() < CEILING_CENTS as f64 {
            return Ok(number);
        }
        Err(Error::input(format!("the {noun} {} is too large", quoted(cell))).help("correct it"))
    }

    /// The cell for `role`, unless it is empty, a no or a zero.
    pub fn marked(&self, role: LogRole) -> Option<&'a str> {
        self.cell(role).filter(|cell| !words::says_nothing(cell))
    }
}
