//! `tune --goal`, against the closed form of the gambler's ruin.

use crate::sandbox::Sandbox;

const RUIN: &str = "tune gamblers-ruin -s flat:stake=1";

/// The chance to go from `start` to `target` in steps of 1 that are won with the chance `p`.
fn chance_to_win(start: f64, target: f64, p: f64) -> f64 {
    let ratio = (1.0 - p) / p;
    (libm::pow(ratio, start) - 1.0) / (libm::pow(ratio, target) - 1.0)
}

fn ends(json: &serde_json::Value) -> [f64; 3] {
    ["low", "value", "high"].map(|key| json[key].as_f64().unwrap_or_else(|| panic!("{json}")))
}

#[test]
fn it_finds_the_least_bankroll_whose_ruin_is_rare_enough() {
    let coin = "--set rules.levels.red.chance=60% --set rules.target=30";
    let json = Sandbox::new()
        .json(&format!("{RUIN} {coin} --runs 20000 --vary rules.start=1..29 --goal ruin_rate=1%"));
    let ruin = |start| 1.0 - chance_to_win(start, 30.0, 0.6);
    let least = (1..30).map(f64::from).find(|&start| ruin(start) <= 0.01).unwrap();
    let [low, value, high] = ends(&json);
    assert_eq!((value, &json["best"]["rules.start"]), (least, &json["value"]));
    assert!(ruin(low) > 0.01 && ruin(high) < 0.01 && high - low <= 3.0, "{json}");
    assert!((json["holdout_value"].as_f64().unwrap() - ruin(value)).abs() < 0.002, "{json}");
    assert_ne!(json["holdout_seed"], json["seed"]);
}

#[test]
fn the_interval_holds_the_true_value_95_times_in_100() {
    let (sandbox, mut missed, mut width) = (Sandbox::new(), 0, 0.0);
    let game = "--set rules.start=3 --set rules.target=8 --runs 500";
    let level = chance_to_win(3.0, 8.0, 0.5432);
    for seed in 0..60 {
        let goal = format!("--vary rules.levels.red.chance=0.3..0.8 --goal win_rate={level}");
        let [low, value, high] =
            ends(&sandbox.json(&format!("{RUIN} {game} {goal} --seed {seed}")));
        assert!(low <= value && value <= high);
        missed += usize::from(!(low..=high).contains(&0.5432));
        width += (high - low) / 60.0;
    }
    // The rate is known to 4.4 points, and rises by 3.7 points for each point of the chance.
    assert!(missed <= 6 && (0.018..0.03).contains(&width), "{missed} {width}");
}

#[test]
fn a_goal_that_is_met_below_gives_the_highest_value_that_meets_it() {
    let json = Sandbox::new()
        .json(&format!("{RUIN} --runs 4000 --vary rules.target=22..30 --goal win_rate=47%"));
    let highest =
        (21..35).map(f64::from).rfind(|&target| chance_to_win(20.0, target, 18.0 / 38.0) >= 0.47);
    assert_eq!(json["value"].as_f64(), highest);
}

#[test]
fn it_says_when_the_range_holds_no_such_value_or_leaves_the_interval_open() {
    let sandbox = Sandbox::new();
    let said = |flags: &str| {
        sandbox.ok(&format!("{RUIN} --runs 300 {flags}")).replace('\n', " ").replace("   ", " ")
    };
    let none = "--vary rules.start=1..10 --goal ruin_rate=1%";
    assert!(
        said(none).contains("holds no such value: the ruin rate of `flat:stake=1` is above 1%")
    );
    let json = sandbox.json(&format!("{RUIN} --runs 300 {none} --out none"));
    assert!(json["found"] == false && json["best"].is_null() && json["low"].is_null(), "{json}");
    assert!(said("--vary rules.start=30..39 --goal win_rate=1%").contains("is 1% or more within"));
    // So few runs cannot show that ruin is rarer than 1 in 1,000.
    let open =
        said("--set rules.levels.red.chance=70% --vary rules.start=1..39 --goal ruin_rate=0.1%");
    assert!(open.contains("or more)") && open.contains("The interval is open"), "{open}");
}

#[test]
fn without_luck_the_answer_is_exact_and_a_second_crossing_is_told() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "peak.toml",
        "game = 'risk'\nparams.n = 1\n[[rule]]\nstake = 'n * (100 - n) / 100'\n",
    );
    let game = "tune coin-flip -s peak.toml --set rules.levels.heads.chance=1 --days 1 --runs 1";
    let command = format!("{game} --vary n=1..99 --goal mean_final=$46");
    let json = sandbox.json(&command);
    assert!(json["value"] == 30 && json["low"].is_null() && json["holdout"].is_null(), "{json}");
    assert!(sandbox.ok(&command).contains("again between 69 and 74"));
}

#[test]
fn each_strategy_gets_an_answer_and_the_folder_reproduces() {
    let sandbox = Sandbox::new();
    let flags = "--vary rules.start=1..39 --goal win_rate=50%";
    let json = sandbox.json(&format!("{RUIN} -s bold --runs 200 {flags} --threads 1 --out first"));
    assert!(ends(&json["others"][0])[2] < ends(&json)[0], "{json}");
    assert!(sandbox.read("first/report.html").contains("--goal"));
    sandbox.ok(&format!("tune first {flags} --threads 3 --out again"));
    sandbox.assert_same("first", "again");
    assert_eq!(json["trials"], sandbox.rows("first/tune.csv").len());
}

#[test]
fn what_is_no_goal_is_refused() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("--vary stake=1..9 --goal ruin_rate", "FIGURE=VALUE"),
        ("--vary stake=1..9 --goal 'ruin_rate<=1%'", "FIGURE=VALUE"),
        ("--vary stake=1..9 --goal ruin=1%", "ruin_rate"),
        ("--vary stake=1..9 --goal ruin_rate=5", "ruin_rate=5%"),
        ("--vary stake=1..9 --goal ruin_rate=few", "few"),
        ("--vary stake=1..9 --goal ruin_rate=1% --objective win_rate", "only one"),
        ("--vary stake=1..9 --vary days=1..9 --goal ruin_rate=1%", "one key"),
        ("--vary stake=5,1 --goal ruin_rate=1%", "rising"),
        ("--vary level=silly,aggressive --goal ruin_rate=1%", "numbers"),
        ("--vary stake=0..1e30:1 --goal ruin_rate=1%", "too many steps"),
    ] {
        let refusal = sandbox.refused(&format!("tune risk -s flat --out o {flags}"));
        assert!(refusal.contains(cause) && !sandbox.path("o").exists(), "{flags}: {refusal}");
    }
}
