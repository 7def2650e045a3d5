//! The fastest way to the target, for rules without luck.
//!
//! A search finds plans, and a bound says before which day no plan can win. A plan that wins on
//! that day is the fastest there is. Both count their work, so the answer is the same everywhere.

mod bound;
mod fastest;
mod layer;
mod moves;
mod search;
#[cfg(test)]
mod tests;
mod work;

pub use fastest::{Fastest, fastest_plan};
pub use moves::Move;
