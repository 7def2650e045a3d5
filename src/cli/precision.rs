//! `--precision`: as many runs as the win rates need.

use clap::Args;

use super::flags::ScenarioFlags;
use crate::base::error::{Place, Result};
use crate::study::experiment::Precision;

#[derive(Args)]
pub struct PrecisionFlag {
    /// Play until every win rate is known to within X, such as 0.5% or 0.005, or --runs are used up
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub precision: Option<String>,
}

impl PrecisionFlag {
    pub fn read(&self, scenario: &ScenarioFlags) -> Result<Option<Precision>> {
        let parse = |typed: &String| {
            Precision::parse(typed, scenario.sets_runs())
                .map_err(|error| error.at(&Place::named(format!("--precision {typed}"))))
        };
        self.precision.as_ref().map(parse).transpose()
    }
}
