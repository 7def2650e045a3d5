//! A person among a scenario's strategies: at the keyboard, or as the moves that they once made.

use std::sync::Arc;

use super::entry::{Contest, Entry};
use super::{Draft, Scenario};
use crate::document::{File, Node};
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
    /// Like [`Self::set_strategies`], but a label stands for the scenario's strategy of that name.
    pub fn choose_strategies(&mut self, typed: &[String]) -> Result<()> {
        let own = self.root.read("strategies", Node::items)?.unwrap_or_default().to_vec();
        self.set_strategies(typed)?;
        let chosen = self.root.require("strategies", "[]")?;
        let pick = |(typed, spec): (&String, &Node)| {
            let has_label = |item: &&Node| Spec::read(item).is_ok_and(|it| it.label == *typed);
            own.iter().find(has_label).unwrap_or(spec).clone()
        };
        let picked = Node::of_list("strategies", typed.iter().zip(chosen.items()?).map(pick));
        self.root.insert(Node { place: chosen.place.clone(), ..picked })
    }

    /// Replaces the strategies with the bots that `other` lists.
    pub fn take_bots_of(&mut self, other: &Self) -> Result<()> {
        let listed = other.root.read("strategies", Node::items)?.unwrap_or_default();
        let bots = listed.iter().filter(|item| Spec::read(item).is_ok_and(|it| !is_or_was(&it)));
        self.root.insert(Node::of_list("strategies", bots.cloned()))
    }
}

impl Scenario {
    /// The day limit, unless a person plays without one.
    pub(super) fn common_day_limit(&self) -> Option<u32> {
        let limit = self.rules.day_limit(self.days);
        self.entrants.iter().all(|entrant| entrant.day_limit == limit).then_some(limit)
    }
}
