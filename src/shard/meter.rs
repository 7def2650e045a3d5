//! Reading files of any size in flat memory, with progress, until Ctrl-C.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::Monitor;
use crate::error::{Error, Result};

const CHUNK: usize = 256 << 10;

pub struct Meter<'a> {
    monitor: &'a Monitor,
    expected_bytes: u64,
    bytes: AtomicU64,
}

impl<'a> Meter<'a> {
    pub fn new(monitor: &'a Monitor, expected_bytes: u64) -> Self {
        Self { monitor, expected_bytes, bytes: 0.into() }
    }

    pub fn progress(&self) -> f64 {
        (self.bytes.load(Relaxed) as f64 / self.expected_bytes.max(1) as f64).min(1.0)
    }

    /// Gives the file at `path` to `take`, a piece at a time.
    pub(super) fn read(
        &self,
        path: &Path,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let cannot = |cause| Error::cannot_read(path, &cause);
        let mut file = BufReader::with_capacity(CHUNK, File::open(path).map_err(cannot)?);
        loop {
            self.monitor.check()?;
            let chunk = file.fill_buf().map_err(cannot)?;
            let length = chunk.len();
            if length == 0 {
                return Ok(());
            }
            take(chunk)?;
            file.consume(length);
            self.bytes.fetch_add(length as u64, Relaxed);
        }
    }
}
