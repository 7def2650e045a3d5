//! A day as a graph of values, and the ways to work it out.
//!
//! A [`Builder`] makes a [`Graph`], simplifying as it goes by the [`Range`] of each value.
//! [`Kernel::compile`] has it `legalize`d, gives it a `layout` in `columns`, and `schedule`s its
//! `step`s. A [`Machine`] holds the columns of a batch and plays the steps: in the interpreter, which
//! is the reference, or as machine code. A job of one run may be interpreted `flat`, and
//! [`Graph::evaluate`] does one without compiling.
//! A [`WholeKernel`] plays runs to their ends in 32-bit integers, where these are enough.
//! Luck comes in as a [`Source`], 16 days at a time. Nothing here knows of games or strategies.

mod arithmetic;
#[cfg(machine_code)]
mod codegen;
mod columns;
mod compile;
mod flat;
mod graph;
mod lags;
mod layout;
mod legalize;
mod machine;
mod narrow;
mod one_run;
mod op;
mod order;
mod passes;
mod range;
mod ranks;
mod recent;
mod schedule;
mod sliding;
mod source;
mod step;
mod stretch;
#[cfg(any(test, fuzzing))]
pub mod tests;
mod whole;
mod whole_code;
mod window;
mod window_states;

pub use columns::STRETCH_DAYS;
pub use compile::{Evaluator, Kernel, most_lanes, prepare_compiler};
pub use graph::{Builder, Copier, Graph, Id, Mask, State, Table, Term};
pub use machine::{InputCache, Machine};
pub use narrow::{Narrowed, unknowns};
pub use one_run::Past;
pub use op::{Op, TRUE};
pub use range::Range;
pub use source::{Chunk, Input, Source};
pub use whole::{Task, WholeKernel, WholeMachine};
pub use window::{Reduce, Window};
