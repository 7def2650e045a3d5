//! [`Layout`]: where each value of a graph is kept while a batch plays.

use rustc_hash::FxHashMap;

use super::flat::FlatKernel;
use super::graph::{Builder, Graph, Id, QuietDay, Term};
use super::schedule::{Storage, schedule};
use super::source::{Input, Source};
use super::step::{Slot, Step, Work};
use crate::base::lanes::VectorPath;

pub struct Layout {
    pub path: VectorPath,
    /// With only such operations as a step can do.
    pub graph: Graph,
    /// The first value of each of a tile's own columns: those that a run takes along when it moves
    /// to another lane, then the outputs that are worked out.
    pub initial: Vec<f64>,
    pub state_columns: usize,
    pub run_column: Option<usize>,
    /// Only where each lane is on a day of its own, and something depends on which.
    pub day_column: Option<usize>,
    /// The column of each output.
    pub outputs: Vec<usize>,
    pub temporaries: usize,
    /// The constant or daily value of each [`Slot::Scalar`].
    pub scalars: Vec<Id>,
    /// All the values to work out once a day, in order.
    pub daily: Vec<Id>,
    /// How many of them a quiet day needs too. Those come first.
    pub always_daily: usize,
    pub narrow: Vec<Source<u32>>,
    pub wide: Vec<Source<f64>>,
    /// The numbers that all the windows keep for one lane.
    pub window_rows: usize,
    /// The values of all the rankings together.
    pub ranked_rows: usize,
    /// The first day on which the lanes have work: day 1, or one before it.
    pub first_day: i64,
}

/// The steps that work on a layout.
pub struct Steps {
    /// Takes every state from one day to the next.
    pub day: Vec<Step>,
    /// Does the same on a quiet day, if the graph has one.
    pub quiet_day: Option<Vec<Step>>,
    /// Works out the outputs that are not states.
    pub refresh: Vec<Step>,
}

impl Layout {
    /// Gives a place to all that `outputs` depend on.
    pub fn new(graph: Graph, outputs: &[Id], path: VectorPath) -> (Self, Steps) {
        let is_busy = graph.quiet.iter().map(|quiet| quiet.is_busy.0);
        let needed = graph.needed(outputs.iter().copied().chain(is_busy), true);
        let needed = Vec::from_iter(graph.ids().filter(|id| needed[id.index()]));
        let (daily, always_daily) = daily_values(&graph, &needed, outputs);
        let mut layout = Self { daily, always_daily, ..Self::empty(&graph, path) };
        let (own, numbers) = Default::default();
        let mut places = Places { graph: &graph, layout: &mut layout, own, numbers };
        let changes = places.place_states(&needed);
        let derived = places.place_outputs(outputs);
        let (day, day_temporaries) = schedule(&graph, &changes, &mut places);
        let (refresh, refresh_temporaries) = schedule(&graph, &derived, &mut places);
        let quiet = graph.quiet.as_ref().map(|quiet| {
            let changes = places.quiet_changes(quiet, &needed);
            schedule(&graph, &changes, &mut places)
        });
        let (quiet_day, quiet_temporaries) = quiet.unzip();
        let temporaries =
            day_temporaries.max(refresh_temporaries).max(quiet_temporaries.unwrap_or(0)) as usize;
        (Self { graph, temporaries, ..layout }, Steps { day, quiet_day, refresh })
    }

    /// Only the luck and the outputs of a `flat` kernel, which keeps the rest of `graph` itself.
    pub fn of_flat(graph: &Graph, flat: &FlatKernel, path: VectorPath) -> Self {
        let mut layout = Self {
            initial: flat.initial_columns(),
            outputs: flat.outputs.clone(),
            first_day: flat.first_day,
            graph: Builder::like(graph).take(),
            ..Self::empty(graph, path)
        };
        for (input, _) in &flat.inputs {
            match input {
                Input::Narrow(source) => layout.narrow.push(source.clone()),
                Input::Wide(source) => layout.wide.push(source.clone()),
            }
        }
        layout
    }

    fn empty(graph: &Graph, path: VectorPath) -> Self {
        Self {
            path,
            graph: Graph::default(),
            initial: Vec::new(),
            state_columns: 0,
            run_column: None,
            day_column: None,
            outputs: Vec::new(),
            temporaries: 0,
            scalars: Vec::new(),
            daily: Vec::new(),
            always_daily: 0,
            narrow: Vec::new(),
            wide: Vec::new(),
            window_rows: 0,
            ranked_rows: 0,
            first_day: graph.first_day_of_states(),
        }
    }
}

/// Those of `needed` that depend on the day alone, and how many of them every day needs.
fn daily_values(graph: &Graph, needed: &[Id], outputs: &[Id]) -> (Vec<Id>, usize) {
    let mut daily = Vec::from_iter(needed.iter().copied().filter(|&id| graph.is_daily(id)));
    let mut always = daily.len();
    if let Some(quiet) = &graph.quiet {
        let root = |&id: &Id| match graph.term(id) {
            Term::State(state) => Some(quiet.next[state]),
            Term::Window(..) => Some(id),
            _ => None,
        };
        let roots = needed.iter().filter_map(root).chain(outputs.iter().copied());
        let is_always = graph.needed(roots.chain([quiet.is_busy.0]), false);
        daily.sort_by_key(|id| !is_always[id.index()]);
        always = daily.partition_point(|id| is_always[id.index()]);
    }
    // With the lookups of many assets in a row, their waits for the memory overlap.
    let mut depths = vec![0u32; graph.len()];
    for &id in &daily[..always] {
        let below = graph.operands(id).map(|operand| depths[operand.index()]).max();
        depths[id.index()] = below.map_or(0, |depth| depth + 1);
    }
    daily[..always].sort_by_key(|id| depths[id.index()]);
    (daily, always)
}

