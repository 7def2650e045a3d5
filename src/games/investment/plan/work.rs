//! [`WorkLeft`]: the count that ends a search at the same point on every machine.

/// The work between two reports.
pub const STRETCH: u64 = 1 << 16;

/// The work that is left, in units of about one event on small numbers.
pub struct WorkLeft<'a> {
    pub left: u64,
    /// Asked after each stretch. If it says no, the work counts as spent.
    pub goes_on: &'a dyn Fn() -> bool,
}

impl WorkLeft<'_> {
    pub fn spend(&mut self, units: u64) {
        let left = self.left.saturating_sub(units);
        let goes_on = (left / STRETCH..self.left / STRETCH).all(|_| (self.goes_on)());
        self.left = if goes_on { left } else { 0 };
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }
}
