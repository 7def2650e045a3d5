//! Price files that once misled: zeros, splits, dividends, cut-off rows, and columns in a resample.

use super::{daily, number, play, readings, study};
use crate::sandbox::{Output, Sandbox, column};

const SPLIT: &str = "Date,Close\n2024-06-03,1150.00\n2024-06-04,1164.40\n2024-06-05,1180.00\n\
    2024-06-06,1171.20\n2024-06-07,1188.80\n2024-06-10,119.90\n2024-06-11,120.60\n2024-06-12,122.00\n";

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// The final worth of `hold` on `prices`, and the warnings.
#[track_caller]
fn hold(prices: &str, flags: &str) -> (String, String) {
    let sandbox = Sandbox::new();
    let command = format!("run portfolio --data p.csv -s hold --out out {flags}");
    let Output { status, stderr, .. } = sandbox.write("p.csv", prices).run(&command);
    assert_eq!(status, Some(0), "{stderr}");
    sandbox.ok("run out --out again");
    sandbox.assert_same("out", "again");
    let of_the_file = stderr.split("warning: ").filter(|warning| warning.starts_with("p.csv"));
    (sandbox.rows("out/runs.csv")[0]["final"].clone(), on_one_line(&String::from_iter(of_the_file)))
}

#[track_caller]
fn refusal(prices: &str, flags: &str) -> String {
    Sandbox::new()
        .write("p.csv", prices)
        .refused(&format!("run portfolio --data p.csv -s hold {flags}"))
}

/// The flags that `error` offers, each as it would be pasted.
fn offered(error: &str) -> Vec<String> {
    let flag = |rest: &str| match rest.strip_prefix('\'') {
        Some(quoted) => format!("--set '{}'", quoted.split('\'').next().unwrap()),
        None => format!("--set {}", rest.split([',', ')', '\n', ' ']).next().unwrap()),
    };
    error.split_once("help:").unwrap().1.split("--set ").skip(1).map(flag).collect()
}

#[test]
fn a_zero_is_a_missing_price_unless_several_end_the_file() {
    assert_eq!(hold(&daily("Close", [50, 51, 0, 52, 55]), "").0, "11000.00");
    assert_eq!(hold(&daily("Close", [0, 50, 0, 0, 55, 0]), "").0, "11000.00");
    assert_eq!(
        hold(&daily("Close", [50, 55, 0, 0, 52]), "--set rules.data.to=2024-01-04").0,
        "11000.00"
    );
    assert_eq!(hold(&daily("Close", [50, 51, 0, 0]), "").0, "0.00");
    let sandbox = Sandbox::new();
    sandbox
        .write("p.csv", daily("Close", [50, 51, 0, 52, 55]))
        .ok("run stock --data p.csv -s hold --out o");
    assert_eq!(sandbox.rows("o/runs.csv")[0]["final"], "1100.00");
}

#[test]
fn a_split_stops_the_command_with_a_remedy_that_works() {
    let error = refusal(SPLIT, "");
    assert!(
        error.contains("2024-06-10") && error.contains("line 7") && error.contains("`splits`"),
        "{error}"
    );
    let finals = Vec::from_iter(offered(&error).iter().map(|flag| hold(SPLIT, flag)));
    assert_eq!(finals, [("10608.70".into(), String::new()), ("1060.87".into(), String::new())]);
    assert_eq!(hold(SPLIT, "--set rules.splits=none").0, "1060.87");
    assert_eq!(hold(SPLIT, "--set rules.assets.1.splits.2024-06-10=1").0, "1060.87");
    assert!(refusal(SPLIT, "--set rules.assets.1.splits.2024-06-05=10").contains("is no split"));
    // Before `from`, it only ends the rows that fill windows.
    assert_eq!(hold(SPLIT, "--set rules.data.from=2024-06-10").0, "10175.15");

    let sandbox = Sandbox::new();
    let error = sandbox.write("p.csv", SPLIT).refused("run stock --data p.csv -s hold");
    sandbox.ok(&format!("run stock --data p.csv -s hold --out o {}", offered(&error)[0]));
    // 8 shares at 115, and 80 in cash.
    assert_eq!(sandbox.rows("o/runs.csv")[0]["final"], "1056.00");
}

