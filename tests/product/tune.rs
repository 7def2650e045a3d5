//! `tune`: it finds what theory says, and claims nothing that luck explains.

use crate::sandbox::{Sandbox, column};

const COIN: &str = "tune coin-flip --set rules.cap=none";
const FAIR: &str = "--set rules.levels.heads.chance=50%";

#[test]
fn the_best_median_on_a_60_percent_coin_is_at_kellys_fraction() {
    let search = "-s fraction --days 100 --runs 1000 --vary fraction=0..1 --objective median_final";
    let json = Sandbox::new().json(&format!("{COIN} {search}"));
    assert!((json["best"]["fraction"].as_f64().unwrap() - 0.2).abs() < 0.02, "{json}");
    // The median run has 60 heads: 25 * 1.2^60 * 0.8^40.
    assert!((json["holdout"]["median_final"].as_f64().unwrap() - 187.25).abs() < 2.0, "{json}");
    assert_eq!(json["verdict"], "better");
}

#[test]
fn a_fair_coin_gives_no_edge_whatever_the_objective() {
    for objective in ["median_final", "mean_final", "win_rate", "ruin_rate"] {
        let search = format!(
            "-s fraction --days 40 --runs 1000 --vary fraction=0.01..0.5 --objective {objective}"
        );
        assert_eq!(Sandbox::new().json(&format!("{COIN} {FAIR} {search}"))["edge"], false);
    }
}

#[test]
fn the_luckiest_of_equal_points_seldom_passes_the_retest() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "pick.toml",
        "game = 'risk'\nparams.pick = 1\n[[rule]]\nwhen = 'day == pick'\nstake = 1\n",
    );
    let (mut searched, mut held_out, mut claims) = (0.0, 0.0, 0);
    for seed in 0..20 {
        let search = format!("-s pick.toml --days 16 --runs 200 --vary pick=1..16 --seed {seed}");
        let json = sandbox.json(&format!("{COIN} {FAIR} {search} --objective win_rate"));
        searched += json["search_value"].as_f64().unwrap() / 20.0;
        held_out += json["holdout"]["win_rate"].as_f64().unwrap() / 20.0;
        claims += usize::from(json["verdict"] == "better" || json["edge"] == true);
    }
    assert!(searched > 0.54 && (held_out - 0.5).abs() < 0.025, "{searched} {held_out}");
    assert!(claims <= 3, "{claims}");
}

#[test]
fn the_retest_is_a_plain_run_on_its_seed_even_where_the_rules_vary() {
    let sandbox = Sandbox::new();
    let game = "coin-flip -s flat --days 10 --runs 40000";
    let tuned = sandbox.json(&format!(
        "tune {game} --vary rules.levels.heads.chance=0.5,0.7 --objective mean_final"
    ));
    let again =
        format!("run {game} --seed {} --set rules.levels.heads.chance=0.7", tuned["holdout_seed"]);
    assert_ne!(tuned["holdout_seed"], tuned["seed"]);
    assert_eq!(tuned["holdout"]["mean_final"], sandbox.json(&again)["strategies"][0]["mean_final"]);
    assert_eq!((&tuned["verdict"], &tuned["edge"]), (&"better".into(), &true.into()));
    // On the same luck, a better coin never loses a run that the worse one wins.
    let gain = &tuned["comparisons"][0];
    let [rate, low] = ["difference", "low"].map(|key| gain[key].as_f64().unwrap());
    assert!((rate - low - 1.96 * (rate * (1.0 - rate) / 40000.0).sqrt()).abs() < 1e-4, "{gain}");
}

#[test]
fn a_history_is_searched_on_its_first_rows_and_retested_on_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", "close\n10\n11\n12\n13\n14\n15\n20\n50\n40\n25\n");
    sandbox.write(
        "some.toml",
        "game = 'stock'\nparams.n = 1\n[[rule]]\nwhen = 'day == 1'\nbuy = 'n'\n",
    );
    let market = "--set rules.market.model=history --set rules.market.file=p.csv";
    let json = sandbox.json(&format!("tune stock {market} -s some.toml --vary n=1..20"));
    assert_eq!(json["best"]["n"], 20);
    assert_eq!(json["search_value"], 1000.0 + 20.0 * (20.0 - 10.0));
    assert_eq!(json["holdout"]["median_final"], 1000.0 + 20.0 * (25.0 - 50.0));
    assert_eq!(json["baseline"]["median_final"], 975.0);
    assert!(json["verdict"].is_null() && json["edge"].is_null());
}

#[test]
fn windows_are_searched_in_whole_days_alike_on_any_threads() {
    let sandbox = Sandbox::new();
    for threads in ["1", "3"] {
        let vary = "--vary fast=2.0..9.0 --vary slow=10..60";
        sandbox.ok(&format!(
            "tune stock-history -s crossover -s hold {vary} --threads {threads} --out {threads}"
        ));
    }
    sandbox.assert_same("1", "3");
    let rows = sandbox.rows("1/tune.csv");
    assert!(rows.len() > 72 && column(&rows, "fast").iter().all(|days| days.parse::<u8>().is_ok()));
}

#[test]
fn what_cannot_be_tuned_is_refused() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("--vary stake=1..9 --objective max_final", "objective"),
        ("--vary stake=1..9 --precision 1%", "--runs"),
        ("--vary stake=9..1", "backward"),
        ("--vary days=0..9", "with days=0"),
    ] {
        let refusal = sandbox.refused(&format!("tune risk -s flat --out o {flags}"));
        assert!(refusal.contains(cause) && !sandbox.path("o").exists(), "{flags}: {refusal}");
    }
}
