//! [`DayTurns`]: a day that takes several decisions, and the luck of each.

use super::distribution::Distribution;
use crate::base::limits;
use crate::base::luck::{self, Key};
use crate::sim::kernel::{Builder, Id, Mask, Op, Range};

/// In a game that has these, the graph is one turn and not one day. Its day is that of the turn, and it
/// has no window. All of these are of the states.
#[derive(Clone, Copy)]
pub struct DayTurns {
    /// The number of the next turn within its day, from 1.
    pub number: Id,
    /// Whether the strategy decides it, as it always does the first.
    pub is_asked: Mask,
}

impl DayTurns {
    /// Whether a day has begun and is not over.
    pub fn is_under_way(self, g: &Builder) -> Mask {
        g.less(1.0, self.number)
    }
}

/// The words of one turn. Each depends on the run, the day, the turn and a name, so that rivals which
/// took different numbers of turns meet the same luck again on the next day.
#[derive(Clone, Copy)]
pub struct TurnLuck {
    seed: Id,
    place: Id,
}

impl TurnLuck {
    /// Of a run's seed and of a name's hash, so that their sum is below 2^52.
    const BITS: u32 = 51;

    /// The luck of `owner` on this `turn` of that `day`. It adds a state, which keeps the run's seed.
    pub fn new(g: &Builder, owner: &'static str, day: Id, turn: Id) -> Self {
        let part = |name: &'static str, bits: u32| {
            let key = move |seed| Key::of_event(seed, &format!("{owner} {name}"));
            Distribution::Integer { low: 0, count: 1 << bits }.outcome(g, key)
        };
        let low_bits = Self::BITS - 32;
        let drawn =
            g.add(g.multiply(part("high", 32), f64::from(1 << low_bits)), part("low", low_bits));
        let kept = g.state(-1.0, Range::whole(-1.0, (1u64 << Self::BITS) as f64));
        let seed = g.select(g.less(kept.value, 0.0), drawn, kept.value);
        g.set(kept, seed);
        Self { seed, place: g.add(g.multiply(day, f64::from(limits::TURNS + 1)), turn) }
    }

    /// The word of whatever has that `name`.
    pub fn word(self, g: &Builder, name: &str) -> Id {
        let hash = luck::fnv1a(name) % (1 << Self::BITS);
        g.apply(Op::Word, &[g.add(self.seed, hash as f64), self.place])
    }
}
