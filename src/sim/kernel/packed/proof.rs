//! Whether a day is all whole numbers, and whether they stay within 32 bits.

use crate::base::luck::{CHUNK_DAYS, WORDS};
use crate::sim::kernel::{Graph, Id, Input, Op, Range, State, TRUE, Term};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    /// A mask, or a count that is held as an integer.
    Bits,
    /// The constant 0, which is both.
    Zero,
}

impl Kind {
    pub fn goes_with(self, other: Self) -> bool {
        self == other || self == Self::Zero || other == Self::Zero
    }
}

/// The kind of each value of the `day`, if every one has a twin in integers.
pub fn kinds(graph: &Graph, day: &[Id]) -> Option<Vec<Kind>> {
    use {Kind::*, Op::*};
    let mut kinds = vec![Zero; graph.len()];
    for &id in day {
        let range = graph.range(id);
        let all = |wanted| graph.operands(id).all(|it| kinds[it.index()].goes_with(wanted));
        kinds[id.index()] = match graph.term(id) {
            _ if die(graph, id).is_some() => Number,
            Term::Constant(0) => Zero,
            Term::Constant(bits) if bits == TRUE.to_bits() => Bits,
            Term::Constant(_) if range.is_whole && !range.has_nan => Number,
            // An integer has no -0 to keep for tomorrow. Within a day, only a division could tell.
            Term::State(_) if range.is_whole && !range.has_nan && !range.has_negative_zero => {
                Number
            }
            Term::State(state)
                if [0, TRUE.to_bits()].contains(&graph.states[state].initial.to_bits()) =>
            {
                let is_set_outside = graph.states[state].next == id;
                (!is_set_outside).then_some(Bits)?
            }
            Term::Input(input) if matches!(graph.inputs[input], Input::Narrow(_)) => Number,
            Term::Assume(input, _) => kinds[input.index()],
            Term::Apply(
                Copy | Negate | Abs | Add | Subtract | Multiply | MulAdd | Min | Max,
                _,
            ) if all(Number) => Number,
            Term::Apply(Less | AtMost | Equal | Unequal | InSet(_), _) if all(Number) => Bits,
            Term::Apply(Not | And | AndNot | Or | Count, _) if all(Bits) => Bits,
            Term::Apply(Select, [mask, a, b]) => {
                let [mask, a, b] = [mask, a, b].map(|it| kinds[it.index()]);
                (mask.goes_with(Bits) && a.goes_with(b)).then_some(if a == Zero { b } else { a })?
            }
            _ => return None,
        };
    }
    Some(kinds)
}

/// Whether every number fits 32 bits for a chunk of days, if each state `start`s within its limits.
pub fn stays_small(
    graph: &Graph,
    day: &[Id],
    kinds: &[Kind],
    start: impl Fn(&State) -> Option<[f64; 2]>,
) -> bool {
    let first = |state| start(state).map_or(Range::ANY, |[low, high]| Range::whole(low, high));
    let mut states = Vec::from_iter(graph.states.iter().map(first));
    let mut ranges = vec![Range::of(0.0); graph.len()];
    for _ in 0..CHUNK_DAYS {
        for &id in day.iter().filter(|id| kinds[id.index()] == Kind::Number) {
            // An ended run may break an assumption, but all that then wraps is masked, as it is in floats.
            let range = match graph.term(id) {
                Term::State(state) => states[state],
                Term::Assume(input, _) => ranges[input.index()].within(graph.range(id)),
                Term::Apply(op, inputs) if die(graph, id).is_none() => {
                    Range::of_result(op, inputs.map(|it| ranges[it.index()]))
                }
                _ => graph.range(id),
            };
            let is_constant = graph.value(id).is_some();
            if !is_constant && (range.low < i32::MIN.into() || range.high > i32::MAX.into()) {
                return false;
            }
            ranges[id.index()] = range;
        }
        for (state, range) in graph.states.iter().zip(&mut states) {
            if kinds[state.value.index()] == Kind::Number {
                *range = range.union(ranges[state.next.index()]).within(graph.range(state.value));
            }
        }
    }
    let is_near_the_edge = |id: Id| ranges[id.index()].magnitude() >= i32::MAX.into();
    // A larger constant, such as the ceiling, is cut to 32 bits. That changes no comparison with a
    // smaller number and no bound on one, and a result that showed it would have been too large.
    day.iter().all(|&id| match graph.term(id) {
        Term::Apply(op, [a, b, c])
            if [a, b, c].iter().any(|&it| graph.value(it).is_some() && is_near_the_edge(it)) =>
        {
            use Op::*;
            matches!(op, Less | AtMost | Equal | Unequal | Min | Max)
                && [a, b].iter().any(|&it| !is_near_the_edge(it))
        }
        _ => true,
    })
}

/// The input and the number of sides, if `id` is `floor(word * sides / 2^32)`.
pub fn die(graph: &Graph, id: Id) -> Option<(Id, f64)> {
    let Term::Apply(Op::Floor, [product, ..]) = graph.term(id) else { return None };
    let Term::Apply(Op::Multiply, [word, factor, _]) = graph.term(product) else { return None };
    let Term::Apply(Op::Add, [centred, half, _]) = graph.term(word) else { return None };
    let sides = graph.value(factor)? * WORDS;
    let is_word =
        matches!(graph.term(centred), Term::Input(_)) && graph.value(half)? == WORDS / 2.0;
    (is_word && Range::of(sides).fits(15) && sides > 0.0).then_some((centred, sides))
}
