//! What a log leaves in doubt is asked, and each answer is a flag that works as it is printed.

use super::{RUN, money, played, summary};
use crate::sandbox::Sandbox;

/// The flags that `text` offers, each of which ends its line.
fn flags(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line[line.find("--set ")?..].trim())).collect()
}

#[test]
fn each_answer_gives_its_own_gain() {
    let questions: [(&str, &[i64]); 32] = [
        ("Stake,Result,Winnings\n10,won,5\n4,lost,0", &[100, -900]),
        ("Odds,Stake,Result,Payout\n2,10,won,20\n3,10,lost,0\n5,10,lost,50", &[-1000, 4000]),
        ("Odds,Stake,Result,Payout\n2,10,won,20\n3,10,lost,0\n5,10,won,0", &[4000, -1000]),
        ("Odds,Stake,Result,Payout\n2,10,won,20\n3,10,lost,0\n5,10,void,50", &[0, 4000]),
        ("Odds,Stake,Result,Profit\n3,10,lost,-10\n2,10,lost,10", &[-2000, 0]),
        ("Side,Odds,Stake,Result,Profit\nlay,4,10,lost,10", &[-3000, 1000]),
        ("Symbol,Result,Profit\nA,win,30\nB,loss,20", &[1000, 5000]),
        ("Odds,Stake,Status,Won\n3,10,accepted,1\n2,5,accepted,0\n2,1,settled,1", &[100, 1600]),
        ("Odds,Stake,Result,Tulos\n3,10,won,19\n2,5,lost,-5", &[1400, 1400, 1500]),
        ("Odds,Stake,Result,Palautus\n3,10,won,29\n2,5,lost,0", &[1400, 1500]),
        ("Symbol,Position size,Profit\nA,500,30", &[3000, 3000]),
        ("Price,Price,Profit\n1.5,1.6,30", &[3000, 3000, 3000]),
        ("Odds,Stake,Result,Actual P/L\n3,10,won,19", &[1900, 900, 2000]),
        ("Stake,Return\n10,25\n20,\n5,10", &[0, 2000]),
        ("Odds,Stake,Won\n2.5,10,yes\n3,20,\n2,5,yes", &[0, 2000]),
        ("Date,Punt,Profit\n2024-01-05,20,-5", &[-500, -500]),
        ("Odds,Result,My punt\n3,won,20", &[4000, 20_000]),
        ("Odds,Result,Punt,Stars\n3,won,20,4", &[4000, 800, 20_000]),
        ("Odds,Stake (£),Stake (€),Result\n3,10,12,won", &[2000, 2400]),
        ("Rate,Stake,Result\n3,10,won", &[2000, 300]),
        ("Date,Stake,Result\n2024-01-05,10,-10\n2024-01-06,10,25", &[1500]),
        ("Odds,Stake,Result\n150,10,won", &[1500, 149_000]),
        ("Odds;Stake;Result\n3;1,500;won", &[300_000, 300]),
        ("Odds,Stake,Result\n3,10,won\n3,10,Nailed it", &[4000, 1000, 2000, 2000]),
        ("Odds,Stake,Result,Commission\n3,100,won,0.5", &[19_900, 10_000, 19_950]),
        ("Odds,Stake,Result,Each way\n9,10,won,1/4", &[5000, 10_000]),
        ("Odds,Total stake,Result,Bet type\n11,10,placed,Each-way", &[750, 500]),
        ("Odds,Stake,Result,Bonus\n3,10,lost,yes", &[-1000, 0]),
        ("Odds,Stake,Result,Notes\n3,10,lost,lay the draw", &[-1000, -2000]),
        ("Odds,Stake,Result,Got\n3,10,cashed out,14\n2,5,won,", &[900, 1900, 500]),
        ("Odds,Stake,Result,Profit\n3,10,lost,20\n2,5,won,5", &[-500]),
        ("Stake,Profit,\n10,12,50\n10,-9,05", &[300]),
    ];
    for (log, gains) in questions {
        let refusal = Sandbox::new().write("log.csv", log).refused(RUN);
        let answered = flags(&refusal).into_iter().map(|flag| played(log, flag)[0]);
        assert_eq!(Vec::from_iter(answered), gains, "{log}\n{refusal}");
    }
}

