//! [`Packed`]: a kernel's day in 32-bit integers, two runs to a lane, for twice the runs in a vector.
//!
//! It is made for a day that only adds, multiplies and compares whole numbers, as flat stakes and
//! progressions at even money do. It plays a chunk of days at a time, if the states start the chunk
//! within limits from which no value can outgrow 32 bits.

mod instructions;
mod proof;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::codegen;
use super::compile::{Evaluator, Kernel};
use super::graph::{Builder, Graph, Id, State, Term};
use super::range::Range;
use crate::base::lanes::VectorPath;
use instructions::{constant, in_pairs, roll};
use proof::{Kind, die, kinds, stays_small};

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
