//! Adding terms to a graph. Equal terms are shared, and each is simplified as it is added.

use std::cell::{Ref, RefCell, RefMut};

use rustc_hash::FxHashMap;

use super::known::Known;
use super::{Graph, Id, Node, State, Table, Term};
use crate::base::limits;
use crate::sim::kernel::range::Range;
use crate::sim::kernel::source::Input;
use crate::sim::kernel::window::Window;

/// A graph that is being made. Its methods take `&self`, so that calls nest as in a formula.
pub struct Builder {
    graph: RefCell<Graph>,
    known: RefCell<Known>,
    /// The number of each table, by its address.
    tables: RefCell<FxHashMap<usize, usize>>,
    pub(super) simplifies: bool,
}

impl Builder {
    pub fn new(day_limit: u32, warm_up: u32) -> Self {
        // Room for the terms of a usual rule file, since a sweep makes one graph for each point.
        const TERMS: usize = 224;
        let nodes = Vec::with_capacity(TERMS);
        let graph = Graph { day_limit, warm_up, nodes, ..Graph::default() };
        let known = Known::with_capacity(TERMS);
        Self {
            graph: graph.into(),
            known: known.into(),
            tables: RefCell::default(),
            simplifies: true,
        }
    }

    /// An empty graph for the same days and the same calls of `random()` as `other`.
    pub fn like(other: &Graph) -> Self {
        let builder = Self::new(other.day_limit, other.warm_up);
        builder.reserve_randoms(other.randoms);
        builder.with_day_zero(other.has_day_zero).staggered(other.is_staggered)
    }

    /// Sets [`Graph::has_day_zero`] of a graph that is still empty.
    pub fn with_day_zero(mut self, has_day_zero: bool) -> Self {
        self.graph.get_mut().has_day_zero = has_day_zero;
        self
    }

    /// Sets [`Graph::is_staggered`] of a graph that is still empty.
    pub fn staggered(mut self, is_staggered: bool) -> Self {
        self.graph.get_mut().is_staggered = is_staggered;
        self
    }

    /// One that adds operations just as they are given.
    pub fn verbatim(self) -> Self {
        Self { simplifies: false, ..self }
    }

    /// The finished graph, which leaves this one empty.
    pub fn take(&self) -> Graph {
        self.known.take();
        self.tables.take();
        let mut graph = self.graph.take();
        graph.nodes.shrink_to_fit();
        graph
    }

