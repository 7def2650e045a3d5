//! Games written for one run at a time. A [`ScalarGame`] plays each [`RunDay`], and [`ScalarBatch`]
//! keeps a batch of its runs.

mod batch;
mod day;
mod rules;

pub use batch::ScalarBatch;
pub use day::{Notes, RunDay};
pub use rules::{MakeBatch, ScalarGame};
