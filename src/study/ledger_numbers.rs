//! [`LedgerNumbers`]: a row of the trace, for those who reckon with it.

use crate::base::money::Amount;
use crate::sim::game::{Cells, View};

#[derive(Default)]
pub struct LedgerNumbers {
    /// One for each of the schema's columns, with money in the smallest unit and NaN for text.
    pub cells: Vec<f64>,
    /// The last cell of text, which in a history is the date.
    pub text: String,
}

impl LedgerNumbers {
    /// Takes the day that `lane` has just played.
    pub fn read(&mut self, view: &dyn View, lane: usize) {
        self.cells.clear();
        view.ledger(lane, self);
    }
}

impl Cells for LedgerNumbers {
    fn money(&mut self, amount: &Amount) {
        self.cells.push(amount.to_f64());
    }

    fn count(&mut self, count: &Amount) {
        self.cells.push(count.to_f64());
    }

    fn decimal(&mut self, number: f64) {
        self.cells.push(number);
    }

    fn text(&mut self, text: &str) {
        self.cells.push(f64::NAN);
        text.clone_into(&mut self.text);
    }
}
