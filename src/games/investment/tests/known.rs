//! Whole games whose figures were worked out elsewhere, and what a player may do.

use super::Action::{BuyGold, BuyRealEstate, Loan, SellGold, SellRealEstate};
use super::*;
use crate::sim::game::{End, MOST, Outcome};

fn game(start: i64, target: &str) -> Investment {
    read(&format!("start = {start}\nmaintaining = 100_000\ntarget = \"{target}\"")).unwrap()
}

/// Checks the cash at the end of some days, and how, when and with what cash the game ends.
#[track_caller]
fn check(game: &Investment, orders: &[Order], cash: &[(usize, i64)], end: (End, u32, &str)) {
    let run = play(game, orders, 1000);
    for &(day, cash) in cash {
        assert_eq!(run.cell(day, "cash"), cash, "day {day}");
    }
    let (result, last) = (run.result(), run.rows.last().unwrap()["cash"].to_string());
    assert_eq!((result.end, result.days, last.as_str()), end);
    assert_eq!(result.corrected, 0);
}

#[test]
fn doing_nothing() {
    let cash = [(1, 12_120_000), (2, 15_186_449), (3, 19_947_528)];
    check(&game(10_000_000, "1e9"), &[], &cash, (End::Target, 8, "1334789656"));
    let end = (End::Target, 12, "6027608539416117706262298788696");
    check(&game(10_000_000, "1e30"), &[], &[], end);
    let cash = [
        (1, 101_011),
        (2, 107_950),
        (13, 139_637),
        (60, 313_465),
        (99, 492_281),
        (100, 248_601),
        (200, 937_712),
    ];
    check(&game(100_001, "1e9"), &[], &cash, (End::Target, 252, "10002348053"));
    check(&game(100_000, "1e9"), &[], &[], (End::Ruin, 0, "100000"));
    let cash = [(10, 246_076), (20, 271_766)];
    check(&game(200_000, "1e9"), &[], &cash, (End::Target, 174, "2142342600"));
}

#[test]
fn real_estate_and_gold() {
    let (rich, buy) = (game(10_000_000, "1e9"), (1, BuyRealEstate, 1.0));
    check(&rich, &[buy], &[(1, 6_784_200), (2, 7_746_519)], (End::Target, 12, "3629401576"));
    let orders = [buy, (3, SellRealEstate, 1.0)];
    check(&rich, &orders, &[(3, 11_721_408)], (End::Target, 11, "18636450966"));
    check(&rich, &[(1, BuyGold, 100.0)], &[], (End::Ruin, 1, "-44950"));

    let (landlord, orders) =
        (game(8_500_000, "1e9"), [buy, (2, BuyRealEstate, 1.0), (2, BuyGold, 8.0)]);
    let cash = [(10, 186_026), (30, 382_192), (40, 488_628), (50, 527_638)];
    check(&landlord, &orders, &cash, (End::Target, 140, "2434040780"));
    assert_eq!(play(&landlord, &orders, 50).cell(50, "real_estate"), 1);

    let cash = [(30, 488_262), (60, 1_034_464), (90, 3_562_880), (100, 5_678_270)];
    let end = (End::Target, 113, "17307916010");
    check(&game(4_600_000, "1e9"), &[buy, (1, BuyGold, 3.0)], &cash, end);
}

#[test]
fn loans() {
    let (rich, loan) = (game(10_000_000, "1e9"), [(1, Loan, 1.0)]);
    let cash = [(1, 9_372_800), (3, 10_425_358), (4, 11_325_348)];
    check(&rich, &loan, &cash, (End::Target, 12, "9525635906"));
    let run = play(&rich, &[loan[0], (4, Loan, 1.0)], 4);
    assert_eq!([3, 4].map(|day| run.cell(day, "real_estate")), [0, 1]);
    assert_eq!([1, 2, 3, 4].map(|day| run.cell(day, "loan_left")), [3, 2, 1, 3]);

    let cash = [(1, 1_560_450), (2, 577_709), (3, 2_739_898)];
    check(&game(3_500_000, "1e7"), &loan, &cash, (End::Target, 17, "11358886"));
}

