//! An [`Address`] as an operand of x86-64, and the way back from a written instruction.

use iced_x86::{Instruction, MemoryOperand, OpKind, Register};

use crate::sim::kernel::codegen::extent::{Address, Extent, Pointer, Shape};

/// The last argument.
pub const LANE_COUNT: Register = Register::R9;
/// The loop's counter: the first lane of the vector in hand, which stays below `LANES`.
pub const LANE: Register = Register::RAX;

/// The argument's register, by the System V convention.
pub fn register_of(pointer: Pointer) -> Register {
    [Register::RDI, Register::RSI, Register::RDX, Register::RCX, Register::R8][pointer as usize]
}

/// The register that is added to `address`, and what it is multiplied by.
fn index_of(address: Address) -> (Register, u32) {
    match address.moves_with_lane {
        true => (LANE, address.lane_bytes as u32),
        false => (Register::None, 1),
    }
}

pub fn operand(address: Address) -> MemoryOperand {
    let (base, (index, scale)) = (register_of(address.pointer), index_of(address));
    MemoryOperand::with_base_index_scale_displ_size(base, index, scale, address.distance as i64, 1)
}

/// Adds to `extent` the address of `instruction`, which is in a loop of that `shape`.
/// An address that [`operand`] could not have made is refused.
pub fn note(extent: &mut Extent, instruction: &Instruction, shape: Shape) -> Result<(), String> {
    let Some(position) = instruction.op_kinds().position(|kind| kind == OpKind::Memory) else {
        return Ok(());
    };
    let base = instruction.memory_base();
    let pointer = Pointer::ALL.into_iter().find(|&pointer| register_of(pointer) == base);
    let pointer = pointer.ok_or_else(|| format!("{base:?} is not one of the pointers"))?;
    let distance = u32::try_from(instruction.memory_displacement64())
        .map_err(|_| format!("an address is before {base:?}, or too far past it"))?;
    let is_spill = pointer == Pointer::Temporaries && instruction.memory_index() == Register::None;
    let address = Address {
        moves_with_lane: pointer.moves_with_lane() && !is_spill,
        pointer,
        distance: distance as usize,
        lane_bytes: pointer.lane_bytes(shape.numbers),
    };
    let (index, scale) = (instruction.memory_index(), instruction.memory_index_scale());
    if (index, scale) != index_of(address) {
        return Err(format!("an address adds {scale} times {index:?} to {base:?}"));
    }
    extent.add(address, shape, position == 0)
}
