//! The code that was made lately. The points of a sweep most often differ only in their constants,
//! which are not part of the code, so one piece serves them all.

use std::collections::VecDeque;
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::Extension;
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::sim::kernel::step::{Slot, Step};

const MOST_KEPT: usize = 32;

pub struct Recent<Code>(Mutex<VecDeque<(Recipe, Code)>>);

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
    Whole {
        live_column: usize,
    },
    #[cfg(target_arch = "x86_64")]
    Stretch,
}

impl<Code: Clone> Recent<Code> {
    pub const fn new() -> Self {
        Self(Mutex::new(VecDeque::new()))
    }

    /// The code of `recipe`, which `make` gives if nobody has lately.
    pub fn code(
        &self,
        recipe: Recipe,
        make: impl FnOnce() -> Result<Option<Code>>,
    ) -> Result<Option<Code>> {
        if let Some((_, code)) = lock(&self.0).iter().find(|(known, _)| *known == recipe) {
            return Ok(Some(code.clone()));
        }
        let Some(code) = make()? else { return Ok(None) };
        let mut recent = lock(&self.0);
        recent.truncate(MOST_KEPT - 1);
        recent.push_front((recipe, code.clone()));
        Ok(Some(code))
    }
}
