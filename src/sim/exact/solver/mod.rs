//! The best play of any game whose orders can be listed.
//!
//! The `menu` gives every decision in each state, so the chain has a move for each. `stationary` finds
//! the best of them where the day limit makes no difference, and `induction` for each number of days
//! left where it does. A `Policy` has those by what a player can see, and `lessons` put it into words.

mod induction;
mod lessons;
mod menu;
mod picture;
mod policy;
mod solution;
mod stationary;
mod term;

pub use solution::BestPolicy;
