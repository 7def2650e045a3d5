//! From a graph to steps on as few registers as will do, so that they stay in the cache.

use super::graph::{Graph, Id, Term};
use super::op::Op;
use super::window::Window;

/// The terms whose values leave the machine each day.
pub struct Outputs {
    pub amounts: Vec<Id>,
    pub memory: Vec<Id>,
    pub quit: Id,
    pub choice: Id,
}

/// Where a step finds an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Register(usize),
    Memory(usize),
    Table(usize),
}

pub enum Work {
    Apply(Op, [Slot; 4]),
    /// Its state starts at the given column of the lane's memory.
    Window(Window, Slot, usize),
    Random(usize),
    /// The same value in every lane: the day's value of a term.
    Spread(Id),
}

pub struct Step {
    pub work: Work,
    pub out: usize,
}

#[derive(Default)]
pub struct Plan {
    /// The first value of each register. Those of constants keep it.
    pub registers: Vec<f64>,
    /// The first value of each column that a run keeps: its memory, then its windows.
    pub memory: Vec<f64>,
    /// The terms that change by day but not by lane, and are worked out just once a day.
    pub daily: Vec<Id>,
    pub steps: Vec<Step>,
    /// Where each term is. After the steps, that holds only for terms that are no operation.
    pub slots: Vec<Option<Slot>>,
    /// The register of each action's amounts.
    pub amounts: Vec<usize>,
    /// The actions whose amounts may be negative, infinite or NaN.
    pub doubtful: Vec<usize>,
    /// The register to copy to each column of memory that can change.
    pub stores: Vec<(usize, usize)>,
    pub quit: Option<usize>,
    pub choice: Choosing,
}

#[derive(Clone, Copy)]
pub enum Choosing {
    Always(usize),
    FromRegister(usize),
}

impl Default for Choosing {
    fn default() -> Self {
        Self::Always(0)
    }
}

pub fn schedule(graph: &Graph, outputs: &Outputs, memory: Vec<f64>) -> Plan {
    let last_use = last_uses(graph, outputs);
    let plan = Plan { memory, slots: vec![None; graph.len()], ..Plan::default() };
    let mut scheduler = Scheduler { graph, plan, free: Vec::new() };
    for id in (0..graph.len()).filter(|&id| last_use[id].is_some()) {
        scheduler.place(id, &last_use);
    }
    for (action, &amount) in outputs.amounts.iter().enumerate() {
        let register = scheduler.register_of(amount);
        scheduler.plan.amounts.push(register);
        if !graph.is_bounded(amount) {
            scheduler.plan.doubtful.push(action);
        }
    }
    for (column, &value) in outputs.memory.iter().enumerate() {
        if graph.term(value) != Term::Memory(column) {
            let register = scheduler.register_of(value);
            scheduler.plan.stores.push((register, column));
        }
    }
    let quit =
        (graph.value(outputs.quit) != Some(0.0)).then(|| scheduler.register_of(outputs.quit));
    let choice = match graph.value(outputs.choice) {
        Some(index) => Choosing::Always(index as usize),
        None => Choosing::FromRegister(scheduler.register_of(outputs.choice)),
    };
    Plan { quit, choice, ..scheduler.plan }
}

/// For each term that an output depends on, the last term that reads it.
fn last_uses(graph: &Graph, outputs: &Outputs) -> Vec<Option<Id>> {
    let mut last_use = vec![None; graph.len()];
    for &output in
        outputs.amounts.iter().chain(&outputs.memory).chain([&outputs.quit, &outputs.choice])
    {
        last_use[output] = Some(Id::MAX);
    }
    for id in (0..graph.len()).rev() {
        if last_use[id].is_some() {
            for &input in graph.term(id).inputs() {
                last_use[input].get_or_insert(id);
            }
        }
    }
    last_use
}

struct Scheduler<'a> {
    graph: &'a Graph,
    plan: Plan,
    free: Vec<usize>,
}

impl Scheduler<'_> {
    fn place(&mut self, id: Id, last_use: &[Option<Id>]) {
        let term = self.graph.term(id);
        let work = match term {
            Term::Constant(_) | Term::Column(_) | Term::Memory(_) => return,
            _ if self.graph.is_uniform(id) => return self.plan.daily.push(id),
            Term::Day => return,
            Term::Random(call) => Work::Random(call),
            Term::Apply(op, inputs) => Work::Apply(op, inputs.map(|input| self.slot(input))),
            Term::Window(window, input) => {
                let state = self.plan.memory.len();
                self.plan.memory.resize(state + window.columns(), f64::NAN);
                Work::Window(window, self.slot(input), state)
            }
        };
        self.plan.slots[id] = Some(Slot::Register(self.step(work)));
        for &input in term.inputs() {
            // Draws and windows keep their registers: an error is explained from them afterwards.
            if last_use[input] == Some(id)
                && matches!(self.graph.term(input), Term::Apply(..))
                && let Some(Slot::Register(register)) = self.plan.slots[input].take()
            {
                self.free.push(register);
            }
        }
    }

    /// Where `id` is. A term that is the same in every lane gets a column only if a step needs one.
    fn slot(&mut self, id: Id) -> Slot {
        let slot = self.plan.slots[id].unwrap_or_else(|| match self.graph.term(id) {
            Term::Constant(bits) => Slot::Register(self.new_register(f64::from_bits(bits))),
            Term::Column(column) => Slot::Table(column),
            Term::Memory(column) => Slot::Memory(column),
            _ => Slot::Register(self.step(Work::Spread(id))),
        });
        self.plan.slots[id] = Some(slot);
        slot
    }

    fn register_of(&mut self, id: Id) -> usize {
        match self.slot(id) {
            Slot::Register(register) => register,
            elsewhere => self.step(Work::Apply(Op::Copy, [elsewhere; 4])),
        }
    }

    fn step(&mut self, work: Work) -> usize {
        let out = self.free.pop().unwrap_or_else(|| self.new_register(0.0));
        self.plan.steps.push(Step { work, out });
        out
    }

    fn new_register(&mut self, value: f64) -> usize {
        self.plan.registers.push(value);
        self.plan.registers.len() - 1
    }
}
