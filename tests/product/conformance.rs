//! What every game must do. Each built-in scenario takes part by being in `scenarios/`, with every
//! built-in strategy of its game, so a new game is covered as soon as it has a scenario.

use std::path::Path;

use num_bigint::BigInt;
use wagerlab::{Role, Scenario, TraceColumn};

use crate::sandbox::{Output, Row, Sandbox};

const SMALL: &str = "--runs 140 --days 35 --trace 20 --seed 3";

fn names_in(folder: &str) -> Vec<String> {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> =
        names.filter_map(|name| Some(name.strip_suffix(".toml")?.to_owned())).collect();
    names.sort();
    assert!(!names.is_empty());
    names
}

fn game_of(scenario: &str) -> String {
    let file: toml::Table =
        Sandbox::new().ok(&format!("show scenarios/{scenario}")).parse().unwrap();
    let game = &file["game"];
    game.get("name").unwrap_or(game).as_str().unwrap().to_owned()
}

/// The rule files of a scenario's game. One with bets also plays those of `risk`.
fn strategies_of(scenario: &str) -> Vec<String> {
    let game = game_of(scenario);
    let listing = Sandbox::new().ok(&format!("list {game}"));
    let mut borrowed =
        if listing.contains("(from risk)") { names_in("strategies/risk") } else { Vec::new() };
    // These need a bet's chance and reward, which a slot machine does not have.
    borrowed.retain(|name| {
        listing.contains("kelly_fraction") || !["bold", "kelly", "oscar"].contains(&&**name)
    });
    let mut own = names_in(&format!("strategies/{game}"));
    // Plans of spending need inflation, and a flow that does not withdraw.
    let plans = ["guardrails", "spend-fixed", "spend-share", "vpw"];
    own.retain(|name| scenario == "spending" || !plans.contains(&&**name));
    let borrowed = Vec::from_iter(borrowed.into_iter().filter(|name| !own.contains(name)));
    [own, borrowed].concat()
}

/// For each scenario, a command that plays all of its game's rule files.
pub fn commands() -> impl Iterator<Item = String> {
    names_in("scenarios").into_iter().map(|scenario| {
        let strategies = strategies_of(&scenario);
        format!("run {scenario} {SMALL} -s {}", strategies.join(" -s "))
    })
}

fn amount(cell: &str) -> BigInt {
    cell.replace('.', "").parse().unwrap_or_else(|_| panic!("`{cell}` is no amount"))
}

/// What a day's cell of `column` adds to the cash, and to the money staked.
fn effect(row: &Row, column: &TraceColumn) -> [BigInt; 2] {
    let (cell, none) = (|| amount(&row[&column.name]), BigInt::ZERO);
    match &column.role {
        Role::Position | Role::Group => [none.clone(), none],
        Role::Stake => [none, cell()],
        Role::Flow => [cell(), none],
        Role::Purchase => [cell(), none.max(-cell())],
        Role::Cost => [-cell(), none],
        Role::Trade(price) => {
            let value = cell() * amount(&row[price]);
            [-&value, none.max(value)]
        }
    }
}

fn check_folder(sandbox: &Sandbox, folder: &str) {
    check_folder_of(&Scenario::open(sandbox.path(folder)).unwrap(), sandbox, folder)
}

/// Checks that `trace.csv` in `folder` is a ledger that balances, and that `runs.csv` agrees.
pub fn check_folder_of(scenario: &Scenario, sandbox: &Sandbox, folder: &str) {
    let columns = scenario.trace_columns().unwrap();
    let names = Vec::from_iter(columns.iter().map(|column| &*column.name)).join(",");
    let text = sandbox.read(&format!("{folder}/trace.csv"));
    assert_eq!(text.lines().next().unwrap(), format!("run,strategy,day,{names},end,outcome"));
    let total = |row: &Row, of: usize| -> BigInt {
        columns.iter().map(|column| effect(row, column)[of].clone()).sum()
    };
    let (trace, results) =
        (sandbox.rows(&format!("{folder}/trace.csv")), sandbox.rows(&format!("{folder}/runs.csv")));
    assert!(trace.last().is_some_and(|row| !row["end"].is_empty()), "the last day is missing");
    for (days, result) in trace.split_inclusive(|row| !row["end"].is_empty()).zip(&results) {
        let (mut peak, mut drawdown) = (amount(&days[0]["worth"]), BigInt::ZERO);
        for (number, day) in days.iter().enumerate() {
            assert_eq!(
                [&day["run"], &day["strategy"], &day["day"]],
                [&result["run"], &result["strategy"], &number.to_string()]
            );
            let yesterday = &days[number.saturating_sub(1)];
            assert_eq!(amount(&yesterday["cash"]) + total(day, 0), amount(&day["cash"]), "{day:?}");
            peak = peak.max(amount(&day["worth"]));
            drawdown = drawdown.max(&peak - amount(&day["worth"]));
        }
        let last = &days[days.len() - 1];
        let corrected = days.iter().map(|day| amount(&day["corrected"])).sum();
        assert_eq!(
            ["day", "worth", "end", "outcome"].map(|name| &last[name]),
            ["days", "final", "end", "outcome"].map(|name| &result[name])
        );
        assert_eq!(
            [peak, drawdown, corrected],
            ["peak", "drawdown", "corrected"].map(|name| amount(&result[name]))
        );
        if columns.iter().any(|column| column.role.stake_sign() != 0) {
            assert_eq!(amount(&result["staked"]), days.iter().map(|day| total(day, 1)).sum());
        }
    }
}

