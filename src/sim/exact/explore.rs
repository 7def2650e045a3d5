//! Finding all the states that a run can reach, a day at a time, and the [`Chain`] between them.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::budget::Effort;
use super::chain::Chain;
use super::function::Function;
use super::outcomes::Outcomes;
use super::rows::RowSet;
use super::transition::Transition;
use crate::base::error::{Error, Result};
use crate::base::lanes::LANES;
use crate::base::{limits, text};
use crate::sim::kernel::Id;

/// The states whose decisions are asked for at once.
pub const BATCH: usize = LANES;
/// A longer move has its edges sorted, to find those with one target.
const FEW_EDGES: usize = 16;

/// Decisions in some states, state by state.
#[derive(Default)]
pub struct Decisions {
    pub states: Vec<u32>,
    /// For each of the transition's `decisions`, its value in each of these.
    pub values: Vec<Vec<f64>>,
}

/// Whoever says what is done in a state.
pub trait Decider {
    /// Gives at least one decision for each of the live `batch` of `states`, which `day` is the first
    /// to begin with.
    fn decide(&mut self, states: &RowSet, batch: &[u32], day: u32) -> Result<Decisions>;

    /// Whether it never gives more. Only then is what the moves stake kept.
    fn has_one_decision(&self) -> bool {
        true
    }

    /// Is told that the decision at this `place` is a move of the chain. One that does just what the
    /// one before it does is none.
    fn keep(&mut self, _decisions: &Decisions, _place: usize) {}
}

pub struct Explored {
    /// The values of the transition's variables.
    pub states: RowSet,
    pub chain: Chain,
    /// Whether even a longer game would reach no other state.
    pub is_closed: bool,
}

pub fn is_live(states: &RowSet, state: u32) -> bool {
    states.row(state)[0] != 0
}

pub fn explore(
    transition: &Transition,
    decider: &mut dyn Decider,
    day_limit: u32,
    effort: &Effort,
) -> Result<Explored> {
    let mut explorer = Explorer::new(transition, effort)?;
    explorer.begin()?;
    let mut done = 0;
    for day in 1..=day_limit {
        let reached = explorer.states.len() as u32;
        if done == reached {
            break;
        }
        explorer.chain.reached.push(reached);
        let live =
            Vec::from_iter((done..reached).filter(|&state| is_live(&explorer.states, state)));
        explorer.expect(live.len())?;
        let mut waiting = live.len();
        for batch in live.chunks(BATCH) {
            let decisions = decider.decide(&explorer.states, batch, day)?;
            // The day's other states have about as many decisions. A quarter of that is sure enough.
            waiting -= batch.len();
            explorer.expect(decisions.states.len() / batch.len() * waiting / 4)?;
            explorer.step(&decisions, decider, day)?;
        }
        done = reached;
    }
    let Explorer { states, mut chain, .. } = explorer;
    chain.reached.push(states.len() as u32);
    (chain.states()..states.len()).for_each(|_| chain.end_state());
    let is_closed = (done..states.len() as u32).all(|state| !is_live(&states, state));
    Ok(Explored { states, chain, is_closed })
}

struct Explorer<'a> {
    transition: &'a Transition,
    effort: &'a Effort<'a>,
    outcomes: Outcomes,
    /// From the variables, the draws and the decisions to the next variables, the flows, the weight and
    /// the faults.
    day: Function,
    states: RowSet,
    chain: Chain,
    /// The states that have been stepped through an outcome.
    transitions: u64,
}

impl<'a> Explorer<'a> {
    fn new(transition: &'a Transition, effort: &'a Effort<'a>) -> Result<Self> {
        let Transition { graph, variables, luck, decisions, staked, corrected, faults, .. } =
            transition;
        let mut results = Vec::from_iter(variables.iter().map(|variable| variable.next));
        results.extend([*staked, *corrected, transition.weights[1]]);
        results.extend(faults.iter().flat_map(|fault| [fault.when.0, fault.value]));
        let roots = [opening(transition), results.clone()].concat();
        let draws = Vec::from_iter(luck.iter().map(|luck| luck.value));
        let arguments = [&transition.values()[..], &draws, decisions].concat();
        Ok(Self {
            transition,
            effort,
            outcomes: Outcomes::new(
                graph,
                &roots,
                luck,
                effort.budget.transitions / 4,
                effort.path(),
            )?,
            day: Function::new(graph, &arguments, &results, effort.path())?,
            states: RowSet::new(variables.len()),
            chain: Chain::default(),
            transitions: 0,
        })
    }

