//! `check` on Wagerlab's own traces, on those of independent games, and on ledgers with mistakes.

use serde_json::Value;

use crate::conformance::commands;
use crate::human::play;
use crate::sandbox::{Sandbox, column};

const INVESTMENT: &str = "investment --set rules.start=7000000 --set rules.maintaining=100000";

/// The exit status, and the row of the one file.
pub fn check(sandbox: &Sandbox, arguments: &str) -> (i32, Value) {
    let output = sandbox.run(&format!("check {arguments} --json"));
    let document: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    (output.status.unwrap(), document["files"][0].clone())
}

#[track_caller]
pub fn assert_passes(sandbox: &Sandbox, arguments: &str) -> Value {
    let (status, row) = check(sandbox, arguments);
    assert!(status == 0 && row["status"] == "ok" && row["luck"] != "suspect", "{arguments}: {row}");
    row
}

/// Checks the ledger that `tests/python/games.py` prints.
fn python(game: &str, seed: u32, mistake: &str, flags: &str) -> (i32, Value) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/python/games.py");
    let mut python = std::process::Command::new("python3");
    let ledger = python.args([script, game, &seed.to_string(), mistake]).output().unwrap().stdout;
    let scenario = match game {
        "investment" => INVESTMENT,
        "unrounded-stock" => "stock --set rules.fee_rate=0.3% --set rules.target=3000",
        _ => game.trim_start_matches("unrounded-"),
    };
    check(Sandbox::new().write("l.csv", ledger), &format!("{scenario} l.csv {flags}"))
}

#[test]
fn every_trace_that_wagerlab_writes_passes() {
    let changed = [
        "risk --set rules.cap=1100 --set rules.stake_step=0.25 -s bold -s random",
        "risk --set rules.levels.silly.chance=1 --set rules.levels.silly.reward=999 -s fraction:level=silly",
        "stock --set rules.fee=1 --set rules.fee_rate=0.3% --set rules.price=9 -s random -s hold",
        "stock --set rules.market.sd=0 --set rules.target=1100 -s hold",
        "stock --set rules.market.model=lognormal --set rules.market.volatility=0 --set rules.market.drift=0.013",
        "stock-history --set rules.market.model=bootstrap -s random",
        "investment --set rules.target=1e100 -s random -s hedge",
        "investment-shocks --days 300 -s random",
    ];
    let changed = changed.map(|arguments| format!("run {arguments} --runs 3"));
    for command in commands()
        .filter(|command| !command.starts_with("run blackjack"))
        .map(|it| it.replace("--runs 140", "--runs 4"))
        .chain(changed)
    {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{command} --out o"));
        if !sandbox.read("o/scenario.toml").starts_with("game = \"portfolio\"") {
            assert_passes(&sandbox, "o o --strict");
            let row = assert_passes(&sandbox, "o o");
            assert_eq!(row["rows"], sandbox.rows("o/trace.csv").len(), "{command}");
        }
    }
}

#[test]
fn a_person_may_act_in_any_order() {
    let sandbox = Sandbox::new();
    play(&sandbox, "run investment -s human --out o", "5m|100k|1b|1|3|4|30|5|30|4|20|6|7");
    let day = &sandbox.rows("o/trace.csv")[1];
    assert_eq!([&day["buy_gold"], &day["sell_real_estate"]], ["-5000000", "2000000"]);
    assert_passes(&sandbox, "o o/trace.csv");
}

#[test]
fn independent_games_pass() {
    for seed in 1..=3 {
        for (game, luck) in [("risk", Some("fits")), ("stock", Some("fits")), ("investment", None)]
        {
            let (status, row) = python(game, seed, "", "--strict");
            assert_eq!((status, row["luck"].as_str()), (0, luck), "{row}");
            assert!(row["rows"].as_u64() > Some(100), "{row}");
        }
    }
}

