//! Amounts as people type them. Each refusal is a sentence to show before asking again.

use std::ops::RangeInclusive;

use num_traits::Signed;

use crate::base::money::{Amount, Currency, Fraction, parse_number, whole};
use crate::base::text;

const SIZES: [(&str, i64); 6] = [
    ("thousand", 1000),
    ("million", 1_000_000),
    ("billion", 1_000_000_000),
    ("k", 1000),
    ("m", 1_000_000),
    ("b", 1_000_000_000),
];

/// A key of the rules that a person chooses, in whole units.
pub struct Question {
    pub key: &'static str,
    pub title: &'static str,
    /// What the amount means, in a sentence.
    pub meaning: &'static str,
    pub range: RangeInclusive<Amount>,
}

/// What was typed for an amount.
#[derive(Debug, PartialEq)]
pub enum Typed {
    Number(Fraction),
    /// `all`, `half`, `10%` or `1/3`.
    Share(Fraction),
    /// `max`: as much as the rules allow.
    Most,
}

/// Reads `25`, `$12.50`, `2k`, `10%`, `half` or `max`.
pub fn read(typed: &str) -> Result<Typed, String> {
    let lower = typed.to_lowercase();
    let sized = SIZES.iter().find_map(|&(word, size)| Some((lower.strip_suffix(word)?, size)));
    let (digits, size) = sized.unwrap_or((&lower, 1));
    let digits = digits.strip_prefix("10^").map_or(digits.into(), |power| format!("1e{power}"));
    let is_share = lower.contains(['%', '/']);
    match (lower.as_str(), parse_number(&digits)) {
        ("", _) => Err("Nothing was typed. Please give a number.".into()),
        ("all", _) => Ok(Typed::Share(whole(1))),
        ("half", _) => Ok(Typed::Share(whole(1) / whole(2))),
        ("max", _) => Ok(Typed::Most),
        (_, Ok(number)) if !is_share => Ok(Typed::Number(number * whole(size))),
        (_, Ok(share)) if size == 1 => Ok(Typed::Share(share)),
        _ if lower.contains(',') => Err(format!(
            "{} is not a number. Use a point for decimals, and commas only between thousands.",
            quoted(typed)
        )),
        _ => Err(format!("{} is not a number.", quoted(typed))),
    }
}

/// What was typed, short enough to repeat in a sentence.
pub fn quoted(typed: &str) -> String {
    format!("\"{}\"", text::shorten(typed, 24))
}

/// `dollars` in the smallest unit.
pub fn exact(dollars: &Fraction, currency: Currency) -> Result<Amount, String> {
    currency.amount(dollars).ok_or_else(|| match currency {
        Currency::Cents => "Please give whole cents: two decimals at most.".into(),
        Currency::Units => "Please give a whole amount, without decimals.".into(),
    })
}

/// An amount of either sign, where there is nothing to take a share of.
pub fn money(typed: &str, currency: Currency) -> Result<Amount, String> {
    match read(typed)? {
        Typed::Number(dollars) => exact(&dollars, currency),
        Typed::Share(_) | Typed::Most => Err("Please give an amount, such as 1,000,000.".into()),
    }
}

/// A number of `things`, which may be above `most`. A share of `most` is rounded down.
pub fn count(typed: &str, things: &str, most: &Amount) -> Result<Amount, String> {
    match read(typed)? {
        _ if typed.contains('$') => Err(format!("Please give a number of {things}, not dollars.")),
        Typed::Number(number) | Typed::Share(number) if number.is_negative() => {
            Err(format!("The number of {things} cannot be negative."))
        }
        Typed::Number(number) if !number.is_integer() => {
            Err(format!("The number of {things} must be whole."))
        }
        Typed::Number(number) => Ok(number.to_integer().into()),
        Typed::Share(share) => Ok((share * whole(most.to_big())).to_integer().into()),
        Typed::Most => Ok(most.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_read_as_people_type_it() {
        let table = [("$1,000", 100_000), ("2.5K", 250_000), ("1 million", 100_000_000)];
        for (typed, cents) in table.into_iter().chain([("10^3", 100_000), (".07", 7)]) {
            assert_eq!(money(typed, Currency::Cents), Ok(Amount::new(cents)), "{typed}");
        }
        for typed in ["", "k", "1,5", "0.001", "half", "10%", "5%k", "ten", "1e99999"] {
            assert!(money(typed, Currency::Cents).is_err(), "{typed}");
        }
    }

    #[test]
    fn a_share_of_a_count_is_rounded_down() {
        let bars = |typed| count(typed, "bars", &Amount::new(25)).ok()?.to_i64();
        let typed = ["ALL", "max", "half", "10%", "1/3", "26", "1.5", "-1", "-5%", "$5"];
        let counts = [25, 25, 12, 2, 8, 26].map(Some).into_iter().chain([None; 4]);
        assert_eq!(typed.map(bars).to_vec(), counts.collect::<Vec<_>>());
    }
}
