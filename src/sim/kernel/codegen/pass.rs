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

#[cfg(target_arch = "x86_64")]
impl LanePass<'_> {
    /// Those that it writes before it reads them, and that no later pass reads.
    pub fn own_temporaries(&self) -> FxHashSet<Slot> {
        let mut own = FxHashSet::default();
        for step in self.steps.iter().rev() {
            own.insert(step.out);
            step.reads().iter().for_each(|slot| _ = own.remove(slot));
        }
        own.retain(|slot| matches!(slot, Slot::Temporary(_)) && !self.read_later.contains(slot));
        own
    }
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
