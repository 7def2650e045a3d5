//! [`Printout`]: what a command has to tell.

use std::io::{Read, Seek, Write};

use tempfile::SpooledTempFile;

use crate::base::error::{Error, Result};

/// JSON beyond this waits on disk.
const HELD_BYTES: usize = 8 << 20;

pub struct Printout {
    /// It may hold colours.
    pub terminal: String,
    pub json: Json,
    pub warnings: Vec<String>,
}

impl Printout {
    pub(super) fn new(terminal: String, json: String, warnings: Vec<String>) -> Self {
        Self { terminal, json: Json::of(json), warnings }
    }
}

/// A text whose middle may be too long for memory, as the points of a sweep are.
pub struct Json {
    frame: [String; 2],
    middle: SpooledTempFile,
}

impl Json {
    pub(super) fn of(text: String) -> Self {
        Self { frame: [text, String::new()], middle: SpooledTempFile::new(HELD_BYTES) }
    }

    /// The same middle between other texts.
    pub(super) fn framed(self, frame: [String; 2]) -> Self {
        Self { frame, ..self }
    }

    pub(super) fn add_to_middle(&mut self, text: &str) -> Result<()> {
        self.middle.write_all(text.as_bytes()).map_err(cannot_hold)
    }

    /// Gives all of it to `take`, a piece at a time.
    pub fn read(&mut self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.middle.rewind().map_err(cannot_hold)?;
        let ([before, after], mut buffer) = (&self.frame, vec![0; 1 << 16]);
        let mut all = before.as_bytes().chain(&mut self.middle).chain(after.as_bytes());
        loop {
            match all.read(&mut buffer).map_err(cannot_hold)? {
                0 => return Ok(()),
                length => take(&buffer[..length])?,
            }
        }
    }
}

fn cannot_hold(cause: std::io::Error) -> Error {
    Error::cannot_write(&std::env::temp_dir(), &cause)
}
