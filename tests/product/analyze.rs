//! `analyze`: the figures of the run that wrote a file, and what only its days can tell.

use serde_json::json;

use crate::sandbox::Sandbox;

const RISK: &str = "risk --runs 30 --days 12 -s flat:stake=7.5 -s =1+1=martingale:base=200";

const TRACE: &str = "run,strategy,day,cash,worth,level,stake,result,corrected,end,outcome
0,a,0,10,10,,0,0,0,,
0,a,1,12,12,red,2,2,0,,
0,a,2,12,12,,0,0,0,,
0,a,3,13.5,13.5,blue,3,1.5,1,,
0,a,4,9.5,9.5,red,4,-4,0,,
0,a,5,10.5,10.5,red,1,1,0,days,won
";

fn desk_after(run: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run {run} --out o"));
    sandbox
}

#[test]
fn every_file_of_every_game_gives_the_runs_own_summary() {
    for run in [
        RISK,
        "roulette --runs 40 --days 30 --rank-by ruin_rate",
        "coin-flip --runs 20 --days 5 -s optimal -s kelly",
        "stock-volatile --runs 25 --days 40 --set rules.fee=1.5 --set rules.fee_rate=1%",
        "stock-history",
        "investment --set rules.target=1e100 -s idle -s landlord -s hedge",
        "investment-shocks --runs 20 --set rules.start=9e6 --days 30",
    ] {
        let sandbox = desk_after(run);
        for path in ["o", "o/runs.csv", "o/trace.csv"] {
            sandbox.ok(&format!("analyze {path} --out a --force"));
            for name in ["summary.csv", "summary.json"] {
                assert_eq!(
                    sandbox.read(&format!("a/{name}")),
                    sandbox.read(&format!("o/{name}")),
                    "{run}: {path}"
                );
            }
        }
    }
}

#[test]
fn streaks_and_totals_are_those_counted_by_eye() {
    let json = Sandbox::new().write("t.csv", TRACE).json("analyze t.csv");
    let row = &json["strategies"][0];
    assert_eq!(
        [&row["mean_staked"], &row["mean_drawdown"], &row["corrected"]],
        [&json!(10.0), &json!(4.0), &json!(1)]
    );
    let spell = |at: usize| {
        ["days", "first_day", "last_day"].map(|key| json["streaks"][at][key].as_u64().unwrap())
    };
    assert_eq!([0, 1, 2].map(spell), [[2, 1, 3], [1, 4, 4], [2, 4, 5]]);
    let red = json!({"strategy": "a", "by": "level", "group": "red", "days": 3, "column": "result",
        "days_plus": 2, "days_minus": 1, "plus": 3.0, "minus": -4.0, "total": -1.0});
    assert!(json["totals"].as_array().unwrap().contains(&red), "{json}");
}

#[test]
fn a_new_games_columns_get_totals_too() {
    let trace = TRACE.replace("level,stake,result", "horse,stake,payout");
    let json = Sandbox::new().write("t.csv", trace).json("analyze t.csv");
    let last = json["totals"].as_array().unwrap().last().unwrap();
    assert_eq!(
        [&last["by"], &last["group"], &last["column"], &last["total"]],
        [&json!("horse"), &json!("blue"), &json!("payout"), &json!(1.5)]
    );
}

#[test]
fn the_flows_of_investment_add_up_to_the_change_in_cash() {
    let sandbox = desk_after("investment -s landlord");
    let json = sandbox.json("analyze o");
    let flows: i64 =
        json["totals"].as_array().unwrap().iter().map(|it| it["total"].as_i64().unwrap()).sum();
    let cash: i64 = sandbox.rows("o/trace.csv").last().unwrap()["cash"].parse().unwrap();
    assert_eq!(flows, cash - 10_000_000);
}

#[test]
fn a_file_that_a_spreadsheet_saved_again_gives_the_same_figures() {
    let sandbox = desk_after(RISK);
    let with_rules = sandbox.json("analyze o");
    for name in ["o/runs.csv", "o/trace.csv"] {
        let clean = sandbox.read(name);
        let expected = sandbox.write("saved.csv", &clean).json("analyze saved.csv");
        let rows = |json: &serde_json::Value| json["strategies"].as_array().unwrap().clone();
        for (bare, full) in rows(&expected).iter().zip(rows(&with_rules)) {
            // A claim needs the rules, and a yield the starting money.
            let is_figure = |key: &&String| *key != "on_average" && !key.starts_with("yield");
            for key in bare.as_object().unwrap().keys().filter(is_figure) {
                assert_eq!(bare[key], full[key], "{name}: {key}");
            }
        }
        let short = clean.replace(".00,", ",").replace(".50,", ".5,").replace('\n', "\r\n");
        let german = short.replace(',', ";").replace('.', ",").replace("stake=7,5", "stake=7.5");
        let wide = format!("\u{feff}{}", short.replace(',', "\t"));
        let mut by_strategy: Vec<&str> = clean.lines().collect();
        by_strategy[1..].sort_by_key(|line| !line.contains("flat"));
        for bytes in [
            format!("\u{feff}My study\r\n\r\n{short}").into_bytes(),
            german.replace(";1000;", ";1.000,00 €;").into_bytes(),
            wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            by_strategy.join("\n").into_bytes(),
        ] {
            let json = sandbox.write("saved.csv", bytes).json("analyze saved.csv");
            for part in ["strategies", "comparisons", "warnings"] {
                assert_eq!(json[part], expected[part], "{name}");
            }
        }
    }
}

