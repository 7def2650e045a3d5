//! A game's unit of money, and how amounts of it are read and written.

use serde::{Deserialize, Serialize};

use super::{Amount, Fraction, whole};
use crate::base::text;

/// The smallest unit of a game's money.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Currency {
    Cents,
    Units,
}

impl Currency {
    pub fn per_dollar(self) -> i64 {
        match self {
            Self::Cents => 100,
            Self::Units => 1,
        }
    }

    /// `dollars` in the smallest unit, if it is a whole number of them.
    pub fn amount(self, dollars: &Fraction) -> Option<Amount> {
        let units = dollars * whole(self.per_dollar());
        units.is_integer().then(|| units.to_integer().into())
    }

    pub fn dollars(self, amount: &Amount) -> Fraction {
        super::ratio(amount.to_big(), self.per_dollar())
    }

    /// `amount` for a file: `-1234.50`.
    pub fn plain(self, amount: &Amount) -> String {
        match self {
            Self::Units => amount.to_string(),
            Self::Cents => {
                let digits = format!("{:03}", amount.abs());
                let (dollars, cents) = digits.split_at(digits.len() - 2);
                format!("{}{dollars}.{cents}", if amount.is_negative() { "-" } else { "" })
            }
        }
    }

    /// `amount` for a person: `-$1,234.50`.
    pub fn pretty(self, amount: &Amount) -> String {
        let sign = if amount.is_negative() { "-" } else { "" };
        format!("{sign}${}", text::grouped(self.plain(&amount.abs())))
    }
}

/// Whole units for a message: `$1,000`, or `10^100`.
pub fn brief(amount: &Amount) -> String {
    let digits = amount.to_string();
    match digits.trim_end_matches('0') {
        "1" if digits.len() > 16 => format!("10^{}", digits.len() - 1),
        _ => Currency::Units.pretty(amount),
    }
}

/// `1 share`, `1,000 shares`.
pub fn things(count: &Amount, noun: &str) -> String {
    format!("{} {noun}{}", text::grouped(count), if count.to_i64() == Some(1) { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_as_money() {
        assert_eq!(Currency::Cents.plain(&Amount::new(-5)), "-0.05");
        assert_eq!(Currency::Cents.pretty(&Amount::new(123_450)), "$1,234.50");
        assert_eq!(Currency::Units.pretty(&Amount::new(-44_950)), "-$44,950");
    }
}
