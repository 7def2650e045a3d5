//! A graph made ready to play: its states given columns, and its values turned into steps.

use rustc_hash::FxHashMap;

use super::graph::{Builder, Copier, Graph, Id, Term};
use super::op::{Op, TRUE};
use super::schedule::{Slot, Step, Storage, Work, schedule};
use super::source::{Input, Source};
use crate::base::lanes::{LANES, VectorPath};

/// Who does a kernel's arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluator {
    Interpreter,
    /// Machine code, as far as the processor and the system allow.
    Native,
}

impl Evaluator {
    /// The quicker one for `runs` of `days`, compiling included. A path that was asked for by name
    /// is always used in full.
    pub fn for_job(path: VectorPath, runs: u64, days: u32) -> Self {
        // For the interpreter, starting a step costs about as much as this many lanes.
        const OVERHEAD_LANES: u64 = 32;
        const WORTH_COMPILING: u64 = 100_000;
        let work = (runs + OVERHEAD_LANES).saturating_mul(days.into());
        if path.is_named() || work >= WORTH_COMPILING { Self::Native } else { Self::Interpreter }
    }
}

/// Steps in a row, and their machine code if they have any.
pub(super) struct Segment {
    pub steps: Vec<Step>,
    #[cfg(target_arch = "x86_64")]
    pub code: Option<super::codegen::Code>,
}

/// What all the threads that play one graph share.
pub struct Kernel {
    pub(super) path: VectorPath,
    /// With only such operations as a step can do.
    pub(super) graph: Graph,
    /// Takes every state from one day to the next.
    pub(super) day: Vec<Segment>,
    /// Works out the outputs that are not states.
    pub(super) refresh: Vec<Segment>,
    /// The first value of each of a tile's own columns: those that a run takes along when it moves
    /// to another lane, then the outputs that are worked out.
    pub(super) initial: Vec<f64>,
    pub(super) state_columns: usize,
    pub(super) run_column: Option<usize>,
    pub(super) outputs: Vec<usize>,
    pub(super) temporaries: usize,
    /// The constant or daily value of each [`Slot::Scalar`].
    pub(super) scalars: Vec<Id>,
    /// All the values to work out once a day, in order.
    pub(super) daily: Vec<Id>,
    pub(super) narrow: Vec<Source<u32>>,
    pub(super) wide: Vec<Source<f64>>,
    /// The numbers that all the windows keep for one lane.
    pub(super) window_rows: usize,
    #[cfg(target_arch = "x86_64")]
    pub(super) packed: Option<super::packed::Packed>,
}

impl Kernel {
    /// Keeps of `graph` what `outputs` depend on. These are made of states and of today's inputs,
    /// with no window.
    pub fn compile(graph: &Graph, outputs: &[Id], path: VectorPath, evaluator: Evaluator) -> Self {
        #[cfg(target_arch = "x86_64")]
        if evaluator == Evaluator::Native
            && let Some(kernel) = super::packed::compile(graph, outputs, path)
        {
            return kernel;
        }
        Self::lay_out(graph, outputs, path, evaluator)
    }

    pub(super) fn lay_out(
        graph: &Graph,
        outputs: &[Id],
        path: VectorPath,
        evaluator: Evaluator,
    ) -> Self {
        let (graph, outputs) = legalized(graph, outputs, path);
        let needed = graph.needed(outputs.iter().copied(), true);
        let mut places = Places::new(&graph, &needed);
        let changes = graph.states.iter().filter(|it| it.next != it.value);
        let changes = changes.filter_map(|it| Some((*places.own.get(&it.value)?, it.next)));
        let changes: Vec<_> = changes.collect();
        let state_columns = places.initial.len();
        let mut derived = Vec::new();
        let mut place_output = |id: Id| {
            places.own.get(&id).copied().unwrap_or_else(|| {
                let (column, constant) = (places.initial.len() as u32, graph.value(id));
                places.initial.push(constant.unwrap_or(0.0));
                derived.extend(constant.is_none().then_some((column, id)));
                column
            }) as usize
        };
        let outputs = outputs.into_iter().map(&mut place_output).collect();
        let [(day, first), (refresh, second)] =
            [changes, derived].map(|stores| schedule(&graph, &stores, &mut places));
        let is_daily = |id: &Id| needed[id.index()] && graph.is_daily(*id);
        let Places { initial, run_column, scalars, narrow, wide, window_rows, .. } = places;
        Self {
            path,
            day: segments(day, path, evaluator),
            refresh: segments(refresh, path, evaluator),
            initial,
            state_columns,
            run_column,
            outputs,
            temporaries: first.max(second) as usize,
            scalars,
            daily: graph.ids().filter(is_daily).collect(),
            narrow,
            wide,
            window_rows,
            #[cfg(target_arch = "x86_64")]
            packed: None,
            graph,
        }
    }

