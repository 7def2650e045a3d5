//! Talking with a person, a line at a time. A [`Console`] asks and gets an [`Answer`]; [`standard`]
//! and [`aside`] open one, with line editing on a `terminal` and as `plain` text elsewhere.

mod open;
mod plain;
mod terminal;

use std::time::Duration;

use anstyle::Style;

use crate::base::error::Result;
pub use open::aside;
pub use open::standard;

/// How often a wait for input looks at the stop flag.
const PATIENCE: Duration = Duration::from_millis(25);
const LINE_BYTES: usize = 64 << 10;
const TOO_LONG: &str = "That line is too long. Please type a shorter one.";

/// What comes of a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Without surrounding spaces.
    Line(String),
    /// The input has ended, or Ctrl-D was pressed.
    Ended,
    /// Ctrl-C, or a signal to stop.
    Interrupted,
}

/// One side of a dialogue. Control characters in what is said never reach the screen.
pub trait Console: Send {
    /// Prints `text` and a line break, in `style` where there is colour.
    fn say_in(&mut self, style: Style, text: &str) -> Result<()>;

    /// Prints `prompt`, which is one line and ends in its own space, and waits for the answer.
    fn ask(&mut self, prompt: &str) -> Result<Answer>;

    fn say(&mut self, text: &str) -> Result<()> {
        self.say_in(Style::new(), text)
    }
}