#[test]
fn every_jump_like_a_split_is_listed_and_other_jumps_are_moves() {
    let steps = |levels: &[f64]| {
        daily(
            "Close",
            levels.iter().flat_map(|level| {
                [1.0, 1.01, 1.0, 1.01, 1.0, 1.01, 1.0].map(|it| format!("{:.2}", level * it))
            }),
        )
    };
    let two = steps(&[300.0, 100.0, 500.0]);
    let error = refusal(&two, "");
    assert!(error.contains("\"2024-01-08\" = 3, \"2024-01-15\" = \"1/5\""), "{error}");
    assert_eq!(hold(&two, &offered(&error)[0]).0, "10000.00");
    assert_eq!(hold(&steps(&[100.0, 22.0]), ""), ("2200.00".into(), String::new()));
    assert_eq!(hold(&steps(&[100.0, 40.0]), ""), ("4000.00".into(), String::new()));
    assert_eq!(
        hold(&steps(&[100.0, 50.0]).replace("Close", "Adj Close"), ""),
        ("5000.00".into(), String::new())
    );
    assert!(hold(&steps(&[150.0, 100.0]), "").1.contains("3 to 2"));
    // The open shows a split that the day's own move hides.
    let bars = ["500,500", "501,502", "503,500", "100,112", "112,113", "113,112"];
    assert!(refusal(&daily("Open,Close", bars), "").contains("\"2024-01-04\" = 5"));
}

#[test]
fn a_price_in_another_unit_is_left_out() {
    let prices = daily("Close", ["500", "505", "5.03", "507", "510"]);
    let sandbox = study(&prices, "", "");
    assert_eq!(play(&sandbox, "-s hold")[0]["max_drawdown"], "0");
    assert!(hold(&prices, "").1.contains("power of ten (line 4)"));
}

#[test]
fn an_adjusted_close_is_known_in_other_languages() {
    for headings in [
        "Datum;Schlusskurs;Bereinigter Schlusskurs",
        "Date;Clôture;Cours de clôture ajusté",
        "Fecha;Cierre;Cierre ajustado",
        "Data;Chiusura;Chiusura aggiustata",
        "Data;Fechamento;Fechamento Ajustado",
        "Datum;Slotkoers;Aangepaste slotkoers",
        "Дата;Закрытие;Скорр. закрытие",
        "日期;收盘价;后复权收盘价",
        "日付;終値;調整後終値",
        "날짜;종가;수정종가",
    ] {
        let file = format!(
            "{headings}\n15.01.2024;100,00;96,00\n15.02.2024;101,00;96,96\n15.03.2024;100,80;100,80\n"
        );
        assert_eq!(hold(&file, ""), ("10500.00".into(), String::new()), "{headings}");
    }
}

const PAYING: [&str; 5] = ["100,", "100,", "80,20", "80,0", "88,"];

#[test]
fn dividends_are_paid_reinvested_and_owed_by_shorts() {
    let prices = daily("Close,Dividend", PAYING);
    let error = refusal(&prices, "");
    assert!(error.contains("`dividends`"), "{error}");
    // 100 shares get 2,000, which buys 25 more.
    let finals = Vec::from_iter(offered(&error).iter().map(|flag| hold(&prices, flag).0));
    assert_eq!(finals, ["8800.00", "11000.00"]);

    let sandbox = study(&prices, "short = true\nborrow_rate = 0", "when = 'day == 1'\nweight = -1");
    sandbox.write("keep.toml", "game = 'portfolio'\n[[rule]]\nwhen = 'day == 1'\nweight = 1");
    let runs =
        play(&sandbox, "-s mix -s keep.toml -s rule.toml --set rules.assets.1.dividends=Dividend");
    assert_eq!(column(&runs, "final"), ["11000.00", "10800.00", "9200.00"]);
    assert_eq!(sandbox.rows("out/trace.csv")[2]["dividends"], "2000.00");
    assert!(!sandbox.run("analyze out").stderr.contains("balance"));
    // In any order, each bar brings its own return.
    let flags =
        "-s hold --runs 5 --set rules.assets.1.dividends=Dividend --set rules.data.order=shuffle";
    assert_eq!(column(&play(&sandbox, flags), "final"), ["11000.00"; 5]);

    sandbox.ok("run stock --data p.csv -s hold --set rules.market.dividends=Dividend --out o");
    assert_eq!(sandbox.rows("o/runs.csv")[0]["final"], "1100.00");
}

#[test]
fn a_dividend_goes_to_the_holder_at_the_close_before_and_outlasts_a_missing_price() {
    let flag = "--set rules.assets.1.dividends=Dividend";
    let bought_too_late = daily("Open,Close,Dividend", ["100,100,", "80,80,20", "80,80,"]);
    assert_eq!(hold(&bought_too_late, flag).0, "10000.00");
    assert_eq!(hold(&daily("Close,Dividend", ["100,", ",20", "80,", "88,"]), flag).0, "11000.00");
}

