//! A simpler day for all days but the first.
//!
//! A memory starts at 0, which says that nothing has been staked or won yet, and often never comes
//! back to it. Then no later day has to ask whether a bet is placed, or whether the last one was a
//! push. That is a quarter of a martingale's day.
//!
//! A memory is here any state that no result reads. It matters only in the runs that go on.

use super::bounds::{Bounded, Meaning};
use crate::sim::kernel::graph::{Builder, Copier, Graph, Id, State, Term};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::range::Range;

/// What a state is to the runs, by its number.
pub struct Roles {
    pub meanings: Vec<Meaning>,
    pub is_memory: Vec<bool>,
    pub live: usize,
}

/// What is known of a state on some mornings.
#[derive(Clone, Copy)]
struct Fact {
    range: Range,
    is_never_zero: bool,
}

impl Fact {
    fn of(range: Range) -> Self {
        Self { range, is_never_zero: false }
    }

    /// The same for a whole number that is not 0.
    fn without_zero(Range { low, high, .. }: Range) -> Self {
        let [low, high] =
            [if low == 0.0 { 1.0 } else { low }, if high == 0.0 { -1.0 } else { high }];
        Self { range: Range::whole(low, high), is_never_zero: true }
    }
}

/// The day of `any_day` from day 2 on. Once a run is over, its results stand still in it whatever
/// the memories hold. `None` if nothing can be gained, or if that is not plain to see.
pub fn later_days(any_day: &Bounded, roles: &Roles) -> Option<Bounded> {
    let graph = &any_day.graph;
    let reads_day = graph.ids().any(|id| graph.term(id) == Term::Day);
    if graph.day_limit < 2 || !(reads_day || roles.is_memory.contains(&true)) {
        return None;
    }
    let facts = lasting_facts(any_day, roles);
    let (graph, stops) = Morning::later(&facts, Runs::All).copy(any_day, roles);
    let later = Bounded { graph, stops, checks: any_day.checks.clone() };
    ignores_memories_once_over(&later, roles).then_some(later)
}

/// What holds on each morning after day 1. A memory that is not 0 then is guessed never to be, and
/// guesses are dropped until a day keeps all that are left.
fn lasting_facts(any_day: &Bounded, roles: &Roles) -> Vec<Fact> {
    let (graph, first) = (&any_day.graph, after_day_one(any_day, roles));
    let always = Vec::from_iter(graph.states.iter().map(|state| graph.range(state.value)));
    let is_narrowed =
        |state: usize| roles.is_memory[state] && roles.meanings[state] == Meaning::Number;
    let mut guesses = Vec::from_iter(always.iter().enumerate().map(|(state, &range)| {
        match is_narrowed(state) && first[state].is_never_zero {
            true => Fact::without_zero(range),
            false => Fact::of(range),
        }
    }));
    loop {
        let evening = Morning::later(&guesses, Runs::GoingOn).evening(any_day, roles);
        let is_wrong =
            |&state: &usize| guesses[state].is_never_zero && !evening[state].is_never_zero;
        let wrong = Vec::from_iter((0..guesses.len()).filter(is_wrong));
        if wrong.is_empty() {
            for state in (0..guesses.len()).filter(|&state| is_narrowed(state)) {
                let reached = first[state].range.union(evening[state].range);
                guesses[state].range = reached.within(guesses[state].range);
            }
            return guesses;
        }
        wrong.into_iter().for_each(|state| guesses[state] = Fact::of(always[state]));
    }
}

fn after_day_one(any_day: &Bounded, roles: &Roles) -> Vec<Fact> {
    let graph = &any_day.graph;
    let start = graph.states.iter().zip(&roles.meanings).map(|(state, meaning)| match meaning {
        Meaning::Number => Fact::of(Range::of(state.initial)),
        Meaning::Mask | Meaning::Count => Fact::of(Range::ANY),
    });
    (graph.first_day()..=1).fold(Vec::from_iter(start), |facts, day| {
        Morning { facts: &facts, runs: Runs::GoingOn, days: [day as f64; 2] }
            .evening(any_day, roles)
    })
}

fn ignores_memories_once_over(day: &Bounded, roles: &Roles) -> bool {
    let any_bits = Range::whole(i32::MIN.into(), i32::MAX.into());
    let facts = Vec::from_iter(day.graph.states.iter().map(|state| {
        let is_loose =
            roles.is_memory[state.index] && roles.meanings[state.index] == Meaning::Number;
        Fact::of(if is_loose { any_bits } else { day.graph.range(state.value) })
    }));
    let (over, stops) = Morning::later(&facts, Runs::Over).copy(day, roles);
    let (memories, others): (Vec<&State>, Vec<&State>) =
        over.states.iter().partition(|state| roles.is_memory[state.index]);
    let is_read = over.needed(others.iter().map(|state| state.next).chain([stops]), false);
    memories.iter().all(|state| !is_read[state.value.index()])
}

/// The masks of a day that are plainly known in a run that is live in the evening, and whether each holds.
pub fn masks_of_going_on(graph: &Graph, roles: &Roles) -> Vec<(Id, bool)> {
    let live = graph.states[roles.live];
    let (mut known, mut open) = (Vec::new(), vec![(live.value, true), (live.next, true)]);
    while let Some((mask, holds)) = open.pop() {
        if graph.value(mask).is_some() || known.contains(&(mask, holds)) {
            continue;
        }
        known.push((mask, holds));
        match (graph.term(mask), holds) {
            (Term::Apply(Op::And, [a, b, _]), true) | (Term::Apply(Op::Or, [a, b, _]), false) => {
                open.extend([(a, holds), (b, holds)]);
            }
            (Term::Apply(Op::AndNot, [a, b, _]), true) => open.extend([(a, false), (b, true)]),
            (Term::Apply(Op::Not, [a, ..]), _) => open.push((a, !holds)),
            _ => {}
        }
    }
    known
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Runs {
    All,
    /// Those that are still live in the evening.
    GoingOn,
    /// Those that have ended before the morning.
    Over,
}

/// What a copy of the day may take for granted.
struct Morning<'a> {
    /// One for each state.
    facts: &'a [Fact],
    runs: Runs,
    /// The first and the last that it may be.
    days: [f64; 2],
}

impl<'a> Morning<'a> {
    fn later(facts: &'a [Fact], runs: Runs) -> Self {
        Self { facts, runs, days: [2.0, f64::INFINITY] }
    }

    /// The graph and the stops of `day`, simplified. States and inputs keep their numbers.
    fn copy(&self, day: &Bounded, roles: &Roles) -> (Graph, Id) {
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
            Runs::GoingOn => masks_of_going_on(from, roles),
            Runs::Over => vec![(from.states[roles.live].value, false)],
        };
        known.into_iter().for_each(|(mask, holds)| copier.bind(mask, g.mask(holds).0));
        from.states.iter().zip(states).for_each(|(old, new)| g.set(new, copier.copy(old.next)));
        let stops = copier.copy(day.stops);
        (g.take(), stops)
    }

    /// What is known of each state after such a `day`.
    fn evening(&self, day: &Bounded, roles: &Roles) -> Vec<Fact> {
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

    /// For each value of a copy, whether it is known not to be 0. A range cannot say that of a bet's result.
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
                    matches!(graph.term(sum), Term::Apply(Op::MulAdd, [a, b, c]) if c == before && is_product(a, b))
                }
                _ => false,
            };
            known.push(follows || low > 0.0 || high < 0.0);
        }
        known
    }
}