    /// Which of a tile's columns holds the output of that number.
    #[inline]
    pub fn column_of(&self, output: usize) -> usize {
        self.outputs[output]
    }

    /// The most runs that a machine should hold at once.
    pub fn most_lanes(&self) -> usize {
        most_lanes(self.state_columns + self.window_rows)
    }
}

/// The most runs to play at once, if each keeps so many `numbers`: whole tiles that fit the
/// second-level cache, and less than a tile only where that would take much memory.
pub fn most_lanes(numbers: usize) -> usize {
    const CACHE_BYTES: usize = 320 << 10;
    const MOST_BYTES: usize = 8 << 20;
    let bytes = size_of::<f64>() * numbers.max(1);
    ((CACHE_BYTES / bytes / LANES).max(1) * LANES).min((MOST_BYTES / bytes / 8).max(1) * 8)
}

fn segments(steps: Vec<Step>, path: VectorPath, evaluator: Evaluator) -> Vec<Segment> {
    #[cfg(target_arch = "x86_64")]
    if evaluator == Evaluator::Native
        && let Some(segments) = super::codegen::compile(&steps, path)
    {
        return segments;
    }
    let _ = (path, evaluator);
    vec![Segment {
        steps: super::machine::paired(steps),
        #[cfg(target_arch = "x86_64")]
        code: None,
    }]
}

/// What `outputs` need of `graph`, in operations that are each one instruction or one call.
fn legalized(graph: &Graph, outputs: &[Id], path: VectorPath) -> (Graph, Vec<Id>) {
    let builder = Builder::like(graph).verbatim();
    let apply = |g: &Builder, op, inputs| instructions(g, op, inputs, path.has_fused_multiply());
    let mut copier = Copier::new(graph, &builder);
    (copier.apply, copier.keeps_assumptions) = (&apply, false);
    let needed = graph.needed(outputs.iter().copied(), true);
    let is_state = |it: &&super::State| graph.term(it.value) == Term::State(it.index);
    let mut states = Vec::new();
    for old in graph.states.iter().filter(is_state).filter(|it| needed[it.value.index()]) {
        states.push((old.next, builder.state(old.initial, old.bounds)));
        copier.bind_state(old.index, states[states.len() - 1].1.value);
    }
    states.into_iter().for_each(|(next, state)| builder.set(state, copier.copy(next)));
    let outputs = outputs.iter().map(|&output| copier.copy(output)).collect();
    (builder.take(), outputs)
}

