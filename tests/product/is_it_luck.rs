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

/// Of 200 uniform p-values, up to 19 are at most 0.05 and up to 120 at most 0.5, 99 times in 100. The
/// greater of two is no smaller than either, and no greater than that of two independent ones, of
/// which at least 35 are at most 0.5.
#[track_caller]
fn assert_valid<'a>(p_values: impl Iterator<Item = &'a Value> + Clone) {
    let up_to = |level| p_values.clone().filter(|p| p.as_f64().unwrap() <= level).count();
    let (small, half) = (up_to(0.05), up_to(0.5));
    assert!(small <= 19 && (35..=120).contains(&half), "{small} and {half}");
}

#[test]
fn noise_gives_a_valid_p_value() {
    let runs = on_noise(|_| "run portfolio -s crossover:fast=3,slow=10 --shuffles 39".into());
    assert_valid(runs.iter().map(|summary| &summary["luck_test"][0]["p_value"]));
}

#[test]
fn a_search_of_noise_gives_a_valid_p_value_and_seldom_an_edge() {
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
    assert_valid(tunes.iter().map(|tuned| &tuned["search_p_value"]));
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

/// `prices` with a column `X`, which `value` makes of the closes and the number of a bar.
fn with_column(prices: &str, value: impl Fn(&[f64], usize) -> f64) -> String {
    let rows = Vec::from_iter(prices.lines().skip(1));
    let closes = Vec::from_iter(rows.iter().map(|row| row[11..].parse().unwrap()));
    let rows =
        rows.iter().enumerate().map(|(bar, row)| format!("{row},{:.4}\n", value(&closes, bar)));
    format!("Date,Close,X\n{}", String::from_iter(rows))
}

#[test]
fn a_column_that_was_made_from_the_prices_gets_no_verdict_and_is_named() {
    let (sandbox, prices) = (Sandbox::new(), history(3, 400, 0.0));
    let ahead = |closes: &[f64], bar: usize| closes[bar.min(closes.len() - 1)];
    let average = |closes: &[f64], bar: usize| {
        let window = &closes[bar.saturating_sub(19)..=bar];
        window.iter().sum::<f64>() / window.len() as f64
    };
    let test = |file: String, rule: &str| {
        sandbox
            .write("p.csv", file)
            .write("x.toml", format!("game = 'portfolio'\n[[rule]]\nweight = '{rule}'"));
        let summary =
            sandbox.json("run portfolio --data p.csv -s x.toml -s crossover --shuffles 99");
        let tested = summary["luck_test"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test["strategy"].to_string());
        (String::from_iter(tested), summary["warnings"].to_string())
    };
    for (file, rule, cause) in [
        (with_column(&prices, |closes, bar| ahead(closes, bar + 1)), "x > close", "`x` foretells"),
        (
            with_column(&prices, |closes, bar| ahead(closes, bar + 10) - closes[bar]),
            "x > 0",
            "`x` foretells",
        ),
        (with_column(&prices, average), "close > x", "`x` follows the prices"),
        (
            with_column(&prices, |closes, bar| closes[bar] - average(closes, bar)),
            "x < 0",
            "`x` follows",
        ),
    ] {
        let (tested, warnings) = test(file, rule);
        assert!(tested == "\"crossover\"" && warnings.contains(cause), "{rule}: {warnings}");
        assert!(!warnings.contains("crossover"), "{warnings}");
    }
    let (tested, warnings) = test(with_column(&prices, |_, bar| (bar / 7 % 2) as f64), "x");
    assert!(tested.contains("x.toml") && !warnings.contains("verdict:"), "{warnings}");
}

#[test]
fn a_saver_who_deposits_and_rebalances_times_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", history(1, 400, 0.01));
    let savers = "-s mix:p=0.6 -s mix:p=0.6,every=1 -s rebalance -s hold -s dca";
    for rules in
        ["start=0 --set 'rules.flow=if(new_month, 500, 0)'", "flow=100", "flow=-10", "fee=1"]
    {
        let summary =
            sandbox.json(&format!("run portfolio --data p.csv {savers} --set rules.{rules}"));
        let tested = summary["luck_test"].as_array().unwrap().iter();
        // With no money on their first day these two leave the first deposit idle, which is a choice.
        let waits = |test: &Value| test["strategy"] == "dca" || test["strategy"] == "rebalance";
        assert!(
            tested.clone().all(|test| rules.contains("start=0") && waits(test)),
            "{rules}: {tested:?}"
        );
    }
}

#[test]
fn timing_that_vanishes_a_bar_later_is_not_real() {
    // Each close is a random walk's, a whole percent above or below it.
    let walk = with_column(&history(4, 400, 0.0), |closes, bar| {
        closes[bar] * if ((bar * bar * 2_654_435_761) >> 11) % 2 == 0 { 1.01 } else { 0.99 }
    });
    let sandbox = Sandbox::new();
    sandbox
        .write("p.csv", walk)
        .write("fade.toml", "game = 'portfolio'\n[[rule]]\nweight = 'last_change < 0'");
    let summary =
        sandbox.json("run portfolio --data p.csv --set rules.assets.1.column=X -s fade.toml");
    assert!(summary["strategies"][0]["mean_final"].as_f64().unwrap() > 15_000.0);
    assert_eq!(summary["luck_test"][0]["edge"], false);

    // The answer tells about what the same rule ends with a bar late.
    sandbox.write("late.toml", "game = 'portfolio'\n[[rule]]\nweight = 'lag(last_change, 1) < 0'");
    let command =
        "run portfolio --data p.csv --set rules.assets.1.column=X -s fade.toml -s late.toml";
    let finals =
        [0, 1].map(|row| sandbox.json(command)["strategies"][row]["mean_final"].as_f64().unwrap());
    let said = sandbox.ok(command).replace('\n', " ");
    let told = said.split_once("would end with roughly ").unwrap().1.split_once('%').unwrap().0;
    let share = 100.0 * finals[1] / finals[0];
    assert!((told.parse::<f64>().unwrap() - share).abs() < 3.0, "{share}: {said}");
}

#[test]
fn a_margin_call_is_no_timing() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", history(1, 100, -0.02));
    sandbox.write("once.toml", "game = 'portfolio'\n[[rule]]\nwhen = 'day == 1'\nweight = 3");
    let summary =
        sandbox.json("run portfolio --data p.csv -s once.toml --set rules.leverage=3 --out o");
    assert!(sandbox.read("o/trades.csv").contains("margin_call"));
    assert_eq!(summary["luck_test"], serde_json::json!([]));
}

#[test]
fn good_timing_is_no_edge_where_only_deposits_raise_the_worth() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", history(1, 400, 0.01));
    let rules = "--set rules.flow=100 --set rules.fee_rate=9% --set shuffles=99";
    let tuned = sandbox.json(&format!("tune portfolio --data p.csv {GRID} {rules}"));
    assert_eq!(
        (&tuned["luck_test"][0]["p_value"], &tuned["holdout"]["lost"]),
        (&0.01.into(), &1.into())
    );
    assert!(tuned["holdout_value"].as_f64().unwrap() > 10_000.0 && tuned["edge"] == false);
}
