//! Exact figures, rounded for reading.

use std::cmp::{max_by, min_by};

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::base::money::{Amount, Currency, Fraction, compare, minus, times, to_f64, whole};
use crate::base::text;
use crate::sim::game::{OwnValues, Unit};
use crate::sim::stats::{Estimate, exactly};

/// Plain decimal, rounded to `most` places and without trailing zeros beyond `least`.
pub fn decimal(value: &Fraction, least: usize, most: usize) -> String {
    let scaled = value.numer().abs() * BigInt::from(10).pow(most as u32);
    let rounded: BigInt = (scaled * 2 + value.denom()) / (value.denom() * 2);
    let digits = format!("{rounded:0width$}", width = most + 1);
    let (integer, decimals) = digits.split_at(digits.len() - most);
    let decimals = &decimals[..decimals.trim_end_matches('0').len().max(least)];
    let sign = if value.is_negative() && !rounded.is_zero() { "-" } else { "" };
    format!("{sign}{integer}{}{decimals}", if decimals.is_empty() { "" } else { "." })
}

/// A cell of a game's own figure: [`decimal`] of `scaled` millionths, without the cost of a fraction.
pub fn own_value(scaled: &Amount) -> String {
    let digits = format!("{:0>1$}", scaled.abs().to_string(), OwnValues::PLACES + 1);
    let (integer, decimals) = digits.split_at(digits.len() - OwnValues::PLACES);
    let (sign, decimals) =
        (if scaled.is_negative() { "-" } else { "" }, decimals.trim_end_matches('0'));
    [sign, integer, if decimals.is_empty() { "" } else { "." }, decimals].concat()
}

/// The leading `digits`, three or more, and a size: `12.3M`, `1.23e45`.
pub fn abbreviated(size: &BigInt, digits: usize) -> String {
    let dropped = size.to_string().len().saturating_sub(digits) as u32;
    let rounded = (size + BigInt::from(10).pow(dropped) / 2u32).to_string();
    let exponent = rounded.len() - 1;
    let (point, suffix) = match ["", "k", "M", "B", "T"].get(exponent / 3) {
        Some(&letter) => (exponent % 3 + 1, letter.to_owned()),
        None => (1, format!("e{exponent}")),
    };
    let mantissa = format!("{}.{}", &rounded[..point], &rounded[point..rounded.len().min(digits)]);
    format!("{}{suffix}", mantissa.trim_end_matches('0').trim_end_matches('.'))
}

/// Dollars in a dozen characters at most: `$1,234.50`, `$1,234,568`, `$1.23B`, `$1.23e45`.
pub fn money(dollars: &Fraction, currency: Currency) -> String {
    let size = dollars.abs();
    let digits = match currency {
        _ if size >= whole(100_000_000) => abbreviated(&size.to_integer(), 3),
        Currency::Cents if size < whole(100_000) => text::grouped(decimal(&size, 2, 2)),
        _ => text::grouped(decimal(&size, 0, 0)),
    };
    let is_negative = dollars.is_negative() && digits.contains(|c| matches!(c, '1'..='9'));
    format!("{}${digits}", if is_negative { "-" } else { "" })
}

/// A rate times 100. More decimals keep a rare event from reading as never, or its lack as always.
pub fn points(rate: &Fraction) -> String {
    let (size, points) = (rate.abs(), times(rate, &whole(100)));
    if size.is_integer() {
        return decimal(&points, 0, 0);
    }
    let margin = min_by(minus(&whole(1), &size).abs(), size, compare);
    let shows = |&places: &u32| margin.numer() * 10u64.pow(places + 2) >= *margin.denom();
    let plain = |places: u32| decimal(&points, places as usize, places as usize);
    (1..10).find(shows).map_or_else(|| exact_points(rate), plain)
}

/// The same for a rate that has no luck in it, to four digits of the rate or of its lack.
pub fn exact_points(rate: &Fraction) -> String {
    const MOST_PLACES: i32 = 10;
    let size = rate.abs();
    let margin = size.clone().min((whole(1) - &size).abs());
    let has_digits =
        |&places: &i32| margin.is_zero() || &margin * whole(10).pow(places) >= whole(10);
    match (2..=MOST_PLACES).find(has_digits) {
        Some(places) => decimal(&(rate * whole(100)), 0, places as usize),
        None if margin == size => format!("{:.2e}", 100.0 * to_f64(rate)),
        None => decimal(&(rate * whole(100)), 0, MOST_PLACES as usize),
    }
}

