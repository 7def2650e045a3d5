//! Run the Risk against known answers and closed forms.

use crate::sandbox::{Sandbox, column};

#[test]
fn a_martingale_plays_the_known_days() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("run risk --seed 42 --runs 2 --days 8 -s martingale:base=10,level=aggressive --out o");
    let cash = ["990.00", "970.00", "994.00", "1000.00", "1006.00", "996.00", "976.00", "1000.00"];
    assert_eq!(column(&sandbox.rows("o/trace.csv")[10..], "cash"), cash);
}

fn within_its_interval(row: &serde_json::Value, figure: &str, truth: f64) -> bool {
    let [low, high] = ["low", "high"].map(|side| row[format!("{figure}_{side}")].as_f64().unwrap());
    // Half as wide again: about three standard errors.
    let slack = (high - low) / 4.0;
    (low - slack..=high + slack).contains(&truth)
}

#[test]
fn timid_play_wins_as_the_gamblers_ruin_formula_says() {
    let summary = Sandbox::new().json("run gamblers-ruin -s flat:stake=1 --runs 20000");
    assert!(within_its_interval(&summary["strategies"][0], "win_rate", 0.108_397_99), "{summary}");
}

#[test]
fn bold_play_wins_as_often_as_is_known() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "g.toml",
        "game='risk'\n[rules]\ntarget=100\nlevels=[{name='coin',chance=0.4,reward=1}]",
    );
    for (start, truth) in [(25, 0.16), (50, 0.4), (1, 0.002_065_624_78)] {
        let summary =
            sandbox.json(&format!("run g.toml -s bold --set rules.start={start} --runs 100000"));
        assert!(within_its_interval(&summary["strategies"][0], "win_rate", truth), "{summary}");
    }
}

#[test]
fn each_level_loses_its_house_edge() {
    for (level, edge) in [("conservative", 0.208), ("aggressive", 0.28), ("silly", 0.895)] {
        let summary =
            Sandbox::new().json(&format!("run risk -s flat:stake=1,level={level} --runs 5000"));
        let row = &summary["strategies"][0];
        assert_eq!(row["mean_staked"], 100.0);
        assert!(within_its_interval(row, "mean_final", 1000.0 - 100.0 * edge), "{row}");
    }
}

/// The stakes of a strategy on a fair coin whose first days are lost, lost, lost, won, won, won,
/// lost, won.
fn stakes(spec: &str, rules: &str) -> Vec<f64> {
    let sandbox = Sandbox::new();
    sandbox.write(
        "g.toml",
        format!("game='risk'\n[rules]\nlevels=[{{name='coin',chance=0.5,reward=1}}]\n{rules}"),
    );
    sandbox.ok("run g.toml -s flat:stake=1 --set rules.target=2000 --runs 1500 --days 8 --trace all --out luck");
    let pattern = ["0.00", "-1.00", "-1.00", "-1.00", "1.00", "1.00", "1.00", "-1.00", "1.00"];
    let run = sandbox
        .rows("luck/trace.csv")
        .chunks(9)
        .position(|days| column(days, "result") == pattern)
        .unwrap();
    sandbox.ok(&format!("run g.toml -s {spec} --runs {} --days 8 --trace all --out o", run + 1));
    let trace = sandbox.rows("o/trace.csv");
    let days = trace.iter().filter(|row| row["run"] == run.to_string()).skip(1);
    column(days, "stake").iter().map(|stake| stake.parse().unwrap()).collect()
}

#[test]
fn the_systems_stake_as_the_books_say() {
    let table: [(&str, &[f64]); 9] = [
        ("martingale:base=1", &[1., 2., 4., 8., 1., 1., 1., 2.]),
        ("paroli:base=1", &[1., 1., 1., 1., 2., 4., 1., 1.]),
        ("dalembert:base=1", &[1., 2., 3., 4., 3., 2., 1., 2.]),
        ("fibonacci:base=1", &[1., 1., 2., 3., 1., 1., 1., 1.]),
        ("oscar:base=1", &[1., 1., 1., 1., 2., 1., 1., 1.]),
        ("labouchere:base=1", &[5., 6., 7., 8., 8., 8., 4., 8.]),
        ("fraction:fraction=0.5", &[500., 250., 125., 62.5, 93.75, 140.62, 210.94, 105.46]),
        ("kelly", &[0.; 8]),
        ("flat:stake=7,quit_down=14", &[7., 7.]),
    ];
    for (spec, expected) in table {
        assert_eq!(stakes(spec, ""), expected, "{spec}");
    }
}

#[test]
fn bold_stakes_just_enough_in_whole_chips() {
    assert_eq!(stakes("bold", "target=1002.5\nstake_step=1"), [3., 6., 12., 24.]);
}

#[test]
fn kelly_stakes_its_share_of_a_coin_or_of_a_pay_table() {
    let sandbox = Sandbox::new();
    // Without the pushes, the table is the same 60% coin.
    let table = "--set 'rules.levels=[{name=\"t\",outcomes=[{chance=0.3,reward=1},{chance=0.5,reward=0}]}]'";
    for flags in ["", table] {
        sandbox.ok(&format!("run coin-flip -s kelly --runs 1 --days 1 --out o --force {flags}"));
        assert_eq!(sandbox.rows("o/trace.csv")[1]["stake"], "5.00");
    }
}

