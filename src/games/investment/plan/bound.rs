//! A proof that no plan wins before some day.
//!
//! For every set of holdings, it keeps an amount of cash that no plan with those holdings exceeds.
//! More cash is not always better: relief, a failing loan or a user's event may favour less. So
//! each amount stands for all those below it, and interval arithmetic on the scenario's own events
//! finds the most that any of them can become.

use super::layer::{Layer, after_action, phase_work};
use super::work::WorkLeft;
use crate::base::money::Amount;
use crate::games::investment::action::pay_loan;
use crate::games::investment::event::{Event, Phase};
use crate::games::investment::game::{DaySchedule, rehearse};
use crate::games::investment::state::{CASH, DAY, LOAN_LEFT, State, WORTH};
use crate::games::investment::{Action, Investment};
use crate::sim::game::scalar::ScalarGame;

const ONE: Amount = Amount::new(1);

/// A bound on memory. With more positions than this, the work would run out anyway.
const MOST_POSITIONS: usize = 1 << 19;

/// How much more work a span of positions is than one.
const SPAN_WORK: u64 = 5;

type Positions = Vec<(State, ())>;

/// A number of days, up to `day_limit`, in which the target surely cannot be reached.
pub fn hopeless_days(game: &Investment, day_limit: u32, work: &mut WorkLeft) -> u32 {
    // Unless buying and selling back makes money, a day's moves in any order and number leave no
    // more cash than their net does in the order of `Action::ALL`, which is all that is tried.
    let prices = &game.prices;
    if prices.gold_sale > prices.gold || prices.real_estate_sale > prices.real_estate {
        return 0;
    }
    let mut bound =
        Bound { game, work, day: 0, schedule: DaySchedule::default(), least: Amount::ZERO };
    let mut positions = vec![(game.start(), ())];
    for day in 1..=day_limit {
        positions = bound.play(day, positions);
        if bound.work.is_spent()
            || positions.iter().any(|(state, _)| state[CASH] >= game.goal.target)
        {
            return day - 1;
        }
        positions.retain(|(state, _)| game.check(state).is_none());
        if positions.is_empty() {
            break;
        }
    }
    day_limit
}

struct Bound<'a, 'w> {
    game: &'a Investment,
    work: &'a mut WorkLeft<'w>,
    day: u32,
    schedule: DaySchedule,
    /// No plan has less cash than this.
    least: Amount,
}

impl Bound<'_, '_> {
    fn play(&mut self, day: u32, positions: Positions) -> Positions {
        self.day = day;
        self.game.schedule(day, &mut self.schedule);
        self.work.spend(self.game.events.len() as u64);
        self.least = &self.game.goal.maintaining + &ONE;
        let positions = self.pass(Phase::Morning, positions);
        let mut positions = self.pay_loans(positions);
        // Payments and purchases can take all the cash, but no more.
        self.least = self.least.clone().min(Amount::ZERO);
        let prices = &self.game.prices;
        for action in Action::ALL {
            let counts = positions.iter().map(|(state, _)| action.most(state, prices).to_f64());
            let bars = counts.fold(0.0, f64::max);
            if bars + positions.len() as f64 > MOST_POSITIONS as f64 {
                self.work.spend(u64::MAX);
            }
            let every_count = |count: &Amount, _: &Amount| count + &ONE;
            positions =
                after_action(self.game, positions, action, every_count, |_, _| (), self.work);
        }
        self.pass(Phase::Evening, positions)
    }

    /// A loan is paid from the most cash, or fails with the most that is too little.
    fn pay_loans(&self, positions: Positions) -> Positions {
        let prices = &self.game.prices;
        let mut layer = Layer::default();
        for (state, ()) in positions {
            let may_fail = !state[LOAN_LEFT].is_zero() && state[CASH] >= prices.loan_payment;
            let short = may_fail.then(|| with_cash(&state, &prices.loan_payment - &ONE));
            let short = short.filter(|short| short[CASH] >= self.least);
            for mut state in short.into_iter().chain([state]) {
                rehearse(self.day, |day| pay_loan(&mut state, prices, day));
                layer.offer(state, ());
            }
        }
        layer.positions
    }

