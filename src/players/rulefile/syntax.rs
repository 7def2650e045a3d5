//! The parts of a rule file, checked as far as that is possible without the game.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::formats::document::{File, Node, Value};
use crate::formats::expr::{self, Expr};
use crate::sim::formula::{Assignment, Lets};

pub struct RuleFile {
    pub game: Node,
    pub about: String,
    /// The parameters with their defaults.
    pub params: Vec<Node>,
    pub(super) kinds: Vec<Node>,
    pub(super) memory: Vec<Node>,
    pub(super) lets: Lets,
    pub(super) rules: Vec<Node>,
    /// The expressions parsed so far, by the address of their entry.
    parsed: RefCell<FxHashMap<*const Node, Rc<Expr>>>,
    assignments: RefCell<FxHashMap<*const Node, Rc<Assignment>>>,
}

impl RuleFile {
    /// Like [`Self::read`], but a thread keeps its last few small files: a sweep reads one again for
    /// each of its points.
    pub(super) fn shared(file: &File) -> Result<Rc<Self>> {
        const KEPT: usize = 8;
        const SMALL_BYTES: usize = 16 << 10;
        thread_local!(static RECENT: RefCell<Vec<(File, Rc<RuleFile>)>> = const { RefCell::new(Vec::new()) });
        RECENT.with_borrow_mut(|recent| {
            let is_same =
                |(known, _): &&(File, _)| known.path == file.path && known.bytes == file.bytes;
            if let Some((_, read)) = recent.iter().find(is_same) {
                return Ok(read.clone());
            }
            let read = Rc::new(Self::read(file)?);
            if file.bytes.len() <= SMALL_BYTES {
                recent.truncate(KEPT - 1);
                recent.insert(0, (file.clone(), read.clone()));
            }
            Ok(read)
        })
    }

    /// The expression of `entry`, which is part of this file.
    pub(super) fn expression(&self, entry: &Node) -> Result<Rc<Expr>> {
        read_once(&self.parsed, entry, expr::parse)
    }

    /// The same for an `entry` of a rule's `set`.
    pub(super) fn assignment(&self, entry: &Node) -> Result<Rc<Assignment>> {
        read_once(&self.assignments, entry, Assignment::read)
    }

    /// The numbers of its memory, with each entry of a list.
    pub(super) fn memory_cells(&self) -> usize {
        self.memory.iter().map(|entry| entry.items().map_or(1, <[_]>::len)).sum()
    }

    /// Checks the keys and the size of `file`. Its expressions are parsed when they are first needed.
    pub fn read(file: &File) -> Result<Self> {
        let root = Node::from_file(file)?;
        let is_game = root.get("game").is_some_and(|game| game.entries().is_ok());
        if is_game || root.get("strategies").is_some() {
            let what = if is_game { "game file" } else { "scenario" };
            let error = Error::input(format!("this is a {what}, not a rule file"));
            return Err(error.at(&root.place).help("name it first, without -s"));
        }
        root.allow_keys(&["game", "about", "params", "kinds", "memory", "let", "rule"])?;
        let game = root.require("game", "\"risk\"")?;
        let entries = |key| Ok(root.read(key, Node::entries)?.unwrap_or_default().to_vec());
        let file = Self {
            game: Node { value: Value::Text(text::composed(game.text()?)), ..game.clone() },
            about: root.read("about", Node::text)?.unwrap_or_default().to_owned(),
            params: entries("params")?,
            kinds: entries("kinds")?,
            memory: entries("memory")?,
            lets: Lets::read(&root)?,
            rules: root.read("rule", Node::items)?.unwrap_or_default().to_vec(),
            parsed: RefCell::default(),
            assignments: RefCell::default(),
        };
        if file.rules.len() * file.memory_cells() > limits::MEMORY_CELLS {
            let limit = text::grouped(limits::MEMORY_CELLS);
            let problem = format!("keys times rules are past the limit of {limit}");
            return Err(root.require("memory", "{}")?.error(problem).help("use fewer of either"));
        }
        Ok(file)
    }
}

fn read_once<T>(
    known: &RefCell<FxHashMap<*const Node, Rc<T>>>,
    entry: &Node,
    read: fn(&Node) -> Result<T>,
) -> Result<Rc<T>> {
    Ok(match known.borrow_mut().entry(entry) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(new) => new.insert(read(entry)?.into()).clone(),
    })
}
