//! [`Chain`]: the states that a run can reach, and the chances of going from one to another in a day.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// A state has a move for each decision that can be made in it, and a move has an edge to each state
/// that it may lead to. A run that has ended has no move, and nor has one that only the last day reaches.
#[derive(Default)]
pub struct Chain {
    /// The chance of each state on the first morning.
    pub start: Vec<(u32, f64)>,
    /// For each number of days, how many states they can reach. Those are the first ones.
    pub reached: Vec<u32>,
    /// For each state, where its moves end.
    pub move_ends: Vec<u32>,
    /// For each move, where its edges end.
    pub edge_ends: Vec<u32>,
    /// For each move, the means of the cents staked and of the days corrected. A solver keeps none.
    pub flows: Vec<[f64; 2]>,
    pub targets: Vec<u32>,
    pub chances: Vec<f64>,
}

/// The `number`th of the ranges that end at `ends`.
#[inline(always)]
fn nth(ends: &[u32], number: usize) -> Range<usize> {
    number.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[number] as usize
}

impl Chain {
    pub fn states(&self) -> usize {
        self.move_ends.len()
    }

    #[inline]
    pub fn moves(&self, state: usize) -> Range<usize> {
        nth(&self.move_ends, state)
    }

    #[inline]
    pub fn edges(&self, own_move: usize) -> Range<usize> {
        nth(&self.edge_ends, own_move)
    }

    /// Those of all the moves of some `states`.
    #[inline]
    pub fn edges_from(&self, states: Range<usize>) -> Range<usize> {
        let before = |ends: &[u32], number: usize| {
            number.checked_sub(1).map_or(0, |last| ends[last] as usize)
        };
        let [start, end] = [states.start, states.end]
            .map(|state| before(&self.edge_ends, before(&self.move_ends, state)));
        start..end
    }

    /// Those of all the moves of one `state`.
    #[inline]
    pub fn edges_of(&self, state: usize) -> Range<usize> {
        self.edges_from(state..state + 1)
    }

    /// How many edges `states` have together.
    pub fn edge_count(&self, states: &[u32]) -> usize {
        states.iter().map(|&state| self.edges_of(state as usize).len()).sum()
    }

    /// The chance of every state on the first morning.
    pub fn first_morning(&self) -> Vec<f64> {
        let mut chances = vec![0.0; self.states()];
        self.start.iter().for_each(|&(state, chance)| chances[state as usize] += chance);
        chances
    }

    /// The target and the chance of each of `edges`.
    #[inline]
    pub fn along(&self, edges: Range<usize>) -> impl Iterator<Item = (usize, f64)> + Clone {
        let targets = self.targets[edges.clone()].iter().map(|&target| target as usize);
        targets.zip(self.chances[edges].iter().copied())
    }

    /// The mean of `values` over the targets of a move.
    #[inline]
    pub fn mean(&self, own_move: usize, values: &[f64]) -> f64 {
        self.along(self.edges(own_move))
            .fold(0.0, |sum, (target, chance)| sum + chance * values[target])
    }

    /// Ends a move, whose edges are those that have been added since the last.
    #[inline]
    pub fn end_move(&mut self) {
        self.edge_ends.push(self.targets.len() as u32);
    }

    /// Ends a state in the same way.
    #[inline]
    pub fn end_state(&mut self) {
        self.move_ends.push(self.edge_ends.len() as u32);
    }

    /// Takes as one the states that have the same of `results` and the same edges, as a martingale's
    /// have after any win. No state may have more than one move.
    pub fn lump(&mut self, results: &mut Vec<u32>) {
        loop {
            let (firsts, numbers) = self.alike(results);
            let before = self.states();
            if firsts.len() == before {
                return;
            }
            let renumbered = |state: u32| numbers[state as usize];
            let mut lumped = Self {
                start: self
                    .start
                    .iter()
                    .map(|&(state, chance)| (renumbered(state), chance))
                    .collect(),
                reached: self
                    .reached
                    .iter()
                    .map(|&count| firsts.partition_point(|&first| first < count) as u32)
                    .collect(),
                ..Self::default()
            };
            for &first in &firsts {
                for own_move in self.moves(first as usize) {
                    let edges = self.edges(own_move);
                    lumped
                        .targets
                        .extend(self.targets[edges.clone()].iter().copied().map(renumbered));
                    lumped.chances.extend(self.chances[edges].iter().copied());
                    lumped.flows.push(self.flows[own_move]);
                    lumped.end_move();
                }
                lumped.end_state();
            }
            (*self, *results) =
                (lumped, firsts.iter().map(|&first| results[first as usize]).collect());
            // States that differed only in targets that are now one may be alike too.
            if self.states() * 10 > before * 9 {
                return;
            }
        }
    }

    /// The first state of each kind, and for each state the number of its kind.
    fn alike(&self, results: &[u32]) -> (Vec<u32>, Vec<u32>) {
        let key = |state: u32| {
            let state = state as usize;
            let edges = self.edges_of(state);
            (
                results[state],
                &self.targets[edges.clone()],
                &self.chances[edges],
                &self.flows[self.moves(state)],
            )
        };
        let hash = |state: u32| {
            let ((result, targets, ..), mut hasher) = (key(state), FxHasher::default());
            [result].iter().chain(targets).for_each(|&number| hasher.write_u32(number));
            hasher.finish()
        };
        let (mut known, mut firsts) =
            (HashTable::<u32>::with_capacity(self.states()), Vec::<u32>::new());
        let number = |state: u32| {
            let first = |&kind: &u32| firsts[kind as usize];
            let entry = known.entry(
                hash(state),
                |kind| key(first(kind)) == key(state),
                |kind| hash(first(kind)),
            );
            let kind = *entry.or_insert(firsts.len() as u32).get();
            firsts.extend((kind as usize == firsts.len()).then_some(state));
            kind
        };
        let numbers = (0..self.states() as u32).map(number).collect();
        (firsts, numbers)
    }
}
