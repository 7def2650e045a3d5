//! Games that are written in TOML. Random ones are played against a model in `model/game_files.rs`.

mod blackjack;
mod built_in;
mod checking;
mod decks;
mod lists;
mod mistakes;
mod playing;
mod systems;
mod turns;

use crate::sandbox::Sandbox;

/// A game called `it` with these tables, as `it.toml`.
fn with_game(tables: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("it.toml", format!("[game]\nname = 'it'\n{tables}"));
    sandbox
}

/// Writes `mine.toml`, a rule file for `game` with one rule.
fn write_rule(sandbox: &Sandbox, game: &str, rule: &str) {
    sandbox.write("mine.toml", format!("game = '{game}'\n[[rule]]\n{rule}"));
}

/// The figure `name` of the first strategy of `run ARGUMENTS`.
fn figure(sandbox: &Sandbox, arguments: &str, name: &str) -> f64 {
    sandbox.json(&format!("run {arguments}"))["strategies"][0][name].as_f64().unwrap()
}

/// What `command` says as it fails, on one line.
fn failure(sandbox: &Sandbox, command: &str) -> String {
    let output = sandbox.run(command);
    assert!(matches!(output.status, Some(1 | 2)), "{command}: {}", output.stderr);
    Vec::from_iter(output.stderr.split_whitespace()).join(" ")
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn the_list_describes_a_game_file_in_its_own_words() {
    let tables = "[bets.on]\npays = '1'\n";
    let listed = with_game(&format!("about = 'A sure thing.'\n{tables}")).ok("list it.toml");
    assert!(listed.contains("  it.toml            A sure thing.\n"), "{listed}");
    assert!(with_game(tables).ok("list it.toml").contains("  it.toml            A game file.\n"));
    assert!(Sandbox::new().ok("list").contains("  lemonade           Make cups each morning."));
}
