//! An event: when it happens, and what it does.

use super::state::{CASH, DAY, GOLD, RATES, REAL_ESTATE, State, WORTH};
use super::terms::{MOST_DIGITS, Prices, is_too_large};
use crate::base::error::{Error, Result};
use crate::base::money::Amount;
use crate::base::text::grouped;
use crate::formats::expr::exact::Formula;
use crate::sim::game::scalar::RunDay;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Morning,
    Evening,
}

pub struct Event {
    pub name: String,
    pub column: String,
    /// Its number among the flows of the trace.
    pub flow: usize,
    pub phase: Phase,
    pub enabled: bool,
    pub every: u32,
    pub when: Option<Formula>,
    /// Whether `when` reads nothing but the day, and so is the same for all runs.
    pub by_calendar: bool,
    pub chance: Option<Chance>,
    pub cash: Option<Formula>,
    /// What it does to the holdings and the rates.
    pub effects: Vec<Effect>,
    pub reads_worth: bool,
    /// The size of its formulas, as a measure of the work that it takes.
    pub terms: u64,
}

pub struct Chance {
    /// Its number among the game's sources of luck.
    pub source: usize,
    pub threshold: u64,
}

pub struct Effect {
    pub name: String,
    pub slot: usize,
    pub formula: Formula,
}

impl Effect {
    /// What the slot holds afterwards: a rate is set, and a holding is added to.
    pub fn outcome(&self, before: &Amount, value: Amount) -> Amount {
        if self.slot >= RATES { value } else { (before + &value).max(Amount::ZERO) }
    }

    fn story(&self, before: &Amount, after: &Amount) -> String {
        let name = self.name.replace('_', " ");
        let until = if self.slot >= RATES { " today" } else { "" };
        format!("{name} from {} to {}{until}", grouped(before), grouped(after))
    }
}

/// The keys of an event that change a holding.
pub const HOLDING_KEYS: [(&str, usize); 2] = [("real_estate", REAL_ESTATE), ("gold", GOLD)];

/// An event that may happen today.
#[derive(Clone, Copy)]
pub struct Due {
    pub event: usize,
    /// Whether its `when` is already known to hold for every run.
    pub sure: bool,
}

impl Event {
    /// This event, which is number `index`, if it may happen on the day of `calendar`.
    pub fn due(&self, index: usize, day: u32, calendar: &[Amount; DAY + 1]) -> Option<Due> {
        if !self.enabled || !day.is_multiple_of(self.every) {
            return None;
        }
        let holds = match &self.when {
            None => Some(true),
            // One that fails is left for a run to meet, so that the error can name it.
            Some(when) if self.by_calendar => when.holds(calendar).ok(),
            Some(_) => None,
        };
        (holds != Some(false)).then_some(Due { event: index, sure: holds.is_some() })
    }

    /// Whether its chance comes up today.
    #[inline(always)]
    pub fn is_drawn(&self, day: &mut RunDay) -> bool {
        self.chance
            .as_ref()
            .is_none_or(|chance| u64::from(day.word(chance.source)) < chance.threshold)
    }

    /// Lets it happen if its condition says so, whatever its chance.
    #[inline(always)]
    pub fn happen(
        &self,
        sure: bool,
        state: &mut State,
        prices: &Prices,
        day: &mut RunDay,
    ) -> Result<()> {
        if self.reads_worth {
            state[WORTH] = state.worth(prices);
        }
        if !sure
            && let Some(when) = &self.when
            && !when.holds(&state.0)?
        {
            return Ok(());
        }
        let change = match &self.cash {
            Some(cash) => cash.floor(&state.0)?,
            None => Amount::ZERO,
        };
        if !self.effects.is_empty() {
            return self.change_all(&change, state, day);
        }
        if !change.is_zero() {
            self.change_cash(&change, state)?;
            day.record(self.flow, &change, &state[CASH], || self.name.clone());
        }
        Ok(())
    }

    #[inline(always)]
    fn change_cash(&self, change: &Amount, state: &mut State) -> Result<()> {
        state[CASH] += change;
        match &self.cash {
            Some(formula) => within_limit("cash", &state[CASH], formula),
            None => Ok(()),
        }
    }

    /// Every effect reads the values from before the event.
    #[inline(never)]
    fn change_all(&self, cash_change: &Amount, state: &mut State, day: &mut RunDay) -> Result<()> {
        let mut changes = Vec::new();
        for effect in &self.effects {
            let before = &state[effect.slot];
            let after = effect.outcome(before, effect.formula.floor(&state.0)?);
            within_limit(&effect.name, &after, &effect.formula)?;
            if after != *before {
                changes.push((effect, after));
            }
        }
        for (effect, value) in &mut changes {
            std::mem::swap(&mut state[effect.slot], value);
        }
        self.change_cash(cash_change, state)?;
        if !changes.is_empty() || !cash_change.is_zero() {
            day.record(self.flow, cash_change, &state[CASH], || self.story(&changes, state));
        }
        Ok(())
    }

    fn story(&self, before: &[(&Effect, Amount)], state: &State) -> String {
        let told = before.iter().map(|(effect, before)| effect.story(before, &state[effect.slot]));
        match told.collect::<Vec<_>>().join("; ") {
            changes if changes.is_empty() => self.name.clone(),
            changes => format!("{} ({changes})", self.name),
        }
    }
}

#[inline(always)]
fn within_limit(name: &str, amount: &Amount, cause: &Formula) -> Result<()> {
    #[cold]
    fn error(name: &str, cause: &Formula) -> Error {
        Error::input(format!("this takes `{name}` past the limit of 10^{MOST_DIGITS}"))
            .at(cause.place())
            .help("make the effect smaller, or cap it with min()")
    }
    if is_too_large(amount) { Err(error(name, cause)) } else { Ok(()) }
}