#[test]
fn hiding_from_the_catastrophe() {
    let orders = [(100, BuyGold, 10.0), (101, SellGold, 10.0)];
    check(&game(200_000, "1e9"), &orders, &[], (End::Target, 155, "2424942030"));
    let orders = [
        (100, BuyGold, 3.0),
        (101, SellGold, 3.0),
        (200, Loan, 1.0),
        (200, BuyGold, 28.0),
        (201, SellGold, 28.0),
    ];
    check(&game(100_001, "1e9"), &orders, &[], (End::Target, 216, "18461144262"));
}

#[test]
fn a_bot_can_trade_more_bars_than_a_float_can_count() {
    let rules = "target = '1e100'\n[[events]]\nname = 'Gold tax'\nenabled = false\n\
        [[events]]\nname = 'Wage'\nphase = 'evening'\nwhen = 'day == 13'\ncash = 2_000_000";
    let game = read(rules).unwrap();
    let mut run = play(&game, &[(13, BuyGold, MOST)], 13);
    let bars = run.rows[13]["gold"].clone();
    assert_ne!(Amount::truncated(bars.to_f64()), bars);
    run = run.play(&[(14, SellGold, bars.to_f64())], 14).unwrap();
    assert_eq!([run.cell(14, "gold"), run.cell(14, "corrected")], [0, 0]);
}

#[test]
fn quitting_leaves_the_figures_of_the_evening_before() {
    let game = read("").unwrap();
    let mut run = play(&game, &[], 1);
    let before = run.result();
    run.open().unwrap();
    run.step(BuyGold, 5);
    run.step(SellRealEstate, 1);
    run.close(&[], true).unwrap();
    assert_eq!(run.result(), RunResult { end: End::Quit, ..before });
    assert_eq!(run.result().outcome, Outcome::Tied);
    assert_eq!(run.batch.worth(0), Amount::new(12_120_000));
}

#[test]
fn a_person_with_a_bots_moves_gets_its_trace() {
    let game = read("").unwrap();
    let bot = play(&game, &[(1, BuyRealEstate, 1.0), (1, Loan, 1.0), (1, BuyGold, 7.9)], 1);
    let mut person = SingleRun::new(&game);
    person.open().unwrap();
    for (action, count) in [(BuyGold, 3), (Loan, 1), (BuyGold, 4), (BuyRealEstate, 1)] {
        person.step(action, count);
    }
    person.close(&[], false).unwrap();
    assert_eq!((&person.rows, person.result()), (&bot.rows, bot.result()));
    assert_eq!(person.result().staked, Amount::new(6_700_000));
}

#[test]
fn a_refusal_says_why() {
    let game = read("").unwrap();
    let mut person = SingleRun::new(&game);
    person.open().unwrap();
    for (action, count) in [(BuyRealEstate, 1), (Loan, 1), (BuyGold, 1)] {
        person.step(action, count);
    }
    let why = |action, count| game.refusal(&*person.batch, action, &Amount::new(count));
    assert_eq!(why(BuyRealEstate, 1).unwrap(), "You can buy only one unit of real estate a day.");
    assert_eq!(why(Loan, 1).unwrap(), "You can have only one loan at a time.");
    assert_eq!(why(SellGold, 2).unwrap(), "You have only 1 bar.");
    assert_eq!(why(BuyGold, 39), None);
    assert_eq!(
        why(BuyGold, 40).unwrap(),
        "You need $4,000,000 for 40 bars of gold, and have $3,900,000."
    );
}

#[test]
fn news_reaches_back_to_the_morning_before() {
    let game = read("start = 3_500_000").unwrap();
    let mut run = play(&game, &[(1, Loan, 1.0), (2, SellGold, 1.0)], 1);
    run.open().unwrap();
    assert_eq!(
        run.news(),
        [
            "1 Deposit on a loan: -2000000 = 1500000",
            "1 Interest: 15000 = 1515000",
            "1 Wealth interest: 45450 = 1560450",
            "2 Prime bonus: 5869 = 1566319",
            "2 Loan payment (2 to go): -1000000 = 566319",
        ]
    );
}
