//! The game as a whole: its names, and the course of a day.

use super::action::{Action, FLOWS, pay_loan};
use super::defaults::fill_in;
use super::event::{Due, Event, Phase};
use super::read::{self, EventNames};
use super::state::{BOUGHT, CASH, DAY, HOLDINGS, RATES, State};
use super::terms::{Balances, Prices};
use crate::base::error::Result;
use crate::base::luck::Key;
use crate::base::money::{Amount, Currency};
use crate::formats::document::Node;
use crate::sim::game::scalar::{MakeBatch, Notes, RunDay, ScalarBatch, ScalarGame};
use crate::sim::game::{
    self, BatchConfig, BatchState, Dynamics, End, Field, Game, Kind, Reading, Role, Schema,
    TraceColumn, View,
};

const DEFAULT_DAYS: u32 = 1000;

pub struct Investment {
    pub goal: Balances,
    pub prices: Prices,
    pub(super) events: Vec<Event>,
    /// The position on day 0, which also has the rates that every day starts with.
    opening: State,
    schema: Schema,
    resolved: Node,
}

/// The events that may happen in each phase of one day.
#[derive(Default)]
pub struct DaySchedule([Vec<Due>; 2]);

impl DaySchedule {
    pub(super) fn due(&self, phase: Phase) -> &[Due] {
        &self.0[phase as usize]
    }
}

impl Investment {
    pub fn read(rules: &Node) -> Result<Self> {
        let mut rules = rules.clone();
        rules.allow_keys(&[
            "start",
            "maintaining",
            "target",
            "ranges",
            "prices",
            "rates",
            "events",
        ])?;
        fill_in(&mut rules)?;
        let (goal, prices) = (Balances::read(&rules)?, Prices::read(&rules)?);
        let names = EventNames::read(&rules, &goal)?;
        let events = read::events(&rules, &names)?;
        let mut opening = State([vec![Amount::ZERO; RATES], names.rates].concat().into());
        opening[CASH] = goal.start.clone();
        let amounts = goal.by_key().map(|(key, value)| Node::of_money(key, value, Currency::Units));
        let tables = ["ranges", "prices", "rates", "events"].map(|key| rules.get(key).cloned());
        let resolved = Node::of_table("rules", amounts.map(Some).into_iter().chain(tables));
        Ok(Self { schema: schema(&goal, &events), goal, prices, events, opening, resolved })
    }

    /// Why the run in lane 0 may not do `action` `count` times over now, if it may not.
    pub fn refusal(&self, view: &dyn View, action: Action, count: &Amount) -> Option<String> {
        let state = State::seen(view, 0);
        let allowed = *count <= action.most(&state, &self.prices);
        (!allowed).then(|| action.refusal(count, &state, &self.prices))
    }

    /// The events of one phase, in order.
    pub(super) fn pass(
        &self,
        phase: Phase,
        state: &mut State,
        schedule: &DaySchedule,
        day: &mut RunDay,
    ) -> Result<()> {
        state[DAY] = Amount::new(day.number().into());
        for due in schedule.due(phase) {
            let event = &self.events[due.event];
            if event.is_drawn(day) {
                event.happen(due.sure, state, &self.prices, day)?;
            }
        }
        self.close(phase, state);
        Ok(())
    }

    /// After the evening, forgets what held for the day only.
    #[inline]
    pub(super) fn close(&self, phase: Phase, state: &mut State) {
        if phase == Phase::Evening {
            for (slot, usual) in state.0[BOUGHT..].iter_mut().zip(&self.opening.0[BOUGHT..]) {
                if slot != usual {
                    *slot = usual.clone();
                }
            }
        }
    }
}

/// Plays a part of day `number` with nobody watching.
pub fn rehearse<T>(number: u32, part: impl FnOnce(&mut RunDay) -> T) -> T {
    part(&mut RunDay::rehearsal(number, &mut Notes::default()))
}

