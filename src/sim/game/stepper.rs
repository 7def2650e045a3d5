//! A game's graph worked out for one run, with luck that the caller chooses.
//!
//! A [`Stepper`] takes a [`RunPosition`] through a day of [`DayInputs`], and tells the [`Evening`] that
//! a position shows. Every value is a [`Bracket`], which stays exact as long as what it is given is.

use super::bracket::Bracket;
use super::forks::Forks;
use super::graph::{GameGraph, Given};
use super::outcome::End;
use crate::base::lanes::{Cpu, VectorPath};
use crate::base::money::Amount;
use crate::sim::kernel::{Chunk, Id, Input, Op, Reduce, Source, TRUE, Term, Window};

/// A day with more paths than this is not followed along each.
const MOST_PATHS: usize = 64;

/// For a graph that has no warm-up and does not read the number of its run.
pub struct Stepper {
    pub game: GameGraph,
    /// Cash, worth and the game's own columns of the trace.
    ledger: Vec<Id>,
    /// What has to be worked out, in order: for a day, for the worth, and for an evening.
    of_day: Vec<Id>,
    of_worth: Vec<Id>,
    of_evening: Vec<Id>,
}

/// All that a run remembers between two days.
#[derive(Clone)]
pub struct RunPosition {
    days_played: u32,
    states: Vec<Bracket>,
    /// One for each window of the day, in order.
    windows: Vec<WindowPast>,
    /// The highest worth before this position's own.
    earlier_peak: Bracket,
    /// Whether the last day met one of the game's faults, which would have stopped the run.
    pub has_fault: bool,
}

impl RunPosition {
    /// Whether nothing of it is in doubt.
    pub fn is_exact(&self) -> bool {
        self.states.iter().all(|state| state.is_exact())
    }

    /// Whether the two go on alike, whatever is played.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let numbers = |position: &Self| {
            let states = position.states.iter().flat_map(|state| [state.low, state.high]);
            let pasts =
                position.windows.iter().flat_map(|past| past.rows.iter().chain([&past.widest]));
            Vec::from_iter(states.chain(pasts.copied()).map(f64::to_bits))
        };
        numbers(self) == numbers(other)
    }
}

/// What comes from outside a game on one day.
#[derive(Clone)]
pub struct DayInputs {
    pub choice: usize,
    /// For each action, as [`super::Orders::amounts`] has it.
    pub orders: Vec<Bracket>,
    /// For each of the graph's inputs.
    pub luck: Vec<Bracket>,
}

/// What a position shows.
pub struct Evening {
    /// Cash, worth and the game's own columns of the trace.
    pub ledger: Vec<Bracket>,
    pub end: Option<End>,
    /// Whether too little is known to tell if the run has ended.
    pub is_end_in_doubt: bool,
}

impl Evening {
    /// The ledger of a game that has only exact amounts.
    pub fn amounts(&self) -> Vec<Amount> {
        self.ledger.iter().map(|cell| Amount::truncated(cell.low)).collect()
    }
}

impl Stepper {
    pub fn new(game: GameGraph) -> Self {
        let graph = &game.graph;
        let steps_to = |roots: Vec<Id>| {
            let needed = graph.needed(roots, false);
            Vec::from_iter(graph.ids().filter(|id| needed[id.index()]))
        };
        let ledger = game.ledger();
        let evenings = graph.states.iter().map(|state| state.next);
        let faults = game.faults.iter().map(|fault| fault.when.0);
        let ends = game.ends.iter().map(|(_, holds)| holds.0);
        Self {
            of_day: steps_to(evenings.chain(faults).collect()),
            of_worth: steps_to(vec![game.worth]),
            of_evening: steps_to(ends.chain(ledger.clone()).collect()),
            ledger,
            game,
        }
    }

