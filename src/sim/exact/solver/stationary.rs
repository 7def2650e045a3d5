//! The best move in each state where the days left make no difference.
//!
//! Every state starts with the value of stopping there, and changes its move only for one that is
//! strictly better. So no policy on the way goes round in a circle that gains nothing.

use crate::base::error::Result;
use crate::base::lanes::pick;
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
/// After so many states, each round asks whether the work is to stop.
const LONG_WORK: usize = 1_000_000;

#[inline(always)]
pub fn is_above(value: f64, other: f64) -> bool {
    value > other + NOISE * other.abs()
}

/// What a round over some states has changed.
struct Round {
    has_gained: bool,
    has_new_move: bool,
}

pub struct Stationary {
    pub values: Vec<f64>,
    pub moves: Vec<u32>,
}

impl Stationary {
    /// `stops` has the value of stopping in each state.
    pub fn find(
        chain: &Chain,
        components: &Components,
        stops: &[f64],
        effort: &Effort,
    ) -> Result<Self> {
        let mut best = Self { values: stops.to_vec(), moves: vec![STOPS; stops.len()] };
        for component in 0..components.len() {
            let (states, share) =
                (components.states(component), component as f64 / components.len() as f64);
            let size = chain.edge_count(states);
            'solved: for rounds in rounds() {
                let taken = best.iterate(chain, states, rounds, effort)?;
                effort.spend(taken.unwrap_or(rounds) * size, share)?;
                if taken.is_some() {
                    break;
                }
                // Policy iteration: the values of the moves so far are solved for, and then improved on.
                while let Some(factors) =
                    Factors::new(chain, states, |state| best.chosen(state), rounds * size)
                {
                    effort.spend(rounds * size, share)?;
                    best.evaluate(chain, components, component, &factors);
                    if !best.improve(chain, states, NOISE_OF_FACTORS, &mut Vec::new()).has_gained {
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

    /// Gives each of `states` any move that does better by more than `noise`, and notes what it `gains`.
    fn improve(
        &mut self,
        chain: &Chain,
        states: &[u32],
        noise: f64,
        gains: &mut Vec<f64>,
    ) -> Round {
        let (mut has_gained, mut has_new_move) = (false, false);
        gains.clear();
        for state in states.iter().map(|&state| state as usize) {
            let (mut held, mut best) = (self.values[state], self.moves[state]);
            for own_move in chain.moves(state) {
                let value = chain.mean(own_move, &self.values);
                // Without a branch, which would often miss.
                let is_better = value > held + noise * held.abs();
                (held, best) = pick(is_better, (value, own_move as u32), (held, best));
                has_gained |= is_better;
            }
            gains.push(held - self.values[state]);
            has_new_move |= best != self.moves[state];
            (self.values[state], self.moves[state]) = (held, best);
        }
        Round { has_gained, has_new_move }
    }

    /// Improves `states` for up to so many `rounds`. Gives how many it took, if no gain is then left.
    fn iterate(
        &mut self,
        chain: &Chain,
        states: &[u32],
        rounds: usize,
        effort: &Effort,
    ) -> Result<Option<usize>> {
        let (mut earlier, mut gains) = (Vec::new(), Vec::new());
        for round in 1..=rounds {
            let Round { has_gained, has_new_move } = self.improve(chain, states, NOISE, &mut gains);
            if !has_gained {
                return Ok(Some(round));
            }
            if !has_new_move && self.leap(states, &earlier, &gains) {
                gains.clear();
            }
            std::mem::swap(&mut earlier, &mut gains);
            if round * states.len() > LONG_WORK {
                effort.spend(0, 0.0)?;
            }
        }
        Ok(None)
    }

    /// Adds at once what all later rounds are sure to add, and gives whether that is much. If each of
    /// the last `gains` is at least some share of the `earlier` one under the same moves, then so is
    /// each later one (the bound of Porteus).
    fn leap(&mut self, states: &[u32], earlier: &[f64], gains: &[f64]) -> bool {
        /// Nearer to 1, the rounding of the gains would count for too much.
        const MOST_SHARE: f64 = 0.97;
        let shares = gains.iter().zip(earlier).filter(|(_, earlier)| **earlier > 0.0);
        let share = shares.map(|(gain, earlier)| gain / earlier).reduce(f64::min);
        let Some(share) = share.filter(|&share| share > 0.1).map(|share| share.min(MOST_SHARE))
        else {
            return false;
        };
        for (&state, gain) in states.iter().zip(gains) {
            self.values[state as usize] += gain * (share / (1.0 - share));
        }
        true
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
