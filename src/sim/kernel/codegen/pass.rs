//! [`LanePass`]: the steps that share one loop over the lanes.

use rustc_hash::FxHashSet;

use crate::sim::kernel::step::{Slot, Step};

/// Longer code would not fit the processor's cache of instructions, and gain little.
const MOST_STEPS: usize = 20_000;
/// Each piece of code takes a page, and a call a day.
const MOST_PASSES: usize = 64;

pub struct LanePass<'a> {
    pub steps: &'a [Step],
    /// The slots whose values a later pass reads.
    pub read_later: FxHashSet<Slot>,
}

/// `None` if there are too many steps or passes for machine code to pay.
pub fn passes(steps: &[Step]) -> Option<Vec<LanePass<'_>>> {
    let parts = Vec::from_iter(steps.chunk_by(|one, next| one.pass == next.pass));
    if steps.len() > MOST_STEPS || parts.len() > MOST_PASSES {
        return None;
    }
    let (mut read_later, mut passes) = (FxHashSet::default(), Vec::new());
    for steps in parts.into_iter().rev() {
        passes.insert(0, LanePass { steps, read_later: read_later.clone() });
        for step in steps.iter().rev() {
            read_later.remove(&step.out);
            read_later.extend(step.reads());
        }
    }
    Some(passes)
}
