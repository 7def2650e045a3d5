//! The simulator. The [`engine`] plays a [`game`] with each [`strategy`] through seeded runs, and
//! adds the results up in [`stats`]. The game and the strategy become one [`kernel`] where they can,
//! and a [`formula`] is an expression in it. It knows no particular game, and does no input or output.

pub mod engine;
pub mod formula;
pub mod game;
pub mod kernel;
pub mod stats;
pub mod strategy;
