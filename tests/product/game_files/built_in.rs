//! The known edges of the built-in game files.

use std::collections::BTreeMap;

use super::{number, write_rule};
use crate::sandbox::{Sandbox, column};

const RICH: &str = "--set rules.start=1000000";

/// The mean loss on a dollar staked in the folder `o`, and its standard error.
fn loss(sandbox: &Sandbox, strategy: &str) -> (f64, f64) {
    let rows = sandbox.rows("o/runs.csv").into_iter().filter(|row| row["strategy"] == strategy);
    let runs = Vec::from_iter(rows.map(|row| (1e6 - number(&row["final"]), number(&row["staked"]))));
    let staked: f64 = runs.iter().map(|run| run.1).sum();
    let edge = runs.iter().map(|run| run.0).sum::<f64>() / staked;
    let squares: f64 = runs.iter().map(|run| (run.0 - edge * run.1) * (run.0 - edge * run.1)).sum();
    (edge, squares.sqrt() / staked)
}

/// Checks each strategy's loss on a dollar, by a sample that would show a fifth of it missing.
#[track_caller]
fn assert_edges(game: &str, days: u32, edges: &[(&str, f64)], sandbox: &Sandbox) {
    let strategies = Vec::from_iter(edges.iter().map(|it| it.0)).join(" -s ");
    sandbox.ok(&format!("run {game} {RICH} -s {strategies} --runs 768 --days {days} --trace 0 --out o"));
    for &(strategy, known) in edges {
        let (edge, error) = loss(sandbox, strategy);
        assert!((edge - known).abs() < 3.5 * error, "{strategy}: {edge} ± {error}, not {known}");
        assert!(error < known / 17.0, "{strategy}: ± {error} is too rough for {known}");
    }
}

/// What a dollar on each bet of `wheel` gains in each pocket, with the other orders of `rule`.
fn pay_table(pockets: usize, bets: &[String], rule: &str) -> BTreeMap<String, Vec<i64>> {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, "wheel", &format!("{rule}\n{} = 1", bets.join(" = 1\n")));
    let flags = format!("{RICH} --set rules.pockets={pockets} --runs 1 --days 400 --out o");
    sandbox.ok(&format!("run wheel -s mine.toml {flags}"));
    let days = sandbox.rows("o/trace.csv").split_off(1);
    let day = |pocket: usize| days.iter().find(|day| day["pocket"] == pocket.to_string()).unwrap();
    let gains = |bet| (0..pockets).map(|it| number(&day(it)[&format!("{bet}_result")]) as i64).collect();
    bets.iter().map(|bet| (bet.clone(), gains(bet))).collect()
}

fn winners(gains: &[i64]) -> Vec<usize> {
    (0..gains.len()).filter(|&pocket| gains[pocket] > 0).collect()
}

#[test]
fn every_bet_of_the_wheel_loses_exactly_its_zeros() {
    let file: toml::Table = Sandbox::new().ok("show wheel").parse().unwrap();
    let bets = Vec::from_iter(file["bets"].as_table().unwrap().keys().cloned());
    assert_eq!(bets.len(), 55);
    for pockets in [37, 38] {
        for (bet, gains) in pay_table(pockets, &bets, "") {
            let known = match (bet.as_str(), pockets) {
                ("five" | "n00", 37) => 0,
                ("five", _) => -3,
                _ => 36 - pockets as i64,
            };
            assert_eq!(gains.iter().sum::<i64>(), known, "{bet} of {pockets}");
        }
    }
}

#[test]
fn chips_cover_the_numbers_that_they_lie_on() {
    let bets = ["split", "street", "corner", "line", "column2", "dozen3", "n17"].map(String::from);
    let rule = "split_at = 17\nsplit_to = 20\nstreet_at = 35\ncorner_at = 5\nline_at = 31";
    let table = pay_table(38, &bets, rule);
    assert_eq!(winners(&table["split"]), [17, 20]);
    assert_eq!(winners(&table["street"]), [34, 35, 36]);
    assert_eq!(winners(&table["corner"]), [5, 6, 8, 9]);
    assert_eq!(winners(&table["line"]), [31, 32, 33, 34, 35, 36]);
    assert_eq!(winners(&table["column2"]), Vec::from_iter((2..36).step_by(3)));
    assert_eq!(winners(&table["dozen3"]), Vec::from_iter(25..=36));
    assert_eq!(winners(&table["n17"]), [17]);
    let off_the_cloth = pay_table(37, &bets, "split_at = 3\nsplit_to = 4\ncorner_at = 6");
    assert_eq!([&off_the_cloth["split"], &off_the_cloth["corner"]], [&vec![0; 37]; 2]);
}

