//! [`Plan`]: the best move in each state by the days that are left, worked out from the last day back.

use super::stationary::{STOPS, Stationary, is_above};
use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::sim::exact::budget::Effort;
use crate::sim::exact::chain::Chain;

/// What is done with so many days left, and with more until the next of the same state.
#[derive(Clone, Copy, PartialEq)]
pub struct Stage {
    pub days_left: u32,
    pub choice: u32,
}

/// The choice of `stages`, which start at one day left.
pub fn choice(stages: &[Stage], days_left: u32) -> u32 {
    stages[stages.partition_point(|stage| stage.days_left <= days_left).max(1) - 1].choice
}

/// The choices of its stages are moves of the chain.
pub struct Plan {
    /// With all the days left.
    pub values: Vec<f64>,
    stages: Vec<Stage>,
    /// For each state, where its stages start, and then where the last one's end.
    starts: Vec<u32>,
}

impl From<Stationary> for Plan {
    fn from(Stationary { values, moves }: Stationary) -> Self {
        let stages = moves.iter().map(|&choice| Stage { days_left: 1, choice }).collect();
        Self { values, stages, starts: (0..=moves.len() as u32).collect() }
    }
}

impl Plan {
    /// `stops` has the value of stopping in each state.
    pub fn find(chain: &Chain, stops: &[f64], days: u32, effort: &Effort) -> Result<Self> {
        let (mut later, mut values) = (stops.to_vec(), stops.to_vec());
        let (mut moves, mut changes) = (vec![STOPS; stops.len()], Vec::<(u32, Stage)>::new());
        for days_left in 1..=days {
            let reached =
                chain.reached[((days - days_left) as usize).min(chain.reached.len() - 1)] as usize;
            effort.spend(
                chain.edges_from(0..reached).len() + reached,
                f64::from(days_left) / f64::from(days),
            )?;
            std::mem::swap(&mut later, &mut values);
            for state in 0..reached {
                // Among equals it keeps to tomorrow's move, so that the plan has few stages.
                let held = moves[state];
                let mut best = (
                    if held == STOPS { stops[state] } else { chain.mean(held as usize, &later) },
                    held,
                );
                for own_move in chain.moves(state) {
                    let value = chain.mean(own_move, &later);
                    best = if is_above(value, best.0) { (value, own_move as u32) } else { best };
                }
                (values[state], moves[state]) = best;
                if best.1 != held || days_left == 1 {
                    changes.push((state as u32, Stage { days_left, choice: best.1 }));
                }
            }
            if changes.len() > limits::EXACT_STAGES {
                let limit = text::grouped(limits::EXACT_STAGES);
                return Err(Error::input(format!(
                    "the best play is past the limit of {limit} rules"
                ))
                .help("give fewer --days, or a larger `stake_step`"));
            }
            if values[..reached] == later[..reached] {
                break;
            }
        }
        changes.sort_by_key(|(state, _)| *state);
        let starts = (0..=stops.len() as u32)
            .map(|state| changes.partition_point(|(own, _)| *own < state) as u32);
        Ok(Self {
            values,
            starts: starts.collect(),
            stages: changes.into_iter().map(|(_, stage)| stage).collect(),
        })
    }

    /// None where only the last day reaches the `state`.
    pub fn stages(&self, state: usize) -> &[Stage] {
        &self.stages[self.starts[state] as usize..self.starts[state + 1] as usize]
    }
}
