//! Results as text: terminal, CSV, JSON and HTML. It only writes: start at `writer`.
//!
//! `writer` puts each command's files in a `folder`. Each kind of result (`results`, `sweep`, `tune`,
//! `goal`, `solution`) builds one `document` of `sentences`, tables and the charts of `report`, which
//! `terminal` and `page` lay out. `tabular` writes small tables as CSV and JSON, and `csv` the rows
//! of every run.

pub mod analysis;
mod bet_log;
pub mod check;
pub mod csv;
pub mod document;
mod entrants;
pub mod exact;
pub mod folder;
pub mod goal;
mod luck_test;
mod notation;
pub mod numbers;
pub mod page;
pub mod points;
mod ranking;
mod report;
pub mod results;
mod returns;
mod rules;
pub mod sentences;
pub mod shard;
mod shortfall;
pub mod solution;
pub mod standings;
pub mod summary;
pub mod sweep;
mod tabular;
pub mod terminal;
#[cfg(test)]
mod tests;
mod text_table;
pub mod tune;
mod walk_forward;
pub mod writer;
