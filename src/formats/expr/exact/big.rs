//! The sure way to a value, in big fractions. This is what a formula means.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{ExactTerm, Formula, Function, settled};
use crate::base::error::{Error, Result};
use crate::base::money::{Amount, Fraction, whole};
use crate::formats::expr::Operator;

/// A little over 10^4000: room for the fourth power of any balance, and quick to work with.
const MOST_BITS: u64 = 13_300;

/// The decimals of a square root that is not a fraction.
const ROOT_DECIMALS: u32 = 40;

impl Formula {
    #[cold]
    pub(super) fn big_floor(&self, slots: &[Amount]) -> Result<Amount> {
        Ok(self.big(slots)?.floor().to_integer().into())
    }

    #[cold]
    pub(super) fn big_holds(&self, slots: &[Amount]) -> Result<bool> {
        Ok(!self.big(slots)?.is_zero())
    }

    pub(super) fn big(&self, slots: &[Amount]) -> Result<Fraction> {
        let value = match &self.term {
            ExactTerm::Slot(slot) => Ok(whole(slots[*slot].to_big())),
            ExactTerm::Small(value) => Ok(value.to_fraction()),
            ExactTerm::Big(value) => Ok((**value).clone()),
            ExactTerm::Chain(first, rest) => chain(first, rest, slots),
            ExactTerm::Call(function, arguments) => {
                call(*function, arguments, slots).and_then(bounded)
            }
        };
        value.map_err(|error| error.at(&self.place))
    }
}

fn bits(value: &Fraction) -> u64 {
    value.numer().bits().max(value.denom().bits())
}

fn bounded(value: Fraction) -> Result<Fraction> {
    if bits(&value) > MOST_BITS { Err(too_long()) } else { Ok(value) }
}

fn too_long() -> Error {
    Error::input("this number is past the limit of 4,000 digits")
        .help("use a smaller power, or round along the way with floor()")
}

fn by_zero() -> Error {
    Error::input("division by zero").help("guard it, as in if(b == 0, 0, a / b)")
}

fn flag(holds: bool) -> Fraction {
    whole(u8::from(holds))
}

fn chain(first: &Formula, rest: &[(Operator, Formula)], slots: &[Amount]) -> Result<Fraction> {
    let mut value = first.big(slots)?;
    for (operator, right) in rest {
        if let Some(holds) = settled(*operator, !value.is_zero()) {
            return Ok(flag(holds));
        }
        let combined = combine(value, *operator, right.big(slots)?);
        value = bounded(combined.map_err(|error| error.at(&right.place))?)?;
    }
    Ok(value)
}

fn combine(a: Fraction, operator: Operator, b: Fraction) -> Result<Fraction> {
    Ok(match operator {
        Operator::Divide | Operator::Remainder if b.is_zero() => return Err(by_zero()),
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::Remainder => &a - (&a / &b).floor() * b,
        Operator::Less => flag(a < b),
        Operator::AtMost => flag(a <= b),
        Operator::Greater => flag(a > b),
        Operator::AtLeast => flag(a >= b),
        Operator::Equal => flag(a == b),
        Operator::Unequal => flag(a != b),
        Operator::And | Operator::Or => flag(!b.is_zero()),
    })
}

fn call(function: Function, arguments: &[Formula], slots: &[Amount]) -> Result<Fraction> {
    let first = arguments[0].big(slots)?;
    let mut rest = arguments[1..].iter().map(|argument| argument.big(slots));
    match function {
        Function::Negate => Ok(-first),
        Function::Not => Ok(flag(first.is_zero())),
        Function::If => arguments[1 + usize::from(first.is_zero())].big(slots),
        Function::Min => rest.try_fold(first, |least, value| Ok(least.min(value?))),
        Function::Max => rest.try_fold(first, |most, value| Ok(most.max(value?))),
        Function::Abs => Ok(first.abs()),
        Function::Floor => Ok(first.floor()),
        Function::Ceil => Ok(first.ceil()),
        Function::Round => Ok(first.round()),
        Function::Sqrt => square_root(&first),
        Function::Pow => power(&first, &arguments[1].big(slots)?),
        Function::OnlyDigits => only_digits(&first, &rest.collect::<Result<Vec<_>>>()?),
        _ => unreachable!("{function:?} is not of this dialect"),
    }
}

fn square_root(value: &Fraction) -> Result<Fraction> {
    if value.is_negative() {
        return Err(Error::input("a negative number has no square root")
            .help("guard it, as in sqrt(max(a, 0))"));
    }
    let scale = BigInt::from(10).pow(ROOT_DECIMALS);
    let root = (value.numer() * value.denom() * &scale * &scale).sqrt();
    Ok(Fraction::new(root, value.denom() * scale))
}

fn power(base: &Fraction, exponent: &Fraction) -> Result<Fraction> {
    if !exponent.is_integer() {
        return Err(Error::input("only a whole power can be worked out exactly")
            .help("round the exponent with floor(), or use sqrt()"));
    }
    if base.is_zero() && exponent.is_negative() {
        return Err(by_zero());
    }
    // A power is refused before it is worked out, since that could take for ever.
    let fits = |exponent: &i32| {
        u64::from(exponent.unsigned_abs()) * bits(base).saturating_sub(1) <= MOST_BITS
    };
    Ok(base.pow(exponent.to_integer().to_i32().filter(fits).ok_or_else(too_long)?))
}

fn only_digits(number: &Fraction, allowed: &[Fraction]) -> Result<Fraction> {
    let is_digit = |value: &Fraction| (0..10).any(|digit| *value == whole(digit));
    if !number.is_integer() || !allowed.iter().all(is_digit) {
        return Err(Error::input("`only_digits` takes a whole number, then digits from 0 to 9")
            .help("write only_digits(day, 2, 3, 5, 7)"));
    }
    let (_, digits) = number.numer().to_radix_le(10);
    Ok(flag(digits.into_iter().all(|digit| allowed.contains(&whole(digit)))))
}
