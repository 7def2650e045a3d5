//! [`Bracket`]: a value that is known exactly, or only to lie between two numbers.
//!
//! A ledger may show a continuous draw to a few decimals. Whatever is made of it is then known only
//! roughly too, and the arithmetic here never rules out a value that the true draw could give.

use crate::base::lanes::Cpu;
use crate::sim::kernel::{Op, TRUE};

/// It is exact if its ends have the same bits, and then it may also be NaN or a mask.
#[derive(Clone, Copy, Debug)]
pub struct Bracket {
    pub low: f64,
    pub high: f64,
}

impl Bracket {
    /// Any number, NaN, or either mask.
    pub const UNKNOWN: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub const fn exactly(value: f64) -> Self {
        Self { low: value, high: value }
    }

    /// From `low` to `high`. Unless they are the same, an end that is not finite leaves it unknown.
    pub fn between(low: f64, high: f64) -> Self {
        let bracket = Self { low, high };
        if bracket.is_exact() || bracket.is_finite() { bracket } else { Self::UNKNOWN }
    }

    pub fn is_exact(self) -> bool {
        self.low.to_bits() == self.high.to_bits()
    }

    fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    fn is_unknown(self) -> bool {
        !self.is_exact() && !self.is_finite()
    }

    /// Whether a mask holds, if that is known.
    pub fn holds(self) -> Option<bool> {
        self.is_exact().then_some(self.low.to_bits() != 0)
    }

    /// Whether the two may be the same value. Here NaN is the same as NaN.
    pub fn meets(self, other: Self) -> bool {
        self.is_unknown()
            || other.is_unknown()
            || self.low.is_nan() && other.low.is_nan()
            || self.low <= other.high && other.low <= self.high
    }

    /// What is left of it, once it is known to lie in an `other` that it meets.
    pub fn within(self, other: Self) -> Self {
        match (self.is_exact(), other.is_exact()) {
            (true, _) => self,
            (_, true) => other,
            _ => Self::between(self.low.max(other.low), self.high.min(other.high)),
        }
    }

    /// The number in it that has the fewest decimals.
    pub fn plainest(self) -> f64 {
        let middle = self.low.midpoint(self.high);
        let mut rounded = (0..17).flat_map(|decimals| format!("{middle:.decimals$}").parse());
        rounded.find(|number| (self.low..=self.high).contains(number)).unwrap_or(self.low) + 0.0
    }

    /// A value that is this one or the `other`.
    fn or(self, other: Self) -> Self {
        match self.is_exact() && other.is_exact() && self.low.to_bits() == other.low.to_bits() {
            true => self,
            false if !self.is_finite() || !other.is_finite() => Self::UNKNOWN,
            false => Self { low: self.low.min(other.low), high: self.high.max(other.high) },
        }
    }

    /// All that `op` may make of `inputs`, of which those that it does not use repeat the first.
    pub fn apply(op: Op, inputs: [Self; 3]) -> Self {
        let [a, b, c] = inputs;
        let at_corner = |corner: usize| {
            let end = |at: usize| [inputs[at].low, inputs[at].high][corner >> at & 1];
            Self::exactly(op.apply(Cpu::PORTABLE, [end(0), end(1), end(2)]))
        };
        if inputs.iter().all(|input| input.is_exact()) {
            return at_corner(0);
        }
        match (op, a.holds(), b.holds()) {
            (Op::Select, Some(holds), _) => [c, b][usize::from(holds)],
            (Op::Select, None, _) => b.or(c),
            (Op::And, Some(false), _)
            | (Op::AndNot, Some(true), _)
            | (Op::And | Op::AndNot, _, Some(false)) => Self::exactly(0.0),
            (Op::Or, Some(true), _) | (Op::Or, _, Some(true)) => Self::exactly(TRUE),
            _ if inputs.iter().any(|input| input.is_unknown()) => Self::UNKNOWN,
            (Op::Abs, ..) if a.low < 0.0 && a.high > 0.0 => Self::between(0.0, a.high.max(-a.low)),
            (Op::CopySign, ..) if !has_extremes_at_corners(op, a, b) => {
                let size = a.high.max(-a.low);
                Self::between(-size, size)
            }
            _ if !has_extremes_at_corners(op, a, b) => Self::UNKNOWN,
            _ => (1..1 << op.arity()).map(at_corner).fold(at_corner(0), Self::or),
        }
    }
}

/// Whether `op` only rises or only falls with each input, while they keep within `a` and `b`.
fn has_extremes_at_corners(op: Op, a: Bracket, b: Bracket) -> bool {
    use Op::*;
    let keeps_sign = |input: Bracket| input.is_exact() || input.low > 0.0 || input.high < 0.0;
    match op {
        Copy | Negate | Floor | Ceil | Round | Sqrt | Exp | Ln | Over(_) | Scale(..) => true,
        Add | Subtract | Multiply | MulAdd | Min | Max | Less | AtMost => true,
        Abs => a.low >= 0.0 || a.high <= 0.0,
        Divide => keeps_sign(b),
        CopySign => (a.low >= 0.0 || a.high <= 0.0) && keeps_sign(b),
        Pow => a.low > 0.0 || keeps_sign(a) && b.is_exact(),
        Equal | Unequal => !a.meets(b),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A number, and a bracket that holds it.
    fn number() -> impl Strategy<Value = (f64, Bracket)> {
        let margin = || prop::sample::select(vec![0.0, 0.0, 0.25, 1.0, 3.0]);
        (-12..12, margin(), margin()).prop_map(|(quarters, below, above)| {
            let value = f64::from(quarters) / 4.0;
            (value, Bracket::between(value - below, value + above))
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]
        #[test]
        fn no_true_result_is_ruled_out((a, around_a) in number(), (b, around_b) in number()) {
            use Op::*;
            let unary = [Negate, Abs, Floor, Ceil, Round, Sqrt, Exp, Ln, InSet(0b101)];
            let binary = [Add, Subtract, Multiply, Divide, Min, Max, CopySign, Pow];
            for op in unary.into_iter().chain(binary).chain([Less, AtMost, Equal, Unequal]) {
                let (b, around_b) = if op.arity() == 1 { (a, around_a) } else { (b, around_b) };
                let truth = Bracket::exactly(op.apply(Cpu::PORTABLE, [a, b, a]));
                let result = Bracket::apply(op, [around_a, around_b, around_a]);
                prop_assert!(result.meets(truth), "{op:?} gives {result:?}, not {truth:?}");
            }
        }
    }

    #[test]
    fn a_comparison_is_open_only_where_the_brackets_meet() {
        let (roll, win, loss) =
            (Bracket::between(0.45, 0.55), Bracket::exactly(1.0), Bracket::exactly(-1.0));
        let pays = |chance: f64| {
            let wins = Bracket::apply(Op::Less, [roll, Bracket::exactly(chance), roll]);
            let pays = Bracket::apply(Op::Select, [wins, win, loss]);
            [pays.low, pays.high]
        };
        assert_eq!([0.4, 0.5, 0.6].map(pays), [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]);
    }
}
