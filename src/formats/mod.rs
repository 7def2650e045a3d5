//! Readers of what users write, which know nothing of games: TOML as a [`document`], CSV as a
//! [`spreadsheet`] saves it, files of [`prices`], the syntax of an [`expr`]ession, and lines typed
//! at the [`console`].

pub mod console;
pub mod document;
pub mod expr;
pub mod prices;
pub mod spreadsheet;
