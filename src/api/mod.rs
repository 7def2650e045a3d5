//! The library's public face. All that is public here is promised, so it is a thin, opaque layer.

mod bot;
mod game;
mod game_adapter;
mod outline;
mod scenario;
mod summary;

pub use bot::{Bot, Start, Today};
pub use game::{Day, Game};
pub use outline::{Outline, Unit};
pub use scenario::Scenario;
pub use summary::Summary;
