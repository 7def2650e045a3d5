//! The game `portfolio`: small histories whose answers can be worked out by hand.

mod accounts;
mod answers;
mod files;
mod join;
mod model;
mod random;
mod spending;
mod trading;
mod universe;

use crate::sandbox::{Output, Row, Sandbox, column};

/// So many days after Monday, 1 January 2024.
fn date(days: usize) -> String {
    (jiff::civil::date(2024, 1, 1) + jiff::Span::new().days(days as i64)).to_string()
}

fn cents(cell: &str) -> i64 {
    cell.replace('.', "").parse().unwrap()
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

/// A file with a row for each day.
fn daily<T: std::fmt::Display>(headings: &str, rows: impl IntoIterator<Item = T>) -> String {
    let rows = rows.into_iter().enumerate().map(|(day, row)| format!("{},{row}\n", date(day)));
    format!("Date,{headings}\n{}", String::from_iter(rows))
}

/// `s.toml` plays `p.csv` under `rules`, and `rule.toml` has the one `rule`.
fn study(prices: &str, rules: &str, rule: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let scenario = "game = 'portfolio'\nshuffles = 0\nstrategies = ['rule.toml']\n[rules]\nassets = [{ file = 'p.csv' }]\n";
    sandbox.write("p.csv", prices).write("s.toml", format!("{scenario}{rules}"));
    sandbox.write("rule.toml", format!("game = 'portfolio'\n[[rule]]\n{rule}"));
    sandbox
}

fn play(sandbox: &Sandbox, flags: &str) -> Vec<Row> {
    sandbox.ok(&format!("run s.toml {flags} --out out --force"));
    sandbox.rows("out/runs.csv")
}

/// What `expression` is on each bar after the first, unless NaN, found by depositing as much.
fn readings(prices: &str, expression: &str) -> Vec<f64> {
    let flow = format!("flow = 'if(({expression}) == ({expression}), 1000 + ({expression}), 1)'\n");
    let sandbox = study(prices, &flow, "");
    play(&sandbox, "");
    let flows = sandbox.rows("out/trace.csv").into_iter().skip(1).map(|row| cents(&row["flow"]));
    flows.filter(|&flow| flow != 100).map(|flow| (flow - 100_000) as f64 / 100.0).collect()
}

#[test]
fn a_coin_at_any_price_gains_what_the_coin_gains() {
    for (prices, lot) in [
        (["13000", "19500"], "1e-8"),
        (["0.00001", "0.000015"], "1"),
        (["0.0000000002", "0.0000000003"], "1"),
    ] {
        let sandbox = study(&daily("Close", prices), "start = 1000", "weight = 1");
        assert_eq!(
            play(&sandbox, &format!("--set rules.assets.1.lot={lot}"))[0]["final"],
            "1500.00"
        );
    }
    let sandbox = study(&daily("Close", [13000, 19500]), "start = 1000", "weight = 1");
    assert_eq!(play(&sandbox, "")[0]["final"], "1500.00");
    assert!(sandbox.run("run s.toml --set rules.assets.1.lot=1").stderr.contains("cannot buy"));
}

#[test]
fn the_figures_are_time_weighted() {
    let prices = "Date,Close\n2020-01-01,100\n2021-01-01,150\n2022-01-01,75\n2023-01-01,90\n2024-01-01,144\n";
    // The returns are 0.5, -0.5, 0.2 and 0.6, and the four years have 1,461 days.
    let spread = (0.74f64 / 3.0).sqrt();
    let known = [
        ("cagr", libm::pow(1.44, 0.25) - 1.0),
        ("volatility", spread),
        ("sharpe", 0.2 / spread),
        ("sortino", 0.2 / 0.25),
        ("max_drawdown", 0.5),
        ("exposure", 1.0),
    ];
    for flow in [0, 9000, -900] {
        let sandbox = study(prices, &format!("flow = {flow}"), "weight = 1");
        let run = &play(&sandbox, "--set rules.assets.1.lot=1e-6")[0];
        for (figure, value) in known {
            assert!((number(&run[figure]) - value).abs() < 3e-6, "{figure} with {flow}: {run:?}");
        }
    }
}

#[test]
fn a_deposit_is_no_profit_and_cash_earns_its_rate() {
    let prices = daily("Close", [10; 1462]);
    let run = &play(&study(&prices, "start = 0\nflow = 'if(new_month, 500, 0)'", ""), "-s hold")[0];
    assert_eq!([&run["outcome"], &run["final"]], ["tied", "24000.00"]);
    // A day's interest is a twentieth of a cent. 10 * 1.02^4 is 10.824.
    assert_eq!(play(&study(&prices, "start = 10\ncash_rate = '2%'", ""), "")[0]["final"], "10.82");
}

#[test]
fn the_terminal_and_the_report_show_one_history_as_a_trader_would() {
    let sandbox = study(&daily("Close", [100, 110, 99, 120]), "", "weight = 'day < 3'");
    let told = sandbox.ok("run s.toml -s hold -s rule.toml --out out");
    assert!(
        told.contains("sharpe") && told.contains("10.0%") && !told.contains("ruined"),
        "{told}"
    );
    assert!(told.contains("Ranked by final worth.") && !told.contains("median"), "{told}");
    assert!(sandbox.read("out/report.html").contains("2024-01-03: sold 100 at $99"));
    let told =
        sandbox.ok("run savings --runs 30 --days 12 -s cash -s hold --set rules.cash_rate=0");
    assert!(
        told.contains("neither profit nor loss") && !told.contains("money on average"),
        "{told}"
    );
    assert!(sandbox.ok("show hold").starts_with("game = \"stock\""));
}

#[test]
fn the_open_comes_first_and_then_a_stop_goes_before_a_take_profit() {
    let rule = "when = 'day == 1'\nbuy = 10\nstop_loss = 90\ntake_profit = 120";
    for (bar, price, reason) in [
        ("100,105,85,95", "90", "stop_loss"),
        ("80,105,75,95", "80", "stop_loss"),
        ("100,125,95,99", "120", "take_profit"),
        ("130,135,110,111", "130", "take_profit"),
        ("100,125,85,99", "90", "stop_loss"),
        ("122,125,85,99", "122", "take_profit"),
        ("88,125,85,99", "88", "stop_loss"),
    ] {
        let sandbox = study(
            &daily("Open,High,Low,Close", ["99,101,98,100", "101,102,99,100", bar]),
            "",
            rule,
        );
        play(&sandbox, "");
        assert_eq!(
            sandbox.read("out/trades.csv"),
            format!(
                "run,strategy,date,asset,units,price,fee,reason\n\
                 0,rule.toml,2024-01-02,p,10,101,0.00,order\n0,rule.toml,2024-01-03,p,-10,{price},0.00,{reason}\n"
            )
        );
    }
}

#[test]
fn an_order_beyond_the_limits_is_cut_and_counted() {
    let prices = daily("Close", [100, 100]);
    for (order, units, corrected) in [
        ("buy = 100", "100", "0"),
        ("buy = 101", "100", "1"),
        ("sell = 1", "0", "1"),
        ("weight = -1", "0", "1"),
        ("weight = 1.5", "100", "1"),
        ("p.weight = 0.29", "29", "0"),
        ("invest = 250", "2", "0"),
    ] {
        let sandbox = study(&prices, "short = false", order);
        play(&sandbox, "--set rules.assets.1.lot=1");
        let day = &sandbox.rows("out/trace.csv")[1];
        assert_eq!([&day["units"], &day["corrected"]], [units, corrected], "{order}");
    }
}

#[test]
fn the_indicators_and_the_calendar_are_as_defined() {
    let bars = ["10,11,9,10,2", "10,14,10,13,4", "12,12,10,11,5", "14,16,14,15,8", "15,15,12,12,1"];
    let prices = daily("Open,High,Low,Close,My Index", bars);
    for (expression, expected) in [
        // The true ranges are 4, 3, 5 and 3, and the changes 3, -2, 4 and -3.
        ("atr(2)", &[3.5, 4.25, 3.62][..]),
        ("rsi(p.close, 2)", &[60.0, 84.62, 44.0]),
        ("crosses_above(close, 12) - crosses_below(close, 12)", &[1.0, -1.0, 1.0, 0.0]),
        ("my_index / first(my_index)", &[2.0, 2.5, 4.0, 0.5]),
        ("last_change", &[3.0, -2.0, 4.0, -3.0]),
        ("weekday + month / 10 + year", &[2026.1, 2027.1, 2028.1, 2029.1]),
    ] {
        assert_eq!(readings(&prices, expression), expected, "{expression}");
    }
}

#[test]
fn earlier_rows_fill_the_windows_in_every_order() {
    let prices = daily("Close", 1..=20);
    let sandbox =
        study(&prices, "data.from = '2024-01-06'", "when = 'day == 1'\nbuy = 'sum(close, 4)'");
    for (order, bought) in [
        ("history", &["18"][..]),
        ("shuffle", &["18"; 3]),
        ("bootstrap", &["18"; 3]),
        ("rolling", &["18", "22", "26"]),
    ] {
        play(&sandbox, &format!("--set rules.data.order={order} --days 5 --runs {}", bought.len()));
        assert_eq!(column(&sandbox.rows("out/trades.csv"), "units"), bought, "{order}");
    }
}

#[test]
fn a_shuffle_moves_the_assets_and_the_indexes_together() {
    let rows =
        (0..12).map(|day| 100 + day * day % 17).map(|it| format!("{it},{},{}", 2 * it, 3 * it));
    let sandbox = study(&daily("A,B,CPI", rows), "", "");
    sandbox.write(
        "s.toml",
        "game = 'portfolio'\nruns = 4\nstrategies = ['cash']\n[rules]\nflow = '100 * cpi / first(cpi)'\n\
         assets = [{ file = 'p.csv', column = 'A' }, { file = 'p.csv', column = 'B' }]\n\
         data = { order = 'shuffle', indexes = ['CPI'] }",
    );
    play(&sandbox, "");
    let trace = sandbox.rows("out/trace.csv");
    for row in trace.iter().filter(|row| row["day"] != "0") {
        let [a, b, flow] = ["a.close", "b.close", "flow"].map(|name| number(&row[name]));
        assert!((b - 2.0 * a).abs() < 1e-9 && (flow - a).abs() < 0.006, "{row:?}");
        assert!(row["day"] != "11" || (a - 102.0).abs() < 1e-9);
    }
    assert_ne!(column(&trace[..12], "a.close"), column(&trace[12..24], "a.close"));
}

#[test]
fn assets_are_joined_on_their_dates_and_what_is_left_out_is_told() {
    let sandbox = study(&daily("Close", [10, 11, 12, 13]), "", "");
    sandbox.write("q.csv", "Date,Close\n2024-01-05,9\n2024-01-04,8\n2024-01-02,4\n2024-01-01,2\n");
    sandbox.write(
        "s.toml",
        "game = 'portfolio'\nrules.assets = [{ file = 'p.csv' }, { file = 'q.csv' }]",
    );
    let Output { stderr, .. } = sandbox.run("run s.toml -s mix:p=0.6,q=0.4 --out out");
    let told = Vec::from_iter(stderr.split_whitespace()).join(" ");
    assert!(
        told.contains("p.csv: left out 1 bar whose date another asset lacks: 2024-01-03 (line 4)"),
        "{told}"
    );
    assert!(told.contains("2024-01-05 (line 2)"), "{told}");
    assert_eq!(
        column(&sandbox.rows("out/trace.csv"), "worth"),
        ["10000.00", "14600.00", "23800.00"]
    );
    sandbox.ok("run out --out again");
    sandbox.assert_same("out", "again");
    sandbox.write("rule.toml", "game = 'portfolio'\n[[rule]]\nweight = 1");
    assert!(sandbox.refused("run s.toml -s rule.toml").contains("`p.weight`"));
    sandbox.write("rule.toml", "game = 'portfolio'\n[[rule]]\nwhen = 'q.atr(2) > close'");
    assert!(sandbox.refused("run s.toml -s rule.toml").contains("`p.close`"));
}

#[test]
fn the_rule_files_of_stock_play_unchanged() {
    let prices = (0..300)
        .map(|day| format!("{:.2}", 50.0 + 12.0 * libm::sin(f64::from(day / 9 * 9) / 14.0)));
    let sandbox = study(&daily("Close", prices), "start = 1000", "");
    let mut flags = String::new();
    for name in ["crossover", "dca", "hold", "random", "rebalance", "threshold", "trailing-stop"] {
        let path = format!("{}/strategies/stock/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        sandbox.write(&format!("{name}.toml"), std::fs::read(path).unwrap());
        flags += &format!(" -s {name}.toml");
    }
    sandbox.ok(&format!(
        "run stock-history --set rules.market.file=p.csv --runs 1 --out stock {flags}"
    ));
    play(&sandbox, &format!("--runs 1 --set rules.assets.1.lot=1 {flags}"));
    let [here, there] = ["out", "stock"].map(|it| sandbox.rows(&format!("{it}/trace.csv")));
    assert_eq!(column(&here, "worth"), column(&there, "worth"));
}

#[test]
fn a_program_and_a_person_trade_as_a_rule_does() {
    let prices = daily("Close", [100, 90, 95, 120, 80]);
    let sandbox = study(
        &prices,
        "short = true\nborrow_rate = 0",
        "when = 'day == 2'\nweight = -0.5\nstop_loss = 110",
    );
    sandbox.write("s.toml", sandbox.read("s.toml").replace("'p.csv'", "'p.csv', lot = 1"));
    sandbox.write(
        "bot.py",
        "import json, sys\nfor line in sys.stdin:\n    seen = json.loads(line)\n    if seen['type'] == 'decide':\n        \
         print(json.dumps({'weight': -0.5, 'stop_loss': 110} if seen['close'] == 90 else {}), flush=True)\n",
    );
    // 55 are sold at 90, and bought back at 120.
    assert_eq!(
        column(&play(&sandbox, "-s rule.toml -s 'exec:python3 bot.py'"), "final"),
        ["8350.00"; 2]
    );
    let typed = "hold\nfly\nweight -50%; stop_loss 110\nhold 5\n";
    let Output { stdout, .. } =
        Output::of(sandbox.command("run s.toml -s human --out game").write_stdin(typed));
    assert_eq!(sandbox.rows("game/runs.csv")[0]["final"], "8350.00", "{stdout}");
    for told in [stdout, sandbox.ok("replay game -s human")] {
        assert!(told.contains("sold 55 p at 90 on 2024-01-02"), "{told}");
        assert!(told.contains("bought 55 p at 120 on 2024-01-04 (stop_loss)"), "{told}");
    }
}

#[test]
fn shards_and_threads_give_the_same_trades() {
    let (sandbox, scenario) = (Sandbox::new(), "run retirement --runs 9 --days 30 --set trace=7");
    sandbox.ok(&format!("{scenario} --threads 3 --out whole"));
    (1..=2)
        .for_each(|shard| drop(sandbox.ok(&format!("{scenario} --shard {shard}/2 --out {shard}"))));
    sandbox.ok("merge 1 2 --out merged");
    sandbox.assert_same("whole", "merged");
    assert_eq!(sandbox.rows("whole/trades.csv").last().unwrap()["run"], "6");
}

#[test]
fn the_positions_of_several_assets_are_no_flows_to_an_analysis() {
    let sandbox = Sandbox::new();
    sandbox.ok("run retirement --runs 9 --days 30 --out whole");
    sandbox.write("alone/trace.csv", sandbox.read("whole/trace.csv"));
    for source in ["whole", "alone"] {
        let output = sandbox.run(&format!("analyze {source} --out again --force"));
        assert!(
            output.status == Some(0) && !output.stderr.contains("balance"),
            "{}",
            output.stderr
        );
        let totals = sandbox.rows("again/totals.csv");
        let summed =
            std::collections::BTreeSet::from_iter(totals.iter().map(|row| &*row["column"]));
        assert_eq!(
            Vec::from_iter(summed),
            ["fees", "flow", "interest", "purchases", "sales", "staked"]
        );
    }
}

#[test]
fn a_file_plays_alike_however_it_is_saved() {
    let plain = "Date,Open,Close,Signal\n2024-01-30,1000.5,1001.25,0.5\n2024-01-31,1002,990.75,1\n2024-02-01,985,1010,0\n";
    let german = "Date;Open;Close;Signal\r\n01.02.2024;985;1.010,00;0\r\n31.01.2024;1.002,00;990,75;1\r\n30.01.2024;1.000,50;1.001,25;0,5\r\n";
    let wide = Vec::from_iter(
        format!("\u{feff}{}", plain.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes),
    );
    let sandbox = study(plain, "", "weight = 'signal'");
    for file in [plain.as_bytes(), german.as_bytes(), &wide] {
        // 4 at 1,002 and 6 at 985.
        assert_eq!(
            play(sandbox.write("p.csv", file), "--set rules.assets.1.lot=1")[0]["final"],
            "10182.00"
        );
    }
}

#[test]
fn a_bad_key_or_bad_data_is_refused_with_its_line() {
    let prices = daily("Close,CPI", ["10,1", "11,", "12,3"]);
    for (rules, place, cause) in [
        ("fill = 'next_open'", "s.toml:6", "has none"),
        ("fill = 'open'", "s.toml:6", "next_open"),
        ("leverage = 0", "s.toml:6", "out of range"),
        ("leverage = 4\nmaintenance = 0.25", "s.toml:7", "less than 25%"),
        ("splits = 2", "s.toml:6", "table of dates"),
        ("cash_rate = 2", "s.toml:6", "\"2%\""),
        ("slipage = 0.1", "s.toml:6", "slippage"),
        ("flow = 'cpl * 2'", "s.toml:6", "cpi"),
        ("flow = 'random()'", "s.toml:6", "luck"),
        ("data.interval = 'month'", "s.toml:6", "leaves 0 whole bars"),
        ("data.indexes = ['gdp']", "s.toml:6", "cpi"),
        ("data.indexes = ['cpi']", "p.csv", "missing"),
    ] {
        let error = study(&prices, rules, "").refused("run s.toml");
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
    let sandbox = study(&prices, "", "");
    for (key, cause) in
        [("lot=0", "smallest"), ("name=-", "rule"), ("drift=0.1", "does not go with `file`")]
    {
        assert!(sandbox.refused(&format!("run s.toml --set rules.assets.1.{key}")).contains(cause));
    }
    let error = sandbox.run("run s.toml --set rules.flow=cpi").stderr;
    assert!(error.contains("`flow` is not a number on day 1 of run 0"), "{error}");
    let error = sandbox.write("p.csv", daily("Close", [10, -11, 12])).refused("run s.toml");
    assert!(
        error.contains("p.csv") && error.contains('3') && error.contains("negative"),
        "{error}"
    );
}
