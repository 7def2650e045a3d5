//! A run's position, as the row of numbers that events read and change.

use std::ops::{Index, IndexMut};

use super::terms::Prices;
use crate::base::money::Amount;
use crate::sim::game::{OWN_COLUMNS, View};

pub const CASH: usize = 0;
/// Up to date only while an event that reads it is worked out.
pub const WORTH: usize = 1;
pub const DAY: usize = 2;
/// From here on, a slot is also the table's column of that number.
pub const REAL_ESTATE: usize = OWN_COLUMNS;
pub const GOLD: usize = REAL_ESTATE + 1;
/// The payments still to be made.
pub const LOAN_LEFT: usize = GOLD + 1;
/// 1 once real estate has been bought today.
pub const BOUGHT: usize = LOAN_LEFT + 1;
/// The first of the rates.
pub const RATES: usize = BOUGHT + 1;

/// The slots that strategies read and the trace shows.
pub const HOLDINGS: [(&str, usize); 3] =
    [("real_estate", REAL_ESTATE), ("gold", GOLD), ("loan_left", LOAN_LEFT)];

#[derive(Clone, Debug)]
pub struct State(pub Box<[Amount]>);

impl State {
    /// The position that `view` shows in a `lane`, without the rates.
    pub fn seen(view: &dyn View, lane: usize) -> Self {
        Self((0..RATES).map(|column| view.exact(lane, column)).collect())
    }

    #[inline]
    pub fn worth(&self, prices: &Prices) -> Amount {
        let mut worth = self[CASH].clone();
        if !self[REAL_ESTATE].is_zero() {
            worth += &(&self[REAL_ESTATE] * &prices.real_estate_sale);
        }
        if !self[GOLD].is_zero() {
            worth += &(&self[GOLD] * &prices.gold_sale);
        }
        if !self[LOAN_LEFT].is_zero() {
            worth += &prices.loan_refund;
        }
        worth
    }

    /// All that tells two positions on one day apart, but for the cash.
    pub fn holdings(&self) -> &[Amount] {
        &self.0[REAL_ESTATE..]
    }
}

impl Index<usize> for State {
    type Output = Amount;

    #[inline(always)]
    fn index(&self, slot: usize) -> &Amount {
        &self.0[slot]
    }
}

impl IndexMut<usize> for State {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut Amount {
        &mut self.0[slot]
    }
}
