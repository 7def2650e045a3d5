//! Wagerlab: a deterministic batch simulator and strategy tester for money games.

#![allow(dead_code, unused_imports)]

mod analysis;
mod cli;
mod console;
mod document;
mod engine;
mod error;
mod experiment;
mod expr;
mod game;
mod games;
mod gradebook;
mod lanes;
mod limits;
mod luck;
mod money;
mod output;
mod person;
mod prices;
mod program;
mod rulefile;
mod scenario;
mod shard;
mod spreadsheet;
mod stats;
mod story;
mod strategy;
#[cfg(test)]
mod testing;
mod text;

pub use cli::command_line;
