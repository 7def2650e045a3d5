//! The three loops that do a flat run's arithmetic: on rows, along a chain, and on single numbers.

use crate::base::lanes::Cpu;
use crate::sim::kernel::op::Op;

/// One operation on the numbers at some places.
#[derive(Clone, Copy)]
pub struct Single {
    pub code: Code,
    pub inputs: [u32; 3],
    pub out: u32,
}

macro_rules! codes {
    ($($name:ident),+) => {
        /// A common operation, in one byte.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Code {
            $($name,)+
        }

        impl Code {
            pub fn of(op: Op) -> Option<Self> {
                match op {
                    $(Op::$name => Some(Self::$name),)+
                    _ => None,
                }
            }

            #[inline(always)]
            fn apply(self, cpu: Cpu, inputs: [f64; 3]) -> f64 {
                match self {
                    $(Self::$name => Op::$name.apply(cpu, inputs),)+
                }
            }
        }

        /// Fills `out` from rows that are as long. Each common operation has a loop that vectorises.
        #[inline(always)]
        pub fn on_rows(cpu: Cpu, op: Op, [a, b, c]: [&[f64]; 3], out: &mut [f64]) {
            let inputs = a.iter().zip(b).zip(c).map(|((&a, &b), &c)| [a, b, c]);
            let all = out.iter_mut().zip(inputs);
            match op {
                $(Op::$name => for (out, inputs) in all { *out = Op::$name.apply(cpu, inputs) })+
                Op::Over(by) => for (out, inputs) in all { *out = Op::Over(by).apply(cpu, inputs) }
                _ => for (out, inputs) in all { *out = op.apply(cpu, inputs) }
            }
        }
    };
}

codes! {
    Negate, Abs, Floor, Ceil, Round, Sqrt, Add, Subtract, Multiply, Divide, Min, Max, CopySign, Less,
    AtMost, Equal, Unequal, Not, And, AndNot, Or, Count, MulAdd, Select
}

#[inline(always)]
pub fn singly(cpu: Cpu, singles: &[Single], numbers: &mut [f64]) {
    for &Single { code, inputs: [a, b, c], out } in singles {
        let inputs = [numbers[a as usize], numbers[b as usize], numbers[c as usize]];
        numbers[out as usize] = code.apply(cpu, inputs);
    }
}

impl Single {
    /// Whether `next` takes this further, as in a sum over all assets.
    pub fn leads_to(&self, next: &Self) -> bool {
        matches!(self.code, Code::Add | Code::Subtract | Code::Or)
            && next.code == self.code
            && next.inputs[0] == self.out
    }
}

/// The same for `links` that each lead to the next. What they hand on stays in a register.
#[inline(always)]
pub fn along_chain(cpu: Cpu, links: &[Single], numbers: &mut [f64]) {
    #[inline(always)]
    fn fold(cpu: Cpu, op: Op, links: &[Single], numbers: &mut [f64]) {
        let mut so_far = numbers[links[0].inputs[0] as usize];
        for link in links {
            so_far = op.apply(cpu, [so_far, numbers[link.inputs[1] as usize], so_far]);
            numbers[link.out as usize] = so_far;
        }
    }
    match links[0].code {
        Code::Add => fold(cpu, Op::Add, links, numbers),
        Code::Subtract => fold(cpu, Op::Subtract, links, numbers),
        _ => fold(cpu, Op::Or, links, numbers),
    }
}
