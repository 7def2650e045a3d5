//! Many assets from one folder or file, with their listings.

use super::{daily, date};
use crate::sandbox::{Sandbox, column};

/// Each ticker's closes. A 0 is a date that it lacks.
const CLOSES: [(&str, [u32; 6]); 3] = [
    ("AAA", [10, 11, 12, 13, 0, 0]),
    ("BRK-B", [20, 21, 0, 24, 25, 26]),
    ("OR", [0, 0, 30, 33, 36, 40]),
];

fn cell(close: u32) -> String {
    if close == 0 { String::new() } else { close.to_string() }
}

/// [`CLOSES`] as a folder, a long file, a wide file and yfinance's export.
fn shapes() -> Sandbox {
    let (sandbox, mut long) = (Sandbox::new(), "Date,Symbol,Close\n".to_owned());
    for (ticker, closes) in CLOSES {
        let mut own = "Date,Close\n".to_owned();
        for (day, close) in closes.into_iter().enumerate().filter(|(_, close)| *close > 0) {
            own += &format!("{},{close}\n", date(day));
            long += &format!("{},{ticker},{close}\n", date(day));
        }
        sandbox.write(&format!("folder/{ticker}.csv"), own);
    }
    let wide = daily("AAA,BRK-B,OR", (0..6).map(|day| CLOSES.map(|it| cell(it.1[day])).join(",")));
    let headings = "Price,Close,Close,Close\nTicker,AAA,BRK-B,OR\nDate,,,";
    sandbox.write("yahoo.csv", wide.replace("Date,AAA,BRK-B,OR", headings));
    sandbox.write("padded.csv", sandbox.read("yahoo.csv").replace('\n', ",\n"));
    sandbox.write("long.csv", long).write("wide.csv", wide);
    sandbox
}

/// The date, asset, units and reason of each fill of `rule`.
fn fills(sandbox: &Sandbox, data: &str, rule: &str) -> Vec<String> {
    sandbox.write("rule.toml", format!("game = 'portfolio'\n[[rule]]\n{rule}"));
    sandbox.ok(&format!("run portfolio --data {data} -s rule.toml --shuffles 0 --out o --force"));
    let told = |row: &crate::sandbox::Row| {
        format!("{} {} {} {}", &row["date"][8..], row["asset"], row["units"], row["reason"])
    };
    sandbox.rows("o/trades.csv").iter().map(told).collect()
}

#[test]
fn an_order_waits_on_a_holiday_and_a_delisting_sells_in_every_shape_of_data() {
    let sandbox = shapes();
    for data in ["folder", "long.csv", "yahoo.csv", "padded.csv", "wide.csv --assets all"] {
        assert_eq!(
            fills(&sandbox, data, "when = 'day == 2 or day == 3'\neach.buy = 'day'"),
            [
                "02 AAA 2 order",
                "02 BRK-B 2 order",
                "03 AAA 3 order",
                "03 OR 3 order",
                "04 BRK-B 3 order",
                "04 AAA -5 delisted"
            ],
            "{data}"
        );
        let run = &sandbox.rows("o/runs.csv")[0];
        // 2 × 2 + 3 × 1 on the first, 2 × 5 + 3 × 2 on the second, and 3 × 10 on the third.
        assert_eq!([&run["final"], &run["corrected"]], ["10053.00", "1"], "{data}");
        sandbox.ok("run o --out again --force");
        sandbox.assert_same("o", "again");
    }
}

#[test]
fn rank_and_total_pass_over_what_is_not_listed() {
    let sandbox = shapes();
    let rule = "when = 'day == 1'\neach.buy = 'if(listed, total(close) + rank(close), 0)'";
    assert_eq!(fills(&sandbox, "folder", rule)[..2], ["01 AAA 32 order", "01 BRK-B 31 order"]);
    let rule = "when = 'day == 4'\neach.buy = 'rank(1)'";
    let expected = ["04 AAA 1 order", "04 BRK-B 2 order", "04 OR 3 order"];
    assert_eq!(fills(&sandbox, "folder", rule)[..3], expected);
    let rule = "when = 'day == 5'\nbrk_b.buy = 'or_.close'";
    assert_eq!(fills(&sandbox, "folder", rule), ["05 BRK-B 36 order"]);
}

