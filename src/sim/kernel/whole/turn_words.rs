//! [`TurnWords`]: the luck of a game with turns, for a kernel in whole numbers.
//!
//! A turn's words depend on where its run stands, and take 64 bits to work out. So they are cut out of
//! the graph and become its inputs, which a small kernel in floating point makes before each turn.

use std::sync::Arc;

use super::bounds::Kept;
use super::lowering::CENTRE;
use super::placed::Placed;
use crate::base::error::Result;
use crate::base::lanes::{Column, VectorPath, whole};
use crate::sim::kernel::compile::{Evaluator, Kernel};
use crate::sim::kernel::graph::{Builder, Copier, Graph, Id, Term};
use crate::sim::kernel::machine::Machine;
use crate::sim::kernel::op::Op;
use crate::sim::kernel::range::Range;
use crate::sim::kernel::source::{Chunk, Input, Source};

pub struct TurnWords {
    /// Its outputs are the `states` and then the words.
    kernel: Arc<Kernel>,
    /// Those that tell where a run stands.
    states: Vec<Placed>,
}

fn words(graph: &Graph) -> impl Iterator<Item = Id> {
    graph.ids().filter(|&id| matches!(graph.term(id), Term::Apply(Op::Word, _)))
}

fn name(word: Id) -> String {
    format!("the word {word:?}")
}

/// `graph` with an input in the place of each word.
pub fn cut_out(graph: &Graph) -> Graph {
    let mut rest = graph.clone();
    for word in words(graph) {
        let source = Source::new(name(word), graph.range(word), |_, _| |_: &_, _, _: &mut _| {});
        rest.replace_by_input(word, Input::Narrow(source));
    }
    rest
}

impl TurnWords {
    /// The words of `graph` that the `inputs` stand for. `None` if one stands for no word.
    pub fn compile(
        graph: &Graph,
        kept: &[Kept],
        inputs: &[Source<u32>],
        path: VectorPath,
    ) -> Result<Option<Self>> {
        let word = |input: &Source<u32>| words(graph).find(|&word| name(word) == *input.name);
        let Some(words) = inputs.iter().map(word).collect::<Option<Vec<Id>>>() else {
            return Ok(None);
        };
        let (states, g) = (Placed::all_behind(&words, graph, kept), Builder::new(1, 0));
        let mut copier = Copier::new(graph, &g);
        // The one that keeps a run's seed stays as it starts, so that is drawn anew, and is the same.
        graph
            .states
            .iter()
            .for_each(|state| copier.bind_state(state.index, g.constant(state.initial)));
        let mut outputs = Vec::from_iter(states.iter().map(|_| g.state(0.0, Range::ANY).value));
        states.iter().zip(&outputs).for_each(|(placed, &own)| copier.bind(placed.state, own));
        outputs.extend(words.iter().map(|&word| copier.copy(word)));
        let kernel = Kernel::compile(&g.take(), &outputs, path, Evaluator::Native)?.into();
        Ok(Some(Self { kernel, states }))
    }

    pub fn machine(&self, seed: u64) -> Machine {
        Machine::new(self.kernel.clone(), seed)
    }

    /// Writes the words of the next turn to the first column of each of `inputs`. The `machine` has
    /// begun day 1 of the `runs`, whose states are in the `own` columns.
    pub fn draw(
        &self,
        machine: &mut Machine,
        runs: &[u64],
        own: &[Column<u32>],
        inputs: &mut [Chunk<u32>],
    ) {
        let path = machine.path();
        path.run(
            #[inline(always)]
            |_| {
                for (output, state) in self.states.iter().enumerate() {
                    state.widen(own, machine.output_mut(0, output));
                }
            },
        );
        machine.refresh(0, runs);
        path.run(
            #[inline(always)]
            |_| {
                for (output, [input, ..]) in (self.states.len()..).zip(inputs) {
                    let words = input.iter_mut().zip(machine.output(0, output).iter());
                    words.for_each(|(centred, &word)| *centred = (whole(word) - CENTRE) as u32);
                }
            },
        );
    }
}
