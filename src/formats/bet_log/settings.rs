//! The keys of `[rules.data]` that say how to read a log, and the flags that set them.

use super::words::{self, BetOutcome};
use crate::base::error::{Error, Place, Result};
use crate::base::{money, text};
use crate::formats::data::{DataFile, OddsForm, Options, is_same_heading};
use crate::formats::document::Node;

pub const KEYS: &[&str] = &[
    "file",
    "sheet",
    "columns",
    "decimal",
    "date_order",
    "ignore",
    "words",
    "odds",
    "unit",
    "commission",
    "gross",
    "each_way",
    "place_terms",
    "trust",
];

pub struct Settings<'a> {
    pub options: Options<'a>,
    /// The table that gives roles their columns.
    pub columns: Option<&'a Node>,
    /// The columns to leave unread.
    pub ignored: &'a [Node],
    /// The user's own words for results, each as [`words::key`] spells it.
    pub words: Vec<(String, BetOutcome)>,
    pub odds: Option<OddsForm>,
    /// The dollars for which 1 in the file stands.
    pub unit: Option<f64>,
    pub commission: Option<CommissionForm>,
    /// Whether the commission and fees have yet to be taken from the profit.
    pub is_gross: Option<bool>,
    /// Whether the stake of an each-way bet is that of each of its two parts.
    pub is_stake_per_part: Option<bool>,
    /// The share of the odds that a place pays.
    pub place_terms: Option<f64>,
    pub trust: Option<Trust>,
}

/// What to go by where the result of a bet contradicts its amount.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Result,
    Amount,
}

/// What a number in the column of commission is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CommissionForm {
    Percent,
    Share,
    Amount,
}

impl<'a> Settings<'a> {
    pub fn read(table: &'a Node) -> Result<Self> {
        use CommissionForm::{Amount, Percent, Share};
        let one_or_more = |node: &'a Node| node.items().unwrap_or(std::slice::from_ref(node));
        let word = |entry: &Node| Ok((words::key(&entry.key), one_of(entry, &BetOutcome::NAMED)?));
        let own_words = table.read("words", Node::entries)?.unwrap_or_default();
        let odds = [("american", OddsForm::American), ("decimal", OddsForm::Decimal)];
        let commission = [("percent", Percent), ("share", Share), ("amount", Amount)];
        let each_way = [("total", false), ("per_part", true)];
        let trust = [("result", Trust::Result), ("amount", Trust::Amount)];
        Ok(Self {
            options: Options::read(table, table)?,
            columns: table.get("columns"),
            ignored: table.get("ignore").map(one_or_more).unwrap_or_default(),
            words: own_words.iter().map(word).collect::<Result<_>>()?,
            odds: table.read("odds", |node| one_of(node, &odds))?,
            unit: table.read("unit", |node| Ok(node.cents(1)? as f64 / 100.0))?,
            commission: table.read("commission", |node| one_of(node, &commission))?,
            is_gross: table.read("gross", Node::flag)?,
            is_stake_per_part: table.read("each_way", |node| one_of(node, &each_way))?,
            place_terms: table.read("place_terms", |node| Ok(money::to_f64(&node.share()?)))?,
            trust: table.read("trust", |node| one_of(node, &trust))?,
        })
    }

    /// Whether `columns` names a column that is headed `cell`.
    pub fn names_column(&self, cell: &str) -> bool {
        let named = self.columns.and_then(|columns| columns.entries().ok()).unwrap_or_default();
        let mut headings = named.iter().filter_map(|entry| entry.text().ok());
        cell.contains(char::is_alphabetic) && headings.any(|heading| is_same_heading(heading, cell))
    }

    /// The flag that leaves `columns` unread, beside those that are so already.
    pub fn flag_to_ignore(&self, data: &DataFile, columns: &[usize]) -> String {
        let earlier = self.ignored.iter().filter_map(|node| data.named(node).ok());
        let all = earlier.chain(columns.iter().copied());
        match &Vec::from_iter(all.map(|column| label(data, column)))[..] {
            [only] => flag("ignore", only),
            several => flag("ignore", &serde_json::Value::from(several).to_string()),
        }
    }
}

fn one_of<T: Copy>(node: &Node, options: &[(&str, T)]) -> Result<T> {
    let typed = node.text()?;
    let found = options.iter().find(|(name, _)| is_same_heading(name, typed));
    let names = options.iter().map(|(name, _)| name);
    found.map(|(_, option)| *option).ok_or_else(|| {
        Error::unknown(&format!("value of `{}`:", node.key), typed, names).at(&node.place)
    })
}

/// The flag that sets `key` to `value`, as a shell takes it.
pub fn flag(key: &str, value: &str) -> String {
    format!("--set {}", text::shell_word(&format!("rules.data.{key}={value}")))
}

/// The flag that reads `column` in the role of that `name`.
pub fn flag_for_column(data: &DataFile, name: &str, column: usize) -> String {
    flag(&format!("columns.{name}"), &label(data, column))
}

/// The heading of `column` if a flag can carry it unchanged, and else its position.
fn label(data: &DataFile, column: usize) -> String {
    let label = data.label(column);
    let typed = Node::typed("", &text::printable(&label), &Place::default());
    let found = data.named(&typed).ok();
    if found == Some(column) { label } else { (column + 1).to_string() }
}

/// A remedy with a line for each answer: when it is right, and then its flag.
pub fn answers<S: AsRef<str>>(answers: impl IntoIterator<Item = (S, String)>) -> String {
    let line = |(when, flag): (S, String)| format!("{}: {flag}", when.as_ref());
    Vec::from_iter(answers.into_iter().map(line)).join("\n")
}
