//! The values of one day, without branches.
//!
//! A [`Graph`] is a list of [`Term`]s, each made of earlier ones, and of [`State`]s, which carry
//! values from one day to the next. A [`Builder`] adds to one, and a [`Copier`] joins several.

mod builder;
mod copier;
mod known;
mod quiet;
mod simplify;
mod terms;

use std::sync::Arc;

pub use builder::{Builder, position_or_push};
pub use copier::Copier;

use super::op::Op;
use super::range::Range;
use super::source::Input;
use super::window::Window;

/// A value: a term's place in its graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A value that holds or does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(pub Id);

/// Numbers to look up. Two tables are the same only if they share their memory.
#[derive(Clone, Debug)]
pub struct Table {
    pub numbers: Arc<[f64]>,
    pub range: Range,
}

impl Table {
    pub fn new(numbers: impl Into<Arc<[f64]>>) -> Self {
        let numbers: Arc<[f64]> = numbers.into();
        Self { range: Range::of_all(&numbers), numbers }
    }

    /// NaN outside the table.
    #[inline(always)]
    pub fn get(&self, index: f64) -> f64 {
        let found = self.numbers.get(index as usize).filter(|_| index >= 0.0);
        found.copied().unwrap_or(f64::NAN)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// The bits of an `f64`.
    Constant(u64),
    /// From 1. The days of a warm-up are 0 and below.
    Day,
    Run,
    /// Today's value of the graph's state of this number.
    State(usize),
    /// A value that another graph gives when the two are joined.
    Parameter(usize),
    /// Today's value of the graph's input of this number.
    Input(usize),
    /// A strategy's call of `random()` with this number.
    Random(usize),
    /// The same value, which in every lane that counts is a number between these two, as bits.
    Assume(Id, [u64; 2]),
    /// Inputs that the operation does not use repeat the first.
    Apply(Op, [Id; 3]),
    Window(Window, Id),
    /// An entry of the graph's table of this number.
    Lookup(usize, Id),
    /// An entry of the graph's list of this number, all of whose values are the same in every lane.
    Pick(usize, Id),
    /// The sorting of the graph's list of this number. Only a [`Self::Rank`] can read it.
    Ranking(usize),
    /// The rank of the entry at this position in a ranking.
    Rank(Id, usize),
}

/// What is left of a day on which nothing seldom happens.
#[derive(Clone)]
pub struct QuietDay {
    /// Depends on the day alone, and holds on each day that is not quiet.
    pub is_busy: Mask,
    /// What each state becomes on a quiet day.
    pub next: Vec<Id>,
}

/// A value that lasts from day to day.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub index: usize,
    /// As it stands in the morning.
    pub value: Id,
    pub initial: f64,
    /// What it becomes in the evening.
    pub next: Id,
    /// What its maker promises that it stays within.
    pub bounds: Range,
}

#[derive(Clone, Copy)]
struct Node {
    term: Term,
    range: Range,
    is_daily: bool,
}

#[derive(Clone, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    pub states: Vec<State>,
    /// What the user calls some of the states, by their numbers.
    pub names: Vec<(usize, String)>,
    pub inputs: Vec<Input>,
    pub tables: Vec<Table>,
    pub lists: Vec<Vec<Id>>,
    /// Masks that are expected not to hold on most days.
    pub seldom: Vec<Mask>,
    pub quiet: Option<QuietDay>,
    /// The calls of `random()`, those that nothing reads included.
    pub randoms: usize,
    /// The days before day 1 on which windows already fill.
    pub warm_up: u32,
    pub day_limit: u32,
    /// Whether day 0 is played even without a warm-up, for the checks that come before day 1.
    /// It then has the inputs of day 1.
    pub has_day_zero: bool,
    /// Whether each lane is on a day of its own. Only constants are then daily.
    pub is_staggered: bool,
}

impl Graph {
    /// The first day that may be played.
    pub fn first_day(&self) -> i64 {
        1 - i64::from(self.warm_up.max(self.has_day_zero.into()))
    }

    /// The first day on which the states change. Windows may start before it.
    pub fn first_day_of_states(&self) -> i64 {
        1 - i64::from(self.has_day_zero)
    }

    /// Which word of a run's luck serves the `random()` of number `call` on `day`.
    #[inline]
    pub fn word_of_random(&self, call: usize, day: i64) -> u64 {
        (day.max(1) - 1) as u64 * self.randoms as u64 + call as u64
    }

    pub fn name_of(&self, state: usize) -> Option<&str> {
        self.names.iter().find(|(number, _)| *number == state).map(|(_, name)| name.as_str())
    }

    /// Has `input` give the value `id`, in place of what that was made of.
    pub fn replace_by_input(&mut self, id: Id, input: Input) {
        self.nodes[id.index()].term = Term::Input(self.inputs.len());
        self.inputs.push(input);
    }

    /// Every value, each after those that it is made of.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + use<> {
        (0..self.nodes.len() as u32).map(Id)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn term(&self, id: Id) -> Term {
        self.nodes[id.index()].term
    }

    #[inline]
    pub fn range(&self, id: Id) -> Range {
        self.nodes[id.index()].range
    }

    /// Whether it depends on the day alone, and so is the same in every lane.
    #[inline]
    pub fn is_daily(&self, id: Id) -> bool {
        self.nodes[id.index()].is_daily
    }

    #[inline]
    pub fn value(&self, id: Id) -> Option<f64> {
        match self.term(id) {
            Term::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// What `id` is made of.
    #[inline]
    pub fn operands(&self, id: Id) -> impl DoubleEndedIterator<Item = Id> {
        let (own, list): (&[Id], &[Id]) = match &self.nodes[id.index()].term {
            Term::Apply(op, inputs) => (&inputs[..op.arity()], &[]),
            Term::Ranking(list) => (&[], &self.lists[*list]),
            Term::Assume(input, _)
            | Term::Window(_, input)
            | Term::Lookup(_, input)
            | Term::Rank(input, _) => (std::slice::from_ref(input), &[]),
            Term::Pick(list, index) => (std::slice::from_ref(index), &self.lists[*list]),
            _ => (&[], &[]),
        };
        own.iter().chain(list).copied()
    }

    /// The states that are `needed`, and have not turned out to be constants.
    pub fn needed_states(&self, needed: &[bool]) -> impl Iterator<Item = &State> {
        self.states.iter().filter(|state| {
            self.term(state.value) == Term::State(state.index) && needed[state.value.index()]
        })
    }

    /// For each value, whether one of `roots` depends on it: today, or if `over_days` on any day.
    pub fn needed(&self, roots: impl IntoIterator<Item = Id>, over_days: bool) -> Vec<bool> {
        let (mut needed, mut open) = (vec![false; self.len()], Vec::new());
        let mut want = |id: Id, open: &mut Vec<Id>| {
            if !std::mem::replace(&mut needed[id.index()], true) {
                open.push(id);
            }
        };
        roots.into_iter().for_each(|root| want(root, &mut open));
        while let Some(id) = open.pop() {
            self.operands(id).for_each(|operand| want(operand, &mut open));
            if let (Term::State(state), true) = (self.term(id), over_days) {
                want(self.states[state].next, &mut open);
                if let Some(quiet) = &self.quiet {
                    want(quiet.next[state], &mut open);
                    want(quiet.is_busy.0, &mut open);
                }
            }
        }
        needed
    }
}