fn schema(goal: &Balances, events: &[Event]) -> Schema {
    let (currency, target) = (Currency::Units, Some(&goal.target));
    let mut fields = Schema::common_fields(currency, &goal.start, target);
    fields.push(Field::limit("maintaining", Some(&goal.maintaining), currency));
    fields
        .extend(HOLDINGS.map(|(name, slot)| Field::new(name, Kind::Count, Reading::Column(slot))));
    let action = |action: Action| game::Action {
        takes_max: action == Action::BuyGold,
        ..game::Action::new(action.name(), Kind::Count)
    };
    let holdings = HOLDINGS.map(|(name, _)| TraceColumn::new(name, Kind::Count, Role::Position));
    let flows = FLOWS.map(|name| {
        TraceColumn::money(name, if name.starts_with("sell") { Role::Flow } else { Role::Purchase })
    });
    let events = events.iter().map(|event| TraceColumn::money(&event.column, Role::Flow));
    Schema {
        game: "investment".into(),
        currency,
        start: goal.start.clone(),
        target: target.cloned(),
        fields,
        actions: Action::ALL.map(action).into(),
        choices: None,
        columns: TraceColumn::ledger(holdings.into_iter().chain(flows).chain(events)),
        figures: Vec::new(),
        lists: Vec::new(),
        turn: None,
        assets: Vec::new(),
        tickers: Vec::new(),
    }
}

impl ScalarGame for Investment {
    type State = State;
    type DaySchedule = DaySchedule;

    fn luck(&self, seed: u64) -> Vec<Key> {
        let lucky = self.events.iter().filter(|event| event.chance.is_some());
        lucky.map(|event| Key::of_event(seed, &event.column)).collect()
    }

    fn start(&self) -> State {
        self.opening.clone()
    }

    #[inline]
    fn cash(&self, state: &State) -> Amount {
        state[CASH].clone()
    }

    #[inline]
    fn worth(&self, state: &State) -> Amount {
        state.worth(&self.prices)
    }

    #[inline]
    fn column(&self, state: &State, column: usize) -> Amount {
        state[column].clone()
    }

    #[inline]
    fn check(&self, state: &State) -> Option<End> {
        if state[CASH] <= self.goal.maintaining {
            return Some(End::Ruin);
        }
        (state[CASH] >= self.goal.target).then_some(End::Target)
    }

    fn schedule(&self, number: u32, schedule: &mut DaySchedule) {
        let mut calendar = [Amount::ZERO; DAY + 1];
        calendar[DAY] = Amount::new(number.into());
        schedule.0.iter_mut().for_each(Vec::clear);
        for (index, event) in self.events.iter().enumerate() {
            schedule.0[event.phase as usize].extend(event.due(index, number, &calendar));
        }
    }

    #[inline]
    fn morning(&self, state: &mut State, schedule: &DaySchedule, day: &mut RunDay) -> Result<()> {
        self.pass(Phase::Morning, state, schedule, day)?;
        pay_loan(state, &self.prices, day);
        Ok(())
    }

    fn amount(&self, state: &State, action: usize, ordered: f64) -> Amount {
        Action::ALL[action].count(ordered, state, &self.prices)
    }

    fn act(&self, state: &mut State, action: usize, count: &Amount, day: &mut RunDay) {
        Action::ALL[action].carry_out(count, state, &self.prices, day);
    }

    #[inline]
    fn evening(&self, state: &mut State, schedule: &DaySchedule, day: &mut RunDay) -> Result<()> {
        self.pass(Phase::Evening, state, schedule, day)
    }
}

impl MakeBatch for Investment {
    fn batch(&self, config: &BatchConfig) -> Box<dyn BatchState + '_> {
        Box::new(ScalarBatch::new(self, self.schema(), config))
    }

    fn movable_batch(&self, config: &BatchConfig) -> Option<Box<dyn BatchState + Send + '_>> {
        Some(Box::new(ScalarBatch::new(self, self.schema(), config)))
    }
}

impl Game for Investment {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_luck(&self) -> bool {
        self.events.iter().any(|event| event.chance.is_some())
    }

    fn ignores_orders(&self) -> bool {
        true
    }

    fn day_limit(&self, asked: Option<u32>) -> u32 {
        asked.unwrap_or(DEFAULT_DAYS)
    }

    fn dynamics(&self, _day_limit: u32) -> Dynamics<'_> {
        Dynamics::Scalar(self)
    }

    fn resolved(&self) -> Node {
        self.resolved.clone()
    }
}
