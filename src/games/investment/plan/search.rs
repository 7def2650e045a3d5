//! A beam search: each day, every move is tried from the most promising positions.

use std::cmp::Reverse;

use num_bigint::BigInt;

use super::layer::{Layer, after_action, phase_work};
use super::moves::{Plan, PlanMove};
use super::work::WorkLeft;
use crate::base::error::Result;
use crate::base::money::Amount;
use crate::games::investment::event::Phase;
use crate::games::investment::game::{DaySchedule, rehearse};
use crate::games::investment::state::{CASH, GOLD, LOAN_LEFT, REAL_ESTATE, State};
use crate::games::investment::{Action, Investment};
use crate::sim::game::End;
use crate::sim::game::scalar::ScalarGame;

/// How a position came about: the last of its earlier moves, and today's count of each action.
#[derive(Clone, Default)]
struct Trail {
    last_move: Option<usize>,
    today: [Amount; Action::ALL.len()],
}

type Positions = Vec<(State, Trail)>;

struct BeamSearch<'a, 'w> {
    game: &'a Investment,
    width: usize,
    work: &'a mut WorkLeft<'w>,
    schedule: DaySchedule,
    /// The moves of all positions that were kept, each with the index of the one before it.
    moves: Vec<(PlanMove, Option<usize>)>,
}

/// The first plan to win within `day_limit`, keeping up to twice `width` positions overnight.
pub fn search(
    game: &Investment,
    width: usize,
    day_limit: u32,
    work: &mut WorkLeft,
) -> Result<Option<Plan>> {
    let mut search =
        BeamSearch { game, width, work, schedule: DaySchedule::default(), moves: Vec::new() };
    let mut positions = vec![(game.start(), Trail::default())];
    for day in 1..=day_limit {
        positions =
            search.play(day, positions).map_err(|error| error.within(format!("day {day}")))?;
        let winners = positions.iter().filter(|(state, _)| game.check(state) == Some(End::Target));
        if let Some((state, trail)) = winners.max_by_key(|(state, _)| &state[CASH]) {
            let last_move = search.remember(day, trail.clone());
            let moves = search.moves_up_to(last_move);
            return Ok(Some(Plan { days: day, cash: state[CASH].clone(), moves }));
        }
        positions.retain(|(state, _)| game.check(state).is_none());
        if positions.is_empty() || search.work.is_spent() {
            break;
        }
        search.narrow(&mut positions, width);
        for (_, trail) in &mut positions {
            trail.last_move = search.remember(day, trail.clone());
            trail.today = Default::default();
        }
    }
    Ok(None)
}

impl BeamSearch<'_, '_> {
    fn play(&mut self, day: u32, positions: Positions) -> Result<Positions> {
        self.game.schedule(day, &mut self.schedule);
        self.work.spend(self.game.events.len() as u64);
        let mut positions = self.pass(day, Phase::Morning, positions)?;
        for action in Action::ALL {
            self.narrow(&mut positions, 4 * self.width);
            let extend = |trail: &Trail, count: &Amount| {
                let mut trail = trail.clone();
                trail.today[action as usize] = count.clone();
                trail
            };
            positions = after_action(self.game, positions, action, next_count, extend, self.work);
        }
        self.pass(day, Phase::Evening, positions)
    }

    fn pass(&mut self, number: u32, phase: Phase, positions: Positions) -> Result<Positions> {
        let (game, schedule) = (self.game, &self.schedule);
        let mut layer = Layer::default();
        for (mut state, trail) in positions {
            if self.work.is_spent() {
                break;
            }
            self.work.spend(phase_work(game, schedule, phase, &state));
            rehearse(number, |day| match phase {
                Phase::Morning => game.morning(&mut state, schedule, day),
                Phase::Evening => game.evening(&mut state, schedule, day),
            })?;
            layer.offer(state, trail);
        }
        Ok(layer.positions)
    }

    /// Keeps the `width` best positions by worth, and as many by what the holdings cost, so that
    /// a purchase gets the time to pay for itself.
    fn narrow(&mut self, positions: &mut Positions, width: usize) {
        if positions.len() <= 2 * width {
            return;
        }
        let prices = &self.game.prices;
        positions.sort_by_cached_key(|(state, _)| Reverse(state.worth(prices)));
        positions[width..].sort_by_cached_key(|(state, _)| {
            let mut cost = &state[CASH] + &(&state[GOLD] * &prices.gold);
            cost += &(&state[REAL_ESTATE] * &prices.real_estate);
            if !state[LOAN_LEFT].is_zero() {
                cost += &prices.loan_deposit;
                cost += &(&(&prices.loan_payments - &state[LOAN_LEFT]) * &prices.loan_payment);
            }
            Reverse(cost)
        });
        self.work.spend(4 * positions.len() as u64);
        positions.truncate(2 * width);
    }

    /// Files the moves of a day, and gives the index of the trail's last move.
    fn remember(&mut self, day: u32, trail: Trail) -> Option<usize> {
        let done = Action::ALL.into_iter().zip(trail.today).filter(|(_, count)| !count.is_zero());
        done.fold(trail.last_move, |before, (action, count)| {
            self.moves.push((PlanMove { day, action, count }, before));
            Some(self.moves.len() - 1)
        })
    }

    fn moves_up_to(&self, last: Option<usize>) -> Vec<PlanMove> {
        let indices = std::iter::successors(last, |&index| self.moves[index].1);
        let mut moves: Vec<PlanMove> = indices.map(|index| self.moves[index].0.clone()).collect();
        moves.reverse();
        moves
    }
}

/// Every small count is tried. Of large ones, more near the most, where a little is left to live on.
fn next_count(count: &Amount, most: &Amount) -> Amount {
    let stride = match (most - count).to_i64().zip(most.to_i64()) {
        Some((left, most)) => Amount::new((left / 24).max(most / 2048).max(1)),
        None => Amount::from(most.to_big() / BigInt::from(32)),
    };
    (count + &stride).min(most.clone())
}
