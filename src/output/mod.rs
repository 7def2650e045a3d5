//! Results as text: terminal, CSV, JSON and HTML.

pub mod folder;
mod line;
pub mod numbers;
mod ranking;
pub mod report;
pub mod results;
pub mod rows;
pub mod sentences;
mod shortfall;
pub mod sieve;
pub mod solution;
pub mod standings;
pub mod summary;
pub mod terminal;
mod turnstile;

pub mod analysis;
pub mod points;
#[cfg(test)]
mod summary_tests;
pub mod sweep;
mod table;
pub mod tune;
