//! The betting systems of `risk` at tables where a day need not settle their bet.

use super::{number, with_game};
use crate::sandbox::{Row, Sandbox};

const RICH: &str = "--set rules.start=1000000 --set rules.max_stake=none";

/// The stake and the result of each settled `bet`, for each run.
fn settled(days: &[Row], bet: &str) -> Vec<Vec<(f64, f64)>> {
    let of_day = |day: &Row| (number(&day[bet]), number(&day[&format!("{bet}_result")]));
    let runs = days.chunk_by(|day, next| day["run"] == next["run"]);
    runs.map(|days| days.iter().map(of_day).filter(|&(stake, _)| stake > 0.0).collect()).collect()
}

/// The trace of `spec` at a table that settles a bet each day, with these `results`.
fn day_by_day(sandbox: &Sandbox, spec: &str, results: &[(f64, f64)]) -> Vec<Row> {
    let pays = results
        .iter()
        .zip(1..)
        .map(|((stake, result), day)| format!("({}) * (day == {day})", (result / stake).round()));
    let bet = format!("pays = '{}', chance = 0.5, reward = 1", Vec::from_iter(pays).join(" + "));
    let rules = "[rules]\nstart = 1000000\nmin_stake = 1";
    sandbox
        .write("plain.toml", format!("[game]\nname = 'plain'\n{rules}\n[bets]\nb = {{ {bet} }}"));
    let days = results.len();
    sandbox.ok(&format!("run plain.toml -s {spec} --runs 1 --days {days} --out plain --force"));
    sandbox.rows("plain/trace.csv")
}

/// Counts in its memory, looks back through every kind of window, and reads the day.
const OWN_SYSTEM: &str = "game = 'risk'
[memory]
losses = 0
[let]
past = 'lag(streak, 2) + sum(streak, 3) + highest(streak, 4) - lowest(streak, 2) + first(day)'
means = 'ema(streak, 3) + stdev(streak, 3) + rsi(cash, 3) / 10'
[[rule]]
when = 'day > 5'
stake = 'day + losses + abs(past) + abs(means)'
set.losses = 'losses + (last_result < 0)'
[[rule]]
stake = 'day'";

#[test]
fn a_system_stakes_at_craps_as_it_would_if_each_bet_took_a_day() {
    let sandbox = Sandbox::new();
    sandbox.write("own.toml", OWN_SYSTEM);
    for system in ["fibonacci", "oscar", "labouchere", "dalembert", "paroli", "own.toml"] {
        for bet in ["pass", "dont_pass"] {
            let flags = format!("{RICH} --runs 2 --days 120 --out o --force");
            sandbox.ok(&format!("run craps -s {system}:level={bet} {flags}"));
            for results in settled(&sandbox.rows("o/trace.csv"), bet) {
                assert!(results.len() > 20);
                let expected = settled(&day_by_day(&sandbox, system, &results), "b");
                assert_eq!(results, expected[0], "{system} on {bet}");
            }
            assert!(sandbox.rows("o/runs.csv").iter().all(|run| run["corrected"] == "0"));
        }
    }
}

#[test]
fn an_order_that_finds_its_bet_closed_does_not_advance_a_system() {
    let sandbox = with_game(
        "[luck]\ncoin = 'integer(0, 1)'\ndoor = 'integer(0, 2)'
        [bets]\nb = { pays = '2 * coin - 1', open = 'door > 0 or day == 1' }",
    );
    sandbox.write("own.toml", OWN_SYSTEM);
    for system in ["fibonacci", "labouchere", "own.toml"] {
        let flags = "--set rules.start=1000000 --runs 2 --days 40 --out o --force";
        sandbox.ok(&format!("run it.toml -s {system} {flags}"));
        for results in settled(&sandbox.rows("o/trace.csv"), "b") {
            assert!((15..40).contains(&results.len()));
            assert_eq!(
                results,
                settled(&day_by_day(&sandbox, system, &results), "b")[0],
                "{system}"
            );
        }
    }
}

#[test]
fn fibonacci_is_seldom_ruined_at_craps() {
    let played = Sandbox::new().json("run craps -s fibonacci --runs 4000");
    let ruin_rate = played["strategies"][0]["ruin_rate"].as_f64().unwrap();
    assert!((0.04..0.10).contains(&ruin_rate), "{ruin_rate}");
}

#[test]
fn a_push_leaves_every_system_where_it_was() {
    let sandbox = Sandbox::new();
    let decided = [-1.0, -1.0, 1.0, 1.0, -1.0, 1.0, 1.0, 1.0, 1.0].map(|result| (1.0, result));
    let with_pushes = Vec::from_iter(decided.iter().flat_map(|&bet| [(1.0, 0.0), bet]));
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/strategies/risk/martingale.py");
    sandbox.write("bot.py", std::fs::read(example).unwrap());
    for system in
        ["martingale", "paroli", "dalembert", "fibonacci", "oscar", "labouchere", "bot.py"]
    {
        let [plain, pushed] = [&decided[..], &with_pushes].map(|results| {
            let bets = settled(&day_by_day(&sandbox, system, results), "b").remove(0);
            Vec::from_iter(bets.into_iter().map(|(stake, _)| stake))
        });
        assert_eq!(pushed, Vec::from_iter(plain.iter().flat_map(|&stake| [stake; 2])), "{system}");
    }
}
