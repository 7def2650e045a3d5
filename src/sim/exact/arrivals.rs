//! [`Arrivals`]: the edges of a chain by their targets, which carries a day's chances twice as fast as
//! adding to one target after another does.

use std::ops::Range;

use super::chain::Chain;

/// States with up to so many edges are grouped by their number, so that no loop's end has to be guessed.
const GROUPED: usize = 4;

#[derive(Default)]
struct Group {
    /// Rising.
    states: Vec<u32>,
    /// The source and the chance of each edge to each of them in turn.
    sources: Vec<u32>,
    chances: Vec<f64>,
}

pub struct Arrivals {
    /// Of the states with one edge, with two and so on, and last of those with more.
    groups: [Group; GROUPED + 1],
    /// For each of those last, where its edges start, and then where they all end.
    starts: Vec<usize>,
}

impl Arrivals {
    pub fn new(chain: &Chain) -> Self {
        let mut counts = vec![0; chain.states()];
        chain.targets.iter().for_each(|&target| counts[target as usize] += 1);
        let group_of = |state: usize| usize::min(counts[state], GROUPED + 1) - 1;
        let (mut groups, mut starts) = (<[Group; GROUPED + 1]>::default(), vec![0]);
        // Where the next edge to each state goes.
        let mut places = vec![0; chain.states()];
        for state in (0..chain.states()).filter(|&state| counts[state] > 0) {
            let group = &mut groups[group_of(state)];
            places[state] = group.sources.len();
            group.states.push(state as u32);
            group.sources.resize(places[state] + counts[state], 0);
            starts.extend((counts[state] > GROUPED).then_some(group.sources.len()));
        }
        groups.iter_mut().for_each(|group| group.chances = vec![0.0; group.sources.len()]);
        for source in 0..chain.states() {
            for (target, chance) in chain.along(chain.edges_of(source)) {
                let (group, place) = (&mut groups[group_of(target)], places[target]);
                (group.sources[place], group.chances[place]) = (source as u32, chance);
                places[target] += 1;
            }
        }
        Self { groups, starts }
    }

    /// Writes to `tomorrow` the chance that comes from `today` to each of `states` that has an edge to it.
    pub fn carry(&self, states: &Range<usize>, today: &[f64], tomorrow: &mut [f64]) {
        self.groups[0].carry::<1>(states, today, tomorrow);
        self.groups[1].carry::<2>(states, today, tomorrow);
        self.groups[2].carry::<3>(states, today, tomorrow);
        self.groups[3].carry::<GROUPED>(states, today, tomorrow);
        let Group { states: all, sources, chances } = &self.groups[GROUPED];
        for place in self.groups[GROUPED].places(states) {
            let edges = self.starts[place]..self.starts[place + 1];
            let (sources, last_sources) = sources[edges.clone()].as_chunks::<GROUPED>();
            let (chances, last_chances) = chances[edges].as_chunks::<GROUPED>();
            let parts =
                sources.iter().zip(chances).map(|(sources, chances)| sum(sources, chances, today));
            tomorrow[all[place] as usize] =
                parts.fold(sum(last_sources, last_chances, today), |all, part| all + part);
        }
    }
}

impl Group {
    fn places(&self, states: &Range<usize>) -> Range<usize> {
        let place = |edge: usize| self.states.partition_point(|&state| (state as usize) < edge);
        place(states.start)..place(states.end)
    }

    fn carry<const EDGES: usize>(
        &self,
        states: &Range<usize>,
        today: &[f64],
        tomorrow: &mut [f64],
    ) {
        let places = self.places(states);
        let sources = &self.sources.as_chunks::<EDGES>().0[places.clone()];
        let chances = &self.chances.as_chunks::<EDGES>().0[places.clone()];
        for ((&state, sources), chances) in self.states[places].iter().zip(sources).zip(chances) {
            tomorrow[state as usize] = sum(sources, chances, today);
        }
    }
}

#[inline(always)]
fn sum(sources: &[u32], chances: &[f64], today: &[f64]) -> f64 {
    sources.iter().zip(chances).map(|(&source, chance)| chance * today[source as usize]).sum()
}
