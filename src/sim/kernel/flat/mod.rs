//! The interpreter of a job that has one run, such as a backtest.
//!
//! One run would use a lane of each column, and over hundreds of assets the columns take megabytes. So
//! each value is one number here, and the vectors go across values instead of runs: the same step of
//! all assets makes one of the `groups`, which is one of the `tasks` of a [`FlatKernel`]. A [`FlatRun`]
//! does those tasks.

mod groups;
mod operations;
mod run;
mod tasks;
#[cfg(test)]
mod tests;

pub use run::FlatRun;
pub use tasks::FlatKernel;
