//! A strategy's day as a graph. The engine joins it to the game's graph; beside a game that has
//! none, a [`GraphPlayer`] plays it alone.

use std::ops::Range;
use std::sync::Arc;

use super::{Decision, Needs, Player, PlayerConfig};
use crate::base::error::Result;
use crate::base::lanes::{LANES, VectorPath};
use crate::sim::formula::Number;
use crate::sim::game::{
    Choice, Fault, FaultCheck, Field, FieldSet, OrderRanges, Orders, Schema, Turn, View,
};
use crate::sim::kernel::{
    self, Builder, Copier, Evaluator, Graph, Id, Kernel, Machine, Mask, Op, Term,
};

/// The graph's states are the strategy's memory, and its parameters the columns that it reads.
pub struct StrategyGraph {
    pub graph: Graph,
    /// An amount for each of the game's actions, as [`Orders::amounts`] has it.
    pub orders: Vec<Id>,
    pub choice: Id,
    pub quit: Mask,
    pub faults: Vec<Fault>,
}

impl StrategyGraph {
    /// The parameter that numbers a lane's point, in a graph that stands for those of a sweep.
    pub const POINT: usize = 0;

    /// A builder for one. Nothing is concluded from the length of a warm-up, which the game sets.
    pub fn builder(day_limit: u32) -> Builder {
        Builder::new(day_limit, crate::base::limits::DAYS)
    }

    /// The parameter that stands for one of the game's columns.
    pub fn parameter(column: usize) -> usize {
        column + 1
    }

    /// The game's columns that it reads.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.graph.ids().filter_map(|id| match self.graph.term(id) {
            Term::Parameter(parameter) => parameter.checked_sub(1),
            _ => None,
        })
    }

    /// The value of the game's field of that name. One that depends on the choice is read for `choice`.
    pub fn field(
        g: &Builder,
        schema: &Schema,
        name: &str,
        choice: usize,
    ) -> Result<Option<Number>> {
        schema.field(name).map(|field| Self::read(g, schema, field, choice)).transpose()
    }

    /// The same for a `field` that has been found.
    pub fn read(g: &Builder, schema: &Schema, field: &Field, choice: usize) -> Result<Number> {
        field.number(g, schema.currency, choice, |column| {
            g.parameter(Self::parameter(column), false)
        })
    }

    pub fn needs(&self) -> Needs {
        let mut reads = FieldSet::default();
        self.columns().for_each(|column| reads.insert(column));
        let rows = |id| match self.graph.term(id) {
            Term::Window(window, _) if window.days <= self.graph.day_limit => window.rows(),
            _ => 0,
        };
        let numbers = self.graph.ids().map(rows).sum::<usize>() + self.graph.states.len();
        let (most_lanes, has_luck) = (kernel::most_lanes(numbers), self.graph.randoms > 0);
        Needs { reads, has_graph: true, most_lanes, has_luck, narrated: false, external: false }
    }

    /// All that it may order, whatever it reads.
    pub fn order_ranges(&self) -> OrderRanges {
        let amounts = self.orders.iter().map(|&order| self.graph.range(order)).collect();
        let fixed = self.orders.iter().map(|&order| self.fixed_amounts(order)).collect();
        OrderRanges { amounts, fixed, choice: self.graph.range(self.choice) }
    }

    /// The constants that `order` chooses among, if it is a short choice among constants.
    fn fixed_amounts(&self, order: Id) -> Option<Vec<f64>> {
        const MOST_TERMS: usize = 64;
        if let Some(amount) = self.graph.value(order) {
            return Some(vec![amount]);
        }
        let (mut amounts, mut open) = (Vec::new(), vec![order]);
        for _ in 0..MOST_TERMS {
            let Some(id) = open.pop() else { return Some(amounts) };
            match (self.graph.term(id), self.graph.value(id)) {
                (Term::Apply(Op::Select, [_, then, otherwise]), _) => {
                    open.extend([then, otherwise])
                }
                (_, amount) if !amounts.contains(&amount?) => amounts.extend(amount),
                _ => {}
            }
        }
        None
    }

    /// Whether it is small enough to be kept, compiled, while a thousand others play.
    pub fn is_small(&self) -> bool {
        self.graph.len() <= 2000
    }

    /// The same strategy, with its values copied by `copier` and its states already bound there.
    pub fn copied(&self, copier: &mut Copier) -> Decided {
        Decided {
            faults: self.faults.iter().map(|fault| fault.copied(copier)).collect(),
            quit: copier.copy_mask(self.quit),
            choice: copier.copy(self.choice),
            orders: self.orders.iter().map(|&order| copier.copy(order)).collect(),
        }
    }
}

