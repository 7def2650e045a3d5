//! `optimal` among a scenario's strategies.

use std::sync::Arc;

use super::{Draft, Entry, Scenario};
use crate::document::Node;
use crate::engine::Entrant;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::games::{GameKind, Optimal};
use crate::strategy::{Solution, Spec};

pub fn is_named(spec: &Spec) -> bool {
    spec.name.eq_ignore_ascii_case(Optimal::NAME)
}

/// Checks `spec`, and leaves the solving until the whole scenario has been checked.
pub fn entrant(
    game: &GameKind,
    rules: &Arc<dyn Rules>,
    day_limit: u32,
    spec: &Spec,
) -> Result<Entrant> {
    let optimal = Optimal::new(game, rules, day_limit).map_err(|error| error.at(&spec.place))?;
    if !spec.arguments.is_empty() {
        let error = Error::input("`optimal` takes no parameters").at(&spec.place);
        return Err(error.help("it makes every choice itself; write just `optimal`"));
    }
    Ok(Entrant { label: spec.label.clone(), strategy: Arc::new(optimal), day_limit })
}

/// Lets `optimal` under several labels have one solution.
pub fn share(entries: &[Entry], entrants: &mut [Entrant]) {
    let mut named = entrants.iter_mut().zip(entries).filter(|(_, entry)| is_named(&entry.spec));
    if let Some((first, _)) = named.next() {
        named.for_each(|(later, _)| later.strategy = first.strategy.clone());
    }
}

impl Draft {
    /// The scenario with `optimal` in place of its own strategies.
    pub fn resolve_for_solver(mut self) -> Result<Scenario> {
        self.root
            .insert(Node::of_list("strategies", [Node::of_text("strategies", Optimal::NAME)]))?;
        self.resolve()
    }
}

impl Scenario {
    /// What `optimal` plays, if it takes part and has been prepared.
    pub fn solution(&self) -> Option<&dyn Solution> {
        self.entrants.iter().find_map(|entrant| entrant.strategy.solution())
    }
}
