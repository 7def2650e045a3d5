//! The work of each command, for the command line and the library alike.
//!
//! [`run`] gives [`Results`], [`sweep`] and [`tune`] give what an experiment has found, and [`solve`]
//! and [`analyze`] give a solution and an analysis. What is too large to hold flows into a [`RowSink`]
//! or a [`TrialSink`] on the way. The days that a page draws are played here too, as [`Charts`].

mod analyze;
mod balances;
mod charts;
mod exact_offer;
mod first_run;
mod history;
mod leaders;
mod results;
mod returns;
mod review;
mod run;
mod running_profit;
mod shard;
mod solve;
mod sweep;
mod tune;

pub use analyze::analyze;
pub use charts::Charts;
pub use exact_offer::ExactOffer;
pub use first_run::{Fill, TraceFiles};
pub use history::{Backtest, Traded};
pub use leaders::MOST_DRAWN;
pub use results::Results;
pub use returns::Returns;
pub use run::{RowSink, RunOptions, run};
pub use running_profit::RunningProfit;
pub use shard::Shard;
pub use solve::solve;
pub use sweep::{TrialSink, sweep};
pub use tune::{Found, TuneOptions, tune};
