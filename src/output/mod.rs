//! Results as text: terminal, CSV, JSON and HTML.

pub mod numbers;
mod ranking;
pub mod sentences;
pub mod summary;
pub mod terminal;
