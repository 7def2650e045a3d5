//! The reference evaluator: one operation at a time, on a whole column.

use super::columns::{Columns, GROUP, Groups};
use super::daily::Daily;
use crate::base::lanes::{Column, Cpu, LANES};
use crate::base::luck::{TileLuck, WORDS};
use crate::sim::kernel::compile::Kernel;
use crate::sim::kernel::op::Op;
use crate::sim::kernel::schedule::{Step, Work};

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
        let lanes = self.runs.len().next_multiple_of(GROUP).min(LANES);
        match step.work {
            Work::Apply(op) => apply(cpu, op, step, columns, lanes),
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
                $(Op::$name => each_group(cpu, Op::$name, inputs, out, all, lanes),)+
                _ => each_lane(op, inputs, out, all, lanes),
            }
        };
    }
    a_loop_each! {
        Copy, Floor, Ceil, Round, Sqrt, Add, Subtract, Multiply, Divide, Min, Max, Less, AtMost,
        Equal, Unequal, And, AndNot, Or, Xor, ShiftLeft, MulAdd, Select
    }
}

/// Groups are copied out before any is written, so a result may overwrite an input.
#[inline(always)]
fn each_group(cpu: Cpu, op: Op, inputs: [Groups; 3], out: usize, all: &mut [Column], lanes: usize) {
    for group in 0..lanes / GROUP {
        let mut values = [[0.0; GROUP]; 3];
        for index in 0..op.arity() {
            let Groups { column, first, step } = inputs[index];
            values[index] = all[column].as_chunks().0[first + group * step];
        }
        let mut results = [0.0; GROUP];
        for lane in 0..GROUP {
            results[lane] = op.apply(cpu, [values[0][lane], values[1][lane], values[2][lane]]);
        }
        all[out].as_chunks_mut().0[group] = results;
    }
}

#[inline(never)]
fn each_lane(op: Op, inputs: [Groups; 3], out: usize, all: &mut [Column], lanes: usize) {
    for lane in 0..lanes {
        let values = inputs.map(|it| all[it.column][it.first * GROUP + lane * it.step]);
        all[out][lane] = op.apply(Cpu::PORTABLE, values);
    }
}
