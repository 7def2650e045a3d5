//! The interpreter's arithmetic: one operation, or a pair of them, on whole columns.

use rustc_hash::FxHashSet;

use super::columns::{Columns, Position, VECTOR};
use super::op::Op;
use super::step::{Slot, Step, Work};
use crate::base::lanes::{Column, Cpu, LANES};

/// Does `op` to the first `lanes` of the columns of `step`.
#[inline(always)]
pub fn apply(cpu: Cpu, op: Op, step: &Step, columns: &mut Columns, lanes: usize) {
    let [a, b, c] = step.inputs;
    let inputs = [columns.locate(a), columns.locate(b), columns.locate(c)];
    let (out, all) = (columns.locate(step.out).column, &mut columns.all[..]);
    // Each arm names its operation again, so that its loop is compiled for that one alone.
    macro_rules! a_loop_each {
        ($($name:ident),+) => {
            match op {
                $(Op::$name => each_vector::<{ Op::$name.arity() }>(inputs, out, all, lanes, #[inline(always)] |values| Op::$name.apply(cpu, values)),)+
                _ => each_lane(op, step, columns, lanes),
            }
        };
    }
    a_loop_each! {
        Copy, Floor, Ceil, Round, Sqrt, Add, Subtract, Multiply, Divide, Min, Max, Less, AtMost,
        Equal, Unequal, And, AndNot, Or, Xor, ShiftLeft, Count, MulAdd, Select, SubtractIf,
        SharesBit, Word
    }
}

/// Pairs that often follow each other, and are done in one pass: the first operation, the second,
/// and whether the first one's result is the second one's first input.
macro_rules! pairs {
    ($($number:literal: $first:ident $second:ident $leads:literal),+) => {
        const PAIRS: &[(Op, Op, bool)] = &[$((Op::$first, Op::$second, $leads)),+];

        #[inline(always)]
        pub fn apply_pair(cpu: Cpu, pair: u8, step: &Step, columns: &mut Columns, lanes: usize) {
            let [a, b, c] = step.inputs;
            let inputs = [columns.locate(a), columns.locate(b), columns.locate(c)];
            let (out, all) = (columns.locate(step.out).column, &mut columns.all[..]);
            match pair {
                $($number => each_vector::<3>(inputs, out, all, lanes, #[inline(always)] |[a, b, c]| {
                    let first = Op::$first.apply(cpu, [a, b, a]);
                    Op::$second.apply(cpu, if $leads { [first, c, c] } else { [c, first, c] })
                }),)+
                _ => unreachable!("there is no such pair"),
            }
        }
    };
}

pairs! {
    0: Less And false, 1: AtMost And false, 2: Unequal And false, 3: And Count false,
    4: And Add false, 5: Subtract Max false, 6: Max Min true, 7: Add Min true, 8: Add Max true,
    9: Multiply Round true, 10: Divide Multiply true, 11: Divide Floor true, 12: Min And false,
    13: Min Min false
}

/// `steps` with each pair made one step, where nothing else reads what passes between the two.
pub fn paired(steps: Vec<Step>) -> Vec<Step> {
    let (mut read_later, mut done) = (FxHashSet::default(), Vec::new());
    let mut steps = steps.into_iter().rev().peekable();
    while let Some(mut step) = steps.next() {
        read_later.remove(&step.out);
        if let Some(earlier) = steps.peek()
            && matches!(earlier.out, Slot::Temporary(_))
            && !read_later.contains(&earlier.out)
            && let (Work::Apply(first), Work::Apply(second)) = (earlier.work, step.work)
            && let Some(at) = step.reads().iter().position(|&slot| slot == earlier.out)
            && !step.reads()[at + 1..].contains(&earlier.out)
            && let Some(pair) = PAIRS.iter().position(|&pair| pair == (first, second, at == 0))
        {
            let other = if second.arity() == 1 { earlier.inputs[0] } else { step.inputs[1 - at] };
            step = Step {
                work: Work::Pair(pair as u8),
                inputs: [earlier.inputs[0], earlier.inputs[1], other],
                ..step
            };
            steps.next();
        }
        read_later.extend(step.reads().iter().copied());
        done.push(step);
    }
    done.reverse();
    done
}

/// Puts into the column `out` what `apply` makes of the first `ARITY` of `inputs`. Loads bound its
/// speed, so there is a loop for each set of inputs that are scalars, which holds them in registers.
#[inline(always)]
fn each_vector<const ARITY: usize>(
    inputs: [Position; 3],
    out: usize,
    all: &mut [Column],
    lanes: usize,
    apply: impl Fn([f64; 3]) -> f64,
) {
    let (mut values, mut scalars) = ([[0.0; VECTOR]; 3], 0);
    for index in 0..ARITY {
        if let Position { column, scalar: Some(lane) } = inputs[index] {
            values[index] = [all[column][lane]; VECTOR];
            scalars |= 1 << index;
        }
    }
    macro_rules! a_loop_each {
        ($($set:literal)+) => {$(
            if const { $set < 1 << ARITY } && scalars == $set {
                for vector in 0..lanes.div_ceil(VECTOR).min(LANES / VECTOR) {
                    // All are copied out before any is written, so a result may overwrite an input.
                    for index in 0..ARITY {
                        if $set >> index & 1 == 0 {
                            values[index] = all[inputs[index].column].as_chunks().0[vector];
                        }
                    }
                    let mut results = [0.0; VECTOR];
                    for lane in 0..VECTOR {
                        results[lane] = apply([values[0][lane], values[1][lane], values[2][lane]]);
                    }
                    all[out].as_chunks_mut().0[vector] = results;
                    // Or the compiler vectorises this loop too, behind a thousand instructions of checks.
                    std::hint::black_box(());
                }
                return;
            }
        )+};
    }
    a_loop_each!(0 1 2 3 4 5 6 7);
}

#[inline(never)]
fn each_lane(op: Op, step: &Step, columns: &mut Columns, lanes: usize) {
    for lane in 0..lanes {
        let values = step.inputs.map(|slot| columns.get(slot, lane));
        columns.get_mut(step.out)[lane] = op.apply(Cpu::PORTABLE, values);
    }
}
