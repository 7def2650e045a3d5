//! A [`Step`] does one piece of [`Work`] on whole columns, each of which is named by a [`Slot`].

use super::graph::{Graph, Id, Term};
use super::op::Op;
use super::window::Window;

/// Where a step finds an input, or puts its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slot {
    /// A column that each tile has for itself.
    Own(u32),
    /// A column that all tiles use in turn.
    Temporary(u32),
    /// A number that is the same in every lane.
    Scalar(u32),
    /// Today's column of a wide input.
    Input(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Work {
    Apply(Op),
    /// Today's column of a narrow input.
    Widen(u32),
    /// Two operations that the interpreter does at once, by their number among its pairs.
    Pair(u8),
    /// A window, and the first of its rows among all those of a tile.
    Window(Window, u32),
    Random(u32),
    Lookup(u32),
    Pick(u32),
    /// Copies its input to this row of the rankings.
    Enter(u32),
    /// Ranks so many rows, from the first.
    Ranking {
        first: u32,
        rows: u32,
    },
    /// Reads this row.
    Rank(u32),
    /// Only in the machine code of a kernel in whole numbers.
    Whole(WholeOp),
    /// Only in the code for AVX-512.
    #[cfg(target_arch = "x86_64")]
    Masked(Masked),
}

/// Work with mask registers, which it names by their numbers.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Masked {
    /// Where `under` holds, compares `a` with `b`.
    Compare { predicate: u8, under: u8, into: u8 },
    /// The first register gets a result of the other two.
    Logic(Logic, u8, u8, u8),
    /// The register gets the lanes in which `a` and `b` share a bit.
    Test(u8),
    /// The register's mask as a vector.
    Spread(u8),
    /// `a` where the mask holds, and else 0.
    Keep(u8),
    /// 0 where it holds, and else `a`.
    Clear(u8),
    /// Every bit where it holds, and else `a`.
    Fill(u8),
    /// `b` where it holds, and else `a`.
    Choose(u8),
    /// `a - b` where it holds, and else `a`.
    Subtract(u8),
    /// `a + b` where it holds, and else `a`.
    Add(u8),
    /// `a - b` where it holds, and else `b`.
    SubtractFrom(u8),
}

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Logic {
    And,
    /// The second and not the first.
    AndNot,
    Or,
}

/// An operation on 32-bit integers. Sums and products wrap around, and a mask has all bits or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WholeOp {
    Add,
    Subtract,
    Multiply,
    /// The bits of `a` as an `f32`.
    ToFloat,
    /// `a` over `b`, which both have the bits of an `f32`, rounded down to a whole number.
    FloorDivide,
    Min,
    Max,
    Greater,
    Equal,
    And,
    /// `b` and not `a`.
    AndNot,
    Or,
    Xor,
    /// 0 unless `b` is from 0 to 31.
    ShiftLeft,
    /// Brings in zeros. `b` is from 0 to 31.
    ShiftRight,
    /// `b` if the mask `a` holds, else `c`.
    Select,
    /// The mask of `a & b != 0`. Only AVX-512 has this and the next two.
    SharesBit,
    /// `b + c` if the mask `a` holds, else `b`.
    AddIf,
    /// `b - c` if the mask `a` holds, else `c`.
    SubtractFromIf,
}

impl WholeOp {
    /// Every kernel in whole numbers has these constants. The first is also the mask that holds.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub const MINUS_ONE: Slot = Slot::Scalar(0);
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub const ONE: Slot = Slot::Scalar(1);
    /// [`Self::FloorDivide`] is done in `f32`. While the sizes of its inputs add up to less than this,
    /// a quotient that is not whole is too far from a whole number to be rounded to one.
    pub const MOST_DIVIDED: f64 = (1 << 24) as f64;

    pub fn arity(self) -> usize {
        match self {
            Self::ToFloat => 1,
            Self::Select | Self::AddIf | Self::SubtractFromIf => 3,
            _ => 2,
        }
    }

    pub fn is_commutative(self) -> bool {
        use WholeOp::*;
        matches!(self, Add | Multiply | Min | Max | Equal | And | Or | Xor)
    }
}

impl Work {
    pub fn is_comparison(self) -> bool {
        use Op::{AtMost, Equal, Less, SharesBit, Unequal};
        matches!(
            self,
            Self::Apply(Less | AtMost | Equal | Unequal | SharesBit)
                | Self::Whole(WholeOp::Greater | WholeOp::Equal | WholeOp::SharesBit)
        )
    }

    /// Whether machine code can do it.
    pub fn is_native(self) -> bool {
        match self {
            Self::Apply(op) => !op.is_library_call(),
            work => matches!(work, Self::Widen(_)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub work: Work,
    /// Those that it does not read repeat another slot.
    pub inputs: [Slot; 3],
    pub out: Slot,
    /// Steps of one number in a row share a loop of machine code.
    pub pass: u32,
}

impl Step {
    pub fn copy(from: Slot, out: Slot, pass: u32) -> Self {
        Self { work: Work::Apply(Op::Copy), inputs: [from; 3], out, pass }
    }

    /// The inputs that its work uses.
    pub fn reads(&self) -> &[Slot] {
        let count = match self.work {
            Work::Apply(op) => op.arity(),
            Work::Whole(op) => op.arity(),
            Work::Pair(..) => 3,
            #[cfg(target_arch = "x86_64")]
            Work::Masked(masked) => match masked {
                Masked::Logic(..) | Masked::Spread(_) => 0,
                Masked::Keep(_) | Masked::Clear(_) | Masked::Fill(_) => 1,
                _ => 2,
            },
            Work::Widen(_) | Work::Random(_) | Work::Ranking { .. } => 0,
            _ => 1,
        };
        &self.inputs[..count]
    }
}

/// The operands that a step reads from slots. A pick's list is read where it was worked out.
pub fn operands(graph: &Graph, id: Id) -> impl Iterator<Item = Id> {
    graph.operands(id).take(if matches!(graph.term(id), Term::Pick(..)) { 1 } else { usize::MAX })
}
