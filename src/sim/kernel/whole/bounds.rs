//! [`Bounded`]: a day whose states are taken to be whole numbers within limits.
//!
//! The proof is by induction over the days. If every state is in its range in the morning, each is
//! there in the evening too: either because it cannot get further within the day limit, or because
//! the kernel checks it.

use std::cell::Cell;

use super::task::Task;
use crate::sim::kernel::graph::{Builder, Copier, Graph, Id, Mask, State, Term};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::range::Range;

/// A state's range tightens those of the states that follow it, as cash does the peak's and then
/// the drawdown's. Longer chains are checked, and not proved.
const MOST_ROUNDS: usize = 4;

/// What the bits of a state stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Number,
    Mask,
    /// The integer of an [`Op::Count`].
    Count,
}

/// A state of the original graph.
#[derive(Clone, Copy)]
pub struct Kept {
    pub state: State,
    pub meaning: Meaning,
    /// The size that a number is taken to stay within.
    pub limit: f64,
}

pub struct Bounded {
    /// Its state `n` is the `n`th of those kept, and is simplified by its range.
    pub graph: Graph,
    /// The mask of the runs that cannot go on in whole numbers for another reason.
    pub stops: Id,
    /// For each state, its least and its greatest value, where that has to be checked.
    pub checks: Vec<[Option<f64>; 2]>,
}

impl Bounded {
    /// `None` if a state does not even start as a whole number within its limit.
    pub fn new(task: &Task, kept: &[Kept]) -> Option<Self> {
        let from = task.graph;
        let mut ranges: Vec<Range> =
            kept.iter().map(|kept| assumed(from, kept)).collect::<Option<_>>()?;
        for round in 1.. {
            let (graph, stops) = copied(task, kept, &ranges);
            let (mut checks, mut tighter) = (Vec::new(), ranges.clone());
            for ((kept, state), range) in kept.iter().zip(&graph.states).zip(&mut tighter) {
                if kept.meaning != Meaning::Number {
                    checks.push([None; 2]);
                    continue;
                }
                let known = from.range(kept.state.value);
                let Span { low, high } =
                    reach(&graph, state, task.most_steps()).within(Span::of(known));
                checks.push([
                    (low < range.low).then_some(range.low),
                    (high > range.high).then_some(range.high),
                ]);
                (range.low, range.high) = (range.low.max(low.ceil()), range.high.min(high.floor()));
            }
            if tighter == ranges || round == MOST_ROUNDS {
                return Some(Self { graph, stops, checks });
            }
            ranges = tighter;
        }
        unreachable!("the rounds are limited")
    }

    pub fn reads_day(&self) -> bool {
        let graph = &self.graph;
        let is_read =
            graph.needed(graph.states.iter().map(|state| state.next).chain([self.stops]), false);
        graph.ids().any(|id| is_read[id.index()] && graph.term(id) == Term::Day)
    }

    /// The states whose size bears on that of `value`.
    pub fn sources_of(&self, value: Id) -> impl Iterator<Item = &State> {
        let graph = &self.graph;
        let mut is_read = vec![false; graph.len()];
        is_read[value.index()] = true;
        for id in graph.ids().rev() {
            let skipped = usize::from(matches!(graph.term(id), Term::Apply(Op::Select, _)));
            if is_read[id.index()] {
                graph
                    .operands(id)
                    .skip(skipped)
                    .for_each(|operand| is_read[operand.index()] = true);
            }
        }
        graph.states.iter().filter(move |state| is_read[state.value.index()])
    }
}

fn assumed(from: &Graph, &Kept { state, meaning, limit }: &Kept) -> Option<Range> {
    if meaning != Meaning::Number {
        return Some(Range::ANY);
    }
    let limits = Range { has_negative_zero: true, ..Range::whole(-limit, limit) };
    let range = from.range(state.value).within(limits);
    (range.union(Range::of(state.initial)) == range).then_some(range)
}

