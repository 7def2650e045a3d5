//! The commonest shapes of formula, which need no walk of the tree and no fractions.

use super::Term;
use crate::base::money::Amount;
use crate::formats::expr::Operator;

#[derive(Clone, Copy, Debug)]
pub enum Shortcut {
    Constant(i64),
    /// A slot times a whole number.
    Times(usize, i64),
    /// Whether a slot is from one whole number to another.
    Within(usize, i64, i64),
}

impl Shortcut {
    pub(super) fn of(term: &Term) -> Option<Self> {
        let (left, operator, right) = match term {
            Term::Small(value) => return value.as_whole().map(Self::Constant),
            Term::Chain(left, rest) if rest.len() == 1 => (&left.term, rest[0].0, &rest[0].1.term),
            _ => return None,
        };
        let (slot, number) = match (left, operator, right) {
            (Term::Slot(slot), _, Term::Small(number))
            | (Term::Small(number), Operator::Multiply, Term::Slot(slot)) => {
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

    #[inline(always)]
    pub fn value(self, slots: &[Amount]) -> Option<i64> {
        match self {
            Self::Constant(value) => Some(value),
            Self::Times(slot, factor) => slots[slot].to_i64()?.checked_mul(factor),
            Self::Within(slot, low, high) => {
                Some((low..=high).contains(&slots[slot].to_i64()?).into())
            }
        }
    }
}
