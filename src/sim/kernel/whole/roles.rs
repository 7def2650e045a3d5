//! [`Roles`]: what each state of a day in whole numbers is to its run.

use super::bounds::{Kept, Meaning};
use super::placed::Placed;
use crate::sim::kernel::graph::{Graph, Id, Term};
use crate::sim::kernel::op::Op;

/// States go by their numbers among those that are kept.
pub struct Roles {
    pub meanings: Vec<Meaning>,
    /// A memory is a state that no result reads, so it matters only in the runs that go on.
    pub is_memory: Vec<bool>,
    pub live: usize,
}

impl Roles {
    pub fn new(kept: &[Kept], finals: &[Placed], live: usize) -> Self {
        let is_memory = |state| state != live && finals.iter().all(|last| last.column != state);
        Self {
            meanings: kept.iter().map(|kept| kept.meaning).collect(),
            is_memory: (0..kept.len()).map(is_memory).collect(),
            live,
        }
    }

    pub fn is_remembered_number(&self, state: usize) -> bool {
        self.is_memory[state] && self.meanings[state] == Meaning::Number
    }

    /// The masks of a day that are plainly known in a run that is still live in the evening, and
    /// whether each holds.
    pub fn masks_of_going_on(&self, graph: &Graph) -> Vec<(Id, bool)> {
        let live = graph.states[self.live];
        let (mut known, mut open) = (Vec::new(), vec![(live.value, true), (live.next, true)]);
        while let Some((mask, holds)) = open.pop() {
            if graph.value(mask).is_some() || known.contains(&(mask, holds)) {
                continue;
            }
            known.push((mask, holds));
            match (graph.term(mask), holds) {
                (Term::Apply(Op::And, [a, b, _]), true)
                | (Term::Apply(Op::Or, [a, b, _]), false) => {
                    open.extend([(a, holds), (b, holds)]);
                }
                (Term::Apply(Op::AndNot, [a, b, _]), true) => open.extend([(a, false), (b, true)]),
                (Term::Apply(Op::Not, [a, ..]), _) => open.push((a, !holds)),
                _ => {}
            }
        }
        known
    }
}
