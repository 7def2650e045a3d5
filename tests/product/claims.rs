//! Claims about real games: over many seeds they are false as seldom as they say, and true ones are made.

use serde_json::Value;

use crate::sandbox::{Sandbox, column};

const NO_SYSTEM: &str = "No bet in this game gains on average, so no system can.";

/// Roulette beside a level that gains but is never played, so that the rules alone prove nothing.
const OPEN_WHEEL: &str = "game = 'risk'\ndays = 1000\n[rules]\nstart = 1000\ntarget = 1002\n\
    [[rules.levels]]\nname = 'red'\nchance = '18/37'\nreward = 1\n\
    [[rules.levels]]\nname = 'gift'\nchance = 0.9\nreward = 1\n";

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn count(seeds: u64, holds: impl Fn(u64) -> bool) -> usize {
    (0..seeds).filter(|&seed| holds(seed)).count()
}

fn verdict_on_the_mean(json: &Value) -> &str {
    json["comparisons"][1]["verdict"].as_str().unwrap()
}

#[test]
fn a_martingale_that_happens_never_to_lose_has_no_edge() {
    let sandbox = Sandbox::new();
    sandbox.write("open.toml", OPEN_WHEEL);
    let mut unbeaten = 0;
    for seed in 0..40 {
        let json = sandbox.json(&format!(
            "tune open.toml -s martingale --vary base=1,2 --runs 500 --seed {seed}"
        ));
        unbeaten += usize::from(json["holdout"]["mean_final_low"].as_f64().unwrap() > 1000.0);
        assert_eq!(json["edge"], false, "seed {seed}");
    }
    assert!(unbeaten >= 4, "only {unbeaten} seeds met no disaster");
}

#[test]
fn nor_is_it_ranked_clear_of_staying_out() {
    let sandbox = Sandbox::new();
    sandbox.write("open.toml", OPEN_WHEEL);
    let mut unbeaten = 0;
    for seed in 0..40 {
        let json = sandbox.json(&format!(
            "run open.toml -s flat:stake=0 -s martingale:base=2 --runs 500 --seed {seed}"
        ));
        unbeaten += usize::from(json["comparisons"][1]["low"].as_f64().unwrap() > 0.0);
        assert_eq!(verdict_on_the_mean(&json), "undecided", "seed {seed}");
    }
    assert!(unbeaten >= 4, "only {unbeaten} seeds met no disaster");
}

#[test]
fn where_no_bet_gains_the_answer_says_that_no_system_can() {
    let sandbox = Sandbox::new();
    let game = "roulette -s martingale --set rules.target=1002 --runs 500 --seed 3";
    for command in [
        format!("tune {game} --vary base=1,2"),
        format!("sweep {game} --vary base=1,2 --rank-by mean_final"),
        format!("run {game} -s flat:stake=0 --rank-by mean_final"),
    ] {
        let said = words(&sandbox.ok(&command));
        assert!(said.contains(NO_SYSTEM), "{said}");
        assert!(!said.contains("makes money") && !said.contains("clear of all"), "{said}");
        assert!(!said.contains("lead is more than luck"), "{said}");
    }
    let said = words(&sandbox.ok("run coin-flip --runs 50 --rank-by mean_final"));
    assert!(!said.contains(NO_SYSTEM), "{said}");
}

#[test]
fn the_edge_of_a_60_percent_coin_is_found() {
    let sandbox = Sandbox::new();
    let game = |seed| format!("coin-flip --set rules.cap=none --days 100 --runs 500 --seed {seed}");
    for search in ["-s flat --vary stake=1,2", "-s fraction --vary fraction=0.1,0.2"] {
        let found = count(10, |seed| {
            sandbox.json(&format!("tune {} {search}", game(seed)))["edge"] == true
        });
        assert_eq!(found, 10, "{search}");
    }
    let is_better = |seed| {
        verdict_on_the_mean(&sandbox.json(&format!("run {} -s flat:stake=0 -s flat", game(seed))))
            == "better"
    };
    assert_eq!(count(10, is_better), 10);
}

#[test]
fn the_interval_of_a_median_holds_the_truth() {
    let sandbox = Sandbox::new();
    let game = "stock -s hold --set rules.market.mean=0 --set rules.market.sd=0.5 --days 4";
    // With 12,000 runs and $100,000, the final worths are more than the sketch keeps exactly.
    for (seeds, start, more) in [
        (100, 1000.0, "--runs 4000"),
        (12, 1e5, "--runs 12000 --set rules.price=1000.01 --set rules.market.sd=30"),
    ] {
        let misses = |seed| {
            let said = words(&sandbox.ok(&format!(
                "tune {game} --vary quit_up=500000 --set rules.start={start} {more} --seed {seed}"
            )));
            let interval =
                said.split_once("($").unwrap().1.split_once(')').unwrap().0.replace(',', "");
            let [low, high] = <[&str; 2]>::from(interval.split_once(" to $").unwrap());
            !(low.parse().unwrap()..=high.parse().unwrap()).contains(&start)
        };
        let missed = count(seeds, misses);
        assert!(missed <= 2 + seeds as usize / 16, "{missed} of {seeds}");
    }
}

