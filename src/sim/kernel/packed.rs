//! [`Packed`]: a kernel's day in 32-bit integers, two runs to a lane, for twice the runs in a vector.
//!
//! It is made for a day that only adds, multiplies and compares whole numbers, as flat stakes and
//! progressions at even money do. It plays a chunk of days at a time, if the states start the chunk
//! within limits from which no value can outgrow 32 bits.

use std::sync::Arc;

use super::codegen;
use super::compile::{Evaluator, Kernel};
use super::graph::{Builder, Graph, Id, State, Term};
use super::op::{HalfOp, Op, TRUE};
use super::range::Range;
use super::source::Input;
use crate::base::lanes::VectorPath;
use crate::base::luck::{CHUNK_DAYS, WORDS};

/// The largest sizes of a state that are tried, the most useful first.
const LIMITS: [f64; 3] = [(1 << 29) as f64, (1 << 25) as f64, (1 << 21) as f64];
/// A longer day gains as much, but is seldom all whole numbers.
const MOST_VALUES: usize = 2000;

pub struct Packed {
    /// Its outputs are the `states`, and then a state for each of the `inputs`.
    pub(super) kernel: Arc<Kernel>,
    pub(super) states: Vec<PackedState>,
    /// The number of each among the narrow inputs of the kernel that this stands for.
    pub(super) inputs: Vec<usize>,
}

pub(super) struct PackedState {
    /// In the kernel that this stands for.
    pub column: usize,
    /// The least and the most that a number may start a chunk with. A mask or a count has none.
    pub limits: Option<[i32; 2]>,
}

/// The kernel of `graph` in machine code, with a packed twin. `None` if it can have none.
pub(super) fn compile(graph: &Graph, outputs: &[Id], path: VectorPath) -> Option<Kernel> {
    let packing = codegen::has_halves(path).then(|| pack(graph, outputs))??;
    let twin = Kernel::lay_out(&packing.graph, &packing.outputs, path, Evaluator::Native);
    // The interpreter is slower on pairs.
    twin.day.iter().all(|segment| segment.code.is_some()).then_some(())?;
    // As outputs, the states tell their columns.
    let all = Vec::from_iter(outputs.iter().copied().chain(packing.states.iter().map(|it| it.0)));
    let kernel = Kernel::lay_out(graph, &all, path, Evaluator::Native);
    let state = |(output, (_, limits)): (usize, &(Id, Option<[f64; 2]>))| PackedState {
        column: kernel.column_of(output),
        limits: limits.map(|limits| limits.map(|limit| limit as i32)),
    };
    let states = (outputs.len()..).zip(&packing.states).map(state).collect();
    let input = |name: &String| kernel.narrow.iter().position(|source| source.name == *name);
    let inputs = packing.inputs.iter().map(input).collect::<Option<_>>()?;
    Some(Kernel { packed: Some(Packed { kernel: twin.into(), states, inputs }), ..kernel })
}

/// A graph of pairs, with its states' values and what each stands for.
struct Packing {
    graph: Graph,
    outputs: Vec<Id>,
    states: Vec<(Id, Option<[f64; 2]>)>,
    /// Their names.
    inputs: Vec<String>,
}

