//! A column of betting odds, in any of the three usual forms, read as decimal odds.

use super::file::quoted;
use super::numbers::quantity;
use crate::base::error::{Error, Result};
use crate::formats::spreadsheet::DecimalMark;

/// American odds are never nearer to 0 than this.
const EVEN_MONEY: f64 = 100.0;

/// A cell, as far as it tells by itself what it means.
#[derive(Clone, Copy)]
pub enum Odds {
    Decimal(f64),
    Fractional(f64, f64),
    American(f64),
    /// A whole number of 100 or more. A spreadsheet drops the `+` of American odds.
    Unsigned(f64),
}

impl Odds {
    /// Reads `2.5`, `+150`, `-110`, `6/4` or `evens`.
    pub fn read(cell: &str, mark: DecimalMark) -> Result<Self> {
        if ["evens", "even", "evs", "ev"].iter().any(|word| word.eq_ignore_ascii_case(cell)) {
            return Ok(Self::Fractional(1.0, 1.0));
        }
        let no_odds = || {
            Error::input(format!("{} is not a way to write odds", quoted(cell)))
                .help("write decimal odds as 2.5, American as +150 or -110, or fractional as 6/4")
        };
        let number = |text: &str| quantity(text.trim(), mark).map_err(|_| no_odds());
        if let Some((won, staked)) = cell.split_once('/') {
            let (won, staked) = (number(won)?, number(staked)?);
            let is_valid = won >= 0.0 && staked > 0.0;
            return is_valid.then_some(Self::Fractional(won, staked)).ok_or_else(no_odds);
        }
        let value = number(cell.strip_prefix('+').unwrap_or(cell))?;
        Ok(match value.abs() >= EVEN_MONEY {
            true if value < 0.0 || cell.starts_with('+') => Self::American(value),
            true if value.fract() == 0.0 => Self::Unsigned(value),
            _ => Self::Decimal(value),
        })
    }

    /// What it returns for a stake of 1, in a column of that `form`.
    pub fn decimal(self, form: Option<OddsForm>) -> Result<f64> {
        match (self, form) {
            (Self::Unsigned(value), None) => {
                let error = Error::input(format!("the odds {value} may be American or decimal"));
                Err(error.help(format!(
                    "write +{value} if they are American, or {}/1 if they are decimal",
                    value - 1.0
                )))
            }
            (Self::Decimal(value), _) | (Self::Unsigned(value), Some(OddsForm::Decimal)) => {
                Ok(value)
            }
            (Self::American(value), _) if value < 0.0 => Ok(returned(EVEN_MONEY, -value)),
            (Self::American(value) | Self::Unsigned(value), _) => Ok(returned(value, EVEN_MONEY)),
            (Self::Fractional(won, staked), _) => Ok(returned(won, staked)),
        }
    }
}

/// What a whole number of 100 or more without a sign is.
#[derive(Clone, Copy)]
pub enum OddsForm {
    American,
    Decimal,
}

impl OddsForm {
    /// The form of the other odds of a `column`, if they have just one of the two.
    pub fn shown_by(mut column: impl Iterator<Item = Odds> + Clone) -> Option<Self> {
        let has_american = column.clone().any(|odds| matches!(odds, Odds::American(_)));
        // A 0 stands for odds that are not known.
        let has_decimal = column.any(|odds| matches!(odds, Odds::Decimal(value) if value != 0.0));
        (has_american != has_decimal).then_some(if has_american {
            Self::American
        } else {
            Self::Decimal
        })
    }
}

/// One that is no short decimal is rounded up in its last bits, since a win is rounded down: $110
/// at -110 must win all of $100.
fn returned(won: f64, staked: f64) -> f64 {
    let odds = (won + staked) / staked;
    if (odds * 1e6).round() / 1e6 == odds { odds } else { odds * (1.0 + 4.0 * f64::EPSILON) }
}
