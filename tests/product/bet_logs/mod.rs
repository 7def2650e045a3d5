//! Logs of bets and trades as they are exported. Every figure here is worked out by hand.

mod edge;
mod events;
mod exports;
mod playing;
mod questions;

use serde_json::Value;

use crate::sandbox::Sandbox;

const RUN: &str = "run bets --data log.csv";

/// The cents that `as-played` gains and stakes on `log`, which must play without a warning about it.
#[track_caller]
fn played(log: impl AsRef<[u8]>, flags: &str) -> [i64; 2] {
    let summary = summary(&log, flags);
    let warnings = summary["warnings"].to_string();
    assert!(!warnings.contains("log.csv"), "{}\n{warnings}", String::from_utf8_lossy(log.as_ref()));
    money(&summary)
}

#[track_caller]
fn summary(log: impl AsRef<[u8]>, flags: &str) -> Value {
    let start = "--set rules.start=1000000";
    Sandbox::new().write("log.csv", log).json(&format!("{RUN} -s as-played {start} {flags}"))
}

/// The cents gained and staked in a [`summary`].
fn money(summary: &Value) -> [i64; 2] {
    let row = &summary["strategies"][0];
    [cents(&row["mean_final"]) - 100_000_000, cents(&row["mean_staked"])]
}

fn cents(dollars: &Value) -> i64 {
    (dollars.as_f64().unwrap() * 100.0).round() as i64
}
