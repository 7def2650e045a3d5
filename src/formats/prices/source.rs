//! The keys of a scenario that say where one asset's prices are, and how to read them.

use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::formats::data::Options;
use crate::formats::document::{File, Folder, Node};

pub struct Source<'a> {
    /// The table with the key `file`.
    pub table: &'a Node,
    /// Its dotted key, such as `rules.market`.
    path: String,
    pub(super) options: Options<'a>,
    pub(super) splits: Option<&'a Node>,
    /// The file, if it has been read already. A pipe can be read only once.
    pub loaded: Option<File>,
    /// Whether it is one of a universe, in which an asset need not have prices on all dates.
    pub is_of_universe: bool,
}

impl<'a> Source<'a> {
    /// `range` is the table with `from` and `to`. The `splits` of `rules` hold unless `table` has its own.
    pub fn new(table: &'a Node, path: &str, range: &'a Node, rules: &'a Node) -> Result<Self> {
        let (options, splits) = (Options::read(table, range)?, table.get("splits"));
        let (path, splits) = (path.to_owned(), splits.or(rules.get("splits")));
        Ok(Self { table, path, options, splits, loaded: None, is_of_universe: false })
    }

    pub fn file(&self) -> Result<File> {
        let read = || self.table.require("file", "\"prices.csv\"")?.file(limits::PRICE_FILE_BYTES);
        self.loaded.clone().map_or_else(read, Ok)
    }

    /// Whether the symbol in a `table` is the heading of its prices, as in a wide file.
    pub fn is_a_column(table: &Node) -> bool {
        let text = |key| table.get(key)?.text().ok();
        text("symbol").is_some_and(|symbol| Some(symbol) == text("column"))
    }

    /// The `error` of a file with several prices, and in a game of assets the way to play them all.
    pub(super) fn offering_all(&self, error: Error) -> Error {
        let offer = "to play each as an asset, add --assets all or --assets AAA,BBB; to play one, beside the key `file`";
        if self.path.starts_with("rules.assets") {
            error.reword_help("beside the key `file`", offer)
        } else {
            error
        }
    }

    /// The same for sources that one walk through their file can serve.
    pub(super) fn reading(&self) -> String {
        let key = |key| self.table.get(key).map(|node| (node.text().ok(), &node.folder));
        format!("{:?}", ["file", "sheet", "date_order", "decimal"].map(key))
    }

    /// Stops with a `doubt` about the file, or gives it as a warning for an earlier release's folder.
    pub(super) fn refuse(&self, doubt: Error) -> Result<String> {
        self.folder().refuse(doubt)
    }

    /// That of the scenario which names the file.
    pub(super) fn folder(&self) -> &Folder {
        &self.table.get("file").unwrap_or(self.table).folder
    }

    /// The flag that sets `key` of this table to the TOML `value`.
    pub(super) fn flag(&self, key: &str, value: &str) -> String {
        format!("--set {}", text::shell_word(&format!("{}.{key}={value}", self.path)))
    }
}
