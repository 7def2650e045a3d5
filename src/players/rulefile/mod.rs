//! Rule files: strategies written in TOML, played a column at a time.
//!
//! A file is read (`syntax`), turned into one graph of values without branches (`compile`,
//! `lower`, `graph`), laid out as steps on registers (`schedule`) and run by the `machine`.

mod compile;
mod graph;
mod kinds;
mod lower;
mod machine;
mod op;
mod schedule;
mod syntax;
mod window;

pub use compile::compile;
pub use syntax::RuleFile;