#[test]
fn a_wide_file_says_how_to_choose_and_a_choice_is_checked() {
    let sandbox = shapes();
    assert!(sandbox.refused("run portfolio --data wide.csv").contains("--assets all"));
    assert!(sandbox.refused("run portfolio --data folder --assets AAA,BRKB").contains("`BRK-B`"));
    for data in ["folder", "long.csv", "yahoo.csv", "wide.csv"] {
        let rule = "when = 'day == 4'\neach.buy = 1";
        let fills = fills(&sandbox, &format!("{data} --assets or,brk-b"), rule);
        assert_eq!(fills, ["04 OR 1 order", "04 BRK-B 1 order"]);
    }
}

#[test]
fn every_built_in_strategy_plays_a_universe_in_every_order() {
    let sandbox = shapes();
    let names = "hold mix rebalance dca crossover rsi breakout momentum random rotation:lookback=1 \
        risk-parity:lookback=2 spend-share vpw";
    let strategies = String::from_iter(names.split(' ').map(|name| format!(" -s {name}")));
    for order in ["history", "shuffle", "bootstrap"] {
        let keys = format!("--set rules.data.order={order} --runs 50 --out o --force");
        sandbox.ok(&format!("run portfolio --data folder {strategies} {keys}"));
        for trade in sandbox.rows("o/trades.csv") {
            let (_, closes) = CLOSES.iter().find(|it| it.0 == trade["asset"]).unwrap();
            assert!(closes[trade["date"][9..].parse::<usize>().unwrap() - 1] > 0, "{trade:?}");
        }
    }
}

#[test]
fn a_bad_file_among_500_is_named_with_its_line_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    for asset in 0..500 {
        let closes = ["10", "11", if asset == 317 { "1l.5" } else { "12" }, "13"];
        sandbox.write(&format!("folder/S{asset:03}.csv"), daily("Close", closes));
    }
    let error = sandbox.refused("run portfolio --data folder -s rotation --out o");
    assert!(error.contains("S317.csv, line 4") && error.contains("`1l.5`"), "{error}");
    assert!(!sandbox.path("o").exists());
}

#[test]
fn a_bad_row_of_a_long_file_is_named_with_its_own_line() {
    let sandbox = shapes();
    sandbox.write("long.csv", sandbox.read("long.csv").replace("BRK-B,24", "BRK-B,-24"));
    let error = sandbox.refused("run portfolio --data long.csv");
    assert!(error.contains("long.csv, line 8") && error.contains("BRK-B"), "{error}");
}

#[test]
fn a_scenarios_own_assets_take_the_tickers_that_are_listed() {
    let sandbox = Sandbox::new();
    let rows = (1..=12).map(|month| format!("2020-{month:02}-01,{},100\n", 100 + month));
    sandbox.write("p.csv", format!("Date,VTI,BND\n{}", String::from_iter(rows)));
    assert!(sandbox.refused("run savings --data p.csv --days 6").contains("--assets"));
    sandbox.ok("run savings --data p.csv --assets BND,VTI --days 6 -s mix:bonds=1 --out o");
    assert!(column(&sandbox.rows("o/trades.csv"), "asset").iter().all(|&asset| asset == "VTI"));
    assert_eq!(column(&sandbox.rows("o/runs.csv"), "start_date")[5], "2020-06-01");
}

#[test]
fn an_interest_rate_is_no_asset_and_the_printed_replay_plays() {
    let sandbox = Sandbox::new();
    let rows = ["10,20,3.5,100,4.1", "11,21,3.6,101,4.2", "12,20,3.4,102,4.3"];
    sandbox.write("p.csv", daily("GS,TB,GS10,CPI,Long Interest Rate", rows));
    let answer = sandbox.ok("run portfolio --data p.csv --assets all -s hold");
    let replay = sandbox.ok(answer.lines().last().unwrap().trim().trim_start_matches("wagerlab "));
    let bought = Vec::from_iter(replay.lines().filter(|line| line.contains("bought")));
    assert_eq!(
        bought,
        ["  bought 500 GS at 10 on 2024-01-01", "  bought 250 TB at 20 on 2024-01-01"]
    );
}

#[test]
fn a_symbol_is_the_same_in_any_letter_case() {
    let sandbox = shapes();
    let clean = fills(&sandbox, "long.csv", "each.buy = 1");
    sandbox.write("long.csv", sandbox.read("long.csv").replace("AAA,12", "aaa,12"));
    assert_eq!(fills(&sandbox, "long.csv", "each.buy = 1"), clean);
}

#[test]
fn an_order_for_what_is_not_listed_is_warned_of_as_such() {
    let warning = shapes().run("run portfolio --data folder -s mix").stderr.replace("\n ", "");
    assert!(warning.contains("was not listed") && !warning.contains("leverage"), "{warning}");
}

