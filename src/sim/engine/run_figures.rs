//! [`RunFigures`]: the statistics that sampling attaches to a model, to be kept for each run.

use crate::base::money::CEILING_CENTS;
use crate::sim::kernel::{Builder, Id, Op, Range};
use crate::sim::model::Flows;

/// What has been staked is set aside in multiples of this, since the total can pass 2^53.
pub const CARRY: f64 = (1u64 << 40) as f64;

/// Each is a state of the model's graph.
pub struct RunFigures {
    pub drawdown: Id,
    pub staked: Id,
    /// How many times [`CARRY`] has been set aside from `staked`, if that can outgrow an `f64`.
    pub staked_carry: Option<Id>,
    /// That has to be done on each day that has none of these bits.
    pub carry_mask: u32,
    /// The days on which an order was changed, in the bits of an integer.
    pub corrected: Id,
}

impl RunFigures {
    /// Adds the states to `g`, the graph of the `flows`.
    pub fn attach(g: &Builder, flows: &Flows) -> Self {
        let cents = |next: &dyn Fn(Id) -> Id| {
            let state = g.state_in(0.0, Range::ANY, Range::whole(0.0, f64::MAX));
            g.set(state, next(state.value));
            state.value
        };
        let corrected = g.state(0.0, Range::ANY);
        g.set(corrected, g.apply(Op::Count, &[corrected.value, flows.corrected.0]));
        // The days whose stakes, with what an earlier carry has left, still add up exactly.
        let most_staked = g.range(flows.staked).high.clamp(1.0, CEILING_CENTS as f64);
        let exact_days = (((1u64 << 53) as f64 - CARRY) / most_staked) as u32;
        Self {
            drawdown: cents(&|most| g.max(most, g.subtract(flows.peak, flows.worth))),
            staked: cents(&|sum| g.add(sum, flows.staked)),
            staked_carry: (exact_days < g.day_limit()).then(|| cents(&|same| same)),
            carry_mask: (1 << exact_days.ilog2()) - 1,
            corrected: corrected.value,
        }
    }
}
