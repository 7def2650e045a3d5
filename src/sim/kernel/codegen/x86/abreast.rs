//! Steps for several vectors abreast. One vector's day is a chain in which each step waits for the
//! last, so a processor with registers to spare plays up to four in little more time than one.

use crate::sim::kernel::step::{Slot, Step, Work};

/// `steps` for each of so many `vectors`. The number of a column then tells its vector too.
pub fn repeated(steps: &[Step], vectors: usize) -> Vec<Step> {
    let of_vector = |vector: u32| {
        let number = move |column| column * vectors as u32 + vector;
        steps.iter().map(move |&step| Step {
            work: if let Work::Widen(input) = step.work {
                Work::Widen(number(input))
            } else {
                step.work
            },
            inputs: step.inputs.map(|slot| renumbered(slot, number)),
            out: renumbered(step.out, number),
            ..step
        })
    };
    (0..vectors as u32).flat_map(of_vector).collect()
}

/// What a `slot` is called for each vector in the [`repeated`] steps.
pub fn slots(slot: Slot, vectors: usize) -> impl Iterator<Item = Slot> {
    (0..vectors as u32)
        .map(move |vector| renumbered(slot, |column| column * vectors as u32 + vector))
}

/// The column and the vector that a `number` of the [`repeated`] steps stands for.
pub fn split(number: u32, vectors: usize) -> (u32, usize) {
    (number / vectors as u32, number as usize % vectors)
}

/// The same for a slot.
pub fn column_and_vector(slot: Slot, vectors: usize) -> (Slot, usize) {
    let mut vector = 0;
    let slot = renumbered(slot, |number| {
        vector = split(number, vectors).1;
        split(number, vectors).0
    });
    (slot, vector)
}

/// All vectors share a scalar.
fn renumbered(slot: Slot, change: impl FnOnce(u32) -> u32) -> Slot {
    match slot {
        Slot::Own(number) => Slot::Own(change(number)),
        Slot::Temporary(number) => Slot::Temporary(change(number)),
        Slot::Input(number) => Slot::Input(change(number)),
        Slot::Scalar(_) => slot,
    }
}