#[test]
fn an_answer_keeps_the_earlier_ones_and_is_saved_with_the_results() {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", "Odds,Stake,Result,Tom's boost,Rule 4\n3,10,won,yes,\n2,10,won,,25p");
    let first = flags(&sandbox.refused(RUN))[0].to_owned();
    let second = flags(&sandbox.refused(&format!("{RUN} {first}")))[0].to_owned();
    let summary = sandbox.json(&format!("{RUN} {first} {second} --out o"));
    assert_eq!(summary["strategies"][0]["mean_final"], 10_030.0);
    sandbox.ok("run o --out again");
    sandbox.assert_same("o", "again");
}

#[test]
fn the_order_of_day_and_month_is_asked_only_where_it_changes_the_order_of_the_bets() {
    let log =
        |first, second| format!("Date,Odds,Stake,Result\n{first},2,10,won\n{second},2,5,lost");
    assert_eq!(played(log("04/05/2024", "03/05/2024"), ""), [500, 1500]);
    let sandbox = Sandbox::new();
    let refusal = sandbox.write("log.csv", log("01/02/2024", "02/01/2024")).refused(RUN);
    let first_stake = |flag: &str| {
        sandbox.ok(&format!("{RUN} {flag} --out o --force"));
        sandbox.rows("o/trace.csv")[1]["pick"].clone()
    };
    assert_eq!(Vec::from_iter(flags(&refusal).into_iter().map(first_stake)), ["5.00", "10.00"]);
}

#[test]
fn a_profit_beside_a_commission_is_kept_unless_it_is_called_gross() {
    let log = "Symbol,Profit,Commission\nA,30,2\nB,-10,2";
    let as_it_stands = summary(log, "");
    assert_eq!(money(&as_it_stands)[0], 2000);
    let warnings = as_it_stands["warnings"].as_array().unwrap().iter();
    let offered = Vec::from_iter(warnings.flat_map(|warning| flags(warning.as_str().unwrap())));
    assert_eq!(played(log, offered[0])[0], 1600);
}

#[test]
fn a_log_in_an_unknown_language_is_refused_with_its_columns() {
    let log = "Kohde,Panos,Tulos,Status\nA | 1 | x,10,15,Voitto\nB | 2 | x,5,-5,Tappio";
    let refusal = Sandbox::new().write("log.csv", log).refused(RUN);
    for offer in ["result=Status", "profit=Tulos"] {
        assert!(flags(&refusal).iter().any(|flag| flag.ends_with(offer)), "{refusal}");
    }
}

#[test]
fn odds_are_known_by_the_wins_that_they_paid() {
    let log = "Kerroin,Stake,Profit,Closing odds\n2.2,10,12,2\n3.3,10,-10,3\n1.65,20,13,1.5";
    assert_eq!(summary(log, "")["data"]["closing_line_value"], 0.1);
}

#[test]
fn what_cannot_be_played_is_refused_with_its_cause() {
    for (log, cause) in [
        ("Odds,Stake,Result\n2,10,pending", "no settled bet, and 1 open bet"),
        ("Odds,Stake,Result\n2,10,won\n2,-10,won", "line 3: a stake cannot be negative"),
        ("Odds,Stake,Result\n2,10,won\n2,ten,won", "line 3: the stake `ten` is not a number"),
        ("Odds,Stake,Result\n2,1e300,won", "too large"),
        ("Odds,Stake,Result\n2,0.0001,won", "less than a cent"),
        ("Odds,Stake,Result,Back/Lay\n2,10,won,both", "neither back nor lay"),
        ("Side,Odds,Stake,Result\nlay,2,10,won\nlay,,10,lost", "line 3: this lay has no odds"),
        ("Date,Profit\n2024-01-01,5\n2024-01-02,7\nlater,-50", "`later` is not a date"),
        ("Odds,Stake,Result\n9,10,placed", "`placed` does not say how"),
        ("Line,Stake,Result\n44.5,10,won", "no column `odds`"),
        ("Odds,Stake,Result,Currency\n2,10,won,EUR\n2,10,won,GBP", "line 3: this bet is in `GBP`"),
        ("Date,Odds,Result\n2024-01-01,2,won\n2024-13-45,2,won", "line 3"),
        (
            "Event,Date,Odds,In/Out (GBP)\nMarket Settled,2024-01-01,,7.14",
            "statement of an account",
        ),
    ] {
        let refusal = Sandbox::new().write("log.csv", log).refused(RUN);
        assert!(refusal.contains(cause), "{log}\n{refusal}");
    }
}
