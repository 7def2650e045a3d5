//! A history in two parts: one to search, and a later one to re-test on.

use std::sync::Arc;

use crate::document::Node;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::money::whole;
use crate::scenario::{Draft, Scenario};
use crate::strategy::Spec;

/// The share of a history's rows that a search may see, in percent.
const SEARCHED_PERCENT: u64 = 70;

/// What is played of a game that follows a history.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    Searched,
    HeldOut,
}

/// Like [`Draft::resolve_with`], for that `part` of the days.
pub fn resolve(
    mut draft: Draft,
    rules: Arc<dyn Rules>,
    specs: Vec<Spec>,
    part: Part,
) -> Result<Scenario> {
    if part == Part::Whole || !rules.follows_history() {
        return draft.resolve_with(rules, specs);
    }
    let asked = draft.resolve_with(rules.clone(), Vec::new())?.days;
    let rows = u64::from(rules.day_limit(asked)) + 1;
    let searched = rows * SEARCHED_PERCENT / 100;
    if searched < 2 || rows - searched < 2 {
        return Err(Error::input(format!(
            "{rows} rows of history are too few to search and re-test"
        ))
        .help("give at least 4, and far more for an answer that means something"));
    }
    let (rules, rows) = match part {
        Part::HeldOut => (rules.skipping(searched as u32).unwrap_or(rules), rows - searched),
        _ => (rules, searched),
    };
    draft.root.insert(Node::of_number("days", &whole(rows - 1)))?;
    draft.resolve_with(rules, specs)
}
