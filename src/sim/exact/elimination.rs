//! [`Factors`]: a part of a chain, solved by taking out one state after another.
//!
//! This is Gaussian elimination in the form of Grassmann, Taksar and Heyman. The chance of leaving a
//! state is the sum of its other edges, and never 1 less that of staying, so no digit is lost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::chain::Chain;

/// Of the edges that are made on the way, which bounds the memory.
const MOST_EDGES: usize = 50_000_000;

/// To or from states, by their places among those of the part, in order.
type Edges = Vec<(u32, f64)>;

/// A state as it was taken out.
struct Pivot {
    place: usize,
    leaving: f64,
    to: Edges,
    from: Edges,
}

pub struct Factors(Vec<Pivot>);

impl Factors {
    /// Those of `states`, each of which makes the move that `chosen` gives, or else stops. Every run
    /// must leave them in the end. `None` if that would take more than `most_steps`.
    pub fn new(
        chain: &Chain,
        states: &[u32],
        chosen: impl Fn(usize) -> Option<usize>,
        most_steps: usize,
    ) -> Option<Self> {
        let mut part = Part::new(chain, states, chosen);
        let mut next = BinaryHeap::from_iter(
            (0..states.len()).map(|place| Reverse((part.cost(place), place))),
        );
        let (mut pivots, mut steps, mut edges) = (Vec::new(), 0, 0);
        while let Some(Reverse((cost, place))) = next.pop() {
            if part.is_out[place] || cost != part.cost(place) {
                continue;
            }
            let pivot = part.take_out(place, &mut steps);
            edges += pivot.to.len() + pivot.from.len();
            if steps > most_steps || edges > MOST_EDGES || pivot.leaving == 0.0 {
                return None;
            }
            let touched = pivot.to.iter().chain(&pivot.from).map(|&(place, _)| place as usize);
            next.extend(touched.map(|place| Reverse((part.cost(place), place))));
            pivots.push(pivot);
        }
        Some(Self(pivots))
    }

    /// Turns the chance that arrives in each state from outside into the mean number of its visits.
    pub fn visits(&self, arriving: &mut [f64]) {
        self.solve(arriving, |pivot| [&pivot.to, &pivot.from]);
    }

    /// Turns what each state gains by its edges to the outside into its value.
    pub fn values(&self, gains: &mut [f64]) {
        self.solve(gains, |pivot| [&pivot.from, &pivot.to]);
    }

    fn solve(&self, numbers: &mut [f64], edges: impl Fn(&Pivot) -> [&Edges; 2]) {
        for pivot in &self.0 {
            let passing = numbers[pivot.place] / pivot.leaving;
            edges(pivot)[0]
                .iter()
                .for_each(|&(other, chance)| numbers[other as usize] += chance * passing);
        }
        for pivot in self.0.iter().rev() {
            let from_others: f64 = edges(pivot)[1]
                .iter()
                .map(|&(other, chance)| chance * numbers[other as usize])
                .sum();
            numbers[pivot.place] = (numbers[pivot.place] + from_others) / pivot.leaving;
        }
    }
}

/// The states that are left, by their places. None has an edge to itself.
struct Part {
    to: Vec<Edges>,
    /// Those that have an edge to each. Some may be out already, which `sources` does not count.
    from: Vec<Vec<u32>>,
    sources: Vec<usize>,
    exits: Vec<f64>,
    is_out: Vec<bool>,
}

impl Part {
    fn new(chain: &Chain, states: &[u32], chosen: impl Fn(usize) -> Option<usize>) -> Self {
        let places = FxHashMap::from_iter(states.iter().map(|&state| state as usize).zip(0u32..));
        let (mut to, mut from, mut exits) =
            (Vec::new(), vec![Vec::new(); states.len()], Vec::new());
        for (place, &state) in (0..).zip(states) {
            let own_move = chosen(state as usize);
            let (mut edges, mut exit) = (Edges::new(), f64::from(own_move.is_none()));
            for (target, chance) in
                own_move.into_iter().flat_map(|own| chain.along(chain.edges(own)))
            {
                match places.get(&target) {
                    Some(&other) => edges.extend((other != place).then_some((other, chance))),
                    None => exit += chance,
                }
            }
            edges.sort_by_key(|(other, _)| *other);
            let sums = edges
                .chunk_by(|a, b| a.0 == b.0)
                .map(|same| (same[0].0, same.iter().map(|edge| edge.1).sum()));
            let edges = Edges::from_iter(sums);
            edges.iter().for_each(|&(other, _)| from[other as usize].push(place));
            to.push(edges);
            exits.push(exit);
        }
        Self {
            to,
            sources: from.iter().map(Vec::len).collect(),
            from,
            exits,
            is_out: vec![false; states.len()],
        }
    }

    /// The edges that taking it out may make.
    fn cost(&self, place: usize) -> usize {
        self.to[place].len() * self.sources[place]
    }

    /// Leads every edge to the state at `place` on to where that state leads.
    fn take_out(&mut self, place: usize, steps: &mut usize) -> Pivot {
        self.is_out[place] = true;
        let to = std::mem::take(&mut self.to[place]);
        let leaving = to.iter().fold(self.exits[place], |sum, (_, chance)| sum + chance);
        to.iter().for_each(|&(target, _)| self.sources[target as usize] -= 1);
        let mut from = Edges::new();
        for source in std::mem::take(&mut self.from[place]) {
            let own = std::mem::take(&mut self.to[source as usize]);
            let Ok(found) = own.binary_search_by_key(&(place as u32), |(target, _)| *target) else {
                continue;
            };
            let share = own[found].1 / leaving;
            from.push((source, own[found].1));
            self.exits[source as usize] += share * self.exits[place];
            *steps += own.len() + to.len();
            let mut merged = Edges::with_capacity(own.len() + to.len());
            let mut old =
                own.into_iter().filter(|(target, _)| *target as usize != place).peekable();
            for &(target, chance) in to.iter().filter(|(target, _)| *target != source) {
                merged.extend(std::iter::from_fn(|| old.next_if(|(known, _)| *known < target)));
                let known = old.next_if(|(known, _)| *known == target);
                if known.is_none() {
                    self.from[target as usize].push(source);
                    self.sources[target as usize] += 1;
                }
                merged.push((target, known.map_or(0.0, |(_, chance)| chance) + share * chance));
            }
            merged.extend(old);
            self.to[source as usize] = merged;
        }
        Pivot { place, leaving, to, from }
    }
}
