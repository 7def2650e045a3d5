//! A person among a scenario's strategies: at the keyboard, or as the moves that they once made.

use std::sync::Arc;

use super::entry::{Contest, Entry};
use super::{Draft, Scenario};
use crate::document::{File, Node, Value};
use crate::engine::Entrant;
use crate::error::{Error, Result};
use crate::limits;
use crate::person::moves;
use crate::strategy::Spec;

impl Contest<'_> {
    /// Enters a file of moves, or a person, who needs the moves just `played`.
    pub fn enter_person(&self, spec: Spec, played: Option<&File>) -> Result<(Entry, Entrant)> {
        let refusal = |problem: &str, remedy| Error::input(problem).at(&spec.place).help(remedy);
        let Some(host) = self.game.host else {
            return Err(refusal("a person cannot play this game", "name a bot"));
        };
        if !spec.arguments.is_empty() {
            return Err(refusal("a person takes no parameters", "remove all from the colon on"));
        }
        let file = match played {
            _ if !spec.is_person() => spec.folder.read(&spec.name, moves::MOST_BYTES),
            Some(file) => Ok(file.clone()),
            None => Err(refusal(
                "a person cannot play here",
                "play with `wagerlab run SCENARIO -s human --out DIR`, without --precision or \
                 --shard; then `wagerlab replay DIR` tells your game",
            )),
        };
        let file = file.map_err(|error| error.at(&spec.place))?;
        let entrant = Entrant {
            label: spec.label.clone(),
            strategy: Arc::new(moves::strategy(&file, self.rules, host.in_steps)?),
            day_limit: self.rules.day_limit(self.days.or(Some(limits::DAYS))),
        };
        Ok((Entry { spec, file: Some(file) }, entrant))
    }
}

/// Whether `spec` is a person, now or in a saved game.
pub fn is_or_was(spec: &Spec) -> bool {
    spec.is_person() || moves::is_file(&spec.name)
}

/// Refuses `spec` if it is a person and so is one of the `earlier` ones.
pub fn check_is_first(spec: &Spec, earlier: &[Spec]) -> Result<()> {
    if spec.is_person() && earlier.iter().any(Spec::is_person) {
        let error = Error::input("only one person can play at a time").at(&spec.place);
        return Err(error.help("let each play in turn, with the same --seed"));
    }
    Ok(())
}

impl Draft {
    /// Lets each strategy that was typed as a label of the scenario stand for the scenario's own.
    pub fn follow_labels(&mut self) -> Result<()> {
        let Some(list) = self.root.get("strategies") else { return Ok(()) };
        let follow = |typed: &Node| {
            let is_meant = |own: &&Node| {
                Spec::read(own).is_ok_and(|own| typed.text().is_ok_and(|typed| typed == own.label))
            };
            self.replaced.iter().find(is_meant).unwrap_or(typed).clone()
        };
        let value = Value::List(list.items()?.iter().map(follow).collect());
        self.root.insert(Node { value, ..list.clone() })
    }

    /// The scenario with its own bots as the strategies, or failing those the game's usual ones.
    pub fn resolve_bots(&self) -> Result<Scenario> {
        let with = |bots: Vec<Node>| {
            let mut draft = self.clone();
            draft.root.insert(Node::of_list("strategies", bots))?;
            draft.resolve()
        };
        let is_bot = |own: &&Node| Spec::read(own).is_ok_and(|spec| !is_or_was(&spec));
        with(self.replaced.iter().filter(is_bot).cloned().collect()).or_else(|_| with(Vec::new()))
    }
}

impl Scenario {
    /// The day limit, unless a person plays without one.
    pub(super) fn common_day_limit(&self) -> Option<u32> {
        let limit = self.rules.day_limit(self.days);
        self.entrants.iter().all(|entrant| entrant.day_limit == limit).then_some(limit)
    }
}
