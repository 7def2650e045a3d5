//! Cards that are dealt without replacement.

use std::collections::BTreeMap;

use super::{failure, figure, with_game, write_rule};
use crate::sandbox::{Sandbox, column};

const HIGH_CARD: &str = "[decks.pack]\ncounts = [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4]\nshuffle_when = 'pack_left < 12'\n\
    [luck]\nmine = 'deal(pack)'\ntheirs = 'deal(pack)'\n[bets]\nhigher = 'if(mine > theirs, 1, -1)'\n";

/// A card a day from four different ones.
fn four_cards(keys: &str) -> Sandbox {
    with_game(&format!(
        "[decks.pack]\ncounts = [1, 1, 0, 1, 1]\n{keys}\n[luck]\ncard = 'deal(pack)'"
    ))
}

#[test]
fn a_tie_at_high_card_costs_one_seventeenth() {
    let sandbox = with_game(HIGH_CARD);
    for days in [1, 2] {
        let exact = figure(&sandbox, &format!("it.toml -s flat --exact --days {days}"), "yield");
        assert!((exact + 1.0 / 17.0).abs() < 1e-11, "{exact}");
    }
    let [low, high] = ["yield_low", "yield_high"]
        .map(|end| figure(&sandbox, "it.toml -s flat --runs 20000", end));
    assert!((low..high).contains(&(-1.0 / 17.0)) && high - low < 0.004, "{low} to {high}");
}

#[test]
fn a_deck_deals_each_card_once_and_every_order_alike() {
    let sandbox = four_cards("shuffle_when = 'pack_left == 0'");
    sandbox.ok("run it.toml --runs 600 --days 32 --trace all --out out");
    let (rows, mut orders) = (sandbox.rows("out/trace.csv"), BTreeMap::new());
    let cards = column(rows.iter().filter(|row| row["day"] != "0"), "card");
    for order in cards.chunks(4) {
        *orders.entry(order).or_insert(0.0) += 1.0;
        assert!(["0", "1", "3", "4"].iter().all(|card| order.contains(card)), "{order:?}");
    }
    let chi_squared: f64 =
        orders.values().map(|count| (count - 200.0) * (count - 200.0) / 200.0).sum();
    // With 23 degrees of freedom, one sample in a thousand is above 49.7.
    assert!(orders.len() == 24 && chi_squared < 49.7, "{chi_squared}");
}

#[test]
fn an_empty_deck_is_an_error_unless_its_discards_come_back() {
    let told = failure(&four_cards(""), "run it.toml");
    assert!(told.contains("the deck `pack` is empty on day 5 of run 0"), "{told}");
    let sandbox = with_game(
        "[decks.pack]\ncounts = [1, 1, 1]\nreuse_discards = true\n[luck]\na = 'deal(pack)'\nb = 'deal(pack)'",
    );
    sandbox.ok("run it.toml --runs 20 --trace all --out out");
    let rows = sandbox.rows("out/trace.csv");
    assert!(rows.iter().all(|row| row["day"] == "0" || row["a"] != row["b"]));
}

#[test]
fn a_ledger_may_not_deal_a_card_twice() {
    let sandbox = four_cards("");
    sandbox.ok("run it.toml --runs 30 --days 4 --trace all --out out");
    assert_eq!(sandbox.run("check out out/trace.csv").status, Some(0));
    sandbox.write("twice.csv", "run,day,cash,card\n0,0,1000,0\n0,1,1000,3\n0,2,1000,3\n");
    let output = sandbox.run("check it.toml twice.csv");
    assert!(output.stdout.contains("left in its deck"), "{}{}", output.stdout, output.stderr);
}

#[test]
fn a_deal_may_wait_for_an_order() {
    let tables = "[decks.pack]\ncounts = [1, 3]\n[actions]\ntake = 'flag'\n\
                  [luck]\ncard = { draw = 'deal(pack)', when = 'take' }\n[[step]]\ncash = 'card'";
    let sandbox = with_game(tables);
    write_rule(&sandbox, "it", "take = 'day % 2'");
    // The four cards are worth 3, and a day without one is -1.
    assert_eq!(figure(&sandbox, "it.toml -s mine.toml --days 8", "max_final"), 999.0);
    assert_eq!(figure(&sandbox, "it.toml -s mine.toml --days 1 --exact", "mean_final"), 1000.75);
    assert!(
        failure(&with_game(&format!("shown = ['card']\n{tables}")), "run it.toml")
            .contains("dealt before the orders")
    );
}

#[test]
fn the_best_play_goes_by_the_cards_that_it_is_shown() {
    let game = |shown: &str| {
        with_game(&format!(
            "shown = [{shown}]\n[decks.pack]\ncounts = [5, 5]\n[actions]\nplay = 'flag'\n\
             [luck]\ncard = 'deal(pack)'\n[[step]]\ncash = 'play * (2 * card - 1)'"
        ))
    };
    let value = |sandbox: Sandbox, days: u32| {
        sandbox.json(&format!("solve it.toml --days {days}"))["value"].as_f64().unwrap() - 1000.0
    };
    // Betting on red whenever more reds are left gains the mean of their lead.
    fn best(red: f64, black: f64) -> f64 {
        let after =
            |count: f64, rest: &dyn Fn() -> f64| if count > 0.0 { count * rest() } else { 0.0 };
        let later =
            after(red, &|| best(red - 1.0, black)) + after(black, &|| best(red, black - 1.0));
        ((red - black).max(0.0) + later) / (red + black).max(1.0)
    }
    assert!((value(game("'pack'"), 10) - best(5.0, 5.0)).abs() < 1e-8);
    assert!((value(game("'card', 'pack'"), 3) - 1.5).abs() < 1e-8);
    assert!(failure(&game(""), "solve it.toml --days 10").contains("depends on `pack`"));
}
