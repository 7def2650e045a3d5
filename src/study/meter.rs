//! Reading files of any size in flat memory, with progress, until Ctrl-C.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::error::{Error, Result};
use crate::sim::engine::Monitor;

const CHUNK: usize = 256 << 10;

pub struct Meter<'a> {
    pub monitor: &'a Monitor,
    expected_bytes: u64,
    bytes: AtomicU64,
}

impl<'a> Meter<'a> {
    pub fn new(monitor: &'a Monitor, expected_bytes: u64) -> Self {
        Self { monitor, expected_bytes, bytes: 0.into() }
    }

    /// The share of the expected bytes that has been read, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.bytes.load(Relaxed) as f64 / self.expected_bytes.max(1) as f64).min(1.0)
    }

    pub fn open(&self, path: &Path) -> Result<Metered<'_>> {
        let file = File::open(path).map_err(|cause| Error::cannot_read(path, &cause))?;
        Ok(Metered { file, bytes: &self.bytes })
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
    bytes: &'a AtomicU64,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&length| _ = self.bytes.fetch_add(length as u64, Relaxed))
    }
}
