//! The parts of a rule file, checked as far as that is possible without the game.

use crate::base::error::Result;
use crate::base::{limits, text};
use crate::formats::document::{File, Node};

pub struct RuleFile {
    pub game: Node,
    pub about: String,
    /// The parameters with their defaults.
    pub params: Vec<Node>,
    pub(super) kinds: Vec<Node>,
    pub(super) memory: Vec<Node>,
    pub(super) rules: Vec<Node>,
}

impl RuleFile {
    pub fn read(file: &File) -> Result<Self> {
        let root = Node::from_file(file)?;
        if root.get("strategies").is_some() {
            let error = crate::base::error::Error::input("this is a scenario, not a rule file");
            return Err(error.at(&root.place).help("name it first, without -s"));
        }
        root.allow_keys(&["game", "about", "params", "kinds", "memory", "rule"])?;
        let entries = |key| Ok(root.read(key, Node::entries)?.unwrap_or_default().to_vec());
        let file = Self {
            game: root.require("game", "\"risk\"")?.clone(),
            about: root.read("about", Node::text)?.unwrap_or_default().to_owned(),
            params: entries("params")?,
            kinds: entries("kinds")?,
            memory: entries("memory")?,
            rules: root.read("rule", Node::items)?.unwrap_or_default().to_vec(),
        };
        if file.rules.len() * file.memory.len() > limits::MEMORY_CELLS {
            let limit = text::grouped(limits::MEMORY_CELLS);
            let problem = format!("keys times rules are past the limit of {limit}");
            return Err(root.require("memory", "{}")?.error(problem).help("use fewer of either"));
        }
        Ok(file)
    }
}
