//! `lose_when` and `win_when`, in every kind of game.

use crate::sandbox::{Row, Sandbox, column};

fn run_with(sandbox: &Sandbox, line: &str, keys: &[&str]) -> Vec<Row> {
    let mut command = sandbox.command(&format!("run {line} --out o --force"));
    command.args(keys.iter().flat_map(|key| ["--set".to_owned(), format!("rules.{key}")]));
    command.assert().success();
    sandbox.rows("o/runs.csv")
}

#[test]
fn they_end_a_run_just_as_the_games_own_checks_do() {
    let sandbox = Sandbox::new();
    let table = [
        (
            "stock -s hold",
            ["ruin_at=900", "target=1100"],
            ["lose_when=worth <= 900", "win_when=worth >= 1100"],
        ),
        ("coin-flip -s labouchere", ["target=40", "cap=none"], ["win_when=cash >= 40", "cap=none"]),
        (
            "investment-shocks -s idle",
            ["target=2e7", "start=1e7"],
            ["win_when=cash >= 2e7", "start=1e7"],
        ),
    ];
    for (line, own, written) in table {
        let line = format!("{line} --runs 4000 --days 33 --trace 3");
        let expected = (run_with(&sandbox, &line, &own), sandbox.read("o/trace.csv"));
        assert!(
            (run_with(&sandbox, &line, &written), sandbox.read("o/trace.csv")) == expected,
            "{line}"
        );
        sandbox.ok("run o --out again --force");
        sandbox.assert_same("o", "again");
    }
}

#[test]
fn a_window_holds_the_worth_from_day_0_on() {
    let (sandbox, line) =
        (Sandbox::new(), "roulette -s flat:stake=5 --runs 300 --days 40 --trace all");
    run_with(&sandbox, line, &[]);
    let trace = sandbox.rows("o/trace.csv");
    let first_fall = |days: &[Row]| {
        let worths: Vec<f64> = column(days, "worth").iter().map(|it| it.parse().unwrap()).collect();
        let found = (3..worths.len()).find(|&day| worths[day] - worths[day - 3] == -15.0);
        found.map_or((40, "days"), |day| (day, "ruin"))
    };
    let runs = run_with(&sandbox, line, &["lose_when=worth - lag(worth, 3) == -15"]);
    let ends = runs.iter().map(|run| (run["days"].parse().unwrap(), run["end"].as_str()));
    assert_eq!(Vec::from_iter(ends), Vec::from_iter(trace.chunks(41).map(first_fall)));
}

#[test]
fn they_are_checked_before_the_first_day_and_ruin_comes_first() {
    let runs = run_with(
        &Sandbox::new(),
        "risk -s flat --runs 2",
        &["win_when=day == 1", "lose_when=cash > 0"],
    );
    assert_eq!([column(&runs, "days"), column(&runs, "end")], [["0", "0"], ["ruin", "ruin"]]);
}

#[test]
fn with_win_when_a_gain_alone_is_no_win() {
    let runs = run_with(&Sandbox::new(), "stock -s hold --runs 50", &["win_when=worth > 1e9"]);
    assert!(
        column(&runs, "outcome").contains(&"tied") && !column(&runs, "outcome").contains(&"won")
    );
}

#[test]
fn mistakes_in_them_are_refused() {
    let table = [
        ("run risk --set rules.lose_when=wroth<5", "`worth`"),
        ("run risk --set rules.win_when=random()<0.5", "for strategies only"),
        ("solve coin-flip --set rules.lose_when=cash<5", "cannot allow for `lose_when`"),
    ];
    for (line, words) in table {
        let error = Sandbox::new().refused(line);
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn they_read_the_draws_that_the_next_morning_shows() {
    let (sandbox, line) = (Sandbox::new(), "g.toml --runs 400 --days 41 --trace all");
    let luck = "[luck]\ndie = 'integer(1, 20)'\nz = 'normal()'\n";
    sandbox.write("g.toml", format!("[game]\nname = 'g'\nshown = ['die', 'z']\n{luck}"));
    run_with(&sandbox, line, &[]);
    let trace = sandbox.rows("o/trace.csv");
    let days_before_it = |days: &[Row]| {
        let is_met = |row: &Row| row["die"] == "11" || row["z"].parse::<f64>().unwrap() > 2.0;
        days[1..].iter().position(is_met).map_or((40, "days"), |days| (days, "ruin"))
    };
    let line = line.replace("41", "40");
    let runs = run_with(&sandbox, &line, &["lose_when=die == 11 or z > 2"]);
    let ends = runs.iter().map(|run| (run["days"].parse().unwrap(), run["end"].as_str()));
    assert_eq!(Vec::from_iter(ends), Vec::from_iter(trace.chunks(42).map(days_before_it)));
}
