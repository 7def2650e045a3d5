//! [`Stretch`]: machine code for several days in a row, with the states in registers meanwhile.
//! It does a third fewer instructions than a day at a time, and only AVX-512 has it.

#[cfg(target_arch = "x86_64")]
pub use with_code::Stretch;

#[cfg(target_arch = "x86_64")]
mod with_code {
    use std::sync::OnceLock;

    use crate::base::error::Result;
    use crate::sim::kernel::codegen::Code;
    use crate::sim::kernel::columns::Columns;
    use crate::sim::kernel::layout::Layout;
    use crate::sim::kernel::step::Step;

    /// A longer day would not keep its values in registers.
    const MOST_STEPS: usize = 120;

    pub struct Stretch {
        steps: Vec<Step>,
        /// Made when it is first needed, since a model that fits whole numbers never needs it.
        code: OnceLock<Result<Option<Code>>>,
    }

    impl Stretch {
        /// `None` unless the `steps` of a day are all native, and the same on every day.
        pub fn new(layout: &Layout, steps: &[Step]) -> Option<Self> {
            let graph = &layout.graph;
            let is_steady = layout.scalars.iter().all(|&id| graph.value(id).is_some());
            let is_fit =
                steps.len() <= MOST_STEPS && steps.iter().all(|step| step.work.is_native());
            (layout.path.is_avx512() && is_fit && is_steady && !graph.is_staggered)
                .then(|| Self { steps: steps.to_vec(), code: OnceLock::new() })
        }

        /// Gives false if the system has no executable memory for it.
        #[inline]
        pub fn run(&self, columns: &mut Columns, lanes: usize) -> Result<bool> {
            let code = self.code.get_or_init(|| Code::for_stretch(&self.steps));
            let code = code.as_ref().map_err(Clone::clone)?;
            Ok(code.as_ref().map(|code| code.run(columns, lanes)).is_some())
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub enum Stretch {}

#[cfg(not(target_arch = "x86_64"))]
impl Stretch {
    pub fn new(_: &super::layout::Layout, _: &[super::step::Step]) -> Option<Self> {
        None
    }

    pub fn run(
        &self,
        _: &mut super::columns::Columns,
        _lanes: usize,
    ) -> crate::base::error::Result<bool> {
        match *self {}
    }
}