#[test]
fn quantiles_resolve_a_small_loss_of_a_large_bankroll() {
    let sandbox = Sandbox::new();
    let game = "roulette --set rules.start=100000 --set rules.target=none --days 100 --seed 2";
    let said = sandbox.ok(&format!(
        "run {game} -s flat:stake=0 -s flat:stake=2 --runs 10000 --rank-by median_final --out o"
    ));
    assert!(words(&said).contains("`flat:stake=0` has the best median"), "{said}");
    let runs = sandbox.rows("o/runs.csv");
    let mut finals: Vec<f64> =
        runs.iter().skip(1).step_by(2).map(|run| run["final"].parse().unwrap()).collect();
    finals.sort_by(f64::total_cmp);
    let row = &sandbox.rows("o/summary.csv")[1];
    for (name, percent) in [("p05", 5), ("p25", 25), ("median", 50), ("p75", 75), ("p95", 95)] {
        assert_eq!(row[&format!("{name}_final")].parse(), Ok(finals[percent * 100 - 1]), "{name}");
    }
    assert_eq!(row["median_final"], "99996.00");
}

#[test]
fn a_sketch_that_overflows_is_the_same_on_any_threads_and_shards() {
    let sandbox = Sandbox::new();
    let game =
        "run stock -s dca --days 8 --runs 40000 --trace 0 --set rules.start=1e5 -s rebalance";
    sandbox.ok(&format!("{game} --threads 1 --out whole"));
    (1..=3).for_each(|shard| {
        _ = sandbox.ok(&format!("{game} --threads 3 --shard {shard}/3 --out {shard}"))
    });
    sandbox.ok("merge 3 1 2 --out merged");
    sandbox.assert_same("whole", "merged");
    let runs = sandbox.rows("whole/runs.csv");
    let mut finals: Vec<f64> =
        runs.iter().skip(1).step_by(2).map(|run| run["final"].parse().unwrap()).collect();
    finals.sort_by(f64::total_cmp);
    let median: f64 = sandbox.rows("whole/summary.csv")[1]["median_final"].parse().unwrap();
    assert!((median - finals[19_999]).abs() < (finals[39_999] - finals[0]) / 1000.0, "{median}");
    finals.dedup();
    assert!(finals.len() > 20_000);
}

#[test]
fn ignored_orders_and_a_strategy_that_never_trades_are_told() {
    let sandbox = Sandbox::new();
    let rule = |when, order| format!("[[rule]]\nwhen = '{when}'\n{order}\n");
    let short = [rule("day == 1", "buy = 10"), rule("day == 5", "sell = 20")].concat();
    sandbox.write("short.toml", format!("game = 'stock'\n{short}"));
    sandbox.write("never.toml", format!("game = 'stock'\n{}", rule("price < 0", "buy = 1")));
    let warned = |command| {
        sandbox.run(&format!("{command} --days 10 --runs 100 --set rules.market.sd=1")).stderr
    };
    let told = words(&warned("run stock -s cash -s hold -s short.toml -s never.toml"));
    assert!(
        told.contains("On 100 of 1,000 days, the rules ignored an order of `short.toml`,"),
        "{told}"
    );
    assert!(told.contains("Nothing was staked or bought in any run of `never.toml`,"), "{told}");
    let told = words(&warned("sweep stock -s short.toml --vary rules.fee=0,1"));
    assert!(told.contains("In 2 rows the rules ignored orders"), "{told}");
}

#[test]
fn swept_keys_get_headings_of_their_own() {
    let keys = [
        "rules.events.catastrophe.enabled=true,false",
        "rules.events.burglary.enabled=true,false",
        "days=3",
    ];
    let said = Sandbox::new().ok(&format!(
        "sweep investment-shocks -s idle --runs 2 --rank-by mean_days --vary {}",
        keys.join(" --vary ")
    ));
    let titles = words(said.lines().find(|line| line.starts_with("strategy")).unwrap());
    assert!(
        titles.starts_with("strategy catastrophe.enabled burglary.enabled days mean_days"),
        "{said}"
    );
}

#[test]
fn analyze_reads_a_games_own_figures_however_they_are_spelled() {
    let sandbox = Sandbox::new();
    sandbox.ok("run risk -s flat -s fraction --runs 3 --out o");
    let figures = r#"{"figures": [{"name": "dip", "unit": "share", "best": "low"}],"#;
    sandbox.write("o/summary.json", sandbox.read("o/summary.json").replacen('{', figures, 1));
    let runs = sandbox.read("o/runs.csv");
    let cells = ["dip", "0.125", "", "", "1E-3", "37.5%", ""];
    let plain: String =
        runs.lines().zip(cells).map(|(row, cell)| format!("{row},{cell}\n")).collect();
    for file in [plain.clone(), plain.replace(',', ";").replace('.', ",")] {
        sandbox.write("o/runs.csv", file);
        let said = sandbox.ok("analyze o --rank-by median_dip --out a --force");
        assert!(words(&said).contains("`fraction` has the best median dip"), "{said}");
        let rows = sandbox.rows("a/summary.csv");
        assert_eq!(column(&rows, "mean_dip"), ["0.25", "0.001"]);
        assert_eq!(column(&rows, "median_dip"), ["0.125", "0.001"]);
    }
    assert!(sandbox.refused("analyze o --rank-by dip").contains("mean_dip"));
    assert!(!sandbox.ok("analyze o/trace.csv --json").contains("dip"));
}