fn instructions(g: &Builder, op: Op, [a, b, c]: [Id; 3], has_fused_multiply: bool) -> Id {
    let with = |op, x: Id, constant: f64| g.apply(op, &[x, g.constant(constant)]);
    let size = |x| with(Op::And, x, f64::from_bits(u64::MAX >> 1));
    let is_zero = |id| g.term(id) == Term::Constant(0);
    match op {
        Op::Negate => with(Op::Xor, a, -0.0),
        Op::Not => with(Op::Xor, a, TRUE),
        Op::Abs => size(a),
        Op::CopySign => g.apply(Op::Or, &[size(a), with(Op::And, b, -0.0)]),
        Op::Over(divisor) if has_fused_multiply => {
            let [high, low] = divisor.reciprocal();
            g.apply(Op::MulAdd, &[a, g.constant(high), with(Op::Multiply, a, low)])
        }
        Op::Over(divisor) => with(Op::Divide, a, divisor.value()),
        Op::InSet(set) => {
            // Adding 2^52 leaves a small whole number in the low bits.
            const SHIFT: f64 = (1u64 << 52) as f64;
            let count = with(Op::Xor, with(Op::Add, a, SHIFT), SHIFT);
            let bit = g.apply(Op::ShiftLeft, &[g.constant(f64::from_bits(1)), count]);
            with(Op::Unequal, with(Op::And, bit, f64::from_bits(set)), 0.0)
        }
        Op::Select if is_zero(c) => g.apply(Op::And, &[a, b]),
        Op::Select if is_zero(b) => g.apply(Op::AndNot, &[a, c]),
        // Any port can do these two, while a blend waits for those that compare and multiply.
        Op::Select if has_fused_multiply && g.value(b).is_some() && g.value(c).is_some() => {
            g.apply(Op::Xor, &[g.apply(Op::And, &[a, g.apply(Op::Xor, &[b, c])]), c])
        }
        _ => g.apply(op, &[a, b, c]),
    }
}

struct Places<'a> {
    graph: &'a Graph,
    own: FxHashMap<Id, u32>,
    initial: Vec<f64>,
    run_column: Option<usize>,
    scalars: Vec<Id>,
    /// Each scalar's and each input's number among its like.
    numbers: FxHashMap<Id, u32>,
    narrow: Vec<Source<u32>>,
    wide: Vec<Source<f64>>,
    window_rows: usize,
}

impl<'a> Places<'a> {
    fn new(graph: &'a Graph, needed: &[bool]) -> Self {
        let (own, initial, scalars, numbers, narrow, wide) = Default::default();
        let mut places = Self {
            graph,
            own,
            initial,
            run_column: None,
            scalars,
            numbers,
            narrow,
            wide,
            window_rows: 0,
        };
        for id in graph.ids().filter(|id| needed[id.index()]) {
            let column = places.initial.len();
            match graph.term(id) {
                Term::State(state) => places.initial.push(graph.states[state].initial),
                Term::Run => {
                    places.run_column = Some(column);
                    places.initial.push(0.0);
                }
                _ => continue,
            }
            places.own.insert(id, column as u32);
        }
        places
    }
}

/// The number of `id` in `list`, to which `item` is added if it is new.
fn number<T: Clone>(numbers: &mut FxHashMap<Id, u32>, id: Id, list: &mut Vec<T>, item: &T) -> u32 {
    *numbers.entry(id).or_insert_with(|| {
        list.push(item.clone());
        list.len() as u32 - 1
    })
}

impl Storage for Places<'_> {
    fn slot(&mut self, id: Id) -> Option<Slot> {
        if self.graph.is_daily(id) {
            return Some(Slot::Scalar(number(&mut self.numbers, id, &mut self.scalars, &id)));
        }
        if let Term::Input(input) = self.graph.term(id)
            && let Input::Wide(source) = &self.graph.inputs[input]
        {
            return Some(Slot::Input(number(&mut self.numbers, id, &mut self.wide, source)));
        }
        self.own.get(&id).copied().map(Slot::Own)
    }

    fn work(&mut self, id: Id) -> Work {
        match self.graph.term(id) {
            Term::Apply(op, _) => Work::Apply(op),
            Term::Window(window, _) => {
                self.window_rows += window.rows();
                Work::Window(window, (self.window_rows - window.rows()) as u32)
            }
            Term::Random(call) => Work::Random(call as u32),
            Term::Lookup(table, _) => Work::Lookup(table as u32),
            Term::Pick(list, _) => Work::Pick(list as u32),
            Term::Input(input) => match &self.graph.inputs[input] {
                Input::Narrow(source) => {
                    Work::Widen(number(&mut self.numbers, id, &mut self.narrow, source))
                }
                Input::Wide(_) => unreachable!("a wide input has a slot"),
            },
            term => unreachable!("{term:?} has a slot, or is gone from a joined graph"),
        }
    }
}
