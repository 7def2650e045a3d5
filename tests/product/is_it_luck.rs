//! The tests of timing in `portfolio`: noise seldom passes them, and a planted trend does.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::sandbox::Sandbox;

const GRID: &str = "-s crossover --vary fast=2,4 --vary slow=8,12";
/// More values than a search tries at first, so that it closes in on its best.
const RANGE: &str = "-s crossover:fast=2 --vary slow=4..27";

/// So many bars, whose returns are noise plus a `trend` that turns every 25 bars.
fn history(seed: u64, bars: u32, trend: f64) -> String {
    let (mut luck, mut price) = (ChaCha8Rng::seed_from_u64(seed), 100.0);
    let rows = (0..bars).map(|bar| {
        let noise = f64::from(luck.next_u32()) / 4_294_967_296.0 - 0.5;
        price *= 1.0 + 0.03 * noise + if bar / 25 % 2 == 0 { trend } else { -trend };
        format!("{}-{:02}-{:02},{price:.4}\n", 2001 + bar / 336, bar / 28 % 12 + 1, bar % 28 + 1)
    });
    format!("Date,Close\n{}", String::from_iter(rows))
}

/// What `command` says of each of 200 histories of noise.
fn on_noise(command: impl Fn(u64) -> String) -> Vec<Value> {
    let sandbox = Sandbox::new();
    let play = |seed| {
        let flags = format!("--data p.csv --seed {seed} --threads 1");
        sandbox.write("p.csv", history(seed, 120, 0.0)).json(&format!("{} {flags}", command(seed)))
    };
    (0..200).map(play).collect()
}

/// Of 200 uniform p-values, 3 to 19 are at most 0.05 and 80 to 120 at most 0.5, 99 times in 100.
#[track_caller]
fn assert_uniform<'a>(p_values: impl Iterator<Item = &'a Value> + Clone) {
    let up_to = |level| p_values.clone().filter(|p| p.as_f64().unwrap() <= level).count();
    let (small, half) = (up_to(0.05), up_to(0.5));
    assert!((3..=19).contains(&small) && (80..=120).contains(&half), "{small} and {half}");
}

#[test]
fn noise_gives_a_uniform_p_value() {
    let runs = on_noise(|_| "run portfolio -s crossover:fast=3,slow=10 --shuffles 39".into());
    assert_uniform(runs.iter().map(|summary| &summary["luck_test"][0]["p_value"]));
}

#[test]
fn a_search_of_noise_gives_a_uniform_p_value_and_seldom_an_edge() {
    let settings = [
        "--set rules.data.order=history",
        "--set rules.data.order=rolling --days 30",
        "--set rules.data.order=shuffle --runs 20",
        "--set rules.data.order=bootstrap --runs 20",
        "--folds 2",
    ];
    let tunes = on_noise(|seed| {
        let setting = settings[seed as usize % settings.len()];
        let grid = if seed % 8 == 0 { RANGE } else { GRID };
        format!("tune portfolio {grid} --shuffles 19 --set shuffles=19 {setting}")
    });
    assert_uniform(tunes.iter().map(|tuned| &tuned["search_p_value"]));
    let edges = tunes.iter().filter(|tuned| tuned["edge"].as_bool().unwrap()).count();
    assert!(edges <= 19, "{edges}");
}

#[test]
fn a_planted_trend_is_found() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", history(1, 400, 0.01));
    let strategies = "-s crossover:fast=2,slow=8 -s hold";
    let summary = sandbox.json(&format!("run portfolio --data p.csv {strategies} --out o"));
    let tested = serde_json::json!([{ "strategy": "crossover:fast=2,slow=8", "edge": true, "p_value": 0.001, "shuffles": 999 }]);
    assert_eq!(summary["luck_test"], tested, "`hold` times nothing");
    assert!(sandbox.read("o/report.html").contains("among those on its shuffles"));
    for flags in [
        RANGE,
        &format!("{GRID} --folds 3"),
        &format!("{GRID} --set rules.data.order=bootstrap --runs 50"),
    ] {
        let tuned = sandbox
            .json(&format!("tune portfolio --data p.csv --shuffles 49 --set shuffles=99 {flags}"));
        assert_eq!(
            (&tuned["search_p_value"], &tuned["edge"]),
            (&0.02.into(), &true.into()),
            "{flags}"
        );
    }
}

#[test]
fn the_test_is_the_same_on_any_threads_in_shards_and_from_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", history(2, 200, 0.0));
    let run = "run portfolio --data p.csv -s crossover:fast=3,slow=10 --shuffles 150 --runs 2";
    sandbox.ok(&format!("{run} --threads 3 --out whole"));
    sandbox.ok("run whole --threads 1 --out again");
    sandbox.assert_same("whole", "again");
    [1, 2].iter().for_each(|it| drop(sandbox.ok(&format!("{run} --shard {it}/2 --out {it}"))));
    sandbox.ok("merge 1 2 --out merged");
    sandbox.assert_same("whole", "merged");
}

#[test]
fn a_rule_that_reads_a_column_which_stays_in_place_is_warned() {
    let sandbox = Sandbox::new();
    let lines = Vec::from_iter(history(3, 100, 0.0).lines().map(|line| format!("{line},100")));
    sandbox.write("p.csv", lines.join("\n").replacen("Close,100", "Close,Average", 1));
    sandbox
        .write("mine.toml", "game = 'portfolio'\n[[rule]]\nweight = 'if(close > average, 1, 0)'\n");
    let warned =
        |strategy| sandbox.run(&format!("run portfolio --data p.csv -s {strategy}")).stderr;
    assert!(warned("mine.toml").contains("leaves `average` in place"), "{}", warned("mine.toml"));
    assert!(!warned("crossover:fast=3,slow=10").contains("in place"));
}

#[test]
fn good_timing_is_no_edge_where_only_deposits_raise_the_worth() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", history(1, 400, 0.01));
    let rules = "--set rules.flow=100 --set rules.fee=2000 --set shuffles=99";
    let tuned = sandbox.json(&format!("tune portfolio --data p.csv {GRID} {rules}"));
    assert_eq!(
        (&tuned["luck_test"][0]["p_value"], &tuned["holdout"]["lost"]),
        (&0.01.into(), &1.into())
    );
    assert!(tuned["holdout_value"].as_f64().unwrap() > 10_000.0 && tuned["edge"] == false);
}
