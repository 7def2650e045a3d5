//! The cells of one row as the values that they were, however a spreadsheet has spelled them.

use std::borrow::Cow;
use std::cell::Cell;

use num_traits::Signed;

use crate::base::error::{Error, Result};
use crate::base::money::{Amount, Currency, Fraction, parse_number, whole};
use crate::base::text;
use crate::formats::spreadsheet::{DecimalMark, MarkSurvey, Row};
use crate::sim::game::{End, Outcome};

const REMEDY: &str = "correct the cell, or use the file as it was first written";

/// How a file writes its numbers.
pub struct CellStyle {
    pub currency: Currency,
    /// `None` where the first rows leave it open.
    mark: Option<DecimalMark>,
    met_rounding: Cell<bool>,
    met_cents: Cell<bool>,
}

impl CellStyle {
    /// Judges by the first rows, which also suggest the `currency` if none is given.
    pub fn of(head: &[Row], columns: &[String], separator: u8, currency: Option<Currency>) -> Self {
        let is_money = |&column: &usize| {
            ["cash", "worth", "final", "peak", "drawdown", "staked"].contains(&&*columns[column])
        };
        let mut survey = MarkSurvey::default();
        let mut has_cents = false;
        for column in (0..columns.len()).filter(is_money) {
            for row in head {
                let cell = row.cell(column);
                survey.see(row.line, cell);
                has_cents |= cell.rsplit_once(['.', ',']).is_some_and(|(_, end)| end.len() <= 2);
            }
        }
        Self {
            currency: currency.unwrap_or(if has_cents { Currency::Cents } else { Currency::Units }),
            mark: survey.proven().or((separator == b',').then_some(DecimalMark::Point)),
            met_rounding: false.into(),
            met_cents: false.into(),
        }
    }

    /// Whether an amount such as `1.23E+30` was read, which has lost its last digits.
    pub fn has_met_rounding(&self) -> bool {
        self.met_rounding.get()
    }

    /// Whether an amount was refused for having cents.
    pub fn wants_cents(&self) -> bool {
        self.met_cents.get()
    }

    /// Money has at most two decimals, so where the mark is open, `1,234` and `1.234` are thousands.
    pub fn number(&self, cell: &str) -> Option<Fraction> {
        let plain = match self.mark {
            Some(mark) => mark.plain(cell)?,
            None => {
                let readings =
                    [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.plain(cell));
                readings.into_iter().flatten().min_by_key(|plain| plain.contains('.'))?
            }
        };
        let number = parse_number(&plain).ok()?;
        if plain.contains('e') && number.abs() >= whole(100_000) {
            self.met_rounding.set(true);
        }
        Some(number)
    }
}

pub struct ResultCells<'a> {
    pub row: &'a Row,
    pub columns: &'a [String],
    pub format: &'a CellStyle,
}

