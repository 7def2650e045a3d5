//! [`FlatKernel`]: a place among the numbers for each value of a graph, and the tasks that fill them.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::groups::{Groups, Phase};
use super::operations::{Code, Single};
use crate::sim::kernel::graph::{Graph, Id, Table, Term};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::source::Input;
use crate::sim::kernel::window::Window;

/// A smaller group, or a shorter chain, is quicker done singly.
const FEW: usize = 6;

/// A number for each member of a group.
pub enum Operand {
    /// The one at this place, for all.
    Same(usize),
    /// Those from this place on.
    Row(usize),
    Listed(Box<[u32]>),
    Constants(Box<[f64]>),
}

/// How the members of a group are made. Their places follow those of all that they read.
pub enum Making {
    Apply(Op, Vec<Operand>),
    Lookup(Vec<Table>, Operand),
    /// With the start of their past among that of all windows.
    Window(Window, usize, Operand),
    Ranking(Operand),
    /// The place of an index, and those that it picks from.
    Pick(usize, Box<[u32]>),
    Random(usize),
}

pub enum Task {
    Singles(Vec<Single>),
    Chain(Vec<Single>),
    /// With the places that it fills.
    Group(Arc<Making>, Range<usize>),
}

#[derive(Default)]
pub struct Program {
    pub tasks: Vec<Task>,
    /// The place of each state that changes, and that of what it becomes.
    pub changes: Vec<[u32; 2]>,
}

pub struct FlatKernel {
    /// The constants, the first values of the states, and room for the rest.
    pub(super) initial: Vec<f64>,
    /// One for each [`Phase`].
    pub(super) programs: [Program; 4],
    pub(super) day: Option<usize>,
    pub(super) run: Option<usize>,
    pub(super) is_busy: Option<usize>,
    /// The inputs that are read, each with its place.
    pub inputs: Vec<(Input, usize)>,
    /// For each column of outputs, its place, and whether it is a state.
    pub(super) columns: Vec<(usize, bool)>,
    /// The column of each output.
    pub outputs: Vec<usize>,
    /// The numbers that all windows keep.
    pub(super) past: usize,
    /// The first day on which the run has work, beyond that of the morning.
    pub first_day: i64,
}

impl FlatKernel {
    pub fn new(graph: &Graph, outputs: &[Id]) -> Self {
        let needed = graph.needed(outputs.iter().copied(), true);
        let groups = Groups::new(graph, &needed, outputs);
        let mut places = Places::of_given(graph, &needed, &groups);
        let (mut programs, mut past): ([Program; 4], _) = Default::default();
        let mut first_day = graph.first_day_of_states();
        for (members, when) in groups.iter() {
            let phases = [Phase::Morning, Phase::Day, Phase::QuietDay, Phase::Refresh];
            let own = programs.iter_mut().zip(phases).filter(|&(_, phase)| when.has(phase));
            let (out, term) = (places.add(members), graph.term(members[0]));
            if let Term::Apply(op, _) = term
                && let Some(code) = Code::of(op).filter(|_| members.len() < FEW)
            {
                let singles = members.iter().map(|&id| places.single(code, id));
                own.for_each(|(program, _)| program.add_singles(singles.clone()));
                continue;
            }
            let making = Arc::new(places.making(members, past));
            own.for_each(|(own, _)| own.tasks.push(Task::Group(making.clone(), out.clone())));
            if let Term::Window(window, _) = term {
                past += window.rows() * members.len();
                if !when.has(Phase::Morning) {
                    first_day = first_day.min(window.first_day(graph.warm_up));
                }
            }
        }
        programs.iter_mut().for_each(Program::find_chains);
        for state in graph.needed_states(&needed) {
            let quietly =
                graph.quiet.iter().map(|quiet| (Phase::QuietDay, quiet.next[state.index]));
            for (phase, next) in quietly.chain([(Phase::Day, state.next)]) {
                let change = [state.value, next].map(|id| places.of(id));
                programs[phase as usize].changes.extend((change[0] != change[1]).then_some(change));
            }
        }
        let place = |id| places.of(id) as usize;
        let wanted = || graph.ids().filter(|id| needed[id.index()]);
        let place_of = |term| wanted().find(|&id| graph.term(id) == term).map(place);
        let input = |id| match graph.term(id) {
            Term::Input(input) => Some((graph.inputs[input].clone(), place(id))),
            _ => None,
        };
        let is_busy = graph.quiet.as_ref().map(|quiet| quiet.is_busy.0);
        let (mut columns, mut known) = (Vec::new(), FxHashMap::default());
        let column = |&id: &Id| {
            *known.entry(place(id)).or_insert_with(|| {
                columns.push((place(id), matches!(graph.term(places.source(id)), Term::State(_))));
                columns.len() - 1
            })
        };
        Self {
            programs,
            day: place_of(Term::Day),
            run: place_of(Term::Run),
            is_busy: is_busy.filter(|id| needed[id.index()]).map(place),
            inputs: wanted().filter_map(input).collect(),
            outputs: outputs.iter().map(column).collect(),
            columns,
            past,
            first_day,
            initial: places.initial,
        }
    }

    /// The first value of each column.
    pub fn initial_columns(&self) -> Vec<f64> {
        self.columns.iter().map(|&(place, _)| self.initial[place]).collect()
    }
}

