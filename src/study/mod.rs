//! What a user asks for. A [`scenario`] is a game with its strategies, an [`experiment`] plays many
//! variants of one, and an [`analysis`] reads results back from their files. All give plain data
//! and print nothing.

pub mod analysis;
pub mod check;
pub mod experiment;
pub mod meter;
pub mod scenario;
