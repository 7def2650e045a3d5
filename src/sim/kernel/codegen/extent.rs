//! [`Extent`]: the memory that a piece of code can touch, noted as each instruction is written.

use crate::base::lanes::{Column, LANES};
use crate::sim::kernel::columns::GROUP;
use crate::sim::kernel::source::Chunk;
use crate::sim::kernel::step::Slot;

/// The pointers that the code is called with, in the order of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    Temporaries,
    Own,
    Inputs,
    Narrow,
    Scalars,
}

impl Pointer {
    pub const ALL: [Self; 5] =
        [Self::Temporaries, Self::Own, Self::Inputs, Self::Narrow, Self::Scalars];

    /// The bytes of one lane of what it points to.
    pub fn lane_bytes(self) -> usize {
        if self == Self::Narrow { size_of::<u32>() } else { size_of::<f64>() }
    }

    /// A scalar's copies serve every turn of the loop. Any other value has a column to walk.
    pub fn moves_with_lane(self) -> bool {
        self != Self::Scalars
    }
}

/// Where the first lane of a value is.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub pointer: Pointer,
    /// In bytes, from the pointer on.
    pub distance: usize,
}

impl Address {
    pub fn of(slot: Slot) -> Self {
        let (pointer, number, bytes_each) = match slot {
            Slot::Own(number) => (Pointer::Own, number, size_of::<Column>()),
            Slot::Temporary(number) => (Pointer::Temporaries, number, size_of::<Column>()),
            Slot::Input(number) => (Pointer::Inputs, number, size_of::<Chunk<f64>>()),
            Slot::Scalar(number) => (Pointer::Scalars, number, size_of::<[f64; GROUP]>()),
        };
        Self { pointer, distance: number as usize * bytes_each }
    }

    pub fn of_narrow(input: u32) -> Self {
        Self { pointer: Pointer::Narrow, distance: input as usize * size_of::<Chunk<u32>>() }
    }
}

/// The bytes that the code may touch from each of its pointers on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent([usize; Pointer::ALL.len()]);

impl Extent {
    pub fn of(&self, pointer: Pointer) -> usize {
        self.0[pointer as usize]
    }

    /// Takes in a load or a store at `address`, of vectors that have so many `lanes`.
    pub fn add(&mut self, address: Address, lanes: usize, is_store: bool) -> Result<(), String> {
        let Address { pointer, distance } = address;
        if is_store && !matches!(pointer, Pointer::Temporaries | Pointer::Own) {
            return Err(format!("a store may not go through {pointer:?}"));
        }
        let lanes = if pointer.moves_with_lane() { LANES } else { lanes };
        let reach = &mut self.0[pointer as usize];
        *reach = (distance + lanes * pointer.lane_bytes()).max(*reach);
        Ok(())
    }
}
