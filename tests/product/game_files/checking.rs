//! `check` on ledgers of game files, whose amounts are worked out here without Wagerlab.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::check::{assert_passes, check};
use crate::sandbox::Sandbox;

/// A point of 6 is made with $10 on the line and $30 behind it, and then the line loses on a 2.
const CRAPS: &str = "day,die1,die2,point,pass,pass_riding,odds,odds_riding,field,cash,worth
0,,,0,0,0,0,0,0,1000,1000
1,2,4,6,0,10,0,0,0,990,1000
2,5,6,6,0,10,0,30,5,965,1005
3,3,3,0,10,0,30,0,0,1051,1051
4,1,1,0,10,0,0,0,5,1051,1051
";

/// A share whose price moves by a normal draw, with a hidden average of the last three prices.
const MARKET: &str = "[game]
name = 'market'
worth = 'cash + held * price'
[state]
price = 100
held = 0
[hidden]
trend = 0
[actions]
buy = { kind = 'count', most = 3 }
[luck]
Shock = 'normal()'
tip = 'uniform()'
[[step]]
name = 'paid'
cash = '-buy * price + if(tip < 0.25, 10 * abs(Shock), 0)'
set.held = 'held + buy'
set.price = 'price * exp(0.02 * Shock)'
[[step]]
set.trend = 'price - sma(price, 3)'
";

/// The line, the column and the right value of the first impossible row.
#[track_caller]
fn mistake(sandbox: &Sandbox, scenario: &str, ledger: &str) -> String {
    let (status, row) = check(sandbox.write("l.csv", ledger), &format!("{scenario} l.csv"));
    assert_eq!(status, 1, "{row}");
    let right = row["expected"].as_f64().map(|right| right.to_string()).unwrap_or_default();
    format!("{} {} {right}", row["line"], row["column"].as_str().unwrap())
}

#[test]
fn a_wrong_cell_of_craps_is_told_with_the_right_value() {
    let sandbox = Sandbox::new();
    assert_eq!(assert_passes(sandbox.write("l.csv", CRAPS), "craps l.csv")["rows"], 5);
    let table = [
        ("0,0,1051,1051\n4", "0,0,1045,1045\n4", "5 cash 1051"),
        ("0,0,1051,1051\n4", "0,0,1051.01,1051\n4", "5 cash 1051"),
        ("965,1005", "2e306,1005", "4 cash 965"),
        ("965,1005", "965,965", "4 worth 1005"),
        ("1,2,4,6,", "1,2,4,5,", "3 point 6"),
        ("1,2,4,6,", "1,2,7,6,", "3 die2 "),
        ("1,2,4,6,", "1,2,,6,", "3 die2 "),
        ("10,0,30,5", "10,0,31,5", "4 odds_riding 30"),
        ("5,6,6,0,10", "5,6,6,0,0", "4 pass_riding 10"),
        ("5,6,6,0,10", "5,6,6,0,20", "4 pass_riding 10"),
        ("0,5,1051", "0,-5,1051", "6 field 0"),
        ("0,1000,1000", "0,900,900", "2 cash 1000"),
    ];
    for (right, wrong, told) in table {
        assert_eq!(mistake(&sandbox, "craps", &CRAPS.replace(right, wrong)), told, "{wrong}");
    }
}

#[test]
fn a_loaded_die_is_luck_that_does_not_fit() {
    for (sixes_in_60, verdict) in [(10, "fits"), (15, "suspect")] {
        let (mut luck, mut cash) = (ChaCha8Rng::seed_from_u64(1), 5000);
        let mut ledger = String::from("day,die1,die2,field,cash\n");
        for day in 1..=2000 {
            let is_six = luck.next_u32() % 60 < sixes_in_60;
            let die1 = 1 + luck.next_u32() % 6;
            let die2 = if is_six { 6 } else { 1 + luck.next_u32() % 5 };
            cash += [2, 1, 1, -1, -1, -1, -1, 1, 1, 1, 3][(die1 + die2 - 2) as usize];
            ledger += &format!("{day},{die1},{die2},1,{cash}\n");
        }
        let sandbox = Sandbox::new();
        let (status, row) =
            check(sandbox.write("l.csv", ledger), "craps l.csv --set rules.start=5000");
        assert_eq!((status, row["luck"].as_str()), (0, Some(verdict)), "{row}");
        let reason = row["luck_reason"].as_str().unwrap();
        assert!(verdict == "fits" || reason.starts_with("6 came up as `die2`"), "{reason}");
    }
}