/// A layout that is being filled in.
struct Places<'a> {
    graph: &'a Graph,
    layout: &'a mut Layout,
    /// The column of each value that a run takes along.
    own: FxHashMap<Id, u32>,
    /// Each scalar's and each input's number among its like, and the first row of each window and
    /// each ranking.
    numbers: FxHashMap<Id, u32>,
}

impl Places<'_> {
    fn add_column(&mut self, initial: f64) -> usize {
        self.layout.initial.push(initial);
        self.layout.initial.len() - 1
    }

    /// Gives each column that a day changes, with its new value.
    fn place_states(&mut self, needed: &[Id]) -> Vec<(u32, Id)> {
        let graph = self.graph;
        let reads_day = |&id: &Id| matches!(graph.term(id), Term::Day | Term::Window(..));
        if graph.is_staggered && needed.iter().any(reads_day) {
            self.layout.day_column = Some(self.add_column(0.0));
        }
        let mut changes = Vec::new();
        for &id in needed {
            let column = match (graph.term(id), self.layout.day_column) {
                (Term::State(state), _) => {
                    let state = graph.states[state];
                    let column = self.add_column(state.initial);
                    changes.extend((state.next != id).then_some((column as u32, state.next)));
                    column
                }
                (Term::Run, _) => {
                    let column = self.add_column(0.0);
                    *self.layout.run_column.insert(column)
                }
                (Term::Day, Some(column)) => column,
                _ => continue,
            };
            self.own.insert(id, column as u32);
        }
        self.layout.state_columns = self.layout.initial.len();
        changes
    }

    /// The same for a `quiet` day. A window moves on then too, though nothing may read it.
    fn quiet_changes(&mut self, quiet: &QuietDay, needed: &[Id]) -> Vec<(u32, Id)> {
        let unread = self.add_column(0.0) as u32;
        let change = |&id: &Id| match self.graph.term(id) {
            Term::State(state) if quiet.next[state] != id => {
                Some((self.own[&id], quiet.next[state]))
            }
            Term::Window(..) if !self.graph.is_daily(id) => Some((unread, id)),
            _ => None,
        };
        needed.iter().filter_map(change).collect()
    }

    /// Gives the column of each output that has to be worked out, with its value.
    fn place_outputs(&mut self, outputs: &[Id]) -> Vec<(u32, Id)> {
        let mut derived = Vec::new();
        for &id in outputs {
            let column = match (self.own.get(&id), self.graph.value(id)) {
                (Some(&column), _) => column as usize,
                (None, Some(constant)) => self.add_column(constant),
                (None, None) => {
                    derived.push((self.layout.initial.len() as u32, id));
                    self.add_column(0.0)
                }
            };
            self.layout.outputs.push(column);
        }
        derived
    }
}

/// The number of `id` in `list`, to which `item` is added if it is new.
fn number<T: Clone>(numbers: &mut FxHashMap<Id, u32>, id: Id, list: &mut Vec<T>, item: &T) -> u32 {
    *numbers.entry(id).or_insert_with(|| {
        list.push(item.clone());
        list.len() as u32 - 1
    })
}

/// The first of the `rows` that `id` has among `all`, to which they are added if it is new.
fn first_row(numbers: &mut FxHashMap<Id, u32>, id: Id, all: &mut usize, rows: usize) -> u32 {
    *numbers.entry(id).or_insert_with(|| std::mem::replace(all, *all + rows) as u32)
}

impl Storage for Places<'_> {
    fn slot(&mut self, id: Id) -> Option<Slot> {
        if self.graph.is_daily(id) {
            return Some(Slot::Scalar(number(
                &mut self.numbers,
                id,
                &mut self.layout.scalars,
                &id,
            )));
        }
        if let Term::Input(input) = self.graph.term(id)
            && let Input::Wide(source) = &self.graph.inputs[input]
        {
            return Some(Slot::Input(number(&mut self.numbers, id, &mut self.layout.wide, source)));
        }
        self.own.get(&id).copied().map(Slot::Own)
    }

    fn work(&mut self, id: Id) -> Work {
        match self.graph.term(id) {
            Term::Apply(op, _) => Work::Apply(op),
            Term::Window(window, _) => {
                let Layout { window_rows, first_day, .. } = self.layout;
                let first_row = first_row(&mut self.numbers, id, window_rows, window.rows());
                *first_day = window.first_day(self.graph.warm_up).min(*first_day);
                Work::Window(window, first_row)
            }
            Term::Random(call) => Work::Random(call as u32),
            Term::Lookup(table, _) => Work::Lookup(table as u32),
            Term::Pick(list, _) => Work::Pick(list as u32),
            Term::Ranking(list) => {
                let rows = self.graph.lists[list].len();
                let first = first_row(&mut self.numbers, id, &mut self.layout.ranked_rows, rows);
                Work::Ranking { first, rows: rows as u32 }
            }
            Term::Rank(ranking, position) => match self.work(ranking) {
                Work::Ranking { first, .. } => Work::Rank(first + position as u32),
                work => unreachable!("{work:?} is no ranking"),
            },
            Term::Input(input) => match &self.graph.inputs[input] {
                Input::Narrow(source) => {
                    Work::Widen(number(&mut self.numbers, id, &mut self.layout.narrow, source))
                }
                Input::Wide(_) => unreachable!("a wide input has a slot"),
            },
            term => unreachable!("{term:?} has a slot, or is gone from a joined graph"),
        }
    }
}