#[test]
fn kelly_keeps_what_it_has_won_at_the_cap() {
    let summary = Sandbox::new().json("run coin-flip -s kelly --runs 20000");
    let mean = summary["strategies"][0]["mean_final"].as_f64().unwrap();
    assert!((236.0..240.0).contains(&mean), "{mean}");
}

#[test]
fn no_built_in_strategy_stakes_more_than_the_cap_can_pay() {
    let sandbox = Sandbox::new();
    let names =
        "flat fraction kelly martingale paroli dalembert fibonacci oscar labouchere bold random";
    let specs = names.replace(' ', " -s ");
    sandbox
        .ok(&format!("run coin-flip -s {specs} --set rules.start=200 --runs 30 --days 60 --out o"));
    let cents = |cell: &str| (cell.parse::<f64>().unwrap() * 100.0).round();
    let days = sandbox.rows("o/trace.csv");
    for pair in days.windows(2).filter(|pair| pair[1]["day"] != "0") {
        assert!(cents(&pair[0]["cash"]) + cents(&pair[1]["stake"]) <= 25_000.0, "{pair:?}");
    }
    for name in names.split(' ') {
        assert!(
            days.iter().any(|day| day["strategy"] == name && day["cash"] == "250.00"),
            "{name}"
        );
    }
}

#[test]
fn a_rule_reads_the_cap_and_the_whole_chips_that_reach_it() {
    let sandbox = Sandbox::new();
    let first_stake = |stake: &str, rules: &str| {
        sandbox.write("my.toml", format!("game = 'risk'\n[[rule]]\nstake = '{stake}'"));
        sandbox.write("game.toml", format!("game = 'risk'\n[rules]\n{rules}"));
        sandbox.ok("run game.toml -s my.toml:level=aggressive --runs 1 --days 1 --out o --force");
        sandbox.rows("o/trace.csv")[1]["stake"].clone()
    };
    assert_eq!(first_stake("cap - cash", "cap = 1010"), "10.00");
    assert_eq!(first_stake("min(7, cap, stake_to_cap)", ""), "7.00");
    // At a reward of 60%, $16.66 wins $9.99.
    assert_eq!(first_stake("stake_to_cap", "cap = 1010"), "16.67");
    assert_eq!(first_stake("stake_to_cap", "cap = 1010\nstake_step = 5"), "20.00");
    assert_eq!(first_stake("stake_to_cap", "cap = 1010\nmin_stake = 25"), "25.00");
    assert_eq!(first_stake("stake_to_cap", "cap = 1000\nmin_stake = 25"), "0.00");
}

#[test]
fn a_doubling_system_never_stakes_more_than_it_has() {
    assert_eq!(stakes("martingale:base=200", ""), [200., 400., 400.]);
}

#[test]
fn cash_below_the_smallest_bet_is_ruin() {
    let sandbox = Sandbox::new();
    sandbox.ok("run roulette -s flat --set rules.start=0.99 --runs 1 --out o");
    assert_eq!(
        sandbox.read("o/runs.csv").lines().nth(1),
        Some("0,flat,lost,ruin,0,0.99,0.99,0.00,0.00,0")
    );
}

#[test]
fn worth_is_cut_to_the_ceiling_with_a_warning() {
    let summary = Sandbox::new()
        .json("run risk -s bold --set rules.levels.conservative.chance=1 --days 200 --runs 2");
    assert_eq!(summary["strategies"][0]["max_final"], 1e13);
    assert!(summary["warnings"].to_string().contains("ceiling"), "{summary}");
}

#[test]
fn level_names_of_any_length_reach_the_trace_whole() {
    let (sandbox, names) = (Sandbox::new(), ["a".to_owned(), "b".repeat(20), "c".repeat(90)]);
    let (mut scenario, mut rules) = ("game = 'risk'\n".to_owned(), "game = 'risk'\n".to_owned());
    for (stake, name) in (1..).zip(&names) {
        scenario += &format!("[[rules.levels]]\nname = '{name}'\nchance = 0.5\nreward = 1\n");
        rules += &format!("[[rule]]\nwhen = 'random() < 0.4'\nlevel = '{name}'\nstake = {stake}\n");
    }
    sandbox.write("game.toml", scenario).write("my.toml", rules);
    sandbox.ok("run game.toml -s my.toml --runs 400 --days 5 --trace all --out o");
    let rows = sandbox.rows("o/trace.csv");
    let pairs: std::collections::BTreeSet<_> =
        rows.iter().map(|row| (row["stake"].as_str(), row["level"].as_str())).collect();
    let [short, middling, long] = names.each_ref().map(String::as_str);
    assert_eq!(pairs, [("0.00", ""), ("1.00", short), ("2.00", middling), ("3.00", long)].into());
}
