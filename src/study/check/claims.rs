//! The number in a ledger's cell, and how much of it a spreadsheet may have dropped.

use num_traits::Signed;

use crate::base::error::Result;
use crate::base::money::{Amount, Currency, Fraction, whole};
use crate::games::referee::{Claim, Decimal};
use crate::sim::game::Kind;
use crate::study::analysis::ResultCells;

/// The digits that a spreadsheet keeps of a number.
const KEPT_DIGITS: usize = 15;
/// A plain number with so many digits was worked out, and not chosen.
const LONG_DIGITS: usize = 6;

/// What the cell at this place says, in a column of that `kind`.
pub fn claim(cells: &ResultCells, at: usize, kind: Kind, currency: Currency) -> Result<Claim> {
    if kind == Kind::Number {
        return Ok(Claim { decimal: Some(decimal(cells, at)?), ..Claim::default() });
    }
    let (cell, scale) =
        (cells.row.cell(at), if kind == Kind::Money { currency.per_dollar() } else { 1 });
    let is_plain = cell.len() <= KEPT_DIGITS && !cell.contains(['e', 'E']);
    if is_plain
        && scale == currency.per_dollar()
        && let Ok(value) = cells.money(at)
    {
        return Ok(Claim { value, ..Claim::default() });
    }
    let number = cells.format.number(cell).ok_or_else(|| {
        cells.error(at, "is not a number").help("print a plain number there, such as 1234.50")
    })? * whole(scale);
    let value = number.round();
    // Floating point leaves noise, as in 0.30000000000000004.
    let is_fraction = (&number - &value).abs() * whole(10_000) >= whole(1);
    Ok(Claim {
        slack: slack(cell, &value),
        value: value.to_integer().into(),
        is_fraction,
        decimal: None,
    })
}

/// How much a spreadsheet may have dropped: all past the digits shown of `1.23E+11`, and all past
/// the 15th of a long number that ends in zeros.
fn slack(cell: &str, value: &Fraction) -> Amount {
    let digits = value.abs().to_integer().to_string();
    let (given, has_exponent) =
        (digits.trim_end_matches('0').len(), ["E+", "e+"].iter().any(|mark| cell.contains(mark)));
    let kept = if has_exponent { given.clamp(3, KEPT_DIGITS) } else { KEPT_DIGITS };
    let dropped = digits.len().checked_sub(kept);
    match dropped.filter(|&dropped| dropped > 0 && (has_exponent || given <= kept)) {
        Some(dropped) => num_bigint::BigInt::from(10).pow(dropped as u32).into(),
        None => Amount::ZERO,
    }
}

/// A plain number, which is known to half a unit of its last digit.
fn decimal(cells: &ResultCells, at: usize) -> Result<Decimal> {
    let cell = cells.row.cell(at);
    // A state may be NaN or infinite.
    let value = match cell.parse::<f64>() {
        Ok(value) if !value.is_finite() => value,
        _ => cells.figure(at)?,
    };
    let (mantissa, exponent) = cell.split_once(['e', 'E']).unwrap_or((cell, "0"));
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    let is_long = digits(mantissa) >= LONG_DIGITS;
    let decimals = match mantissa.rsplit_once(['.', ',']) {
        Some((_, decimals)) => digits(decimals),
        None if is_long => 0,
        // Nobody rounds a short number to a whole one, but its zeros may have been dropped.
        None => 2,
    };
    let last_place = exponent.parse().unwrap_or(0.0) - decimals as f64;
    // Past the digits that it keeps, a spreadsheet may cut a number off instead of rounding it.
    let cut_off = value.abs() * libm::pow(10.0, 1.0 - KEPT_DIGITS as f64);
    Ok(Decimal { value, blur: libm::pow(10.0, last_place) / 2.0 + cut_off, is_long })
}
