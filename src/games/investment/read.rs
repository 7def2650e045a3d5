//! Reading the rates and the events of rules that have been filled in.

use super::action::FLOWS;
use super::defaults;
use super::event::{Chance, Effect, Event, HOLDING_KEYS, Phase};
use super::state::{CASH, DAY, HOLDINGS, RATES, WORTH};
use super::terms::{self, Balances};
use crate::base::error::{Error, Result};
use crate::base::money::Amount;
use crate::base::{limits, luck};
use crate::formats::document::Node;
use crate::formats::expr;
use crate::formats::expr::exact::{Formula, Meaning};
use crate::games::common::COLUMNS;

const KEYS: [&str; 10] =
    ["name", "phase", "enabled", "every", "when", "chance", "cash", "real_estate", "gold", "set"];

const RESERVED_WORDS: [&str; 5] = ["and", "or", "not", "true", "false"];

/// The names that events can read.
pub struct EventNames {
    known: Vec<(String, Meaning)>,
    /// What each rate is at the start of a day.
    pub rates: Vec<Amount>,
}

impl EventNames {
    pub fn read(rules: &Node, goal: &Balances) -> Result<Self> {
        let slots = [("cash", CASH), ("worth", WORTH), ("day", DAY)].into_iter().chain(HOLDINGS);
        let slots = slots.map(|(name, slot)| (name.to_owned(), Meaning::Slot(slot)));
        let constants =
            goal.by_key().map(|(key, amount)| (key.to_owned(), Meaning::Constant(amount.clone())));
        let mut names = Self { known: slots.chain(constants).collect(), rates: Vec::new() };
        for rate in rules.require("rates", "{}")?.entries()? {
            names.check_new(rate)?;
            names.known.push((rate.key.clone(), Meaning::Slot(RATES + names.rates.len())));
            names.rates.push(terms::amount(rate)?);
        }
        Ok(names)
    }

    fn check_new(&self, rate: &Node) -> Result<()> {
        let name = rate.key.as_str();
        let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_taken = self.known.iter().any(|(known, _)| known == name)
            || RESERVED_WORDS.iter().any(|word| word.eq_ignore_ascii_case(name));
        if is_word && !is_taken {
            return Ok(());
        }
        Err(Error::input(format!("`{name}` cannot be the name of a rate"))
            .at(&rate.key_place)
            .help("use a new name of letters, digits and _, such as wage_per_day"))
    }

    fn formula(&self, node: &Node) -> Result<Formula> {
        Formula::new(&expr::parse(node)?, &self.known)
    }

    fn effect(&self, node: &Node, slot: usize) -> Result<Effect> {
        Ok(Effect { name: node.key.clone(), slot, formula: self.formula(node)? })
    }

    fn effects(&self, event: &Node) -> Result<Vec<Effect>> {
        let mut effects = Vec::new();
        for (key, slot) in HOLDING_KEYS {
            effects.extend(event.read(key, |node| self.effect(node, slot))?);
        }
        let rates = self.known[self.known.len() - self.rates.len()..].iter().map(|(name, _)| name);
        for node in event.read("set", Node::entries)?.unwrap_or_default() {
            let index = rates.clone().position(|name| *name == node.key).ok_or_else(|| {
                Error::unknown("rate", &node.key, rates.clone()).at(&node.key_place)
            })?;
            effects.push(self.effect(node, RATES + index)?);
        }
        Ok(effects)
    }
}

/// The events in the order in which they happen.
pub fn events(rules: &Node, names: &EventNames) -> Result<Vec<Event>> {
    let nodes = rules.require("events", "[]")?.items()?;
    let mut events = nodes.iter().map(|node| event(node, names)).collect::<Result<Vec<_>>>()?;
    events.sort_by_key(|event| event.phase);
    for (index, event) in events.iter_mut().enumerate() {
        event.flow = FLOWS.len() + index;
    }
    for (source, chance) in events.iter_mut().filter_map(|event| event.chance.as_mut()).enumerate()
    {
        chance.source = source;
    }
    Ok(events)
}

fn event(node: &Node, names: &EventNames) -> Result<Event> {
    node.allow_keys(&KEYS)?;
    let threshold = node.read("chance", Node::share)?.map(|chance| luck::threshold(&chance));
    let enabled = node.read("enabled", Node::flag)?.unwrap_or(true) && threshold != Some(0);
    let is_uncertain = |threshold: &u64| enabled && *threshold <= u32::MAX.into();
    let when = node.read("when", |node| names.formula(node))?;
    let cash = node.read("cash", |node| names.formula(node))?;
    let effects = names.effects(node)?;
    let formulas = when.iter().chain(&cash).chain(effects.iter().map(|effect| &effect.formula));
    Ok(Event {
        name: defaults::name(node)?.text()?.to_owned(),
        column: column(node)?,
        flow: 0,
        phase: phase(node.require("phase", "\"evening\"")?)?,
        enabled,
        every: node.read("every", |node| node.count(1, limits::DAYS.into()))?.unwrap_or(1) as u32,
        chance: threshold.filter(is_uncertain).map(|threshold| Chance { source: 0, threshold }),
        by_calendar: when.as_ref().is_some_and(|when| !when.reads(&|slot| slot != DAY)),
        reads_worth: formulas.clone().any(|formula| formula.reads(&|slot| slot == WORTH)),
        terms: formulas.map(Formula::terms).sum(),
        when,
        cash,
        effects,
    })
}

fn column(event: &Node) -> Result<String> {
    let (name, column) = (defaults::name(event)?, defaults::column(event)?);
    let mut taken = COLUMNS.into_iter().chain(HOLDINGS.map(|(name, _)| name)).chain(FLOWS);
    let problem = if column.is_empty() {
        "has no letter or digit".to_owned()
    } else if taken.any(|taken| taken == column) {
        format!("would give the trace a second column `{column}`")
    } else {
        return Ok(column);
    };
    Err(name.error(problem).help("give the event another name, such as \"Tax audit\""))
}

fn phase(node: &Node) -> Result<Phase> {
    match node.text()?.trim().to_lowercase().as_str() {
        "morning" => Ok(Phase::Morning),
        "evening" => Ok(Phase::Evening),
        other => Err(Error::unknown("phase", other, ["morning", "evening"]).at(&node.place)),
    }
}
