//! Runs told day by day.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::human::play;
use crate::sandbox::Sandbox;

#[test]
fn each_game_is_told_in_its_own_words() {
    let sandbox = Sandbox::new();
    let told = [
        "risk --seed 42 --run 1 --days 8 -s martingale:base=10,level=aggressive",
        "risk --seed 42 --run 0 --days 2 -s flat:stake=5000 -s kelly",
        "stock --seed 42 --run 0 --days 6 --set rules.fee=1 -s rebalance",
        "stock-history --run 0 --days 2 -s hold",
        "investment --run 0 --days 3 -s landlord",
    ];
    let told = told.map(|arguments| sandbox.ok(&format!("replay {arguments}")));
    insta::assert_snapshot!(told.join("\n"));
}

#[test]
fn a_label_of_the_scenario_comes_before_a_spec() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "game = 'risk'\ndays = 1\nstrategies = ['flat=flat:stake=77', 'bold']");
    let [flat, bold] =
        ["flat", "bold"].map(|label| sandbox.ok(&format!("replay s.toml -s {label}")));
    assert!(flat.contains("staked $77.00"), "{flat}");
    assert!(sandbox.ok("replay s.toml -s flat:stake=3").contains("staked $3.00"));
    assert_eq!(sandbox.ok("replay s.toml --run 0"), format!("{flat}\n{bold}"));
}

#[test]
fn other_parameters_than_the_folders_are_not_played_without_a_word() {
    let sandbox = Sandbox::new();
    sandbox.ok("run risk -s martingale:base=10 -s bold --runs 2 --days 1 --out o");
    let warning = sandbox.run("replay o -s martingale").stderr.replace("\n ", "");
    assert!(warning.contains("default parameters"), "{warning}");
    assert!(warning.contains("-s martingale:base=10"), "{warning}");
    for exact in ["martingale:base=10", "martingale:base=3", "bold", "flat"] {
        assert_eq!(sandbox.run(&format!("replay o -s {exact}")).stderr, "");
    }
}

#[test]
fn a_saved_game_is_told_as_it_was_played() {
    let sandbox = Sandbox::new();
    play(&sandbox, "run investment -s human --out o", "10m|100k|1b|4|3|5|1|1|3|6|1");
    let told = sandbox.ok("replay o --run 0 -s human");
    let deeds = ["Bought 3 bars", "Sold 1 bar", "Bought 1 unit", "Sold 1 unit", "lost (quit)"];
    assert!(deeds.map(|deed| told.find(deed).expect(deed)).is_sorted(), "{told}");
    assert!(!told.contains("Day 2"));
    assert!(sandbox.refused("replay o --run 1").contains("no moves for run 1"));
    assert!(sandbox.refused("replay risk -s human").contains("a person cannot play here"));
    assert!(sandbox.refused("replay risk --run -1").contains("--run -1"));
}

#[test]
fn the_command_under_a_summary_replays_its_typical_run() {
    let sandbox = Sandbox::new();
    sandbox.write("my study.toml", "game = 'stock'\nseed = 'random'\nstrategies = ['a b=hold']");
    sandbox.write("other.toml", "game = 'stock'\nstrategies = ['hold=cash']");
    let table = [
        "'my study.toml'",
        "other.toml -s hold",
        "stock --seed random --set 'rules.start=$2,000' -s \"it's \\$HOME=dca\"",
        "risk --seed 5 --strategy=-x=fraction:level=aggressive",
        "stock --seed random -s hold --out stock",
        "stock --seed random -s mine=dca --out 'a b'",
    ];
    for arguments in table {
        let summary = sandbox.ok(&format!("run {arguments} --runs 50 --days 30"));
        let command = summary.lines().find_map(|line| line.strip_prefix("  wagerlab ")).unwrap();
        let words = summary.replace('\n', " ");
        let typical = words.split_once(") is typical").unwrap().0.rsplit_once("run ").unwrap().1;
        let (run, worth) = typical.split_once(" (").unwrap();
        let told = sandbox.ok(command);
        assert!(told.contains(&format!("run {run} of")), "{summary}{told}");
        assert!(told.contains(&format!("with {worth} after 30 days")), "{summary}{told}");
    }
}

#[test]
fn a_long_run_is_streamed_and_a_closed_pipe_ends_it_quietly() {
    let mut command = Command::new(crate::sandbox::binary());
    command.args("replay risk -s kelly --days 1e7".split(' '));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut opening = [0; 20];
    child.stdout.take().unwrap().read_exact(&mut opening).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(&opening, b"risk: run 0 of kelly");
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
