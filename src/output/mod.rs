//! Results as text: terminal, CSV, JSON and HTML. It only writes: start at `writer`.

pub mod analysis;
mod bet_log;
pub mod check;
pub mod csv;
mod entrants;
pub mod folder;
pub mod goal;
mod luck_test;
pub mod numbers;
pub mod points;
mod ranking;
mod record;
pub mod report;
pub mod sentences;
pub mod shard;
mod shortfall;
pub mod solution;
pub mod standings;
pub mod summary;
pub mod sweep;
pub mod terminal;
#[cfg(test)]
mod tests;
mod text_table;
pub mod tune;
mod walk_forward;
pub mod writer;