/// The day of those states of `graph` that `outputs` depend on. `None` if it is not all whole numbers.
fn pack(graph: &Graph, outputs: &[Id]) -> Option<Packing> {
    let needed = graph.needed(outputs.iter().copied(), true);
    let is_own =
        |it: &&State| needed[it.value.index()] && graph.term(it.value) == Term::State(it.index);
    let changing = graph.states.iter().filter(is_own).filter(|it| it.next != it.value);
    let mut in_day = vec![false; graph.len()];
    changing.flat_map(|it| [it.value, it.next]).for_each(|id| in_day[id.index()] = true);
    for id in graph.ids().rev() {
        match die(graph, id) {
            _ if !in_day[id.index()] => {}
            Some((word, _)) => in_day[word.index()] = true,
            None => graph.operands(id).for_each(|it| in_day[it.index()] = true),
        }
    }
    let day = Vec::from_iter(graph.ids().filter(|id| in_day[id.index()]));
    let states =
        Vec::from_iter(graph.states.iter().filter(is_own).filter(|it| in_day[it.value.index()]));
    if day.len() > MOST_VALUES {
        return None;
    }
    let kinds = kinds(graph, &day)?;
    let is_kept = |it: &&State| kinds[it.next.index()].goes_with(kinds[it.value.index()]);
    if !states.iter().all(is_kept) {
        return None;
    }
    let start = |limit: f64, state: &State| {
        let range = graph.range(state.value).within(Range::whole(-limit, limit));
        (kinds[state.value.index()] == Kind::Number).then_some([range.low, range.high])
    };
    let limit = LIMITS
        .into_iter()
        .find(|&limit| stays_small(graph, &day, &kinds, |it| start(limit, it)))?;

    let g = Builder::like(graph).verbatim();
    let own = Vec::from_iter(states.iter().map(|_| g.state(0.0, Range::ANY)));
    let (mut copies, mut inputs) = (vec![None; graph.len()], Vec::new());
    let mut outputs = Vec::from_iter(own.iter().map(|state| state.value));
    states.iter().zip(&own).for_each(|(old, new)| copies[old.value.index()] = Some(new.value));
    for &id in &day {
        let of = |id: Id| copies[id.index()];
        if let Some((word, sides)) = die(graph, id) {
            copies[id.index()] = Some(roll(&g, of(word)?, sides));
            continue;
        }
        copies[id.index()] = Some(match graph.term(id) {
            Term::Constant(bits) => constant(&g, f64::from_bits(bits)),
            Term::Assume(input, _) => of(input)?,
            Term::Input(input) => {
                inputs.push(graph.inputs[input].name().to_owned());
                outputs.push(g.state(0.0, Range::ANY).value);
                outputs[outputs.len() - 1]
            }
            Term::Apply(op, [a, b, c]) => {
                let fixed = [a, b].map(|it| graph.value(it));
                in_pairs(&g, op, [of(a)?, of(b)?, of(c)?], fixed)
            }
            _ => of(id)?,
        });
    }
    for (old, &new) in states.iter().zip(&own) {
        g.set(new, copies[old.next.index()]?);
    }
    let states = states.iter().map(|state| (state.value, start(limit, state))).collect();
    Some(Packing { graph: g.take(), outputs, states, inputs })
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    /// A mask, or a count that is held as an integer.
    Bits,
    /// The constant 0, which is both.
    Zero,
}

impl Kind {
    fn goes_with(self, other: Self) -> bool {
        self == other || self == Self::Zero || other == Self::Zero
    }
}