/// A strategy's decision, as values of another graph.
pub struct Decided {
    pub orders: Vec<Id>,
    pub choice: Id,
    pub quit: Mask,
    pub faults: Vec<Fault>,
}

/// A strategy's graph, compiled to play alone.
pub struct StrategyKernel {
    kernel: Arc<Kernel>,
    /// Each of the game's columns that it reads, with the output that gets a copy.
    fields: Vec<(usize, usize)>,
    live: usize,
    /// Columns of a tile, as are the choice and the quit.
    orders: Vec<usize>,
    choice: usize,
    quit: usize,
    faults: Option<FaultCheck>,
}

impl StrategyKernel {
    pub fn new(strategy: &StrategyGraph, path: VectorPath) -> Result<Self> {
        let day_limit = strategy.graph.day_limit;
        let g = Builder::new(day_limit, 0);
        let (mut copier, mut outputs) = (Copier::new(&strategy.graph, &g), Vec::new());
        let mut output = |next: Option<Id>| {
            let value = next
                .map_or_else(|| g.state(0.0, kernel::Range::ANY).value, |next| g.kept(0.0, next));
            outputs.push(value);
            (outputs.len() - 1, value)
        };
        let mut fields = Vec::new();
        for column in strategy.columns() {
            let (number, value) = output(None);
            copier.bind_parameter(StrategyGraph::parameter(column), value);
            fields.push((column, number));
        }
        copier.copy_states();
        let Decided { orders, choice, quit, faults } = strategy.copied(&mut copier);
        let (live, is_live) = output(None);
        // A game's kernel marks a live lane with a mask, which is NaN and so unequal to nothing.
        let acts = g.not(g.or(g.equal(is_live, 0.0), quit));
        let faults = FaultCheck::new(&g, faults, acts, |next| output(Some(next)).0);
        let orders: Vec<usize> = orders.into_iter().map(|order| output(Some(order)).0).collect();
        let (quit, choice) = (output(Some(g.flag(quit))).0, output(Some(choice)).0);
        let evaluator = Evaluator::for_job(path, LANES as u64, day_limit);
        let kernel = Kernel::compile(&g.graph(), &outputs, path, evaluator)?;
        let column = |output| kernel.column_of(output);
        Ok(Self {
            fields,
            live,
            orders: orders.into_iter().map(column).collect(),
            choice: column(choice),
            quit: column(quit),
            faults,
            kernel: kernel.into(),
        })
    }
}

pub struct GraphPlayer {
    compiled: Arc<StrategyKernel>,
    machine: Machine,
}

impl GraphPlayer {
    pub fn new(compiled: Arc<StrategyKernel>, config: &PlayerConfig) -> Self {
        Self { machine: Machine::new(compiled.kernel.clone(), config.seed), compiled }
    }
}

impl Player for GraphPlayer {
    fn reset(&mut self, runs: Range<u64>) -> Result<()> {
        self.machine.reset(&Vec::from_iter(runs));
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, view: &dyn View) -> Result<Decision<'_>> {
        let (Self { compiled, machine }, &Turn { day, tile, runs }) = (self, turn);
        let mut copy = |from: &[f64], output| {
            machine.output_mut(tile, output)[..runs.len()].copy_from_slice(&from[..runs.len()])
        };
        compiled
            .fields
            .iter()
            .for_each(|&(field, output)| copy(&view.column(tile, field)[..], output));
        copy(&view.live(tile)[..], compiled.live);
        machine.begin_day(day, tile, runs, None);
        machine.play(tile, runs);
        compiled.faults.as_ref().map_or(Ok(()), |faults| faults.check(machine, turn, |_| day))?;
        let columns = machine.tile(tile);
        let choice = Choice::Each(&columns[compiled.choice]);
        let quit = Some(&columns[compiled.quit]);
        Ok(Decision::Orders(Orders { columns, actions: &compiled.orders, choice, quit }))
    }

    fn move_lane(&mut self, from: usize, to: usize) {
        self.machine.move_lane(from, to);
    }
}
