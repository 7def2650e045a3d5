//! Numbers as people write them, read as the exact fractions that they are.

use std::cmp::Ordering;
use std::sync::LazyLock;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::base::error::{Error, Result};
use crate::base::text;

pub type Fraction = num_rational::BigRational;

/// Room for 10^1000 and its decimals, and little enough that no number takes long to read.
const MOST_DIGITS: usize = 1100;
const DIGIT_LIMIT: &str = "a number may have up to 1,100 digits";

pub fn whole(value: impl Into<BigInt>) -> Fraction {
    Fraction::from_integer(value.into())
}

/// The nearest `f64`, or an infinity.
pub fn to_f64(fraction: &Fraction) -> f64 {
    fraction.to_f64().unwrap_or(f64::NAN)
}

/// Reads `1000`, `1_000`, `$1,000.50`, `1e30`, `18/37` or `48.65%`.
pub fn parse_number(typed: &str) -> Result<Fraction> {
    static TOO_LONG: LazyLock<BigUint> =
        LazyLock::new(|| BigUint::from(10u8).pow(MOST_DIGITS as u32));
    // Most numbers are bare digits, and a sweep reads them again for each of its points.
    if let Ok(digits) = typed.parse::<u64>()
        && typed.len() <= MOST_DIGITS
    {
        return Ok(whole(digits));
    }
    let number = spelled_number(typed)?;
    // A saved scenario writes it out in full, and must open again.
    if number.numer().magnitude().max(number.denom().magnitude()) >= &TOO_LONG {
        let problem = format!("`{}` is too long when written out", text::shorten(typed.trim(), 40));
        return Err(Error::input(problem).help(DIGIT_LIMIT));
    }
    Ok(number)
}

fn spelled_number(typed: &str) -> Result<Fraction> {
    let read = |number: &str| decimal(number).ok_or_else(|| not_a_number(typed));
    let number = typed.trim();
    if let Some(percent) = number.strip_suffix('%') {
        return Ok(read(percent)? / whole(100));
    }
    let Some((above, below)) = number.split_once('/') else { return read(number) };
    let (above, below) = (read(above)?, read(below)?);
    if below.is_zero() {
        return Err(Error::input(format!("`{number}` divides by zero")).help("change the divisor"));
    }
    Ok(above / below)
}

/// Reads a whole number from `least` to `most`, in any spelling of [`parse_number`].
pub fn parse_count(typed: &str, least: u64, most: u64) -> Result<u64> {
    let number = parse_number(typed)?;
    let typed = text::shorten(typed.trim(), 40);
    let problem = match number.to_integer().to_u64() {
        _ if !number.is_integer() => format!("{typed} is not a whole number"),
        Some(count) if (least..=most).contains(&count) => return Ok(count),
        _ if number < whole(least) => format!("{typed} is too small"),
        _ => format!("{typed} is past the limit of {}", text::grouped(most)),
    };
    let remedy = format!("give a whole number from {least} to {}", text::grouped(most));
    Err(Error::input(problem).help(remedy))
}

fn not_a_number(typed: &str) -> Error {
    let remedy = if typed.len() > MOST_DIGITS {
        DIGIT_LIMIT
    } else if typed.contains(',') {
        "write decimals with a point, and commas only between thousands: 1,234.50"
    } else {
        "write a number such as 1000, 0.5, 1e6, 18/37 or 48.65%"
    };
    Error::input(format!("`{}` is not a number", text::shorten(typed.trim(), 40))).help(remedy)
}

