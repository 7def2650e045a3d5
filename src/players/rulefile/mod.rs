//! Rule files: strategies written in TOML.
//!
//! A [`RuleFile`] is the text, read as far as it can be without the game. `compile` turns it into a
//! graph for one game and one set of parameters, and a [`RuleStrategy`] offers that to the engine.

mod assets;
mod compile;
mod kinds;
mod orders;
mod rule;
mod strategy;
mod syntax;

pub use strategy::RuleStrategy;
pub use syntax::RuleFile;
