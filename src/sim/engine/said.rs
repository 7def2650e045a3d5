//! [`SaidByLane`]: what a game has lately said to each run of a batch.

use crate::base::lanes::LANES;
use crate::sim::game::{Said, Saying, Turn};
use crate::sim::kernel::Machine;

/// It is empty in a batch to which nobody listens.
#[derive(Default)]
pub struct SaidByLane(Vec<Vec<Said>>);

impl SaidByLane {
    /// Takes in the `sayings` of the step that a tile has just played, on the `day_of` each lane.
    pub fn listen(
        &mut self,
        sayings: &[Saying<usize>],
        machine: &Machine,
        turn: &Turn,
        day_of: impl Fn(usize) -> u32,
    ) {
        let first = turn.tile * LANES;
        self.0.resize(self.0.len().max(first + turn.runs.len()), Vec::new());
        for (lane, said) in self.0[first..][..turn.runs.len()].iter_mut().enumerate() {
            for saying in sayings {
                let Saying { when, values, words, audience } =
                    saying.map(|output| machine.output(turn.tile, output)[lane]);
                if when.to_bits() != 0 {
                    let (number, day) =
                        (said.last().map_or(1, |last| last.number + 1), day_of(lane));
                    said.retain(|earlier| earlier.day == day);
                    said.push(Said { number, day, audience, text: words(&values) });
                }
            }
        }
    }

    pub fn of(&self, lane: usize) -> &[Said] {
        self.0.get(lane).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub fn move_lane(&mut self, from: usize, to: usize) {
        if from < self.0.len() {
            self.0.swap(from, to);
        }
    }
}
