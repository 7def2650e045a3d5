//! Price files as brokers, quote sites and spreadsheets save them.
//!
//! The first rows give the [`layout`]. One pass over the rest settles the [`notation`] of whole
//! columns, and a second, the [`reader`], gives the [`series`], which is then put in [`order`].

mod date;
mod headings;
mod layout;
mod notation;
mod options;
mod order;
mod reader;
mod series;
mod shared;
mod table;
#[cfg(test)]
mod tests;

use jiff::civil::DateTime;

use crate::base::error::Result;
use crate::base::limits;
use crate::formats::document::{File, Node};
use notation::Notation;
use options::Options;
use series::Series;
use table::PriceTable;

/// The prices of one share.
#[derive(Debug)]
pub struct History {
    /// In cents, unrounded and not negative; oldest first, and at least two.
    pub prices: Vec<f64>,
    pub warnings: Vec<String>,
    pub file: File,
    /// One for each price, or none.
    dates: Vec<DateTime>,
    intraday: bool,
    /// The keys given, but for `file`.
    keys: Vec<Node>,
}

impl History {
    /// The keys that [`Self::read`] reads.
    pub const KEYS: &[&str] = &["file", "column", "from", "to", "date_order", "decimal"];

    /// Reads the file that the table `market` names.
    pub fn read(market: &Node) -> Result<Self> {
        let options = Options::read(market)?;
        let file = market.require("file", "\"prices.csv\"")?.file(limits::PRICE_FILE_BYTES)?;
        Self::of_file(file, market, &options)
    }

    fn of_file(file: File, market: &Node, options: &Options) -> Result<Self> {
        let table = PriceTable::open(&file, options.column)?;
        let notation = Notation::settle(&table, options)?;
        let Series { prices, dates, warnings, .. } = reader::read(&table, &notation, options)?;
        let warnings = warnings.iter().map(|text| format!("{}: {text}", file.name())).collect();
        let intraday = dates.windows(2).any(|pair| pair[0].date() == pair[1].date());
        let keys = Self::KEYS[1..].iter().filter_map(|key| market.get(key)).cloned().collect();
        Ok(Self { prices, warnings, file, dates, intraday, keys })
    }

    /// This history without its first `rows` prices.
    pub fn skipping(&self, rows: usize) -> Self {
        Self {
            prices: self.prices[rows..].to_vec(),
            dates: self.dates.get(rows..).unwrap_or_default().to_vec(),
            warnings: self.warnings.clone(),
            file: self.file.clone(),
            intraday: self.intraday,
            keys: self.keys.clone(),
        }
    }

    /// The ISO date of a price, with the time if a day has several. Empty if the file has no dates.
    pub fn date(&self, index: usize) -> String {
        match self.dates.get(index) {
            Some(moment) if self.intraday => format!("{} {}", moment.date(), moment.time()),
            Some(moment) => moment.date().to_string(),
            None => String::new(),
        }
    }

    /// The keys that give this history again, in a scenario beside a copy of the file.
    pub fn resolved(&self) -> Vec<Node> {
        [&[Node::of_text("file", &self.file.name())], &self.keys[..]].concat()
    }
}