/// The kind of each value of the `day`, if every one has a twin in integers.
fn kinds(graph: &Graph, day: &[Id]) -> Option<Vec<Kind>> {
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
fn stays_small(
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
fn die(graph: &Graph, id: Id) -> Option<(Id, f64)> {
    let Term::Apply(Op::Floor, [product, ..]) = graph.term(id) else { return None };
    let Term::Apply(Op::Multiply, [word, factor, _]) = graph.term(product) else { return None };
    let Term::Apply(Op::Add, [centred, half, _]) = graph.term(word) else { return None };
    let sides = graph.value(factor)? * WORDS;
    let is_word =
        matches!(graph.term(centred), Term::Input(_)) && graph.value(half)? == WORDS / 2.0;
    (is_word && Range::of(sides).fits(15) && sides > 0.0).then_some((centred, sides))
}

/// The same in integers. The product is taken 16 bits at a time, so that it fits.
fn roll(g: &Builder, centred: Id, sides: f64) -> Id {
    let with = |op, x, number: f64| g.apply(op, &[x, constant(g, number)]);
    let upper = |x| with(Op::Halves(HalfOp::ShiftRight), x, 16.0);
    let word = with(Op::Xor, centred, i32::MIN.into());
    let [high, low] = [upper(word), with(Op::And, word, 65_535.0)]
        .map(|part| with(Op::Halves(HalfOp::Multiply), part, sides));
    upper(g.apply(Op::Halves(HalfOp::Add), &[high, upper(low)]))
}

/// In both halves of a lane.
fn constant(g: &Builder, value: f64) -> Id {
    let half = u64::from(if value.is_nan() { u32::MAX } else { value as i32 as u32 });
    g.constant(f64::from_bits(half << 32 | half))
}

/// `op` in the instructions that pairs have. `fixed` holds the first two inputs if they are constants.
fn in_pairs(g: &Builder, op: Op, [a, b, c]: [Id; 3], fixed: [Option<f64>; 2]) -> Id {
    let halves = |op, x, y| g.apply(Op::Halves(op), &[x, y]);
    let (zero, not) = (constant(g, 0.0), |mask| g.apply(Op::Not, &[mask]));
    let inverse = |mask| match g.term(mask) {
        Term::Apply(Op::Not, [inverse, ..]) => Some(inverse),
        _ => None,
    };
    let fixed = fixed.map(|it| it.filter(|it| it.abs() < i32::MAX.into()));
    match (op, fixed, inverse(a), inverse(b)) {
        (Op::Copy, ..) => a,
        (Op::Negate, ..) => halves(HalfOp::Subtract, zero, a),
        (Op::Abs, ..) => halves(HalfOp::Max, a, halves(HalfOp::Subtract, zero, a)),
        (Op::Add, ..) => halves(HalfOp::Add, a, b),
        (Op::Subtract | Op::Count, ..) => halves(HalfOp::Subtract, a, b),
        (Op::Multiply, ..) => halves(HalfOp::Multiply, a, b),
        (Op::MulAdd, ..) => halves(HalfOp::Add, halves(HalfOp::Multiply, a, b), c),
        (Op::InSet(set), ..) => {
            let of = |word: u64, place| {
                halves(HalfOp::ShiftRight, constant(g, (word as i32).into()), place)
            };
            let later = halves(HalfOp::Subtract, a, constant(g, 32.0));
            let bits = g.apply(Op::Or, &[of(set, a), of(set << 1 >> 33, later)]);
            halves(HalfOp::Subtract, zero, g.apply(Op::And, &[bits, constant(g, 1.0)]))
        }
        (Op::Min, ..) => halves(HalfOp::Min, a, b),
        (Op::Max, ..) => halves(HalfOp::Max, a, b),
        (Op::Less, ..) => halves(HalfOp::Greater, b, a),
        (Op::AtMost, [Some(a), _], ..) => halves(HalfOp::Greater, b, constant(g, a - 1.0)),
        (Op::AtMost, [_, Some(b)], ..) => halves(HalfOp::Greater, constant(g, b + 1.0), a),
        (Op::AtMost, ..) => not(halves(HalfOp::Greater, a, b)),
        (Op::Equal, ..) => halves(HalfOp::Equal, a, b),
        (Op::Unequal, ..) => not(halves(HalfOp::Equal, a, b)),
        (Op::Not, _, Some(inverse), _) => inverse,
        (Op::And, _, Some(inverse), _) => g.apply(Op::AndNot, &[inverse, b]),
        (Op::And, _, _, Some(inverse)) => g.apply(Op::AndNot, &[inverse, a]),
        (Op::Select, _, Some(inverse), _) => in_pairs(g, op, [inverse, c, b], [None; 2]),
        (Op::Select, ..) if c == zero => g.apply(Op::And, &[a, b]),
        (Op::Select, ..) if b == zero => g.apply(Op::AndNot, &[a, c]),
        // A blend would go by one sign for both halves.
        (Op::Select, ..) => {
            g.apply(Op::Xor, &[g.apply(Op::And, &[a, g.apply(Op::Xor, &[b, c])]), c])
        }
        _ => g.apply(op, &[a, b][..op.arity()]),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use proptest::prelude::*;

    use super::*;
    use crate::base::luck::Key;
    use crate::sim::kernel::{Machine, Mask};

    const NUMBERS: [f64; 10] = [0.0, 1.0, -1.0, 3.0, 37.0, -500.0, 7e4, 2147483647.0, -3e9, 1e15];
    const STARTS: [f64; 7] = [0.0, 1.0, -7.0, 250.0, -40_000.0, 2e6, 5e8];

    /// Three numbers, a mask and a count, which four `bytes` at a time say how to change.
    fn day(bytes: &[[u8; 4]]) -> (Graph, Vec<Id>) {
        let (g, whole) = (Builder::new(99, 0), Range::whole(-1e15, 1e15));
        let states = [0.0; 3].map(|first| g.state_in(first, whole, whole));
        let [flag, count] = [TRUE, 0.0].map(|first| g.state(first, Range::ANY));
        let word = g.word(Key::of_game);
        let mut numbers = Vec::from_iter(states.map(|state| state.value));
        let mut masks = vec![Mask(flag.value), g.less(word, 2e9)];
        for &[kind, a, b, c] in bytes {
            let [x, y] =
                [a, b].map(|it| numbers[numbers.len() - 1 - usize::from(it % 8) % numbers.len()]);
            let [p, q] = [a, c].map(|it| masks[usize::from(it) % masks.len()]);
            let pick = |ops: &[Op]| ops[usize::from(c) % ops.len()];
            let die =
                || g.floor(g.multiply(word, [6.0, 62.0, 32_767.0][usize::from(c % 3)] / WORDS));
            use Op::*;
            match kind % 12 {
                0 | 1 => numbers.push(g.constant(NUMBERS[usize::from(c) % NUMBERS.len()])),
                2..=4 => numbers.push(g.apply(pick(&[Add, Subtract, Min, Max, Multiply]), &[x, y])),
                5 => numbers.push(g.apply(pick(&[Negate, Abs]), &[x])),
                6 => numbers.push(g.select(p, x, y)),
                7 => numbers.push(die()),
                8 | 9 => masks.push(Mask(g.apply(pick(&[Less, AtMost, Equal, Unequal]), &[x, y]))),
                10 => masks.push([g.not(p), g.and(p, q), g.or(p, q)][usize::from(b % 3)]),
                _ => masks.push(Mask(g.apply(
                    InSet(0xd555_3333_8f0f_00ff >> (b % 3)),
                    &[[x, die()][usize::from(b & 1)]],
                ))),
            }
        }
        for (state, &next) in states.iter().zip(numbers.iter().rev()) {
            g.set(*state, g.min(g.max(g.add(next, 0.0), -1e15), 1e15));
        }
        g.set(flag, masks[masks.len() - 1].0);
        g.set(count, g.apply(Op::Count, &[count.value, masks[masks.len() / 2].0]));
        (g.take(), Vec::from_iter(states.into_iter().chain([flag, count]).map(|it| it.value)))
    }

    #[test]
    fn pairs_give_the_bits_that_floats_do() {
        static PACKED: AtomicU32 = AtomicU32::new(0);
        let days = prop::collection::vec(any::<[u8; 4]>(), 0..25);
        proptest!(crate::testing::seeded(3000), |(bytes in days, lanes in 1..=192usize, most in 1..=7usize)| {
            let ((graph, outputs), runs) = (day(&bytes), Vec::from_iter(0..lanes as u64));
            let [mut pairs, mut floats] = [Evaluator::Native, Evaluator::Interpreter].map(|evaluator| {
                let kernel = Kernel::compile(&graph, &outputs, VectorPath::fastest(), evaluator);
                let mut machine = Machine::new(kernel.into(), 1);
                machine.reset(&runs);
                for (output, lane) in (0..3).flat_map(|it| (0..lanes).map(move |lane| (it, lane))) {
                    machine.output_mut(0, output)[lane] = STARTS[(lane / (output + 1) + output) % most];
                }
                machine.begin_day(1, 0, &runs, None);
                machine
            });
            if pairs.play_packed(0, lanes, 1..17, None) {
                PACKED.fetch_add(1, Relaxed);
                for day in 1..17 {
                    floats.begin_day(day, 0, &runs, None);
                    floats.play(0, &runs);
                }
            }
            for output in 0..outputs.len() {
                let bits = |machine: &Machine| machine.output(0, output).map(f64::to_bits)[..lanes].to_vec();
                prop_assert_eq!(bits(&pairs), bits(&floats), "output {}", output);
            }
        });
        let has_code = VectorPath::available().len() > 1;
        assert!(PACKED.load(Relaxed) > 1000 || !has_code, "{PACKED:?}");
    }
}
