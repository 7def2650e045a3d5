//! [`WholeKernel`]: a graph compiled for whole numbers, if it can be.

use super::bounds::{Bounded, Kept, Meaning};
use super::day;
use super::linear::Obstacle;
use super::placed::Placed;
use super::program::Listing;
use super::roles::Roles;
use super::task::Task;
use super::turn_words::{self, TurnWords};
use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::sim::kernel::graph::{Graph, Id, State, Term};
use crate::sim::kernel::op::{Op, TRUE};
use crate::sim::kernel::source::{Input, Source};
use crate::sim::kernel::whole_code::WholeCode;

/// Every state is first taken to stay within this, so that a few of them can be added up.
const WIDEST_LIMIT: f64 = (1 << 29) as f64;
/// A limit shrinks by this factor while a value that is made of its state is too large.
const SHRINKING: f64 = 8.0;
/// Runs would leave a narrower one too often.
const NARROWEST_LIMIT: f64 = (1 << 12) as f64;
const MOST_TRIES: usize = 12;
/// Finding the ranges takes time for each state and value together.
const MOST_STATES: usize = 64;
const MOST_VALUES: usize = 2000;

/// What a kernel needs whose step is one turn of a day.
pub struct Turns {
    pub words: TurnWords,
    /// That of the count of days.
    pub days_column: usize,
}

pub struct WholeKernel {
    /// The states that the results are made of.
    pub finals: Vec<Placed>,
    pub(super) path: VectorPath,
    pub(super) code: WholeCode,
    /// For the days after the first, if they are simpler.
    pub(super) later_code: Option<WholeCode>,
    pub(super) constants: Vec<i32>,
    pub(super) sources: Vec<Source<u32>>,
    /// Those of 0 and 1 that are read as bits, each from the temporary column of its number.
    pub(super) bit_sources: Vec<Source<u32>>,
    /// The first value of each column. The last one is 0 until its run cannot go on.
    pub(super) initial: Vec<i32>,
    pub(super) live_column: usize,
    pub(super) day_limit: u32,
    pub(super) has_day_zero: bool,
    pub(super) turns: Option<Turns>,
}

impl WholeKernel {
    /// `None` if the task needs more than small whole numbers, or `path` has no machine code.
    pub fn compile(task: &Task, path: VectorPath) -> Result<Option<Self>> {
        let with_words = task.graph;
        let without_words = task.days_of_turns.map(|_| turn_words::cut_out(with_words));
        let task = &Task { graph: without_words.as_ref().unwrap_or(with_words), ..*task };
        let Some(mut kept) = kept_states(task).filter(|_| path.has_machine_code()) else {
            return Ok(None);
        };
        let column_of = |state: Id| kept.iter().position(|kept| kept.state.value == state);
        let days_column = task.days_of_turns.and_then(column_of);
        let Some(live_column) = column_of(task.live) else { return Ok(None) };
        let finals = Placed::all_behind(task.results, task.graph, &kept);
        let roles = Roles::new(&kept, &finals, live_column);
        let Some((bounded, listing)) = day_within_limits(task, &mut kept, &roles, path) else {
            return Ok(None);
        };
        let [Some(sources), Some(bit_sources)] =
            [&listing.inputs, &listing.bits].map(|inputs| sources_of(&bounded.graph, inputs))
        else {
            return Ok(None);
        };
        let (mut turns, mut later) = (None, None);
        if task.days_of_turns.is_some() {
            let words = TurnWords::compile(with_words, &kept, &sources, path)?;
            let words = words.filter(|_| bit_sources.is_empty());
            let Some((words, days_column)) = words.zip(days_column) else { return Ok(None) };
            turns = Some(Turns { words, days_column });
        } else {
            later = day::for_later_days(&bounded, &listing, &roles, path);
        }
        let code_of = |listing: &Listing| WholeCode::new(&listing.steps, live_column, path);
        let later_code = later.as_ref().map(code_of).transpose()?.flatten();
        Ok(code_of(&listing)?.map(|code| Self {
            finals,
            path,
            code,
            later_code,
            constants: later.unwrap_or(listing).constants,
            sources,
            bit_sources,
            initial: day::initial_values(&bounded, &roles),
            live_column,
            day_limit: task.graph.day_limit,
            has_day_zero: task.graph.has_day_zero,
            turns,
        }))
    }

    /// The temporary columns that its code needs.
    pub(super) fn temporaries(&self) -> usize {
        self.later_code.iter().map(WholeCode::temporaries).fold(self.code.temporaries(), usize::max)
    }

    /// The number of a tile's columns.
    pub(super) fn width(&self) -> usize {
        self.initial.len()
    }

