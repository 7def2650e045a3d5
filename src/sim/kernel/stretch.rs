//! [`Stretch`]: several days in a row, with nobody looking at those between.
//!
//! That spares each day the engine's checks. AVX-512 also has machine code for a whole stretch, which
//! keeps the states in registers meanwhile and does a third fewer instructions.

#[cfg(target_arch = "x86_64")]
use std::sync::OnceLock;

#[cfg(target_arch = "x86_64")]
use super::codegen::Code;
use super::columns::Columns;
use super::layout::Layout;
use super::step::Step;
use crate::base::error::Result;

pub struct Stretch {
    #[cfg(target_arch = "x86_64")]
    fused: Option<Fused>,
}

/// The steps of a day, and their code for a whole stretch.
#[cfg(target_arch = "x86_64")]
struct Fused {
    steps: Vec<Step>,
    /// Made when it is first needed, since a model that fits whole numbers never needs it.
    code: OnceLock<Result<Option<Code>>>,
}

impl Stretch {
    /// `None` unless the `steps` of a day are all native, and the same on every day.
    pub fn new(layout: &Layout, steps: &[Step]) -> Option<Self> {
        /// A longer day would not keep its values in registers, and the checks are little beside it.
        const MOST_STEPS: usize = 120;
        let graph = &layout.graph;
        let is_steady = layout.scalars.iter().all(|&id| graph.value(id).is_some());
        let is_fit = steps.len() <= MOST_STEPS && steps.iter().all(|step| step.work.is_native());
        (is_fit && is_steady && !graph.is_staggered).then(|| Self {
            #[cfg(target_arch = "x86_64")]
            fused: layout
                .path
                .is_avx512()
                .then(|| Fused { steps: steps.to_vec(), code: OnceLock::new() }),
        })
    }

    /// Plays it in one call and gives true, if there is code for that.
    #[inline]
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn run_fused(&self, columns: &mut Columns, lanes: usize) -> Result<bool> {
        #[cfg(target_arch = "x86_64")]
        if let Some(Fused { steps, code }) = &self.fused {
            let code = code.get_or_init(|| Code::for_stretch(steps));
            let code = code.as_ref().map_err(Clone::clone)?;
            return Ok(code.as_ref().map(|code| code.run(columns, lanes)).is_some());
        }
        Ok(false)
    }
}
