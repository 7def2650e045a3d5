//! The loops of a piece of code for x86-64, as the function
//! `fn(temporaries, own, inputs, narrow, scalars, lanes)` of the System V convention.

mod abreast;
mod addresses;
mod assembly;
mod masks;
#[cfg(test)]
mod tests;

use iced_x86::{Code, Instruction, Register};
use rustc_hash::FxHashSet;

use self::addresses::{LANE, LANE_COUNT, register_of};
pub use self::assembly::Extension;
use self::assembly::{Assembly, Result};
use super::extent::{Extent, Numbers, Pointer, Shape};
use super::pass::LanePass;
use super::registers::{self, Action, Operand, Plan};
use crate::base::lanes::LANES;
use crate::sim::kernel::columns::STRETCH_DAYS;
use crate::sim::kernel::order::LONG;
use crate::sim::kernel::step::{Masked, Slot, Step};

/// With so many states, the registers of AVX-512 hold them all for three vectors, and too few for four.
const STATES_OF_THREE: usize = 10;
const DAYS_LEFT: Register = Register::R10;
const SPARE: Register = Register::R11;

/// Has the encoder build its tables, which takes half a millisecond the first time.
pub fn prepare() {
    drop(iced_x86::Encoder::new(64));
}

/// The bytes of the function that does `pass`, and the memory that it can touch.
pub fn assemble(pass: &LanePass, extension: Extension) -> Result<(Vec<u8>, Extent)> {
    let steps = match extension {
        Extension::Avx2 => pass.steps,
        Extension::Avx512 => &masks::rewritten(pass.steps, &pass.read_later, &[]),
    };
    let plan = registers::allocate(steps, &pass.read_later, extension.registers());
    let mut code = Assembly::new(extension, Numbers::Floating, 1);
    code.spills = pass.own_temporaries();
    code.actions(&plan.before)?;
    each_turn(code, |code| code.actions(&plan.body))
}

/// The same for the `steps` of a day in whole numbers, which each turn does for several days.
pub fn assemble_whole(
    steps: &[Step],
    live_column: usize,
    extension: Extension,
) -> Result<(Vec<u8>, Extent)> {
    let states = FxHashSet::from_iter(steps.iter().filter_map(|step| match step.out {
        Slot::Own(state) => Some(state),
        _ => None,
    }));
    let vectors = match extension {
        Extension::Avx2 => 1,
        Extension::Avx512 if steps.len() > LONG => 1,
        Extension::Avx512 if states.len() == STATES_OF_THREE => 3,
        Extension::Avx512 => 4,
    };
    let days = Instruction::with2(Code::Mov_r64_rm64, DAYS_LEFT, register_of(Pointer::Narrow))?;
    let mut code = Assembly::new(extension, Numbers::Whole, vectors);
    if steps.len() > LONG {
        code.spills = LanePass { steps, read_later: FxHashSet::default() }.own_temporaries();
    }
    for_days(steps, Some(live_column), code, days)
}

/// The same for [`STRETCH_DAYS`] in floating point. That pays only with three vectors abreast, since
/// its chains are longer, and only AVX-512 has the registers for them.
pub fn assemble_stretch(steps: &[Step]) -> Result<(Vec<u8>, Extent)> {
    let days = Instruction::with2(Code::Mov_r64_imm64, DAYS_LEFT, u64::from(STRETCH_DAYS))?;
    let (bytes, extent) =
        for_days(steps, None, Assembly::new(Extension::Avx512, Numbers::Floating, 3), days)?;
    Ok((bytes, extent.over_days(STRETCH_DAYS as usize)))
}

/// Each turn does `steps` for as many days as the instruction `days` puts into [`DAYS_LEFT`]. A
/// `mask_column` is a state that is known to be a mask.
fn for_days(
    steps: &[Step],
    mask_column: Option<usize>,
    mut code: Assembly,
    days: Instruction,
) -> Result<(Vec<u8>, Extent)> {
    let (extension, Shape { numbers, vectors, .. }) = (code.extension, code.shape);
    let steps = abreast::repeated(steps, vectors);
    let plan = match extension {
        Extension::Avx2 => registers::allocate_for_days(&steps, extension.registers()),
        Extension::Avx512 => {
            let columns = mask_column
                .into_iter()
                .flat_map(|column| abreast::slots(Slot::Own(column as u32), vectors));
            plan_with_masks(&steps, &Vec::from_iter(columns))
        }
    };
    let inputs = numbers
        .input_pointers()
        .iter()
        .map(|&pointer| (register_of(pointer), (LANES * pointer.lane_bytes(numbers)) as i32));
    code.actions(&plan.before)?;
    each_turn(code, |code| {
        code.emit(Ok(days))?;
        code.actions(&plan.enter)?;
        let morning = code.length();
        code.actions(&plan.body)?;
        for (pointer, column) in inputs.clone() {
            code.emit(Instruction::with2(Code::Add_rm64_imm32, pointer, column))?;
        }
        code.emit(Instruction::with2(Code::Sub_rm64_imm8, DAYS_LEFT, 1))?;
        code.emit(Instruction::with_branch(Code::Jne_rel32_64, morning))?;
        // The next turn starts on the first day again.
        code.emit(Ok(days))?;
        for (pointer, column) in inputs {
            code.emit(Instruction::with3(Code::Imul_r64_rm64_imm32, SPARE, DAYS_LEFT, column))?;
            code.emit(Instruction::with2(Code::Sub_r64_rm64, pointer, SPARE))?;
        }
        code.actions(&plan.leave)
    })
}

/// A plan for several days in AVX-512, during which `mask_states` stay in mask registers.
fn plan_with_masks(steps: &[Step], mask_states: &[Slot]) -> Plan {
    // No value is in it before the first day or after the last.
    const FREE: registers::Register = 0;
    let steps = masks::rewritten(steps, &FxHashSet::default(), mask_states);
    let mut plan = registers::allocate_for_days(&steps, Extension::Avx512.registers());
    let masked = |work| Action::Masked(work, FREE, FREE, Operand::Register(FREE));
    for (slot, home) in masks::homes(mask_states) {
        plan.enter.extend([Action::Move(FREE, Operand::Memory(slot)), masked(Masked::Test(home))]);
        plan.leave.extend([masked(Masked::Spread(home)), Action::Store(slot, FREE)]);
    }
    plan
}

/// Ends `code` with a loop that does `body` to the lanes of each turn.
fn each_turn(
    mut code: Assembly,
    body: impl FnOnce(&mut Assembly) -> Result<()>,
) -> Result<(Vec<u8>, Extent)> {
    code.emit(Instruction::with2(Code::Xor_r32_rm32, Register::EAX, Register::EAX))?;
    let start = code.length();
    body(&mut code)?;
    code.emit(Instruction::with2(Code::Add_rm64_imm8, LANE, code.shape.turn_lanes() as i32))?;
    code.emit(Instruction::with2(Code::Cmp_r64_rm64, LANE, LANE_COUNT))?;
    code.emit(Instruction::with_branch(Code::Jb_rel32_64, start))?;
    code.emit(Ok(Instruction::with(Code::VEX_Vzeroupper)))?;
    code.emit(Ok(Instruction::with(Code::Retnq)))?;
    Ok(code.finish())
}
