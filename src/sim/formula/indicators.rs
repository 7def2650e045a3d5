//! The indicators of traders, made of windows and arithmetic.

use super::number::Number;
use crate::formats::expr::Operator;
use crate::sim::kernel::{Builder, Id, Reduce, Window};

const YESTERDAY: Window = Window { reduce: Reduce::Lag, days: 1 };

/// Whether `a` is above `b` today, and was not yesterday. A side that is NaN crosses nothing.
pub fn crosses_above(g: &Builder, a: Number, b: Number) -> Number {
    let was_not = g.window(YESTERDAY, a.binary(g, Operator::AtMost, b).nearest);
    Number::flag(g, g.and(a.binary(g, Operator::Greater, b).truth(g), g.less(0.0, was_not)))
}

/// The share of the recent moves that were rises, from 0 to 100; 50 where nothing has moved.
pub fn rsi(g: &Builder, x: Id, average: Window) -> Id {
    let change = g.subtract(x, g.window(YESTERDAY, x));
    let [rises, moves] = [g.max(0.0, change), g.abs(change)].map(|it| g.window(average, it));
    g.select(g.equal(moves, 0.0), 50.0, g.multiply(g.divide(rises, moves), 100.0))
}

/// The average of each bar's range, stretched to the close before it.
pub fn atr(g: &Builder, [high, low, close]: [Id; 3], average: Window) -> Id {
    let before = g.window(YESTERDAY, close);
    g.window(average, g.subtract(g.max(high, before), g.min(low, before)))
}

/// `x` as it was on day 1.
pub fn first(g: &Builder, x: Number) -> Number {
    let (is_day_one, kept) = (g.equal(g.day(), 1.0), Window { reduce: Reduce::First, days: 1 });
    x.map(g, |value| g.window(kept, g.select(is_day_one, value, f64::NAN)))
}
