//! What a piece of code is made from. The points of a sweep most often differ only in their constants,
//! which are not part of the code, so one piece serves them all.

use rustc_hash::FxHashSet;

use super::Extension;
use crate::sim::kernel::step::{Slot, Step};

#[derive(PartialEq)]
pub struct Recipe {
    pub extension: Extension,
    pub form: Form,
    pub steps: Vec<Step>,
}

#[derive(PartialEq)]
pub enum Form {
    /// With the slots that are read later.
    Pass(FxHashSet<Slot>),
    Whole {
        live_column: usize,
    },
    #[cfg(target_arch = "x86_64")]
    Stretch,
}
