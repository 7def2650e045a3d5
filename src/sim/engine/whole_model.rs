//! [`WholeModel`]: playing a batch in whole numbers, for as long as most batches can be.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::sim::kernel::WholeKernel;

/// A batch that gives up is played twice, so at most one in this many may.
const PLAYED_PER_FAILURE: u64 = 3;

pub struct WholeModel {
    pub kernel: WholeKernel,
    /// For each of the kernel's `finals`, the output of the model's other kernel that holds it.
    pub outputs: Vec<usize>,
    tried: AtomicU64,
    failed: AtomicU64,
}

impl WholeModel {
    pub fn new(kernel: WholeKernel, outputs: Vec<usize>) -> Self {
        Self { kernel, outputs, tried: 0.into(), failed: 0.into() }
    }

    /// The answer may depend on the order of the threads, which no result can show.
    pub fn is_worth_trying(&self) -> bool {
        self.failed.load(Relaxed) * PLAYED_PER_FAILURE <= self.tried.load(Relaxed)
    }

    pub fn count_try(&self, has_failed: bool) {
        self.tried.fetch_add(1, Relaxed);
        self.failed.fetch_add(has_failed.into(), Relaxed);
    }
}
