//! A [`Window`] as plain states of a graph, for whoever must be able to compare the pasts of two runs.

use super::graph::{Builder, Id};
use super::window::{Reduce, Window};

impl Window {
    /// The states that stand for it. They start as NaN.
    pub fn remembered(self) -> usize {
        match self.reduce {
            Reduce::Sum | Reduce::Highest | Reduce::Lowest | Reduce::Stdev => {
                self.days as usize - 1
            }
            _ => self.rows(),
        }
    }

    /// Gives its result, and changes the values of those states from the `past` to the evening's.
    pub fn step(self, g: &Builder, today: Id, past: &mut [Id]) -> Id {
        let (days, old) = (f64::from(self.days), past.to_vec());
        let unless_nan =
            |value, then: Id, otherwise: Id| g.select(g.equal(value, value), then, otherwise);
        let all = [&old[..], &[today]].concat();
        let joined = |join: &dyn Fn(Id, Id) -> Id| {
            all[1..].iter().fold(all[0], |older, &newer| join(older, newer))
        };
        let result = match self.reduce {
            Reduce::Lag => old[0],
            Reduce::Sum => joined(&|older, newer| g.add(older, newer)),
            Reduce::Highest => joined(&|older, newer| g.highest(older, newer)),
            Reduce::Lowest => joined(&|older, newer| g.lowest(older, newer)),
            Reduce::Stdev => deviation(g, &all),
            Reduce::Previous => {
                past[0] = unless_nan(today, today, old[0]);
                return old[0];
            }
            Reduce::First => {
                past[0] = unless_nan(old[0], old[0], today);
                return past[0];
            }
            Reduce::Ema => {
                let moved =
                    g.add(old[0], g.multiply(2.0 / (days + 1.0), g.subtract(today, old[0])));
                past[0] = unless_nan(today, unless_nan(old[0], moved, today), old[0]);
                return past[0];
            }
            Reduce::Wilder => {
                let counted = unless_nan(old[0], g.min(g.add(old[1], 1.0), days), g.constant(1.0));
                let moved = g.add(old[0], g.divide(g.subtract(today, old[0]), counted));
                past[0] = unless_nan(today, unless_nan(old[0], moved, today), old[0]);
                past[1] = unless_nan(today, counted, old[1]);
                return g.select(g.less(past[1], days), f64::NAN, past[0]);
            }
        };
        past.copy_from_slice(&all[1..]);
        result
    }
}

/// By Welford's method, which gives exactly 0 for values that are all alike.
fn deviation(g: &Builder, values: &[Id]) -> Id {
    let (mut mean, mut squares) = (values[0], g.constant(0.0));
    for (before, &value) in (1..).map(f64::from).zip(&values[1..]) {
        let gap = g.subtract(value, mean);
        mean = g.add(mean, g.multiply(gap, 1.0 / (before + 1.0)));
        squares = g.add(squares, g.multiply(g.multiply(gap, gap), before / (before + 1.0)));
    }
    g.apply(super::op::Op::Sqrt, &[g.divide(squares, (values.len() - 1) as f64)])
}
