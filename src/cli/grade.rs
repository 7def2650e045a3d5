//! `wagerlab grade`: the grade book.

use std::path::PathBuf;

use clap::Args;

use super::streams;
use crate::base::error::Result;
use crate::cli::gradebook;
use crate::formats::console;

/// Mark a class: type last names and grades, and end with an empty name
#[derive(Args)]
#[command(after_help = "Example:\n  wagerlab grade grades.csv")]
pub struct Grade {
    /// A CSV file to load if it exists, and to save after every entry
    file: Option<PathBuf>,
}

impl Grade {
    pub fn execute(self) -> Result<()> {
        let mut console = console::standard(streams::catch_interrupts());
        gradebook::run(console.as_mut(), self.file.as_deref())
    }
}
