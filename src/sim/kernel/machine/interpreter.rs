//! The reference evaluator: one operation at a time, on a whole column.

use rustc_hash::FxHashSet;

use super::columns::{Columns, GROUP, Groups, VECTOR};
use super::daily::Daily;
use crate::base::lanes::{Column, Cpu, LANES};
use crate::base::luck::{TileLuck, WORDS};
use crate::sim::kernel::compile::Kernel;
use crate::sim::kernel::op::Op;
use crate::sim::kernel::schedule::{Slot, Step, Work};

/// One day of one tile.
pub struct Interpreter<'a> {
    pub kernel: &'a Kernel,
    pub columns: &'a mut Columns,
    pub daily: &'a Daily,
    pub luck: &'a mut Option<TileLuck>,
    /// The rows of the tile's windows, and how far apart they start.
    pub windows: (&'a mut [f64], usize),
    pub day: i64,
    pub tile: usize,
    pub runs: &'a [u64],
}

impl Interpreter<'_> {
    pub fn run(mut self, steps: &[Step]) {
        self.kernel.path.run(
            #[inline(always)]
            |cpu| {
                for step in steps {
                    self.step(cpu, step);
                }
            },
        );
    }

    #[inline(always)]
    fn step(&mut self, cpu: Cpu, step: &Step) {
        let (graph, columns) = (&self.kernel.graph, &mut *self.columns);
        let lanes = self.runs.len().next_multiple_of(VECTOR).min(LANES);
        match step.work {
            Work::Apply(op) => apply(cpu, op, step, columns, lanes),
            Work::Pair(pair) => apply_pair(cpu, pair, step, columns, lanes),
            Work::Widen(input) => {
                let (narrow, out) = columns.narrow_and(input, step.out);
                for (out, &bits) in out[..lanes].iter_mut().zip(narrow.iter()) {
                    *out = f64::from(bits as i32);
                }
            }
            Work::Window(window, row) => {
                let earlier = (self.day - 1 + i64::from(graph.warm_up)) as u32;
                let rows = &mut self.windows.0[row as usize * self.windows.1..];
                let (today, out) = columns.pair(step.inputs[0], step.out);
                window.advance(cpu, earlier, &today[..lanes], (rows, self.windows.1), &mut out[..]);
            }
            Work::Random(call) => {
                let index = (self.day.max(1) - 1) as u64 * graph.randoms as u64 + u64::from(call);
                let Some(luck) = self.luck.as_mut() else { return };
                let (words, out) =
                    (luck.words(self.tile, self.runs, index), columns.get_mut(step.out));
                for (out, &word) in out[..lanes].iter_mut().zip(words.iter()) {
                    *out = f64::from(word) / WORDS;
                }
            }
            Work::Lookup(table) => {
                let (indices, out) = columns.pair(step.inputs[0], step.out);
                for (out, &index) in out[..lanes].iter_mut().zip(indices.iter()) {
                    *out = graph.tables[table as usize].get(index);
                }
            }
            Work::Pick(list) => {
                let (indices, out) = columns.pair(step.inputs[0], step.out);
                self.daily.pick(list, self.day, &indices[..lanes], out);
            }
        }
    }
}

/// Does `op` to the first `lanes` of the columns of `step`.
#[inline(always)]
fn apply(cpu: Cpu, op: Op, step: &Step, columns: &mut Columns, lanes: usize) {
    let [a, b, c] = step.inputs;
    let inputs = [columns.locate(a), columns.locate(b), columns.locate(c)];
    let (out, all) = (columns.locate(step.out).column, &mut columns.all[..]);
    // Each arm names its operation again, so that its loop is compiled for that one alone.
    macro_rules! a_loop_each {
        ($($name:ident),+) => {
            match op {
                $(Op::$name => each_group(Op::$name.arity(), inputs, out, all, lanes, #[inline(always)] |it| Op::$name.apply(cpu, it)),)+
                _ => each_lane(op, inputs, out, all, lanes),
            }
        };
    }
    a_loop_each! {
        Copy, Floor, Ceil, Round, Sqrt, Add, Subtract, Multiply, Divide, Min, Max, Less, AtMost,
        Equal, Unequal, And, AndNot, Or, Xor, ShiftLeft, Count, MulAdd, Select
    }
}

/// Pairs that often follow each other, and are done in one pass: the first operation, the second,
/// and whether the first one's result is the second one's first input.
macro_rules! pairs {
    ($($number:literal: $first:ident $second:ident $leads:literal),+) => {
        const PAIRS: &[(Op, Op, bool)] = &[$((Op::$first, Op::$second, $leads)),+];

        #[inline(always)]
        fn apply_pair(cpu: Cpu, pair: u8, step: &Step, columns: &mut Columns, lanes: usize) {
            let [a, b, c] = step.inputs;
            let inputs = [columns.locate(a), columns.locate(b), columns.locate(c)];
            let (out, all) = (columns.locate(step.out).column, &mut columns.all[..]);
            match pair {
                $($number => each_group(3, inputs, out, all, lanes, #[inline(always)] |[a, b, c]| {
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
        if let Some(earlier) = steps
            .peek()
            .filter(|it| matches!(it.out, Slot::Temporary(_)) && !read_later.contains(&it.out))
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

/// Groups are copied out before any is written, so a result may overwrite an input.
#[inline(always)]
fn each_group(
    arity: usize,
    inputs: [Groups; 3],
    out: usize,
    all: &mut [Column],
    lanes: usize,
    apply: impl Fn([f64; 3]) -> f64,
) {
    for group in 0..lanes.div_ceil(GROUP).min(LANES / GROUP) {
        let mut values = [[0.0; GROUP]; 3];
        for index in 0..arity {
            let Groups { column, first, mask } = inputs[index];
            values[index] =
                all[column].as_chunks().0[(first | group & mask).min(LANES / GROUP - 1)];
        }
        let mut results = [0.0; GROUP];
        for lane in 0..GROUP {
            results[lane] = apply([values[0][lane], values[1][lane], values[2][lane]]);
        }
        all[out].as_chunks_mut().0[group] = results;
    }
}

#[inline(never)]
fn each_lane(op: Op, inputs: [Groups; 3], out: usize, all: &mut [Column], lanes: usize) {
    for lane in 0..lanes {
        let values = inputs.map(|it| all[it.column][it.first * GROUP + (lane & it.mask)]);
        all[out][lane] = op.apply(Cpu::PORTABLE, values);
    }
}
