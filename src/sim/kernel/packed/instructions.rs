//! Each operation on whole numbers, in the instructions that pairs of integers have.

use crate::sim::kernel::op::{HalfOp, Op};
use crate::sim::kernel::{Builder, Id, Term};

/// `floor(word * sides / 2^32)`. The product is taken 16 bits at a time, so that it fits.
pub fn roll(g: &Builder, centred: Id, sides: f64) -> Id {
    let with = |op, x, number: f64| g.apply(op, &[x, constant(g, number)]);
    let upper = |x| with(Op::Halves(HalfOp::ShiftRight), x, 16.0);
    let word = with(Op::Xor, centred, i32::MIN.into());
    let [high, low] = [upper(word), with(Op::And, word, 65_535.0)]
        .map(|part| with(Op::Halves(HalfOp::Multiply), part, sides));
    upper(g.apply(Op::Halves(HalfOp::Add), &[high, upper(low)]))
}

/// In both halves of a lane.
pub fn constant(g: &Builder, value: f64) -> Id {
    let half = u64::from(if value.is_nan() { u32::MAX } else { value as i32 as u32 });
    g.constant(f64::from_bits(half << 32 | half))
}

/// `op` in the instructions that pairs have. `fixed` holds the first two inputs if they are constants.
pub fn in_pairs(g: &Builder, op: Op, [a, b, c]: [Id; 3], fixed: [Option<f64>; 2]) -> Id {
    let halves = |op, x, y| g.apply(Op::Halves(op), &[x, y]);
    let (zero, not) = (constant(g, 0.0), |mask| g.apply(Op::Not, &[mask]));
    let inverse = |mask| match g.term(mask) {
        Term::Apply(Op::Not, [inverse, ..]) => Some(inverse),
        _ => None,
    };
    let fixed = fixed.map(|it| it.filter(|it| it.abs() < i32::MAX.into()));
    match (op, fixed, inverse(a), inverse(b)) {
        (Op::Copy, ..) => a,
        (Op::Negate, ..) => halves(HalfOp::Subtract, zero, a),
        (Op::Abs, ..) => halves(HalfOp::Max, a, halves(HalfOp::Subtract, zero, a)),
        (Op::Add, ..) => halves(HalfOp::Add, a, b),
        (Op::Subtract | Op::Count, ..) => halves(HalfOp::Subtract, a, b),
        (Op::Multiply, ..) => halves(HalfOp::Multiply, a, b),
        (Op::MulAdd, ..) => halves(HalfOp::Add, halves(HalfOp::Multiply, a, b), c),
        (Op::InSet(set), ..) => {
            let of = |word: u64, place| {
                halves(HalfOp::ShiftRight, constant(g, (word as i32).into()), place)
            };
            let later = halves(HalfOp::Subtract, a, constant(g, 32.0));
            let bits = g.apply(Op::Or, &[of(set, a), of(set << 1 >> 33, later)]);
            halves(HalfOp::Subtract, zero, g.apply(Op::And, &[bits, constant(g, 1.0)]))
        }
        (Op::Min, ..) => halves(HalfOp::Min, a, b),
        (Op::Max, ..) => halves(HalfOp::Max, a, b),
        (Op::Less, ..) => halves(HalfOp::Greater, b, a),
        (Op::AtMost, [Some(a), _], ..) => halves(HalfOp::Greater, b, constant(g, a - 1.0)),
        (Op::AtMost, [_, Some(b)], ..) => halves(HalfOp::Greater, constant(g, b + 1.0), a),
        (Op::AtMost, ..) => not(halves(HalfOp::Greater, a, b)),
        (Op::Equal, ..) => halves(HalfOp::Equal, a, b),
        (Op::Unequal, ..) => not(halves(HalfOp::Equal, a, b)),
        (Op::Not, _, Some(inverse), _) => inverse,
        (Op::And, _, Some(inverse), _) => g.apply(Op::AndNot, &[inverse, b]),
        (Op::And, _, _, Some(inverse)) => g.apply(Op::AndNot, &[inverse, a]),
        (Op::Select, _, Some(inverse), _) => in_pairs(g, op, [inverse, c, b], [None; 2]),
        (Op::Select, ..) if c == zero => g.apply(Op::And, &[a, b]),
        (Op::Select, ..) if b == zero => g.apply(Op::AndNot, &[a, c]),
        // A blend would go by one sign for both halves.
        (Op::Select, ..) => {
            g.apply(Op::Xor, &[g.apply(Op::And, &[a, g.apply(Op::Xor, &[b, c])]), c])
        }
        _ => g.apply(op, &[a, b][..op.arity()]),
    }
}
