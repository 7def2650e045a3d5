//! Interest and inflation, each a fixed rate or a column of numbers by date.

use super::asset::interest;
use super::record::JoinedAssets;
use crate::base::error::{Error, Result};
use crate::base::money::{self, whole};
use crate::base::text;
use crate::formats::data::quoted;
use crate::formats::document::{File, Node, Value};
use crate::formats::prices::{DatedColumns, Source};
use crate::games::options::one_of;
use crate::sim::kernel::Table;

/// A column of rates that stay below the first number is of shares, and one that passes the second is
/// of percents. Between them it may be either.
const SHARES_OR_PERCENTS: [f64; 2] = [0.25, 1.0];

/// A rate for a year.
#[derive(Clone)]
pub enum Yearly {
    Fixed(f64),
    /// One for each bar.
    Varying(Table),
}

impl Yearly {
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Fixed(0.0))
    }

    /// So much `more`, and at least 0.
    pub fn raised(&self, more: f64) -> Self {
        let raise = |rate: &f64| (rate + more).max(0.0);
        match self {
            Self::Fixed(rate) => Self::Fixed(raise(rate)),
            Self::Varying(rates) => {
                Self::Varying(Table::new(Vec::from_iter(rates.numbers.iter().map(raise))))
            }
        }
    }
}

#[derive(Clone)]
pub enum Inflation {
    Rate(f64),
    /// A price index, with a value for each bar.
    Index(Table),
}

/// One of the two as a scenario sets it.
#[derive(Clone)]
pub struct Setting<T> {
    pub value: T,
    /// The key as a folder of results keeps it, and any file that this names.
    pub key: Node,
    pub file: Option<File>,
    /// For the heading.
    pub words: String,
}

/// `cash_rate` or `inflation`, if it is a number.
fn fixed<T>(key: &Node, value: fn(f64) -> T) -> Result<Option<Setting<T>>> {
    if matches!(key.value, Value::Table(_))
        || key.number().is_err() && key.text()?.contains(char::is_alphabetic)
    {
        return Ok(None);
    }
    let rate = interest(key)?;
    let (key, words) = (Node::of_number(&key.key, &rate), money::percent_text(&rate));
    Ok(Some(Setting { value: value(money::to_f64(&rate)), key, file: None, words }))
}

pub fn cash_rate(rules: &Node, record: &JoinedAssets) -> Result<Setting<Yearly>> {
    let none = Node::of_number("cash_rate", &whole(0));
    let key = rules.get("cash_rate").unwrap_or(&none);
    if let Some(fixed) = fixed(key, Yearly::Fixed)? {
        return Ok(fixed);
    }
    let Setting { value: mut rates, key: saved, file, words } = column(key, record)?;
    let most = rates.iter().fold(0.0, |most: f64, rate| most.max(rate.abs()));
    let per = match key
        .read("unit", |unit| one_of(unit, "unit", &[("share", 1.0), ("percent", 100.0)]))?
    {
        Some(per) => per,
        None if most <= SHARES_OR_PERCENTS[0] => 1.0,
        None if most > SHARES_OR_PERCENTS[1] => 100.0,
        None => {
            let problem =
                format!("names {words}, whose highest value {most} may be a share or a percent");
            return Err(key
                .error(problem)
                .help("write cash_rate = { column = \"…\", unit = \"percent\" }, or \"share\""));
        }
    };
    rates.iter_mut().for_each(|rate| *rate /= per);
    let rates = Table::new(rates);
    let [low, high] = [rates.range.low, rates.range.high];
    if low <= -1.0 || high >= 1.0 {
        return Err(key
            .error(format_args!("names {words}, which holds no yearly rates"))
            .help("name a column of rates, such as 4.5%"));
    }
    let words = format!("{words}, {:.2}% to {:.2}%", 100.0 * low, 100.0 * high);
    Ok(Setting { value: Yearly::Varying(rates), key: saved, file, words })
}

