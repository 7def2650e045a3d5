//! What a scenario says it is `about`, kept true when its rules or its days are changed.
//!
//! A description may quote any rule, so only its title survives a change:
//! `European roulette, changed: days=100; rules.target=1500`. Another record is told in words:
//! `portfolio, on GOOG.csv`. That text is saved as the folder's `about`, and is read back when the
//! folder is changed in turn.

use std::collections::BTreeMap;
use std::path::Path;

use super::saved::kept_name;
use crate::base::text::slug;
use crate::formats::document::{Node, Value};
use crate::games::portfolio;

const ON: &str = ", on ";
const CHANGED: &str = ", changed: ";
const JOINT: &str = "; ";

/// Dotted keys with their new values.
type Changes = BTreeMap<String, String>;

/// The heading of the scenario that was `written` and has become `played`.
pub(super) fn of(game: &str, written: &Node, played: &Node) -> Option<String> {
    let about = |root: &Node| Some(root.get("about")?.text().ok()?.to_owned());
    // A description that was given with the changes speaks of them already.
    if let Some(own) = about(played).filter(|own| Some(own) != about(written).as_ref()) {
        return Some(own);
    }
    let moved = on_record_of(played, written);
    let mut changes = Changes::new();
    for key in ["days", "rules"] {
        compare(key, moved.as_ref().unwrap_or(written).get(key), played.get(key), &mut changes);
    }
    let about = about(played);
    if changes.is_empty() && moved.is_none() {
        return about;
    }
    let mut heading = Description::read(game, about.as_deref(), written);
    if moved.is_some() {
        heading.changes.retain(|key, value| !names_a_file(key, value));
        heading.record = record(played).map(shown);
    }
    Some(heading.with(changes))
}

/// `about`, which describes the scenario `root`, for rules that differ from it by `changes`.
pub fn with_changes(
    game: &str,
    about: Option<&str>,
    root: &Node,
    changes: Changes,
) -> Option<String> {
    if changes.is_empty() {
        return about.map(str::to_owned);
    }
    Some(Description::read(game, about, root).with(changes))
}

/// What of a description outlasts a change.
struct Description<'a> {
    title: &'a str,
    /// The name of the file that is played in place of the scenario's own luck.
    record: Option<String>,
    changes: Changes,
}

impl<'a> Description<'a> {
    /// `about` describes the scenario `root`.
    fn read(game: &'a str, about: Option<&'a str>, root: &Node) -> Self {
        let about = about.unwrap_or_default();
        let (head, listed) = about.split_once(CHANGED).unwrap_or((about, ""));
        let pairs = listed.split(JOINT).filter_map(|change| change.split_once('='));
        let changes = pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        // A folder of results may have put a number before the name.
        let is_played = |told: &&str| {
            record(root).is_some_and(|file| kept_name(&shown(file)).ends_with(&kept_name(told)))
        };
        let on = head.match_indices(ON).find_map(|(at, _)| {
            Some((&head[..at], Some(&head[at + ON.len()..]).filter(is_played)?))
        });
        let (head, record) = on.map_or((head, None), |(head, told)| (head, Some(told.to_owned())));
        let title = match head.split_once(": ") {
            _ if about.contains(CHANGED) => Some(head),
            Some((title, _)) => Some(title).filter(|title| !title.contains(char::is_numeric)),
            None => on.map(|_| head).filter(|title| !title.contains(char::is_numeric)),
        };
        Self { title: title.unwrap_or(game), record, changes }
    }

    fn with(mut self, changes: Changes) -> String {
        let overlap = |a: &str, b: &str| a == b || a.starts_with(&format!("{b}."));
        self.changes.retain(|key, _| !changes.keys().any(|new| overlap(key, new)));
        if changes.iter().any(|(key, value)| names_a_file(key, value)) {
            self.record = None;
        }
        self.changes.extend(changes);
        let on = self.record.map(|name| format!("{ON}{name}")).unwrap_or_default();
        let listed =
            Vec::from_iter(self.changes.iter().map(|(key, value)| format!("{key}={value}")));
        let changed = if listed.is_empty() { "" } else { CHANGED };
        format!("{}{on}{changed}{}", self.title, listed.join(JOINT))
    }
}

