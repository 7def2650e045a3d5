//! A child's three streams, none of which may block the caller.

#[cfg(unix)]
mod polled;
#[cfg(not(unix))]
mod threaded;

#[cfg(unix)]
pub use polled::Pipes;
#[cfg(not(unix))]
pub use threaded::Pipes;

/// The most that one read takes.
const CHUNK: usize = 16 << 10;

/// What is on its way to a program, and what has come from it.
#[derive(Default)]
pub struct Buffers {
    pub input: Vec<u8>,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub output_has_ended: bool,
}