    /// The position before day 1.
    pub fn opening(&self) -> RunPosition {
        let graph = &self.game.graph;
        let past = |&id: &Id| match graph.term(id) {
            Term::Window(window, _) => Some(WindowPast::new(window)),
            _ => None,
        };
        RunPosition {
            days_played: 0,
            states: graph.states.iter().map(|state| Bracket::exactly(state.initial)).collect(),
            windows: self.of_day.iter().filter_map(past).collect(),
            earlier_peak: Bracket::exactly(f64::NEG_INFINITY),
            has_fault: false,
        }
    }

    /// The luck of some run's first day, which in a game without luck is that of every day.
    pub fn any_luck(&self) -> Vec<Bracket> {
        fn first<T: Copy>(source: &Source<T>, out: &mut Chunk<T>) -> T {
            (source.start)(0, VectorPath::fastest())(&[0], 0, out);
            out[0][0]
        }
        let value = |input: &Input| match input {
            Input::Narrow(source) => (first(source, &mut Default::default()) as i32).into(),
            Input::Wide(source) => first(source, &mut Default::default()),
        };
        self.game.graph.inputs.iter().map(value).map(Bracket::exactly).collect()
    }

    /// The position after one more day.
    pub fn play(&self, morning: &RunPosition, today: &DayInputs) -> RunPosition {
        self.play_along(morning, today, None)
    }

    /// The same for each path through the day's [`Forks`], unless there are too many.
    pub fn play_each_path(
        &self,
        morning: &RunPosition,
        today: &DayInputs,
    ) -> Option<Vec<RunPosition>> {
        let (mut forks, mut positions) = (Forks::default(), Vec::new());
        while positions.len() < MOST_PATHS {
            positions.push(self.play_along(morning, today, Some(&mut forks)));
            if !forks.advance() {
                return Some(positions);
            }
        }
        None
    }

    fn play_along(
        &self,
        morning: &RunPosition,
        today: &DayInputs,
        forks: Option<&mut Forks>,
    ) -> RunPosition {
        let (peak, mut windows) = (self.peak(morning), morning.windows.clone());
        let values = self.work_out(&self.of_day, morning, peak, Some((today, &mut windows)), forks);
        let mut faults = self.game.faults.iter().map(|fault| values[fault.when.0.index()]);
        RunPosition {
            days_played: morning.days_played + 1,
            states: self.game.graph.states.iter().map(|state| values[state.next.index()]).collect(),
            windows,
            earlier_peak: peak,
            has_fault: faults.any(|fault| fault.holds() == Some(true)),
        }
    }

    /// What `position` shows.
    pub fn evening(&self, position: &RunPosition) -> Evening {
        let values = self.work_out(&self.of_evening, position, self.peak(position), None, None);
        let mut ends =
            self.game.ends.iter().map(|&(end, when)| (end, values[when.0.index()].holds()));
        let first_possible = ends.find(|(_, holds)| *holds != Some(false));
        Evening {
            ledger: self.ledger.iter().map(|id| values[id.index()]).collect(),
            end: first_possible.and_then(|(end, holds)| holds.map(|_| end)),
            is_end_in_doubt: first_possible.is_some_and(|(_, holds)| holds.is_none()),
        }
    }

    /// Sets the state that the ledger shows in `column`, if it shows one there.
    pub fn set(&self, position: &mut RunPosition, column: usize, value: f64) {
        if let Term::State(state) = self.game.graph.term(self.ledger[column]) {
            position.states[state] = Bracket::exactly(value);
        }
    }

    /// Takes in that the ledger's `column` lies within `known`, after a day that allows this.
    pub fn narrow(&self, position: &mut RunPosition, column: usize, known: Bracket) {
        let graph = &self.game.graph;
        let Term::State(shown) = graph.term(self.ledger[column]) else { return };
        if position.states[shown].is_exact() {
            return;
        }
        // Several states may have been set to the same value.
        for state in graph.states.iter().filter(|state| state.next == graph.states[shown].next) {
            position.states[state.index] = position.states[state.index].within(known);
        }
    }

