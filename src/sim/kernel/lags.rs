//! [`Lags`]: what a history held some days ago, looked up again in place of being kept in a window.
//!
//! A window takes in its value on every day. Over hundreds of assets that is most of a quiet day's
//! work, though only a busy day reads the result.

use super::graph::{Builder, Copier, Graph, Id, Term};
use super::window::Reduce;

/// Each length takes a copier, which is as long as the graph.
const MOST_LENGTHS: usize = 8;

pub struct Lags<'a> {
    from: &'a Graph,
    to: &'a Builder,
    /// For each value, whether it follows from today's number alone.
    is_of_the_day: Vec<bool>,
    /// For each length of a lag, a copier for the day so many days ago.
    earlier: Vec<(u32, Copier<'a>)>,
}

impl<'a> Lags<'a> {
    /// `None` if the graph has no quiet day.
    pub fn new(from: &'a Graph, to: &'a Builder) -> Option<Self> {
        from.quiet.as_ref()?;
        let mut is_of_the_day: Vec<bool> = Vec::with_capacity(from.len());
        for id in from.ids() {
            let is_plain = from.is_daily(id) && !matches!(from.term(id), Term::Window(..));
            is_of_the_day.push(is_plain && from.operands(id).all(|own| is_of_the_day[own.index()]));
        }
        Some(Self { from, to, is_of_the_day, earlier: Vec::new() })
    }

    /// The value of `id` in the new graph, if it is such a lag. `copier` gives a new one for that graph.
    pub fn look_back(&mut self, id: Id, copier: impl FnOnce() -> Copier<'a>) -> Option<Id> {
        let Term::Window(window, input) = self.from.term(id) else { return None };
        if window.reduce != Reduce::Lag
            || !self.from.is_daily(id)
            || !self.is_of_the_day[input.index()]
        {
            return None;
        }
        let (g, days) = (self.to, window.days);
        let then = g.subtract(g.day(), f64::from(days));
        let is_new = self.earlier.iter().all(|(known, _)| *known != days);
        if is_new && self.earlier.len() < MOST_LENGTHS {
            let mut earlier = copier();
            earlier.bind_day(then);
            self.earlier.push((days, earlier));
        }
        let (_, earlier) = self.earlier.iter_mut().find(|(known, _)| *known == days)?;
        let has_filled = g.at_most(window.first_day(self.from.warm_up) as f64, then);
        Some(g.select(has_filled, earlier.copy(input), f64::NAN))
    }
}
