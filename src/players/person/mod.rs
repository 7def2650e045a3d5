//! A person as a strategy.
//!
//! One `dialogue` runs the turns of every game, over a [`Conversation`]. The game's [`Host`] gives
//! it only a [`Script`]: the game's own words, and its way to read a typed line. The person's
//! [`moves`] are recorded, and then play beside the other strategies, so that the results need
//! nobody to be asked again.

pub mod amounts;
mod conversation;
mod dialogue;
mod host;
mod move_rows;
pub mod moves;
pub mod standings;

pub use amounts::Question;
pub use conversation::Conversation;
pub use dialogue::play;
pub use host::{ABOUT, Host, Reply, Scene, Script, downcast};
pub use moves::ChosenAction;
