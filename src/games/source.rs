//! A [`GameSource`] is any game before a scenario has set it up: one in Rust, or a game file.

use std::sync::Arc;

use super::file::{self, FileGame, GameFile};
use super::{ALL, GameKind, RustBot, risk, solver};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::formats::document::{File, Node, built_in_files};
use crate::players::person::Host;
use crate::players::replay::DescribeDay;
use crate::sim::game::Game;

#[derive(Clone)]
pub enum GameSource {
    Rust(&'static GameKind),
    File(Arc<GameFile>),
}

impl GameSource {
    /// The built-in strategy of every game file, which gives no orders.
    pub const IDLE: &str = "idle";

    /// Every game that is built in.
    pub fn all() -> Vec<Self> {
        let mut files = Vec::from_iter(built_in_files("scenarios"));
        files.sort_by_key(File::stem);
        ALL.iter().map(Self::Rust).chain(files.iter().filter_map(Self::built_in)).collect()
    }

    /// A game that is built in.
    pub fn named(name: &str) -> Result<Self> {
        let is_named = |other: &str| other.eq_ignore_ascii_case(name.trim());
        let in_a_file = || built_in_files("scenarios").find(|file| is_named(&file.stem()));
        let in_rust = ALL.iter().find(|kind| is_named(kind.name)).map(Self::Rust);
        in_rust
            .or_else(|| Self::built_in(&in_a_file()?))
            .ok_or_else(|| Error::unknown("game", name, Self::all().iter().map(Self::name)))
    }

    fn built_in(file: &File) -> Option<Self> {
        Self::read(file, &Node::from_file(file).ok()?).ok()
    }

    /// The game file `file`, which holds `root`.
    pub fn read(file: &File, root: &Node) -> Result<Self> {
        Ok(Self::File(GameFile::read(file, root)?.into()))
    }

    /// The game that a scenario's key `game` names: one that is built in, or a file.
    pub fn of_key(key: &Node) -> Result<Self> {
        let name = key.text()?;
        if name.contains(['.', '/', '\\']) {
            let file = key.file(limits::TOML_BYTES)?;
            return Self::read(&file, &Node::from_file(&file)?);
        }
        Self::named(name).map_err(|error| {
            let is_beside = key.folder.join(format!("{name}.toml")).is_file();
            let error = error.at(&key.place);
            if is_beside { error.help(format!("did you mean `{name}.toml`?")) } else { error }
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Rust(kind) => kind.name,
            Self::File(file) => &file.name,
        }
    }

    pub fn about(&self) -> &str {
        match self {
            Self::Rust(kind) => kind.about,
            Self::File(file) => &file.about,
        }
    }

    pub fn file(&self) -> Option<&GameFile> {
        match self {
            Self::Rust(_) => None,
            Self::File(file) => Some(file),
        }
    }

    /// Another game whose built-in strategies play in this one too.
    pub fn also_plays(&self) -> Option<&'static GameKind> {
        match self {
            Self::Rust(kind) if kind.name == super::portfolio::KIND.name => {
                Some(&super::stock::KIND)
            }
            _ => self.file().is_some_and(GameFile::has_bets).then_some(&risk::KIND),
        }
    }

    /// The list of strategies that play when a scenario names none.
    pub fn usual(&self) -> Node {
        let names = match self {
            Self::Rust(kind) => kind.usual,
            Self::File(file) => match &file.strategies {
                Some(list) if !matches!(list.items(), Ok([])) => return list.clone(),
                _ if file.has_bets() => &["flat", "fraction", "martingale", "paroli"],
                _ => &[Self::IDLE][..],
            },
        };
        Node::of_list("strategies", names.iter().map(|name| Node::of_text("strategies", name)))
    }

    /// The built-in strategies that are not rule files.
    pub fn bots(&self) -> &'static [RustBot] {
        match self {
            Self::Rust(kind) => kind.bots,
            Self::File(_) => self.also_plays().map_or(&[], |kind| kind.bots),
        }
    }

    pub fn solver(&self) -> Option<&'static solver::Solver> {
        match self {
            Self::Rust(kind) => kind.solver.as_ref(),
            Self::File(_) => Some(&solver::Solver::OF_ANY_GRAPH),
        }
    }

    /// Its words, if a person can play it.
    pub fn host(&self) -> Option<&'static Host> {
        match self {
            Self::Rust(kind) => kind.host,
            Self::File(_) => Some(&file::HOST),
        }
    }

    /// Its own way to tell a day in a replay.
    pub fn words(&self) -> Option<DescribeDay> {
        self.host().map(|host| host.words)
    }

    /// Puts into a scenario's `rules` the defaults that a dotted key may reach into.
    pub fn fill_in(&self, rules: &mut Node) -> Result<()> {
        match self {
            Self::Rust(kind) => (kind.fill_in)(rules),
            Self::File(file) => file.fill_in(rules),
        }
    }

    /// The game of a scenario that changes nothing.
    pub fn default_game(&self) -> Option<Arc<dyn Game>> {
        let mut rules = Node::of_table::<Node>("rules", []);
        self.fill_in(&mut rules).and_then(|()| self.load(&rules)).ok()
    }

    /// Makes a scenario's `rules` play the data `file`, if the game plays any.
    pub fn use_data(&self, rules: &mut Node, file: Node) -> Result<()> {
        match self {
            Self::File(_) => rules.set("data.file", file),
            Self::Rust(GameKind { use_data: Some(use_data), .. }) => use_data(rules, file),
            Self::Rust(kind) => Err(Error::input(format!("`{}` plays no data", kind.name))
                .help("play prices in `portfolio`, spins in `wheel` and a log in `bets`")),
        }
    }

    /// Reads a scenario's `rules`, once filled in.
    pub fn load(&self, rules: &Node) -> Result<Arc<dyn Game>> {
        match self {
            Self::Rust(kind) => (kind.load)(rules),
            Self::File(file) => Ok(Arc::new(FileGame::load(file, rules)?)),
        }
    }
}
