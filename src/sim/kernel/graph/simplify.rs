//! Cheaper terms with the same bits. Only which NaN comes out may differ, and nothing can tell that.

use super::{Builder, Id, Mask, Term};
use crate::base::lanes::Cpu;
use crate::sim::kernel::op::{Op, TRUE};
use crate::sim::kernel::range::Range;

impl Builder {
    /// The value of `op` on the `given` inputs, in the cheapest term that is known to give it.
    pub fn apply(&self, op: Op, given: &[Id]) -> Id {
        let input = |index| *given.get(index).unwrap_or(&given[0]);
        let inputs @ [a, b, c] = [input(0), input(1), input(2)];
        let term = Term::Apply(op, inputs);
        if let Some(known) = self.find(&term) {
            return known;
        }
        let constants = {
            let graph = self.graph();
            graph.value(a).and_then(|a| Some([a, graph.value(b)?, graph.value(c)?]))
        };
        if let Some(constants) = constants {
            return self.constant(op.apply(Cpu::PORTABLE, constants));
        }
        let mut range = Range::ANY;
        if self.simplifies {
            if let Some(simpler) = simplified(self, op, inputs) {
                return simpler;
            }
            range = Range::of_result(op, [self.range(a), self.range(b), self.range(c)]);
        }
        if let Some(value) = range.constant() {
            return self.constant(value);
        }
        self.push(term, range, inputs.iter().all(|&id| self.is_daily(id)))
    }
}

fn simplified(g: &Builder, op: Op, inputs: [Id; 3]) -> Option<Id> {
    let [a, b, c] = inputs;
    match op {
        Op::Less | Op::AtMost | Op::Equal | Op::Unequal => comparison(g, op, a, b),
        Op::Not | Op::And | Op::AndNot | Op::Or => logic(g, op, a, b),
        Op::Select => selection(g, a, b, c),
        Op::Floor | Op::Ceil | Op::Round => rounding(g, op, a),
        Op::Scale(above, below) => scaled(g, a, above, below),
        Op::MulAdd => {
            let product = Range::of_result(Op::Multiply, [a, b, b].map(|id| g.range(id)));
            (product.is_zero() && !g.range(c).has_negative_zero).then_some(c)
        }
        Op::Min | Op::Max => extreme(g, op, a, b),
        _ => arithmetic(g, op, a, b),
    }
}

/// The operation that makes `id`, and its inputs.
fn parts(g: &Builder, id: Id) -> Option<(Op, [Id; 3])> {
    match g.term(id) {
        Term::Apply(op, inputs) => Some((op, inputs)),
        _ => None,
    }
}

fn is_constant(g: &Builder, id: Id, value: f64) -> bool {
    g.value(id).map(f64::to_bits) == Some(value.to_bits())
}

fn arithmetic(g: &Builder, op: Op, a: Id, b: Id) -> Option<Id> {
    // Adding a zero changes nothing but a -0.
    let keeps = |x, zero| g.range(zero).is_zero() && !g.range(x).has_negative_zero;
    let has_no_sign = |x| g.range(x).low >= 0.0 && !g.range(x).has_negative_zero;
    match (op, parts(g, a), parts(g, b)) {
        (Op::Negate, Some((Op::Negate, [inner, ..])), _) => Some(inner),
        (Op::Count, ..) if is_constant(g, b, 0.0) => Some(a),
        (Op::Abs, ..) if has_no_sign(a) => Some(a),
        (Op::CopySign, ..) if has_no_sign(a) && has_no_sign(b) && !g.range(b).has_nan => Some(a),
        (Op::Add | Op::Subtract, ..) if keeps(a, b) => Some(a),
        (Op::Subtract, ..) if is_constant(g, b, 0.0) => Some(a),
        (Op::Add, ..) if keeps(b, a) => Some(b),
        (Op::Add, _, Some((Op::Negate, [inner, ..]))) => Some(g.subtract(a, inner)),
        (Op::Add, _, Some((Op::Add, [inner, zero, _])))
            if is_constant(g, zero, 0.0) && keeps(a, zero) =>
        {
            Some(g.add(a, inner))
        }
        // A product that is exact is the same whether it is rounded or not.
        (Op::Add, _, Some((Op::Multiply, [x, y, _])))
            if g.range(b).fits(53) && g.range(x).is_whole && g.range(y).is_whole =>
        {
            Some(g.apply(Op::MulAdd, &[x, y, a]))
        }
        (Op::Subtract, _, Some((Op::Negate, [inner, ..]))) => Some(g.add(a, inner)),
        (Op::Subtract, ..)
            if a == b && g.range(a).magnitude().is_finite() && !g.range(a).has_nan =>
        {
            Some(g.constant(0.0))
        }
        // What a whole number has gained. The 0 turns a -0 into the 0 that the difference gives.
        (Op::Subtract, Some((Op::Add, [first, gain, _])), _)
            if first == b && [a, b, gain].iter().all(|&id| g.range(id).fits(53)) =>
        {
            Some(g.add(gain, 0.0))
        }
        (Op::Multiply | Op::Divide, ..) if is_constant(g, b, 1.0) => Some(a),
        // A flag times a constant.
        (Op::Multiply, Some((Op::Select, [mask, then, zero])), _)
            if is_constant(g, zero, 0.0) && g.value(then).and(g.value(b)).is_some() =>
        {
            Some(g.select(Mask(mask), g.multiply(then, b), g.multiply(zero, b)))
        }
        (Op::Multiply, ..) if is_constant(g, b, -1.0) => Some(g.negate(a)),
        (Op::Multiply, ..) if is_constant(g, b, 2.0) => Some(g.add(a, a)),
        (Op::Multiply, ..) if g.value(a).is_some() => Some(g.multiply(b, a)),
        (Op::Divide, ..) => {
            let is_power_of_two = |x: &f64| x.to_bits() << 12 == 0 && (1e-300..1e300).contains(x);
            g.value(b).filter(is_power_of_two).map(|divisor| g.multiply(a, 1.0 / divisor))
        }
        _ => None,
    }
}

