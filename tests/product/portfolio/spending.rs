//! Withdrawals, inflation and interest, on years that can be followed by hand.

use super::{number, play, study};
use crate::sandbox::{Sandbox, column};

/// The shops' prices rise by a tenth, a tenth and not at all.
const YEARS: &str = "Date,Close,CPI,Bills\n2020-01-01,100,100,10\n2021-01-01,120,110,5\n\
    2022-01-01,90,121,5\n2023-01-01,99,121,5\n";

#[test]
fn a_withdrawal_comes_before_the_orders_and_counts_in_the_first_days_money() {
    let sandbox = study(YEARS, "inflation = 'CPI'", "withdraw = 1210\nweight = 1");
    let run = &play(&sandbox, "")[0];
    let left = (((10_000.0 - 1210.0) * 1.2 - 1210.0) * 0.75 - 1210.0) * 1.1;
    for (figure, value) in [
        ("final", left),
        ("real_final", left / 1.21),
        ("income", 1210.0 + 1100.0 + 1000.0),
        ("lowest_income", 1000.0),
    ] {
        assert!((number(&run[figure]) - value).abs() < 0.011, "{figure}: {run:?}");
    }
    assert!(sandbox.ok("run s.toml").contains("the first day's money"));
}

#[test]
fn the_last_dollar_is_a_success_and_a_cent_more_is_not() {
    for (amount, success) in [("3000", 1.0), ("3000.01", 0.0), ("'max'", 1.0)] {
        let sandbox = study(YEARS, "start = 9000", &format!("withdraw = {amount}"));
        let row = &sandbox.json("run s.toml")["strategies"][0];
        assert_eq!(row["success_rate"].as_f64(), Some(success), "{amount}");
        assert_eq!(row["mean_income"].as_f64(), Some(9000.0), "{amount}");
    }
}

#[test]
fn plans_are_ranked_by_success_and_then_by_their_worst_year_not_by_what_is_left() {
    let sandbox = study(YEARS, "inflation = 0", "");
    let plans =
        "-s miser=spend-share:rate=1% -s rash=spend-fixed:rate=60% -s fair=spend-fixed:rate=20%";
    let answer = sandbox.ok(&format!("run s.toml {plans}"));
    let places = ["1  fair", "2  miser", "3  rash"].map(|row| answer.find(row));
    assert!(places.iter().all(Option::is_some), "{answer}");
}

#[test]
fn nothing_is_withdrawn_twice_and_inflation_is_never_guessed() {
    let sandbox = Sandbox::new();
    for plan in ["spend-fixed", "spend-share", "guardrails", "vpw"] {
        assert!(sandbox.refused(&format!("run retirement -s {plan}")).contains("`spending`"));
    }
    sandbox.ok("run savings -s spend-share --runs 5");
    sandbox.write("months.csv", sandbox.ok("show synthetic-months.csv"));
    for scenario in ["spending", "retirement"] {
        let error = sandbox.refused(&format!("run {scenario} --data months.csv"));
        assert!(error.contains("rules.inflation"), "{error}");
    }
    let sandbox = study(YEARS, "inflation = 'Bills'", "withdraw = 1");
    assert!(sandbox.refused("run s.toml").contains("no price index"));
}

#[test]
fn cash_earns_the_rate_that_stood_when_the_bar_began() {
    let sandbox = study(YEARS, "cash_rate = 'Bills'", "");
    play(&sandbox, "");
    let worths = column(&sandbox.rows("out/trace.csv"), "worth").into_iter().map(number).collect();
    let worths: Vec<f64> = worths;
    for (year, (rate, days)) in [(1.1, 366.0), (1.05, 365.0), (1.05, 365.0)].into_iter().enumerate()
    {
        let expected = worths[year] * libm::pow(rate, days / 365.25);
        assert!((worths[year + 1] - expected).abs() < 0.02, "{worths:?}");
    }
}

#[test]
fn the_safe_rate_says_how_few_spans_it_rests_on() {
    let sandbox = Sandbox::new();
    sandbox.write("months.csv", sandbox.ok("show synthetic-months.csv"));
    let scenario = "spending --data months.csv --set rules.inflation=CPI";
    let tune =
        format!("tune {scenario} -s spend-fixed --vary rate=0.01..0.08 --goal success_rate=95%");
    assert!(sandbox.ok(&tune).replace('\n', " ").contains("only 2 separate spans of 30 years"));
    let rate = sandbox.json(&tune)["value"].as_f64().unwrap();
    let success = |rate: f64| {
        let summary = sandbox.json(&format!("run {scenario} -s spend-fixed:rate={rate:.4}"));
        summary["strategies"][0]["success_rate"].as_f64().unwrap()
    };
    assert!(success(rate) >= 0.95 && success(rate + 0.0001) < 0.95, "{rate}");
}

