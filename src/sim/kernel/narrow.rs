//! What the values of a day may be, once more is known of what they are made from.

use super::graph::{Builder, Copier, Graph, Id, Term};
use super::range::Range;

/// Some values, in a graph of their own whose only unknowns are states.
pub struct Narrowed {
    pub graph: Graph,
    pub values: Vec<Id>,
}

impl Narrowed {
    /// `values` of `from`, where each unknown keeps within the range that is `given` for it, if any.
    pub fn new(from: &Graph, values: &[Id], given: impl Fn(Id) -> Option<Range>) -> Self {
        let g = Builder::like(from);
        let mut copier = Copier::new(from, &g);
        for unknown in unknowns(from, values) {
            let range = given(unknown).unwrap_or(from.range(unknown));
            copier.bind(unknown, g.state_in(0.0, Range::ANY, range).value);
        }
        let values = values.iter().map(|&value| copier.copy(value)).collect();
        Self { graph: g.take(), values }
    }

    /// That of the value at this `place`.
    pub fn range(&self, place: usize) -> Range {
        self.graph.range(self.values[place])
    }
}

/// What `values` read today. A window is one of these, since it also holds other days.
pub fn unknowns(graph: &Graph, values: &[Id]) -> Vec<Id> {
    let needed = graph.needed(values.iter().copied(), false);
    let is_unknown = |&id: &Id| {
        needed[id.index()]
            && matches!(
                graph.term(id),
                Term::State(_) | Term::Parameter(_) | Term::Input(_) | Term::Window(..) | Term::Day
            )
    };
    graph.ids().filter(is_unknown).collect()
}
