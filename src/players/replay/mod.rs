//! One run, told day by day as it is played.
//!
//! A [`Narrator`] takes each day's [`DayRow`] to a game's own way to [`DescribeDay`]. The `phrases`
//! are those that all games share, in a replay and in the dialogue with a person.

mod day_row;
mod narrator;
mod phrases;

pub use day_row::{DayRow, DescribeDay, describe_plainly};
pub use narrator::Narrator;
pub use phrases::{HEADING, news_line, signed, tone, verdict};