/// The day of the `kept` states, given their `ranges`. All other states never change.
fn copied(task: &Task, kept: &[Kept], ranges: &[Range]) -> (Graph, Id) {
    let (from, g) = (task.graph, Builder::like(task.graph));
    // A count that is divided by is taken not to be 0, and a run in which it is stops.
    let divides_by_zero = Cell::new(g.mask(false));
    let apply = |g: &Builder, op, [a, mut b, c]: [Id; 3]| {
        let Range { low, high, .. } = g.range(b);
        if op == Op::Divide && g.range(b).fits(31) && low == 0.0 && high > 1.0 {
            divides_by_zero.set(g.or(divides_by_zero.get(), g.less(b, 1.0)));
            b = g.assume(b, 1.0, high);
        }
        g.apply(op, &[a, b, c])
    };
    let mut copier = Copier::new(from, &g);
    copier.apply = &apply;
    for state in &from.states {
        copier.bind_state(state.index, g.constant(state.initial));
    }
    let mut states = Vec::new();
    for (Kept { state, .. }, &range) in kept.iter().zip(ranges) {
        let new = g.state_in(state.initial, state.bounds, range);
        copier.bind_state(state.index, new.value);
        states.push((new, state.next));
    }
    states.into_iter().for_each(|(state, next)| g.set(state, copier.copy(next)));
    let [stops, live] = [task.stops, Mask(task.live)].map(|mask| copier.copy_mask(mask));
    let stops = g.or(stops, g.and(live, divides_by_zero.get()));
    (g.take(), stops.0)
}

/// The numbers from `low` to `high`, which may be none.
#[derive(Clone, Copy)]
struct Span {
    low: f64,
    high: f64,
}

impl Span {
    const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    fn at(number: f64) -> Self {
        Self { low: number, high: number }
    }

    fn of(Range { low, high, .. }: Range) -> Self {
        Self { low, high }
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    fn plus(self, other: Self) -> Self {
        match self.low > self.high {
            true => self,
            false => Self { low: self.low + other.low, high: self.high + other.high },
        }
    }
}

/// A value that is either one of `fresh`, or a state's own plus one of `drift`.
#[derive(Clone, Copy)]
struct Course {
    fresh: Span,
    drift: Span,
}

/// All that `state` can become within so many `steps`.
fn reach(graph: &Graph, state: &State, steps: f64) -> Span {
    let start = Span::at(state.initial);
    let in_a_day = Span::of(graph.range(state.next)).union(start);
    let Some(Course { fresh, drift }) = course(graph, state) else { return in_a_day };
    let Span { low, high } = drift.union(Span::at(0.0));
    fresh.union(start).plus(Span { low: low * steps, high: high * steps }).within(in_a_day)
}

/// That of the state's next value, if this is made by adding to the state and choosing.
fn course(graph: &Graph, state: &State) -> Option<Course> {
    let mut courses: Vec<Option<Course>> = Vec::with_capacity(graph.len());
    for id in graph.ids().take_while(|&id| id <= state.next) {
        let of = |id: Id| courses[id.index()];
        let range_of = |op, a, b| Range::of_result(op, [a, b, b].map(|id| graph.range(id)));
        let moved = |from: Id, by: Range| {
            let (Course { fresh, drift }, by) = (of(from)?, Span::of(by));
            let is_finite = by.low.is_finite() && by.high.is_finite();
            is_finite.then(|| Course { fresh: fresh.plus(by), drift: drift.plus(by) })
        };
        let either = |a: Id, b: Id| {
            of(a).or(of(b))?;
            let apart = |id| Course { fresh: Span::of(graph.range(id)), drift: Span::EMPTY };
            let [a, b] = [a, b].map(|id| of(id).unwrap_or(apart(id)));
            Some(Course { fresh: a.fresh.union(b.fresh), drift: a.drift.union(b.drift) })
        };
        courses.push(match graph.term(id) {
            _ if id == state.value => Some(Course { fresh: Span::EMPTY, drift: Span::at(0.0) })
                .filter(|_| graph.value(id).is_none()),
            Term::Assume(value, _) => of(value),
            Term::Apply(Op::Add, [a, b, _]) => {
                moved(a, graph.range(b)).or_else(|| moved(b, graph.range(a)))
            }
            Term::Apply(Op::Subtract, [a, b, _]) if of(a).is_some() => {
                moved(a, range_of(Op::Negate, b, b))
            }
            Term::Apply(Op::MulAdd, [a, b, c]) => moved(c, range_of(Op::Multiply, a, b)),
            Term::Apply(Op::Select, [_, a, b]) | Term::Apply(Op::Min | Op::Max, [a, b, _]) => {
                either(a, b)
            }
            _ => None,
        });
    }
    courses[state.next.index()]
}
