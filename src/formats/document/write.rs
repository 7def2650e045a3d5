//! From a tree of nodes to TOML that reads back exactly, or to JSON for a program.

use std::fmt::Write;

use super::{Node, Value};
use crate::base::money;

impl Node {
    /// This table as a document.
    pub fn to_toml(&self) -> String {
        let mut out = String::new();
        self.write_table("", &mut out);
        out
    }

    fn write_table(&self, path: &str, out: &mut String) {
        let entries = self.entries().unwrap_or_default();
        let (sections, lines): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| entry.is_section());
        for entry in lines {
            let _ = writeln!(out, "{} = {}", entry.written_key(), entry.inline());
        }
        for section in sections {
            let path = format!("{path}{}", section.written_key());
            let (heading, tables) = match &section.value {
                Value::List(items) => (format!("[[{path}]]"), &items[..]),
                _ => (format!("[{path}]"), std::slice::from_ref(section)),
            };
            for table in tables {
                let _ = writeln!(out, "\n{heading}");
                table.write_table(&format!("{path}."), out);
            }
        }
    }

    /// In quotes, unless it is bare.
    fn written_key(&self) -> String {
        let is_bare = self.key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        if is_bare { self.key.clone() } else { Self::of_text("", &self.key).inline() }
    }

    fn is_section(&self) -> bool {
        match &self.value {
            Value::Table(_) => true,
            Value::List(items) => items.first().is_some_and(|item| item.get("name").is_some()),
            _ => false,
        }
    }

    fn inline(&self) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        match &self.value {
            Value::Number(number) if is_plain(number) => number.clone(),
            // JSON's strings are TOML's too, but for a raw DEL.
            Value::Text(text) | Value::Number(text) => {
                serde_json::Value::from(text.as_str()).to_string().replace('\x7f', "\\u007f")
            }
            Value::Flag(flag) => flag.to_string(),
            Value::List(items) => format!("[{}]", joined(items.iter().map(Self::inline).collect())),
            Value::Table(entries) => {
                let pair = |entry: &Self| format!("{} = {}", entry.written_key(), entry.inline());
                format!("{{ {} }}", joined(entries.iter().map(pair).collect()))
            }
        }
    }

    /// Numbers become the nearest JSON numbers, so `18/37` is 0.486….
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Text(text) => text.as_str().into(),
            Value::Number(number) => match number.parse::<i64>() {
                Ok(integer) => integer.into(),
                Err(_) => self.number().ok().map(|number| money::to_f64(&number)).into(),
            },
            Value::Flag(flag) => (*flag).into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Table(entries) => {
                entries.iter().map(|entry| (entry.key.clone(), entry.to_json())).collect()
            }
        }
    }
}

/// Whether any TOML reader takes `number` as a number.
fn is_plain(number: &str) -> bool {
    number.parse::<i64>().is_ok() || number.contains('.') && number.len() < 300
}