#[test]
fn homework_that_rounds_otherwise_or_never_passes_unless_the_check_is_strict() {
    let table = [
        ("risk", "rounding", "rounded down"),
        ("unrounded-risk", "", "cannot be divided so finely"),
        ("unrounded-risk", "printed", "rounded down"),
        ("unrounded-stock", "", "cannot be divided so finely"),
        ("unrounded-stock", "printed", "The "),
    ];
    for (game, habit, rule) in table {
        for seed in 1..=2 {
            let (status, row) = python(game, seed, habit, "");
            assert_eq!((status, row["luck"].as_str()), (0, Some("fits")), "{game} {habit}: {row}");
        }
        let (status, row) = python(game, 1, habit, "--strict");
        assert!(status == 1 && row["rule"].as_str().unwrap().contains(rule), "{row}");
    }
}

#[test]
fn a_fraction_of_a_cent_may_keep_a_run_going() {
    let sandbox = Sandbox::new();
    let start = "day,level,stake,cash\n";
    sandbox.write("poor.csv", format!("{start}1,C,999.996,0.004\n2,C,0.002,0.002\n"));
    assert_passes(&sandbox, "risk poor.csv");
    sandbox.write("rich.csv", format!("{start}1,C,499.98,1099.996\n2,C,5,1094.996\n"));
    assert_passes(&sandbox, "risk rich.csv --set rules.target=1100");
}

#[test]
fn their_mistakes_are_found() {
    let table = [
        ("risk", "overdraft", "stake", "no more than the cash"),
        ("stock", "late", "cash", "from before the day's move"),
        ("stock", "short", "traded", "is ignored"),
        ("investment", "order", "cash", "interest $"),
    ];
    for (game, mistake, column, rule) in table {
        let (status, row) = python(game, 1, mistake, "");
        assert_eq!((status, row["column"].as_str()), (1, Some(column)), "{row}");
        assert!(row["rule"].as_str().unwrap().contains(rule), "{row}");
    }
    for (game, mistake, what) in
        [("risk", "lucky", "`conservative` won"), ("stock", "wild", "deviation")]
    {
        let (status, row) = python(game, 1, mistake, "");
        assert_eq!((status, row["luck"].as_str()), (0, Some("suspect")), "{row}");
        assert!(row["luck_reason"].as_str().unwrap().contains(what), "{row}");
    }
}

#[test]
fn the_first_impossible_row_is_told_with_the_right_amount() {
    let (risk, stock) = ("day,level,stake,cash\n1,C,450,1090\n", "day,traded,price,cash,worth\n");
    let events = "day,interest,wealth_interest,cash\n";
    let table = [
        ("risk", risk, "2,C,2000,1490", "3 stake 1090.00"),
        ("risk --strict", risk, "2,C,10.03,1092.01", "3 cash 1092.00"),
        ("risk --strict", risk, "2,C,10.03,1092.006", "3 cash 1092.00"),
        ("risk", risk, "2,C,10.03,1092.02", "3 cash 1092.00"),
        ("risk", risk, "2,C,10.03,1079.95", "3 cash 1079.97"),
        ("risk", risk, "2,C,10.03,1092.01\n3,,0,1092.03", "4 cash 1092.01"),
        ("risk", risk, "2,C,-5,1095", "3 stake 0.00"),
        ("risk", risk, "2,daring,5,1085", "3 level "),
        ("risk", risk, "3,C,0,1090", "3 day 2"),
        ("risk", risk, "2,S,1090,0\n3,,0,0", "4 day "),
        ("risk --days 1", risk, "2,,0,1090", "3 day "),
        ("risk", "day,level,stake,cash,end,outcome\n", "1,C,5,995,ruin,lost", "2 end "),
        ("risk", "day,level,stake,cash,end,outcome\n", "1,C,5,995,quit,won", "2 outcome "),
        ("stock", stock, "0,0,50,500,500", "2 cash 1000.00"),
        ("stock", stock, "1,1.5,50,925,1000", "2 traded 2"),
        ("stock", stock, "1,0,-2,1000,1000", "2 price 0.00"),
        ("stock", stock, "1,2,51,900,1000", "2 worth 1002.00"),
        ("stock", stock, "1,10,50,500.02,", "2 cash 500.00"),
        ("stock", stock, "1,0,50,1000,\n2,10,50,500.07,", "3 cash 500.00"),
        ("stock", stock, "1,0,50.001,1000,\n2,20,50,-0.02,", "3 cash 0.00"),
        ("stock", stock, "1,0,50.01,1000,\n2,20,50,0,", "3 traded 0"),
        ("stock --strict --set rules.fee_rate=0.333%", stock, "1,1,50,949.84,", "2 cash 949.83"),
        // 20% of 10,000,000 first, and then 1% of 12,000,000.
        ("investment", events, "1,120000,2000000,12120000", "2 interest 100000"),
        ("investment", "day,buy_gold,cash\n", "1,-150000,0", "2 buy_gold -100000"),
        ("investment", "day,buy_real_estate,cash\n", "1,-8000000,0", "2 buy_real_estate -4000000"),
        ("investment", "day,sell_gold,cash\n", "1,75000,0", "2 sell_gold 0"),
    ];
    for (scenario, start, rows, expected) in table {
        let sandbox = Sandbox::new();
        let output = sandbox
            .write("l.csv", format!("{start}{rows}\n"))
            .run(&format!("check {scenario} l.csv --out o"));
        let row = &sandbox.rows("o/check.csv")[0];
        assert_eq!(
            ["line", "column", "expected"].map(|name| &*row[name]).join(" "),
            expected,
            "{row:?}"
        );
        assert!(output.status == Some(1) && output.stdout.contains(&row["expected"]), "{rows}");
    }
}

