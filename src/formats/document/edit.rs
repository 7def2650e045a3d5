//! Changing a tree: defaults beneath it, and dotted keys from the command line on top.

use super::{Node, Value};
use crate::base::error::{Error, Result};
use crate::base::text::slug;

impl Node {
    /// The entries of this table.
    pub fn entries_mut(&mut self) -> Result<&mut Vec<Self>> {
        self.entries()?;
        match &mut self.value {
            Value::Table(entries) => Ok(entries),
            _ => unreachable!("`entries` accepts only tables"),
        }
    }

    /// The entry with the key of `default`, which is added if the table has none.
    pub fn get_or_insert(&mut self, default: Self) -> Result<&mut Self> {
        let entries = self.entries_mut()?;
        let index =
            entries.iter().position(|entry| entry.key == default.key).unwrap_or_else(|| {
                entries.push(default);
                entries.len() - 1
            });
        Ok(&mut entries[index])
    }

    /// Adds `entry` to this table, in place of any with its key.
    pub fn insert(&mut self, entry: Self) -> Result<()> {
        let entries = self.entries_mut()?;
        match entries.iter_mut().find(|old| old.key == entry.key) {
            Some(old) => *old = entry,
            None => entries.push(entry),
        }
        Ok(())
    }

    /// Puts `value` at a dotted `path`; the word `none` removes the key. In a list, a step of the
    /// path is an item's `name`, or its position from 1.
    pub fn set(&mut self, path: &str, mut value: Self) -> Result<()> {
        let Some((step, rest)) = path.split_once('.') else {
            path.trim().clone_into(&mut value.key);
            if matches!(self.value, Value::List(_)) {
                let remedy = format!("name an item and then its key: {}.NAME.{path}", self.key);
                return Err(Error::input(format!("`{}` is a list", self.key))
                    .at(&value.place)
                    .help(remedy));
            }
            if let Some((name, positions)) = path.trim().split_once('[') {
                return self.set_entry(name.trim(), positions, value);
            }
            // For `splits`, the word is a value of its own.
            let removes = value.text().is_ok_and(|text| text == "none") && value.key != "splits";
            if removes && self.get(&value.key).is_some() {
                self.entries_mut()?.retain(|entry| entry.key != value.key);
                return Ok(());
            }
            return self.insert(value);
        };
        let step = step.trim();
        let child = match &mut self.value {
            Value::List(items) => {
                let index = item_index(items, step).map_err(|error| error.at(&value.place))?;
                &mut items[index]
            }
            Value::Table(_) => self.get_or_insert(Self {
                key: step.to_owned(),
                value: Value::Table(Vec::new()),
                ..value.clone()
            })?,
            _ => {
                let error = Error::input(format!("`{}` has no keys of its own", self.key));
                return Err(error.at(&value.place).help(format!("end the key at `{}`", self.key)));
            }
        };
        child.set(rest, value)
    }

    /// Puts `value` into the list `name`, at the `positions` that follow the first `[`. As in an
    /// expression, they count from 0.
    fn set_entry(&mut self, name: &str, positions: &str, value: Self) -> Result<()> {
        let keys = Vec::from_iter(self.entries()?.iter().map(|entry| entry.key.clone()));
        let mut entry = (self.entries_mut()?.iter_mut().find(|entry| entry.key == name))
            .ok_or_else(|| Error::unknown("list", name, keys).at(&value.place))?;
        for position in positions.split('[') {
            let items = match &mut entry.value {
                Value::List(items) => &mut items[..],
                _ => &mut [],
            };
            let remedy = match items.len() {
                0 => "leave out the position: this is not a list".into(),
                length => format!("give a position from 0 to {}", length - 1),
            };
            let place = position.trim().strip_suffix(']').and_then(|at| at.trim().parse().ok());
            entry = place.and_then(|place: usize| items.get_mut(place)).ok_or_else(|| {
                Error::input(format!("there is no `{}`", value.key)).at(&value.place).help(remedy)
            })?;
        }
        *entry = Self { key: name.to_owned(), ..value };
        Ok(())
    }
}

fn item_index(items: &[Node], step: &str) -> Result<usize> {
    let name = |item: &Node| item.get("name").and_then(|name| name.text().ok()).map(slug);
    let names: Vec<String> = items
        .iter()
        .zip(1..)
        .map(|(item, position)| name(item).unwrap_or(format!("{position}")))
        .collect();
    let by_position =
        step.parse::<usize>().ok().filter(|position| (1..=items.len()).contains(position));
    let by_name = names.iter().position(|name| *name == slug(step));
    by_name
        .or(by_position.map(|position| position - 1))
        .ok_or_else(|| Error::unknown("name", step, &names))
}
