//! What a rule may order, and the mistakes in that.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::formats::document::Node;
use crate::sim::formula::Number;
use crate::sim::game::{Action, Fault, Kind, Schema};
use crate::sim::kernel::{Builder, Id, Mask};
use crate::sim::strategy::Params;

pub fn check_keys(rule: &Node, Schema { actions, choices, assets, .. }: &Schema) -> Result<()> {
    let choice = choices.iter().map(|choices| &choices.name);
    let own = actions.iter().map(|action| &action.name).chain(choice);
    let each = assets.first().map(|_| Params::EACH);
    let keys = own.chain(assets).map(String::as_str).chain(each).chain(["when", "quit", "set"]);
    let keys = Vec::from_iter(keys);
    rule.allow_keys(&keys).map_err(|error| {
        let lacks_asset = |name: &&String| {
            name.split_once('.').is_some_and(|(_, action)| rule.get(action).is_some())
        };
        match actions.iter().map(|action| &action.name).find(lacks_asset) {
            Some(name) => error.help(format!("say of which asset, as in `{name}`")),
            None => error,
        }
    })
}

/// What the game gets. A count is rounded down, so it must not fall just short. Money is handed over
/// as a program would work it out, so that the same system plays alike in every language.
pub fn handed_over(amount: Number, action: &Action) -> Id {
    if action.kind == Kind::Money { amount.float } else { amount.nearest }
}

pub fn illegal_amount(
    g: &Builder,
    is_chosen: Mask,
    value: Id,
    action: &Action,
    source: &Node,
) -> Fault {
    let (low, high) = (action.allowed.low, action.allowed.high);
    let is_illegal = match action.allowed.has_nan {
        true => g.or(g.less(value, low), g.less(high, value)),
        false => g.not(g.and(g.at_most(low, value), g.at_most(value, high))),
    };
    let (name, place) = (source.key.clone(), source.place.clone());
    let if_negative =
        action.if_negative.unwrap_or("keep it from falling below zero with max(0, …)");
    let error = move |amount: f64, run, day| {
        let (what, remedy) = match amount {
            _ if amount.is_nan() => (
                "not a number".into(),
                "a window is NaN until it is full, and so is 0 / 0: rule that out with `when`",
            ),
            _ if amount.is_infinite() => (
                "infinite".into(),
                "a `target` or `max_stake` that is not set is infinite, and so is x / 0: bound it with min(…)",
            ),
            _ => (format!("negative ({amount})"), if_negative),
        };
        Error::failure(format!("`{name}` is {what} on day {day} of run {run}"))
            .at(&place)
            .help(remedy)
    };
    Fault { when: g.and(is_chosen, is_illegal), value, error: Arc::new(error) }
}
