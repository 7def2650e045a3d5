//! What a user asks for. A [`scenario`] is a game with its strategies, an [`experiment`] plays many
//! variants of one, and an [`analysis`] reads results back from their files. A [`command`] runs all
//! the work of one request. All give plain data, and print and write nothing.

pub mod analysis;
pub mod check;
pub mod command;
pub mod experiment;
mod ledger_numbers;
pub mod meter;
pub mod scenario;
