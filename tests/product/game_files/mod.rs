//! Games that are written in TOML. Random ones are played against a model in `model/game_files.rs`.

mod built_in;
mod checking;
mod mistakes;
mod playing;
mod systems;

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
