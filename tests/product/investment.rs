//! The investment game: its strategies, its scenarios and its very large numbers.

use num_bigint::BigInt;

use crate::sandbox::{Sandbox, column};

#[test]
fn the_hedge_hides_its_cash_from_the_catastrophe() {
    let sandbox = Sandbox::new();
    sandbox.ok("run investment --set rules.start=200000 -s idle -s hedge:keep=2.5 --out o");
    let runs = sandbox.rows("o/runs.csv");
    assert_eq!((runs[0]["days"].as_str(), runs[0]["final"].as_str()), ("174", "2142342600"));
    assert!(runs[1]["days"].parse::<u32>().unwrap() < 160);
    let trace = sandbox.rows("o/trace.csv");
    assert_eq!(column(trace.iter().filter(|row| row["gold"] != "0"), "day"), ["100"]);
}

#[test]
fn a_rule_file_plays_a_known_plan() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "plan.toml",
        "game = 'investment'\n\
        [[rule]]\nwhen = 'day == 100'\nbuy_gold = 3\n\
        [[rule]]\nwhen = 'day == 200'\nloan = true\nbuy_gold = 28\n\
        [[rule]]\nsell_gold = 'gold'",
    );
    sandbox.ok("run investment --set rules.start=100001 -s plan.toml --out o");
    let run = &sandbox.rows("o/runs.csv")[0];
    assert_eq!(["days", "final", "corrected"].map(|it| &*run[it]), ["216", "18461144262", "0"]);
}

#[test]
fn a_googol_is_exact_in_the_trace_and_finite_in_the_summary() {
    let sandbox = Sandbox::new();
    sandbox.ok("run investment-shocks --set rules.target=1e100 --runs 20 -s idle -s hedge --out o");
    let trace = sandbox.rows("o/trace.csv");
    let header = sandbox.read("o/trace.csv").lines().next().unwrap().to_owned();
    let columns = header.split(',').skip_while(|name| *name != "sell_gold");
    let flows: Vec<&str> = columns.take_while(|name| *name != "corrected").collect();
    let number = |cell: &str| cell.parse::<BigInt>().unwrap();
    for pair in trace.windows(2).filter(|pair| pair[1]["day"] != "0") {
        let flow: BigInt = flows.iter().map(|name| number(&pair[1][*name])).sum();
        assert_eq!(number(&pair[0]["cash"]) + flow, number(&pair[1]["cash"]));
    }
    assert!(trace.iter().any(|row| row["end"] == "target" && row["cash"].len() > 100));
    for row in sandbox.rows("o/summary.csv") {
        for (name, cell) in row.iter().filter(|(name, _)| name.ends_with("_final")) {
            assert!(cell.parse::<f64>().unwrap().is_finite(), "{name} is {cell}");
        }
    }
}

#[test]
fn shocks_are_the_same_however_they_are_played() {
    let sandbox = Sandbox::new();
    let run = "run investment-shocks --runs 300 --days 300";
    sandbox.ok(&format!("{run} --trace 2 --threads 1 --out one"));
    sandbox.ok("run one --trace 2 --threads 3 --out again");
    sandbox.assert_same("one", "again");
    // Traced runs play in narrow batches, and the others change lanes as their neighbours end.
    sandbox.ok(&format!("{run} --trace all -s random --out traced"));
    let runs = sandbox.rows("one/runs.csv");
    let random = runs.iter().filter(|row| row["strategy"] == "random");
    assert!(random.eq(&sandbox.rows("traced/runs.csv")));
    assert!(column(&runs, "corrected").iter().all(|days| *days == "0"));
}

#[test]
fn a_flag_reaches_a_built_in_event() {
    let sandbox = Sandbox::new();
    let off = "--set rules.events.catastrophe.enabled=false";
    sandbox
        .ok(&format!("run investment --set rules.start=100001 {off} -s idle --days 100 --out o"));
    // 492,281 on day 99, and 1% of interest.
    assert_eq!(sandbox.rows("o/runs.csv")[0]["final"], "497211");
    let error = sandbox.refused("run investment --set rules.events.catastrophy.enabled=false");
    assert!(error.contains("did you mean `catastrophe`"), "{error}");
}
