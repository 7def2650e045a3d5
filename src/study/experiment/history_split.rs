//! A history in two parts: one to search, and a later one to re-test on.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::money::whole;
use crate::formats::document::Node;
use crate::sim::game::Game;
use crate::sim::strategy::Spec;
use crate::study::scenario::{Draft, Scenario};

/// The share of a history's rows that a search may see, in percent.
const SEARCHED_PERCENT: u64 = 70;

/// What is played of a game that follows a history.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HistoryPart {
    Whole,
    Searched,
    HeldOut,
}

/// Like [`Draft::resolve_with`], for that `part` of the days.
pub fn resolve(
    mut draft: Draft,
    game: Arc<dyn Game>,
    specs: Vec<Spec>,
    part: HistoryPart,
) -> Result<Scenario> {
    if part == HistoryPart::Whole || !game.follows_history() {
        return draft.resolve_with(game, specs);
    }
    let asked = draft.resolve_with(game.clone(), Vec::new())?.days;
    let rows = u64::from(game.day_limit(asked)) + 1;
    let searched = rows * SEARCHED_PERCENT / 100;
    if searched < 2 || rows - searched < 2 {
        return Err(Error::input(format!(
            "{rows} rows of history are too few to search and re-test"
        ))
        .help("give at least 4, and far more for an answer that means something"));
    }
    let (game, rows) = match part {
        HistoryPart::HeldOut => {
            let later = game.rows().map(|all| all.span(searched as u32..all.count));
            (later.and_then(|later| game.with_rows(later)).unwrap_or(game), rows - searched)
        }
        _ => (game, searched),
    };
    draft.root.insert(Node::of_number("days", &whole(rows - 1)))?;
    draft.resolve_with(game, specs)
}
