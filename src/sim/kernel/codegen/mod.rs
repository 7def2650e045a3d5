//! Machine code for x86-64, with AVX2 or AVX-512.
//!
//! Native steps in a row become one loop over the lanes of a tile. Its body has no branch, and no
//! address depends on a value. `registers` decides which values stay in vector registers, `x86`
//! writes the instructions, and `executable` runs them. All other steps stay with the interpreter.

#[cfg(test)]
mod emulator;
mod executable;
mod registers;
mod x86;

pub use executable::Code;
pub use x86::Extension;

use rustc_hash::FxHashSet;

use super::compile::Segment;
use super::schedule::{Slot, Step};
use crate::base::lanes::VectorPath;

/// Longer code would not fit the processor's cache of instructions, and gain little.
const MOST_STEPS: usize = 20_000;
/// Each piece of code takes a page, and a call a day.
const MOST_SEGMENTS: usize = 64;

/// `None` if `steps` are to be interpreted: for their number, or because `path` has no code, or
/// the system gives no executable memory.
pub fn compile(steps: &[Step], path: VectorPath) -> Option<Vec<Segment>> {
    let extension = Extension::of(path)?;
    let segment = |(steps, later): (&[Step], FxHashSet<Slot>)| {
        let is_native = steps[0].work.is_native();
        let code = if is_native { Some(Code::new(steps, &later, extension)?) } else { None };
        Some(Segment { steps: steps.to_vec(), code })
    };
    split(steps)?.into_iter().map(segment).collect()
}

/// Whether the code for `path` has the operations on halves of lanes.
pub fn has_halves(path: VectorPath) -> bool {
    Extension::of(path) == Some(Extension::Avx2)
}

/// The steps of each pass, each with the slots whose values a later one reads.
fn split(steps: &[Step]) -> Option<Vec<(&[Step], FxHashSet<Slot>)>> {
    let parts: Vec<_> = steps.chunk_by(|a, b| a.pass == b.pass).collect();
    if steps.len() > MOST_STEPS || parts.len() > MOST_SEGMENTS {
        return None;
    }
    let (mut read_later, mut segments) = (FxHashSet::default(), Vec::new());
    for part in parts.into_iter().rev() {
        segments.insert(0, (part, read_later.clone()));
        for step in part.iter().rev() {
            read_later.remove(&step.out);
            read_later.extend(step.reads());
        }
    }
    Some(segments)
}