#[test]
fn events_left_to_chance_are_told_from_the_cash_and_counted() {
    let sandbox = Sandbox::new();
    let scenario = |chance: &str| {
        let off = ["Interest", "Wealth interest"]
            .map(|name| format!("[[rules.events]]\nname = '{name}'\nenabled = false\n"));
        let new = format!(
            "[[rules.events]]\nname = 'Gift'\nphase = 'morning'\nchance = '{chance}'\ncash = 777\n"
        );
        format!("game = 'investment'\ndays = 600\n{}{new}", off.concat())
    };
    sandbox.write("often.toml", scenario("30%")).write("seldom.toml", scenario("15%"));
    sandbox.ok("run often.toml -s idle --runs 1 --out o");
    let days = sandbox
        .rows("o/trace.csv")
        .into_iter()
        .map(|row| format!("{},{}\n", row["day"], row["cash"]));
    sandbox.write("l.csv", "day,cash\n".to_owned() + &String::from_iter(days));
    assert_eq!(assert_passes(&sandbox, "often.toml l.csv")["luck"], "fits");
    assert_eq!(check(&sandbox, "seldom.toml l.csv").1["luck"], "suspect");
}

#[test]
fn luck_that_strategies_share_is_counted_once() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "run risk -s a=flat:stake=1 -s b=flat:stake=2 -s c=flat:stake=3 --runs 3 --days 50 --out o",
    );
    assert!(
        assert_passes(&sandbox, "o o")["luck_reason"].as_str().unwrap().contains("of 150 times")
    );
}