#[test]
fn a_purchase_that_is_cut_by_a_holiday_is_not_blamed_on_the_leverage() {
    let sandbox = Sandbox::new();
    sandbox.write("wide.csv", daily("A,B", ["10,10", "10,10", ",10", "10,10"].map(String::from)));
    let rule = "a.weight = 'if(day < 3, 1, 0)'\nb.weight = 'if(day < 3, 0, 1)'";
    sandbox.write("switch.toml", format!("game = 'portfolio'\n[[rule]]\n{rule}"));
    let command = "run portfolio --data wide.csv --assets all -s switch.toml --shuffles 0";
    let warning = sandbox.run(command).stderr.replace("\n ", "");
    assert!(warning.contains("holiday") && !warning.contains("leverage"), "{warning}");
}

/// The day leaves out the kinds of order that no strategy gives, and one run is interpreted flat.
#[test]
fn a_result_does_not_depend_on_the_orders_of_a_rival_or_on_the_number_of_runs() {
    let sandbox = shapes();
    let kinds = [
        "each.weight = 'rank(close) / 7'",
        "each.buy = 2\neach.limit = 'close + 1'",
        "each.buy = 2\neach.take_profit = 'close + 1'",
        "each.weight = 0.2\nwithdraw = 3000",
    ];
    for (number, orders) in kinds.iter().enumerate() {
        sandbox.write(&format!("{number}.toml"), format!("game = 'portfolio'\n[[rule]]\n{orders}"));
    }
    let first_runs = |strategies: &str, runs: u32| {
        let keys = format!("--set rules.data.order=bootstrap --runs {runs} --out o --force");
        sandbox.ok(&format!("run portfolio --data folder {strategies} {keys}"));
        let rows = sandbox.rows("o/runs.csv").into_iter().filter(|row| row["run"] == "0");
        Vec::from_iter(rows.map(|row| ["final", "staked", "trades"].map(|key| row[key].clone())))
    };
    let together = first_runs("-s 0.toml -s 1.toml -s 2.toml -s 3.toml", 20);
    for number in 0..kinds.len() {
        assert_eq!(first_runs(&format!("-s {number}.toml"), 1), together[number..=number]);
    }
}

/// A wide file of so many assets on 60 days, with the closes of each day.
fn many(assets: usize, is_listed: impl Fn(usize, usize) -> bool) -> (Sandbox, Vec<Vec<f64>>) {
    let close = |asset: usize, day: usize| {
        (1000 + (asset * 37 + day * 11).pow(2) % 193) as f64 + asset as f64 / 1000.0
    };
    let closes = Vec::from_iter(
        (0..60).map(|day| Vec::from_iter((0..assets).map(|asset| close(asset, day)))),
    );
    let row = |day: usize| {
        let cell = |asset: usize| {
            if is_listed(asset, day) { format!("{:.3}", closes[day][asset]) } else { String::new() }
        };
        Vec::from_iter((0..assets).map(cell)).join(",")
    };
    let names = Vec::from_iter((0..assets).map(|asset| format!("S{asset}x")));
    let sandbox = Sandbox::new();
    sandbox.write("wide.csv", super::daily(&names.join(","), (0..60).map(row)));
    (sandbox, closes)
}

#[test]
fn a_rotation_over_hundreds_of_assets_holds_the_one_that_gained_most() {
    let (sandbox, closes) = many(200, |_, _| true);
    let (mut worth, mut held) = (10_000.0, None);
    for day in 0..59 {
        if day % 5 == 0 && day >= 3 {
            let gain = |asset: &usize| closes[day][*asset] / closes[day - 3][*asset];
            held = (0..200).max_by(|one, other| gain(one).total_cmp(&gain(other)));
        }
        worth *= held.map_or(1.0, |asset: usize| closes[day + 1][asset] / closes[day][asset]);
    }
    let line = "run portfolio --data wide.csv --assets all --shuffles 0 -s rotation:top=1,lookback=3,every=5";
    let played = sandbox.json(line)["strategies"][0]["mean_final"].as_f64().unwrap();
    assert!((played - worth).abs() < 0.1, "{played} for {worth}");
}

#[test]
fn holding_all_that_is_listed_is_no_timing() {
    let (sandbox, _) = many(4, |asset, day| day >= 10 * asset);
    let summary = sandbox
        .json("run portfolio --data wide.csv --assets all -s rebalance:share=1 -s rotation:top=1");
    let tested = summary["luck_test"].as_array().unwrap().iter().map(|test| &test["strategy"]);
    assert_eq!(Vec::from_iter(tested), ["rotation:top=1"]);
}
