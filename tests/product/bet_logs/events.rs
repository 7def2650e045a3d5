//! Which bets form an event, and that nobody knows its result before its last bet.

use super::playing::gains;
use super::{RUN, summary};
use crate::sandbox::{Sandbox, column};

/// Two matches that were each backed twice, with their bets mixed, and then a third.
const MIXED: &str = "\
Date,Match,Odds,Stake,Result
2024-03-01,A v B,2,10,won
2024-03-02,C v D,2,20,lost
2024-03-03,A v B,3,30,won
2024-03-04,C v D,2,40,lost
2024-03-05,E v F,2,50,won
";

/// The cells of the trace under `heading`, for each day of `log`.
fn traced(log: &str, flags: &str, heading: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    let first_only = "game = 'bets'\n[[rule]]\nwhen = 'day == 1'\npick = 10";
    sandbox.write("first.toml", first_only).write("log.csv", log);
    sandbox.ok(&format!("{RUN} {flags} --out o"));
    column(&sandbox.rows("o/trace.csv")[1..], heading).into_iter().map(str::to_owned).collect()
}

#[test]
fn an_event_is_played_in_one_piece_and_paid_with_its_last_bet() {
    assert_eq!(gains(MIXED, "as-played"), ["0.00", "70.00", "0.00", "-60.00", "50.00"]);
    assert_eq!(traced(MIXED, "-s paroli", "pick"), ["5.00", "5.00", "10.00", "10.00", "5.00"]);
    // A run that ends within an event is paid what it staked for.
    assert_eq!(traced(MIXED, "-s as-played --days 3", "pick_result"), ["0.00", "70.00", "-20.00"]);
    assert_eq!(traced(MIXED, "-s first.toml", "pick_result")[..3], ["0.00", "10.00", "0.00"]);
}

#[test]
fn money_that_waits_for_its_event_cannot_be_staked_again() {
    let stakes = traced(MIXED, "-s as-played --set rules.start=25", "pick");
    assert_eq!(stakes[..2], ["10.00", "15.00"]);
    let large = format!("Date,Odds,Stake,Result\n{}", "2024-03-01,2,8000,won\n".repeat(2));
    assert_eq!(gains(&large, "as-played"), ["0.00", "16000.00"]);
}

#[test]
fn a_second_bet_on_an_event_gains_nothing_from_the_result_of_the_first() {
    // Every other event is won, so whoever follows the last event's result always loses.
    let row = |event: u32| {
        let (month, day) = (1 + event / 28, 1 + event % 28);
        format!("2024-{month:02}-{day:02},2,10,{}\n", ["won", "lost"][event as usize % 2]).repeat(4)
    };
    let log = format!("Date,Odds,Stake,Result\n{}", String::from_iter((0..200).map(row)));
    let sandbox = Sandbox::new();
    let hot = "game = 'bets'\n[[rule]]\nwhen = 'last_result > 0'\npick = 10\n[[rule]]\npick = 0.01";
    sandbox.write("log.csv", log).write("hot.toml", hot);
    let played = sandbox.json(&format!("{RUN} -s hot.toml"));
    // $10 is lost on each of 100 events, and a cent more is won than lost on each pair of them.
    assert_eq!(played["strategies"][0]["mean_final"], 9001.0);
    assert!((played["luck_test"][0]["gain"].as_f64().unwrap() + 999.0 / 1007.0).abs() < 1e-6);
    let blocks = "--set rules.data.order=bootstrap --set rules.data.block=40 --runs 20";
    let resampled = sandbox.json(&format!("{RUN} -s hot.toml {blocks}"));
    assert!(resampled["strategies"][0]["max_final"].as_f64().unwrap() < 10_000.0);
}

#[test]
fn a_name_after_a_long_pause_is_another_event_and_a_kind_of_bet_is_none() {
    for (heading, name, later, events) in [
        ("Date", "A v B", "2024-03-09", 1),
        ("Date", "A v B", "2024-08-20", 2),
        ("Date", "Cup winner", "2024-07-01", 1),
        ("Date", "Cup winner", "2025-03-01", 2),
        ("Settled", "Cup winner", "2024-07-01", 2),
        ("Date", "Parlay", "2024-03-01", 1),
        ("Date", "Parlay", "2024-03-02", 2),
        ("Date", "NFL 3-leg parlay", "2024-03-02", 2),
        ("Date", "Accumulator", "2024-03-02", 2),
    ] {
        let log = format!("{heading},Event,Odds,Result\n2024-03-01,{name},2,W\n{later},{name},2,L");
        assert_eq!(summary(&log, "")["luck_test"][0]["events"], events, "{log}");
    }
}
