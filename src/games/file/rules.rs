//! The numbers of a game file, as a scenario has left them.

use super::syntax::{self, GameFile};
use crate::base::error::Result;
use crate::base::money::Fraction;
use crate::formats::document::Node;
use crate::games::risk::Limits;

/// The value of a key that the game file gives and a scenario takes away.
const NONE: &str = "none";

pub struct Rules {
    /// Without bets, only the start and the target count.
    pub limits: Limits,
    /// The file's own, in its order.
    pub constants: Vec<(String, Fraction)>,
    /// The entries that mean the same in every game, and are read elsewhere.
    passed_on: Vec<Node>,
}

impl GameFile {
    /// Puts the file's `[rules]` beneath a scenario's.
    pub fn fill_in(&self, rules: &mut Node) -> Result<()> {
        for default in &self.rules {
            rules.get_or_insert(default.clone())?;
        }
        let is_taken_away = |entry: &Node| {
            entry.text().is_ok_and(|text| text == NONE)
                && self.rules.iter().any(|default| default.key == entry.key)
        };
        rules.entries_mut()?.retain(|entry| !is_taken_away(entry));
        Ok(())
    }

    /// Marks what resolved `rules` have taken away, so that [`Self::fill_in`] leaves it out again.
    pub fn mark_absent(&self, rules: &mut Node) {
        for default in &self.rules {
            let _ = rules.get_or_insert(Node::of_text(&default.key, NONE));
        }
    }
}

impl Rules {
    pub fn read(file: &GameFile, rules: &Node) -> Result<Self> {
        let own = Vec::from_iter(file.constants().map(|constant| constant.key.as_str()));
        rules.allow_keys(&[file.limit_keys(), &own, file.passed_keys()].concat())?;
        let entries =
            |keys: &[&str]| Vec::from_iter(keys.iter().flat_map(|key| rules.get(key)).cloned());
        let constant = |default: &Node| {
            let missing = || default.error("cannot be taken away").help("give it a number");
            let entry = rules.get(&default.key).ok_or_else(missing)?;
            Ok((default.key.clone(), syntax::number(entry)?))
        };
        Ok(Self {
            limits: Limits::read(&Node::of_table("rules", entries(file.limit_keys())))?,
            constants: file.constants().map(constant).collect::<Result<_>>()?,
            passed_on: entries(file.passed_keys()),
        })
    }

    pub fn resolved(&self, file: &GameFile) -> Node {
        let limits = self.limits.resolved().filter(|it| file.limit_keys().contains(&&*it.key));
        let constants = self.constants.iter().map(|(key, value)| Node::of_number(key, value));
        Node::of_table("rules", limits.chain(constants).chain(self.passed_on.clone()))
    }
}
