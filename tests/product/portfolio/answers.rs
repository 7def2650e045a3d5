//! What the answer says of a backtest, where its figures alone would mislead.

use super::{daily, study};
use crate::sandbox::Sandbox;

fn said(sandbox: &Sandbox, command: &str) -> String {
    Vec::from_iter(sandbox.ok(command).split_whitespace()).join(" ")
}

fn warnings(sandbox: &Sandbox, command: &str) -> String {
    sandbox.json(command)["warnings"].to_string()
}

#[test]
fn one_order_beyond_the_leverage_is_told() {
    let sandbox = study(&daily("Close", 100..110), "", "when = 'day == 1'\nweight = 3");
    assert!(warnings(&sandbox, "run s.toml").contains("cut to fit `rules.leverage`"));
    assert_eq!(warnings(&sandbox, "run s.toml --set rules.leverage=3"), "[]");
    assert_eq!(warnings(&sandbox, "run s.toml -s hold -s mix -s rebalance"), "[]");
}

#[test]
fn rolling_runs_that_leave_out_the_later_starts_say_so() {
    let sandbox = study(&daily("Close", 100..120), "data.order = 'rolling'", "weight = 1");
    let (all, few) = ("run s.toml --days 5", "run s.toml --days 5 --runs 4");
    assert!(warnings(&sandbox, few).contains("the first 4 of the record's 15 starts"));
    assert!(said(&sandbox, few).contains("over the earliest starts"));
    assert_eq!(warnings(&sandbox, all), "[]");
}

#[test]
fn one_history_tells_when_the_money_ran_out() {
    let sandbox = study(&daily("Close", [100; 9]), "flow = -3000", "weight = 1");
    let said = said(&sandbox, "run s.toml -s hold -s cash");
    assert!(
        said.contains("`hold` and `cash` run out of money on 2024-01-05, after 4 days."),
        "{said}"
    );
}

#[test]
fn the_heading_says_when_orders_fill_and_how_long_a_day_is() {
    let said = said(&Sandbox::new(), "run retirement --runs 20");
    assert!(said.contains("fill at the same close; a year has 12 bars"), "{said}");
}

#[test]
fn a_flow_that_is_no_number_names_its_date() {
    let prices = daily("Close,Pay", ["9,1", "9,1", "9,1", "9,", "9,1"]);
    let sandbox = study(&prices, "flow = 'pay'\ndata.order = 'rolling'", "");
    let error = sandbox.run("run s.toml --days 2").stderr;
    assert!(error.contains("on day 1 of run 2, which is 2024-01-04"), "{error}");
}

#[test]
fn a_plan_that_counts_from_its_start_is_not_cut_into_spans() {
    let sandbox = study(&daily("Close", 100..160), "", "");
    let tune = "tune s.toml -s rebalance --vary share=0.2,0.8 --folds 2 --set rules.flow";
    assert!(sandbox.refused(&format!("{tune}=-start/1000")).contains("reads `start`"));
    assert!(said(&sandbox, &format!("{tune}=-10")).contains("include the money paid in or taken"));
}
