//! `wagerlab solve` and `-s optimal`.

use serde_json::Value;

use crate::sandbox::{Sandbox, column};

/// The capped coin in whole dollars, which is quick to solve.
const COIN: &str = "coin-flip --days 30 --set rules.stake_step=1";

const BUILT_IN: &str = "-s flat -s fraction -s kelly -s martingale -s paroli -s dalembert \
    -s fibonacci -s oscar -s labouchere -s bold -s random";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[test]
fn the_gamblers_ruin_is_one_bold_bet() {
    let sandbox = Sandbox::new();
    let answer = sandbox.json("solve gamblers-ruin");
    assert_eq!((&answer["objective"], &answer["exact"]), (&"win_rate".into(), &true.into()));
    assert!((number(&answer["value"]) - 18.0 / 38.0).abs() < 1e-12);
    let told = sandbox.ok("solve gamblers-ruin --out best");
    assert!(told.contains("47.368%") && told.contains("boldly"), "{told}");
    let rows = sandbox.rows("best/policy.csv");
    let opening: Vec<_> = rows.iter().filter(|row| row["first_day"] == "1").collect();
    let bold: Vec<String> =
        (1..40).map(|cash: i32| format!("{}.00", cash.min(40 - cash))).collect();
    assert_eq!(column(opening, "stake"), bold);
    assert!(sandbox.read("best/report.html").contains("The share of the cash that is staked"));
    sandbox.ok("solve best --out again");
    sandbox.assert_same("best", "again");
}

#[test]
fn where_every_level_loses_the_best_play_is_to_keep_the_money() {
    let sandbox = Sandbox::new();
    let answer = sandbox.json("solve risk");
    assert_eq!((&answer["objective"], &answer["exact"]), (&"mean_final".into(), &true.into()));
    assert_eq!(number(&answer["value"]), 1000.0);
    assert_eq!(
        number(&sandbox.json("run risk -s optimal --runs 10")["strategies"][0]["mean_staked"]),
        0.0
    );
}

#[test]
fn optimal_reaches_its_value_and_no_built_in_strategy_beats_it() {
    let levels = "risk --days 20 --set rules.start=3 --set rules.target=5";
    for (scenario, figure) in [(COIN, "mean_final"), (levels, "win_rate")] {
        let sandbox = Sandbox::new();
        let solved = sandbox.json(&format!("solve {scenario}"));
        let summary = sandbox.json(&format!("run {scenario} --runs 8000 -s optimal {BUILT_IN}"));
        let (value, rows) = (number(&solved["value"]), summary["strategies"].as_array().unwrap());
        assert_eq!((&solved["exact"], number(&summary["optimal"]["value"])), (&true.into(), value));
        assert!(value <= number(&rows[0][format!("{figure}_high")]), "{}", rows[0]);
        assert_eq!(rows[0]["corrected"], 0);
        for (index, row) in rows.iter().enumerate() {
            assert!(number(&row[format!("{figure}_low")]) <= value, "{row}");
            let shortfall = &summary["optimal"]["shortfalls"][index];
            assert_eq!(shortfall["strategy"], row["strategy"]);
            for (own, its) in [("shortfall", ""), ("low", "_high"), ("high", "_low")] {
                let gap = value - number(&row[format!("{figure}{its}")]);
                assert!((number(&shortfall[own]) - gap).abs() < 1e-5, "{shortfall}");
            }
        }
    }
}

#[test]
fn the_summary_and_the_report_tell_the_shortfall_only_beside_optimal() {
    let sandbox = Sandbox::new();
    let run = format!("run {COIN} --runs 2000 -s flat");
    let told = sandbox.ok(&format!("{run} -s optimal --out one --threads 1"));
    assert!(
        told.contains("The best possible play ends with") && told.contains(" short ("),
        "{told}"
    );
    let report = sandbox.read("one/report.html");
    assert!(report.contains("Short of the best") && report.contains("The best play"));
    sandbox.ok("run one --out two --threads 2");
    sandbox.assert_same("one", "two");
    assert!(sandbox.json(&format!("{run} --out one --force")).get("optimal").is_none());
    assert!(!sandbox.path("one/policy.csv").exists());
}

#[test]
fn an_investment_plan_wins_on_the_promised_day() {
    for (start, known) in [(10_000_000, 8.0), (200_000, 155.0), (100_001, 216.0)] {
        let sandbox = Sandbox::new();
        let summary = sandbox
            .json(&format!("run investment --set rules.start={start} -s optimal -s idle --out o"));
        let (optimum, [played, idle]) =
            (&summary["optimal"], [0, 1].map(|at| &summary["strategies"][at]));
        let days = number(&optimum["value"]);
        assert!(days <= known && optimum["objective"] == "days");
        assert_eq!((number(&played["mean_days_to_win"]), &played["corrected"]), (days, &0.into()));
        let behind = number(&idle["mean_days_to_win"]) - days;
        assert_eq!(number(&optimum["shortfalls"][1]["shortfall"]), behind);
        assert_eq!(sandbox.rows("o/policy.csv").is_empty(), behind == 0.0);
    }
}

#[test]
fn too_few_days_leave_no_plan() {
    let sandbox = Sandbox::new();
    let answer = sandbox.json("solve investment --days 7");
    assert_eq!((&answer["value"], &answer["exact"]), (&Value::Null, &true.into()));
    assert!(
        sandbox.ok("run investment --days 7 -s optimal").contains("No plan reaches the target")
    );
}

#[test]
fn games_without_a_solver_point_to_tune() {
    let sandbox = Sandbox::new();
    for command in [
        "solve stock",
        "run stock -s optimal",
        "solve investment-shocks",
        "run investment-shocks -s optimal",
    ] {
        let message = sandbox.refused(&format!("{command} --out o"));
        assert!(message.contains("no solver") && message.contains("wagerlab tune"), "{message}");
        assert!(!sandbox.path("o").exists());
    }
}

#[test]
fn optimal_is_listed_suggested_and_takes_no_parameters() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox.ok("list risk").contains("optimal")
            && !sandbox.ok("list stock").contains("optimal")
    );
    assert!(sandbox.refused("run risk -s optimum").contains("optimal"));
    assert!(sandbox.refused("run risk -s optimal:level=silly").contains("no parameters"));
    assert!(sandbox.refused("run roulette -s optimal -s flat:steak=5").contains("steak"));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn a_low_limit_far_from_ruin_gets_a_useful_value() {
    let rules = "--set rules.cap=none --set rules.start=10000 --set rules.target=11000 \
        --set rules.max_stake=10 --days 2000";
    // Staking $10 a day gains $4,000 on average, give or take $440, and $1,000 is enough.
    let answer = Sandbox::new().json(&format!("solve coin-flip {rules}"));
    assert!(number(&answer["value"]) > 0.999_999, "{answer}");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn three_hundred_flips_have_their_known_value() {
    let answer = Sandbox::new().json("solve coin-flip");
    assert!((number(&answer["value"]) - 246.606_293_18).abs() < 1e-8, "{answer}");
    assert_eq!(answer["exact"], true);
}
