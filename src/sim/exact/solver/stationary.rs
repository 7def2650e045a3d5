//! The best move in each state where the days left make no difference.
//!
//! Every state starts with the value of stopping there, and changes its move only for one that is
//! strictly better. So no policy on the way goes round in a circle that gains nothing.

use crate::base::error::Result;
use crate::sim::exact::budget::Effort;
use crate::sim::exact::chain::Chain;
use crate::sim::exact::components::Components;
use crate::sim::exact::elimination::Factors;
use crate::sim::exact::to_the_end::rounds;

/// In place of a move.
pub const STOPS: u32 = u32::MAX;
/// A value has to rise by more than this share of it, which rounding cannot do.
const NOISE: f64 = 1e-14;
/// The same for values that come from elimination.
const NOISE_OF_FACTORS: f64 = 1e-12;

#[inline(always)]
pub fn is_above(value: f64, other: f64) -> bool {
    value > other + NOISE * other.abs()
}

pub struct Stationary {
    pub values: Vec<f64>,
    pub moves: Vec<u32>,
}

impl Stationary {
    /// `stops` has the value of stopping in each state.
    pub fn find(chain: &Chain, stops: &[f64], effort: &Effort) -> Result<Self> {
        let components = Components::new(chain);
        let mut best = Self { values: stops.to_vec(), moves: vec![STOPS; stops.len()] };
        for component in 0..components.len() {
            let (states, share) =
                (components.states(component), component as f64 / components.len() as f64);
            let size: usize = states
                .iter()
                .map(|&state| chain.edges_from(state as usize..state as usize + 1).len())
                .sum();
            'solved: for rounds in rounds() {
                for round in 1..=rounds {
                    if !best.improve(chain, states, NOISE) {
                        effort.spend(round * size, share)?;
                        break 'solved;
                    }
                    effort.expect((round * size) as u64)?;
                }
                effort.spend(rounds * size, share)?;
                // Policy iteration: the values of the moves so far are solved for, and then improved on.
                while let Some(factors) =
                    Factors::new(chain, states, |state| best.chosen(state), rounds * size)
                {
                    effort.spend(rounds * size, share)?;
                    best.evaluate(chain, &components, component, &factors);
                    if !best.improve(chain, states, NOISE_OF_FACTORS) {
                        break 'solved;
                    }
                }
            }
        }
        Ok(best)
    }

    pub fn chosen(&self, state: usize) -> Option<usize> {
        (self.moves[state] != STOPS).then_some(self.moves[state] as usize)
    }

    /// Gives each of `states` any move that does better by more than `noise`, and whether one did.
    fn improve(&mut self, chain: &Chain, states: &[u32], noise: f64) -> bool {
        let mut has_improved = false;
        for state in states.iter().map(|&state| state as usize) {
            for own_move in chain.moves(state) {
                let (value, held) = (chain.mean(own_move, &self.values), self.values[state]);
                if value > held + noise * held.abs() {
                    (self.values[state], self.moves[state], has_improved) =
                        (value, own_move as u32, true);
                }
            }
        }
        has_improved
    }

    fn evaluate(
        &mut self,
        chain: &Chain,
        components: &Components,
        component: usize,
        factors: &Factors,
    ) {
        let states = components.states(component);
        let gain = |&state: &u32| {
            let Some(own_move) = self.chosen(state as usize) else {
                return self.values[state as usize];
            };
            let leaving = chain
                .along(chain.edges(own_move))
                .filter(|(target, _)| components.of_state[*target] as usize != component);
            leaving.map(|(target, chance)| chance * self.values[target]).sum()
        };
        let mut values = Vec::from_iter(states.iter().map(gain));
        factors.values(&mut values);
        states.iter().zip(values).for_each(|(&state, value)| self.values[state as usize] = value);
    }
}
