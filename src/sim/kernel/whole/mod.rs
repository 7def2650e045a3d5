//! Runs played in 32-bit whole numbers, where a graph allows it.
//!
//! Most betting systems only add, compare and choose small numbers of cents. In 32 bits a vector
//! holds twice the runs, and each operation is so quick that a vector can play a whole chunk of days
//! with its states in registers. That makes the kernel of a martingale more than twice as fast.
//!
//! `bounds` finds a range for each state, `lowering` rewrites the day in the operations of a
//! `program`, and a [`WholeKernel`] is that program as machine code. A [`WholeMachine`] plays a batch
//! to its end. A range that cannot be proved is checked each day. If a run leaves it, the machine
//! gives up, and its caller plays the batch in floating point, so the results are the same either way.
//! `later_days` simplifies the days after the first, and `day` lists the steps of either kind.
//! `inputs` fetches a tile's luck, and `retiring` keeps the tiles full. In a game with turns,
//! `turn_words` makes the luck before each step.

mod bounds;
mod conditions;
mod day;
mod inputs;
mod kernel;
mod later_days;
mod linear;
mod lowering;
mod machine;
mod masking;
mod morning;
mod placed;
mod program;
mod retiring;
mod roles;
mod task;
#[cfg(test)]
mod tests;
mod turn_words;

pub use kernel::WholeKernel;
pub use machine::WholeMachine;
pub use task::Task;
