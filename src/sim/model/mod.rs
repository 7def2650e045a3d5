//! The one model of a day: `step(state, parameters, draws) -> next state, flows, end`.
//!
//! [`Parts`] are a game's graph, whoever plays it, and the user's own endings. [`Parts::join`] makes
//! one [`Model`] of them, with the help of the [`GameFacts`]. A model keeps no statistics: an engine
//! attaches those that it wants. [`with_parameters`] lets the lanes of one model play the different
//! points of a sweep.

mod facts;
mod join;
mod parameters;
mod step;
mod turns;

pub use facts::GameFacts;
pub use join::{Participant, Parts};
pub use parameters::{Family, with_parameters};
pub use step::{Flows, Model, PlayerInputs, counted};
pub use turns::TurnControls;
