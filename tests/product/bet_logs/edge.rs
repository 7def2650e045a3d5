//! The test of an edge on logs whose bets are unequal, or share their luck.

use super::summary;

/// So many rows, each made from its number.
fn log(headings: &str, rows: u32, row: impl Fn(u32) -> String) -> String {
    (0..rows).fold(headings.to_owned(), |log, number| format!("{log}\n{}", row(number)))
}

fn date(day: u32) -> String {
    format!("{}-{:02}-{:02}", 2020 + day / 336, day / 28 % 12 + 1, day % 28 + 1)
}

fn result(is_won: bool) -> &'static str {
    if is_won { "won" } else { "lost" }
}

#[test]
fn many_small_wins_are_no_edge_beside_a_few_large_losses() {
    let row = |number: u32| match number % 50 {
        0 => "2,1000,lost".to_owned(),
        other => format!("2,10,{}", result(other % 4 > 0)),
    };
    let test = &summary(log("Odds,Stake,Result", 500, row), "")["luck_test"][0];
    // Of each 50 bets, 37 win $10, 12 lose $10 and one loses $1,000.
    assert!((test["gain"].as_f64().unwrap() + 750.0 / 1490.0).abs() < 1e-6);
    assert_eq!(test["edge"], false);
}

#[test]
fn the_bets_of_one_event_or_else_of_one_date_count_as_one() {
    // 24 wins in 40 are nothing, and 240 in 400 are a lot.
    let test = |headings: &str, cells: &dyn Fn(u32) -> String| {
        let row = |number| format!("2,10,{},{}", result(number / 10 % 5 < 3), cells(number));
        let summary = summary(log(&format!("Odds,Stake,Result,{headings}"), 400, row), "");
        let test = &summary["luck_test"][0];
        (test["events"].as_u64().unwrap(), test["edge"].as_bool().unwrap())
    };
    assert_eq!(test("Date", &date), (400, true));
    assert_eq!(
        test("Date", &|number| format!("{} 1{}:00", date(number / 10), number % 10)),
        (40, false)
    );
    assert_eq!(
        test("Date,Event", &|number| format!("{},Cup {}", date(number), number / 10)),
        (40, false)
    );
    assert_eq!(
        test("Date,Match", &|number| format!("{},Tie {number}", date(number / 10))),
        (400, true)
    );
    assert_eq!(
        test("Market", &|number| format!("Tennis / A v B{} / Set {number}", number / 10)),
        (40, false)
    );
    assert_eq!(
        test("Event", &|number| format!("A v B{} - Over {number}.5", number / 10)),
        (40, false)
    );
    assert_eq!(test("Date,Game", &|number| format!("{},NBA", date(number))), (400, true));
    assert_eq!(test("Date,Market", &|number| format!("{},Moneyline", date(number))), (400, true));
}

#[test]
fn a_streak_of_trades_must_outweigh_a_loss_beyond_the_stake() {
    let has_edge = |headings: &str, row: &str, rows| {
        summary(log(headings, rows, |_| row.to_owned()), "")["luck_test"][0]["edge"] == true
    };
    // A fair trade that gains 0.2 or loses 10 wins 100 times running with the chance 14%.
    assert!(has_edge("Odds,Stake,Profit", "1.2,100,20", 100));
    assert!(!has_edge("Risk,Profit", "100,20", 100));
    assert!(has_edge("Risk,Profit", "100,20", 200));
}
