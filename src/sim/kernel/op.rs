//! The operations of a graph, and what each does to one lane. This is their definition.

use crate::base::lanes::{Cpu, Divisor, max, min};
use crate::base::luck;

/// A mask that holds has every bit set. One that does not is 0.
pub const TRUE: f64 = f64::from_bits(u64::MAX);

/// An operation on up to three inputs `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    Negate,
    Abs,
    Floor,
    Ceil,
    /// Ties go to the even number.
    Round,
    Sqrt,
    Exp,
    Ln,
    /// A whole `a` over a constant, as from cents to dollars.
    Over(Divisor),
    /// A whole `a` times the first number over the second, rounded down as integers are.
    Scale(i64, i64),
    /// Whether the bit of the whole number `a` is set. Bit 63 never is.
    InSet(u64),
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `b` if either is NaN.
    Min,
    /// `b` if either is NaN.
    Max,
    CopySign,
    Pow,
    /// The word of luck that the seed `a` gives as its number `b`, by [`luck::word_at`].
    Word,
    /// Like the other comparisons, it gives a mask, which does not hold if a side is NaN.
    Less,
    AtMost,
    Equal,
    Unequal,
    Not,
    And,
    /// `b` and not `a`.
    AndNot,
    Or,
    Xor,
    /// The bits of `a`, shifted by the bits of `b`.
    ShiftLeft,
    /// The bits of `a`, as an integer, plus 1 if the mask `b` holds.
    Count,
    /// `a * b + c`, rounded once or twice: only for where the last bit cannot reach a result.
    MulAdd,
    /// `b` if the mask `a` holds, else `c`.
    Select,
    /// `b - c` if the mask `a` holds, else `b`. Only `legalize` writes this and the next, for AVX-512.
    SubtractIf,
    /// Whether a bit is set in both.
    SharesBit,
}

impl Op {
    #[inline(always)]
    pub const fn arity(self) -> usize {
        use Op::*;
        match self {
            Copy | Negate | Abs | Floor | Ceil | Round | Sqrt | Exp | Ln | Not => 1,
            Over(_) | Scale(..) | InSet(_) => 1,
            MulAdd | Select | SubtractIf => 3,
            _ => 2,
        }
    }

    /// Whether the processor has no instruction for it, so that it is always interpreted.
    pub fn is_library_call(self) -> bool {
        matches!(self, Self::Exp | Self::Ln | Self::Pow | Self::Word | Self::Scale(..))
    }

    #[inline(always)]
    pub fn apply(self, cpu: Cpu, [a, b, c]: [f64; 3]) -> f64 {
        let mask = |holds: bool| f64::from_bits(u64::from(holds).wrapping_neg());
        let (x, y, z) = (a.to_bits(), b.to_bits(), c.to_bits());
        match self {
            Self::Copy => a,
            Self::Negate => -a,
            Self::Abs => a.abs(),
            Self::Floor => cpu.floor(a),
            Self::Ceil => cpu.ceil(a),
            Self::Round => cpu.round(a),
            Self::Sqrt => a.sqrt(),
            Self::Exp => libm::exp(a),
            Self::Ln => libm::log(a),
            Self::Over(divisor) => a / divisor.value(),
            Self::Scale(above, below) => {
                (i128::from(a as i64) * i128::from(above)).div_euclid(below.into()) as f64
            }
            Self::InSet(set) => mask((0.0..63.0).contains(&a) && set >> a as u32 & 1 == 1),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Min => min(a, b),
            Self::Max => max(a, b),
            Self::CopySign => a.copysign(b),
            Self::Pow => libm::pow(a, b),
            Self::Word => luck::word_at(a, b),
            Self::Less => mask(a < b),
            Self::AtMost => mask(a <= b),
            Self::Equal => mask(a == b),
            Self::Unequal => mask((a < b) | (a > b)),
            Self::SharesBit => mask(x & y != 0),
            Self::Not => f64::from_bits(!x),
            Self::And => f64::from_bits(x & y),
            Self::AndNot => f64::from_bits(!x & y),
            Self::Or => f64::from_bits(x | y),
            Self::Xor => f64::from_bits(x ^ y),
            Self::ShiftLeft => f64::from_bits(if y < 64 { x << y } else { 0 }),
            Self::Count => f64::from_bits(x.wrapping_sub(y)),
            Self::MulAdd => cpu.loose_mul_add(a, b, c),
            Self::Select => f64::from_bits(x & y | !x & z),
            Self::SubtractIf => f64::from_bits(x & (b - c).to_bits() | !x & y),
        }
    }
}
