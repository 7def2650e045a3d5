//! Wagerlab: a deterministic batch simulator and strategy tester for money games.
//!
//! A [`Scenario`] plays strategies through many seeded runs on the same luck, and gives a
//! [`Summary`]. A strategy of your own is a [`Bot`], and a game of your own is a [`Game`].
//!
//! ```
//! use wagerlab::{Bot, Result, Scenario, Today};
//!
//! /// Stakes all that it has.
//! struct AllIn;
//!
//! impl Bot for AllIn {
//!     fn decide(&mut self, today: &mut Today) -> Result<()> {
//!         today.act("stake", today.read("cash")?)
//!     }
//! }
//!
//! let summary = Scenario::open("roulette")?
//!     .set("runs", 5_000)
//!     .set("rules.max_stake", "none")
//!     .strategy("flat:stake=50")
//!     .bot("all in", |_| Box::new(AllIn))
//!     .run()?;
//! println!("{summary}");
//!
//! // One spin decides, and red comes up 18 times in 37.
//! let win_rate = summary.figure("all in", "win_rate")?.unwrap();
//! assert!((win_rate - 18.0 / 37.0).abs() < 0.03);
//! # Ok::<(), wagerlab::Error>(())
//! ```

mod analysis;
mod api;
mod cli;
mod console;
mod document;
mod engine;
mod error;
mod experiment;
mod expr;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod game;
mod games;
mod gradebook;
mod lanes;
mod limits;
mod luck;
mod meter;
mod money;
mod output;
mod person;
mod prices;
mod program;
mod rulefile;
mod scenario;
mod shard;
mod spreadsheet;
mod stats;
mod story;
mod strategy;
#[cfg(test)]
mod testing;
mod text;

pub use api::{Bot, Day, Game, Outline, Scenario, Start, Summary, Today, Unit};
pub use cli::command_line;
pub use error::{Error, Result};
