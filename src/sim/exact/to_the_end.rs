//! Solving a [`Chain`] for play that has no day limit, one of its [`Components`] at a time.

use rustc_hash::FxHashMap;

use super::budget::Effort;
use super::chain::Chain;
use super::components::Components;
use super::elimination::Factors;
use super::results::{Flow, Results};
use crate::base::error::{Error, Result};
use crate::base::total::Total;
use crate::sim::game::{End, Outcome};

/// Passing chance round a component stops once less than this share of it is still there.
const NEGLIGIBLE: f64 = 1e-24;

/// The rounds that iteration gets in turn, with as much work for elimination after each. Which of the
/// two is quicker cannot be told beforehand.
pub fn rounds() -> impl Iterator<Item = usize> {
    std::iter::successors(Some(256_usize), |rounds| Some(rounds.saturating_mul(8)))
}

/// The flow of a chain with one move a state. It has nothing `by_day`.
pub fn flow(chain: &Chain, results: &Results, effort: &Effort) -> Result<Flow> {
    let components = Components::new(chain);
    let mut solver =
        Solver { chain, components: &components, effort, factors: FxHashMap::default() };
    let mut visits = solver.visits(chain.first_morning())?;
    // Chance that arrives anew on each morning of a run counts each later visit once for each of those.
    let mornings = solver.visits(visits.clone())?;

    let (mut stops, mut days_won, mut endless) =
        (vec![0.0; chain.states()], Total::default(), Total::default());
    let mut is_unsettled = false;
    for component in (0..components.len()).filter(|&component| solver.is_closed(component)) {
        let states = components.states(component);
        let result = |state: &u32| results.of_state[*state as usize];
        is_unsettled |= states
            .iter()
            .any(|state| results.worth(result(state)) != results.worth(result(&states[0])));
        for state in states {
            let (result, state) = (result(state), *state as usize);
            stops[state] = std::mem::take(&mut visits[state]);
            if results.end(result) == End::Days {
                endless.add(stops[state]);
            } else if results.outcome(result) == Outcome::Won {
                days_won.add(mornings[state] - stops[state]);
            }
        }
    }
    if is_unsettled {
        return Err(Error::input("some play never ends, and its worth never settles")
            .help("give a number of --days, or an end that every run meets, such as a `target`"));
    }
    Ok(Flow {
        stops,
        visits,
        days_won: days_won.value(),
        endless: endless.value(),
        by_day: Vec::new(),
    })
}

/// Whether play by the `chosen` moves lasts more than `days` with a chance of under 10^-13. It says
/// no where that is hard to show. By Markov's inequality, the chance is at most the mean of
/// g^(days played) over g^days.
pub fn is_surely_over(
    chain: &Chain,
    components: &Components,
    chosen: impl Fn(usize) -> Option<usize>,
    days: u32,
) -> bool {
    const EXPONENT: f64 = 36.0;
    const MOST_ROUNDS: usize = 200;
    let growth = libm::exp(EXPONENT / f64::from(days));
    let (mut arriving, mut visits) = (chain.first_morning(), vec![0.0; chain.states()]);
    for component in (0..components.len()).rev() {
        let states = components.states(component);
        let least = 1e-4 * sum(states, &arriving);
        let is_empty =
            |_| pass_on(chain, states, &chosen, growth, &mut arriving, &mut visits) <= least;
        if least > 0.0 && !(0..MOST_ROUNDS).any(is_empty) {
            return false;
        }
    }
    let ended = (0..chain.states()).filter(|&state| chosen(state).is_none());
    ended.map(|state| visits[state]).sum::<f64>() * libm::exp(-EXPONENT) < 1e-13
}

fn sum(states: &[u32], numbers: &[f64]) -> f64 {
    states.iter().map(|&state| numbers[state as usize]).sum()
}

/// Takes what is `arriving` in each of `states` a day further by its `chosen` move, times `growth`.
/// Gives what is then arriving in them.
fn pass_on(
    chain: &Chain,
    states: &[u32],
    chosen: impl Fn(usize) -> Option<usize>,
    growth: f64,
    arriving: &mut [f64],
    visits: &mut [f64],
) -> f64 {
    for state in states.iter().rev().map(|&state| state as usize) {
        let passing = std::mem::take(&mut arriving[state]);
        if passing == 0.0 {
            continue;
        }
        visits[state] += passing;
        for (target, chance) in chain.along(chosen(state).map_or(0..0, |own| chain.edges(own))) {
            arriving[target] += chance * (passing * growth);
        }
    }
    sum(states, arriving)
}

struct Solver<'a> {
    chain: &'a Chain,
    components: &'a Components,
    effort: &'a Effort<'a>,
    /// Those of the components that have needed them.
    factors: FxHashMap<usize, Factors>,
}

impl Solver<'_> {
    /// Whether no run leaves it, as none does a state in which it has ended.
    fn is_closed(&self, component: usize) -> bool {
        let edges = |&state: &u32| self.chain.edges_of(state as usize);
        let mut all = self.components.states(component).iter().flat_map(edges);
        all.all(|edge| {
            self.components.of_state[self.chain.targets[edge] as usize] as usize == component
        })
    }

    /// The mean visits to each state of the chance that is `arriving` from outside the chain. In a
    /// closed component only the first visit counts.
    fn visits(&mut self, mut arriving: Vec<f64>) -> Result<Vec<f64>> {
        let mut visits = vec![0.0; arriving.len()];
        for component in (0..self.components.len()).rev() {
            if self.is_closed(component) {
                let states = self.components.states(component).iter();
                states.for_each(|&state| visits[state as usize] = arriving[state as usize]);
            } else {
                self.pass_through(component, &mut arriving, &mut visits)?;
            }
        }
        Ok(visits)
    }

    fn pass_through(
        &mut self,
        component: usize,
        arriving: &mut [f64],
        visits: &mut [f64],
    ) -> Result<()> {
        let (chain, states) = (self.chain, self.components.states(component));
        let size = chain.edge_count(states);
        let (least, share) = (
            NEGLIGIBLE * sum(states, arriving),
            1.0 - component as f64 / self.components.len() as f64,
        );
        for rounds in rounds() {
            if self.factors.contains_key(&component) {
                break;
            }
            for _ in 0..rounds {
                self.effort.spend(size, share)?;
                if pass_on(chain, states, |state| chain.moves(state).next(), 1.0, arriving, visits)
                    <= least
                {
                    return Ok(());
                }
            }
            let factors =
                Factors::new(chain, states, |state| chain.moves(state).next(), rounds * size);
            self.factors.extend(factors.map(|factors| (component, factors)));
        }
        let mut own = Vec::from_iter(states.iter().map(|&state| arriving[state as usize]));
        self.factors[&component].visits(&mut own);
        for (state, passing) in states.iter().map(|&state| state as usize).zip(own) {
            visits[state] += passing;
            chain
                .along(chain.edges_of(state))
                .for_each(|(target, chance)| arriving[target] += chance * passing);
        }
        Ok(())
    }
}