pub fn inflation(key: &Node, record: &JoinedAssets) -> Result<Setting<Inflation>> {
    if let Some(fixed) = fixed(key, Inflation::Rate)? {
        return Ok(Setting { words: format!("{} a year", fixed.words), ..fixed });
    }
    let Setting { value: index, key: saved, file, words } = column(key, record)?;
    // Prices in the shops have never fallen by a quarter in a year, and a rate of inflation often has.
    let is_smooth = index.windows(2).all(|pair| pair[1] > 0.75 * pair[0]);
    if !(is_smooth && index.iter().all(|&level| level > 0.0)) {
        let error = key.error(format_args!("names {words}, which is no price index"));
        return Err(error.help("name an index such as the CPI, and not a column of its changes"));
    }
    Ok(Setting { value: Inflation::Index(Table::new(index)), key: saved, file, words })
}

/// A value for each bar of the column that `key` names. An empty cell keeps the value before it.
fn column(key: &Node, record: &JoinedAssets) -> Result<Setting<Vec<f64>>> {
    let is_table = matches!(key.value, Value::Table(_));
    if is_table {
        let own = ["column", "file", "sheet", "date_order", "decimal", "unit"];
        key.allow_keys(&own[..own.len() - usize::from(key.key == "inflation")])?;
    }
    let heading = if is_table { key.read("column", Node::text)? } else { Some(key.text()?) };
    let (mut saved, mut file) = (key.clone(), None);
    let known =
        match key.get("file") {
            Some(path) => {
                let dates = record.calendar.known().ok_or_else(|| {
                    path.error("needs assets with dated prices").help("give a rate")
                })?;
                let read = DatedColumns::read(
                    &Source::new(key, &format!("rules.{}", key.key), key, key)?,
                    |_| true,
                )?;
                saved.insert(Node::of_text("file", &read.file.name()))?;
                let columns = read
                    .on(dates)
                    .into_iter()
                    .map(|column| (column.name, Table::new(column.values), column.fault));
                file = Some(read.file);
                Vec::from_iter(columns)
            }
            None => {
                let columns = record.assets.iter().flat_map(|asset| &asset.columns);
                Vec::from_iter(columns.map(|column| {
                    (column.name.clone(), column.values.clone(), column.fault.clone())
                }))
            }
        };
    let slug = heading.map(text::slug);
    let found =
        known.iter().find(|(name, ..)| slug.as_ref().map_or(known.len() == 1, |slug| name == slug));
    let Some((name, values, fault)) = found else {
        let names = std::collections::BTreeSet::from_iter(known.iter().map(|(name, ..)| name));
        let names = text::shorten(
            &Vec::from_iter(names.into_iter().map(|name| quoted(name))).join(", "),
            200,
        )
        .into_owned();
        let there = if names.is_empty() { String::new() } else { format!(" ({names})") };
        return Err(key.error("names no column of the data").help(format!(
            "give a yearly rate such as \"2%\", the heading of a column{there}, or {{ file = \"other.csv\", column = \"…\" }}"
        )));
    };
    fault.clone().map_or(Ok(()), Err)?;
    let (words, values) = (quoted(heading.unwrap_or(name)), filled(&values.numbers, record));
    let values = values.map_err(|bar| {
        let problem = format!("{words} has no value for {}", record.calendar.date(bar));
        Error::input(problem)
            .at(&key.place)
            .help("add it, or leave that date out with rules.data.from or rules.data.to")
    })?;
    Ok(Setting { value: values, key: saved, file, words })
}

/// Fails with the first bar that is played and has had no value for over a year. Earlier bars take
/// the first value.
fn filled(values: &[f64], record: &JoinedAssets) -> Result<Vec<f64>, usize> {
    let mut last = values
        .iter()
        .position(|value| !value.is_nan())
        .filter(|&bar| bar <= record.first)
        .ok_or(record.first)?;
    let fill = |bar: usize| {
        last = if values[bar].is_nan() { last } else { bar };
        let is_stale = bar >= record.first && bar.saturating_sub(last) as f64 > record.bars_a_year;
        if is_stale { Err(last + 1) } else { Ok(values[last]) }
    };
    (0..values.len()).map(fill).collect()
}
