//! A model whose step is one turn of a day. Each lane is then on a day of its own.

use crate::base::luck::WORDS;
use crate::sim::game::{DayTurns, TurnLuck};
use crate::sim::kernel::{Builder, Copier, Graph, Id, Mask, Range, Term};

/// The states by which an engine steers such a model, or the outputs of a kernel that hold them.
#[derive(Clone, Copy)]
pub struct TurnControls<T> {
    /// Is set to the last day that a run may play for now.
    pub last_day: T,
    /// Is set to 1 for a step that has the orders of an outside player, and to 0 for one without.
    pub has_orders: T,
    /// The mask of the runs whose next turn needs no orders.
    pub goes_on_unasked: T,
    /// The day of the last step.
    pub day: T,
}

impl<T: Copy> TurnControls<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> TurnControls<U> {
        let Self { last_day, has_orders, goes_on_unasked, day } = self;
        let [last_day, has_orders, goes_on_unasked, day] =
            [last_day, has_orders, goes_on_unasked, day].map(&mut convert);
        TurnControls { last_day, has_orders, goes_on_unasked, day }
    }
}

/// Where a run stands before a step.
#[derive(Clone, Copy)]
pub struct TurnClock {
    pub day: Id,
    pub turns: DayTurns,
    /// Whether the engine lets it take its turn.
    pub is_due: Mask,
    last_day: Id,
    has_orders: Id,
}

impl TurnClock {
    /// `turns` are values of `g`. Only an outside player `needs_orders`.
    pub fn new(g: &Builder, day: Id, turns: DayTurns, needs_orders: bool) -> Self {
        let [last_day, has_orders] =
            [g.day_limit().into(), 0.0].map(|first| g.state(first, Range::ANY).value);
        let waits = g.and(g.mask(needs_orders), g.and(turns.is_asked, g.equal(has_orders, 0.0)));
        Self {
            day,
            turns,
            is_due: g.and(g.at_most(day, last_day), g.not(waits)),
            last_day,
            has_orders,
        }
    }

    /// Whether it is let to begin a day.
    pub fn begins_day(self, g: &Builder) -> Mask {
        g.and(self.is_due, g.not(self.turns.is_under_way(g)))
    }

    /// `goes_on_unasked` is what that control becomes.
    pub fn controls(self, g: &Builder, goes_on_unasked: Mask) -> TurnControls<Id> {
        let Self { last_day, has_orders, day, .. } = self;
        TurnControls {
            last_day,
            has_orders,
            goes_on_unasked: g.kept(0.0, goes_on_unasked.0),
            day: g.kept(0.0, day),
        }
    }

    /// Has the `copier` of a strategy's `graph` read this clock: `random()` is new on each turn, and a
    /// window moves on with the first turn of a day.
    pub fn bind_strategy(self, g: &Builder, graph: &Graph, copier: &mut Copier) {
        copier.bind_day(self.day);
        let luck =
            (graph.randoms > 0).then(|| TurnLuck::new(g, "strategy", self.day, self.turns.number));
        for id in graph.ids() {
            if let (Term::Random(call), Some(luck)) = (graph.term(id), luck) {
                copier.bind(id, g.divide(luck.word(g, &call.to_string()), WORDS));
            }
        }
        bind_windows(g, graph, copier, g.and(self.begins_day(g), g.at_most(1.0, g.day())));
    }
}

/// Has `copier` keep the windows of `graph` in states, which stand still unless `moves_on` holds.
/// A kernel's own windows move on in all runs at once.
pub fn bind_windows(g: &Builder, graph: &Graph, copier: &mut Copier, moves_on: Mask) {
    for id in graph.ids() {
        let Term::Window(window, input) = graph.term(id) else { continue };
        let states =
            Vec::from_iter((0..=window.remembered()).map(|_| g.state(f64::NAN, Range::ANY)));
        let mut next = Vec::from_iter(states.iter().map(|state| state.value));
        next[0] = window.step(g, copier.copy(input), &mut next[1..]);
        for (&state, next) in states.iter().zip(&mut next) {
            *next = g.select(moves_on, *next, state.value);
            g.set(state, *next);
        }
        copier.bind(id, next[0]);
    }
}
