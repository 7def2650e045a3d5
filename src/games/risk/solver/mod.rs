//! The best possible play: the likeliest to reach the target, or else the richest on average.
//!
//! On a coarse grid cash is rounded down every day, so the policy does at least as well as its
//! value says. The grid is chosen by counting work, so the answer is the same on every machine.
//!
//! The `model` is the rules in chips, and the `budget` picks a `grid` for it. The `induction` goes
//! back over the days, and its `search` tries each `menu` of stakes. That gives the `policy` of the
//! `best_play`, which the `solution` plays and `readable` tells.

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