    /// Adds the states of the first morning.
    fn begin(&mut self) -> Result<()> {
        let Transition { graph, variables, luck, .. } = self.transition;
        let draws = Vec::from_iter(luck.iter().map(|luck| luck.value));
        let mut opening =
            Function::new(graph, &draws, &opening(self.transition), self.effort.path())?;
        let start = &mut self.chain.start;
        for (first, chances) in (0..).step_by(LANES).zip(self.outcomes.chances.chunks(LANES)) {
            opening.apply(chances.len(), |draw, column| {
                column.copy_from_slice(&self.outcomes.inputs[draw][first..][..chances.len()]);
            })?;
            let states = opening.number_rows(chances.len(), LANES, &mut self.states);
            start.extend((start.len() as u32..self.states.len() as u32).map(|state| (state, 0.0)));
            for (lane, (&state, chance)) in states.iter().zip(chances).enumerate() {
                start[state as usize].1 += chance * opening.result(variables.len())[lane];
            }
        }
        if let [(_, only)] = &mut start[..] {
            *only = 1.0;
        }
        Ok(())
    }

    /// Refuses at once if so many more `decisions` would be too many.
    fn expect(&self, decisions: usize) -> Result<()> {
        let (budget, outcomes) = (self.effort.budget, self.outcomes.chances.len());
        let problem = if self.states.len() > budget.states {
            format!("{} states", text::grouped(budget.states))
        } else if self.states.len() * self.states.width() > limits::EXACT_STATE_VALUES {
            format!("{} values in all its states", text::grouped(limits::EXACT_STATE_VALUES))
        } else if self.transitions + decisions as u64 * outcomes as u64 > budget.transitions {
            let each = text::counted(outcomes as u64, "outcome");
            format!("{} transitions, with {each} a day", text::grouped(budget.transitions))
        } else {
            return self.effort.hold(self.states.len());
        };
        Err(self.too_large(&problem))
    }

    /// Names the values that differ most among the latest states.
    fn too_large(&self, limit: &str) -> Error {
        const LOOKED_AT: usize = 100_000;
        let latest = (0..self.states.len() as u32).step_by(self.states.len().div_ceil(LOOKED_AT));
        let count = |place: usize| {
            FxHashSet::from_iter(latest.clone().map(|state| self.states.row(state)[place])).len()
        };
        let variables = self.transition.variables.iter().enumerate().skip(1);
        let mut counts =
            Vec::from_iter(variables.map(|(place, variable)| (count(place), &*variable.name)));
        counts.sort_by_key(|(count, _)| Reverse(*count));
        counts.dedup_by_key(|(_, name)| *name);
        let told = |(count, name): &(usize, &str)| {
            format!("{name} has {} values or more", text::grouped(count))
        };
        let causes = Vec::from_iter(counts.iter().take(2).map(told)).join(", and ");
        let is_money =
            counts.iter().take(2).any(|(_, name)| name.contains("cash") || name.contains("stake"));
        let remedy = match is_money {
            true => {
                "let the money take fewer values, by a larger `stake_step` or a lower `target` or `max_stake`, or give fewer --days"
            }
            false => {
                "let that take fewer values, as by rounding it or holding it within bounds, or give fewer --days"
            }
        };
        Error::input(format!("the exact answer is past the limit of {limit}: {causes}"))
            .help(format!("{remedy}; a sample of runs has no such limit"))
    }

    /// Steps each of `decisions` through every outcome.
    fn step(&mut self, decisions: &Decisions, decider: &mut dyn Decider, day: u32) -> Result<()> {
        self.expect(decisions.states.len())?;
        let (count, width) = (self.outcomes.chances.len(), self.states.width());
        let all = decisions.states.len() * count;
        self.transitions += all as u64;
        let keeps_flows = decider.has_one_decision();
        let (mut decision, mut outcome, mut flows) = (0, 0, [0.0; 2]);
        for first in (0..all).step_by(LANES) {
            let lanes = LANES.min(all - first);
            self.apply(decisions, (decision, outcome), lanes)?;
            self.check_faults(lanes, day)?;
            let targets = self.day.number_rows(lanes, count, &mut self.states);
            let [staked, corrected, weights] = [0, 1, 2].map(|flow| self.day.result(width + flow));
            for lane in 0..lanes {
                let chance = self.outcomes.chances[outcome] * weights[lane];
                flows = [flows[0] + chance * staked[lane], flows[1] + chance * corrected[lane]];
                if chance > 0.0 {
                    add_edge(&mut self.chain, targets[lane], chance);
                }
                outcome += 1;
                if outcome == count {
                    end_move(&mut self.chain, decisions, decision, decider);
                    self.chain.flows.extend(Some(flows).filter(|_| keeps_flows));
                    (decision, outcome, flows) = (decision + 1, 0, [0.0; 2]);
                }
            }
            if first.is_multiple_of(1024 * LANES) {
                self.expect(0)?;
            }
        }
        Ok(())
    }

