//! The engine that samples: it plays strategies through seeded runs on all cores. It does no input
//! or output and knows no game.
//!
//! [`play`] cuts a [`Job`] into `Blocks` of runs. A `Worker` plays a block with each `Pairing` of the
//! game and a strategy in turn, so paired figures need no storage, and since tallies are exact, the
//! split cannot show in a result. A pairing compiles its model to a `ModelKernel`, and hands batches
//! to the `day_loop`. [`play_each`] plays many jobs together, [`watch`] shows one run, and [`Slots`] are runs that the caller
//! steps.

mod block_results;
mod blocks;
mod day_loop;
mod job;
mod kernel_batch;
mod model_kernel;
mod monitor;
mod pairing;
mod play;
mod recorder;
mod run_figures;
mod said;
mod shared;
mod slots;
mod sweep;
mod tile_results;
mod watch;
mod whole_model;
mod worker;

pub use job::{Entrant, Job};
pub use monitor::{Monitor, Watcher};
pub use play::{play, play_on};
pub use recorder::{BlockSink, Recorder};
pub use slots::Slots;
pub use sweep::{can_share, play_each};
pub use watch::{play_keeping, watch};
