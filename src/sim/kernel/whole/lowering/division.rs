//! Quotients, and the ways in which a graph rounds them to whole numbers.

use super::{CENTRE, Lowering};
use crate::sim::kernel::graph::{Id, Term};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::step::WholeOp;
use crate::sim::kernel::whole::linear::{Linear, Obstacle, Result};
use crate::sim::kernel::whole::program::Value;

impl Lowering<'_> {
    pub(super) fn quotient(&self, whole: Id, divisor: f64) -> Result<Linear> {
        if divisor.fract() != 0.0 || !(1.0..=1e12).contains(&divisor) {
            return Err(Obstacle::NotWhole);
        }
        let linear = Linear { over: divisor as i64, ..self.whole(whole)? };
        // Quotients of smaller numbers are all different, and no rounding takes one to a whole number.
        self.require(whole, 1, 50).map(|()| linear)
    }

    /// The ways in which a graph takes a fraction to a whole number, which is `id`.
    pub(super) fn rounded(&mut self, id: Id, op: Op, fraction: Id) -> Result<Linear> {
        let graph = self.graph;
        let is_nudge = |nudge: Id, over: i64| {
            graph.value(nudge).is_some_and(|nudge| (0.0..=0.5 / over as f64).contains(&nudge))
        };
        match (op, graph.term(fraction), self.linear(fraction)) {
            (_, _, Ok(whole @ Linear { over: 1, .. })) => Ok(whole),
            (Op::Floor, _, Ok(exact)) => self.floor(fraction, exact),
            (Op::Ceil, _, Ok(exact)) => self.floor(fraction, exact.moved(exact.over - 1)?),
            (Op::Floor, Term::Apply(Op::Add, [exact, nudge, _]), _)
                if is_nudge(nudge, self.linear(exact)?.over) =>
            {
                self.floor(exact, self.linear(exact)?)
            }
            // As `scaled` in `graph/simplify.rs` writes it.
            (Op::Floor, Term::Apply(Op::MulAdd, [whole, ratio, nudge]), _) => {
                let constants = graph.value(ratio).zip(graph.value(nudge));
                let (ratio, nudge) = constants.ok_or(Obstacle::NotWhole)?;
                let below = (0.5 / nudge).round();
                let above = (ratio * below).round();
                if (above / below, 0.5 / below) != (ratio, nudge) || !(1.0..=1e6).contains(&below) {
                    return Err(Obstacle::NotWhole);
                }
                self.scaled_down(whole, above as i64, below as i64)
            }
            // A word's share of a count, as in a deal.
            (Op::Floor, Term::Apply(Op::Multiply, [share, count, _]), _) => {
                let Linear { value, times, plus, over, .. } = self.linear(share)?;
                let is_count = graph.range(count).fits(15) && graph.range(count).low >= 0.0;
                if (times, plus, over) != (1, CENTRE, 2 * CENTRE) || !is_count {
                    return Err(Obstacle::NotWhole);
                }
                let word = self.program.apply(WholeOp::Xor, value, Value::Constant(i32::MIN));
                let count = self.number(count)?;
                Ok(Linear::of(self.program.share(word, count)))
            }
            (Op::Floor, Term::Apply(Op::Divide, _), _) => {
                let [a, b] = self.sides_of_quotient(fraction)?;
                Ok(Linear::of(self.program.floor_divide(a, b)))
            }
            // From dollars to cents. The error of the product is far below a half.
            (Op::Round, Term::Apply(Op::Multiply, [dollars, factor, _]), _) => {
                let dollars = self.linear(dollars)?;
                let factor =
                    self.whole_constant(factor).filter(|factor| factor % dollars.over == 0);
                let cents = dollars.scaled(factor.ok_or(Obstacle::NotWhole)? / dollars.over)?;
                self.require(id, 1, 48).map(|()| Linear { over: 1, ..cents })
            }
            (.., Err(obstacle)) => Err(obstacle),
            _ => Err(Obstacle::NotWhole),
        }
    }

    /// If `id` is a small whole number over a positive one, as a true count is, those two.
    fn sides_of_quotient(&mut self, id: Id) -> Result<[Value; 2]> {
        let Term::Apply(Op::Divide, [a, b, _]) = self.graph.term(id) else {
            return Err(Obstacle::NotWhole);
        };
        let sides = [self.number(a)?, self.number(b)?];
        let [above, below] = [a, b].map(|side| self.graph.range(side));
        match above.magnitude() + below.high < WholeOp::MOST_DIVIDED {
            _ if below.low < 1.0 => Err(Obstacle::NotWhole),
            true => Ok(sides),
            false => Err(Obstacle::TooLarge(id)),
        }
    }

    /// Such a `quotient` and a `constant` of whole quarters, both times a number that makes them whole.
    pub(super) fn cross_multiplied(&mut self, quotient: Id, constant: f64) -> Result<[Value; 2]> {
        const LARGEST: f64 = 127.0;
        let is_fit =
            |&scale: &f64| (constant * scale).fract() == 0.0 && (constant * scale).abs() <= LARGEST;
        let scale = [1.0, 2.0, 4.0].into_iter().find(is_fit).ok_or(Obstacle::NotWhole)?;
        let [a, b] = self.sides_of_quotient(quotient)?;
        Ok([(a, scale), (b, constant * scale)].map(|(side, factor)| {
            self.program.apply(WholeOp::Multiply, side, Value::Constant(factor as i32))
        }))
    }

    /// The floor of `whole * above / below`.
    pub(super) fn scaled_down(&mut self, whole: Id, above: i64, below: i64) -> Result<Linear> {
        let fraction = Linear { over: below, ..self.whole(whole)?.scaled(above)? };
        self.require(whole, above.saturating_abs().max(below), 46)?;
        let size = self.graph.range(whole).magnitude() * above.abs() as f64;
        self.divided(fraction, size).ok_or(Obstacle::TooLarge(whole))
    }

    /// The floor of `fraction`, which is within 1 of the value `id`.
    fn floor(&mut self, id: Id, fraction: Linear) -> Result<Linear> {
        let size = (self.graph.range(id).magnitude() + 1.0) * fraction.over as f64;
        self.divided(fraction, size).ok_or(Obstacle::TooLarge(id))
    }

    /// The floor of a `fraction` whose numerator has at most that `size`.
    fn divided(&mut self, fraction: Linear, size: f64) -> Option<Linear> {
        let Linear { times, plus, over, .. } = fraction;
        if times % over == 0 {
            return Some(Linear {
                times: times / over,
                plus: plus.div_euclid(over),
                over: 1,
                ..fraction
            });
        }
        (size + (over as f64) < WholeOp::MOST_DIVIDED).then(|| {
            let numerator = self.program.numerator(fraction);
            Linear::of(self.program.floor_divide(numerator, Value::Constant(over as i32)))
        })
    }
}
