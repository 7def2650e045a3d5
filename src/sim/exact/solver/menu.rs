//! [`Menu`]: every decision that the rules allow in a state.

use crate::base::error::{Error, Result};
use crate::base::lanes::{LANES, VectorPath};
use crate::base::money::CEILING_CENTS;
use crate::base::{limits, text};
use crate::sim::exact::explore::{Decider, Decisions};
use crate::sim::exact::function::Function;
use crate::sim::exact::rows::RowSet;
use crate::sim::exact::transition::Transition;
use crate::sim::game::{Amounts, GameGraph, Kind, Schema};

/// The places among the transition's decisions.
pub const CHOICE: usize = 0;
pub const QUIT: usize = 1;
pub const ORDERS: usize = 2;

/// The numbers that [`Menu::kept`] has for no orders at all, and for quitting.
pub const IDLE: u32 = 0;
pub const QUITS: u32 = 1;

pub struct Menu {
    /// How many choices make a difference.
    choices: usize,
    actions: Vec<ActionMenu>,
    /// The distinct decisions, and the number of each move's.
    pub kept: RowSet,
    pub of_move: Vec<u32>,
    row: Vec<u64>,
}

struct ActionMenu {
    name: String,
    place: usize,
    /// In the unit of the amount that is played, and how many of those an order of 1 is.
    step: f64,
    per_order: f64,
    takes_negative: bool,
    /// From the variables and the decisions to the amount that is played.
    played: Function,
}

impl Menu {
    pub fn new(
        schema: &Schema,
        game: &GameGraph,
        transition: &Transition,
        path: VectorPath,
    ) -> Result<Self> {
        let arguments = [transition.values(), transition.decisions.clone()].concat();
        let mut actions = Vec::new();
        for (number, (action, amounts)) in schema.actions.iter().zip(&game.amounts).enumerate() {
            let name = action.name.clone();
            let (step, played) = match (amounts, transition.amounts[number]) {
                (Amounts::Steps { step, .. }, Some(played)) => (*step, played),
                (Amounts::Repeated, _) => continue,
                _ => {
                    return Err(Error::input(format!("`{name}` may be any number, so not all orders can be tried"))
                        .help("make it a count of steps, or search a strategy's parameters with `wagerlab tune`"));
                }
            };
            if !transition.unknowns(played).iter().all(|unknown| arguments.contains(unknown)) {
                return Err(Error::input(format!(
                    "the limits of `{name}` depend on a draw that is not shown"
                ))
                .help("show the draw, or keep to the limit in a step"));
            }
            actions.push(ActionMenu {
                name,
                place: ORDERS + number,
                step,
                per_order: if action.kind == Kind::Money {
                    schema.currency.per_dollar() as f64
                } else {
                    1.0
                },
                takes_negative: action.allowed.low < 0.0,
                played: Function::new(&transition.graph, &arguments, &[played], path)?,
            });
        }
        let choices = schema
            .choices
            .as_ref()
            .filter(|_| !matches!(game.amounts.first(), Some(Amounts::Repeated)));
        let (mut kept, mut row) =
            (RowSet::new(transition.decisions.len()), vec![0; transition.decisions.len()]);
        kept.insert(&row);
        row[QUIT] = 1f64.to_bits();
        kept.insert(&row);
        let choices = choices.map_or(1, |choices| choices.options.len());
        Ok(Self { choices, actions, kept, of_move: Vec::new(), row })
    }
}

impl Decider for Menu {
    fn decide(&mut self, states: &RowSet, batch: &[u32], _day: u32) -> Result<Decisions> {
        let mut decisions = Decisions {
            states: batch.to_vec(),
            values: vec![vec![0.0; batch.len()]; self.row.len()],
        };
        if self.choices > 1 {
            decisions =
                with_each(&decisions, CHOICE, |_| (0..self.choices).map(|choice| choice as f64));
        }
        self.actions
            .iter_mut()
            .try_fold(decisions, |earlier, action| action.after(&earlier, states))
    }

    fn has_one_decision(&self) -> bool {
        false
    }

    fn keep(&mut self, decisions: &Decisions, place: usize) {
        self.row
            .iter_mut()
            .zip(&decisions.values)
            .for_each(|(cell, values)| *cell = values[place].to_bits());
        self.of_move.push(self.kept.insert(&self.row));
    }
}

impl ActionMenu {
    /// Each of the `earlier` decisions with no order for this action, and with each that it allows.
    fn after(&mut self, earlier: &Decisions, states: &RowSet) -> Result<Decisions> {
        let most = CEILING_CENTS as f64;
        let lowest =
            self.played(earlier, states, if self.takes_negative { -most } else { self.step })?;
        let highest = self.played(earlier, states, most)?;
        let steps = |place: usize| {
            (lowest[place] / self.step).ceil() as i64..=(highest[place] / self.step).floor() as i64
        };
        let count = |place| (steps(place).end() - steps(place).start() + 1).max(0) as usize;
        let all = (0..earlier.states.len()).map(count).fold(0, usize::saturating_add);
        let in_one_state = all / (earlier.states.chunk_by(u32::eq).count());
        if in_one_state > limits::EXACT_DECISIONS {
            let (name, limit) = (&self.name, text::grouped(limits::EXACT_DECISIONS));
            return Err(Error::input(format!(
                "with `{name}`, a day is past the limit of {limit} decisions to try"
            ))
            .help("give a larger `stake_step` or a lower `max_stake`, copy the game with fewer orders or a lower `most`, or search with `wagerlab tune`"));
        }
        let order = |steps: i64| steps as f64 * self.step / self.per_order;
        let orders =
            |place| [0].into_iter().chain(steps(place).filter(|&steps| steps != 0)).map(order);
        Ok(with_each(earlier, self.place, orders))
    }

    /// What the rules make of a wish for this `amount` after each of the `earlier` decisions.
    fn played(&mut self, earlier: &Decisions, states: &RowSet, amount: f64) -> Result<Vec<f64>> {
        let mut played = Vec::new();
        for (first, batch) in (0..).step_by(LANES).zip(earlier.states.chunks(LANES)) {
            self.played.apply(batch.len(), |argument, column| {
                match argument.checked_sub(states.width()) {
                    None => states.gather(batch, argument, column),
                    Some(place) if place == self.place => column.fill(amount / self.per_order),
                    Some(place) => {
                        column.copy_from_slice(&earlier.values[place][first..][..batch.len()])
                    }
                }
            })?;
            played.extend(&self.played.result(0)[..batch.len()]);
        }
        Ok(played)
    }
}

/// Each of the `earlier` decisions with each of its `values` at that `place`.
fn with_each<I: Iterator<Item = f64>>(
    earlier: &Decisions,
    place: usize,
    values: impl Fn(usize) -> I,
) -> Decisions {
    let pairs =
        (0..earlier.states.len()).flat_map(|from| values(from).map(move |value| (from, value)));
    let (origins, own): (Vec<usize>, Vec<f64>) = pairs.unzip();
    let copied = |values: &Vec<f64>| origins.iter().map(|&from| values[from]).collect();
    let mut values = Vec::from_iter(earlier.values.iter().map(copied));
    values[place] = own;
    Decisions { states: origins.iter().map(|&from| earlier.states[from]).collect(), values }
}