    /// The graph so far. Let go of it before adding to it.
    #[inline]
    pub fn graph(&self) -> Ref<'_, Graph> {
        self.graph.borrow()
    }

    pub(super) fn graph_mut(&self) -> RefMut<'_, Graph> {
        self.graph.borrow_mut()
    }

    pub fn day_limit(&self) -> u32 {
        self.graph().day_limit
    }

    #[inline]
    pub fn term(&self, id: Id) -> Term {
        self.graph().term(id)
    }

    #[inline]
    pub fn range(&self, id: Id) -> Range {
        self.graph().range(id)
    }

    #[inline]
    pub fn value(&self, id: Id) -> Option<f64> {
        self.graph().value(id)
    }

    #[inline]
    pub(super) fn is_daily(&self, id: Id) -> bool {
        self.graph().is_daily(id)
    }

    /// By reference, since copying a term that has just been written waits for the stores to land.
    #[inline(always)]
    pub(super) fn find(&self, term: &Term) -> Option<Id> {
        self.known.borrow().find(term, &self.graph().nodes)
    }

    pub(super) fn intern(&self, term: Term, range: Range, is_daily: bool) -> Id {
        match range.constant() {
            Some(value) => self.constant(value),
            None => self.find(&term).unwrap_or_else(|| self.push(term, range, is_daily)),
        }
    }

    /// Adds a term that the graph does not have yet.
    pub(super) fn push(&self, term: Term, range: Range, is_daily: bool) -> Id {
        let nodes = &mut self.graph.borrow_mut().nodes;
        let id = Id(nodes.len() as u32);
        self.known.borrow_mut().add(&term, id);
        nodes.push(Node { term, range, is_daily });
        id
    }

    pub fn constant(&self, value: f64) -> Id {
        let term = Term::Constant(value.to_bits());
        self.find(&term).unwrap_or_else(|| self.push(term, Range::of(value), true))
    }

    /// Today. Endings are checked on one more morning after the last day.
    pub fn day(&self) -> Id {
        let Graph { day_limit, is_staggered, .. } = *self.graph();
        let range = Range::whole(self.graph().first_day() as f64, f64::from(day_limit) + 1.0);
        self.intern(Term::Day, range, !is_staggered)
    }

    pub fn run(&self) -> Id {
        self.intern(Term::Run, Range::whole(0.0, limits::RUNS as f64), false)
    }

    /// Nothing is known of a parameter, unless its giver promises that it `is_daily`.
    pub fn parameter(&self, index: usize, is_daily: bool) -> Id {
        self.intern(Term::Parameter(index), Range::ANY, is_daily)
    }

    /// A state that keeps its `initial` value until [`Self::set`] is called. In every run that is
    /// played it must stay within `bounds`; [`Range::ANY`] promises nothing.
    pub fn state(&self, initial: f64, bounds: Range) -> State {
        self.state_in(initial, bounds, Range::ANY)
    }

    /// A state whose values have been found to lie in `range`.
    pub fn state_in(&self, initial: f64, bounds: Range, range: Range) -> State {
        let index = self.graph().states.len();
        let value = self.intern(Term::State(index), range, false);
        let state = State { index, value, initial, next: value, bounds };
        self.graph.borrow_mut().states.push(state);
        state
    }

    /// A state that holds the last day's `value`, and `initial` before the first.
    pub fn kept(&self, initial: f64, value: Id) -> Id {
        let state = self.state(initial, Range::ANY);
        self.set(state, value);
        state.value
    }

    pub fn name(&self, state: State, name: &str) {
        self.graph.borrow_mut().names.push((state.index, name.to_owned()));
    }

    pub fn set(&self, state: State, next: Id) {
        self.graph.borrow_mut().states[state.index].next = next;
    }

    /// Today's value of `input`. During a warm-up it may be anything.
    pub fn input(&self, input: &Input) -> Id {
        let is_same = |known: &Input| known.name() == input.name();
        let index = position_or_push(&mut self.graph.borrow_mut().inputs, input, is_same);
        self.intern(Term::Input(index), input.range(), false)
    }

    /// A new call of `random()`.
    pub fn random(&self) -> Id {
        let call = self.graph().randoms;
        self.random_call(call)
    }

    pub(super) fn random_call(&self, call: usize) -> Id {
        self.reserve_randoms(call + 1);
        let range = Range { has_negative_zero: false, ..Range::between(0.0, 1f64.next_down()) };
        self.intern(Term::Random(call), range, false)
    }

    pub(super) fn reserve_randoms(&self, calls: usize) {
        let randoms = &mut self.graph.borrow_mut().randoms;
        *randoms = calls.max(*randoms);
    }

    /// `id`, with the promise that it is a number from `low` to `high` wherever it counts.
    pub fn assume(&self, id: Id, low: f64, high: f64) -> Id {
        let range = self.range(id).within(Range::between(low, high));
        if range == self.range(id) || self.value(id).is_some() {
            return id;
        }
        self.intern(Term::Assume(id, [low, high].map(f64::to_bits)), range, self.is_daily(id))
    }

    /// `window` over the past of `input`. One that cannot fill within the game keeps nothing.
    pub fn window(&self, window: Window, input: Id) -> Id {
        let Graph { day_limit, warm_up, is_staggered, .. } = *self.graph();
        let mornings = day_limit + warm_up + 1;
        if window.days_to_fill() > mornings {
            return self.constant(f64::NAN);
        }
        let range = window.range(self.range(input));
        self.intern(Term::Window(window, input), range, self.is_daily(input) && !is_staggered)
    }

    /// The entry of `table` at the whole number `index`, from 0; NaN outside the table.
    pub fn lookup(&self, table: &Table, index: Id) -> Id {
        if let Some(index) = self.value(index) {
            return self.constant(table.get(index));
        }
        let add = || {
            self.graph_mut().tables.push(table.clone());
            self.graph().tables.len() - 1
        };
        let number =
            *self.tables.borrow_mut().entry(table.numbers.as_ptr().addr()).or_insert_with(add);
        let at = self.range(index);
        let is_inside = at.low >= 0.0 && at.high < table.numbers.len() as f64 && !at.has_nan;
        let range = if is_inside { table.range } else { table.range.or_nan() };
        self.intern(Term::Lookup(number, index), range, self.is_daily(index))
    }

    /// In each lane, the one of the daily `values` whose number is `index`.
    pub fn pick(&self, values: Vec<Id>, index: Id) -> Id {
        if values.iter().all(|&value| value == values[0]) {
            return values[0];
        }
        let range = values.iter().map(|&id| self.range(id)).reduce(Range::union);
        let is_same = |known: &Vec<Id>| *known == values;
        let list = position_or_push(&mut self.graph.borrow_mut().lists, &values, is_same);
        self.intern(Term::Pick(list, index), range.unwrap_or(Range::ANY), false)
    }

    /// The sorting of `values`, from which [`Self::rank`] reads.
    pub fn ranking(&self, values: Vec<Id>) -> Id {
        let is_same = |known: &Vec<Id>| *known == values;
        let list = position_or_push(&mut self.graph_mut().lists, &values, is_same);
        self.intern(Term::Ranking(list), Range::ANY, values.iter().all(|&id| self.is_daily(id)))
    }

    /// 1 if the value at `position` is the highest of a `ranking`, and so on. Of equal values the
    /// earlier comes first, and NaN has the rank NaN.
    pub fn rank(&self, ranking: Id, position: usize) -> Id {
        let range = Range::whole(1.0, u32::MAX.into()).or_nan();
        self.intern(Term::Rank(ranking, position), range, self.is_daily(ranking))
    }
}

/// The place in `list` of what `is_same` as `item`, which is added if there is none.
pub fn position_or_push<T: Clone>(
    list: &mut Vec<T>,
    item: &T,
    is_same: impl Fn(&T) -> bool,
) -> usize {
    list.iter().position(is_same).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}
