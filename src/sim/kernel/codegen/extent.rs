//! [`Extent`]: the memory that a piece of code can touch, read off each instruction as it is written.

use iced_x86::{Instruction, OpKind, Register};

use crate::base::lanes::LANES;

// The function's arguments, by the System V convention.
pub const TEMPORARIES: Register = Register::RDI;
pub const OWN: Register = Register::RSI;
pub const INPUTS: Register = Register::RDX;
pub const NARROW: Register = Register::RCX;
pub const SCALARS: Register = Register::R8;
pub const LANE_COUNT: Register = Register::R9;
/// The loop's counter: the first lane of the vector in hand, which stays below [`LANES`].
pub const LANE: Register = Register::RAX;

/// The bytes that the code may touch from each of its pointers on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    pub temporaries: usize,
    pub own: usize,
    pub inputs: usize,
    pub narrow: usize,
    pub scalars: usize,
}

impl Extent {
    /// Takes in the address of `instruction`, whose vectors have so many `lanes`. An address of any
    /// other form than a pointer, a distance forward and perhaps the lane is refused.
    pub fn add(&mut self, instruction: &Instruction, lanes: usize) -> Result<(), String> {
        let Some(operand) = instruction.op_kinds().position(|kind| kind == OpKind::Memory) else {
            return Ok(());
        };
        let (base, is_store) = (instruction.memory_base(), operand == 0);
        let (reach, lane_bytes) = match base {
            TEMPORARIES => (&mut self.temporaries, size_of::<f64>()),
            OWN => (&mut self.own, size_of::<f64>()),
            INPUTS if !is_store => (&mut self.inputs, size_of::<f64>()),
            NARROW if !is_store => (&mut self.narrow, size_of::<u32>()),
            SCALARS if !is_store => (&mut self.scalars, size_of::<f64>()),
            _ => return Err(format!("{:?} may not go through {base:?}", instruction.code())),
        };
        let span = match (instruction.memory_index(), instruction.memory_index_scale() as usize) {
            (Register::None, _) => lanes * lane_bytes,
            (LANE, scale) if scale == lane_bytes => LANES * lane_bytes,
            (index, scale) => return Err(format!("an address adds {scale} times {index:?}")),
        };
        let distance = u32::try_from(instruction.memory_displacement64())
            .map_err(|_| format!("an address is before {base:?}, or too far past it"))?;
        *reach = (distance as usize + span).max(*reach);
        Ok(())
    }
}
