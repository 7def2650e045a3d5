//! `wagerlab list`: what is built in.

use std::fmt::Write;

use anstyle::Style;
use clap::Args;

use super::streams;
use crate::base::error::Result;
use crate::formats::document::{Folder, Node};
use crate::games::{self, GameKind};
use crate::players::person;
use crate::sim::strategy::{Params, Spec};
use crate::study::scenario::{Draft, catalog};

const HEADING: Style = Style::new().bold();
const NAME_WIDTH: usize = 19;

/// List the built-in scenarios, and the strategies with their parameters
#[derive(Args)]
#[command(after_help = "Examples:\n  wagerlab list\n  wagerlab list risk")]
pub struct List {
    /// Only this game, with the names that its rule files use
    game: Option<String>,
}

impl List {
    pub fn execute(self) -> Result<()> {
        let games = match &self.game {
            Some(name) => std::slice::from_ref(games::named(name)?),
            None => games::ALL,
        };
        let mut page = String::new();
        for game in games {
            describe(game, self.game.is_some(), &mut page)?;
        }
        page.push_str("Play one with `wagerlab run SCENARIO -s STRATEGY:KEY=VALUE`.\n");
        page.push_str("Print its file, to copy and edit, with `wagerlab show NAME`.\n");
        streams::print(&page)
    }
}

fn describe(game: &GameKind, with_names: bool, page: &mut String) -> Result<()> {
    let _ = writeln!(page, "{HEADING}{}{HEADING:#}: {}\n\n Scenarios", game.name, game.about);
    for file in catalog::scenarios() {
        let scenario = Node::from_file(&file)?;
        if scenario.read("game", Node::text)? == Some(game.name) {
            entry(&file.stem(), scenario.read("about", Node::text)?.unwrap_or_default(), page);
        }
    }
    page.push_str("\n Strategies\n");
    for recipe in catalog::strategies(game) {
        let (about, defaults) = recipe.describe()?;
        entry(&recipe.name(), &about, page);
        let defaults = defaults.iter().map(|param| Ok(format!("{}={}", param.key, param.text()?)));
        entry("", &defaults.collect::<Result<Vec<_>>>()?.join(", "), page);
    }
    if game.host.is_some() {
        entry(Spec::PERSON, person::ABOUT, page);
    }
    let plain =
        Draft::new(Node::parse(game.name, &format!("game = '{}'", game.name), &Folder::Current)?)?
            .resolve()?;
    let schema = plain.game.schema();
    entry("(all the bots)", &format!("also take {}", Params::names(&[], schema).join(", ")), page);
    if let Some(solver) = &game.solver {
        entry(games::Optimal::NAME, solver.about, page);
    }
    if with_names {
        page.push_str("\n Rule files and programs\n");
        let fields: Vec<&str> = schema.fields.iter().map(|field| field.name.as_str()).collect();
        entry("read", &fields.join(", "), page);
        let actions = schema
            .actions
            .iter()
            .map(|action| &action.name)
            .chain(schema.choices.iter().map(|choices| &choices.name));
        entry(
            "act with",
            &actions.map(String::as_str).chain(["quit"]).collect::<Vec<_>>().join(", "),
            page,
        );
    }
    page.push('\n');
    Ok(())
}

fn entry(name: &str, about: &str, page: &mut String) {
    if !about.is_empty() {
        let (first, indent) = (format!("  {name:NAME_WIDTH$}"), " ".repeat(NAME_WIDTH + 2));
        let options = textwrap::Options::new(80).initial_indent(&first).subsequent_indent(&indent);
        let _ = writeln!(page, "{}", textwrap::fill(about, options));
    }
}