#[test]
fn red_and_black_together_lose_only_on_a_zero() {
    let table = pay_table(38, &["red", "black"].map(String::from), "");
    let together = Vec::from_iter((0..38).map(|it| table["red"][it] + table["black"][it]));
    assert_eq!(together, [&[-2][..], &[0; 36], &[-2]].concat());
    let reds = [1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36];
    assert_eq!(winners(&table["red"]), reds);
}

#[test]
fn waiting_for_five_of_a_colour_changes_nothing() {
    let sandbox = Sandbox::new();
    assert_edges("wheel", 12_000, &[("wait", 1.0 / 37.0), ("flat", 1.0 / 37.0)], &sandbox);
    sandbox.ok("run wheel -s wait --runs 1 --days 600 --out t");
    let days = sandbox.rows("t/trace.csv");
    let on_black = days.windows(6).filter(|days| days[5]["black"] != "0.00");
    let waits = Vec::from_iter(on_black.map(|days| column(&days[..5], "last_colour")));
    assert!(!waits.is_empty() && waits.iter().all(|colours| *colours == ["1"; 5]));
}

#[test]
fn craps_has_its_known_edges() {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, "craps", "place6 = 6");
    let edges = [
        ("flat:level=pass", 7.0 / 495.0),
        ("flat:level=dont_pass", 3.0 / 220.0),
        ("flat:level=field", 1.0 / 36.0),
        ("flat:level=place4", 1.0 / 15.0),
        ("flat:level=place9", 1.0 / 25.0),
        ("mine.toml", 1.0 / 66.0),
    ];
    assert_edges("craps", 12_000, &edges, &sandbox);
}

#[test]
fn the_odds_of_craps_are_fair() {
    for (strategy, bet) in [("pass-odds", "odds"), ("dont-pass", "lay_odds")] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("run craps {RICH} -s {strategy} --runs 1 --days 600 --out o"));
        let (days, mut points) = (sandbox.rows("o/trace.csv"), BTreeMap::new());
        for pair in days.windows(2).filter(|pair| pair[1][bet] == "30.00") {
            let (point, roll) = (number(&pair[0]["point"]), number(&pair[1]["last_roll"]));
            let gain = number(&pair[1][&format!("{bet}_result")]);
            let ways = 6.0 - (roll - 7.0).abs();
            points.entry(point as u8).or_insert([f64::NAN; 2])[usize::from(roll == 7.0)] = ways * gain;
        }
        assert_eq!(Vec::from_iter(points.values().map(|[made, missed]| made + missed)), [0.0; 6]);
    }
}

#[test]
fn baccarat_has_its_known_edges() {
    let edges =
        [("flat:level=banker", 0.010579), ("flat:level=player", 0.012351), ("flat:level=tie", 0.143596)];
    assert_edges("baccarat", 8000, &edges, &Sandbox::new());
}

#[test]
fn dice_lose_the_edge_at_any_chance() {
    let edges = [("flat", 0.03), ("long-shot:pick=0.2", 0.03), ("long-shot:pick=0.9", 0.03)];
    assert_edges("dice --set rules.edge=3%", 4000, &edges, &Sandbox::new());
}

#[test]
fn lemonade_earns_what_its_weather_allows() {
    let flags = "--set rules.target=none --runs 4000 --trace 0 --out o";
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run lemonade -s steady {flags}"));
    // All 15 cups are sold in the sun, and 7.5 on average in the rain.
    let (mut sunny, mut known) = (0.0, 20.0);
    for _ in 0..60 {
        sunny = 0.8 * sunny + 0.2 * (1.0 - sunny);
        known += 0.5 * (7.5 + 7.5 * sunny) - 3.0;
    }
    let mean = sandbox.rows("o/runs.csv").iter().map(|row| number(&row["final"])).sum::<f64>() / 4000.0;
    assert!((mean - known).abs() < 1.8, "{mean}, not {known}");
}

#[test]
fn bold_and_kelly_read_the_chance_and_the_reward_of_a_bet() {
    let sandbox = Sandbox::new();
    let first_stake = |line: &str, bet: &str| {
        sandbox.ok(&format!("run {line} --runs 1 --days 1 --out o --force"));
        sandbox.rows("o/trace.csv")[1][bet].clone()
    };
    assert_eq!(first_stake("wheel -s bold:level=n7 --set rules.target=1350", "n7"), "10.00");
    assert_eq!(first_stake("wheel -s kelly", "red"), "0.00");
    // 0.095156 - 0.904844 / 20 of $1,000.
    assert_eq!(first_stake("baccarat -s kelly:level=tie --set rules.tie_pays=20", "tie"), "49.91");
    assert!(sandbox.refused("run craps -s kelly:level=field").contains("`field` has no `kelly_fraction`"));
}
