//! Machine code: for x86-64 with AVX2 or AVX-512, and for 64-bit ARM with NEON.
//!
//! A [`LanePass`] of native steps becomes one loop over the lanes of a tile. Its body has no branch, and
//! no address depends on a value. `registers` decides which values stay in vector registers, `x86` or
//! `neon` writes the instructions, `extent` notes the memory that they reach, and [`Code`] runs them.
//! [`WholeCode`] is the same for steps in whole numbers, with a loop over the days inside that one.

mod executable;
mod extent;
#[cfg(neon)]
mod neon;
mod pass;
mod recipe;
mod registers;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use executable::{Code, WholeCode};
#[cfg(neon)]
pub use neon::Extension;
pub use pass::{LanePass, passes};
#[cfg(target_arch = "x86_64")]
pub use x86::{Extension, prepare};
