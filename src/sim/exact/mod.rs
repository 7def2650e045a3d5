//! The engine that works out exact answers. Its lanes are states, and each carries its chance.
//!
//! A `Transition` is the model of a day as a function of the values that bear on the future, and of
//! the `outcomes` of the draws that it can tell apart. `explore` steps every state that a run can
//! reach through every outcome, which gives a `Chain`. The chances then flow through that `by_day`,
//! or `to_the_end` by solving it, and [`work_out`] gives what they come to. With a choice of orders
//! in each state, the same chain is what the `solver` finds the [`BestPolicy`] in.
//!
//! All sums are made in one order on one thread, so every machine gives the same bits.

mod arrivals;
mod budget;
mod by_day;
mod chain;
mod components;
mod deciders;
mod elimination;
mod explore;
mod function;
mod outcomes;
mod results;
mod rows;
mod solver;
mod to_the_end;
mod transition;
mod work_out;

pub use budget::Budget;
pub use solver::BestPolicy;
pub use work_out::{Question, is_quick, work_out};
