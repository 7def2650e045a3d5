//! The indicators of traders, made of windows and arithmetic.

use super::number::Number;
use crate::formats::expr::Operator;
use crate::sim::kernel::{Builder, Id, Reduce, Window};

const PREVIOUS: Window = Window::new(Reduce::Previous, 1);

/// Whether `a` is above `b` today, and was not on the last day on which both were numbers.
pub fn crosses_above(g: &Builder, a: Number, b: Number) -> Number {
    let [is_above, is_not] =
        [Operator::Greater, Operator::AtMost].map(|order| a.binary(g, order, b).truth(g));
    let side = g.select(is_not, 0.0, g.select(is_above, 1.0, f64::NAN));
    Number::flag(g, g.and(is_above, g.equal(g.window(PREVIOUS, side), 0.0)))
}

/// The share of the recent moves that were rises, from 0 to 100; 50 where nothing has moved.
pub fn rsi(g: &Builder, x: Id, average: Window) -> Id {
    let change = g.subtract(x, g.window(PREVIOUS, x));
    let [rises, moves] = [g.max(0.0, change), g.abs(change)].map(|moves| g.window(average, moves));
    g.select(g.equal(moves, 0.0), 50.0, g.multiply(g.divide(rises, moves), 100.0))
}

/// The average of each bar's range, stretched to the close before it.
pub fn atr(g: &Builder, [high, low, close]: [Id; 3], average: Window) -> Id {
    let before = g.window(PREVIOUS, close);
    g.window(average, g.subtract(g.max(high, before), g.min(low, before)))
}

/// `x` as it was on day 1, or on the first later day on which it was a number.
pub fn first(g: &Builder, x: Number) -> Number {
    let (has_begun, kept) = (g.at_most(1.0, g.day()), Window::new(Reduce::First, 1));
    x.map(g, |value| g.window(kept, g.select(has_begun, value, f64::NAN)))
}
