//! A graph worked out for one run, a value at a time, for those who have no batch to fill.

use super::graph::{Graph, Id, Term};
use super::ranks::rank;
use crate::base::lanes::Cpu;

/// What the windows of one run remember.
#[derive(Clone, Default)]
pub struct Past(Vec<f64>);

impl Past {
    /// That of a run of `graph` before its first day.
    pub fn new(graph: &Graph) -> Self {
        let rows = |id| match graph.term(id) {
            Term::Window(window, _) => window.rows(),
            _ => 0,
        };
        Self(vec![f64::NAN; graph.ids().map(rows).sum()])
    }
}

impl Graph {
    /// Puts every value of `day` into `values`, and adds the day to `past`. What is made of no other
    /// value, such as a state, a parameter or an input, is asked of `given`.
    pub fn evaluate(
        &self,
        day: u32,
        past: &mut Past,
        values: &mut Vec<f64>,
        given: impl Fn(Term) -> f64,
    ) {
        let (mut rows, mut rankings) = (&mut past.0[..], Vec::new());
        values.clear();
        for id in self.ids() {
            let of = |id: Id| values[id.index()];
            values.push(match self.term(id) {
                Term::Constant(bits) => f64::from_bits(bits),
                Term::Day => day.into(),
                Term::Assume(value, _) => of(value),
                Term::Apply(op, inputs) => op.apply(Cpu::PORTABLE, inputs.map(of)),
                Term::Lookup(table, index) => self.tables[table].get(of(index)),
                Term::Pick(list, index) => of(self.lists[list][of(index) as usize]),
                Term::Ranking(list) => {
                    let mut ranks = Vec::from_iter(self.lists[list].iter().map(|&id| of(id)));
                    rank(&mut ranks, &mut Vec::new());
                    rankings.push(ranks);
                    (rankings.len() - 1) as f64
                }
                Term::Rank(ranking, position) => rankings[of(ranking) as usize][position],
                Term::Window(window, input) => {
                    let own =
                        rows.split_off_mut(..window.rows()).expect("the past is this graph's");
                    let (age, mut result) = (window.age(day.into(), self.warm_up), [0.0]);
                    window.advance(Cpu::PORTABLE, age, &[of(input)], (own, 1), &mut result);
                    result[0]
                }
                leaf => given(leaf),
            });
        }
    }
}
