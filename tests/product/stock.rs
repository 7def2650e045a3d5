//! The stock game against known answers. `model` covers its trading.

use crate::sandbox::{Sandbox, column};

const PRICES: &str = "date,close\n2024-01-02,10\n2024-01-03,20\n2024-01-04,15\n2024-01-05,30\n";

#[test]
fn the_price_takes_its_known_steps() {
    let sandbox = Sandbox::new();
    sandbox.ok("run stock --seed 42 --runs 1 --days 6 -s cash --out o");
    assert_eq!(
        column(&sandbox.rows("o/trace.csv"), "price"),
        ["50.00", "44.59", "43.64", "37.89", "36.06", "35.72", "36.64"]
    );
}

#[test]
fn about_one_company_in_seventy_fails() {
    let sandbox = Sandbox::new();
    sandbox.ok("run stock -s cash --runs 20000 --out o");
    let failed = sandbox.read("o/runs.csv").matches("delisted").count();
    assert!((230..330).contains(&failed), "{failed}");
}

#[test]
fn a_history_is_followed_once_to_its_last_day() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p.csv", PRICES)
        .write("g.toml", "game='stock'\n[rules.market]\nmodel='history'\nfile='p.csv'");
    sandbox.ok("run g.toml -s hold --days 99 --out o");
    let trace = sandbox.rows("o/trace.csv");
    assert_eq!(column(&trace, "worth"), ["1000.00", "2000.00", "1500.00", "3000.00"]);
    assert_eq!(column(&trace, "date"), ["2024-01-02", "2024-01-03", "2024-01-04", "2024-01-05"]);
    assert_eq!(column(&trace, "end"), ["", "", "", "days"]);
}

#[test]
fn a_bootstrap_follows_blocks_of_returns_and_wraps_round() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p.csv", PRICES)
        .write("g.toml", "game='stock'\n[rules.market]\nmodel='bootstrap'\nfile='p.csv'\nblock=2");
    sandbox.ok("run g.toml -s cash --seed 42 --runs 2 --days 4 --out o");
    // The returns are 2, 0.75 and 2. Run 1's words 0 and 2 are in the last and the middle third.
    assert_eq!(
        column(&sandbox.rows("o/trace.csv")[5..], "price"),
        ["10.00", "20.00", "40.00", "30.00", "60.00"]
    );
}

#[test]
fn the_built_in_strategies_trade_as_they_say() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", "close\n10\n20\n15\n30\n30\n30\n12\n12\n");
    sandbox
        .write("g.toml", "game='stock'\n[rules]\nstart=100\nmarket={model='history',file='p.csv'}");
    let table = [
        ("hold", "10 0 0 0 0 0 0"),
        ("dca:amount=25,every=2", "2 0 2 0 0 0 4"),
        ("threshold:low=12,high=30", "10 0 0 -10 0 0 25"),
        ("rebalance:every=1", "5 -2 1 -1 0 0 2"),
        ("trailing-stop:drop=0.3", "10 0 0 0 0 0 -10"),
        // On day 5 the two averages are equal, which is not above.
        ("crossover:fast=1,slow=2", "0 5 -5 2 -2 0 0"),
    ];
    for (spec, traded) in table {
        sandbox.ok(&format!("run g.toml -s {spec} --out o --force"));
        assert_eq!(column(&sandbox.rows("o/trace.csv")[1..], "traded").join(" "), traded, "{spec}");
    }
}