    /// Takes every amount of cash up to that of each position through a phase. A span of amounts
    /// is halved until what can come of it is covered, or until it is one amount.
    fn pass(&mut self, phase: Phase, positions: Positions) -> Positions {
        let mut layer = Layer::default();
        let mut least_after: Option<Amount> = None;
        for (state, ()) in positions {
            let work = phase_work(self.game, &self.schedule, phase, &state);
            let most = state[CASH].clone();
            let mut spans = vec![(self.least.clone(), &most - &ONE), (most.clone(), most)];
            while let Some((from, to)) = spans.pop().filter(|_| !self.work.is_spent()) {
                self.work.spend(if from < to { SPAN_WORK * work } else { work });
                let least = if from >= to {
                    self.try_one(phase, with_cash(&state, to), &mut layer)
                } else if let Some(least) = self.covered(phase, &state, [&from, &to], &layer) {
                    Some(least)
                } else {
                    let middle = &from + &Amount::from((&to - &from).to_big() >> 1);
                    spans.extend([(from, middle.clone()), (&middle + &ONE, to)]);
                    None
                };
                least_after = least_after.into_iter().chain(least).min();
            }
        }
        self.least = least_after.unwrap_or_default();
        layer.positions
    }

    /// Plays the phase by the game's own rules, and gives the cash after it. A plan that meets an
    /// error does not win.
    fn try_one(&self, phase: Phase, mut state: State, layer: &mut Layer<()>) -> Option<Amount> {
        rehearse(self.day, |day| self.game.pass(phase, &mut state, &self.schedule, day)).ok()?;
        let cash = state[CASH].clone();
        layer.offer(state, ());
        Some(cash)
    }

    /// The least cash that the phase can leave of `cash`, if `layer` covers all that it can leave.
    fn covered(
        &self,
        phase: Phase,
        state: &State,
        cash: [&Amount; 2],
        layer: &Layer<()>,
    ) -> Option<Amount> {
        let mut ends = cash.map(|cash| with_cash(state, cash.clone()));
        ends.iter_mut().for_each(|end| end[DAY] = Amount::new(self.day.into()));
        for due in self.schedule.due(phase) {
            self.widen(&self.game.events[due.event], due.sure, &mut ends)?;
        }
        ends.iter_mut().for_each(|end| self.game.close(phase, end));
        let [low, high] = ends;
        (low.holdings() == high.holdings() && layer.covers(&high)).then(|| low[CASH].clone())
    }

    /// Moves `ends` so that every position between them is still between them after `event`.
    fn widen(&self, event: &Event, sure: bool, ends: &mut [State; 2]) -> Option<()> {
        if event.reads_worth {
            ends.iter_mut().for_each(|end| end[WORTH] = end.worth(&self.game.prices));
        }
        let [low, high] = ends;
        let when = event.when.as_ref().filter(|_| !sure);
        let holds = when.map_or(Some(true), |when| when.holds_between(&low.0, &high.0));
        if holds == Some(false) {
            return Some(());
        }
        let mut outcomes = Vec::new();
        if let Some(cash) = &event.cash {
            let [least, most] = cash.floor_between(&low.0, &high.0)?;
            outcomes.push((CASH, &low[CASH] + &least, &high[CASH] + &most));
        }
        for effect in &event.effects {
            let [least, most] = effect.formula.floor_between(&low.0, &high.0)?;
            let slot = effect.slot;
            outcomes.push((
                slot,
                effect.outcome(&low[slot], least),
                effect.outcome(&high[slot], most),
            ));
        }
        for (slot, least, most) in outcomes {
            (low[slot], high[slot]) = match holds {
                Some(_) => (least, most),
                None => (least.min(low[slot].clone()), most.max(high[slot].clone())),
            };
        }
        Some(())
    }
}

fn with_cash(state: &State, cash: Amount) -> State {
    let mut state = state.clone();
    state[CASH] = cash;
    state
}
