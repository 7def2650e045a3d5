//! From TOML text to a tree of nodes.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{File, Folder, Node, Value};
use crate::base::error::{Error, Place, Result, Source};
use crate::base::text;

impl Node {
    pub fn from_file(file: &File) -> Result<Self> {
        Self::parse(&file.path.display().to_string(), &text::decode(&file.bytes), &file.folder)
    }

    /// Reads a document. Errors call it `name`.
    pub fn parse(name: &str, text: &str, folder: &Folder) -> Result<Self> {
        let text = without_fence(text.replace("\r\n", "\n").replace('\r', "\n"));
        let source = Arc::new(Source { name: name.to_owned(), text });
        let table = DeTable::parse(&source.text).map_err(|error| syntax_error(&error, &source))?;
        let builder = NodeBuilder { place: &|span| Place::Span(source.clone(), span), folder };
        let mut root =
            builder.node("", 0..0, &Spanned::new(0..0, DeValue::Table(table.into_inner())));
        root.place = Place::named(name);
        Ok(root)
    }

    /// Reads a value typed on the command line: TOML if it is TOML, else plain text.
    pub fn typed(key: &str, typed: &str, place: &Place) -> Self {
        let builder = NodeBuilder { place: &|_| place.clone(), folder: &Folder::Current };
        let typed = typed.trim();
        let plain = || Spanned::new(0..0, DeValue::String(typed.into()));
        let value = DeValue::parse(typed).ok().filter(|value| value.span().len() == typed.len());
        builder.node(key, 0..0, &value.unwrap_or_else(plain))
    }
}

/// Empties the first and the last line if they are a Markdown fence. The others keep their numbers.
fn without_fence(text: String) -> String {
    let fenced = text.trim_start();
    let Some((_, inside)) = fenced.split_once('\n').filter(|_| text::is_fence(fenced)) else {
        return text;
    };
    let closed = inside.trim_end().rsplit_once('\n').filter(|(_, last)| text::is_fence(last));
    let before = &text[..text.len() - fenced.len()];
    format!("{before}\n{}\n", closed.map_or(inside, |(body, _)| body))
}

struct NodeBuilder<'a> {
    place: &'a dyn Fn(Range<usize>) -> Place,
    folder: &'a Folder,
}

impl NodeBuilder<'_> {
    fn node(&self, key: &str, key_span: Range<usize>, parsed: &Spanned<DeValue>) -> Node {
        let value = match parsed.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(integer) => Value::Number(integer.to_string()),
            DeValue::Float(float) => Value::Number(float.as_str().to_owned()),
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => {
                // Each item has a copy of the key, for messages.
                let key = text::shorten(key, 80);
                Value::List(
                    items.iter().map(|item| self.node(&key, key_span.clone(), item)).collect(),
                )
            }
            DeValue::Table(table) => Value::Table(
                table
                    .iter()
                    .map(|(key, value)| self.node(key.get_ref(), key.span(), value))
                    .collect(),
            ),
        };
        Node {
            key: key.to_owned(),
            value,
            key_place: (self.place)(key_span),
            place: (self.place)(parsed.span()),
            folder: self.folder.clone(),
        }
    }
}

fn syntax_error(error: &toml::de::Error, source: &Arc<Source>) -> Error {
    let span = error.span().unwrap_or(0..0);
    let (before, after) = source.text.split_at_checked(span.start).unwrap_or_default();
    let line =
        [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default).concat();
    let remedy = if line.contains(['“', '”', '‘', '’']) {
        "a word processor has curled these quotes; type straight ones: \""
    } else if line.contains('\0') {
        "this may be UTF-16 without its byte-order mark; save it as UTF-8"
    } else if line.contains('\u{a0}') {
        "this line has a no-break space, as pasted text often does; type a plain one"
    } else if line.trim_start().starts_with("set.")
        && line.split('=').next().is_some_and(|key| key.contains('['))
    {
        "put a key with a position in quotes: set.\"hand[0]\" = 1"
    } else if line.contains('\\') {
        "write a path with / or in 'single quotes'"
    } else if error.message().contains("duplicate") {
        "give each key once"
    } else {
        "write `key = value`, with quotes around all but plain numbers: \"18/37\", \"5%\", \"$1,000\""
    };
    Error::input(format!("this is not valid TOML: {}", error.message()))
        .at(&Place::Span(source.clone(), span))
        .help(remedy)
}
