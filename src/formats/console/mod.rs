//! Talking with a person, a line at a time.

mod plain;
mod terminal;

use std::io::{self, IsTerminal};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anstyle::Style;

use crate::base::error::Result;
pub use plain::Plain;
use terminal::Terminal;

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

/// The console on standard input and output. Setting `stop` ends any wait for an answer.
pub fn standard(stop: &'static AtomicBool) -> Box<dyn Console> {
    let on_screen = io::stdin().is_terminal() && io::stdout().is_terminal();
    if on_screen && let Some(terminal) = Terminal::open(stop) {
        return Box::new(terminal);
    }
    let mut plain = Plain::new(io::stdin(), io::stdout(), stop);
    plain.echo = !on_screen;
    Box::new(plain)
}

/// The console on standard input and standard error, for when standard output is taken.
pub fn aside(stop: &'static AtomicBool) -> Box<dyn Console> {
    let mut plain = Plain::new(io::stdin(), io::stderr(), stop);
    plain.echo = !(io::stdin().is_terminal() && io::stderr().is_terminal());
    Box::new(plain)
}