fn extreme(g: &Builder, op: Op, a: Id, b: Id) -> Option<Id> {
    let (x, y) = (g.range(a), g.range(b));
    let (gives_a, gives_b) = match op {
        Op::Min => (x.high <= y.low, x.low >= y.high),
        _ => (x.low >= y.high, x.high <= y.low),
    };
    let is_plain = !x.union(y).has_nan && !x.union(y).has_negative_zero;
    match () {
        _ if gives_b || a == b => Some(b),
        _ => (gives_a && is_plain).then_some(a),
    }
}

fn rounding(g: &Builder, op: Op, a: Id) -> Option<Id> {
    if g.range(a).is_whole {
        return Some(a);
    }
    let (inner, [x, y, _]) = parts(g, a)?;
    match (op, inner, parts(g, x)) {
        // From cents to dollars and back.
        (Op::Round, Op::Multiply, Some((Op::Over(divisor), [units, ..]))) => {
            let factor = g.value(y).map(|times| times / divisor.value());
            let factor =
                factor.filter(|factor| factor.fract() == 0.0 && (1.0..=100.0).contains(factor))?;
            let cents = g.multiply(units, factor);
            g.range(cents).fits(51).then_some(cents)
        }
        (Op::Floor, Op::Add, _) => {
            let is_small =
                g.value(y).is_some_and(|nudge| (0.0..0.5).contains(&nudge) && nudge > 0.0);
            (is_small && g.range(x).is_whole).then(|| g.add(x, 0.0))
        }
        _ => None,
    }
}

/// `floor(a * above / below)` in floating point, where the sizes prove that exact.
///
/// A true product is a multiple of `1 / below`. Half of that step puts it clear of every whole
/// number by more than `f64` errs, while `a * above` stays under 2^50.
fn scaled(g: &Builder, a: Id, above: i64, below: i64) -> Option<Id> {
    const ROOM: f64 = (1u64 << 50) as f64;
    let (size, above, below) = (g.range(a).magnitude(), above as f64, below as f64);
    let widest = above.abs().max(below);
    let quickly = |x: Id, above: f64| {
        let [ratio, nudge] = [above / below, 0.5 / below].map(|number| g.constant(number));
        g.floor(g.apply(Op::MulAdd, &[x, ratio, nudge]))
    };
    if !g.range(a).fits(50) || widest >= ROOM {
        None
    } else if below == 1.0 {
        Some(g.add(g.multiply(a, above), 0.0))
    } else if size * widest < ROOM {
        Some(quickly(a, above))
    } else if below * widest < ROOM && size * above.abs() / below < 4.0 * ROOM {
        let wholes = quickly(a, 1.0);
        let rest = g.assume(g.subtract(a, g.multiply(wholes, below)), 0.0, below);
        Some(g.add(g.multiply(wholes, above), quickly(rest, above)))
    } else {
        None
    }
}

