//! The names of the files in a folder of results.

use std::path::Path;

pub const SUMMARY_JSON: &str = "summary.json";

pub const SUMMARY_CSV: &str = "summary.csv";

pub const RUNS_CSV: &str = "runs.csv";

pub const TRACE_CSV: &str = "trace.csv";

pub const TRADES_CSV: &str = "trades.csv";

pub const ROUND_TRIPS_CSV: &str = "round_trips.csv";

pub const RETURNS_CSV: &str = "returns.csv";

pub const DISTRIBUTION_CSV: &str = "distribution.csv";

pub const POLICY_CSV: &str = "policy.csv";

pub const SOLUTION_JSON: &str = "solution.json";

pub const REPORT_HTML: &str = "report.html";

pub const SHARD_JSON: &str = "shard.json";

pub const SWEEP_CSV: &str = "sweep.csv";

pub const TUNE_JSON: &str = "tune.json";

pub const TUNE_CSV: &str = "tune.csv";

pub const HOLDOUT_CSV: &str = "holdout.csv";

pub const CHECK_CSV: &str = "check.csv";

pub const ENTRANTS_CSV: &str = "entrants.csv";

pub const STREAKS_CSV: &str = "streaks.csv";

pub const TOTALS_CSV: &str = "totals.csv";

/// Every file that a command writes as a result. The first to go and the last to come is first.
pub const RESULT_FILES: &[&str] = &[
    SUMMARY_JSON,
    SHARD_JSON,
    TUNE_JSON,
    SWEEP_CSV,
    TUNE_CSV,
    HOLDOUT_CSV,
    STREAKS_CSV,
    TOTALS_CSV,
    ENTRANTS_CSV,
    SUMMARY_CSV,
    REPORT_HTML,
    RUNS_CSV,
    TRACE_CSV,
    TRADES_CSV,
    ROUND_TRIPS_CSV,
    RETURNS_CSV,
    DISTRIBUTION_CSV,
    POLICY_CSV,
    SOLUTION_JSON,
];

/// The files with rows for each run. Only a game with assets has the last two.
pub const ROW_FILES: [&str; 4] = [RUNS_CSV, TRACE_CSV, TRADES_CSV, ROUND_TRIPS_CSV];

/// Whether `name` can only mean something directly in a folder.
pub fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name() == Some(name.as_ref())
}
