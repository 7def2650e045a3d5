//! A dialogue on a terminal, with colour, line editing and history.

use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::Style;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::{Answer, Console, LINE_BYTES, TOO_LONG};
use crate::base::error::{Error, Result};
use crate::base::text;

const NOT_UTF8: &str = "That was not UTF-8 text. Please type it again.";

pub struct Terminal {
    editor: DefaultEditor,
    stop: &'static AtomicBool,
}

impl Terminal {
    /// `None` where the terminal cannot edit lines.
    pub fn open(stop: &'static AtomicBool) -> Option<Self> {
        let kind = std::env::var("TERM").unwrap_or_default().to_lowercase();
        if matches!(kind.as_str(), "dumb" | "emacs" | "cons25") {
            return None;
        }
        // Without bracketed paste, each pasted line is an answer of its own.
        let config = Config::builder().auto_add_history(true).bracketed_paste(false).build();
        Some(Self { editor: DefaultEditor::with_config(config).ok()?, stop })
    }
}

impl Console for Terminal {
    fn say_in(&mut self, style: Style, text: &str) -> Result<()> {
        writeln!(anstream::stdout(), "{style}{}{style:#}", text::printable_lines(text))
            .map_err(|cause| Error::cannot_print(&cause))
    }

    fn ask(&mut self, prompt: &str) -> Result<Answer> {
        let prompt = text::printable(prompt);
        while !self.stop.load(Ordering::Relaxed) {
            match until_stopped(self.stop, || self.editor.readline(&prompt)) {
                Ok(line) if line.len() >= LINE_BYTES => self.say(TOO_LONG)?,
                Ok(line) => return Ok(Answer::Line(line.replace('\u{feff}', "").trim().into())),
                Err(ReadlineError::Io(cause)) if cause.kind() == ErrorKind::InvalidData => {
                    self.say(NOT_UTF8)?;
                }
                Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => break,
                // Ctrl-D, or a terminal that has gone.
                Err(_) => return Ok(Answer::Ended),
            }
        }
        Ok(Answer::Interrupted)
    }
}

/// Runs `read`, and sends it SIGINT once `stop` is set. That is the one signal for which the
/// editor returns, and so restores the terminal's mode.
#[cfg(unix)]
fn until_stopped<T>(stop: &AtomicBool, read: impl FnOnce() -> T) -> T {
    use std::sync::mpsc::{self, RecvTimeoutError};

    use nix::sys::pthread::{pthread_kill, pthread_self};
    use nix::sys::signal::Signal;

    // As a number, because on some systems the handle is a pointer and cannot be sent.
    let reader = pthread_self() as usize;
    std::thread::scope(|scope| {
        let (_reading, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            while done.recv_timeout(super::PATIENCE) == Err(RecvTimeoutError::Timeout) {
                if stop.load(Ordering::Relaxed) {
                    let _ = pthread_kill(reader as _, Signal::SIGINT);
                }
            }
        });
        read()
    })
}

#[cfg(not(unix))]
fn until_stopped<T>(_: &AtomicBool, read: impl FnOnce() -> T) -> T {
    read()
}
