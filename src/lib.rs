//! Wagerlab: a deterministic batch simulator and strategy tester for money games.
//!
//! A [`Scenario`] plays strategies through many seeded runs on the same luck, and gives a
//! [`Summary`]. A strategy of your own is a [`Bot`] or a [`BatchBot`], and a game of your own is a
//! [`Game`]. A sweep, a search, a solution and an [`Analysis`] each give a [`Report`]. A [`Batch`] is
//! runs that you step yourself.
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

mod api;
mod base;
mod cli;
mod formats;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod games;
mod output;
mod players;
mod sim;
mod study;
#[cfg(test)]
mod testing;

pub use api::{
    Analysis, Batch, BatchBot, BatchStart, Bot, Day, Game, Moves, Observations, Outline, Quantity,
    Report, Run, Scenario, Search, Start, Summary, Today, Unit,
};
pub use base::error::{Error, Result};
pub use cli::{command_line, command_status};
#[doc(hidden)]
pub use sim::game::{Role, TraceColumn};
