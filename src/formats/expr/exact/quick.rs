//! Working out a formula in [`Small`] numbers, which gives up where they would overflow.

use super::small::Small;
use super::{ExactTerm, Formula, Function, settled};
use crate::base::money::Amount;
use crate::formats::expr::Operator;

impl Formula {
    #[inline(always)]
    pub(super) fn small(&self, slots: &[Amount]) -> Option<Small> {
        match &self.term {
            ExactTerm::Slot(slot) => slots[*slot].to_i64().map(Small::whole),
            ExactTerm::Small(value) => Some(*value),
            ExactTerm::Big(_) => None,
            ExactTerm::Chain(first, rest) => chain(first, rest, slots),
            ExactTerm::Call(function, arguments) => call(*function, arguments, slots),
        }
    }
}

fn chain(first: &Formula, rest: &[(Operator, Formula)], slots: &[Amount]) -> Option<Small> {
    let mut value = first.small(slots)?;
    for (operator, right) in rest {
        if let Some(holds) = settled(*operator, value.holds()) {
            return Some(Small::flag(holds));
        }
        value = value.combine(*operator, right.small(slots)?)?;
    }
    Some(value)
}

fn call(function: Function, arguments: &[Formula], slots: &[Amount]) -> Option<Small> {
    let (first, rest) = arguments.split_first()?;
    let first = first.small(slots)?;
    if rest.is_empty() { first.apply(function) } else { call_of_many(function, first, rest, slots) }
}

#[inline(never)]
fn call_of_many(
    function: Function,
    first: Small,
    rest: &[Formula],
    slots: &[Amount],
) -> Option<Small> {
    let mut values = rest.iter().map(|argument| argument.small(slots));
    match function {
        Function::If => rest[usize::from(!first.holds())].small(slots),
        Function::Min => values.try_fold(first, |least, value| Some(least.min(value?))),
        Function::Max => values.try_fold(first, |most, value| Some(most.max(value?))),
        Function::Pow => {
            let exponent = u32::try_from(values.next()??.as_whole()?).ok()?;
            Small::new(first.above.checked_pow(exponent)?, first.below.get().checked_pow(exponent)?)
        }
        Function::OnlyDigits => {
            let mut allowed = [false; 10];
            for digit in values {
                *allowed.get_mut(usize::try_from(digit?.as_whole()?).ok()?)? = true;
            }
            let number = first.as_whole()?.unsigned_abs();
            let mut heads = std::iter::successors(Some(number), |n| (*n >= 10).then_some(n / 10));
            Some(Small::flag(heads.all(|head| allowed[(head % 10) as usize])))
        }
        _ => None,
    }
}