    /// Works out the day in so many `lanes`, from this outcome of this decision on.
    fn apply(
        &mut self,
        decisions: &Decisions,
        (decision, outcome): (usize, usize),
        lanes: usize,
    ) -> Result<()> {
        let Self { states, outcomes, day, .. } = self;
        let (count, width, draws) = (outcomes.chances.len(), states.width(), outcomes.inputs.len());
        let places = decision..decision + (outcome + lanes).div_ceil(count);
        day.apply(lanes, |argument, column| {
            // The lanes of each decision: what is left of the first, and then all the outcomes.
            let (first, later) = column.split_at_mut((count - outcome).min(lanes));
            let parts = [first].into_iter().chain(later.chunks_mut(count)).zip(places.clone());
            match argument.checked_sub(width) {
                None => parts.for_each(|(part, place)| {
                    part.fill(states.get(decisions.states[place], argument))
                }),
                Some(draw) if draw < draws => parts.for_each(|(part, place)| {
                    let inputs =
                        &outcomes.inputs[draw][if place == decision { outcome } else { 0 }..];
                    part.iter_mut().zip(inputs).for_each(|(cell, input)| *cell = *input);
                }),
                Some(later) => parts
                    .for_each(|(part, place)| part.fill(decisions.values[later - draws][place])),
            }
        })
    }

    fn check_faults(&self, lanes: usize, day: u32) -> Result<()> {
        let first = self.states.width() + 3;
        for (result, fault) in (first..).step_by(2).zip(&self.transition.faults) {
            let holds = &self.day.result(result)[..lanes];
            if holds.iter().fold(0, |any, mask| any | mask.to_bits()) != 0 {
                let lane = holds.iter().position(|mask| mask.to_bits() != 0).unwrap_or_default();
                let error = (fault.error)(self.day.result(result + 1)[lane], 0, day);
                return Err(error.reword("run 0", "a possible run"));
            }
        }
        Ok(())
    }
}

/// The variables of the first morning, and then its weight.
fn opening(transition: &Transition) -> Vec<Id> {
    let firsts = transition.variables.iter().map(|variable| variable.first);
    firsts.chain([transition.weights[0]]).collect()
}

#[inline]
fn add_edge(chain: &mut Chain, target: u32, chance: f64) {
    let Chain { targets, chances, edge_ends, .. } = chain;
    let first = (edge_ends.last().map_or(0, |&end| end as usize))
        .max(targets.len().saturating_sub(FEW_EDGES));
    match targets[first..].iter().position(|&known| known == target) {
        Some(place) => chances[first + place] += chance,
        None => {
            targets.push(target);
            chances.push(chance);
        }
    }
}

/// Ends the move of the decision at this `place`, and with the last one its state.
fn end_move(chain: &mut Chain, decisions: &Decisions, place: usize, decider: &mut dyn Decider) {
    let state = decisions.states[place];
    let (moves, first) =
        (chain.edge_ends.len(), chain.edge_ends.last().map_or(0, |&end| end as usize));
    if chain.targets.len() - first > FEW_EDGES {
        let mut edges =
            Vec::from_iter(chain.targets.drain(first..).zip(chain.chances.drain(first..)));
        edges.sort_by_key(|(target, _)| *target);
        for same in edges.chunk_by(|one, next| one.0 == next.0) {
            chain.targets.push(same[0].0);
            chain.chances.push(same.iter().map(|(_, chance)| chance).sum());
        }
    }
    // The runs in the states between have ended.
    (chain.states()..state as usize).for_each(|_| chain.end_state());
    let is_first = place == 0 || decisions.states[place - 1] != state;
    if !is_first && chain.along(chain.edges(moves - 1)).eq(chain.along(first..chain.targets.len()))
    {
        chain.targets.truncate(first);
        chain.chances.truncate(first);
    } else {
        chain.end_move();
        decider.keep(decisions, place);
    }
    if decisions.states.get(place + 1) != Some(&state) {
        chain.end_state();
    }
}