fn comparison(g: &Builder, op: Op, a: Id, b: Id) -> Option<Id> {
    let of_same = (a == b && !g.range(a).has_nan).then_some(matches!(op, Op::AtMost | Op::Equal));
    if let Some(holds) = Range::compare(op, g.range(a), g.range(b)).or(of_same) {
        return Some(g.mask(holds).0);
    }
    let (other, constant, is_second) = match (g.value(a), g.value(b)) {
        (_, Some(constant)) => (a, constant, true),
        (constant, _) => (b, constant?, false),
    };
    let against = |id: Id, constant: f64| {
        let constant = g.constant(constant);
        g.apply(op, &if is_second { [id, constant] } else { [constant, id] })
    };
    match parts(g, other)? {
        _ if constant.is_nan() => Some(g.mask(false).0),
        (Op::Over(_), [whole, ..]) if constant == 0.0 => Some(against(whole, 0.0)),
        (Op::Add, [x, y, _])
            if [g.range(x), g.range(y), Range::of(constant)].iter().all(|range| range.fits(51)) =>
        {
            Some(against(x, constant - g.value(y)?))
        }
        (Op::Select, [mask, then, otherwise]) => {
            let decided = |id| Range::compare(op, g.range(id), Range::of(constant));
            let is_decided = |id| g.value(id).is_some() || is_second && decided(id).is_some();
            (is_decided(then) && is_decided(otherwise)).then(|| {
                g.select(Mask(mask), against(then, constant), against(otherwise, constant))
            })
        }
        _ => None,
    }
}

fn logic(g: &Builder, op: Op, a: Id, b: Id) -> Option<Id> {
    let holds = |id| g.value(id).map(|mask| mask.to_bits() != 0);
    let negated = |id| parts(g, id).filter(|(op, _)| *op == Op::Not).map(|(_, [inner, ..])| inner);
    match (op, holds(a), holds(b)) {
        (Op::Not, ..) => {
            let (inner, [x, y, _]) = parts(g, a)?;
            match inner {
                Op::Not => Some(x),
                _ if g.range(x).has_nan || g.range(y).has_nan => None,
                Op::Less => Some(g.at_most(y, x).0),
                Op::AtMost => Some(g.less(y, x).0),
                Op::Equal => Some(g.unequal(x, y).0),
                Op::Unequal => Some(g.equal(x, y).0),
                _ => None,
            }
        }
        (Op::AndNot, Some(_), _) | (Op::AndNot, _, Some(_)) => {
            Some(g.and(g.not(Mask(a)), Mask(b)).0)
        }
        (Op::AndNot, ..) => (a == b).then(|| g.mask(false).0),
        _ if a == b => Some(a),
        _ if parts(g, a).is_some_and(|(inner, [x, y, _])| inner == op && (x == b || y == b)) => {
            Some(a)
        }
        _ if parts(g, b).is_some_and(|(inner, [x, y, _])| inner == op && (x == a || y == a)) => {
            Some(b)
        }
        (_, Some(holds), _) => Some(if holds == (op == Op::And) { b } else { a }),
        (_, _, Some(holds)) => Some(if holds == (op == Op::And) { a } else { b }),
        (Op::And, ..) => [(a, b), (b, a)]
            .into_iter()
            .find_map(|(x, y)| Some(g.apply(Op::AndNot, &[negated(x)?, y]))),
        _ => None,
    }
}

fn selection(g: &Builder, mask: Id, then: Id, otherwise: Id) -> Option<Id> {
    if let Some(value) = g.value(mask) {
        return Some(if value.to_bits() == 0 { otherwise } else { then });
    }
    let under = |id, side: usize| match parts(g, id) {
        Some((Op::Select, inputs)) if inputs[0] == mask => inputs[side],
        _ => id,
    };
    let (then_given, otherwise_given) = (under(then, 1), under(otherwise, 2));
    match parts(g, mask) {
        _ if then == otherwise => Some(then),
        _ if is_constant(g, then, TRUE) && is_constant(g, otherwise, 0.0) => Some(mask),
        _ if is_constant(g, then, 0.0) && is_constant(g, otherwise, TRUE) => {
            Some(g.not(Mask(mask)).0)
        }
        _ if (then_given, otherwise_given) != (then, otherwise) => {
            Some(g.select(Mask(mask), then_given, otherwise_given))
        }
        Some((Op::Not, [inner, ..])) => Some(g.select(Mask(inner), otherwise, then)),
        _ => None,
    }
}
