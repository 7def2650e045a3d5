//! The points of a sweep as the lanes of one model. The numbers in which their graphs differ become
//! parameters, which each lane picks by its point. A window over a history is such a parameter too,
//! so it is worked out once for all the points that share its length.
//!
//! The parameters are found in the points' own graphs, and are not left open in the rule file,
//! because a parameter's value decides the arithmetic around it. With 10 cents, `cash * 3` is known
//! to be whole cents and gives 0.3, while a factor that may be anything gives 0.30000000000000004.
//! One graph for all values would not give each point the bytes that `run` gives it.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::error::Error;
use crate::sim::game::Fault;
use crate::sim::kernel::{Builder, Copier, Graph, Id, Mask, Op, Range, Term};
use crate::sim::strategy::{Decided, StrategyGraph};

/// One graph for several strategies of the same shape.
pub struct Family {
    /// The strategy that each point stands for, by its place among those given.
    pub members: Vec<usize>,
    pub strategy: StrategyGraph,
}

/// Sorts `strategies` by the shape of their graphs, and merges each sort. They have the same day
/// limit, memory and calls of `random()`. `is_daily` tells the game's columns that are the same in
/// all live runs.
pub fn with_parameters(
    strategies: &[&StrategyGraph],
    is_daily: impl Fn(usize) -> bool,
) -> Option<Vec<Family>> {
    let first = &strategies.first()?.graph;
    // Each graph has been simplified, and each family's is again when it is extracted.
    let g = Builder::like(first).verbatim();
    let memory: Vec<Id> = first.states.iter().map(|_| g.state(0.0, Range::ANY).value).collect();
    let mut all_roots = Vec::new();
    for strategy in strategies {
        let mut copier = Copier::new(&strategy.graph, &g);
        for column in strategy.columns() {
            let parameter = StrategyGraph::parameter(column);
            copier.bind_parameter(parameter, g.parameter(parameter, is_daily(column)));
        }
        // A first value may differ between the strategies too, so it becomes a constant like any.
        for (state, &value) in strategy.graph.states.iter().zip(&memory) {
            copier.bind_state(state.index, g.select(g.at_most(g.day(), 1.0), state.initial, value));
        }
        let Decided { orders, choice, quit, faults } = strategy.copied(&mut copier);
        let fails = faults.iter().fold(g.mask(false), |any, fault| g.or(any, fault.when));
        let next = strategy.graph.states.iter().map(|state| copier.copy(state.next));
        all_roots
            .push(Vec::from_iter([choice, quit.0, fails.0].into_iter().chain(orders).chain(next)));
    }
    let shapes = shapes(&g.graph());
    let mut sorts: FxHashMap<Vec<u64>, Vec<usize>> = FxHashMap::default();
    for (member, roots) in all_roots.iter().enumerate() {
        sorts
            .entry(roots.iter().map(|root| shapes[root.index()]).collect())
            .or_default()
            .push(member);
    }
    let merge_sort = |members: Vec<usize>| {
        let mut merger = Merger { g: &g, known: FxHashMap::default() };
        let of_all = |root: usize| members.iter().map(|&member| all_roots[member][root]).collect();
        let roots: Option<Vec<Id>> =
            (0..all_roots[0].len()).map(|root| merger.merge(of_all(root))).collect();
        Some(Family { strategy: extracted(&g.graph(), &roots?), members })
    };
    sorts.into_values().map(merge_sort).collect()
}

/// Whether a lane can pick the value from among those of all the strategies.
fn is_picked(graph: &Graph, id: Id) -> bool {
    graph.is_daily(id)
        && match graph.term(id) {
            // Yesterday's value, as of a crossing, is mostly of something that no two strategies share.
            Term::Window(window, _) => window.days > 1,
            term => matches!(term, Term::Constant(_) | Term::Apply(Op::Over(_), _)),
        }
}

/// The value as a picked one times a constant, if it is that. A graph spells a factor of 1 or 2
/// without a product, and such points need no kernel of their own for it.
fn as_multiple(graph: &Graph, id: Id) -> Option<(Id, f64)> {
    let (value, factor) = match graph.term(id) {
        Term::Apply(Op::Multiply, [value, factor, _]) => (value, graph.value(factor)?),
        Term::Apply(Op::Add, [value, again, _]) if value == again => (value, 2.0),
        _ => (id, 1.0),
    };
    is_picked(graph, value).then_some((value, factor))
}

/// The term without what it is made of.
fn outline(graph: &Graph, id: Id) -> Term {
    let nothing = graph.ids().next().unwrap_or(id);
    match graph.term(id) {
        _ if as_multiple(graph, id).is_some() => Term::Constant(0),
        Term::Apply(op, _) => Term::Apply(op, [nothing; 3]),
        Term::Assume(_, bounds) => Term::Assume(nothing, bounds),
        Term::Window(window, _) => Term::Window(window, nothing),
        term => term,
    }
}

/// For each value, a hash that is the same for values that differ only in what lanes can pick.
fn shapes(graph: &Graph) -> Vec<u64> {
    let mut shapes: Vec<u64> = Vec::with_capacity(graph.len());
    for id in graph.ids() {
        let term = outline(graph, id);
        let operands = graph.operands(id).filter(|_| !matches!(term, Term::Constant(_)));
        let own = FxBuildHasher.hash_one(term);
        shapes
            .push(operands.fold(own, |hash, operand| {
                FxBuildHasher.hash_one((hash, shapes[operand.index()]))
            }));
    }
    shapes
}

