//! [`Morning`]: a day simplified by what is known of its runs, and what is then known in the evening.

use super::bounds::{Bounded, Meaning};
use super::roles::Roles;
use crate::sim::kernel::graph::{Builder, Copier, Graph, Id, State, Term};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::range::Range;

/// What is known of a state on some mornings.
#[derive(Clone, Copy)]
pub struct Fact {
    pub range: Range,
    pub is_never_zero: bool,
}

impl Fact {
    pub fn of(range: Range) -> Self {
        Self { range, is_never_zero: false }
    }

    /// The same for a whole number that is not 0.
    pub fn without_zero(Range { low, high, .. }: Range) -> Self {
        let [low, high] =
            [if low == 0.0 { 1.0 } else { low }, if high == 0.0 { -1.0 } else { high }];
        Self { range: Range::whole(low, high), is_never_zero: true }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    All,
    /// Those that are still live in the evening.
    GoingOn,
    /// Those that have ended before the morning.
    Over,
}

/// What a copy of the day may take for granted.
pub struct Morning<'a> {
    /// One for each state.
    pub facts: &'a [Fact],
    pub runs: Runs,
    /// The first and the last that it may be.
    pub days: [f64; 2],
}

impl<'a> Morning<'a> {
    /// Any from that of day 2 on.
    pub fn later(facts: &'a [Fact], runs: Runs) -> Self {
        Self { facts, runs, days: [2.0, f64::INFINITY] }
    }

    /// The graph and the stops of `day`, simplified. States and inputs keep their numbers.
    pub fn copy(&self, day: &Bounded, roles: &Roles) -> (Graph, Id) {
        let (from, g) = (&day.graph, Builder::like(&day.graph));
        from.inputs.iter().for_each(|input| _ = g.input(input));
        let apply = |g: &Builder, op, inputs @ [a, b, _]: [Id; 3]| {
            let is_apart = |state, zero| {
                matches!(g.term(state), Term::State(state) if self.facts[state].is_never_zero)
                    && g.value(zero) == Some(0.0)
            };
            match op {
                Op::Equal | Op::Unequal if is_apart(a, b) || is_apart(b, a) => {
                    g.mask(op == Op::Unequal).0
                }
                // All tests of its sign then come to one comparison.
                Op::Less if is_apart(b, a) => g.at_most(a, b).0,
                Op::AtMost if is_apart(a, b) => g.less(a, b).0,
                _ => g.apply(op, &inputs),
            }
        };
        let mut copier = Copier::new(from, &g);
        copier.apply = &apply;
        copier.keeps_assumptions = self.runs != Runs::Over;
        copier.bind_day(g.assume(g.day(), self.days[0], self.days[1]));
        let states = Vec::from_iter(from.states.iter().zip(self.facts).map(|(old, fact)| {
            let new = g.state_in(old.initial, old.bounds, fact.range);
            copier.bind_state(old.index, new.value);
            new
        }));
        let known = match self.runs {
            Runs::All => Vec::new(),
            Runs::GoingOn => roles.masks_of_going_on(from),
            Runs::Over => vec![(from.states[roles.live].value, false)],
        };
        known.into_iter().for_each(|(mask, holds)| copier.bind(mask, g.mask(holds).0));
        from.states.iter().zip(states).for_each(|(old, new)| g.set(new, copier.copy(old.next)));
        let stops = copier.copy(day.stops);
        (g.take(), stops)
    }

    /// What is known of each state after such a `day`.
    pub fn evening(&self, day: &Bounded, roles: &Roles) -> Vec<Fact> {
        let (graph, _) = self.copy(day, roles);
        let is_never_zero = self.never_zero(&graph);
        let fact = |(state, meaning): (&State, &Meaning)| match meaning {
            Meaning::Number => Fact {
                range: graph.range(state.next),
                is_never_zero: is_never_zero[state.next.index()],
            },
            Meaning::Mask | Meaning::Count => Fact::of(Range::ANY),
        };
        graph.states.iter().zip(&roles.meanings).map(fact).collect()
    }

    /// For each value of a copy, whether it is known not to be 0. A range cannot say that of a
    /// bet's result, which lies on both sides.
    fn never_zero(&self, graph: &Graph) -> Vec<bool> {
        let mut known = Vec::<bool>::with_capacity(graph.len());
        for id in graph.ids() {
            let (is, fits) = (|id: Id| known[id.index()], |id| graph.range(id).fits(53));
            let is_product = |a, b| fits(a) && fits(b) && is(a) && is(b);
            let Range { low, high, .. } = graph.range(id);
            let follows = match graph.term(id) {
                Term::State(state) => self.facts[state].is_never_zero,
                Term::Assume(value, _) | Term::Apply(Op::Negate, [value, ..]) => is(value),
                Term::Apply(Op::Select, [_, then, otherwise]) => is(then) && is(otherwise),
                Term::Apply(Op::Multiply, [a, b, _]) => is_product(a, b),
                Term::Apply(Op::Add, [value, zero, _]) => is(value) && graph.range(zero).is_zero(),
                // What a whole number has gained.
                Term::Apply(Op::Subtract, [sum, before, _]) if fits(sum) && fits(before) => {
                    match graph.term(sum) {
                        Term::Apply(Op::MulAdd, [a, b, c]) => c == before && is_product(a, b),
                        _ => false,
                    }
                }
                _ => false,
            };
            known.push(follows || low > 0.0 || high < 0.0);
        }
        known
    }
}
