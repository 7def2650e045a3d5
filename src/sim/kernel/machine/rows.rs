//! [`Rows`]: how a cache keeps a chunk of one source.

use std::any::Any;

use super::transpose::{RunDays, Transpose};
use crate::base::lanes::VectorPath;
use crate::sim::kernel::source::Chunk;

/// A chunk of days, for the runs of one tile.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub path: VectorPath,
    pub runs: &'a [u64],
    pub chunk: u32,
}

/// One chunk of some runs. A run's days lie together, so it does not matter which lane it is in.
pub trait Rows<T>: Any + Send {
    fn bytes(&self) -> usize;

    /// Whether they keep that `chunk` too, if they keep the one before it.
    fn have_room_for(&self, _chunk: u32) -> bool {
        false
    }

    /// Puts each lane of `columns` into the row of its run, where row 0 is of run `first`.
    fn store(&mut self, request: Request, first: u64, columns: &Chunk<T>);

    /// The reverse of [`Self::store`].
    fn load(&self, request: Request, first: u64, columns: &mut Chunk<T>);
}

impl<T: Transpose + 'static> Rows<T> for Vec<RunDays<T>> {
    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }

    fn store(&mut self, Request { path, runs, .. }: Request, first: u64, columns: &Chunk<T>) {
        T::to_runs(path, columns, runs, first, self);
    }

    fn load(&self, Request { path, runs, .. }: Request, first: u64, columns: &mut Chunk<T>) {
        T::to_columns(path, self, first, runs, columns);
    }
}
