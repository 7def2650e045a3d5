//! Games that are written in TOML. Random ones are played against a model in `model/game_files.rs`.

mod built_in;
mod mistakes;
mod playing;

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