#[test]
fn a_price_index_may_fall_by_more_than_half_over_many_years() {
    let rows = (0..10).map(|year| format!("{}-01-01,100,{}\n", 1872 + year, 130 - 8 * year));
    let sandbox =
        study(&format!("Date,Close,CPI\n{}", String::from_iter(rows)), "inflation = 'CPI'", "");
    let real = number(&play(&sandbox, "")[0]["real_final"]);
    assert!((real - 10_000.0 * 130.0 / 58.0).abs() < 0.006, "{real}");
}

#[test]
fn with_inflation_the_first_sentence_and_the_notable_runs_are_in_the_first_days_money() {
    let sandbox = Sandbox::new();
    sandbox.write("months.csv", sandbox.ok("show synthetic-months.csv"));
    let answer =
        sandbox.ok("run savings --data months.csv --set rules.inflation=CPI -s cash --out o");
    let mut runs = sandbox.rows("o/runs.csv");
    runs.sort_by(|one, other| number(&one["real_final"]).total_cmp(&number(&other["real_final"])));
    let summary: serde_json::Value = serde_json::from_str(&sandbox.read("o/summary.json")).unwrap();
    for (name, place) in [("worst", 0), ("typical", runs.len() / 2), ("best", runs.len() - 1)] {
        assert_eq!(summary["notable_runs"][0][name].to_string(), runs[place]["run"], "{answer}");
    }
    let median = number(&runs[runs.len() / 2]["real_final"]);
    assert!((summary["accounts"][0]["final"].as_f64().unwrap() - median).abs() < 0.02);
}

#[test]
fn a_retirement_is_not_judged_on_a_history_that_is_too_short_for_it() {
    let sandbox = Sandbox::new();
    sandbox.write("months.csv", sandbox.ok("show synthetic-months.csv"));
    let short =
        "spending --data months.csv --set rules.inflation=0 --set rules.data.from=2000-01-01";
    let goal = "-s spend-fixed --vary rate=0.01..0.08 --goal success_rate=95%";
    for command in [format!("run {short}"), format!("tune {short} {goal}")] {
        assert!(sandbox.refused(&command).contains("30 years, and the history only 20 years"));
    }
    let resampled = sandbox.ok(&format!("run {short} --set rules.data.order=bootstrap --runs 9"));
    assert!(resampled.contains("Over 30 years"), "{resampled}");
}

#[test]
fn a_history_that_lacks_a_month_is_refused_for_a_strategy_that_withdraws() {
    let months = ["01-31", "02-29", "03-31", "05-31", "06-30", "07-31"];
    let prices = format!("Date,Close\n{}", months.map(|day| format!("2020-{day},100\n")).concat());
    let sandbox = study(&prices, "", "withdraw = 100");
    let error = sandbox.refused("run s.toml");
    assert!(error.contains("no bar between 2020-03-31 and 2020-05-31"), "{error}");
    sandbox.write("bot.sh", "while read -r line; do echo '{\"withdraw\": 100}'; done");
    let error = sandbox.run("run s.toml -s 'exec:sh bot.sh'").stderr.replace("\n ", "");
    assert!(error.contains("no bar between 2020-03-31"), "{error}");
    sandbox.ok("run s.toml -s hold");
    let row = &sandbox.json("run s.toml --set rules.data.to=2020-03-31")["strategies"][0];
    assert_eq!(row["mean_income"].as_f64(), Some(200.0));
}

#[test]
fn the_median_run_of_a_plan_that_leaves_nothing_has_the_median_income() {
    let years = [100, 300, 100, 100, 200]
        .iter()
        .zip(2020..)
        .map(|(close, year)| format!("{year}-01-01,{close}\n"));
    let prices =
        format!("Date,Close\n{}2025-01-01,200\n2026-01-01,200\n", String::from_iter(years));
    let rule = "weight = 1\nwithdraw = 'if(day == 2, worth, 0)'";
    let sandbox = study(&prices, "data.order = 'rolling'\nsplits = 'none'", rule);
    // The five starts pay $30,000, a third of $10,000, $10,000, $20,000 and $10,000.
    let answer = sandbox.ok("run s.toml --days 2");
    let account = answer.lines().rfind(|line| line.starts_with("rule.toml  20")).unwrap();
    assert_eq!(account.matches("$10,000.00").count(), 2, "{answer}");
}

#[test]
fn a_safe_rate_of_a_plan_whose_income_shrinks_says_so() {
    let sandbox = study(YEARS, "inflation = 0", "");
    let goal = "--vary rate=0.3..0.5 --goal success_rate=95%";
    assert!(!sandbox.ok(&format!("tune s.toml -s spend-fixed {goal}")).contains("varies"));
    let rule = "game = 'portfolio'\nparams.rate = 0.3\n[[rule]]\nwithdraw = 'if(day == 1, 2 * rate * start, 1000)'";
    let answer = sandbox.write("early.toml", rule).ok(&format!("tune s.toml -s early.toml {goal}"));
    assert!(answer.contains("`rate=0.4`") && answer.contains("income varies"), "{answer}");
}
