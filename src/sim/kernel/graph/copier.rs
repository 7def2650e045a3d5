//! Copying values from one graph into another, which simplifies them anew with what it knows.

use super::{Builder, Graph, Id, Mask, Term};
use crate::sim::kernel::op::Op;

/// Remembers what it has copied, so that shared values stay shared.
pub struct Copier<'a> {
    from: &'a Graph,
    to: &'a Builder,
    copies: Vec<Option<Id>>,
    /// The values that wait for their operands to be copied.
    open: Vec<Id>,
    day: Option<Id>,
    starts_windows_on_day_zero: bool,
    states: Vec<Option<Id>>,
    parameters: Vec<Option<Id>>,
    /// Adds an operation to the other graph.
    pub(in crate::sim::kernel) apply: &'a dyn Fn(&Builder, Op, [Id; 3]) -> Id,
    pub(in crate::sim::kernel) keeps_assumptions: bool,
}

impl<'a> Copier<'a> {
    pub fn new(from: &'a Graph, to: &'a Builder) -> Self {
        to.reserve_randoms(from.randoms);
        Self {
            from,
            to,
            copies: vec![None; from.len()],
            open: Vec::with_capacity(32),
            day: None,
            starts_windows_on_day_zero: false,
            states: vec![None; from.states.len()],
            parameters: Vec::new(),
            apply: &|to, op, inputs| to.apply(op, &inputs),
            keeps_assumptions: true,
        }
    }

    /// Says what the day stands for, if not the other graph's day.
    pub fn bind_day(&mut self, day: Id) {
        self.day = Some(day);
    }

    /// Has the copied windows take in day 0 first, whatever the other graph's warm-up is.
    pub fn start_windows_on_day_zero(&mut self) {
        self.starts_windows_on_day_zero = true;
    }

    /// Says what a value stands for, before anything that reads it is copied.
    pub fn bind(&mut self, id: Id, value: Id) {
        self.copies[id.index()] = Some(value);
    }

    /// Says what a state stands for, before anything that reads it is copied.
    pub fn bind_state(&mut self, state: usize, value: Id) {
        self.states[state] = Some(value);
    }

    /// Says what a parameter stands for. One that is not bound stays a parameter.
    pub fn bind_parameter(&mut self, parameter: usize, value: Id) {
        self.parameters.resize(self.parameters.len().max(parameter + 1), None);
        self.parameters[parameter] = Some(value);
    }

    /// Gives the other graph each state of this one, with the same course.
    pub fn copy_states(&mut self) {
        let new = |state: &super::State| self.to.state(state.initial, state.bounds);
        let states: Vec<_> = self.from.states.iter().map(new).collect();
        for (old, new) in self.from.states.iter().zip(&states) {
            self.bind_state(old.index, new.value);
        }
        for (old, new) in self.from.states.iter().zip(states) {
            self.to.set(new, self.copy(old.next));
        }
    }

    /// Tells the other graph what is seldom in this one.
    pub fn copy_seldom(&mut self) {
        self.from.seldom.iter().for_each(|&mask| self.to.seldom(self.copy_mask(mask)));
    }

    pub fn copy_mask(&mut self, mask: Mask) -> Mask {
        Mask(self.copy(mask.0))
    }

    /// Without recursion, since a long rule file is a deep graph.
    pub fn copy(&mut self, root: Id) -> Id {
        self.open.push(root);
        while let Some(&id) = self.open.last() {
            let waiting = self.open.len();
            if self.copies[id.index()].is_none() {
                let deciding = self.deciding(id);
                self.from.operands(id).rev().for_each(|operand| {
                    if self.copies[operand.index()].is_none()
                        && deciding.is_none_or(|only| only == operand)
                    {
                        self.open.push(operand);
                    }
                });
                if self.open.len() > waiting {
                    continue;
                }
                self.copies[id.index()] =
                    Some(deciding.map_or_else(|| self.rebuild(id), |only| self.copied(only)));
            }
            self.open.pop();
        }
        self.copied(root)
    }

    /// The one operand of `id` to copy next, if it may make the others needless. Where that has been
    /// copied already, it is all that `id` comes to.
    #[inline]
    fn deciding(&self, id: Id) -> Option<Id> {
        let Term::Apply(op @ (Op::Select | Op::And), [mask, then, otherwise]) = self.from.term(id)
        else {
            return None;
        };
        let Some(copy) = self.copies[mask.index()] else { return Some(mask) };
        match (op, self.to.value(copy)?.to_bits()) {
            (Op::And, 0) => Some(mask),
            (Op::Select, 0) => Some(otherwise),
            (Op::Select, u64::MAX) => Some(then),
            _ => None,
        }
    }

    fn copied(&self, id: Id) -> Id {
        self.copies[id.index()].expect("operands are copied first")
    }

    #[inline]
    fn rebuild(&self, id: Id) -> Id {
        let Self { from, to, .. } = *self;
        match from.term(id) {
            Term::Constant(bits) => to.constant(f64::from_bits(bits)),
            Term::Day => self.day.unwrap_or_else(|| to.day()),
            Term::Run => to.run(),
            Term::State(state) => {
                self.states[state].expect("states are bound before they are read")
            }
            Term::Parameter(index) => {
                let bound = self.parameters.get(index).copied().flatten();
                bound.unwrap_or_else(|| to.parameter(index, from.is_daily(id)))
            }
            Term::Input(input) => to.input(&from.inputs[input]),
            Term::Random(call) => to.random_call(call),
            Term::Assume(input, _) if !self.keeps_assumptions => self.copied(input),
            Term::Assume(input, [low, high]) => {
                to.assume(self.copied(input), f64::from_bits(low), f64::from_bits(high))
            }
            Term::Apply(op, [a, b, c]) => {
                (self.apply)(to, op, [self.copied(a), self.copied(b), self.copied(c)])
            }
            Term::Window(mut window, input) => {
                window.starts_on_day_zero |= self.starts_windows_on_day_zero;
                to.window(window, self.copied(input))
            }
            Term::Lookup(table, index) => to.lookup(&from.tables[table], self.copied(index)),
            Term::Pick(list, index) => {
                let values = from.lists[list].iter().map(|&value| self.copied(value));
                to.pick(values.collect(), self.copied(index))
            }
            Term::Ranking(list) => {
                to.ranking(from.lists[list].iter().map(|&value| self.copied(value)).collect())
            }
            Term::Rank(ranking, position) => to.rank(self.copied(ranking), position),
        }
    }
}
