//! The numbers of a game file, as a scenario has left them.

use std::sync::Arc;

use super::data::Data;
use super::log;
use super::names::PASSED_ON;
use super::syntax::GameFile;
use crate::base::error::{Error, Result};
use crate::base::money::Fraction;
use crate::formats::data::Records;
use crate::formats::document::Node;
use crate::games::risk::Limits;
use crate::sim::formula::FixedList;

/// The value of a key that the game file gives and a scenario takes away.
const NONE: &str = "none";

#[derive(Clone)]
pub struct Rules {
    /// Without bets, only the start and the target count.
    pub limits: Limits,
    /// Whether the start was worked out from a log, and so is not saved.
    is_start_of_log: bool,
    /// The file's own, in its order.
    pub constants: Vec<(String, Fraction)>,
    pub lists: Vec<(String, Arc<FixedList>)>,
    pub data: Option<Data>,
    /// The entries that mean the same in every game, and are read elsewhere.
    passed_on: Vec<Node>,
}

impl GameFile {
    /// Puts the file's `[rules]` beneath a scenario's.
    pub fn fill_in(&self, rules: &mut Node) -> Result<()> {
        for default in &self.rules {
            let entry = rules.get_or_insert(default.clone())?;
            // A scenario that only changes the order of the game's own data keeps its file.
            if entry.key == "data" && entry.entries().is_ok() && entry.get("file").is_none() {
                let of_file =
                    default.entries()?.iter().filter(|part| Records::KEYS.contains(&&*part.key));
                of_file.cloned().try_for_each(|key| entry.get_or_insert(key).map(drop))?;
            }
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
    /// Reads a scenario's `rules`, once filled in.
    pub fn read(file: &GameFile, rules: &Node) -> Result<Self> {
        let own = Vec::from_iter(file.constants().map(|constant| constant.key.as_str()));
        rules.allow_keys(&[file.limit_keys(), &own, &PASSED_ON].concat())?;
        let entries =
            |keys: &[&str]| Vec::from_iter(keys.iter().flat_map(|key| rules.get(key)).cloned());
        let (mut constants, mut lists) = (Vec::new(), Vec::new());
        for default in file.constants() {
            let missing = || default.error("cannot be taken away").help("give it a number");
            let (key, entry) = (default.key.clone(), rules.get(&default.key).ok_or_else(missing)?);
            if default.items().is_ok() {
                entry.items()?;
                lists.extend(FixedList::read(entry)?.map(|list| (key, list.into())));
            } else {
                constants.push((key, entry.number_or_flag()?));
            }
        }
        if let Some(data) =
            rules.get("data").filter(|_| file.turns.is_some() || !file.decks.is_empty())
        {
            let error =
                Error::input("a game with decks or turns cannot play a data file").at(&data.place);
            return Err(error.help("leave the data out"));
        }
        let mut limits = Limits::read(&Node::of_table("rules", entries(file.limit_keys())))?;
        let data = rules.read("data", |data| Data::read(file, data))?;
        let bankroll = data
            .as_ref()
            .filter(|_| rules.get("start").is_none())
            .and_then(|data| Some(log::bankroll(data.log.as_ref()?, data.rows.order)));
        limits.start = bankroll.unwrap_or(limits.start);
        let mut passed_on = entries(&PASSED_ON);
        passed_on.retain(|entry| entry.key != "data");
        Ok(Self { limits, is_start_of_log: bankroll.is_some(), constants, lists, data, passed_on })
    }

    /// The start, the target and any limits of the table, in cents.
    pub fn amounts(&self, file: &GameFile) -> impl Iterator<Item = (&'static str, Option<i64>)> {
        self.limits.amounts().take(file.limit_keys().len())
    }

    pub fn resolved(&self, file: &GameFile) -> Node {
        let limits =
            self.limits.resolved().filter(|limit| file.limit_keys().contains(&&*limit.key));
        let limits = limits.filter(|limit| limit.key != "start" || !self.is_start_of_log);
        let constants = self.constants.iter().map(|(key, value)| Node::of_number(key, value));
        let data = self.data.as_ref().map(Data::resolved);
        let constants = constants.chain(self.lists.iter().map(|(key, list)| list.to_node(key)));
        Node::of_table("rules", limits.chain(constants).chain(self.passed_on.clone()).chain(data))
    }
}