impl Program {
    fn add_singles(&mut self, singles: impl Iterator<Item = Single>) {
        match self.tasks.last_mut() {
            Some(Task::Singles(last)) => last.extend(singles),
            _ => self.tasks.push(Task::Singles(singles.collect())),
        }
    }

    fn find_chains(&mut self) {
        for task in std::mem::take(&mut self.tasks) {
            let Task::Singles(singles) = task else {
                self.tasks.push(task);
                continue;
            };
            for links in singles.chunk_by(Single::leads_to) {
                match links.len() {
                    ..FEW => self.add_singles(links.iter().copied()),
                    _ => self.tasks.push(Task::Chain(links.to_vec())),
                }
            }
        }
    }
}

/// The places that have been given out.
struct Places<'a> {
    graph: &'a Graph,
    /// For each value.
    places: Vec<Option<u32>>,
    initial: Vec<f64>,
}

impl<'a> Places<'a> {
    /// Those of the values that no task makes. What a large group reads is put in a row.
    fn of_given(graph: &'a Graph, needed: &[bool], groups: &Groups) -> Self {
        let mut places = Self { graph, places: vec![None; graph.len()], initial: Vec::new() };
        for (members, _) in groups.iter().filter(|(members, _)| members.len() >= FEW) {
            for operand in 0..graph.operands(members[0]).count() {
                let read = members.iter().filter_map(|&id| graph.operands(id).nth(operand));
                read.for_each(|id| places.add_if_given(id));
            }
        }
        graph.ids().filter(|id| needed[id.index()]).for_each(|id| places.add_if_given(id));
        places
    }

    fn add_if_given(&mut self, id: Id) {
        let id = self.source(id);
        let initial = match self.graph.term(id) {
            Term::Constant(bits) => f64::from_bits(bits),
            Term::State(state) => self.graph.states[state].initial,
            Term::Day | Term::Run | Term::Input(_) => 0.0,
            _ => return,
        };
        self.places[id.index()].get_or_insert_with(|| {
            self.initial.push(initial);
            self.initial.len() as u32 - 1
        });
    }

    /// Gives `members` their places. A ranking has one for each of its ranks.
    fn add(&mut self, members: &[Id]) -> Range<usize> {
        let first = self.initial.len();
        members.iter().zip(first as u32..).for_each(|(id, at)| self.places[id.index()] = Some(at));
        let count = match self.graph.term(members[0]) {
            Term::Ranking(list) => self.graph.lists[list].len(),
            _ => members.len(),
        };
        self.initial.resize(first + count, 0.0);
        first..first + count
    }

    /// `id` without what is assumed of it.
    fn source(&self, mut id: Id) -> Id {
        while let Term::Assume(inner, _) = self.graph.term(id) {
            id = inner;
        }
        id
    }

    fn of(&self, id: Id) -> u32 {
        self.places[id.index()].unwrap_or_else(|| match self.graph.term(id) {
            Term::Assume(inner, _) => self.of(inner),
            Term::Rank(ranking, position) => self.of(ranking) + position as u32,
            term => {
                unreachable!("{term:?} is placed before it is read, or is gone from a joined graph")
            }
        })
    }

    fn single(&self, code: Code, id: Id) -> Single {
        let Term::Apply(_, inputs) = self.graph.term(id) else { unreachable!("it has a code") };
        Single { code, inputs: inputs.map(|input| self.of(input)), out: self.of(id) }
    }

    fn operand(&self, ids: impl Iterator<Item = Id> + Clone) -> Operand {
        let places: Box<[u32]> = ids.clone().map(|id| self.of(id)).collect();
        let first = places[0];
        if places.iter().zip(first..).all(|(&place, in_row)| place == in_row) {
            Operand::Row(first as usize)
        } else if places.iter().all(|&place| place == first) {
            Operand::Same(first as usize)
        } else {
            let constants: Option<_> = ids.map(|id| self.graph.value(id)).collect();
            constants.map_or(Operand::Listed(places), Operand::Constants)
        }
    }

    /// `past` is where the past of the next window starts.
    fn making(&self, members: &[Id], past: usize) -> Making {
        let graph = self.graph;
        let operand =
            |nth| self.operand(members.iter().filter_map(|&id| graph.operands(id).nth(nth)));
        let table = |&id: &Id| match graph.term(id) {
            Term::Lookup(table, _) => graph.tables[table].clone(),
            _ => unreachable!("the members of a group are alike"),
        };
        match graph.term(members[0]) {
            Term::Apply(op, _) => Making::Apply(op, (0..op.arity()).map(operand).collect()),
            Term::Lookup(..) => Making::Lookup(members.iter().map(table).collect(), operand(0)),
            Term::Window(window, _) => Making::Window(window, past, operand(0)),
            Term::Ranking(list) => Making::Ranking(self.operand(graph.lists[list].iter().copied())),
            Term::Pick(list, index) => {
                let entries = graph.lists[list].iter().map(|&id| self.of(id)).collect();
                Making::Pick(self.of(index) as usize, entries)
            }
            Term::Random(call) => Making::Random(call),
            term => unreachable!("{term:?} is in no group"),
        }
    }
}
