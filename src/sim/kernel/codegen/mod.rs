//! Machine code for x86-64, with AVX2 or AVX-512.
//!
//! A [`LanePass`] of native steps becomes one loop over the lanes of a tile. Its body has no branch, and
//! no address depends on a value. `registers` decides which values stay in vector registers, `x86`
//! writes the instructions, `extent` notes the memory that they reach, and [`Code`] runs them.

mod executable;
mod extent;
mod pass;
mod registers;
#[cfg(test)]
mod tests;
mod x86;

pub use executable::Code;
pub use pass::{LanePass, passes};
pub use x86::Extension;
