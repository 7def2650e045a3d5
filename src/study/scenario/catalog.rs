//! The scenarios and strategies that are built in, by name.

use crate::base::error::Result;
use crate::base::money::whole;
use crate::formats::document::{File, Folder, Node, built_in_files, built_in_files_where};
use crate::games::{GameSource, RustBot};
use crate::players::rulefile::RuleFile;

/// Those whose stems pass `test`.
fn toml_files(folder: &str, test: impl Fn(&str) -> bool) -> impl Iterator<Item = File> {
    built_in_files_where(folder, move |name| name.strip_suffix(".toml").is_some_and(&test))
}

pub fn scenarios() -> Vec<File> {
    let mut files = Vec::from_iter(toml_files("scenarios", |_| true));
    files.sort_by_cached_key(File::stem);
    files
}

/// The files of `game` under `strategies/`: rule files and example programs.
pub fn strategy_files(kind: &GameSource) -> Vec<File> {
    built_in_files(&format!("strategies/{}", kind.name())).collect()
}

/// A strategy before its parameters are set.
pub enum StrategySource {
    RuleFile(File),
    Rust(&'static RustBot),
}

impl StrategySource {
    pub fn name(&self) -> String {
        match self {
            Self::RuleFile(file) => file.stem(),
            Self::Rust(bot) => bot.name.to_owned(),
        }
    }

    /// What it does, and its own parameters with their defaults.
    pub fn describe(&self) -> Result<(String, Vec<Node>)> {
        match self {
            Self::RuleFile(file) => RuleFile::read(file).map(|file| (file.about, file.params)),
            Self::Rust(bot) => {
                let defaults =
                    bot.defaults.iter().map(|&(key, value)| Node::of_number(key, &whole(value)));
                Ok((bot.about.to_owned(), defaults.collect()))
            }
        }
    }
}

/// In the order of their names.
pub fn strategies(kind: &GameSource) -> Vec<StrategySource> {
    let mut sources = Vec::from_iter(strategies_where(kind, &folders(kind), |_| true));
    sources.sort_by_cached_key(StrategySource::name);
    sources.dedup_by_key(|source| source.name());
    sources
}

/// The built-in strategy of `kind` that is called `name`, in any case.
pub fn strategy(kind: &GameSource, name: &str) -> Option<StrategySource> {
    strategies_where(kind, &folders(kind), |own| own.eq_ignore_ascii_case(name)).next()
}

/// A game's own strategies come before those of a game that it also plays, and hide their namesakes.
fn folders(kind: &GameSource) -> Vec<String> {
    let games = [kind.name()].into_iter().chain(kind.also_plays().map(|other| other.name));
    games.map(|game| ["strategies/", game].concat()).collect()
}

fn strategies_where(
    kind: &GameSource,
    folders: &[String],
    test: impl Fn(&str) -> bool + Copy,
) -> impl Iterator<Item = StrategySource> {
    let files = folders.iter().flat_map(move |folder| toml_files(folder, test));
    let idle = kind.file().filter(|_| test(GameSource::IDLE)).map(|_| idle(kind));
    let bots = kind.bots().iter().filter(move |bot| test(bot.name)).map(StrategySource::Rust);
    files.chain(idle).map(StrategySource::RuleFile).chain(bots)
}

/// The rule file without a rule.
fn idle(kind: &GameSource) -> File {
    let entries = [("game", kind.name()), ("about", "Give no orders.")];
    let text = Node::of_table("", entries.map(|(key, text)| Node::of_text(key, text))).to_toml();
    let path = format!("{}.toml", GameSource::IDLE).into();
    File { path, folder: Folder::Current, bytes: text.into_bytes().into() }
}