struct Merger<'a> {
    g: &'a Builder,
    known: FxHashMap<Vec<Id>, Id>,
}

impl Merger<'_> {
    /// A value that is `values[v]` in the lanes of point `v`. `None` if their shapes differ after all.
    fn merge(&mut self, values: Vec<Id>) -> Option<Id> {
        let (g, first) = (self.g, values[0]);
        if values.iter().all(|&value| value == first) {
            return Some(first);
        }
        if let Some(&known) = self.known.get(&values) {
            return Some(known);
        }
        let term = outline(&g.graph(), first);
        if !values.iter().all(|&value| outline(&g.graph(), value) == term) {
            return None;
        }
        let mut operand = |index| {
            let of_each = values.iter().map(|&value| g.graph().operands(value).nth(index));
            self.merge(of_each.collect::<Option<_>>()?)
        };
        let merged = match term {
            Term::Constant(_) => {
                let multiples = values.iter().map(|&value| as_multiple(&g.graph(), value));
                let (picked, factors): (Vec<Id>, Vec<f64>) = multiples.collect::<Option<_>>()?;
                let factors = factors.into_iter().map(|factor| g.constant(factor)).collect();
                let point = g.parameter(StrategyGraph::POINT, false);
                g.multiply(g.pick(picked, point), g.pick(factors, point))
            }
            Term::Apply(op, _) => {
                g.apply(op, &(0..op.arity()).map(operand).collect::<Option<Vec<_>>>()?)
            }
            Term::Assume(_, [low, high]) => {
                g.assume(operand(0)?, f64::from_bits(low), f64::from_bits(high))
            }
            Term::Window(window, _) => g.window(window, operand(0)?),
            _ => return None,
        };
        self.known.insert(values, merged);
        Some(merged)
    }
}

/// The strategy whose `roots` are its choice, its quit, its fault, its orders and its next memory.
fn extracted(graph: &Graph, roots: &[Id]) -> StrategyGraph {
    let g = Builder::like(graph);
    let mut copier = Copier::new(graph, &g);
    let memory: Vec<_> = graph.states.iter().map(|_| g.state(0.0, Range::ANY)).collect();
    memory.iter().for_each(|state| copier.bind_state(state.index, state.value));
    let mut roots: Vec<Id> = roots.iter().map(|&root| copier.copy(root)).collect();
    let next = roots.split_off(roots.len() - memory.len());
    memory.into_iter().zip(next).for_each(|(state, next)| g.set(state, next));
    // Whoever meets this plays the strategies again one by one, which tells what is wrong.
    let error = Arc::new(|_, _, _| Error::failure("one of several strategies has failed"));
    let faults = vec![Fault { when: Mask(roots[2]), value: g.constant(0.0), error }];
    StrategyGraph {
        choice: roots[0],
        quit: Mask(roots[1]),
        orders: roots.split_off(3),
        faults,
        graph: g.take(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::lanes::VectorPath;
    use crate::sim::kernel::{Evaluator, Kernel, Machine, Reduce, Window};

    const DAYS: u32 = 40;

    /// Orders `factor` times the sum of the numbers of the last so many `days`.
    fn strategy((days, factor): (u32, f64)) -> StrategyGraph {
        let g = StrategyGraph::builder(DAYS);
        let orders = vec![g.multiply(g.window(Window::new(Reduce::Sum, days), g.day()), factor)];
        let (choice, quit) = (g.constant(0.0), g.mask(false));
        StrategyGraph { orders, choice, quit, faults: Vec::new(), graph: g.take() }
    }

    #[test]
    fn points_share_a_kernel_whatever_their_factors_and_each_lane_gets_its_own_numbers() {
        let points = Vec::from_iter((0..24).map(|at| (2 + at % 7, f64::from(1 + at % 5))));
        let graphs = Vec::from_iter(points.iter().copied().map(strategy));
        let families = with_parameters(&Vec::from_iter(&graphs), |_| true).unwrap();
        let [Family { members, strategy }] = &families[..] else { panic!("several families") };

        let g = Builder::new(DAYS, 0);
        let (point, mut copier) =
            (g.state(0.0, Range::ANY).value, Copier::new(&strategy.graph, &g));
        copier.bind_parameter(StrategyGraph::POINT, point);
        let outputs = [point, g.kept(0.0, copier.copy(strategy.orders[0]))];
        for path in VectorPath::available() {
            let kernel = Kernel::compile(&g.graph(), &outputs, path, Evaluator::Native).unwrap();
            let mut machine = Machine::new(kernel.into(), 1);
            let in_a_row = Vec::from_iter(5..21);
            for lanes in [in_a_row, vec![0, 1, 2, 23, 4, 5, 6, 7], vec![3, 3, 4, 4, 5]] {
                let runs = vec![0; lanes.len()];
                machine.reset(&runs);
                for (lane, &point) in lanes.iter().enumerate() {
                    machine.output_mut(0, 0)[lane] = point as f64;
                }
                for day in 1..=DAYS {
                    machine.begin_day(day, 0, &runs, None);
                    machine.play(0, &runs);
                }
                for (lane, &point) in lanes.iter().enumerate() {
                    let (days, factor) = points[members[point]];
                    let sum: u32 = (DAYS + 1 - days..=DAYS).sum();
                    assert_eq!(machine.output(0, 1)[lane], factor * f64::from(sum));
                }
            }
        }
    }
}
