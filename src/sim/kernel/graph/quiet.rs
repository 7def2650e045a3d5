//! Finding the [`QuietDay`]: the little that is left of a day on which nothing seldom happens. A portfolio of
//! hundreds of assets that trades once a month is only valued on the other days.

use super::{Builder, Copier, Graph, Id, Mask, QuietDay, Term};
use crate::sim::kernel::range::Range;

impl Builder {
    /// Says that `mask` seldom holds. No result depends on whether that is true.
    pub fn seldom(&self, mask: Mask) {
        self.graph_mut().seldom.push(mask);
    }

    /// Works out the quiet day of a finished graph, as far as its `outputs` need it. There is none
    /// unless something seldom depends on the day alone.
    pub fn add_quiet_day(&self, outputs: &[Id]) {
        let mut seldom = self.graph().seldom.clone();
        seldom.retain(|mask| self.is_daily(mask.0) && self.value(mask.0).is_none());
        if seldom.is_empty() {
            return;
        }
        let (quiet, kept) = without(&self.graph(), &seldom, outputs);
        let mut copier = Copier::new(&quiet, self);
        kept.iter().enumerate().for_each(|(state, &id)| copier.bind_state(state, id));
        let mut next = Vec::from_iter(self.graph().states.iter().map(|state| state.next));
        for (&id, state) in kept.iter().zip(&quiet.states) {
            if let Term::State(index) = self.term(id) {
                next[index] = copier.copy(state.next);
            }
        }
        let is_busy = seldom.into_iter().fold(self.mask(false), |any, mask| self.or(any, mask));
        self.set_quiet_day(QuietDay { is_busy, next });
    }

    pub(in crate::sim::kernel) fn set_quiet_day(&self, quiet: QuietDay) {
        self.graph_mut().quiet = Some(quiet);
    }
}

/// What `outputs` need of the `whole` day if nothing `seldom` holds, and the value of the whole that
/// each state of that stands for. A window is such a state too, since it has one past, whichever kind
/// of day adds to it.
fn without(whole: &Graph, seldom: &[Mask], outputs: &[Id]) -> (Graph, Vec<Id>) {
    let (g, needed) = (Builder::like(whole), whole.needed(outputs.iter().copied(), true));
    let is_kept = |&id: &Id| {
        needed[id.index()] && matches!(whole.term(id), Term::State(_) | Term::Window(..))
    };
    let kept = Vec::from_iter(whole.ids().filter(is_kept));
    let states =
        Vec::from_iter(kept.iter().map(|&id| g.state_in(0.0, Range::ANY, whole.range(id))));
    let mut copier = Copier::new(whole, &g);
    kept.iter().zip(&states).for_each(|(&id, state)| copier.bind(id, state.value));
    seldom.iter().for_each(|mask| copier.bind(mask.0, g.mask(false).0));
    for (&id, state) in kept.iter().zip(states) {
        if let Term::State(index) = whole.term(id) {
            g.set(state, copier.copy(whole.states[index].next));
        }
    }
    (g.take(), kept)
}
