//! A compiled rule file at play: each step works on a whole column.

use std::ops::Range;

use super::graph::{Graph, Id, Term};
use super::schedule::{Choosing, Plan, Slot, Work};
use crate::base::error::{Error, Result};
use crate::base::lanes::{Column, ColumnStore, Cpu, LANES, VectorPath};
use crate::base::luck::{Key, TileLuck, WORDS};
use crate::formats::document::Node;
use crate::sim::game::{Choice, FieldSet, Orders, Turn, View};
use crate::sim::strategy::{Decision, Needs, Player, PlayerConfig, Strategy};

/// The columns of memory in a batch, kept within the second-level cache.
const BATCH_COLUMNS: usize = 128;

/// What an error needs to name a rule.
pub struct RuleSource {
    pub when: Id,
    /// For each of the game's actions, where the rule gives its amount.
    pub amounts: Vec<Option<Node>>,
}

pub struct Program {
    pub plan: Plan,
    pub graph: Graph,
    pub rules: Vec<RuleSource>,
    /// The choices that its rules name.
    pub choices: Vec<usize>,
    pub reads: FieldSet,
    pub randoms: usize,
}

impl Strategy for Program {
    fn needs(&self) -> Needs {
        let tiles = (BATCH_COLUMNS / self.plan.memory.len().max(1)).max(1);
        Needs {
            reads: self.reads,
            most_lanes: tiles * LANES,
            has_luck: self.randoms > 0,
            narrated: false,
            external: false,
        }
    }

    fn player(&self, config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(Machine {
            program: self,
            path: config.path,
            registers: self.plan.registers.iter().map(|&value| Column::filled(value)).collect(),
            memory: ColumnStore::default(),
            scalars: (0..self.graph.len())
                .map(|id| self.graph.value(id).unwrap_or(f64::NAN))
                .collect(),
            luck: TileLuck::new(Key::of_strategy(config.seed), config.path),
        }))
    }
}

struct Machine<'a> {
    program: &'a Program,
    path: VectorPath,
    registers: Vec<Column>,
    memory: ColumnStore,
    /// The values of the terms that are the same in every lane.
    scalars: Vec<f64>,
    luck: TileLuck,
}

impl Player for Machine<'_> {
    fn reset(&mut self, runs: Range<u64>) -> Result<()> {
        self.memory.reset(runs.count(), &self.program.plan.memory);
        self.luck.forget();
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, view: &dyn View) -> Result<Decision<'_>> {
        let plan = &self.program.plan;
        self.path.run(
            #[inline(always)]
            |cpu| {
                self.run_steps(cpu, turn, view);
                for &action in &plan.doubtful {
                    let amounts = &self.registers[plan.amounts[action]];
                    if looks_odd(amounts) && any_illegal(amounts, view.live(turn.tile)) {
                        self.explain(action, turn, view)?;
                    }
                }
                for &(register, column) in &plan.stores {
                    self.memory.tile_mut(turn.tile)[column] = self.registers[register];
                }
                Ok(())
            },
        )?;
        let choice = match plan.choice {
            Choosing::Always(index) => Choice::Same(index),
            Choosing::FromRegister(register) => {
                Choice::Each { indices: &self.registers[register], among: &self.program.choices }
            }
        };
        let quit = plan.quit.map(|register| &self.registers[register]);
        Ok(Decision::Orders(Orders {
            columns: &self.registers,
            actions: &plan.amounts,
            choice,
            quit,
        }))
    }

    fn move_lane(&mut self, from: usize, to: usize) {
        self.memory.copy_lane(from, to);
    }
}

