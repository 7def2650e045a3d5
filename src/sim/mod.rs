//! The simulator. A [`game`] and a [`strategy`] are joined into the [`model`] of a day, which is
//! compiled to a [`kernel`]; a [`formula`] is an expression in it. The [`engine`] plays that through
//! seeded runs, and adds the results up in [`stats`]. It knows no particular game, and does no input
//! or output.

pub mod engine;
pub mod exact;
pub mod formula;
pub mod game;
pub mod kernel;
pub mod model;
pub mod stats;
pub mod strategy;
