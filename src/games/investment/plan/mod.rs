//! The fastest way to the target, for rules without luck.
//!
//! A search finds plans, and a bound says before which day no plan can win. A plan that wins on
//! that day is the fastest there is. Both count their work, so the answer is the same everywhere.
//!
//! [`fastest_plan`] runs the `search` and the `bound`, each of which takes a `layer` of positions
//! from day to day. Its answer is the [`Fastest`] plan, a list of [`PlanMove`]s.

mod bound;
mod fastest;
mod layer;
mod moves;
mod search;
#[cfg(test)]
mod tests;
mod work;

pub use fastest::{Fastest, fastest_plan};
pub use moves::PlanMove;