#[test]
fn a_ledger_that_a_spreadsheet_has_saved_again_is_read() {
    let sandbox = Sandbox::new();
    let german = "\u{feff}Day;Level;Stake;Cash;Notiz\r\n1;Conservative;450;1.090,00 €;gut\r\n2;a;10,5;1096,3;\r\n;;;;\r\n";
    let utf16: Vec<u8> =
        german.replace(';', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let quoted =
        "My game\n\nday,level,stake,cash\n1,C,$450.00,\"$1,090.00\"\n2,A,$10.50,\"$1,096.30\"";
    for bytes in [german.as_bytes(), &utf16, quoted.as_bytes()] {
        assert_eq!(assert_passes(sandbox.write("l.csv", bytes), "risk l.csv")["rows"], 2);
    }

    sandbox.ok("run investment --set rules.target=1e60 -s idle --out o");
    let shortened = |cell: &str| match cell.parse::<f64>() {
        Ok(number) if number.abs() >= 1e11 => format!("{number:.5E}").replace('E', "E+"),
        _ => cell.to_owned(),
    };
    let trace = sandbox.read("o/trace.csv");
    let lines =
        trace.lines().map(|line| Vec::from_iter(line.split(',').map(shortened)).join(",") + "\n");
    assert_eq!(
        assert_passes(sandbox.write("l.csv", String::from_iter(lines)), "o l.csv")["rounded"],
        true
    );
}

#[test]
fn analyze_warns_of_a_ledger_that_does_not_balance() {
    let sandbox = Sandbox::new();
    let start = "run,strategy,day,cash,worth,level,stake,result,corrected,end,outcome
0,a,0,1000,1000,,0,0,0,,\n0,a,1,1090,1090,C,450,90,0,,\n0,a,2,";
    let table = [
        ("1490,1490,C,2000,400", Some("In line 4, $2,000.00 is staked out of $1,090.00")),
        (
            "1111,1111,C,100,20",
            Some("is $1,111.00, but the day's flows take $1,090.00 to $1,110.00"),
        ),
        ("1308,1308,C,1090,218", None),
    ];
    for (day, fault) in table {
        let warnings = sandbox
            .write("t.csv", format!("{start}{day},0,days,won\n"))
            .json("analyze t.csv")["warnings"]
            .to_string();
        assert_eq!(warnings.contains("does not balance"), fault.is_some(), "{warnings}");
        assert!(warnings.contains(fault.unwrap_or("")), "{warnings}");
    }
    for scenario in ["stock --set rules.fee=1", "stock-history", "investment-shocks"] {
        sandbox.ok(&format!("run {scenario} -s random --runs 3 --out o --force"));
        sandbox.write("t.csv", sandbox.read("o/trace.csv"));
        assert!(
            ["o", "t.csv"]
                .iter()
                .all(|it| !sandbox.run(&format!("analyze {it}")).stderr.contains("balance"))
        );
    }
}

#[test]
fn a_class_gets_a_row_for_each_file_whatever_it_holds() {
    let sandbox = Sandbox::new();
    let files = [
        ("a", "day,level,stake,cash\n1,C,5,1001\n"),
        ("b", "day,stake,cash\n1,5,1001\n"),
        ("c", "day,level,stake,cash\n1,C,5,1002\n"),
        ("d", ""),
        ("e", "day,level,stake,cash\n"),
        ("f", "day,level,stake,cash\n1,C,five,1001\n2,C,5,1002\n"),
    ];
    files.iter().for_each(|(name, text)| _ = sandbox.write(&format!("class/{name}.csv"), text));
    for _ in 0..2 {
        assert_eq!(sandbox.run("check risk class absent.csv --out class --force").status, Some(1));
    }
    let rows = sandbox.rows("class/check.csv");
    assert_eq!(
        column(&rows, "status"),
        [["ok", "unreadable", "impossible"].as_slice(), &["unreadable"; 4]].concat()
    );
    assert!(rows[5]["rule"].contains("line 2: `stake` is `five`"), "{:?}", rows[5]);
    let output = sandbox.run("check risk class/b.csv");
    assert!(output.status == Some(2) && output.stderr.contains("`level` is missing"));
}

#[test]
fn a_run_that_the_scenarios_own_endings_stop_is_not_accused() {
    let sandbox = Sandbox::new();
    let ends = "--set 'rules.lose_when=worth < 0.98 * peak' --set 'rules.win_when=day > 9'";
    for game in ["risk", "stock", "investment-shocks"] {
        sandbox.ok(&format!("run {game} --runs 20 --days 30 --out of-{game} {ends}"));
        assert!(column(&sandbox.rows(&format!("of-{game}/runs.csv")), "end").contains(&"target"));
        assert_passes(&sandbox, &format!("of-{game} of-{game}"));
    }
}
