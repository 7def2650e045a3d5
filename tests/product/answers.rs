//! The answer tells what its figures hide: the mean behind a median, and the horizon of a rate.

use serde_json::Value;

use crate::sandbox::{Row, Sandbox};

const FAIR_COIN: &str = "game = 'risk'\n[rules]\nstart = 20\ntarget = 40\n\
    [[rules.levels]]\nname = 'heads'\nchance = 0.5\nreward = 1";

fn said(sandbox: &Sandbox, command: &str) -> String {
    sandbox.ok(command).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn where_nothing_gains_the_martingale_is_not_crowned() {
    let sandbox = Sandbox::new();
    for (game, share) in [("wheel", "2.7%"), ("dice", "1%")] {
        let said = said(&sandbox, &format!("run {game} -s flat -s martingale --runs 4000"));
        assert!(said.contains("`flat` has the best mean final worth"), "{said}");
        assert!(said.contains(&format!("the same share of what it stakes, {share}")), "{said}");
        assert!(said.contains("The high median of `martingale`"), "{said}");
    }
    let said = said(&sandbox, "run baccarat --runs 500");
    assert!(said.contains("-1.06% for `flat:level=banker`"), "{said}");
    assert!(said.contains("-14.36% for `flat:level=tie`"), "{said}");
}

#[test]
fn a_rate_comes_with_its_horizon_and_the_runs_that_it_stopped() {
    let sandbox = Sandbox::new();
    sandbox.write("coin.toml", FAIR_COIN);
    let answer = said(&sandbox, "run coin.toml -s flat:stake=1 --runs 1000 --out o");
    let stopped = sandbox.rows("o/runs.csv").iter().filter(|run| run["end"] == "days").count();
    assert_eq!(number(&sandbox.rows("o/summary.csv")[0], "unfinished"), stopped as f64);
    let share = format!("The limit of 100 days stopped {:.1}% of the runs", stopped as f64 / 10.0);
    assert!(answer.contains("within 100 days") && answer.contains(&share), "{answer}");
    for command in [
        "tune coin.toml -s flat:stake=1 --vary rules.start=1..39 --goal ruin_rate=5%",
        "tune coin.toml -s flat --vary stake=1,2",
        "sweep coin.toml -s flat --vary stake=1,2",
    ] {
        let answer = said(&sandbox, &format!("{command} --runs 500"));
        assert!(answer.contains("within 100 days"), "{answer}");
        assert!(answer.contains("The limit of 100 days stopped"), "{answer}");
    }
}

#[test]
fn the_yield_is_all_gains_over_all_stakes() {
    let sandbox = Sandbox::new();
    sandbox.ok("run wheel -s martingale --runs 500 --out o");
    let runs = sandbox.rows("o/runs.csv");
    let runs = Vec::from_iter(
        runs.iter().map(|run| (number(run, "final") - 1000.0, number(run, "staked"))),
    );
    let stakes: f64 = runs.iter().map(|(_, staked)| staked).sum();
    let ratio = runs.iter().map(|(gain, _)| gain).sum::<f64>() / stakes;
    let scatter: f64 =
        runs.iter().map(|(gain, staked)| libm::pow(gain - ratio * staked, 2.0)).sum();
    // Student's 97.5% quantile for 499 degrees of freedom.
    let reach = 1.964_729 * (scatter * 500.0 / 499.0).sqrt() / stakes;
    let row = &sandbox.rows("o/summary.csv")[0];
    for (column, truth) in
        [("yield", ratio), ("yield_low", ratio - reach), ("yield_high", ratio + reach)]
    {
        assert!((number(row, column) - truth).abs() < 1e-6, "{column}: {row:?}");
    }
    let heading = sandbox.read("o/summary.csv").lines().next().unwrap().to_owned();
    assert!(heading.ends_with(",on_average,yield,yield_low,yield_high,unfinished"), "{heading}");
}

#[test]
fn a_strategys_figures_do_not_depend_on_who_else_plays() {
    let sandbox = Sandbox::new();
    for game in ["stock-history", "stock --days 20"] {
        let [alone, beside] = ["", "-s random"].map(|rival| {
            let json = sandbox.json(&format!("run {game} -s hold {rival} --runs 50"));
            json["strategies"][0].clone()
        });
        assert_eq!(alone, beside);
        assert_eq!(beside["win_rate_low"].is_null(), game == "stock-history");
    }
}

#[test]
fn a_lead_in_ruin_or_drawdown_gets_a_paired_verdict() {
    let sandbox = Sandbox::new();
    for figure in ["ruin_rate", "mean_drawdown"] {
        let command = format!("run wheel -s martingale -s flat --runs 1000 --rank-by {figure}");
        let json = sandbox.json(&command);
        let is_asked = |pair: &&Value| pair["metric"] == figure;
        let pair = json["comparisons"].as_array().unwrap().iter().find(is_asked).unwrap();
        let [martingale, flat] =
            [0, 1].map(|row| json["strategies"][row][figure].as_f64().unwrap());
        assert!((pair["difference"].as_f64().unwrap() - (flat - martingale)).abs() < 1e-5);
        assert_eq!(pair["verdict"], "better");
        assert!(said(&sandbox, &command).contains("lead is more than luck"));
    }
}

#[test]
fn a_plain_run_prints_no_warning() {
    let sandbox = Sandbox::new();
    let scenarios = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios")).unwrap();
    let names = scenarios.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let warned = names.filter_map(|name| {
        let output = sandbox.run(&format!("run {} --runs 30", name.strip_suffix(".toml")?));
        (!output.stderr.is_empty()).then(|| format!("{name}: {}", output.stderr))
    });
    assert_eq!(Vec::from_iter(warned), [""; 0]);
}

#[test]
fn a_bet_that_rides_has_its_known_edge() {
    let sandbox = Sandbox::new();
    // 7/495, 3/220, 1/66 and 1/15.
    for (bet, share) in
        [("pass", "1.41%"), ("dont_pass", "1.36%"), ("place6", "1.52%"), ("place4", "6.67%")]
    {
        let command = format!("run craps -s martingale:level={bet} --runs 30");
        let said = said(&sandbox, &command);
        assert!(said.contains(&format!("loses {share} of what it stakes")), "{said}");
        assert_eq!(sandbox.json(&command)["strategies"][0]["on_average"], "loses");
    }
    let odds = said(&sandbox, "run craps -s pass-odds --runs 300");
    assert!(odds.contains("no strategy can make money") && !odds.contains("prize"), "{odds}");
}

#[test]
fn a_mean_near_the_cap_is_no_heavy_tail() {
    let summary = Sandbox::new().json("run coin-flip -s flat:stake=2 -s kelly:scale=0.5");
    assert_eq!(summary["strategies"][1]["mean_reliable"], true);
    assert_eq!(summary["comparisons"][1]["verdict"], "better");
}

#[test]
fn a_system_that_is_no_rule_file_loses_too() {
    let sandbox = Sandbox::new();
    let bot = "import sys\nfor line in sys.stdin:\n    if 'decide' in line: print('{\"red\": 1}', flush=True)";
    sandbox.write("bot.py", bot);
    for study in ["wheel -s labouchere", "craps -s labouchere", "wheel -s 'exec:python3 bot.py'"] {
        let summary = sandbox.json(&format!("run {study} --runs 25 --days 5"));
        assert_eq!(summary["strategies"][0]["on_average"], "loses", "{study}");
    }
    // A street that paid 12 would gain, and a program might bet on it.
    let generous = sandbox.ok("show scenarios/wheel").replace("3)), 11, -1)", "3)), 12, -1)");
    sandbox.write("generous.toml", generous);
    let summary = sandbox.json("run generous.toml -s 'exec:python3 bot.py' --runs 25 --days 5");
    assert_eq!(summary["strategies"][0]["on_average"], "undecided");
}
