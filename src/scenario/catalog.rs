//! The scenarios and strategies that are built in, by name.

use crate::document::{File, Node, built_in_files};
use crate::error::Result;
use crate::games::{GameKind, RustBot};
use crate::money::whole;
use crate::rulefile::RuleFile;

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
pub fn strategy_files(game: &GameKind) -> Vec<File> {
    built_in_files(&format!("strategies/{}", game.name)).collect()
}

/// A strategy before its parameters are set.
pub enum Recipe {
    Rules(File),
    Rust(&'static RustBot),
}

impl Recipe {
    pub fn name(&self) -> String {
        match self {
            Self::Rules(file) => file.stem(),
            Self::Rust(bot) => bot.name.to_owned(),
        }
    }

    /// What it does, and its own parameters with their defaults.
    pub fn describe(&self) -> Result<(String, Vec<Node>)> {
        match self {
            Self::Rules(file) => RuleFile::read(file).map(|file| (file.about, file.params)),
            Self::Rust(bot) => {
                let defaults =
                    bot.defaults.iter().map(|&(key, value)| Node::of_number(key, &whole(value)));
                Ok((bot.about.to_owned(), defaults.collect()))
            }
        }
    }
}

pub fn strategies(game: &GameKind) -> Vec<Recipe> {
    let files = toml_files(&format!("strategies/{}", game.name)).into_iter().map(Recipe::Rules);
    let mut recipes: Vec<Recipe> = files.chain(game.bots.iter().map(Recipe::Rust)).collect();
    recipes.sort_by_key(Recipe::name);
    recipes
}
