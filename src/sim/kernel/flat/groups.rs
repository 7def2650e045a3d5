//! Finding the values of a graph that are made alike, and so can be worked out together.

use rustc_hash::FxHashMap;

use crate::sim::kernel::graph::{Graph, Id, Term};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::window::Window;

/// The times at which values are worked out.
#[derive(Clone, Copy)]
pub enum Phase {
    /// Once for each day, played or not: the windows that depend on the day alone, and whether it is busy.
    Morning,
    Day,
    QuietDay,
    /// For the outputs that are not states.
    Refresh,
}

/// A set of [`Phase`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Phases(u8);

impl Phases {
    fn of(phase: Phase) -> Self {
        Self(1 << phase as u8)
    }

    pub fn has(self, phase: Phase) -> bool {
        self.0 & Self::of(phase).0 != 0
    }

    fn add(&mut self, others: Self) {
        self.0 |= others.0;
    }
}

/// Values that one operation makes from the members of the same earlier groups.
pub struct Groups {
    /// Those of each group in a row. A group comes after all that it reads.
    members: Vec<Id>,
    /// Where each group ends among them, and when it is needed.
    ends: Vec<(usize, Phases)>,
}

/// What the members of a group have in common, beside their phases and the groups of their operands.
#[derive(PartialEq, Eq, Hash)]
enum Kind {
    Apply(Op),
    Window(Window),
    Lookup,
    /// It is made in a way of its own.
    Only(Id),
}

/// These stand for the group of a value that no task makes.
const CONSTANT: u32 = u32::MAX;
const GIVEN: u32 = u32::MAX - 1;

impl Groups {
    /// The groups of the values that are `needed`, by `outputs` or on the way from day to day.
    pub fn new(graph: &Graph, needed: &[bool], outputs: &[Id]) -> Self {
        let phases = phases(graph, needed, outputs);
        let (mut group_of, mut made) = (vec![GIVEN; graph.len()], Vec::new());
        let (mut known, mut ends) = (FxHashMap::default(), Vec::new());
        for id in graph.ids().filter(|id| needed[id.index()]) {
            let (kind, inputs) = match graph.term(id) {
                Term::Apply(op, inputs) => (Kind::Apply(op), inputs),
                Term::Window(window, input) => (Kind::Window(window), [input; 3]),
                Term::Lookup(_, index) => (Kind::Lookup, [index; 3]),
                Term::Pick(..) | Term::Ranking(_) | Term::Random(_) => (Kind::Only(id), [id; 3]),
                Term::Assume(source, _) | Term::Rank(source, _) => {
                    group_of[id.index()] = group_of[source.index()];
                    continue;
                }
                Term::Constant(_) => {
                    group_of[id.index()] = CONSTANT;
                    continue;
                }
                Term::Day | Term::Run | Term::State(_) | Term::Parameter(_) | Term::Input(_) => {
                    continue;
                }
            };
            let when = phases[id.index()];
            let likeness = (kind, when, inputs.map(|input| group_of[input.index()]));
            let group = *known.entry(likeness).or_insert_with(|| {
                ends.push((0, when));
                ends.len() as u32 - 1
            });
            group_of[id.index()] = group;
            ends[group as usize].0 += 1;
            made.push(id);
        }
        // A counting sort, in which each count becomes its group's start and then its end.
        let mut start = 0;
        for (count, _) in &mut ends {
            start += std::mem::replace(count, start);
        }
        let mut members = made.clone();
        for id in made {
            let (next, _) = &mut ends[group_of[id.index()] as usize];
            members[*next] = id;
            *next += 1;
        }
        Self { members, ends }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Id], Phases)> {
        let starts = std::iter::once(0).chain(self.ends.iter().map(|&(end, _)| end));
        starts.zip(&self.ends).map(|(start, &(end, when))| (&self.members[start..end], when))
    }
}

/// For each value, when it has to be worked out.
fn phases(graph: &Graph, needed: &[bool], outputs: &[Id]) -> Vec<Phases> {
    let mut phases = vec![Phases::default(); graph.len()];
    let mut want = |id: Id, phase| phases[id.index()].add(Phases::of(phase));
    outputs.iter().for_each(|&output| want(output, Phase::Refresh));
    for state in graph.needed_states(needed) {
        want(state.next, Phase::Day);
        if let Some(quiet) = &graph.quiet {
            want(quiet.next[state.index], Phase::QuietDay);
            want(quiet.is_busy.0, Phase::Morning);
        }
    }
    for id in graph.ids().rev().filter(|id| needed[id.index()]) {
        let own = &mut phases[id.index()];
        // A window takes in each day, whether or not anything reads it then.
        match graph.term(id) {
            Term::Window(..) if graph.is_daily(id) => own.add(Phases::of(Phase::Morning)),
            Term::Window(..) => {
                own.add(Phases::of(Phase::Day));
                own.add(Phases::of(Phase::QuietDay));
            }
            _ => {}
        }
        // What the morning works out holds all day.
        if own.has(Phase::Morning) {
            *own = Phases::of(Phase::Morning);
        }
        let own = *own;
        graph.operands(id).for_each(|operand| phases[operand.index()].add(own));
    }
    phases
}