    /// The one that tells the runs apart. The code leaves it alone.
    pub(super) fn place_column(&self) -> usize {
        self.width() - 2
    }
}

/// Those of the `inputs` of `graph`, if all are whole numbers.
fn sources_of(graph: &Graph, inputs: &[usize]) -> Option<Vec<Source<u32>>> {
    let source = |&input: &usize| match &graph.inputs[input] {
        Input::Narrow(source) => Some(source.clone()),
        Input::Wide(_) => None,
    };
    inputs.iter().map(source).collect()
}

/// The states that change and bear on the results. `None` if the task plainly needs floating point.
fn kept_states(task: &Task) -> Option<Vec<Kept>> {
    let graph = task.graph;
    let needed = graph.needed(task.results.iter().copied().chain([task.live, task.stops.0]), true);
    let needed_ids = || graph.ids().filter(|id| needed[id.index()]);
    let may_be_whole = |id: Id| match graph.term(id) {
        Term::Input(input) => matches!(graph.inputs[input], Input::Narrow(_)),
        Term::Constant(_) | Term::Day | Term::State(_) | Term::Assume(..) | Term::Apply(..) => true,
        _ => false,
    };
    let is_plain = graph.warm_up == 0
        && graph.day_limit > 0
        && !graph.is_staggered
        && task.most_steps() < i32::MAX.into();
    if !is_plain || !needed_ids().all(may_be_whole) || needed_ids().count() > MOST_VALUES {
        return None;
    }
    let changes = |state: &&State| {
        let is_read = needed[state.value.index()] && graph.value(state.value).is_none();
        is_read && (state.next != state.value || state.value == task.live)
    };
    let keep = |&state: &State| {
        let meaning = match graph.term(state.next) {
            _ if state.value == task.live || state.initial.to_bits() == TRUE.to_bits() => {
                Meaning::Mask
            }
            Term::Apply(Op::Count, [count, ..]) if count == state.value => Meaning::Count,
            _ => Meaning::Number,
        };
        Kept { state, meaning, limit: WIDEST_LIMIT }
    };
    let kept = Vec::from_iter(graph.states.iter().filter(changes).map(keep));
    // What a graph assumes of a live run need not hold of one that is over from the start.
    let starts_well = |kept: &Kept| match kept.meaning {
        Meaning::Mask => kept.state.initial.to_bits() == TRUE.to_bits(),
        Meaning::Count => kept.state.initial.to_bits() == 0,
        Meaning::Number => true,
    };
    let is_fit = kept.len() <= MOST_STATES && kept.iter().all(starts_well);
    (is_fit && !may_show_negative_zero(task, &kept)).then_some(kept)
}

/// Whether a result could tell that a state is 0 where floating point has -0.
fn may_show_negative_zero(task: &Task, kept: &[Kept]) -> bool {
    let graph = task.graph;
    let is_read = graph.needed(task.results.iter().copied(), false);
    let signed =
        graph.ids().filter(|id| is_read[id.index()]).filter_map(|id| match graph.term(id) {
            Term::Apply(Op::Divide | Op::CopySign, [_, signed, _])
            | Term::Apply(Op::Pow, [signed, ..]) => {
                Some(signed).filter(|&signed| graph.range(signed).has_negative_zero)
            }
            _ => None,
        });
    let shows = graph.needed(signed, false);
    kept.iter().any(|Kept { state, meaning, .. }| {
        let may_be_one = *meaning == Meaning::Number && graph.range(state.value).has_negative_zero;
        may_be_one && shows[state.value.index()]
    })
}

/// The day within the limits of `kept`, which are narrowed until all its values fit.
fn day_within_limits(
    task: &Task,
    kept: &mut [Kept],
    roles: &Roles,
    path: VectorPath,
) -> Option<(Bounded, Listing)> {
    for _ in 0..MOST_TRIES {
        let bounded = Bounded::new(task, kept)?;
        let too_large = match day::for_any_day(&bounded, roles, path) {
            Ok(listing) => return Some((bounded, listing)),
            Err(Obstacle::NotWhole) => return None,
            Err(Obstacle::TooLarge(value)) => value,
        };
        let is_number = |state: &&State| kept[state.index].meaning == Meaning::Number;
        let sources = Vec::from_iter(bounded.sources_of(too_large).filter(is_number));
        let sizes = sources.iter().map(|state| bounded.graph.range(state.value).magnitude());
        let limit = (sizes.fold(0.0, f64::max) / SHRINKING).floor();
        if limit < NARROWEST_LIMIT {
            return None;
        }
        sources
            .iter()
            .for_each(|state| kept[state.index].limit = kept[state.index].limit.min(limit));
    }
    None
}