impl ResultCells<'_> {
    pub fn check_width(&self) -> Result<()> {
        if self.row.overflows(self.columns.len()) {
            return Err(Error::input("the row has more cells than the header")
                .help("put quotes around a cell that holds the separator, as 1,234.50 may"));
        }
        Ok(())
    }

    /// The refusal of the cell in `column`. `problem` follows the word "which".
    #[cold]
    pub fn error(&self, column: usize, problem: &str) -> Error {
        let name = &self.columns[column];
        let message = match self.row.shown(column) {
            "" => format!("`{name}` is empty"),
            cell => format!("`{name}` is `{}`, which {problem}", text::shorten(cell, 40)),
        };
        Error::input(message).help(REMEDY)
    }

    pub fn label(&self, column: usize) -> Result<Cow<'_, str>> {
        Some(text::from_cell(self.row.cell(column)))
            .filter(|label| !label.is_empty())
            .ok_or_else(|| self.error(column, ""))
    }

    #[inline]
    pub fn count(&self, column: usize, most: u64) -> Result<u64> {
        let count = self.units(column, 1)?.to_i64().and_then(|count| u64::try_from(count).ok());
        count.filter(|&count| count <= most).ok_or_else(|| self.error(column, "is out of range"))
    }

    #[inline]
    pub fn money(&self, column: usize) -> Result<Amount> {
        self.units(column, self.format.currency.per_dollar())
    }

    /// A figure of the game's own, which is NaN where the run has none.
    pub fn figure(&self, column: usize) -> Result<f64> {
        let cell = self.row.cell(column);
        // It may have three decimals, so an open mark is taken for a decimal one.
        let open =
            if cell.rfind(',') > cell.rfind('.') { DecimalMark::Comma } else { DecimalMark::Point };
        let (digits, scale) =
            cell.strip_suffix('%').map_or((cell, 1.0), |percent| (percent.trim(), 100.0));
        let plain = self.format.mark.unwrap_or(open).plain(digits);
        match plain.and_then(|plain| plain.parse::<f64>().ok()) {
            None if cell.is_empty() => Ok(f64::NAN),
            value => Ok(value.ok_or_else(|| self.error(column, "is not a number"))? / scale),
        }
    }

    /// Money that cannot be below zero.
    pub fn size(&self, column: usize) -> Result<Amount> {
        Some(self.money(column)?)
            .filter(|size| !size.is_negative())
            .ok_or_else(|| self.error(column, "cannot be negative"))
    }

    /// The cell times `scale`, which is 1 or 100.
    #[inline(always)]
    fn units(&self, column: usize, scale: i64) -> Result<Amount> {
        // Most events do not happen on most days.
        match self.row.bytes(column) {
            b"0" => Ok(Amount::ZERO),
            cell => self.scaled(column, cell, scale),
        }
    }

    fn scaled(&self, column: usize, cell: &[u8], scale: i64) -> Result<Amount> {
        match hundredths(cell).or_else(|| hundredths(self.row.cell(column).as_bytes())) {
            Some(hundredths) if scale == 100 => Ok(Amount::new(hundredths)),
            Some(hundredths) if hundredths % 100 == 0 => Ok(Amount::new(hundredths / 100)),
            _ => self.respelled(column, scale),
        }
    }

    #[cold]
    fn respelled(&self, column: usize, scale: i64) -> Result<Amount> {
        let cell = self.row.cell(column);
        let is_digits = cell.bytes().all(|byte| byte.is_ascii_digit());
        if is_digits && let Ok(integer) = cell.parse::<i128>() {
            return Ok((num_bigint::BigInt::from(integer) * scale).into());
        }
        let number =
            self.format.number(cell).ok_or_else(|| self.error(column, "is not a number"))?;
        // Floating point leaves noise, as in 0.30000000000000004.
        let nearest = |scale: i64| {
            let exact = &number * whole(scale);
            ((&exact - exact.round()).abs() * whole(10_000) < whole(1))
                .then(|| exact.round().to_integer())
        };
        nearest(scale).map(Amount::from).ok_or_else(|| {
            self.format.met_cents.set(nearest(100).is_some());
            self.error(column, if scale == 1 { "is not whole" } else { "is not whole cents" })
        })
    }

    pub fn end(&self, column: usize) -> Result<End> {
        self.word(column, &End::ALL, End::name)
    }

    pub fn outcome(&self, column: usize) -> Result<Outcome> {
        self.word(column, &Outcome::ALL, Outcome::name)
    }

    fn word<T: Copy>(&self, column: usize, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
        let cell = self.row.cell(column);
        all.iter().copied().find(|&word| name(word).eq_ignore_ascii_case(cell)).ok_or_else(|| {
            let names: Vec<&str> = all.iter().copied().map(name).collect();
            self.error(column, &format!("is none of {}", names.join(", ")))
        })
    }
}

/// The common case: up to 16 digits, and up to two more after either mark.
#[inline]
fn hundredths(cell: &[u8]) -> Option<i64> {
    let (sign, unsigned) = cell.strip_prefix(b"-").map_or((1, cell), |rest| (-1, rest));
    let (integer, decimals): (_, &[u8]) = match unsigned {
        [integer @ .., b'.' | b',', _, _] => (integer, &unsigned[integer.len() + 1..]),
        [integer @ .., b'.' | b',', tenths] => (integer, &[*tenths, b'0']),
        integer => (integer, b"00"),
    };
    if !(1..=16).contains(&integer.len()) {
        return None;
    }
    let append =
        |value: i64, byte: &u8| byte.is_ascii_digit().then(|| value * 10 + i64::from(byte - b'0'));
    Some(sign * integer.iter().chain(decimals).try_fold(0, append)?)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(5000))]
        #[test]
        fn the_quick_reading_is_the_exact_one(cell in "-?[0-9]{0,18}[.,]?[0-9x]{0,3}") {
            if let Some(hundredths) = hundredths(cell.as_bytes()) {
                prop_assert_eq!(whole(hundredths), parse_number(&cell.replace(',', "."))? * whole(100));
            }
        }
    }
}
