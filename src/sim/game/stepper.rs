//! [`Stepper`]: a game's graph worked out for one run, with luck that the caller chooses.

use super::{End, GameGraph, Given};
use crate::base::lanes::{Column, Cpu, VectorPath};
use crate::base::luck::CHUNK_DAYS;
use crate::base::money::Amount;
use crate::sim::kernel::{Id, Input, Source, TRUE, Term};

/// For a graph with no window and at most one input. A position is a value for each of its states.
pub struct Stepper(pub GameGraph);

/// What a position shows.
pub struct Evening {
    /// Cash, worth and the game's own columns of the trace.
    pub ledger: Vec<Amount>,
    pub end: Option<End>,
}

impl Stepper {
    pub fn opening(&self) -> Vec<f64> {
        self.0.graph.states.iter().map(|state| state.initial).collect()
    }

    /// The position after `day`, on which `input` is the value of the graph's input.
    pub fn play(
        &self,
        position: &[f64],
        day: u32,
        choice: usize,
        orders: &[f64],
        input: f64,
    ) -> Vec<f64> {
        let mut given = vec![0.0; Given::Order(0).parameter()];
        given[Given::Days.parameter()] = (day - 1).into();
        given[Given::Choice.parameter()] = choice as f64;
        given[Given::Acts.parameter()] = TRUE;
        let values = self.values(position, day, &[&given, orders].concat(), input);
        self.0.graph.states.iter().map(|state| values[state.next.index()]).collect()
    }

    /// The input that stands for a `word` of luck, in a graph that draws words.
    pub fn input_of_word(&self, word: u64) -> f64 {
        self.0.graph.inputs.first().map_or(0.0, |input| input.range().low + word as f64)
    }

    /// The input of some run's first day, which in a game without luck is that of every day.
    pub fn any_input(&self) -> f64 {
        fn first<T: Copy>(source: &Source<T>, out: &mut [Column<T>; CHUNK_DAYS]) -> T {
            (source.start)(0, VectorPath::fastest())(&[0], 0, out);
            out[0][0]
        }
        match self.0.graph.inputs.first() {
            Some(Input::Narrow(source)) => (first(source, &mut Default::default()) as i32).into(),
            Some(Input::Wide(source)) => first(source, &mut Default::default()),
            None => 0.0,
        }
    }

    /// Sets the state that a strategy reads in `column`.
    pub fn set(&self, position: &mut [f64], column: usize, value: f64) {
        if let Some(Term::State(state)) = self.0.column(column).map(|id| self.0.graph.term(id)) {
            position[state] = value;
        }
    }

    pub fn evening(&self, position: &[f64], day: u32) -> Evening {
        let mut given = vec![0.0; Given::Choice.parameter()];
        given[Given::Days.parameter()] = day.into();
        let (game, values) = (&self.0, self.values(position, day, &given, 0.0));
        let cell = |id: &Id| Amount::truncated(values[id.index()]);
        let ends = game.ends.iter().find(|(_, holds)| values[holds.0.index()].to_bits() != 0);
        Evening {
            ledger: [game.cash, game.worth].iter().chain(&game.trace).map(cell).collect(),
            end: ends.map(|&(end, _)| end),
        }
    }

    fn values(&self, position: &[f64], day: u32, given: &[f64], input: f64) -> Vec<f64> {
        let (graph, mut values) = (&self.0.graph, Vec::<f64>::with_capacity(self.0.graph.len()));
        for id in graph.ids() {
            let of = |id: Id| values[id.index()];
            values.push(match graph.term(id) {
                Term::Constant(bits) => f64::from_bits(bits),
                Term::Day => day.into(),
                Term::State(state) => position[state],
                Term::Parameter(parameter) => given.get(parameter).copied().unwrap_or(0.0),
                Term::Input(_) => input,
                Term::Assume(value, _) => of(value),
                Term::Apply(op, inputs) => op.apply(Cpu::PORTABLE, inputs.map(of)),
                Term::Lookup(table, index) => graph.tables[table].get(of(index)),
                _ => f64::NAN,
            });
        }
        values
    }
}
