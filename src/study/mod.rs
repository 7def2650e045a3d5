//! What a user asks for. A [`scenario`] is a game with its strategies, an [`experiment`] plays many
//! variants of one, an [`analysis`] reads results back from their files, and a [`check`] judges the
//! ledgers of other programs. A [`command`] runs all the work of one request. All give plain data, and
//! print and write nothing.

pub mod analysis;
pub mod check;
pub mod command;
pub mod experiment;
mod ledger_numbers;
pub mod meter;
pub mod scenario;
