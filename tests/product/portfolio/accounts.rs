//! What the account does by default: lots, weights, shorts, margin, costs and ruin.

use super::{daily, date, number, play, study};
use crate::sandbox::{Sandbox, column};

/// `s.toml` plays the columns `A` and `B` of `p.csv` under `rules`.
fn two_assets(prices: &str, rules: &str, rule: &str) -> Sandbox {
    let sandbox = study(prices, rules, rule);
    let assets = "{ file = 'p.csv', column = 'A' }, { file = 'p.csv', column = 'B' }";
    sandbox.write("s.toml", sandbox.read("s.toml").replace("{ file = 'p.csv' }", assets));
    sandbox
}

fn monthly(headings: &str, row: &str, months: usize) -> String {
    let rows = (0..=months).map(|at| format!("{}-{:02}-01,{row}\n", 2020 + at / 12, at % 12 + 1));
    format!("Date,{headings}\n{}", String::from_iter(rows))
}

#[test]
fn every_built_in_strategy_heeds_the_lot() {
    let sandbox = study(&daily("Close", [40_000, 50_000, 80_000]), "", "");
    let strategies = "-s hold -s mix -s dca:amount=1000,every=1 -s rebalance -s trailing-stop";
    // `dca` buys 0.025 and 0.02, and `rebalance` 0.125.
    let finals = ["20000.00", "20000.00", "11600.00", "15000.00", "20000.00"];
    assert_eq!(column(&play(&sandbox, strategies), "final"), finals);
    let whole = play(&sandbox, &format!("{strategies} --set rules.assets.1.lot=1"));
    assert_eq!(column(&whole, "final"), ["10000.00"; 5]);
}

#[test]
fn dca_shares_its_amount_among_the_assets_and_saves_up_for_a_whole_lot() {
    let sandbox = study(&daily("A,B", ["70,20"; 6]), "", "");
    let assets = "[{name='a',file='p.csv',column='A',lot=1},{name='b',file='p.csv',column='B'}]";
    play(&sandbox, &format!("-s dca:every=1 --set \"rules.assets={assets}\""));
    let trades = sandbox.rows("out/trades.csv");
    let of = |asset: &str| {
        let own = trades.iter().filter(|trade| trade["asset"] == asset);
        Vec::from_iter(own.map(|trade| (&trade["date"][8..], &*trade["units"])))
    };
    // $50 a day pays for $70 on the days that bring $100, $150 and $250 in all.
    assert_eq!(of("a"), [("02", "1"), ("03", "1"), ("05", "1")]);
    assert_eq!(of("b"), ["01", "02", "03", "04", "05"].map(|day| (day, "2.5")));
}

#[test]
fn a_negative_weight_needs_the_scenario_to_say_what_it_means() {
    let sandbox = study(&daily("Close", [100, 90]), "", "weight = -1");
    sandbox.write("bot.py", "import sys\nfor line in sys.stdin:\n    if 'decide' in line: print('{\"weight\": -1}', flush=True)");
    sandbox.ok("run s.toml -s hold --out saved");
    for command in ["s.toml", "saved -s rule.toml", "s.toml -s 'exec:python3 bot.py'"] {
        let output = sandbox.run(&format!("run {command}"));
        assert!(output.status != Some(0) && output.stderr.contains("rules.short"), "{command}");
    }
    assert_eq!(play(&sandbox, "--set rules.short=false")[0]["final"], "10000.00");
    sandbox.ok("run out");
    assert_eq!(
        play(&sandbox, "--set rules.short=true --set rules.borrow_rate=0")[0]["final"],
        "11000.00"
    );
}

#[test]
fn orders_beyond_the_limit_are_cut_in_proportion() {
    let prices = daily("A,B", ["100,50", "110,40"]);
    for rule in [
        "a.weight = 60\nb.weight = 40",
        "a.weight = 0.9\nb.weight = 0.6",
        "a.invest = 9000\nb.buy = 120",
    ] {
        // 60 of the one and 80 of the other.
        let run = &play(&two_assets(&prices, "", rule), "")[0];
        assert_eq!([&run["final"], &run["corrected"]], ["9800.00", "1"], "{rule}");
    }
}

#[test]
fn mix_refuses_weights_beyond_the_leverage() {
    let sandbox = two_assets(&daily("A,B", ["100,50", "110,40"]), "", "");
    let error = sandbox.refused("run s.toml -s mix:a=60,b=40");
    assert!(error.contains("a=0.6") && error.contains("a=60%"), "{error}");
    assert!(sandbox.refused("run s.toml -s mix:a=0.7,b=0.4").contains("add up to 1.1"));
    assert_eq!(play(&sandbox, "-s mix:a=60%,b=40%")[0]["final"], "9800.00");
    sandbox.ok("run s.toml -s mix:a=1.2,b=0.8 --set rules.leverage=2");
}

#[test]
fn mix_never_trades_merely_to_pay_a_fee() {
    let sandbox = two_assets(&monthly("A,B", "100,50", 12), "", "");
    for costs in ["fee=5", "fee_rate=0.1%", "slippage=0.1%"] {
        play(&sandbox, &format!("-s mix:a=0.9,b=0.1,every=1 --set rules.{costs}"));
        assert_eq!(column(&sandbox.rows("out/trades.csv"), "date"), ["2020-01-01"; 2], "{costs}");
    }
}

