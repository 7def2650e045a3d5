//! The rules that were played, under the keys that `--set` takes.

use maud::html;

use super::markup::{breakable, name};
use super::{Page, section};
use crate::base::text;
use crate::formats::document::{Node, Value};
use crate::players::program::EXEC;
use crate::sim::stats::listed;
use crate::study::experiment::Varied;
use crate::study::scenario::{Scenario, heading};

const MOST_LISTED: usize = 200;

impl Page {
    /// Adds the rules, and the consent that the command needs if they name a program. `varied` are
    /// keys that did not keep their value.
    pub fn add_rules(&mut self, scenario: &Scenario, varied: &[Varied]) {
        if scenario.entries.iter().any(|entry| entry.spec.name == EXEC) {
            self.command += " --allow-exec";
        }
        let days = scenario.entrants.iter().map(|entrant| entrant.day_limit).max();
        let mut rules = Vec::from_iter(days.map(|days| ("days".to_owned(), text::grouped(days))));
        list("rules", &scenario.game.resolved(), &mut rules);
        let mut note = "Every default is written out, as in `scenario.toml`.".to_owned();
        if !varied.is_empty() {
            let keys = Vec::from_iter(varied.iter().map(|varied| &*varied.key));
            note += &format!(" Each point has its own value of {}.", listed(&keys));
        }
        if rules.len() > MOST_LISTED {
            note += &format!(" These are the first {MOST_LISTED} keys.");
        }
        let body = html! { dl { @for (key, value) in rules.iter().take(MOST_LISTED) {
            div { dt { (name(key)) } " " dd { (breakable(&text::printable(&text::shorten(value, 600)))) } }
        } } };
        self.sections.push(section("The rules", &note, body));
    }
}

/// A line for each key, and one for each named item of a list.
fn list(path: &str, node: &Node, lines: &mut Vec<(String, String)>) {
    let item_name = |item: &Node| Some(text::slug(item.get("name")?.text().ok()?));
    match &node.value {
        Value::Table(entries) => {
            entries.iter().for_each(|entry| list(&format!("{path}.{}", entry.key), entry, lines))
        }
        Value::List(items) if items.first().and_then(item_name).is_some() => {
            for item in items {
                let entries = item.entries().unwrap_or_default().iter();
                let rest = entries.filter(|entry| entry.key != "name");
                let pair = |entry: &Node| format!("{}={}", entry.key, heading::shown(entry));
                let pairs = Vec::from_iter(rest.map(pair));
                let key = format!("{path}.{}", item_name(item).unwrap_or_default());
                lines.push((key, pairs.join(", ")));
            }
        }
        _ => lines.push((path.to_owned(), heading::shown(node))),
    }
}
