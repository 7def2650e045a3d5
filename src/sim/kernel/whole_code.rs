//! [`WholeCode`] wherever there is a code generator, and a type without values elsewhere.

#[cfg(machine_code)]
pub use super::codegen::WholeCode;
pub use super::columns::WholeColumns;

#[cfg(not(machine_code))]
pub enum WholeCode {}

#[cfg(not(machine_code))]
impl WholeCode {
    pub fn new(
        _: &[super::step::Step],
        _live_column: usize,
        _: crate::base::lanes::VectorPath,
    ) -> crate::base::error::Result<Option<Self>> {
        Ok(None)
    }

    pub fn temporaries(&self) -> usize {
        match *self {}
    }

    pub fn run(&self, _: &mut WholeColumns, _days: std::ops::Range<usize>, _lanes: usize) {
        match *self {}
    }
}
