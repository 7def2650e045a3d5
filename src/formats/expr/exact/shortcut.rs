//! The commonest shapes of formula, which need no walk of the tree and no fractions.

use crate::base::money::Amount;

#[derive(Clone, Copy, Debug)]
pub enum Shortcut {
    Constant(i64),
    /// A slot times a whole number.
    Times(usize, i64),
    /// Whether a slot is from one whole number to another.
    Within(usize, i64, i64),
}

impl Shortcut {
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
