//! Readers of what users write, which know nothing of games: TOML as a [`document`], CSV as a
//! [`spreadsheet`] saves it, tables of [`data`] and among them [`prices`] and a [`bet_log`], the
//! syntax of an [`expr`]ession, and lines typed at the [`console`].

pub mod bet_log;
pub mod console;
pub mod data;
pub mod document;
pub mod expr;
pub mod prices;
pub mod spreadsheet;
