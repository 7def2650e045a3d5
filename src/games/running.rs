//! A state that follows from its own last value, as a sum or a price does.

use crate::sim::kernel::{Builder, Id, Range, State};

/// A state that `next` takes from day to day: its `value` is the morning's, its `next` the evening's.
pub fn running(g: &Builder, initial: f64, bounds: Range, next: impl FnOnce(Id) -> Id) -> State {
    let state = g.state(initial, bounds);
    let next = next(state.value);
    g.set(state, next);
    State { next, ..state }
}
