//! Expressions worked out exactly: in machine integers while they fit, else in big fractions.
//!
//! `check` makes a [`Formula`] of an expression and the [`Meaning`] of each name. Its value comes from
//! a `Shortcut` or from the `quick` walk in `Small` numbers, and from `big` where those give up.
//! `bounds` says what it can come to over ranges of values.

mod big;
mod bounds;
mod check;
mod quick;
mod shortcut;
mod small;
#[cfg(test)]
mod tests;

use self::shortcut::Shortcut;
use self::small::Small;
use super::{Function, Operator};
use crate::base::error::{Place, Result};
use crate::base::money::{Amount, Fraction};

/// What a name stands for.
pub enum Meaning {
    /// The value of this number among those that a formula is given.
    Slot(usize),
    Constant(Amount),
}

/// An expression whose names and calls have been checked.
#[derive(Debug)]
pub struct Formula {
    term: ExactTerm,
    shortcut: Option<Shortcut>,
    place: Place,
}

#[derive(Debug)]
enum ExactTerm {
    Slot(usize),
    Small(Small),
    Big(Box<Fraction>),
    Chain(Box<Formula>, Box<[(Operator, Formula)]>),
    Call(Function, Box<[Formula]>),
}

impl Formula {
    /// The value, rounded down.
    #[inline(always)]
    pub fn floor(&self, slots: &[Amount]) -> Result<Amount> {
        match self.quick(slots) {
            Some(value) => Ok(Amount::new(value.floor())),
            None => self.big_floor(slots),
        }
    }

    /// Whether the value is not 0.
    #[inline(always)]
    pub fn holds(&self, slots: &[Amount]) -> Result<bool> {
        match self.quick(slots) {
            Some(value) => Ok(value.holds()),
            None => self.big_holds(slots),
        }
    }

    #[inline(always)]
    fn quick(&self, slots: &[Amount]) -> Option<Small> {
        match self.shortcut {
            Some(shortcut) => shortcut.value(slots).map(Small::whole),
            None => self.small(slots),
        }
    }

    /// Whether it reads a slot that `wanted` picks.
    pub fn reads(&self, wanted: &impl Fn(usize) -> bool) -> bool {
        match &self.term {
            ExactTerm::Slot(slot) => wanted(*slot),
            ExactTerm::Small(_) | ExactTerm::Big(_) => false,
            ExactTerm::Chain(first, rest) => {
                first.reads(wanted) || rest.iter().any(|(_, right)| right.reads(wanted))
            }
            ExactTerm::Call(_, arguments) => {
                arguments.iter().any(|argument| argument.reads(wanted))
            }
        }
    }

    /// How many numbers, names and operations it has.
    pub fn terms(&self) -> u64 {
        1 + match &self.term {
            ExactTerm::Slot(_) | ExactTerm::Small(_) | ExactTerm::Big(_) => 0,
            ExactTerm::Chain(first, rest) => {
                first.terms() + rest.iter().map(|(_, right)| right.terms()).sum::<u64>()
            }
            ExactTerm::Call(_, arguments) => arguments.iter().map(Self::terms).sum(),
        }
    }

    pub fn place(&self) -> &Place {
        &self.place
    }
}

/// The answer of `and` or `or` if its left side settles it, so that the right is not worked out.
#[inline(always)]
fn settled(operator: Operator, left_holds: bool) -> Option<bool> {
    match (operator, left_holds) {
        (Operator::And, false) | (Operator::Or, true) => Some(left_holds),
        _ => None,
    }
}

impl Shortcut {
    /// The shortcut for `term`, if it has such a shape.
    fn of(term: &ExactTerm) -> Option<Self> {
        let (left, operator, right) = match term {
            ExactTerm::Small(value) => return value.as_whole().map(Self::Constant),
            ExactTerm::Chain(left, rest) if rest.len() == 1 => {
                (&left.term, rest[0].0, &rest[0].1.term)
            }
            _ => return None,
        };
        let (slot, number) = match (left, operator, right) {
            (ExactTerm::Slot(slot), _, ExactTerm::Small(number))
            | (ExactTerm::Small(number), Operator::Multiply, ExactTerm::Slot(slot)) => {
                (*slot, number.as_whole()?)
            }
            _ => return None,
        };
        Some(match operator {
            Operator::Multiply => Self::Times(slot, number),
            Operator::Less => Self::Within(slot, i64::MIN, number.checked_sub(1)?),
            Operator::AtMost => Self::Within(slot, i64::MIN, number),
            Operator::Greater => Self::Within(slot, number.checked_add(1)?, i64::MAX),
            Operator::AtLeast => Self::Within(slot, number, i64::MAX),
            Operator::Equal => Self::Within(slot, number, number),
            _ => return None,
        })
    }
}
