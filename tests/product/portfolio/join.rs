//! Files whose bars differ in length or in how they are dated.

use jiff::ToSpan;
use jiff::civil::{Date, date};

use super::{daily, play};
use crate::sandbox::{Row, Sandbox, column};

/// The weekdays of the first half of 2024. A day's close is 100 more than its number in the year.
fn weekdays() -> String {
    let days = date(2024, 1, 1).series(1.day()).take_while(|day| day.month() <= 6);
    let row = |day: Date| {
        let close = 100 + day.day_of_year();
        format!("{day},{},{},{},{close},10\n", close - 1, close + 5, close - 5)
    };
    let rows = days.filter(|day| day.weekday().to_monday_one_offset() <= 5).map(row);
    format!("Date,Open,High,Low,Close,Volume\n{}", String::from_iter(rows))
}

/// The trace of `short` beside a file of the `long` dates, with a deposit of `flow` on each bar.
fn joined(short: &str, long: &[&str], flow: &str) -> Vec<Row> {
    let sandbox = Sandbox::new();
    let long = String::from_iter(long.iter().map(|day| format!("{day},50\n")));
    sandbox.write("p.csv", short).write("q.csv", format!("Date,Close\n{long}"));
    let scenario = "game = 'portfolio'\nshuffles = 0\nstrategies = ['hold']\n[rules]\n";
    let assets = "assets = [{ file = 'p.csv' }, { file = 'q.csv' }]";
    sandbox.write("s.toml", format!("{scenario}flow = '{flow}'\n{assets}"));
    play(&sandbox, "");
    sandbox.rows("out/trace.csv")
}

#[test]
fn no_month_loses_its_deposit_however_it_is_dated() {
    // 1 June and 31 March fall on weekends.
    for months in [
        ["2024-02-01", "2024-03-01", "2024-04-01", "2024-05-01", "2024-06-01"],
        ["2024-02-01", "2024-03-01", "2024-04-01", "2024-05-01", "2024-06-03"],
        ["2024-02-29", "2024-03-28", "2024-04-30", "2024-05-31", "2024-06-28"],
        ["2024-02-29", "2024-03-31", "2024-04-30", "2024-05-31", "2024-06-30"],
    ] {
        let trace = joined(&weekdays(), &months, "if(new_month, 500, 0)");
        assert_eq!(column(&trace[1..], "flow"), ["500.00"; 4], "{months:?}");
        // 29 February, 29 March, 30 April, 31 May and 28 June.
        assert_eq!(column(&trace, "p.close"), ["160", "189", "221", "252", "280"], "{months:?}");
    }
}

#[test]
fn a_merged_bar_has_the_first_open_the_extremes_and_all_the_volume() {
    let months = ["2024-01-01", "2024-02-01", "2024-03-01"];
    // February has 21 weekdays, from the 32nd day of the year to the 60th.
    for (name, value) in [("open", 131), ("high", 165), ("low", 127), ("volume", 210)] {
        let february = &joined(&weekdays(), &months, &format!("p.{name}"))[1];
        assert_eq!(february["flow"], format!("{value}.00"), "{name}");
        assert_eq!(february["date"], "2024-02-29");
    }
}

#[test]
fn a_bar_that_is_dated_midway_takes_the_last_price_up_to_its_date() {
    let closes = |long: &[&str]| column(&joined(&weekdays(), long, "0"), "p.close").join(" ");
    // 15 June is a Saturday.
    assert_eq!(closes(&["2024-04-15", "2024-05-15", "2024-06-15"]), "206 236 266");
    assert_eq!(closes(&["2024-01-03", "2024-01-10", "2024-01-17"]), "103 110 117");
    assert_eq!(closes(&["2024-01-01", "2024-01-08", "2024-01-15"]), "105 112 119");
    assert_eq!(closes(&["2023-10-01", "2024-01-01", "2024-04-01"]), "189 280");
}

#[test]
fn months_dated_by_their_starts_join_months_dated_by_their_ends() {
    let ends = "Date,Close\n2024-01-31,7\n2024-02-29,8\n2024-03-28,9\n";
    let trace = joined(ends, &["2024-02-01", "2024-03-01", "2024-04-01"], "0");
    assert_eq!(column(&trace, "date"), ["2024-02-29", "2024-03-28"]);
    assert_eq!(column(&trace, "p.close"), ["8", "9"]);
}

#[test]
fn a_month_in_which_the_days_stop_early_is_left_out() {
    let until_june_14 = weekdays().split("2024-06-17").next().unwrap().to_owned();
    let trace = joined(&until_june_14, &["2024-04-01", "2024-05-01", "2024-06-01"], "0");
    assert_eq!(column(&trace, "date"), ["2024-04-30", "2024-05-31"]);
}

