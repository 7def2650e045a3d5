//! The kinds of strategy that users bring: a [`rulefile`], a [`program`] or a [`person`]. An entry of a
//! tournament is [`forfeiting`], and a [`replay`] tells any one's run day by day.

pub mod forfeiting;
pub mod person;
pub mod program;
pub mod replay;
pub mod rulefile;
