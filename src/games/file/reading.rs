//! Reading the tables of a game file, within their limits.

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::document::{Node, Value};

/// The first of `keys` if `entry` is a table of them, and else `entry`, which is short for that.
pub fn main_key<'a>(entry: &'a Node, keys: &[&str], example: &str) -> Result<&'a Node> {
    let Value::Table(_) = entry.value else { return Ok(entry) };
    entry.allow_keys(keys)?;
    entry.require(keys[0], example)
}

pub fn about(table: &Node) -> Result<String> {
    Ok(text::printable(table.read("about", Node::text)?.unwrap_or_default().trim()))
}

pub fn table<'a>(root: &'a Node, key: &str, most: usize) -> Result<&'a [Node]> {
    at_most(root.read(key, Node::entries)?.unwrap_or_default(), &format!("[{key}]"), most)
}

pub fn at_most<'a>(nodes: &'a [Node], heading: &str, most: usize) -> Result<&'a [Node]> {
    let Some(extra) = nodes.get(most) else { return Ok(nodes) };
    let error = Error::input(format!("{heading} is past the limit of {most} entries"));
    Err(error.at(&extra.place).help("use fewer"))
}

pub fn read_all<T>(nodes: &[Node], read: impl Fn(&Node) -> Result<T>) -> Result<Vec<T>> {
    nodes.iter().map(read).collect()
}
