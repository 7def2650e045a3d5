//! What a strategy wants done today, for a whole tile.

use crate::base::lanes::Column;

/// The amount that stands for `max`: as many as the rules allow.
pub const MOST: f64 = f64::MAX;

/// Which of the game's choices each lane picks.
#[derive(Clone, Copy)]
pub enum Choice<'a> {
    Same(usize),
    /// An index for each lane.
    Each(&'a Column),
}

/// In a live lane every amount is one that its action allows. Other lanes may hold anything.
#[derive(Clone, Copy)]
pub struct Orders<'a> {
    pub columns: &'a [Column],
    /// For each of the game's actions, which of `columns` holds its amounts.
    pub actions: &'a [usize],
    pub choice: Choice<'a>,
    /// 1 in the lanes that quit in place of acting, else 0.
    pub quit: Option<&'a Column>,
}

impl<'a> Orders<'a> {
    /// The amounts of the game's action number `action`: dollars, or a count not yet rounded down.
    #[inline(always)]
    pub fn amounts(&self, action: usize) -> &'a Column {
        &self.columns[self.actions[action]]
    }
}
