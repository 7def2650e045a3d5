//! [`Rows`]: how a cache keeps a chunk of one source.

use super::transpose::{RunDays, Transpose};
use crate::base::lanes::VectorPath;
use crate::sim::kernel::source::Chunk;

/// One chunk of some runs. A run's days lie together, so it does not matter which lane it is in.
pub trait Rows<T>: Send {
    fn bytes(&self) -> usize;

    /// Puts lane `i` of `columns` into the row of `runs[i]`, where row 0 is of run `first`.
    fn store(&mut self, path: VectorPath, columns: &Chunk<T>, runs: &[u64], first: u64);

    /// The reverse of [`Self::store`].
    fn load(&self, path: VectorPath, columns: &mut Chunk<T>, runs: &[u64], first: u64);
}

impl<T: Transpose> Rows<T> for Vec<RunDays<T>> {
    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }

    fn store(&mut self, path: VectorPath, columns: &Chunk<T>, runs: &[u64], first: u64) {
        T::to_runs(path, columns, runs, first, self);
    }

    fn load(&self, path: VectorPath, columns: &mut Chunk<T>, runs: &[u64], first: u64) {
        T::to_columns(path, self, first, runs, columns);
    }
}