#[test]
fn a_margin_call_closes_the_positions_where_the_maintenance_is_reached() {
    let (rules, rule) =
        ("short = true\nleverage = 2\nborrow_rate = 0", "when = 'day == 1'\nweight = -2");
    // With only closes, 200 that were sold at 100 are bought back at 149.
    let sandbox = study(&daily("Close", [100, 110, 149, 120, 90]), rules, rule);
    assert_eq!(play(&sandbox, "")[0]["final"], "200.00");
    assert_eq!(column(&sandbox.rows("out/trades.csv"), "reason"), ["order", "margin_call"]);
    assert_eq!(play(&sandbox, "--set rules.maintenance=0")[0]["final"], "12000.00");

    // 30,000 - 200 p is a quarter of 200 p at 120. A stop comes first only if it is nearer.
    let bars = daily("Open,High,Low,Close", ["100,100,100,100", "100,140,95,99"]);
    for (stop, price, reason) in
        [(0, "120", "margin_call"), (130, "120", "margin_call"), (115, "115", "stop_loss")]
    {
        let sandbox = study(&bars, rules, &format!("{rule}\nstop_loss = {stop}"));
        play(&sandbox, "");
        let exit = &sandbox.rows("out/trades.csv")[1];
        assert_eq!([&exit["price"], &exit["reason"]], [price, reason]);
    }
    // At ten times, the maintenance is 5%: 1,000 p - 90,000 is a twentieth of 1,000 p at 94.7368.
    let bars = daily("Open,High,Low,Close", ["100,100,100,100", "100,101,92,100"]);
    let sandbox = study(&bars, "leverage = 10\nborrow_rate = 0", "weight = 10");
    assert_eq!(play(&sandbox, "")[0]["final"], "4736.84");
}

#[test]
fn debt_costs_two_points_over_cash_and_the_heading_says_so() {
    // These four years are of 365.25 days each on average.
    let prices = "Date,Close\n2020-01-01,100\n2024-01-01,100\n";
    let sandbox = study(prices, "leverage = 2", "weight = 2");
    // 20,000 - 10,000 x 1.02^4, and the same with 1.05.
    assert_eq!(play(&sandbox, "")[0]["final"], "9175.68");
    let told = sandbox.ok("run out --set rules.cash_rate=3% --out again");
    assert_eq!(sandbox.rows("again/runs.csv")[0]["final"], "7844.94");
    let told = Vec::from_iter(told.split_whitespace()).join(" ");
    let costs = "fee $0.00 + 0%, slippage 0%; cash earns 3% a year, and debt and shorts cost 5%";
    assert!(told.contains(costs), "{told}");
}

#[test]
fn spending_the_last_dollar_is_no_ruin_and_a_cent_more_is() {
    // A seventh of 100 rounds up, and lots of a share at 73.37 are no whole cents.
    let sandbox = study(&monthly("Close", "73.37", 7), "start = 100", "");
    for (flow, end) in [
        ("-start/7", "days"),
        ("if(day==7,-100,0)", "days"),
        ("if(day==3,-100,0)", "days"),
        ("-14.29", "ruin"),
        ("if(day==7,-100.01,0)", "ruin"),
    ] {
        let runs = play(&sandbox, &format!("-s hold -s cash --set 'rules.flow={flow}'"));
        assert_eq!(column(&runs, "end"), [end; 2], "{flow}");
        assert_eq!(column(&runs, "final"), ["0.00"; 2], "{flow}");
    }
}

#[test]
fn the_figures_cover_the_time_in_which_there_is_money() {
    let prices = daily("Close", [50, 60, 55, 100, 104, 101, 103, 110, 90, 95, 99]);
    let figures = ["cagr", "volatility", "sharpe", "sortino", "max_drawdown", "exposure"];
    let of = |rules: &str| {
        let run =
            play(&study(&prices, &format!("cash_rate = '3%'\n{rules}"), ""), "-s hold").remove(0);
        figures.map(|figure| number(&run[figure]))
    };
    let alone = of(&format!("data = {{ from = '{}', to = '{}' }}", date(3), date(7)));
    let within = of("start = 0\nflow = 'if(day == 3, 10000, if(day == 7, -worth, 0))'");
    for ((alone, within), figure) in alone.into_iter().zip(within).zip(figures) {
        // The pace of the bars is the same, and so is the year.
        assert!((alone - within).abs() <= 1e-5 * alone.abs(), "{figure}: {alone} and {within}");
    }
}

#[test]
fn intraday_bars_count_a_year_of_trading_days() {
    // 390 bars a day that gain 0.3% and lose 0.1% in turn.
    let file = |dates: &[&str]| {
        let (mut text, mut price) = (String::from("Date,Close\n"), 100.0);
        for (bar, (date, minute)) in
            dates.iter().flat_map(|date| (570..960).map(move |at| (date, at))).enumerate()
        {
            text += &format!("{date} {:02}:{:02},{price:.8}\n", minute / 60, minute % 60);
            price *= if bar % 2 == 0 { 1.003 } else { 0.999 };
        }
        text
    };
    for (dates, days_a_year) in [
        (&["2024-03-12"][..], 252.0f64),
        (&["2024-03-08", "2024-03-11"], 252.0),
        (&["2024-03-08", "2024-03-09"], 365.25),
    ] {
        let sharpe = number(&play(&study(&file(dates), "", ""), "-s hold")[0]["sharpe"]);
        assert!((sharpe / (0.5 * (390.0 * days_a_year).sqrt()) - 1.0).abs() < 0.01, "{sharpe}");
    }
}
