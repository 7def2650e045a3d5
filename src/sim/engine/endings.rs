//! A user's own ends to a run, `lose_when` and `win_when`, in any game.
//!
//! [`Endings`] are the two expressions. A [`Checker`] works them out for a batch after each day,
//! and before the first, over what a strategy would read the next morning.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::lanes::{LANES, VectorPath};
use crate::formats::document::Node;
use crate::formats::expr::{self, Expr};
use crate::sim::formula::{Lowering, Names, Number};
use crate::sim::game::{BatchState, End, FieldSet, Outcome, RunResult, Schema, Turn};
use crate::sim::kernel::{Builder, Copier, Evaluator, Id, Kernel, Machine, Range, Term};
use crate::sim::strategy::StrategyGraph;

pub struct Endings {
    /// Each with the end that it leads to and the entry that gave it, `lose_when` first.
    conditions: Vec<(End, Expr, Node)>,
}

impl Endings {
    pub const KEYS: [&str; 2] = ["lose_when", "win_when"];

    /// Those among a scenario's `rules`, if there are any.
    pub fn read(rules: &Node, schema: &Schema, day_limit: u32) -> Result<Option<Self>> {
        let given = [End::Ruin, End::Target].into_iter().zip(Self::KEYS);
        let given = given.filter_map(|(end, key)| Some((end, rules.get(key)?)));
        let conditions = given.map(|(end, node)| Ok((end, expr::parse(node)?, node.clone())));
        let endings = Self { conditions: conditions.collect::<Result<_>>()? };
        if endings.conditions.is_empty() {
            return Ok(None);
        }
        endings.lower(&StrategyGraph::builder(day_limit), schema)?;
        Ok(Some(endings))
    }

    /// The entries of `rules` that they were read from.
    pub fn entries(&self) -> impl Iterator<Item = &Node> {
        self.conditions.iter().map(|(.., node)| node)
    }

    /// Whether a run is won only by reaching a target.
    pub fn has_target(&self) -> bool {
        self.conditions.iter().any(|(end, ..)| *end == End::Target)
    }

    /// The number of the end that holds, or -1.
    fn lower(&self, g: &Builder, schema: &Schema) -> Result<Id> {
        let (lowering, mut first) = (Lowering::new(g), g.constant(-1.0));
        for (end, condition, node) in self.conditions.iter().rev() {
            first = g.select(
                lowering.condition(condition, &Fields { g, schema })?,
                f64::from(*end as u8),
                first,
            );
            if g.graph().randoms > 0 {
                let error = Error::input("`random()` is for strategies only").at(&node.place);
                return Err(
                    error.help("end the run by what has happened in it, such as: worth < 500")
                );
            }
        }
        Ok(first)
    }

    pub(super) fn compile(
        &self,
        schema: &Schema,
        day_limit: u32,
        path: VectorPath,
        evaluator: Evaluator,
    ) -> Result<Checks> {
        let written = StrategyGraph::builder(day_limit);
        let (end, written) = (self.lower(&written, schema)?, written.take());
        // The check after day `d` is this kernel's day `d`, so that both change chunks together.
        let g = Builder::new(day_limit, 1);
        let mut copier = Copier::new(&written, &g);
        copier.bind_day(g.add(g.day(), 1.0));
        let (mut columns, mut outputs) = (Vec::new(), Vec::new());
        for id in written.ids() {
            if let Term::Parameter(parameter) = written.term(id) {
                outputs.push(g.state(0.0, Range::ANY).value);
                copier.bind_parameter(parameter, outputs[columns.len()]);
                columns.push(parameter - StrategyGraph::parameter(0));
            }
        }
        outputs.push(g.kept(-1.0, copier.copy(end)));
        let kernel = Kernel::compile(&g.graph(), &outputs, path, evaluator).into();
        Ok(Checks { kernel, columns, has_target: self.has_target() })
    }
}

struct Fields<'a> {
    g: &'a Builder,
    schema: &'a Schema,
}

impl Names for Fields<'_> {
    fn number(&self, name: &str) -> Result<Option<Number>> {
        StrategyGraph::field(self.g, self.schema, name, 0)
    }

    fn known(&self) -> Vec<String> {
        self.schema.fields.iter().map(|field| field.name.clone()).collect()
    }
}

/// Endings, compiled. The kernel's outputs take a copy of each of `columns`, and then give the end.
pub struct Checks {
    pub kernel: Arc<Kernel>,
    columns: Vec<usize>,
    has_target: bool,
}

impl Checks {
    /// `others`, and the game's columns that the endings read.
    pub fn reads(&self, mut others: FieldSet) -> FieldSet {
        self.columns.iter().for_each(|&column| others.insert(column));
        others
    }
}

pub struct Checker<'a> {
    checks: &'a Checks,
    machine: Machine,
    /// For each lane, the end that its run has met.
    met: Vec<Option<End>>,
}

impl<'a> Checker<'a> {
    pub fn new(checks: &'a Checks) -> Self {
        Self { checks, machine: Machine::new(checks.kernel.clone(), 0), met: Vec::new() }
    }

    pub fn reset(&mut self, runs: &[u64]) {
        self.machine.reset(runs);
        self.met.clear();
        self.met.resize(runs.len(), None);
    }

    /// Stops the runs that meet an end after the day of `turn`.
    pub fn check(&mut self, turn: &Turn, state: &mut dyn BatchState) {
        let (&Turn { day, tile, runs }, machine) = (turn, &mut self.machine);
        state.refresh(tile, runs);
        for (output, &column) in self.checks.columns.iter().enumerate() {
            *machine.output_mut(tile, output) = *state.column(tile, column);
        }
        if day > 0 {
            machine.begin_day(day, tile, runs, None);
        }
        machine.play(tile, runs);
        let ends = &machine.output(tile, self.checks.columns.len())[..runs.len()];
        for (lane, &end) in (tile * LANES..).zip(ends).filter(|(_, end)| **end >= 0.0) {
            if state.days_played(lane) == day {
                self.met[lane] = Some(End::ALL[end as usize]);
                state.stop(lane);
            }
        }
    }

    /// Gives `result` the end that its run has met. Ruin comes before any other, and a target next.
    pub fn amend(&self, lane: usize, result: &mut RunResult) {
        if let Some(end) = self.met[lane].filter(|_| result.end != End::Ruin) {
            (result.end, result.outcome) =
                (end, if end == End::Ruin { Outcome::Lost } else { Outcome::Won });
        } else if self.checks.has_target
            && result.end != End::Target
            && result.outcome == Outcome::Won
        {
            result.outcome = Outcome::Tied;
        }
    }

    pub fn move_lane(&mut self, from: usize, to: usize) {
        self.machine.move_lane(from, to);
        self.met[to] = self.met[from];
    }
}
