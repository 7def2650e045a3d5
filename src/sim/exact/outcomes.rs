//! [`Outcomes`]: the day's luck, with all that the day cannot tell apart taken as one.
//!
//! The day sees some draws only through the values that are made of them alone, such as the sum of two
//! dice. Outcomes that agree in those are one. Draws are taken in one at a time, so ten dice that are
//! only added up never come to more than a few hundred outcomes on the way.

use super::function::Function;
use super::rows::RowSet;
use super::transition::Luck;
use crate::base::error::{Error, Result};
use crate::base::lanes::{LANES, VectorPath};
use crate::base::total::Total;
use crate::base::{limits, text};
use crate::sim::kernel::{Graph, Id, Narrowed};

/// A draw with more outcomes is cut into stretches in which its values are known not to change.
const MOST_LISTED: u64 = 1 << 20;
const MOST_STRETCHES: usize = 20_000;

pub struct Outcomes {
    /// For each draw, its input in one case of each outcome.
    pub inputs: Vec<Vec<f64>>,
    /// Each is above 0.
    pub chances: Vec<f64>,
}

impl Outcomes {
    /// Those of `luck` that the `roots` of `graph` tell apart, which may take `most_tried` tries.
    pub fn new(
        graph: &Graph,
        roots: &[Id],
        luck: &[Luck],
        most_tried: u64,
        path: VectorPath,
    ) -> Result<Self> {
        let needed = graph.needed(roots.iter().copied(), false);
        let merger = Merger { graph, roots, needed, path };
        let mut all = Self { inputs: Vec::new(), chances: vec![1.0] };
        for (place, own) in luck.iter().enumerate() {
            let single = std::slice::from_ref(own);
            let listed = listed(graph, &merger.seen(single), own)?;
            let alone =
                merger.pairs(single, &Self { inputs: Vec::new(), chances: vec![1.0] }, &listed)?;
            if all.chances.len() as u64 * alone.chances.len() as u64 > most_tried {
                return Err(too_many(own));
            }
            all = if place == 0 { alone } else { merger.pairs(&luck[..=place], &all, &alone)? };
        }
        Ok(all)
    }
}

fn too_many(luck: &Luck) -> Error {
    let (name, limit) = (&luck.draw.name, text::grouped(limits::EXACT_OUTCOMES));
    Error::input(format!("with the draw `{name}`, a day has too many outcomes for an exact answer"))
        .help(format!("give it fewer, as with `pick`; the limit is {limit} that make a difference"))
}

/// The outcomes of one draw, or stretches of them in which all that is `seen` of it stays the same.
fn listed(graph: &Graph, seen: &[Id], luck: &Luck) -> Result<Outcomes> {
    let distribution = &luck.draw.distribution;
    let (mut inputs, mut chances) = (Vec::new(), Vec::new());
    let mut take = |span: std::ops::Range<u64>| {
        let chance = distribution.exact_chance_of(&span);
        if chance > 0.0 {
            inputs.push(distribution.input_in(&span).low);
            chances.push(chance);
        }
    };
    if distribution.outcomes() <= MOST_LISTED {
        (0..distribution.outcomes()).for_each(|outcome| take(outcome..outcome + 1));
        return Ok(Outcomes { inputs: vec![inputs], chances });
    }
    let mut open = Vec::from([0..distribution.outcomes(); 1]);
    for _ in 0..MOST_STRETCHES {
        let Some(span) = open.pop() else { return Ok(Outcomes { inputs: vec![inputs], chances }) };
        let narrowed = Narrowed::new(graph, seen, |_| Some(distribution.input_in(&span)));
        if narrowed.values.iter().all(|&value| narrowed.graph.value(value).is_some()) {
            take(span);
        } else {
            let middle = span.start.midpoint(span.end);
            open.extend([middle..span.end, span.start..middle]);
        }
    }
    Err(too_many(luck))
}

struct Merger<'a> {
    graph: &'a Graph,
    roots: &'a [Id],
    needed: Vec<bool>,
    path: VectorPath,
}

impl Merger<'_> {
    /// The values that are made of `luck` alone, and that anything else reads.
    fn seen(&self, luck: &[Luck]) -> Vec<Id> {
        let graph = self.graph;
        let (mut is_own, mut is_seen) = (vec![false; graph.len()], vec![false; graph.len()]);
        luck.iter().for_each(|luck| is_own[luck.value.index()] = true);
        self.roots.iter().for_each(|root| is_seen[root.index()] = true);
        for id in graph.ids().filter(|id| self.needed[id.index()]) {
            let mut operands =
                graph.operands(id).filter(|&operand| graph.value(operand).is_none()).peekable();
            is_own[id.index()] |=
                operands.peek().is_some() && operands.all(|operand| is_own[operand.index()]);
            if !is_own[id.index()] {
                graph.operands(id).for_each(|operand| is_seen[operand.index()] = true);
            }
        }
        graph.ids().filter(|id| is_own[id.index()] && is_seen[id.index()]).collect()
    }

    /// The outcomes of `luck`, from those of its `last` draw and of the `earlier` ones.
    fn pairs(&self, luck: &[Luck], earlier: &Outcomes, last: &Outcomes) -> Result<Outcomes> {
        let (seen, values) = (self.seen(luck), Vec::from_iter(luck.iter().map(|luck| luck.value)));
        let mut function = Function::new(self.graph, &values, &seen, self.path)?;
        let mut known = RowSet::new(seen.len());
        let (mut inputs, mut chances) = (vec![Vec::new(); luck.len()], Vec::<Total>::new());
        let count = last.chances.len();
        let input = |draw: usize, pair: usize| match earlier.inputs.get(draw) {
            Some(inputs) => inputs[pair / count],
            None => last.inputs[0][pair % count],
        };
        let pairs = earlier.chances.len() * count;
        for first in (0..pairs).step_by(LANES) {
            let lanes = LANES.min(pairs - first);
            function.apply(lanes, |draw, column| {
                column.iter_mut().zip(first..).for_each(|(cell, pair)| *cell = input(draw, pair));
            })?;
            let numbers = function.number_rows(lanes, LANES, &mut known);
            for (lane, pair) in (first..first + lanes).enumerate() {
                let outcome = numbers[lane] as usize;
                if outcome == chances.len() {
                    chances.push(Total::default());
                    inputs
                        .iter_mut()
                        .enumerate()
                        .for_each(|(draw, own)| own.push(input(draw, pair)));
                }
                chances[outcome].add(earlier.chances[pair / count] * last.chances[pair % count]);
            }
            if chances.len() > limits::EXACT_OUTCOMES {
                return Err(too_many(&luck[luck.len() - 1]));
            }
        }
        Ok(Outcomes { inputs, chances: chances.iter().map(Total::value).collect() })
    }
}