fn decimal(typed: &str) -> Option<Fraction> {
    let typed = typed.trim();
    let (typed, dollar_first) = typed.strip_prefix('$').map_or((typed, false), |rest| (rest, true));
    let negative = typed.starts_with(['-', '−']);
    let unsigned = typed.strip_prefix(['-', '−', '+']).unwrap_or(typed);
    let bare = unsigned.strip_prefix('$').filter(|_| !dollar_first).unwrap_or(unsigned).trim();
    let (mantissa, exponent) = bare.split_once(['e', 'E']).unwrap_or((bare, "0"));
    let (integer, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let decimals = decimals.replace('_', "");
    let digits = ungrouped(integer)? + &decimals;
    let exponent = i32::from(exponent.parse::<i16>().ok()?);
    let fits = digits.len() <= MOST_DIGITS && exponent.unsigned_abs() as usize <= MOST_DIGITS;
    if !fits || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let value = shifted(digits.parse().ok()?, exponent - decimals.len() as i32);
    Some(if negative { -value } else { value })
}

/// `digits` times ten to the `exponent`. The library reduces a long number against a short one a
/// bit at a time, which a file full of `1e999` would feel.
fn shifted(digits: BigInt, exponent: i32) -> Fraction {
    let power = BigInt::from(10).pow(exponent.unsigned_abs());
    if exponent >= 0 || digits.is_zero() {
        return whole(digits * power);
    }
    let common = digits.gcd(&(&power % &digits));
    Fraction::new_raw(digits / &common, power / common)
}

/// The digits without their separators. `1,5` and `0,500` are refused: they may mean a half.
fn ungrouped(integer: &str) -> Option<String> {
    let groups: Vec<&str> = integer.split([',', ' ', '\u{a0}', '\u{202f}']).collect();
    let (first, rest) = groups.split_first()?;
    let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
    (rest.is_empty() || leads && rest.iter().all(|group| group.len() == 3))
        .then(|| groups.concat().replace('_', ""))
}

/// The shortest text that [`parse_number`] reads as `fraction`: `0.35`, or else `18/37`.
pub fn fraction_text(fraction: &Fraction) -> String {
    if fraction.is_integer() {
        return fraction.numer().to_string();
    }
    let mut rest = fraction.denom().clone();
    let [twos, fives] = [2, 5].map(|factor| {
        let mut count = 0;
        while (&rest % factor as u32).is_zero() {
            rest /= factor;
            count += 1;
        }
        count
    });
    let places: usize = twos.max(fives);
    if rest != BigInt::from(1) {
        return fraction.to_string();
    }
    let scaled = (fraction.abs() * whole(10).pow(places as i32)).to_integer();
    let digits = format!("{scaled:0width$}", width = places + 1);
    if digits.len() > MOST_DIGITS {
        return fraction.to_string();
    }
    let (integer, decimals) = digits.split_at(digits.len() - places);
    format!("{}{integer}.{decimals}", if fraction.is_negative() { "-" } else { "" })
}

/// `35%`, or `18/37 (48.65%)` where no decimal is exact.
pub fn percent_text(fraction: &Fraction) -> String {
    let percent = fraction * whole(100);
    match fraction_text(&percent) {
        digits if digits.contains('/') => format!("{fraction} ({:.2}%)", to_f64(&percent)),
        digits => format!("{}%", text::grouped(digits)),
    }
}

/// `above / below` for a positive `below`. Small numbers are reduced far sooner than by [`Fraction::new`].
pub fn ratio(above: BigInt, below: impl Into<BigInt>) -> Fraction {
    let below: BigInt = below.into();
    match above.to_i64().zip(below.to_i64()).filter(|&(above, _)| above != i64::MIN) {
        Some((above, 1)) => whole(above),
        Some((above, below)) => {
            // The library takes a step for each bit of the larger number, so shorten that first.
            let common = num_integer::gcd(above % below, below);
            Fraction::new_raw((above / common).into(), (below / common).into())
        }
        None => match common_factor(&above, &below) {
            Some(common) => Fraction::new_raw(above / &common, below / common),
            None => Fraction::new(above, below),
        },
    }
}

/// The greatest one, if `below` is positive and is a power of two times 128 bits. The ends of
/// an interval have such denominators, from the `f64` of a quantile and the number of runs.
fn common_factor(above: &BigInt, below: &BigInt) -> Option<BigInt> {
    let twos = below.trailing_zeros()?;
    let odd = (below >> twos).to_u128()?;
    let rest = (above.magnitude() % odd).to_u128()?;
    Some(BigInt::from(num_integer::gcd(rest, odd)) << above.trailing_zeros()?.min(twos))
}

/// `fraction / divisor` for a positive `divisor`, as quick as [`ratio`].
pub fn over(fraction: Fraction, divisor: impl Into<BigInt>) -> Fraction {
    let (above, below) = fraction.into_raw();
    ratio(above, below * divisor.into())
}

/// `a + b`, as quick as [`ratio`].
pub fn plus(a: &Fraction, b: &Fraction) -> Fraction {
    ratio(a.numer() * b.denom() + b.numer() * a.denom(), a.denom() * b.denom())
}

/// `a - b`, as quick as [`ratio`].
pub fn minus(a: &Fraction, b: &Fraction) -> Fraction {
    plus(a, &-b)
}

/// `a * b`, as quick as [`ratio`].
pub fn times(a: &Fraction, b: &Fraction) -> Fraction {
    ratio(a.numer() * b.numer(), a.denom() * b.denom())
}

/// The order of `a` and `b`. The library finds it by a chain of divisions.
pub fn compare(a: &Fraction, b: &Fraction) -> Ordering {
    (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Of any size up to well past a machine word, with many factors to cancel.
    fn integer() -> impl Strategy<Value = BigInt> {
        (-360i64..360, 0..70u32, -1i64..2)
            .prop_map(|(factor, shift, nudge)| (BigInt::from(factor) << shift) + nudge)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]
        #[test]
        fn the_quick_operations_give_the_librarys_lowest_terms(
            [a, b, c, d] in [integer(), integer(), integer(), integer()],
        ) {
            let [b, d] = [b, d].map(|below| below.abs().max(1.into()));
            let (x, y) = (Fraction::new(a.clone(), b.clone()), Fraction::new(c, d.clone()));
            prop_assert_eq!(ratio(a, b).into_raw(), x.clone().into_raw());
            prop_assert_eq!(plus(&x, &y).into_raw(), (&x + &y).into_raw());
            prop_assert_eq!(minus(&x, &y).into_raw(), (&x - &y).into_raw());
            prop_assert_eq!(times(&x, &y).into_raw(), (&x * &y).into_raw());
            prop_assert_eq!(compare(&x, &y), x.cmp(&y));
            prop_assert_eq!(over(x.clone(), d.clone()).into_raw(), (x / d).into_raw());
        }
    }

    #[test]
    fn whatever_is_read_can_be_written_and_read_again() {
        let long_decimal = format!("1/{}", BigInt::from(2).pow(3000));
        for typed in ["9e1099", "1e-1099", &long_decimal] {
            let number = parse_number(typed).unwrap();
            assert_eq!(parse_number(&fraction_text(&number)).unwrap(), number);
        }
        for typed in ["15e1100", "1e-1100", "1e-1099%", "1e600/1e-600"] {
            assert!(parse_number(typed).unwrap_err().to_string().contains("1,100 digits"));
        }
    }

    #[test]
    fn reads_numbers_as_people_write_them() {
        let table = [
            ("+007", "7"),
            ("18446744073709551616", "18446744073709551616"),
            ("$1,000", "1000"),
            ("1_000_000", "1000000"),
            ("1 000", "1000"),
            ("1e6", "1000000"),
            ("-$0.05", "-0.05"),
            (".5", "0.5"),
            ("48.65 %", "0.4865"),
            ("36/74", "18/37"),
            ("2.5E-3", "0.0025"),
        ];
        for (typed, exact) in table {
            assert_eq!(fraction_text(&parse_number(typed).unwrap()), exact, "{typed}");
        }
    }

    #[test]
    fn refuses_what_is_ambiguous_or_endless() {
        for typed in ["", ".", "1,5", "0,500", "1.000,50", "1/0", "nan", "1e99999", "--1", "$$1"] {
            assert!(parse_number(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn counts_name_their_limit() {
        assert_eq!(parse_count("1e3", 1, 1000).unwrap(), 1000);
        assert_eq!(
            parse_count("1001", 1, 1000).unwrap_err().message(),
            "1001 is past the limit of 1,000"
        );
        assert_eq!(parse_count("1.5", 1, 9).unwrap_err().message(), "1.5 is not a whole number");
    }
}
