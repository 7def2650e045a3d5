//! The interpreter of a batch that has one run, with a number in the place of each column.
//!
//! The columns of a day over hundreds of assets take megabytes, of which one run uses a lane in each.
//! The numbers alone fit the cache.

use super::columns::Columns;
use super::layout::{Layout, Steps};
use super::op::Op;
use super::step::{Slot, Step, Work};
use crate::base::lanes::Cpu;

macro_rules! codes {
    ($($name:ident),+) => {
        /// An operation in one byte.
        #[derive(Clone, Copy)]
        enum Code {
            $($name,)+
            /// The next of [`FlatCode::others`].
            Other,
        }

        impl Code {
            fn of(work: Work) -> Self {
                match work {
                    $(Work::Apply(Op::$name) => Self::$name,)+
                    _ => Self::Other,
                }
            }

            #[inline(always)]
            fn apply(self, cpu: Cpu, inputs: [f64; 3]) -> Option<f64> {
                match self {
                    $(Self::$name => Some(Op::$name.apply(cpu, inputs)),)+
                    Self::Other => None,
                }
            }
        }
    };
}

codes! {
    Copy, Floor, Ceil, Round, Sqrt, Add, Subtract, Multiply, Divide, Min, Max, Less, AtMost,
    Equal, Unequal, And, AndNot, Or, Xor, ShiftLeft, Count, MulAdd, Select, SubtractIf
}

/// A step, with the places of its slots among the numbers.
struct FlatStep {
    code: Code,
    inputs: [u32; 3],
    out: u32,
}

pub struct FlatCode {
    steps: Vec<FlatStep>,
    /// Those that are left to the interpreter of columns, such as windows.
    others: Vec<Step>,
}

/// As in [`Steps`].
pub struct FlatKernel {
    pub day: FlatCode,
    pub quiet_day: Option<FlatCode>,
    pub refresh: FlatCode,
}

impl FlatKernel {
    pub fn new(layout: &Layout, steps: &Steps) -> Self {
        let flat = |step: &Step| FlatStep {
            code: Code::of(step.work),
            inputs: step.inputs.map(|slot| place(layout, slot) as u32),
            out: place(layout, step.out) as u32,
        };
        let is_other = |step: &&Step| matches!(Code::of(step.work), Code::Other);
        let code = |steps: &Vec<Step>| FlatCode {
            steps: steps.iter().map(flat).collect(),
            others: steps.iter().filter(is_other).copied().collect(),
        };
        let quiet_day = steps.quiet_day.as_ref().map(code);
        Self { day: code(&steps.day), quiet_day, refresh: code(&steps.refresh) }
    }
}

#[inline(always)]
fn place(layout: &Layout, slot: Slot) -> usize {
    let first_input = layout.initial.len() + layout.temporaries;
    match slot {
        Slot::Own(column) => column as usize,
        Slot::Temporary(column) => layout.initial.len() + column as usize,
        Slot::Input(input) => first_input + input as usize,
        Slot::Scalar(scalar) => first_input + layout.wide.len() + scalar as usize,
    }
}

/// The run's numbers. Only its outputs are kept up to date in the columns too.
pub struct FlatRun {
    numbers: Vec<f64>,
    /// Whether an output may have been set in its column since the last step.
    pub is_set_outside: bool,
}

impl FlatRun {
    /// The run in the first lane of `columns`.
    pub fn new(layout: &Layout, columns: &Columns) -> Self {
        let mut numbers = Vec::from_iter(columns.own(0).iter().map(|column| column[0]));
        numbers.resize(place(layout, Slot::Scalar(0)), 0.0);
        numbers.extend(layout.scalars.iter().map(|&id| layout.graph.value(id).unwrap_or(0.0)));
        // A step without inputs names the first scalar.
        numbers.push(0.0);
        Self { numbers, is_set_outside: false }
    }

    pub fn scalars(&mut self, layout: &Layout) -> &mut [f64] {
        &mut self.numbers[place(layout, Slot::Scalar(0))..]
    }

    /// Does the steps of `code`, and has each of its others done in the columns by `interpret`.
    pub fn run(
        &mut self,
        (layout, code): (&Layout, &FlatCode),
        columns: &mut Columns,
        mut interpret: impl FnMut(&mut Columns, &Step),
    ) {
        let numbers = &mut self.numbers[..];
        if std::mem::take(&mut self.is_set_outside) {
            layout.outputs.iter().for_each(|&output| numbers[output] = columns.own(0)[output][0]);
        }
        for input in (0..layout.wide.len() as u32).map(Slot::Input) {
            numbers[place(layout, input)] = columns.get(input, 0);
        }
        let (mut steps, mut others) = (code.steps.iter(), code.others.iter());
        while let Some(flat) = layout.path.run(
            #[inline(always)]
            |cpu| up_to_an_other(cpu, &mut steps, numbers),
        ) {
            let step = others.next().expect("there is one for each such code");
            for (&slot, place) in step.inputs.iter().zip(flat.inputs) {
                columns.set_first_lane(slot, numbers[place as usize]);
            }
            interpret(columns, step);
            numbers[flat.out as usize] = columns.get(step.out, 0);
        }
        layout.outputs.iter().for_each(|&output| columns.own_mut(0, output)[0] = numbers[output]);
    }
}

/// Does `steps` until it meets one that it cannot, and gives that.
#[inline(always)]
fn up_to_an_other<'a>(
    cpu: Cpu,
    steps: &mut std::slice::Iter<'a, FlatStep>,
    numbers: &mut [f64],
) -> Option<&'a FlatStep> {
    let mut rest = steps.clone();
    while let Some(step) = rest.next() {
        let [a, b, c] = step.inputs;
        let inputs = [numbers[a as usize], numbers[b as usize], numbers[c as usize]];
        let Some(result) = step.code.apply(cpu, inputs) else {
            *steps = rest;
            return Some(step);
        };
        numbers[step.out as usize] = result;
    }
    None
}
