//! What a program writes to standard error: passed on within bounds, and its last words kept.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::text;

/// The most lines passed on for one program, over all its workers.
const MOST_LINES: u64 = 1000;
/// A line that grows past this is passed on in pieces.
const LONGEST_LINE: usize = 500;
const LAST_LINES: usize = 3;

/// Passes on the lines of all the processes of one strategy.
pub struct Relay {
    prefix: String,
    listener: fn(&str),
    lines: AtomicU64,
}

impl Relay {
    pub fn new(label: &str, listener: fn(&str)) -> Self {
        let prefix = format!("[{}]", text::printable(&text::shorten(label, 40)));
        Self { prefix, listener, lines: 0.into() }
    }

    fn pass_on(&self, line: &str) {
        let line = match self.lines.fetch_add(1, Relaxed) {
            ..MOST_LINES => text::printable(line),
            MOST_LINES => format!("(only the first {} lines are shown)", text::grouped(MOST_LINES)),
            _ => return,
        };
        (self.listener)(&format!("{} {line}", self.prefix));
    }
}

/// The standard error of one process.
pub struct Stderr<'a> {
    relay: &'a Relay,
    last: VecDeque<String>,
}

impl<'a> Stderr<'a> {
    pub fn new(relay: &'a Relay) -> Self {
        Self { relay, last: VecDeque::new() }
    }

    /// Takes the whole lines out of `bytes`.
    pub fn take_lines(&mut self, bytes: &mut Vec<u8>) {
        let mut rest = &bytes[..];
        while let Some(length) = memchr::memchr(b'\n', &rest[..rest.len().min(LONGEST_LINE)])
            .map(|end| end + 1)
            .or((rest.len() >= LONGEST_LINE).then_some(LONGEST_LINE))
        {
            self.take(&rest[..length]);
            rest = &rest[length..];
        }
        bytes.drain(..bytes.len() - rest.len());
    }

    /// Passes on one line, and keeps it if it may tell why the program failed.
    pub fn take(&mut self, line: &[u8]) {
        if line.is_empty() {
            return;
        }
        let line = String::from_utf8_lossy(line);
        let line = line.trim_end();
        self.relay.pass_on(line);
        // In most languages the indented lines are a stack trace, which would crowd out the cause.
        let is_indented = line.starts_with([' ', '\t']) && !self.last.is_empty();
        if !line.is_empty() && !is_indented {
            self.last.push_back(line.trim_start().to_owned());
            self.last.drain(..self.last.len().saturating_sub(LAST_LINES));
        }
    }

    pub fn last_words(&self) -> impl Iterator<Item = &str> {
        self.last.iter().map(String::as_str)
    }
}
