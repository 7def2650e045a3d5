//! The simulator. The [`engine`] plays a [`game`] with each [`strategy`] through seeded runs, and
//! adds the results up in [`stats`]. It knows no particular game, and does no input or output.

pub mod engine;
pub mod game;
pub mod stats;
pub mod strategy;