impl Machine<'_> {
    #[inline(always)]
    fn run_steps(&mut self, cpu: Cpu, turn: &Turn, view: &dyn View) {
        let Program { plan, randoms, .. } = self.program;
        for &id in &plan.daily {
            self.work_out(id, turn.day);
        }
        let memory = self.memory.tile_mut(turn.tile);
        for step in &plan.steps {
            let (below, rest) = self.registers.split_at_mut(step.out);
            let Some((out, above)) = rest.split_first_mut() else { return };
            let inputs = Inputs { below, above, view, tile: turn.tile };
            match &step.work {
                Work::Apply(op, slots) => op.apply_to_columns(
                    cpu,
                    #[inline(always)]
                    |index| inputs.get(slots[index], memory),
                    out,
                ),
                &Work::Window(ref window, input, state) => {
                    let (earlier, state) = memory.split_at_mut(state);
                    window.advance(
                        cpu,
                        turn.day,
                        inputs.get(input, earlier),
                        &mut state[..window.columns()],
                        out,
                    );
                }
                &Work::Random(call) => {
                    let index = u64::from(turn.day - 1) * *randoms as u64 + call as u64;
                    let words = self.luck.words(turn.tile, turn.runs, index);
                    for lane in 0..LANES {
                        out[lane] = f64::from(words[lane]) / WORDS;
                    }
                }
                &Work::Spread(id) => out.fill(self.scalars[id]),
            }
        }
    }

    /// Sets the scalar of `id` from those of its inputs.
    fn work_out(&mut self, id: Id, day: u32) {
        match self.program.graph.term(id) {
            Term::Day => self.scalars[id] = day.into(),
            Term::Apply(op, inputs) => {
                self.scalars[id] = op.apply(Cpu::PORTABLE, inputs.map(|input| self.scalars[input]))
            }
            _ => {}
        }
    }

    /// Fails for the first run that is about to act on an illegal amount, naming its rule.
    #[cold]
    fn explain(&mut self, action: usize, turn: &Turn, view: &dyn View) -> Result<()> {
        let Program { plan, graph, rules, .. } = self.program;
        let amounts = &self.registers[plan.amounts[action]];
        let acts = |lane: usize| {
            view.live(turn.tile)[lane] != 0.0
                && plan.quit.is_none_or(|quit| self.registers[quit][lane] == 0.0)
        };
        let guilty = (0..turn.runs.len()).filter(|&lane| acts(lane) && !is_legal(amounts[lane]));
        let Some(lane) = guilty.min_by_key(|&lane| turn.runs[lane]) else { return Ok(()) };
        let amount = amounts[lane];
        for id in 0..graph.len() {
            match (graph.term(id), plan.slots[id]) {
                (Term::Column(column), _) => {
                    self.scalars[id] = view.column(turn.tile, column)[lane]
                }
                (Term::Memory(column), _) => {
                    self.scalars[id] = self.memory.tile(turn.tile)[column][lane]
                }
                (Term::Random(_) | Term::Window(..), Some(Slot::Register(at))) => {
                    self.scalars[id] = self.registers[at][lane]
                }
                _ => self.work_out(id, turn.day),
            }
        }
        let mut holding = rules.iter().filter(|rule| self.scalars[rule.when] == 1.0);
        let source = holding.find_map(|rule| rule.amounts[action].as_ref());
        let (what, remedy) = match amount {
            _ if amount.is_nan() => (
                "not a number".into(),
                "a window is NaN until it is full, and so is 0 / 0: rule that out with `when`",
            ),
            _ if amount.is_infinite() => (
                "infinite".into(),
                "a `target` or `max_stake` that is not set is infinite, and so is x / 0: bound it with min(…)",
            ),
            _ => (format!("negative ({amount})"), "keep it from falling below zero with max(0, …)"),
        };
        let name = source.map_or("amount", |source| &source.key);
        let error = Error::failure(format!(
            "`{name}` is {what} on day {} of run {}",
            turn.day, turn.runs[lane]
        ));
        Err(error.at(&source.map(|source| source.place.clone()).unwrap_or_default()).help(remedy))
    }
}

/// The columns that a step may read: all but the register that it writes.
struct Inputs<'a> {
    below: &'a [Column],
    above: &'a [Column],
    view: &'a dyn View,
    tile: usize,
}

impl<'a> Inputs<'a> {
    #[inline(always)]
    fn get(&self, slot: Slot, memory: &'a [Column]) -> &'a Column {
        match slot {
            Slot::Register(register) => match register.checked_sub(self.below.len() + 1) {
                Some(above) => &self.above[above],
                None => &self.below[register],
            },
            Slot::Memory(column) => &memory[column],
            Slot::Table(column) => self.view.column(self.tile, column),
        }
    }
}

#[inline(always)]
fn is_legal(amount: f64) -> bool {
    (0.0..f64::INFINITY).contains(&amount)
}

/// A quick test that is true of every column with an illegal amount, and of few others.
#[inline(always)]
fn looks_odd(amounts: &Column) -> bool {
    // The sign bit of `bits + 2^52` is set for an infinity or a NaN.
    let mut signs = 0;
    for bits in amounts.iter().map(|amount| amount.to_bits()) {
        signs |= bits | bits.wrapping_add(1 << 52);
    }
    signs >> 63 == 1
}

#[inline(always)]
fn any_illegal(amounts: &Column, live: &Column) -> bool {
    let mut any = false;
    for lane in 0..LANES {
        any |= (live[lane] != 0.0) & !is_legal(amounts[lane]);
    }
    any
}
