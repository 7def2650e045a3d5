//! A day as a graph of values, and the two ways to work it out for many runs at once.
//!
//! A [`Builder`] makes a [`Graph`], simplifying as it goes by the [`Range`] of each value.
//! [`Kernel::compile`] lays the graph out as steps on columns. A [`Machine`] holds the columns of
//! a batch and plays the steps: in the interpreter, which is the reference, or as machine code.
//! A day of small whole numbers also gets a `packed` twin, with two runs in each lane.
//! Luck comes in as a [`Source`], 16 days at a time. Nothing here knows of games or strategies.

#[cfg(target_arch = "x86_64")]
mod codegen;
mod compile;
mod graph;
mod machine;
mod op;
#[cfg(target_arch = "x86_64")]
mod packed;
mod passes;
mod range;
mod schedule;
mod source;
#[cfg(any(test, fuzzing))]
pub mod tests;
mod window;

pub use compile::{Evaluator, Kernel, most_lanes};
pub use graph::{Builder, Copier, Graph, Id, Mask, State, Table, Term};
pub use machine::{InputCache, Machine, StaggeredInputs};
pub use op::{Op, TRUE};
pub use range::Range;
pub use source::{Chunk, Input, Source};
pub use window::{Reduce, Window};
