//! The order of the bets, the bankroll, other stakes and closing-line value.

use super::exports::{EXCHANGE, HIGH_ROLLER, LOGS, TRADES};
use super::{RUN, cents, summary};
use crate::sandbox::{Sandbox, column};

/// What `strategy` gains on each day of `log`.
pub fn gains(log: &str, strategy: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", log).ok(&format!("{RUN} -s {strategy} --out o"));
    let trace = sandbox.rows("o/trace.csv");
    column(&trace[1..], "pick_result").into_iter().map(str::to_owned).collect()
}

#[test]
fn the_oldest_bet_is_played_first_however_the_dates_are_spelled() {
    let spellings: [fn(&str) -> String; 5] = [
        |day| format!("2024-05-{day}"),
        |day| format!("{day}/05/2024"),
        |day| format!("05/{day}/2024"),
        |day| format!("{day}.05.2024"),
        |day| format!("{day}-May-24"),
    ];
    for spell in spellings {
        let respell = |log: String, day| log.replace(&format!("2024-05-{day}"), &spell(day));
        let log = ["03", "04", "10", "11"].into_iter().fold(EXCHANGE.to_owned(), respell);
        assert_eq!(gains(&log, "as-played"), ["-60.00", "28.50", "9.50", "-80.00"], "{log}");
    }
    let newest_first = "Date,Profit\n2024-01-03,4\n2024-01-02,3\n2024-01-02,2\n2024-01-01,1";
    let named = newest_first.lines().zip(["Event", "D", "C", "B", "A"]);
    let newest_first = String::from_iter(named.map(|(row, event)| format!("{row},{event}\n")));
    assert_eq!(gains(&newest_first, "as-played"), ["1.00", "2.00", "3.00", "4.00"]);
}

#[test]
fn other_stakes_gain_the_same_for_each_dollar_at_risk() {
    assert_eq!(gains(EXCHANGE, "flat:stake=100"), ["-100.00", "142.50", "19.00", "-100.00"]);
    assert_eq!(gains(TRADES, "flat:stake=600"), ["-612.30", "1553.60", "-933.00", "571.50"]);
    let free = "Odds,Stake,Result,Free bet\n3,10,lost,yes\n3,50,lost,yes\n3,10,won,yes";
    assert_eq!(gains(free, "flat:stake=25"), ["-15.00", "0.00", "50.00"]);
    // A quarter of 3% of $10,000, over the 0.5 that a lay at 3 wins.
    assert_eq!(gains(EXCHANGE, "kelly")[0], "-150.00");
}

#[test]
fn every_log_is_resampled_and_tested_with_every_stake() {
    for (log, [gain, staked]) in LOGS {
        let sandbox = Sandbox::new();
        sandbox.write("log.csv", log);
        for order in ["shuffle", "bootstrap"] {
            let flags = format!("--set rules.data.order={order} --runs 200 --out {order}");
            let summary = sandbox.json(&format!("{RUN} {flags}"));
            let (row, tests) =
                (&summary["strategies"][0], summary["luck_test"].as_array().unwrap());
            assert_eq!((&row["corrected"], &row["ruined"]), (&0.into(), &0.into()), "{log}");
            assert!(tests.len() == 3 && tests.iter().all(|test| test["edge"] == false), "{log}");
            let tested = tests[0]["gain"].as_f64().unwrap();
            assert!((tested - gain as f64 / staked as f64).abs() < 1e-6, "{log}");
            if order == "shuffle" {
                let start = sandbox.rows("shuffle/trace.csv")[0]["cash"].replace('.', "");
                let end = start.parse::<i64>().unwrap() + gain;
                assert_eq!([&row["min_final"], &row["max_final"]].map(cents), [end; 2], "{log}");
            }
        }
    }
}

#[test]
fn only_a_start_that_the_user_sets_cuts_the_record() {
    let sandbox = Sandbox::new();
    let end = |command: &str| sandbox.json(command)["strategies"][0]["mean_final"].clone();
    sandbox.write("log.csv", HIGH_ROLLER);
    // Its last bet needs $27,000.
    assert_eq!(end(&format!("{RUN} --out o")), 33_000.0);
    sandbox.ok("run o --out again");
    sandbox.assert_same("o", "again");
    sandbox.ok("analyze o --out analyzed");
    assert_eq!(sandbox.read("analyzed/summary.csv"), sandbox.read("o/summary.csv"));
    sandbox.write("longer.csv", format!("{HIGH_ROLLER}2.0,lost,50000\n"));
    assert_eq!(end("run o --data longer.csv --days 4"), 60_000.0 - 47_000.0);
    assert_eq!(end(&format!("{RUN} --set rules.start=10000 --out set")), 0.0);
    assert_eq!(end("run set"), 0.0);
    sandbox.write("log.csv", "Risk,Profit\n100,-10000\n100,50");
    assert_eq!(end(RUN), 10_050.0);
}

#[test]
fn a_plain_log_gets_no_warning() {
    let summary = Sandbox::new().write("log.csv", EXCHANGE).json(RUN);
    assert_eq!(summary["warnings"], serde_json::json!([]));
}

#[test]
fn closing_line_value_has_students_interval() {
    // The odds beat the close by 10%, 0%, -5% and, for the lay, by 1.5 / 1.25 - 1 = 20%.
    let log = "Side,Odds,Closing odds,Stake,Result\nback,2.2,2,10,won\nback,3,3,10,lost\n\
               back,1.9,2,10,lost\nlay,3,5,10,won\nback,2,,10,won";
    let value = summary(log, "")["data"].clone();
    // The standard deviation is 0.110868, and t with 3 degrees of freedom is 3.182446.
    for (key, expected) in
        [("bets", 4.0), ("value", 0.0625), ("low", -0.113915), ("high", 0.238915)]
    {
        assert!(
            (value[format!("closing_line_{key}")].as_f64().unwrap() - expected).abs() < 2e-6,
            "{value}"
        );
    }
    let sandbox = Sandbox::new();
    let printed = sandbox.write("log.csv", log).ok(&format!("{RUN} --out o")).replace("\n  ", " ");
    for text in [printed, sandbox.read("o/report.html")] {
        assert!(
            text.contains("closing-line value was +6.") && text.contains("% (-11.4% to +23.9%)"),
            "{text}"
        );
    }
    let handicaps = "Odds,Closing line,Stake,Result\n-110,44.5,10,won\n-110,7,10,lost";
    assert!(summary(handicaps, "")["data"]["closing_line_value"].is_null());
}

#[test]
fn a_stored_copy_of_the_game_plays_as_written_and_says_where_it_misreads() {
    let stored = include_str!("../../stored/0.2/results/bets/bets.toml");
    let sandbox = Sandbox::new();
    sandbox.write("bets.toml", stored);
    let play = |log: &str| sandbox.write("log.csv", log).json("run bets.toml --data log.csv");
    let plain = play("Odds,Stake,Result\n3,10,won");
    assert!(!plain["warnings"].to_string().contains("as written"));
    let lay = play("Side,Odds,Stake,Result\nlay,3,10,won");
    assert_eq!(lay["strategies"][0]["mean_final"], 10_020.0);
    assert!(lay["warnings"].to_string().contains("plays as written"));
}