    /// The highest worth so far.
    fn peak(&self, position: &RunPosition) -> Bracket {
        let values = self.work_out(&self.of_worth, position, position.earlier_peak, None, None);
        let worth = values[self.game.worth.index()];
        Bracket::apply(Op::Max, [worth, position.earlier_peak, worth])
    }

    /// A value for each of the graph's terms, known for those among `steps`. Between the days there
    /// are no inputs, and no window moves on.
    fn work_out(
        &self,
        steps: &[Id],
        position: &RunPosition,
        peak: Bracket,
        day: Option<(&DayInputs, &mut [WindowPast])>,
        mut forks: Option<&mut Forks>,
    ) -> Vec<Bracket> {
        let (graph, days) = (&self.game.graph, position.days_played);
        let (today, windows) = day.unzip();
        let mut windows = windows.into_iter().flatten();
        let mut values = vec![Bracket::UNKNOWN; graph.len()];
        for &id in steps {
            let of = |id: Id| values[id.index()];
            let known = match graph.term(id) {
                Term::Constant(bits) => Some(Bracket::exactly(f64::from_bits(bits))),
                Term::Day => Some(Bracket::exactly((days + 1).into())),
                Term::State(state) => Some(position.states[state]),
                Term::Parameter(parameter) => match Given::of_parameter(parameter) {
                    Given::Peak => Some(peak),
                    Given::Days => Some(Bracket::exactly(days.into())),
                    Given::Acts => Some(Bracket::exactly(TRUE)),
                    Given::Choice => today.map(|today| Bracket::exactly(today.choice as f64)),
                    Given::Order(action) => today.map(|today| today.orders[action]),
                },
                Term::Input(input) => today.map(|today| today.luck[input]),
                Term::Assume(value, _) => Some(of(value)),
                Term::Apply(op, inputs) => {
                    let result = Bracket::apply(op, inputs.map(of));
                    Some(forks.as_mut().map_or(result, |forks| forks.follow(op, result)))
                }
                Term::Window(_, input) => windows.next().map(|past| past.advance(days, of(input))),
                Term::Lookup(table, index) if of(index).is_exact() => {
                    Some(Bracket::exactly(graph.tables[table].get(of(index).low)))
                }
                _ => None,
            };
            values[id.index()] = known.unwrap_or(Bracket::UNKNOWN);
        }
        values
    }
}

/// What a window keeps of the days so far.
#[derive(Clone)]
struct WindowPast {
    window: Window,
    /// The window's rows, over the lower end of each day's value.
    rows: Vec<f64>,
    /// The most that a day's value may have been above that end.
    widest: f64,
}

impl WindowPast {
    fn new(window: Window) -> Self {
        Self { window, rows: vec![f64::NAN; window.rows()], widest: 0.0 }
    }

    /// Takes in the value of `today`, after so many `earlier` days, and gives the window's own.
    fn advance(&mut self, earlier: u32, today: Bracket) -> Bracket {
        let mut result = [0.0];
        self.window.advance(
            Cpu::PORTABLE,
            earlier.into(),
            &[today.low],
            (&mut self.rows, 1),
            &mut result,
        );
        if !today.is_exact() {
            self.widest = self.widest.max(today.high - today.low);
        }
        let ([result], widest) = (result, self.widest);
        let [below, above] = match self.window.reduce {
            _ if widest.is_infinite() => return Bracket::UNKNOWN,
            _ if widest == 0.0 || result.is_nan() => return Bracket::exactly(result),
            Reduce::Sum => [0.0, widest * f64::from(self.window.days)],
            Reduce::Stdev => [widest, widest],
            _ => [0.0, widest],
        };
        // The true values would have been rounded otherwise on their way through the window.
        let noise = 1e-12 * result.abs().max(today.low.abs());
        Bracket::between(result - below - noise, result + above + noise)
    }
}
