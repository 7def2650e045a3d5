//! The code that was made lately. The points of a sweep most often differ only in their constants,
//! which are not part of the code, so one piece serves them all.

use std::collections::VecDeque;
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::{Code, Extension};
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::sim::kernel::step::{Slot, Step};

const MOST_KEPT: usize = 32;

static RECENT: Mutex<VecDeque<(Recipe, Code)>> = Mutex::new(VecDeque::new());

/// All that a piece of code is made from.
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
    Whole,
    #[cfg(target_arch = "x86_64")]
    Stretch,
}

impl Recipe {
    /// Its code, which `make` gives if nobody has lately.
    pub fn code(self, make: impl FnOnce() -> Result<Option<Code>>) -> Result<Option<Code>> {
        if let Some((_, code)) = lock(&RECENT).iter().find(|(recipe, _)| *recipe == self) {
            return Ok(Some(code.clone()));
        }
        let Some(code) = make()? else { return Ok(None) };
        let mut recent = lock(&RECENT);
        recent.truncate(MOST_KEPT - 1);
        recent.push_front((self, code.clone()));
        Ok(Some(code))
    }
}
