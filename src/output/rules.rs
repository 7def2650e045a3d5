//! The rules that were played, under the keys that `--set` takes, and those of a game file.

use super::document::{Block, Document, Section};
use crate::base::text;
use crate::formats::document::{Folder, Node, Value};
use crate::players::program::EXEC;
use crate::study::experiment::Grid;
use crate::study::scenario::{Scenario, heading};

const MOST_LISTED: usize = 200;
const LONGEST_VALUE: usize = 600;

/// A value under its key. The keys of one item of a list have the same `line`, and each its `part`.
#[derive(Clone, PartialEq)]
struct Setting {
    line: String,
    part: Option<String>,
    value: String,
}

/// Ends the `document` of `scenario` with its rules, and with the `command` that reproduces it.
pub fn add(document: &mut Document, scenario: &Scenario, command: &str) {
    add_settings(document, scenario, settings(scenario), command);
}

/// The same for a `grid`, which says of each key that differs between its points that it is varied.
pub fn add_of_grid(document: &mut Document, grid: &Grid, command: &str) {
    let samples = Vec::from_iter(grid.samples().iter().map(settings));
    let mut own = samples.first().cloned().unwrap_or_else(|| settings(&grid.base));
    for setting in own.iter_mut().filter(|setting| samples.iter().any(|all| !all.contains(setting)))
    {
        let key = [Some(&*setting.line), setting.part.as_deref()].into_iter().flatten();
        let key = Vec::from_iter(key).join(".");
        let typed = grid.keys.iter().find(|varied| varied.key == key && !key.ends_with(".file"));
        let values = typed.and_then(|varied| varied.typed.split_once('='));
        setting.value = values.map_or("varied".into(), |(_, values)| format!("varied ({values})"));
    }
    add_settings(document, &grid.base, own, command);
}

fn add_settings(
    document: &mut Document,
    scenario: &Scenario,
    settings: Vec<Setting>,
    command: &str,
) {
    let note = "Every default is written out, as in `scenario.toml`.";
    document.sections.push(section("The rules", note, &settings));
    document.sections.extend(game_file(scenario));
    let has_program = scenario.entries.iter().any(|entry| entry.spec.name == EXEC);
    let consent = if has_program { " --allow-exec" } else { "" };
    document.add_command(format!("{command}{consent}"), "this page");
}

fn settings(scenario: &Scenario) -> Vec<Setting> {
    let days = scenario.entrants.iter().map(|entrant| entrant.day_limit).max();
    let value = |days| if scenario.has_day_limit { text::grouped(days) } else { "none".into() };
    let days = days.map(|days| Setting { line: "days".into(), part: None, value: value(days) });
    let mut settings = Vec::from_iter(days);
    list("rules", &scenario.game.resolved(), &mut settings);
    for ending in scenario.endings.iter().flat_map(|endings| endings.entries()) {
        let key = format!("rules.{}", ending.key);
        if settings.iter().all(|setting| setting.line != key) {
            list(&key, ending, &mut settings);
        }
    }
    settings
}

/// How a day of a game file goes, in the file's own words.
fn game_file(scenario: &Scenario) -> Option<Section> {
    const TOLD_ELSEWHERE: [&str; 4] = ["game.name", "game.about", "game.days", "game.strategies"];
    let file = scenario.kind.file()?;
    let root = Node::parse("", &text::decode(&file.source.bytes), &Folder::default()).ok()?;
    let mut settings = Vec::new();
    for table in root.entries().ok()?.iter().filter(|table| table.key != "rules") {
        match &table.value {
            Value::List(steps) => {
                (1..).zip(steps).for_each(|(number, step)| {
                    list(&format!("{}.{number}", table.key), step, &mut settings)
                });
            }
            _ => list(&table.key, table, &mut settings),
        }
    }
    settings.retain(|setting| !TOLD_ELSEWHERE.contains(&&*setting.line));
    Some(section(&format!("The game {}", file.name), &file.about, &settings))
}

fn section(title: &str, note: &str, settings: &[Setting]) -> Section {
    let line = |settings: &[Setting]| {
        let parts = settings.iter().map(|Setting { part, value, .. }| match part {
            Some(part) => format!("{part}={value}"),
            None => value.clone(),
        });
        (
            settings[0].line.clone(),
            text::shorten(&Vec::from_iter(parts).join(", "), LONGEST_VALUE).into_owned(),
        )
    };
    let mut lines = Vec::from_iter(settings.chunk_by(|a, b| a.line == b.line).map(line));
    let cut =
        (lines.len() > MOST_LISTED).then(|| format!(" These are the first {MOST_LISTED} keys."));
    lines.truncate(MOST_LISTED);
    Section::of_page(title, &(note.to_owned() + &cut.unwrap_or_default()), Block::Keys(lines))
}

/// A line for each key, and one for each named item of a list.
fn list(path: &str, node: &Node, settings: &mut Vec<Setting>) {
    let item_name = |item: &Node| Some(text::slug(item.get("name")?.text().ok()?));
    match &node.value {
        Value::Table(entries) => {
            entries.iter().for_each(|entry| list(&format!("{path}.{}", entry.key), entry, settings))
        }
        Value::List(items) if items.first().and_then(item_name).is_some() => {
            for item in items {
                let line = format!("{path}.{}", item_name(item).unwrap_or_default());
                let entries = item.entries().unwrap_or_default().iter();
                settings.extend(entries.filter(|entry| entry.key != "name").map(|entry| Setting {
                    line: line.clone(),
                    part: Some(entry.key.clone()),
                    value: heading::shown(entry),
                }));
            }
        }
        _ => settings.push(Setting {
            line: path.to_owned(),
            part: None,
            value: heading::shown(node),
        }),
    }
}
