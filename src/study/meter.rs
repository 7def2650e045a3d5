//! Reading files of any size in flat memory, with progress, until Ctrl-C.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::sim::engine::Monitor;

const CHUNK: usize = 256 << 10;

pub struct Meter<'a> {
    pub monitor: &'a Monitor,
}

impl<'a> Meter<'a> {
    /// From now on, the progress of `monitor` is the share of the bytes that has been read.
    pub fn new(monitor: &'a Monitor, verb: &'static str, expected_bytes: u64) -> Self {
        monitor.name_stage(verb);
        monitor.restart(expected_bytes);
        Self { monitor }
    }

    pub fn open(&self, path: &Path) -> Result<Metered<'_>> {
        let file = File::open(path).map_err(|cause| Error::cannot_read(path, &cause))?;
        Ok(Metered { file, monitor: self.monitor })
    }

    /// Gives the file at `path` to `take`, a piece at a time.
    pub fn read(&self, path: &Path, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut file = BufReader::with_capacity(CHUNK, self.open(path)?);
        loop {
            self.monitor.check()?;
            let chunk = file.fill_buf().map_err(|cause| Error::cannot_read(path, &cause))?;
            let length = chunk.len();
            if length == 0 {
                return Ok(());
            }
            take(chunk)?;
            file.consume(length);
        }
    }
}

/// A file whose reading a meter counts.
pub struct Metered<'a> {
    file: File,
    monitor: &'a Monitor,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&length| self.monitor.advance(length as u64))
    }
}
