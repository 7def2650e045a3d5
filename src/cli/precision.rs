//! `--precision`: as many runs as the win rates need.

use clap::Args;

use super::flags::ScenarioFlags;
use super::streams;
use crate::base::error::{Place, Result};
use crate::sim::stats::Score;
use crate::study::experiment::Precision;
use crate::study::scenario::Scenario;

const MISSED: &str = "The runs were used up before every win rate was as precise as \
    --precision asks. Raise --runs, or leave it out.";

#[derive(Args)]
pub struct PrecisionFlag {
    /// Play until every win rate is known to within X, such as 0.5% or 0.005, or --runs are used up
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    precision: Option<String>,
}

impl PrecisionFlag {
    pub fn read(&self, scenario: &ScenarioFlags) -> Result<Option<Precision>> {
        let parse = |typed: &String| {
            Precision::parse(typed, scenario.sets_runs())
                .map_err(|error| error.at(&Place::named(format!("--precision {typed}"))))
        };
        self.precision.as_ref().map(parse).transpose()
    }

    /// The flags that ask the same of a saved scenario, each after a space.
    pub fn replay_command(&self, scenario: &ScenarioFlags, runs: u64) -> String {
        let cap = if scenario.sets_runs() { format!(" --runs {runs}") } else { String::new() };
        let flags = |typed: &String| format!(" --precision {}{cap}", typed.replace(' ', ""));
        self.precision.as_ref().map(flags).unwrap_or_default()
    }
}

/// This is no part of the summary, which the saved scenario must give again without the flag.
pub fn warn_if_missed(precision: Option<Precision>, scenario: &Scenario, scores: &[Score]) {
    if scenario.has_luck() && precision.is_some_and(|precision| precision.is_missed_by(scores)) {
        streams::warn(MISSED);
    }
}