#[test]
fn weeks_that_end_on_a_sunday_or_a_monday_are_not_played_out_of_step() {
    let prices = Vec::from_iter((0..700_u64).map(|day| 1000 + day * day * day % 101));
    let walk = prices.iter().scan(50_000, |price, step| {
        *price = *price + step - 1050;
        Some(*price)
    });
    let days = daily("Close", walk);
    for (last_weekday, refusal) in [(6, "dates its weeks by Sundays"), (0, "a bar late")] {
        let weeks = Vec::from_iter(days.lines().skip(1 + last_weekday).step_by(7)).join("\n");
        let sandbox = Sandbox::new();
        sandbox.write("p.csv", &days).write("q.csv", format!("Date,Close\n{weeks}\n"));
        let scenario = "game = 'portfolio'\nshuffles = 0\nstrategies = ['hold']\n";
        sandbox.write(
            "s.toml",
            format!("{scenario}rules.assets = [{{ file = 'p.csv' }}, {{ file = 'q.csv' }}]"),
        );
        assert!(sandbox.refused("run s.toml").contains(refusal));
        play(&sandbox, "--set rules.assets.2.dated=end");
        let trace = sandbox.rows("out/trace.csv");
        assert_eq!((trace.len(), column(&trace, "p.close")), (100, column(&trace, "q.close")));
    }
}

/// A scenario that joins `p.csv` to `q.csv`, with a `flow`.
fn plan(p: &str, q: &str, flow: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let scenario = "game = 'portfolio'\nshuffles = 0\nstrategies = ['cash']\n[rules]\nstart = 0\n";
    let assets = "assets = [{ file = 'p.csv' }, { file = 'q.csv' }]";
    sandbox.write("p.csv", p).write("q.csv", q);
    sandbox.write("s.toml", format!("{scenario}flow = '{flow}'\n{assets}"));
    sandbox
}

fn without(rows: &str, prefix: &str) -> String {
    rows.split_inclusive('\n').filter(|row| !row.starts_with(prefix)).collect()
}

fn paid_in(sandbox: &Sandbox, flags: &str) -> String {
    play(sandbox, flags);
    sandbox.rows("out/runs.csv")[0]["final"].clone()
}

#[test]
fn a_missing_month_never_costs_a_deposit_in_silence() {
    let months = (1..=12).map(|month| format!("2024-{month:02}-15,50\n"));
    let months = format!("Date,Close\n{}", String::from_iter(months));
    let (lacking, days) = (without(&months, "2024-04"), weekdays());
    assert_eq!(paid_in(&plan(&months, &months, "500"), ""), "5500.00");
    for (p, q) in [(&months, &lacking), (&lacking, &lacking), (&days, &lacking)] {
        let refusal = plan(p, q, "500").refused("run s.toml");
        assert!(refusal.contains("no bar between 2024-03-15 and 2024-05-15"), "{refusal}");
    }
    let sandbox = plan(&months, &lacking, "500");
    assert_eq!(paid_in(&sandbox, "--set rules.data.from=2024-05-01"), "3500.00");
    assert_eq!(paid_in(&sandbox, "--set rules.flow=0 --set rules.start=7"), "7.00");

    let monthly = "if(new_month, 500, 0)";
    assert_eq!(paid_in(&plan(&days, &without(&days, "2024-04-0"), monthly), ""), "2500.00");
    let refusal = plan(&days, &without(&days, "2024-04"), monthly).refused("run s.toml");
    assert!(refusal.contains("no bar between 2024-03-29 and 2024-05-01"), "{refusal}");
}

#[test]
fn a_missing_week_matters_only_to_a_weekly_flow() {
    let weeks = date(2024, 1, 5).series(7.days()).take(26).map(|day| format!("{day},50\n"));
    let weeks = format!("Date,Close\n{}", String::from_iter(weeks));
    let lacking = without(&weeks, "2024-03-15");
    assert_eq!(paid_in(&plan(&weeks, &lacking, "if(new_month, 500, 0)"), ""), "2500.00");
    assert!(plan(&weeks, &lacking, "100").refused("run s.toml").contains("2024-03-08"));
}

#[test]
fn a_planned_deposit_is_not_lost_with_its_row() {
    let planned = (1..=9).map(|day| format!("2024-01-0{day},50,{}\n", 300 * u32::from(day == 4)));
    let planned = format!("Date,Close,Deposit\n{}", String::from_iter(planned));
    let days = daily("Close", [50; 9]);
    assert_eq!(paid_in(&plan(&planned, &without(&days, "2024-01-05"), "p.deposit"), ""), "300.00");
    let refusal = plan(&planned, &without(&days, "2024-01-04"), "p.deposit").refused("run s.toml");
    assert!(refusal.contains("p.csv, line 5") && refusal.contains("`deposit`"), "{refusal}");
}