pub fn figure(value: &Fraction, unit: Unit, currency: Currency) -> String {
    match unit {
        Unit::Rate => points(value) + "%",
        Unit::Money => money(value, currency),
        _ if value.abs() >= whole(10u64.pow(12)) => {
            let sign = if value.is_negative() { "-" } else { "" };
            format!("{sign}{}", abbreviated(&value.abs().to_integer(), 3))
        }
        _ if value.abs() >= whole(1000) => text::grouped(decimal(value, 0, 0)),
        Unit::Days => text::grouped(decimal(value, 0, 1)),
        Unit::Count | Unit::Number => {
            let has_three_digits =
                |&places: &i32| value.abs() * whole(10).pow(places) >= whole(100);
            text::grouped(decimal(value, 0, (1..6).find(has_three_digits).unwrap_or(6) as usize))
        }
    }
}

/// A share that was worked out in floating point, such as `-12.3%`, or `-` if it is no number.
pub fn percent(share: f64) -> String {
    match share.is_finite() {
        true => text::grouped(decimal(&exactly(share * 100.0), 1, 1)) + "%",
        false => "-".to_owned(),
    }
}

/// A level that the user has set, with the digits that it was given.
pub fn level(value: &Fraction, unit: Unit, currency: Currency) -> String {
    match unit {
        Unit::Rate => decimal(&(value * whole(100)), 0, 10) + "%",
        Unit::Money => money(value, currency),
        _ => text::grouped(decimal(value, 0, 10)),
    }
}

/// Like [`figure`], for a gap between two figures. That of two rates is in points, without the word.
pub fn gap(value: &Fraction, unit: Unit, currency: Currency) -> String {
    if unit == Unit::Rate { points(value) } else { figure(value, unit, currency) }
}

/// A [`gap`] with its sign.
pub fn signed(value: &Fraction, unit: Unit, currency: Currency) -> String {
    format!("{}{}", if value.is_positive() { "+" } else { "" }, gap(value, unit, currency))
}

/// How far the interval of `estimate` reaches from its value, if it has one.
pub fn reach(estimate: &Estimate, unit: Unit, currency: Currency) -> Option<String> {
    let [low, high] = estimate.interval.as_ref()?;
    Some(gap(
        &max_by(minus(&estimate.value, low), minus(high, &estimate.value), compare),
        unit,
        currency,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::money::parse_number;

    #[test]
    fn an_own_value_is_a_plain_decimal_of_six_places() {
        let values: OwnValues =
            [0.0, -0.25, 12.0, 1.0 / 3.0, -4e-7, 1e15, f64::NAN].into_iter().collect();
        let cells: Vec<_> = values.scaled().flatten().map(|value| own_value(&value)).collect();
        assert_eq!(cells, ["0", "-0.25", "12", "0.333333", "0", "1000000000000000"]);
    }

    #[test]
    fn rounding_never_misleads() {
        let table = [
            ("1234.505", Unit::Money, "$1,234.51"),
            ("-0.001", Unit::Money, "$0.00"),
            ("-1234567.8", Unit::Money, "-$1,234,568"),
            ("999999999", Unit::Money, "$1B"),
            ("120000000", Unit::Money, "$120M"),
            ("1.2351e1000", Unit::Money, "$1.24e1000"),
            ("18/37", Unit::Rate, "48.6%"),
            ("0.00001", Unit::Rate, "0.001%"),
            ("0.99999", Unit::Rate, "99.999%"),
            ("1", Unit::Rate, "100%"),
            ("12.34", Unit::Days, "12.3"),
            ("-0.012345", Unit::Number, "-0.0123"),
            ("1.2345", Unit::Number, "1.23"),
            ("-123456.7", Unit::Count, "-123,457"),
            ("2e30", Unit::Number, "2e30"),
        ];
        for (typed, unit, shown) in table {
            assert_eq!(figure(&parse_number(typed).unwrap(), unit, Currency::Cents), shown);
        }
    }
}