/// Whether a change may have given the scenario another record.
fn names_a_file(key: &str, value: &str) -> bool {
    key.ends_with(".file") || key == "rules.assets" || value.contains("file=")
}

/// The entry `file` of a game file's data, or of a portfolio's only asset. That of `stock` comes with
/// a change of its market's model, and so is listed with the other changes.
fn record(root: &Node) -> Option<&Node> {
    let rules = root.get("rules")?;
    match rules.get("assets").and_then(|assets| assets.items().ok()) {
        Some([only]) => only.get("file"),
        _ => rules.get("data")?.get("file"),
    }
}

/// `written` as `--data` would leave it, if `played` has another record.
fn on_record_of(played: &Node, written: &Node) -> Option<Node> {
    let file = record(played)?.clone();
    if record(written).and_then(|old| old.text().ok()) == file.text().ok() {
        return None;
    }
    let (mut moved, mut rules) = (written.clone(), written.get("rules")?.clone());
    match played.get("rules")?.get("assets") {
        Some(_) => portfolio::KIND.use_data?(&mut rules, file).ok()?,
        None => rules.set("data.file", file).ok()?,
    }
    moved.insert(rules).ok()?;
    Some(moved)
}

fn compare(path: &str, old: Option<&Node>, new: Option<&Node>, changes: &mut Changes) {
    let mut below = |step: &str, old, new| compare(&format!("{path}.{step}"), old, new, changes);
    match (old.map(|node| &node.value), new.map(|node| &node.value)) {
        (None | Some(Value::Table(_)), Some(Value::Table(entries))) => {
            let earlier = old.and_then(|old| old.entries().ok()).unwrap_or_default();
            for Node { key, .. } in earlier.iter().chain(entries) {
                below(
                    key,
                    old.and_then(|table| table.get(key)),
                    new.and_then(|table| table.get(key)),
                );
            }
        }
        (Some(Value::List(old)), Some(Value::List(new)))
            if old.len() == new.len() && new.iter().all(|item| item.entries().is_err()) =>
        {
            for (position, (old, new)) in old.iter().zip(new).enumerate() {
                compare(&format!("{path}[{position}]"), Some(old), Some(new), changes);
            }
        }
        (Some(Value::List(old)), Some(Value::List(new))) if steps(old) == steps(new) => {
            for (step, (old, new)) in steps(new).iter().zip(old.iter().zip(new)) {
                below(step, Some(old), Some(new));
            }
        }
        (Some(Value::Number(old)), Some(Value::Number(new))) if old == new => {}
        (Some(Value::Text(old)), Some(Value::Text(new))) if old == new => {}
        _ if !path.ends_with(".file") && old.map(canonical) == new.map(canonical) => {}
        _ => drop(changes.insert(path.to_owned(), new.map_or("none".into(), shown))),
    }
}

/// How a dotted key names each of `items`.
fn steps(items: &[Node]) -> Vec<String> {
    let name = |item: &Node| Some(slug(item.get("name")?.text().ok()?));
    items.iter().zip(1..).map(|(item, at)| name(item).unwrap_or(format!("{at}"))).collect()
}

/// The same for `0.6` and `60%`.
fn canonical(node: &Node) -> String {
    node.number().map_or_else(|_| node.to_json().to_string(), |number| number.to_string())
}

/// A value as it was typed. A file is named without its folder, which no result may show.
pub fn shown(node: &Node) -> String {
    match &node.value {
        Value::Text(path) if node.key == "file" => {
            Path::new(path).file_name().map_or(path.clone(), |name| name.display().to_string())
        }
        Value::Text(text) | Value::Number(text) => text.clone(),
        Value::Flag(flag) => flag.to_string(),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(shown)).join(", ")),
        Value::Table(entries) => {
            let pairs = entries.iter().map(|entry| format!("{}={}", entry.key, shown(entry)));
            format!("{{{}}}", Vec::from_iter(pairs).join(", "))
        }
    }
}