/// A ledger of [`MARKET`], whose plain numbers are printed with so many `decimals`.
fn market_ledger(decimals: usize) -> String {
    let mut luck = ChaCha8Rng::seed_from_u64(2);
    let mut uniform = || (luck.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
    let mut ledger = String::from("day,buy,shock,tip,price,trend,cash,worth\n");
    let (mut prices, mut cents, mut held) = (vec![100.0f64], 100_000.0f64, 0.0);
    for day in 1..=400 {
        let radius = (-2.0 * libm::log(uniform())).sqrt();
        let (shock, tip) = (radius * libm::cos(std::f64::consts::TAU * uniform()), uniform());
        let (buy, before) = (f64::from(day % 100 == 7), prices[day - 1]);
        let gift = if tip < 0.25 { 10.0 * shock.abs() } else { 0.0 };
        let price = before * libm::exp(0.02 * shock);
        (cents, held) = (cents + (100.0 * (gift - buy * before)).round(), held + buy);
        prices.push(price);
        let mean = if day < 3 { f64::NAN } else { prices[day - 2..].iter().sum::<f64>() / 3.0 };
        let plain = [shock, tip, price, price - mean].map(|number| format!("{number:.decimals$}"));
        let (cash, worth) = (cents / 100.0, cents / 100.0 + held * price);
        ledger += &format!("{day},{buy},{},{cash:.2},{worth:.2}\n", plain.join(","));
    }
    ledger
}

#[test]
fn continuous_draws_are_judged_as_far_as_their_digits_go() {
    let sandbox = Sandbox::new();
    sandbox.write("market.toml", MARKET);
    for decimals in [1, 2, 4, 9, 17] {
        let ledger = market_ledger(decimals);
        let row = assert_passes(sandbox.write("l.csv", &ledger), "market.toml l.csv");
        assert_eq!(row["luck"], "fits");
        for (column, name, more) in [(4, "price", 2.0), (5, "trend", 2.0), (6, "cash", 30.0)] {
            let line = ledger.lines().nth(300).unwrap();
            let mut cells = Vec::from_iter(line.split(',').map(str::to_owned));
            cells[column] = format!("{:.2}", cells[column].parse::<f64>().unwrap() + more);
            let told = mistake(&sandbox, "market.toml", &ledger.replace(line, &cells.join(",")));
            assert!(told.starts_with(&format!("301 {name} ")), "{decimals} decimals: {told}");
        }
    }
    sandbox.ok("run market.toml --runs 5 --out o");
    assert_passes(&sandbox, "o o");
}

#[test]
fn a_rounded_roll_on_the_edge_may_have_gone_either_way() {
    let (sandbox, start) = (Sandbox::new(), "day,chance,roll,under,cash\n");
    let ledger = format!("{start}1,0.495,0.495,10,1010\n2,0.495,0.495,10,1000\n");
    assert_passes(sandbox.write("l.csv", ledger), "dice l.csv");
    assert_eq!(mistake(&sandbox, "dice", &format!("{start}1,0.495,0.496,10,1010\n")), "2 cash 990");
    assert_eq!(mistake(&sandbox, "dice", &format!("{start}1,0.495,1.2,10,990\n")), "2 roll ");
    // A third pays 0.99 × 3 - 1 to 1, and the digits alone would pay three cents more.
    let ledger = format!("{start}1,0.33333,0.1,1000,2970\n");
    assert_passes(sandbox.write("l.csv", ledger), "dice l.csv");
}

#[test]
fn a_ledger_needs_only_the_columns_that_make_a_difference() {
    let sandbox = Sandbox::new();
    assert_passes(sandbox.write("l.csv", "day,pocket,n17,cash\n1,17,2,1070\n"), "wheel l.csv");
    let table = [
        ("wheel", "day,n17,cash", "`pocket` is missing"),
        ("wheel", "day,pocket,cash", "or those of another bet"),
        ("wheel", "day,pocket,red_result,cash", "`red` is missing"),
        ("wheel", "day,pocket,street,cash", "`street_at` is missing"),
        ("dice", "day,roll,under,cash", "`chance` is missing"),
        ("craps", "day,die1,die2,pass,cash", "`pass_riding` is missing"),
        ("lemonade", "day,change,crowd,cash", "`make` is missing"),
    ];
    for (game, headings, told) in table {
        let output = sandbox.write("l.csv", headings).run(&format!("check {game} l.csv"));
        assert!(output.status == Some(2) && output.stderr.contains(told), "{}", output.stderr);
    }
    let refusal = sandbox.refused("check bets l.csv --set rules.data.order=shuffle");
    assert!(refusal.contains("which row a day has met"), "{refusal}");
}

#[test]
fn a_scenario_may_end_a_run_by_its_own_conditions() {
    let sandbox = Sandbox::new();
    let ends = "--set 'rules.lose_when=cash < 960' --set 'rules.win_when=cash > 1040'";
    sandbox.ok(&format!("run wheel -s flat:stake=10 --days 20 --runs 40 {ends} --out o"));
    let runs = sandbox.read("o/runs.csv");
    assert!(["ruin", "target", "days"].iter().all(|end| runs.contains(end)), "{runs}");
    assert_passes(&sandbox, "o o");
    assert_eq!(check(&sandbox, "wheel o/trace.csv").1["column"], "end");
}

#[test]
fn a_game_keeps_its_own_days_only_if_its_rules_read_those_left() {
    let sandbox = Sandbox::new();
    let game = |wage| format!("[game]\nname = 'job'\ndays = 2\n[[step]]\ncash = '{wage}'\n");
    sandbox.write("steady.toml", game("2")).write("falling.toml", game("days_left"));
    let ledger = "day,cash\n1,1002\n2,1004\n3,1006\n";
    assert_passes(sandbox.write("l.csv", ledger), "steady.toml l.csv");
    assert_eq!(mistake(&sandbox, "falling.toml", "day,cash\n1,1002\n2,1003\n3,1003\n"), "4 day ");
}

#[test]
fn a_day_that_would_stop_a_run_is_impossible() {
    let sandbox = Sandbox::new();
    let game = "[game]\nname = 'split'\n[luck]\nn = 'integer(0, 3)'\n[[step]]\ncash = '6 / n'\n";
    sandbox.write("split.toml", game);
    assert_eq!(mistake(&sandbox, "split.toml", "day,n,cash\n1,3,1002\n2,0,1002\n"), "3 day ");
}

#[test]
fn a_word_of_the_game_is_its_number_and_a_heading_may_have_spaces() {
    let (sandbox, wheel) = (Sandbox::new(), "wheel --set rules.pockets=38");
    sandbox.write("l.csv", "day,Pocket,N 00,cash\n1,5,1,999\n2,00,1,1034\n3,37,1,1069\n");
    assert_passes(&sandbox, &format!("{wheel} l.csv"));
    assert_eq!(mistake(&sandbox, wheel, "day,pocket,n0,cash\n1,00,1,1035\n"), "2 cash 999");
    sandbox.write("l.csv", "day,pocket,bet_red,n17,cash\n1,15,2,1,997\n");
    let (_, row) = check(&sandbox, "wheel l.csv");
    assert!(row["rule"].as_str().unwrap().contains("knows no column `bet_red`"), "{row}");
}

#[test]
fn two_fair_dice_that_are_one_roll_are_luck_that_does_not_fit() {
    let rows = (1..=120).map(|day| format!("{day},{0},{0},0,1000\n", 1 + day % 6));
    let ledger = "day,die1,die2,field,cash\n".to_owned() + &String::from_iter(rows);
    let (_, row) = check(Sandbox::new().write("l.csv", ledger), "craps l.csv");
    assert_eq!(row["luck"], "suspect");
    assert!(
        row["luck_reason"]
            .as_str()
            .unwrap()
            .contains("alike 120 of 120 times (100.0%), at a chance of 16.7%"),
        "{row}"
    );
}

/// A shop whose stock has no column, and whose sales are a rounded-down normal number.
const SHOP: &str = "[game]
name = 'shop'
[state]
stock = 0
[luck]
z = 'normal()'
[actions]
buy = 'count'
[let]
sold = 'min(stock + buy, max(0, floor(20 + 4 * z)))'
[[step]]
cash = '2.5 * sold - buy'
set.stock = 'stock + buy - sold'
";

#[test]
fn a_draw_of_two_decimals_hides_no_gift_however_late_it_comes() {
    let ledger = |gift: f64| {
        let (mut luck, mut stock, mut cash) = (ChaCha8Rng::seed_from_u64(3), 0.0, 1000.0);
        let mut text = "day,buy,z,cash\n".to_owned();
        for day in 1..=300 {
            let z = f64::from(luck.next_u32()) / f64::from(1 << 30) - 2.0;
            let sold = (20.0 + 4.0 * z).floor().min(stock + 19.0);
            stock += 19.0 - sold;
            cash += 2.5 * sold - 19.0 + if day == 250 { gift } else { 0.0 };
            text += &format!("{day},19,{z:.2},{cash:.2}\n");
        }
        text
    };
    let sandbox = Sandbox::new();
    sandbox.write("shop.toml", SHOP).write("l.csv", ledger(0.0));
    assert_eq!(check(&sandbox, "shop.toml l.csv").1["status"], "ok");
    for gift in [0.37, 25.0, 1000.0] {
        assert!(mistake(&sandbox, "shop.toml", &ledger(gift)).starts_with("251 cash"), "{gift}");
    }
}

#[test]
fn a_ledger_too_rounded_to_follow_is_not_called_ok() {
    let game = "[game]\nname = 'wild'\n[luck]\nz = 'normal()'\n[[step]]\ncash = '5000 * z'\n";
    let sandbox = Sandbox::new();
    sandbox.write("wild.toml", game).write("l.csv", "day,z,cash\n1,0.1,1500\n2,0.1,2000\n");
    let (status, row) = check(&sandbox, "wild.toml l.csv");
    assert_eq!((status, row["status"].as_str()), (2, Some("unreadable")), "{row}");
    assert!(row["rule"].as_str().unwrap().contains("all their digits"), "{row}");
}
