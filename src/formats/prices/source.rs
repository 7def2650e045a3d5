//! The keys of a scenario that say where one asset's prices are, and how to read them.

use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::formats::data::Options;
use crate::formats::document::{File, Node};

pub struct Source<'a> {
    /// The table with the key `file`.
    pub table: &'a Node,
    /// Its dotted key, such as `rules.market`.
    path: String,
    pub(super) options: Options<'a>,
    pub(super) splits: Option<&'a Node>,
}

impl<'a> Source<'a> {
    /// `range` is the table with `from` and `to`. The `splits` of `rules` hold unless `table` has its own.
    pub fn new(table: &'a Node, path: &str, range: &'a Node, rules: &'a Node) -> Result<Self> {
        let (options, splits) = (Options::read(table, range)?, table.get("splits"));
        Ok(Self { table, path: path.to_owned(), options, splits: splits.or(rules.get("splits")) })
    }

    pub(super) fn file(&self) -> Result<File> {
        self.table.require("file", "\"prices.csv\"")?.file(limits::PRICE_FILE_BYTES)
    }

    /// The same for sources that one walk through their file can serve.
    pub(super) fn reading(&self) -> String {
        let key = |key| self.table.get(key).map(|node| (node.text().ok(), &node.folder));
        format!("{:?}", ["file", "sheet", "date_order", "decimal"].map(key))
    }

    /// Stops with a `doubt` about the file, or gives it as a warning for an earlier release's folder.
    pub(super) fn refuse(&self, doubt: Error) -> Result<String> {
        self.table.get("file").unwrap_or(self.table).folder.refuse(doubt)
    }

    /// The flag that sets `key` of this table to the TOML `value`.
    pub(super) fn flag(&self, key: &str, value: &str) -> String {
        format!("--set {}", text::shell_word(&format!("{}.{key}={value}", self.path)))
    }
}