#[test]
fn the_ledger_balances_and_stops_with_its_run() {
    for command in commands() {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{command} --out o"));
        check_folder(&sandbox, "o");
    }
}

#[test]
fn threads_and_vector_paths_change_no_byte() {
    for command in commands() {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{command} --out one --threads 1"));
        for (threads, path) in [(2, "avx512"), (7, "avx2"), (7, "neon"), (2, "portable"), (7, "")] {
            let mut command =
                sandbox.command(&format!("{command} --out other --force --threads {threads}"));
            let output = Output::of(command.env("WAGERLAB_VECTOR", path));
            if !output.stderr.contains("this processor has no vector path") {
                assert_eq!(output.status, Some(0), "{}", output.stderr);
                sandbox.assert_same("one", "other");
            }
        }
    }
}

#[test]
fn a_folder_of_results_reproduces_itself() {
    for command in commands() {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{command} --out first"));
        sandbox.ok("run first --out second");
        sandbox.assert_same("first", "second");
    }
}

#[test]
fn a_run_depends_on_neither_its_company_nor_being_traced() {
    for scenario in names_in("scenarios") {
        let sandbox = Sandbox::new();
        let rivals = strategies_of(&scenario).join(" -s ");
        sandbox
            .ok(&format!("run {scenario} --days 35 --runs 300 --trace 0 -s {rivals} --out many"));
        sandbox.ok(&format!("run {scenario} --days 35 --runs 7 -s random --out few"));
        let among_many =
            sandbox.rows("many/runs.csv").into_iter().filter(|row| row["strategy"] == "random");
        assert_eq!(
            among_many.take(7).collect::<Vec<_>>(),
            sandbox.rows("few/runs.csv"),
            "{scenario}"
        );
    }
}

fn actions_of(game: &str) -> Vec<String> {
    let listing = Sandbox::new().ok(&format!("list {game}"));
    let actions = listing.split("act with").nth(1).unwrap().split("\n\n").next().unwrap();
    // A stop or a limit may be any price, any number raises a flag, and too large a withdrawal is ruin.
    let unlimited =
        ["quit", "level", "stop_loss", "take_profit", "limit", "trigger", "hold", "withdraw"];
    let is_limited = |action: &String| !unlimited.contains(&&**action);
    let prefix = if game == "portfolio" { "each." } else { "" };
    actions
        .split(',')
        .map(|action| action.trim().to_owned())
        .filter(is_limited)
        .map(|action| format!("{prefix}{action}"))
        .collect()
}

#[test]
fn illegal_moves_are_corrected_and_counted() {
    for scenario in names_in("scenarios") {
        let (sandbox, game) = (Sandbox::new(), game_of(&scenario));
        for action in actions_of(&game) {
            sandbox.write(
                "greedy.toml",
                format!("game = '{game}'\n[[rule]]\nwhen = 'day == 1'\n{action} = 1e200"),
            );
            sandbox.ok(&format!("run {scenario} -s greedy.toml --runs 3 --days 3 --out o --force"));
            check_folder(&sandbox, "o");
            assert_eq!(sandbox.rows("o/summary.csv")[0]["corrected"], "3", "{scenario} {action}");
        }
    }
}

#[test]
fn memory_starts_afresh_in_every_run_and_quitting_plays_no_day() {
    for scenario in names_in("scenarios") {
        let sandbox = Sandbox::new();
        let rules = "[memory]\nseen = 0\n[[rule]]\nwhen = 'seen == 2'\nquit = true\n[[rule]]\nset.seen = 'seen + 1'";
        let when = if scenario == "blackjack" { "when = 'turn == 1'" } else { "" };
        sandbox.write("count.toml", format!("game = '{}'\n{rules}\n{when}", game_of(&scenario)));
        sandbox.ok(&format!("run {scenario} -s count.toml --runs 3000 --threads 1 --out o"));
        check_folder(&sandbox, "o");
        let is_early = |row: &&Row| row["end"] != "quit";
        let runs = sandbox.rows("o/runs.csv");
        assert!(
            runs.iter().all(|row| row["days"] == "2" || is_early(&row) && row["days"] == "1"),
            "{scenario}"
        );
        assert!(runs.iter().filter(is_early).count() < 30, "{scenario}");
    }
}
