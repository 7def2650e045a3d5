//! The flags for programs that play as strategies.

use std::time::Duration;

use clap::Args;

use super::streams;
use crate::base::error::{Error, Place, Result};
use crate::base::money::{parse_number, to_f64};
use crate::players::program::ProgramOptions;

const SECONDS: std::ops::RangeInclusive<f64> = 0.001..=1e9;

#[derive(Args, Clone, Default)]
pub struct ProgramFlags {
    /// Start the programs that the scenario names, or that a folder of strategies holds. They are not sandboxed
    #[arg(long)]
    allow_exec: bool,

    /// How long a program may take over one answer [default: 10]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    bot_timeout: Option<String>,
}

impl ProgramFlags {
    pub fn terms(&self) -> Result<ProgramOptions> {
        let timeout = self.bot_timeout.as_deref().map(timeout).transpose()?;
        Ok(ProgramOptions {
            allows_all: self.allow_exec,
            typed: Vec::new(),
            timeout: timeout.unwrap_or(ProgramOptions::default().timeout),
            listener: streams::remark,
        })
    }
}

fn timeout(typed: &str) -> Result<Duration> {
    let seconds = parse_number(typed).ok().map(|seconds| to_f64(&seconds));
    let seconds = seconds.filter(|seconds| SECONDS.contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        Error::input("this is no time to wait")
            .at(&Place::named(format!("--bot-timeout {typed}")))
            .help("give seconds from 0.001 to 1e9, such as 30 or 0.5")
    })
}
