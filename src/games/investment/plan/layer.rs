//! The positions of one moment of one day: for each set of holdings, the one with the most cash.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::work::WorkLeft;
use crate::base::money::Amount;
use crate::games::investment::event::Phase;
use crate::games::investment::game::{DaySchedule, rehearse};
use crate::games::investment::state::{CASH, GOLD, State};
use crate::games::investment::{Action, Investment};
use crate::sim::game::scalar::ScalarGame;

/// The work of copying and filing a position.
const FILING_WORK: u64 = 8;

/// Positions in the order of their first arrival, each with a `Trail` that says how it came about.
pub struct Layer<Trail> {
    pub positions: Vec<(State, Trail)>,
    by_holdings: FxHashMap<Box<[Amount]>, usize>,
}

impl<Trail> Default for Layer<Trail> {
    fn default() -> Self {
        Self { positions: Vec::new(), by_holdings: FxHashMap::default() }
    }
}

impl<Trail> Layer<Trail> {
    /// Whether a position with the same holdings has as much cash.
    pub fn covers(&self, state: &State) -> bool {
        let rival = self.by_holdings.get(state.holdings());
        rival.is_some_and(|&index| self.positions[index].0[CASH] >= state[CASH])
    }

    /// Keeps a position unless it is covered, and says whether it did.
    pub fn offer(&mut self, state: State, trail: Trail) -> bool {
        match self.by_holdings.get(state.holdings()) {
            Some(&index) if self.positions[index].0[CASH] >= state[CASH] => return false,
            Some(&index) => self.positions[index] = (state, trail),
            None => {
                self.by_holdings.insert(state.holdings().into(), self.positions.len());
                self.positions.push((state, trail));
            }
        }
        true
    }
}

/// What can follow from `positions` by doing `action` or leaving it. `next_count` gives the count
/// to try after one, up to the most that is allowed, and `extend` the trail that it leaves.
pub fn after_action<Trail: Clone>(
    game: &Investment,
    mut positions: Vec<(State, Trail)>,
    action: Action,
    next_count: impl Fn(&Amount, &Amount) -> Amount,
    extend: impl Fn(&Trail, &Amount) -> Trail,
    work: &mut WorkLeft,
) -> Vec<(State, Trail)> {
    // Each further bar changes the cash by the same price. So once a position is covered by one
    // whose trades were all tried, so are its own, and starting with the richest leaves few.
    let is_gold = matches!(action, Action::SellGold | Action::BuyGold);
    if is_gold {
        let price = action.price(&game.prices);
        positions.sort_by_cached_key(|(state, _)| Reverse(&state[CASH] + &(&state[GOLD] * price)));
    }
    let mut layer = Layer::default();
    for (state, trail) in positions {
        let most = action.most(&state, &game.prices);
        let mut count = Amount::ZERO;
        let mut is_new = layer.offer(state.clone(), trail.clone());
        work.spend(FILING_WORK);
        while count < most && (is_new || !is_gold) && !work.is_spent() {
            count = next_count(&count, &most);
            let ordered = action.count(count.to_f64(), &state, &game.prices);
            let mut after = state.clone();
            rehearse(0, |day| game.act(&mut after, action as usize, &ordered, day));
            is_new = layer.offer(after, extend(&trail, &ordered));
            work.spend(FILING_WORK * size(&state));
        }
    }
    layer.positions
}

/// The work of taking a position through one phase of the day.
pub fn phase_work(game: &Investment, schedule: &DaySchedule, phase: Phase, state: &State) -> u64 {
    let events: u64 = schedule.due(phase).iter().map(|due| game.events[due.event].terms).sum();
    FILING_WORK + events / 5 * size(state) * size(state)
}

/// 1 for a position whose arithmetic fits machine integers, and more as it grows past them.
fn size(state: &State) -> u64 {
    match state[CASH].to_i64() {
        Some(cash) if cash.unsigned_abs() < 1 << 40 => 1,
        _ => 6 + state[CASH].to_big().bits() / 24,
    }
}
