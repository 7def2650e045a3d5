//! What a scenario says it is `about`, kept true when its rules or its days are changed.
//!
//! A description may quote any rule, so only its title survives a change:
//! `European roulette, changed: days=100; rules.target=1500`. That text is saved as the folder's
//! `about`, and is read back when the folder is changed in turn.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::text::slug;
use crate::formats::document::{Node, Value};

const CHANGED: &str = ", changed: ";
const JOINT: &str = "; ";

/// Dotted keys with their new values.
type Changes = BTreeMap<String, String>;

/// The heading of the scenario that was `written` and has become `played`.
pub(super) fn of(game: &str, written: &Node, played: &Node) -> Option<String> {
    let about = |root: &Node| Some(root.get("about")?.text().ok()?.to_owned());
    let mut changes = Changes::new();
    for key in ["days", "rules"] {
        compare(key, written.get(key), played.get(key), &mut changes);
    }
    // A description that was given with the changes speaks of them already.
    let own = about(played).filter(|own| Some(own) != about(written).as_ref());
    own.or_else(|| with_changes(game, about(played).as_deref(), changes))
}

/// `about`, for rules that differ from it by `changes`.
pub fn with_changes(game: &str, about: Option<&str>, mut changes: Changes) -> Option<String> {
    if changes.is_empty() {
        return about.map(str::to_owned);
    }
    let about = about.unwrap_or_default();
    let (title, earlier) = about.split_once(CHANGED).unwrap_or_else(|| {
        let title = about.split_once(": ").map(|(title, _)| title);
        (title.filter(|title| !title.contains(char::is_numeric)).unwrap_or(game), "")
    });
    let overlap = |a: &str, b: &str| a == b || a.starts_with(&format!("{b}."));
    let earlier = earlier.split(JOINT).filter_map(|change| change.split_once('='));
    let standing =
        Vec::from_iter(earlier.filter(|(key, _)| !changes.keys().any(|new| overlap(key, new))));
    changes.extend(standing.into_iter().map(|(key, value)| (key.into(), value.into())));
    let listed = Vec::from_iter(changes.iter().map(|(key, value)| format!("{key}={value}")));
    Some(format!("{title}{CHANGED}{}", listed.join(JOINT)))
}

fn compare(path: &str, old: Option<&Node>, new: Option<&Node>, changes: &mut Changes) {
    let mut below = |step: &str, old, new| compare(&format!("{path}.{step}"), old, new, changes);
    match (old.map(|it| &it.value), new.map(|it| &it.value)) {
        (None | Some(Value::Table(_)), Some(Value::Table(entries))) => {
            let earlier = old.and_then(|old| old.entries().ok()).unwrap_or_default();
            for Node { key, .. } in earlier.iter().chain(entries) {
                below(key, old.and_then(|it| it.get(key)), new.and_then(|it| it.get(key)));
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
