//! [`Arrivals`]: the edges of a chain by their targets, which carries a day's chances twice as fast as
//! adding to one target after another does.

use std::ops::Range;

use super::chain::Chain;

/// The edges to a state are added up so many at a time.
const PART: usize = 4;
/// The states with more edges than this share a group.
const MOST_GROUPED: usize = 4 * PART;

/// States with the same number of edges, so that no loop's end has to be guessed.
#[derive(Default)]
struct Group {
    /// Rising.
    states: Vec<u32>,
    /// The source and the chance of each edge to each of them in turn.
    sources: Vec<u32>,
    chances: Vec<f64>,
    /// Only in the last group: where each state's edges end.
    ends: Vec<usize>,
}

/// The groups that have states, each after its number of edges.
pub struct Arrivals(Vec<(usize, Group)>);

impl Arrivals {
    pub fn new(chain: &Chain) -> Self {
        let mut counts = vec![0; chain.states()];
        chain.targets.iter().for_each(|&target| counts[target as usize] += 1);
        let group_of = |state: usize| usize::min(counts[state], MOST_GROUPED + 1);
        let mut groups = <[Group; MOST_GROUPED + 2]>::default();
        // Where the next edge to each state goes.
        let mut places = vec![0; chain.states()];
        for state in (0..chain.states()).filter(|&state| counts[state] > 0) {
            let group = &mut groups[group_of(state)];
            places[state] = group.sources.len();
            group.states.push(state as u32);
            group.sources.resize(places[state] + counts[state], 0);
            group.ends.extend((counts[state] > MOST_GROUPED).then_some(group.sources.len()));
        }
        groups.iter_mut().for_each(|group| group.chances = vec![0.0; group.sources.len()]);
        for source in 0..chain.states() {
            for (target, chance) in chain.along(chain.edges_of(source)) {
                let (group, place) = (&mut groups[group_of(target)], places[target]);
                (group.sources[place], group.chances[place]) = (source as u32, chance);
                places[target] += 1;
            }
        }
        Self(groups.into_iter().enumerate().filter(|(_, group)| !group.states.is_empty()).collect())
    }

    /// Writes to `tomorrow` the chance that comes from `today` to each of `states` that has an edge to it.
    pub fn carry(&self, states: &Range<usize>, today: &[f64], tomorrow: &mut [f64]) {
        type Carry = fn(&Group, Range<usize>, &[f64], &mut [f64]);
        macro_rules! of_each_count {
            ($($edges:literal)*) => { [$(Group::carry::<$edges>,)* Group::carry_any] };
        }
        const CARRY: [Carry; MOST_GROUPED + 1] =
            of_each_count!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
        for (edges, group) in &self.0 {
            CARRY[edges - 1](group, group.places(states), today, tomorrow);
        }
    }
}

impl Group {
    fn places(&self, states: &Range<usize>) -> Range<usize> {
        let place = |edge: usize| self.states.partition_point(|&state| (state as usize) < edge);
        place(states.start)..place(states.end)
    }

    fn carry<const EDGES: usize>(&self, places: Range<usize>, today: &[f64], tomorrow: &mut [f64]) {
        /// The states of a turn of the loop.
        const ABREAST: usize = 4;
        let (states, last_states) = self.states[places.clone()].as_chunks::<ABREAST>();
        let sources = self.sources.as_chunks::<EDGES>().0[places.clone()].as_chunks::<ABREAST>();
        let chances = self.chances.as_chunks::<EDGES>().0[places].as_chunks::<ABREAST>();
        for ((states, sources), chances) in states.iter().zip(sources.0).zip(chances.0) {
            carry_each(states, sources, chances, today, tomorrow);
        }
        carry_each(last_states, sources.1, chances.1, today, tomorrow);
    }

    fn carry_any(&self, places: Range<usize>, today: &[f64], tomorrow: &mut [f64]) {
        let mut start = places.start.checked_sub(1).map_or(0, |before| self.ends[before]);
        for (&state, &end) in self.states[places.clone()].iter().zip(&self.ends[places]) {
            let edges = std::mem::replace(&mut start, end)..end;
            tomorrow[state as usize] =
                total(&self.sources[edges.clone()], &self.chances[edges], today);
        }
    }
}

#[inline(always)]
fn carry_each<const EDGES: usize>(
    states: &[u32],
    sources: &[[u32; EDGES]],
    chances: &[[f64; EDGES]],
    today: &[f64],
    tomorrow: &mut [f64],
) {
    for ((&state, sources), chances) in states.iter().zip(sources).zip(chances) {
        tomorrow[state as usize] = total(sources, chances, today);
    }
}

/// The chance that comes along some edges. Its parts do not wait for each other.
#[inline(always)]
fn total(sources: &[u32], chances: &[f64], today: &[f64]) -> f64 {
    let (sources, last_sources) = sources.as_chunks::<PART>();
    let (chances, last_chances) = chances.as_chunks::<PART>();
    let parts = sources.iter().zip(chances).map(|(sources, chances)| sum(sources, chances, today));
    parts.fold(sum(last_sources, last_chances, today), |all, part| all + part)
}

#[inline(always)]
fn sum(sources: &[u32], chances: &[f64], today: &[f64]) -> f64 {
    sources.iter().zip(chances).map(|(&source, chance)| chance * today[source as usize]).sum()
}
