//! Finding the [`QuietDay`]: the little that is left of a day on which nothing seldom happens. A portfolio of
//! hundreds of assets that trades once a month is only valued on the other days.

use super::{Builder, Copier, Id, Mask, QuietDay, Term};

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
        let whole = self.graph().clone();
        let (needed, mut copier) =
            (whole.needed(outputs.iter().copied(), true), Copier::new(&whole, self));
        // A window has one past, whichever kind of day adds to it.
        let is_kept = |&id: &Id| matches!(whole.term(id), Term::State(_) | Term::Window(..));
        whole.ids().filter(is_kept).for_each(|id| copier.bind(id, id));
        seldom.iter().for_each(|mask| copier.bind(mask.0, self.mask(false).0));
        let next = whole.states.iter().map(|state| match needed[state.value.index()] {
            true => copier.copy(state.next),
            false => state.next,
        });
        let next = next.collect();
        let is_busy = seldom.into_iter().fold(self.mask(false), |any, mask| self.or(any, mask));
        self.set_quiet_day(QuietDay { is_busy, next });
    }

    pub(in crate::sim::kernel) fn set_quiet_day(&self, quiet: QuietDay) {
        self.graph_mut().quiet = Some(quiet);
    }
}
