//! The scenarios and strategies that are built in, by name.

use crate::base::error::Result;
use crate::base::money::whole;
use crate::formats::document::{File, Node, built_in_files};
use crate::games::{GameKind, RustBot};
use crate::players::rulefile::RuleFile;

fn toml_files(folder: &str) -> Vec<File> {
    let mut files: Vec<File> =
        built_in_files(folder).filter(|file| file.name().ends_with(".toml")).collect();
    files.sort_by_key(File::stem);
    files
}

pub fn scenarios() -> Vec<File> {
    toml_files("scenarios")
}

/// The files of `game` under `strategies/`: rule files and example programs.
pub fn strategy_files(kind: &GameKind) -> Vec<File> {
    built_in_files(&format!("strategies/{}", kind.name)).collect()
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

pub fn strategies(kind: &GameKind) -> Vec<StrategySource> {
    let files =
        toml_files(&format!("strategies/{}", kind.name)).into_iter().map(StrategySource::RuleFile);
    let mut recipes: Vec<StrategySource> =
        files.chain(kind.bots.iter().map(StrategySource::Rust)).collect();
    recipes.sort_by_key(StrategySource::name);
    recipes
}
