//! Choosing the console that suits the streams: a terminal, or plain lines.

use std::io;
use std::io::IsTerminal;
use std::sync::atomic::AtomicBool;

use super::Console;
use super::plain::Plain;
use super::terminal::Terminal;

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