#[test]
fn the_layout_of_yfinance_settles_whether_dividends_are_included() {
    let adjusted = ["80,0,0", "80,0,0", "80,20,0", "88,0,0"];
    assert_eq!(hold(&daily("Close,Dividends,Stock Splits", adjusted), "").0, "11000.00");
    let both = ["100,80,0,0,0", "100,80,0,0,0", "80,80,15,0,5", "88,88,0,0,0"];
    let both = daily("Close,Adj Close,Dividends,Stock Splits,Capital Gains", both);
    for flags in ["", "--set rules.assets.1.column=Close"] {
        assert_eq!(hold(&both, flags), ("11000.00".into(), String::new()));
    }
}

#[test]
fn a_full_column_of_dividends_may_be_a_yearly_rate() {
    let rows = (1..=12).map(|month| format!("2023-{month:02}-01,100,12\n"));
    let prices = format!("Date,P,D\n{}2024-01-01,100,12\n", String::from_iter(rows));
    let named = "--set rules.assets.1.column=P --set rules.assets.1.dividends=D";
    let error = refusal(&prices, named);
    let finals = offered(&error)
        .into_iter()
        .map(|flag| number(&hold(&prices, &format!("{named} {flag}")).0));
    for (found, monthly) in finals.zip([1.01, 1.12]) {
        assert!((found / (10_000.0 * libm::pow(monthly, 12.0)) - 1.0).abs() < 1e-5, "{found}");
    }
    assert_eq!(offered(&error).len(), 2);
}

#[test]
fn a_row_that_is_cut_off_is_left_out_and_volumes_are_no_prices() {
    let bars =
        daily("Open,Close,Volume", ["200,200,9", "200,210,8", "210,220,7"]) + "2024-01-04,220,22";
    let closes = daily("Close", ["200.00", "210.00", "220.00"]) + "2024-01-04,22";
    for cut_off in [bars, closes] {
        let (worth, warning) = hold(&cut_off, "");
        assert!(
            worth == "11000.00" && warning.contains("cut off in mid-price (line 5)"),
            "{warning}"
        );
    }
    // Rows that all leave out a note are whole.
    assert_eq!(hold(&daily("Close,Note", [200, 210, 220]), ""), ("11000.00".into(), String::new()));
    for heading in ["Volume", "Daily Return", "Dividends"] {
        assert!(refusal(&daily(heading, [120_400, 98_100, 143_900]), "").contains("no prices"));
    }
}

#[test]
fn whole_cents_that_would_hide_the_moves_are_refused_in_stock() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", daily("Close", [1.0841, 1.0837, 1.0810, 1.0786]));
    assert!(sandbox.refused("run stock --data p.csv").contains("portfolio"));
}

#[test]
fn every_column_that_is_read_moves_with_its_bar() {
    // The signal is the bar's own move, and the other two are the price in other units.
    let closes = Vec::from_iter((0..12).map(|day| 100 + day * day % 17));
    let moved = |day: usize| closes[day] - closes[day.saturating_sub(1)];
    let rows = (0..12).map(|day| format!("{0},{1},{0},{0}", closes[day], i32::signum(moved(day))));
    let sandbox = study(&daily("Close,Signal,CPI,Level", rows), "data.order = 'shuffle'", "");
    let flows = |flow: &str, flags: &str| {
        play(&sandbox, &format!("--runs 3 --set 'rules.flow={flow}' {flags}"));
        let trace = sandbox.rows("out/trace.csv");
        let days = trace.windows(2).filter(|rows| rows[1]["day"] != "0");
        Vec::from_iter(days.map(|rows| {
            [&rows[0]["close"], &rows[1]["close"], &rows[1]["flow"]].map(|it| number(it))
        }))
    };
    assert!(
        flows("signal", "")
            .iter()
            .all(|[before, close, flow]| (close - before) * flow > 0.0 || close == before)
    );
    let follows_the_close =
        |days: Vec<[f64; 3]>| days.iter().all(|[_, close, flow]| (close - flow).abs() < 0.006);
    assert!(follows_the_close(flows("cpi", "")));

    sandbox.write("level.toml", "game = 'portfolio'\n[[rule]]\nweight = 'level > 105'");
    let error = sandbox.refused("run s.toml --set rules.flow=level");
    assert_eq!(offered(&error), offered(&sandbox.refused("run s.toml -s level.toml")));
    let [index, value, fixed] = &offered(&error)[..] else { panic!("{error}") };
    assert!(follows_the_close(flows("level", index)));
    let amounts = |flag| Vec::from_iter(flows("level", flag)[..11].iter().map(|day| day[2] as i32));
    assert_eq!(amounts(fixed), closes[1..]);
    let (mut moved, mut sorted) = (amounts(value), closes[1..].to_vec());
    assert_ne!(moved, sorted);
    [&mut moved, &mut sorted].into_iter().for_each(|values| values.sort_unstable());
    assert_eq!(moved, sorted);
}

