//! The best possible play: the likeliest to reach the target, or else the richest on average.
//!
//! On a coarse grid cash is rounded down every day, so the policy does at least as well as its
//! value says. The grid is chosen by counting work, so the answer is the same on every machine.

mod best_play;
mod budget;
mod grid;
mod induction;
mod menu;
mod model;
mod policy;
mod readable;
mod search;
mod solution;
#[cfg(test)]
mod tests;

pub use solution::SOLVER;
