//! The operations of the machine: what each does to one lane, and so to a column.

use crate::base::lanes::{Column, Cpu, Divisor, LANES, flag, max, min, pick};

/// False whenever a side is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Less,
    AtMost,
    Equal,
    Unequal,
}

impl Test {
    #[inline(always)]
    pub fn below(or_equal: bool) -> Self {
        if or_equal { Self::AtMost } else { Self::Less }
    }

    #[inline(always)]
    fn holds(self, a: f64, b: f64) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Equal => a == b,
            #[expect(clippy::double_comparisons, reason = "`!=` would be true of NaN")]
            Self::Unequal => a < b || a > b,
        }
    }
}

/// An operation on up to four inputs `a`, `b`, `c` and `d`. True is 1 and false is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    Negate,
    Abs,
    Floor,
    Ceil,
    /// Halves go away from zero, as in a spreadsheet.
    Round,
    Sqrt,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Pow,
    Test(Test),
    /// `c` if the test holds of `a` and `b`, else `d`.
    Select(Test),
    /// Whether `a` is below `b` and `c` is below `d`; each flag lets its pair be equal too.
    Both(bool, bool),
    /// A whole `a` over a constant, as from cents to dollars.
    Over(Divisor),
    /// `Over`, then times `b`.
    OverTimes(Divisor),
    /// `Over`, then plus `b`.
    OverPlus(Divisor),
}

/// The smaller, or NaN if either is: a window that is not yet full must not pass for a number.
#[inline(always)]
pub fn lowest(a: f64, b: f64) -> f64 {
    pick(a.is_nan(), a, min(a, b))
}

#[inline(always)]
pub fn highest(a: f64, b: f64) -> f64 {
    pick(a.is_nan(), a, max(a, b))
}

impl Op {
    /// The most inputs that it reads.
    #[inline(always)]
    fn inputs(self) -> usize {
        match self {
            Self::Select(_) | Self::Both(..) => 4,
            Self::Copy | Self::Over(_) => 1,
            _ => 2,
        }
    }

    #[inline(always)]
    pub fn apply(self, cpu: Cpu, [a, b, c, d]: [f64; 4]) -> f64 {
        match self {
            Self::Copy => a,
            Self::Negate => -a,
            Self::Abs => a.abs(),
            Self::Floor => cpu.floor(a),
            Self::Ceil => cpu.ceil(a),
            Self::Round => cpu.floor(a.abs() + 0.5f64.next_down()).copysign(a),
            Self::Sqrt => a.sqrt(),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a - cpu.floor(a / b) * b,
            Self::Min => lowest(a, b),
            Self::Max => highest(a, b),
            Self::Pow => libm::pow(a, b),
            Self::Test(test) => flag(test.holds(a, b)),
            Self::Select(test) => pick(test.holds(a, b), c, d),
            Self::Both(first, second) => {
                flag(Test::below(first).holds(a, b) & Test::below(second).holds(c, d))
            }
            Self::Over(divisor) => cpu.divide(a, divisor),
            Self::OverTimes(divisor) => cpu.divide(a, divisor) * b,
            Self::OverPlus(divisor) => cpu.divide(a, divisor) + b,
        }
    }

    #[inline(always)]
    pub fn apply_to_columns<'a>(
        self,
        cpu: Cpu,
        input: impl Fn(usize) -> &'a Column,
        out: &mut Column,
    ) {
        let a = input(0);
        let b = if self.inputs() > 1 { input(1) } else { a };
        let (c, d) = if self.inputs() > 2 { (input(2), input(3)) } else { (a, a) };
        // Each arm names its operation again, so that its loop is compiled for that one alone.
        macro_rules! a_loop_each {
            ($($name:ident $(($($inner:tt)+))?),+ $(,)?) => {
                match self {
                    $(Self::$name $(($($inner)+))? => for lane in 0..LANES {
                        let op = Self::$name $(($($inner)+))?;
                        out[lane] = op.apply(cpu, [a[lane], b[lane], c[lane], d[lane]]);
                    })+
                }
            };
        }
        a_loop_each! {
            Copy, Negate, Abs, Floor, Ceil, Round, Sqrt, Add, Subtract, Multiply, Divide, Remainder,
            Min, Max, Pow, Over(divisor), OverTimes(divisor), OverPlus(divisor),
            Test(Test::Less), Test(Test::AtMost), Test(Test::Equal), Test(Test::Unequal),
            Both(false, false), Both(false, true), Both(true, false), Both(true, true),
            Select(Test::Less), Select(Test::AtMost), Select(Test::Equal), Select(Test::Unequal),
        }
    }
}
