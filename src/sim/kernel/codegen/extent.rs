//! [`Extent`]: the memory that a piece of code can touch, noted as each instruction is written.

use crate::base::lanes::LANES;
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::GROUP;
use crate::sim::kernel::source::Chunk;
use crate::sim::kernel::step::Slot;

/// What a piece of code works in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    Floating,
    /// Such code has no narrow inputs, and takes a number of days in place of their pointer.
    Whole,
}

#[cfg(target_arch = "x86_64")]
impl Numbers {
    /// Those that point to a column for each day.
    pub fn input_pointers(self) -> &'static [Pointer] {
        match self {
            Self::Floating => &[Pointer::Inputs, Pointer::Narrow],
            Self::Whole => &[Pointer::Inputs],
        }
    }
}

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

    /// The bytes of one lane of what it points to, in code that works in such `numbers`.
    pub fn lane_bytes(self, numbers: Numbers) -> usize {
        match (self, numbers) {
            (Self::Narrow, _) | (_, Numbers::Whole) => size_of::<u32>(),
            (_, Numbers::Floating) => size_of::<f64>(),
        }
    }

    /// A scalar's copies serve every turn of the loop. Any other value has a column to walk.
    pub fn moves_with_lane(self) -> bool {
        self != Self::Scalars
    }
}

/// What a turn of a loop over the lanes works on.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub numbers: Numbers,
    /// Those of one vector.
    pub lanes: usize,
    pub vectors: usize,
}

impl Shape {
    pub fn turn_lanes(self) -> usize {
        self.lanes * self.vectors
    }
}

/// Where the first lane of a value is.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub pointer: Pointer,
    /// In bytes, from the pointer on.
    pub distance: usize,
    pub lane_bytes: usize,
    pub moves_with_lane: bool,
}

impl Address {
    pub fn of(slot: Slot, numbers: Numbers) -> Self {
        let (pointer, number, lanes_each) = match slot {
            Slot::Own(number) => (Pointer::Own, number, LANES),
            Slot::Temporary(number) => (Pointer::Temporaries, number, LANES),
            Slot::Input(number) => (Pointer::Inputs, number, CHUNK_DAYS * LANES),
            Slot::Scalar(number) => (Pointer::Scalars, number, GROUP),
        };
        let lane_bytes = pointer.lane_bytes(numbers);
        Self {
            pointer,
            distance: number as usize * lanes_each * lane_bytes,
            lane_bytes,
            moves_with_lane: pointer.moves_with_lane(),
        }
    }

    pub fn of_narrow(input: u32) -> Self {
        let distance = input as usize * size_of::<Chunk<u32>>();
        Self {
            pointer: Pointer::Narrow,
            distance,
            lane_bytes: size_of::<u32>(),
            moves_with_lane: true,
        }
    }

    /// One line of the cache within the column of this `temporary`, for a value that no other turn of the
    /// loop reads. Each has another line, so that they fall into different sets of the cache.
    #[cfg(target_arch = "x86_64")]
    pub fn of_spill(temporary: u32) -> Self {
        const LINE: usize = 64;
        let column = Self::of(Slot::Temporary(temporary), Numbers::Floating);
        let line = temporary as usize % (LANES * column.lane_bytes / LINE);
        Self { distance: column.distance + line * LINE, moves_with_lane: false, ..column }
    }
}

/// The bytes that the code may touch from each of its pointers on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent([usize; Pointer::ALL.len()]);

impl Extent {
    pub fn of(&self, pointer: Pointer) -> usize {
        self.0[pointer as usize]
    }

    /// That of floating code which moves on through its inputs for so many `days`.
    #[cfg(target_arch = "x86_64")]
    pub fn over_days(mut self, days: usize) -> Self {
        for &pointer in Numbers::Floating.input_pointers() {
            let reach = &mut self.0[pointer as usize];
            if *reach > 0 {
                *reach += (days - 1) * LANES * pointer.lane_bytes(Numbers::Floating);
            }
        }
        self
    }

    /// Takes in a load or a store at `address`, in a loop of that `shape`.
    pub fn add(&mut self, address: Address, shape: Shape, is_store: bool) -> Result<(), String> {
        let Address { pointer, distance, .. } = address;
        if is_store && !matches!(pointer, Pointer::Temporaries | Pointer::Own) {
            return Err(format!("a store may not go through {pointer:?}"));
        }
        let last_turn = if address.moves_with_lane { LANES - shape.turn_lanes() } else { 0 };
        let lanes = last_turn + shape.lanes;
        let reach = &mut self.0[pointer as usize];
        *reach = (distance + lanes * pointer.lane_bytes(shape.numbers)).max(*reach);
        Ok(())
    }
}
