//! `wagerlab show`: a built-in file.

use clap::Args;

use super::streams;
use crate::base::error::{Error, Result};
use crate::formats::document::{File, built_in_files};
use crate::games::{self, GameSource};
use crate::study::scenario::catalog;

/// Print a built-in scenario or strategy, to copy and edit
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab show roulette > my-scenario.toml
  wagerlab show martingale > my-system.toml
  wagerlab show risk/random")]
pub struct Show {
    /// A name from `wagerlab list`; GAME/NAME where several games have that strategy
    name: String,
}

impl Show {
    pub fn execute(self) -> Result<()> {
        let typed = self.name.to_lowercase().replace('\\', "/");
        let scenarios = built_in_files("scenarios").map(|file| (short_name(&file), file));
        let games = GameSource::all();
        let strategies = games.iter().flat_map(|game| {
            catalog::strategy_files(game)
                .into_iter()
                .map(|file| (format!("{}/{}", game.name(), short_name(&file)), file))
        });
        let files: Vec<(String, File)> = scenarios.chain(strategies).collect();
        let is_named = |file: &File| {
            file.path.ends_with(&typed) || file.path.ends_with(format!("{typed}.toml"))
        };
        let mut found =
            Vec::from_iter(files.iter().filter(|(_, file)| !typed.is_empty() && is_named(file)));
        // `hold` meant that of `stock` before `portfolio` had one.
        if let [(one, _), (other, _)] = found[..]
            && one.starts_with("stock/")
            && other.starts_with("portfolio/")
        {
            found.pop();
        }
        match &found[..] {
            [(_, file)] => streams::print_bytes(&file.bytes),
            [] => Err(unknown(&self.name, &files)),
            several => {
                let names: Vec<&str> = several.iter().map(|(name, _)| name.as_str()).collect();
                Err(Error::input(format!("several files are called `{typed}`"))
                    .help(format!("choose from: {}", names.join(", "))))
            }
        }
    }
}

fn short_name(file: &File) -> String {
    file.name().trim_end_matches(".toml").to_owned()
}

fn unknown(name: &str, files: &[(String, File)]) -> Error {
    let mut bots = games::ALL.iter().flat_map(|game| game.bots);
    if let Some(bot) = bots.find(|bot| name.ends_with(bot.name)) {
        let error =
            Error::input(format!("`{}` is written in Rust, so it has no file to copy", bot.name));
        return error.help(format!("it plays like this: {}", bot.about));
    }
    let spelt_alike = |(full, file): &(String, File)| {
        if name.contains('/') { full.clone() } else { short_name(file) }
    };
    Error::unknown("built-in file", name, files.iter().map(spelt_alike))
}
