//! The built-in games.

mod investment;