#[test]
fn windows_carry_on_over_an_empty_cell() {
    let prices = daily("Close,X", ["10,8", "11,4", "12,", "13,10", "14,7"]);
    for (expression, expected) in [
        ("ema(x, 3)", &[6.0, 6.0, 8.0, 7.5][..]),
        // The changes are -4, 6 and -3.
        ("rsi(x, 2)", &[60.0, 37.5]),
        ("crosses_above(x, 5)", &[0.0, 0.0, 1.0, 0.0]),
        // A window that holds the empty cell has no value.
        ("sma(x, 2)", &[6.0, 8.5]),
    ] {
        assert_eq!(readings(&prices, expression), expected, "{expression}");
    }
    assert_eq!(readings(&daily("Close,X", ["10,", "11,4", "12,6"]), "x - first(x)"), [2.0]);
}

#[test]
fn a_bad_cell_stops_only_a_rule_that_reads_its_column() {
    let prices = daily("Close,A,B", ["10,1,1", "11,1,1x", "12,1,1"]);
    assert_eq!(hold(&prices, ""), ("12000.00".into(), String::new()));
    assert_eq!(play(&study(&prices, "", "weight = 'a'"), "")[0]["final"], "12000.00");
    assert!(study(&prices, "", "weight = 'b'").refused("run s.toml").contains("line 3"));
}

#[test]
fn an_earlier_releases_folder_plays_as_written_with_a_warning() {
    let sandbox = Sandbox::new();
    let saved = "game = \"portfolio\"\nruns = 1\nseed = 1\ndays = 7\ntrace = 100\n\
        strategies = [\"hold\", \"mix:p=60\"]\n\n[rules]\nstart = 10000\nshort = false\n\n\
        [[rules.assets]]\nname = \"p\"\nfile = \"p.csv\"\nlot = 1\n";
    sandbox.write("old/scenario.toml", saved).write("old/p.csv", SPLIT);
    for folder in ["old", "old/scenario.toml", "new"] {
        let Output { status, stderr, .. } =
            sandbox.run(&format!("run {folder} --out new2 --force"));
        let warned = on_one_line(&stderr);
        assert!(
            status == Some(0) && warned.contains("split") && warned.contains("add up to 60"),
            "{warned}"
        );
        // 8 shares at 122, and 800 in cash.
        assert_eq!(column(&sandbox.rows("new2/runs.csv"), "final"), ["1776.00"; 2]);
        sandbox.ok("run old --out new --force");
    }
    // The same as new input is stopped.
    sandbox.write("old/mine.toml", saved).write("q.csv", SPLIT);
    sandbox.refused("run old/mine.toml");
    sandbox.refused("run old -s hold --data q.csv");
}

#[test]
fn a_jump_beside_a_split_that_yfinance_lists_was_not_adjusted_for() {
    let headings = "Close,Adj Close,Dividends,Stock Splits";
    let missed = daily(
        headings,
        ["500,500,0,0", "510,510,0,0", "110,110,0,0", "112,112,0,5", "120,120,0,0"],
    );
    let flags = offered(&refusal(&missed, ""));
    assert_eq!(hold(&missed, &flags[0]).0, "12000.00");
    let stock = Sandbox::new().write("p.csv", &missed).refused("run stock-history --data p.csv");
    assert!(stock.contains("jumps as after a split"), "{stock}");
    // Without the entry it is a crash.
    assert_eq!(hold(&missed.replace(",0,5\n", ",0,0\n"), "").0, "2400.00");
}

#[test]
fn every_column_of_dividends_is_offered() {
    let prices = daily("Close,Dividend,Real Dividend", ["100,0,0", "100,1,2", "100,0,0"]);
    let flags = offered(&refusal(&prices, ""));
    let finals = Vec::from_iter(flags.iter().map(|flag| hold(&prices, flag).0));
    assert_eq!(finals, ["10000.00", "10100.00", "10200.00"]);
}

#[test]
fn a_negative_price_before_from_is_no_obstacle() {
    let prices = daily("Close", [20, -37, 10, 11, 12]);
    assert!(refusal(&prices, "").contains("`from` or `to`"));
    assert_eq!(hold(&prices, "--set rules.data.from=2024-01-03").0, "12000.00");
}

#[test]
fn a_share_that_starts_later_is_among_the_columns_to_choose() {
    let rows = (0..400).map(|day| if day < 390 { "1,2," } else { "1,2,3" });
    assert!(refusal(&daily("GE,IBM,GOOG", rows), "").contains("GE, IBM, GOOG"));
}