#[test]
fn late_cents_and_rounded_amounts_are_read() {
    let rows: String = (0..1500).map(|run| format!("{run},a,won,days,1,2,2,0,1,0\n")).collect();
    let header = "run,strategy,outcome,end,days,final,peak,drawdown,staked,corrected";
    let file = format!("{header}\n{rows}1500,a,lost,days,1,0.25,1E+30,1E+30,1,0\n");
    let json = Sandbox::new().write("r.csv", file).json("analyze r.csv");
    assert_eq!(json["strategies"][0]["min_final"], 0.25);
    assert!(json["warnings"][0].as_str().unwrap().contains("dropped"));
}

#[test]
fn a_part_of_a_study_says_that_it_is_one() {
    let sandbox = desk_after(&format!("{RISK} --trace 10"));
    let warnings = |path: &str| sandbox.json(&format!("analyze {path}"))["warnings"].to_string();
    assert!(warnings("o/trace.csv").contains("only 10 of the 30 runs"));
    assert!(!warnings("o").contains("only"));
    let (trace, runs) = (sandbox.read("o/trace.csv"), sandbox.read("o/runs.csv"));
    for length in trace.len() - 45..trace.len() - 1 {
        sandbox.write("cut.csv", &trace[..length]);
        assert!(warnings("cut.csv").contains("cut short"), "{length}");
    }
    sandbox.write(
        "lost.csv",
        Vec::from_iter(runs.lines().filter(|line| !line.contains(",won,"))).join("\n"),
    );
    assert!(warnings("lost.csv").contains("biased"));
    sandbox.write("o/runs.csv", runs.replace(",lost,", ",won,"));
    assert!(warnings("o").contains("does not match the summary.json"));

    let rows: String = (0..65_535).map(|run| format!("{run},a,won,days,1,2,2,0,1,0\n")).collect();
    sandbox.write("xls.csv", format!("{}\n{rows}", runs.lines().next().unwrap()));
    assert!(warnings("xls.csv").contains("where a spreadsheet cuts"));
}

#[test]
fn what_cannot_be_trusted_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (trace, cause) in [
        (TRACE.replace("0,a,2,12,12,,0,0,0,,\n", ""), "line 4: day 3"),
        (TRACE.replace("13.5,blue", "####,blue"), "line 5: `worth` is `####`"),
        (TRACE.replace("13.5,blue", "13.555,blue"), "not whole cents"),
        (TRACE.replace("days,won", "days,drawn"), "line 7: `outcome`"),
        (TRACE.replace("worth", "value"), "line 1: the column `worth` is missing"),
        (TRACE.repeat(2), "line 14: run 0 of `a` is there twice"),
        (TRACE.lines().next().unwrap().to_owned(), "no whole run"),
        ("Date,Close\n2024-01-02,5\n".to_owned(), "not a trace.csv"),
    ] {
        let refusal = sandbox.write("t.csv", trace).refused("analyze t.csv --out a");
        assert!(refusal.contains(cause) && !sandbox.path("a").exists(), "{refusal}");
    }
}

#[test]
fn the_data_survives_an_analysis_into_its_own_folder() {
    let sandbox = desk_after(&format!("{RISK} --trace 10"));
    let mut before = sandbox.files("o");
    before.retain(|name, _| !["report.html", ".wagerlab-copies"].contains(&name.as_str()));
    for path in ["o", "o/trace.csv", "o/../o/runs.csv"] {
        sandbox.ok(&format!("analyze {path} --out ./o --force"));
        assert!(before.iter().all(|(name, text)| sandbox.read(&format!("o/{name}")) == *text));
    }
    sandbox.write("mine/totals.csv", TRACE);
    assert!(sandbox.refused("analyze mine/totals.csv --out mine --force").contains("being read"));
}

#[test]
fn the_scenario_beside_a_file_starts_no_program() {
    let sandbox = Sandbox::new();
    let scenario = "game = 'risk'\nabout = 'Mine'\nruns = 1\nstrategies = ['a=exec:touch ran']\nrules.start = 10";
    sandbox.write("trace.csv", TRACE).write("scenario.toml", scenario);
    assert!(sandbox.ok("analyze .").starts_with("Mine\n") && !sandbox.path("ran").exists());
}
