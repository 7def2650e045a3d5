//! `wagerlab list`: what is built in.

use std::fmt::Write;

use anstyle::Style;
use clap::Args;

use super::streams;
use crate::base::error::Result;
use crate::base::text;
use crate::formats::document::{Folder, Node};
use crate::games::{self, GameSource};
use crate::players::person;
use crate::sim::strategy::{Params, Spec};
use crate::study::scenario::catalog::StrategySource;
use crate::study::scenario::{Draft, catalog, heading};

const HEADING: Style = Style::new().bold();
const NAME_WIDTH: usize = 19;
const LONGEST_DEFAULT: usize = 50;

/// List the built-in scenarios, and the strategies with their parameters
#[derive(Args)]
#[command(after_help = "Examples:\n  wagerlab list\n  wagerlab list risk")]
pub struct List {
    /// Only this game or game file, with the names that its rule files use
    game: Option<String>,
}

impl List {
    pub fn execute(self) -> Result<()> {
        let games = match &self.game {
            Some(name) => vec![GameSource::of_key(&Node::of_text("game", name))?],
            None => GameSource::all(),
        };
        let mut page = String::new();
        for game in &games {
            describe(game, self.game.is_some(), &mut page)?;
        }
        page.push_str("Play one with `wagerlab run SCENARIO -s STRATEGY:KEY=VALUE`.\n");
        page.push_str("Print its file, to copy and edit, with `wagerlab show NAME`.\n");
        streams::print(&page)
    }
}

fn describe(game: &GameSource, with_names: bool, page: &mut String) -> Result<()> {
    let _ = writeln!(page, "{HEADING}{}{HEADING:#}: {}\n\n Scenarios", game.name(), game.about());
    if let Some(file) = game.file() {
        let is_built_in = matches!(file.source.folder, Folder::BuiltIn(_));
        let name =
            if is_built_in { file.source.stem() } else { file.source.path.display().to_string() };
        let about = if game.about().is_empty() { "A game file." } else { game.about() };
        entry(&text::printable(&name), &text::printable(about), page);
    }
    for file in catalog::scenarios() {
        let scenario = Node::from_file(&file)?;
        if scenario.get("game").is_some_and(|key| key.text().is_ok_and(|name| name == game.name()))
        {
            entry(&file.stem(), scenario.read("about", Node::text)?.unwrap_or_default(), page);
        }
    }
    page.push_str("\n Strategies\n");
    let is_borrowed = |recipe: &StrategySource| match recipe {
        StrategySource::RuleFile(file) => game
            .also_plays()
            .is_some_and(|other| file.path.starts_with(format!("strategies/{}", other.name))),
        StrategySource::Rust(_) => game.also_plays().is_some(),
    };
    let (borrowed, own): (Vec<_>, Vec<_>) =
        catalog::strategies(game).into_iter().partition(is_borrowed);
    for recipe in own {
        let (about, defaults) = recipe.describe()?;
        entry(&recipe.name(), &about, page);
        let defaults =
            defaults.iter().map(|param| format!("{}={}", param.key, heading::shown(param)));
        let defaults =
            defaults.map(|default| text::shorten(&default, LONGEST_DEFAULT).into_owned());
        entry("", &Vec::from_iter(defaults).join(", "), page);
    }
    if let Some(other) = game.also_plays() {
        let names = Vec::from_iter(borrowed.iter().map(StrategySource::name));
        entry(&format!("(from {})", other.name), &names.join(", "), page);
    }
    if game.host().is_some() {
        entry(Spec::PERSON, person::ABOUT, page);
    }
    let plain = Draft::of_game(game.clone(), Node::of_table::<Node>("", []))?.load_rules()?;
    let schema = plain.schema();
    entry("(all the bots)", &format!("also take {}", Params::names(&[], schema).join(", ")), page);
    if let Some(solver) = game.solver() {
        entry(games::Optimal::NAME, solver.about, page);
    }
    if with_names {
        page.push_str("\n Rule files and programs\n");
        entry("read", &Vec::from_iter(schema.readable()).join(", "), page);
        let actions = schema.actions.iter().map(|action| action.name.as_str());
        let choice = schema.choices.iter().map(|choices| choices.name.as_str());
        entry("act with", &Vec::from_iter(actions.chain(choice).chain(["quit"])).join(", "), page);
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
