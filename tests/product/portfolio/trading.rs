//! Limit and stop orders within one bar, and the round trips that they make.

use super::{daily, play, study};

/// The units and the price of each fill, when `order` is given at a close of 100 before this `bar`.
fn fills(bar: &str, order: &str) -> Vec<String> {
    let prices = daily("Open,High,Low,Close", ["100,100,100,100", bar]);
    let sandbox = study(&prices, "short = true", order);
    play(&sandbox, "");
    let trades = sandbox.rows("out/trades.csv");
    trades.iter().map(|row| format!("{} at {}", row["units"], row["price"])).collect()
}

#[test]
fn an_order_is_filled_at_its_price_or_at_an_open_beyond_it() {
    for (bar, order, expected) in [
        ("100,104,97,101", "buy = 1\nlimit = 98", &["1 at 98"][..]),
        ("96,104,95,101", "buy = 1\nlimit = 98", &["1 at 96"]),
        ("100,104,99,101", "buy = 1\nlimit = 98", &[]),
        ("100,104,97,101", "sell = 1\nlimit = 103", &["-1 at 103"]),
        ("100,104,97,101", "buy = 1\ntrigger = 103", &["1 at 103"]),
        ("105,106,97,101", "buy = 1\ntrigger = 103", &["1 at 105"]),
        ("100,104,97,101", "sell = 1\ntrigger = 98", &["-1 at 98"]),
        ("100,104,97,101", "weight = 1\nlimit = 80", &[]),
    ] {
        assert_eq!(fills(bar, order), expected, "{order} on {bar}");
    }
}

#[test]
fn where_a_bar_hides_the_order_of_events_the_worse_is_assumed() {
    for (bar, order, expected) in [
        // The high may have come before the fall to the limit, but the close came after it.
        ("100,106,97,99", "limit = 98\ntake_profit = 105", &["1 at 98"][..]),
        ("100,106,97,106", "limit = 98\ntake_profit = 105", &["1 at 98", "-1 at 105"]),
        // The low may have come after the rise to the trigger.
        ("100,104,95,104", "trigger = 103\nstop_loss = 96", &["1 at 103", "-1 at 96"]),
        // It may as well have come before it.
        ("100,104,95,104", "trigger = 103\nlimit = 101", &[]),
        ("100,104,95,100", "trigger = 103\nlimit = 101", &["1 at 101"]),
    ] {
        assert_eq!(fills(bar, &format!("buy = 1\n{order}")), expected, "{order} on {bar}");
    }
}

#[test]
fn a_round_trip_has_its_dates_its_profit_and_its_furthest_moves() {
    let bars = ["90,200,50,95", "100,104,97,101", "101,120,92,110", "112,150,60,70"];
    let rule = "buy = '10 * (day == 1)'\nsell = '10 * (day == 3)'";
    let sandbox = study(&daily("Open,High,Low,Close", bars), "fee = 1\nsplits = 'none'", rule);
    play(&sandbox, "");
    assert_eq!(
        sandbox.read("out/round_trips.csv").lines().nth(1),
        Some("0,rule.toml,p,long,2024-01-02,2024-01-04,100,112,118.00,0.2,-0.08,order")
    );
}
