//! Results as text: terminal, CSV, JSON and HTML.

pub mod folder;
mod line;
pub mod numbers;
mod piece;
mod ranking;
mod record;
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
mod tile_rows;
mod turnstile;

pub mod analysis;
pub mod points;
pub mod sweep;
mod table;
#[cfg(test)]
mod tests;
pub mod tune;
