//! The module `wagerlab._native`: the library's types, as plainly as Python can hold them.
//!
//! `scenario` sets a job up, `results` holds what it gives, and `runs` has what bots and
//! environments see and do. A [`bridge::Bridge`] carries Python's exceptions across the library.

mod bridge;
mod results;
mod runs;
mod scenario;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `wagerlab` command, and gives its exit status.
#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| wagerlab::command_status(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::command;
    #[pymodule_export]
    use super::results::{Report, Summary};
    #[pymodule_export]
    use super::runs::{Batch, Fields, Moves, Observations};
    #[pymodule_export]
    use super::scenario::{Scenario, analyze};
}
