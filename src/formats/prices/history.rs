//! The prices of one share in cents, for a game that quotes whole cents.

use super::columns::PriceFile;
use super::reader::{self, Reading, Request};
use super::series::Series;
use crate::base::error::Result;
use crate::base::limits;
use crate::formats::data::{Moment, NotedRows, Options};
use crate::formats::document::{File, Node};

/// Rounding hides the moves once it changes them by this share of their size.
const HIDDEN_SHARE: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct History {
    /// In cents, unrounded and not negative; oldest first, and at least two.
    pub prices: Vec<f64>,
    /// Which column, how many rows and what dates were read.
    pub note: String,
    pub warnings: Vec<String>,
    pub file: File,
    /// One for each price, or none.
    pub(super) dates: Vec<Moment>,
    intraday: bool,
    /// The keys given, but for `file`.
    keys: Vec<Node>,
}

impl History {
    /// The keys that [`Self::read`] reads.
    pub const KEYS: &[&str] = &["file", "sheet", "column", "from", "to", "date_order", "decimal"];

    /// Reads the file that the table `market` names.
    pub fn read(market: &Node) -> Result<Self> {
        let options = Options::read(market, market)?;
        let file = market.require("file", "\"prices.csv\"")?.file(limits::PRICE_FILE_BYTES)?;
        Self::of_file(file, market, &options)
    }

    pub(super) fn of_file(file: File, market: &Node, options: &Options) -> Result<Self> {
        let request = Request { power: 2, others: &[], keeps_earlier: false };
        let Reading { series, note, .. } =
            reader::read(&PriceFile::open(&file, options)?, options, &request)?;
        let named = |text: &String| format!("{}: {text}", file.name());
        Ok(Self {
            note: named(&note),
            warnings: series
                .warnings
                .iter()
                .chain(&rounding_warnings(&series))
                .map(named)
                .collect(),
            intraday: series.is_intraday(),
            keys: Self::KEYS[1..].iter().filter_map(|key| market.get(key)).cloned().collect(),
            prices: series.prices,
            dates: series.dates,
            file,
        })
    }

    /// The ISO date of a price, with the time if a day has several. Empty if the file has no dates.
    pub fn date(&self, index: usize) -> String {
        self.dates.get(index).map(|moment| moment.text(self.intraday)).unwrap_or_default()
    }

    /// The keys that give this history again, in a scenario beside a copy of the file.
    pub fn resolved(&self) -> Vec<Node> {
        [&[Node::of_text("file", &self.file.name())], &self.keys[..]].concat()
    }
}

/// What quoting whole cents does to these prices.
fn rounding_warnings(Series { prices, lines, .. }: &Series) -> Vec<String> {
    let rows = |test: fn(f64) -> bool| -> NotedRows {
        prices.iter().zip(lines).filter(|(cents, _)| test(**cents)).map(|(_, line)| *line).collect()
    };
    let (mut moved, mut error) = (0.0, 0.0);
    for pair in prices.windows(2) {
        let quoted = pair[1].round_ties_even() - pair[0].round_ties_even();
        moved += (pair[1] - pair[0]).abs();
        error += (pair[1] - pair[0] - quoted).abs();
    }
    let hidden = (error > HIDDEN_SHARE * moved).then(|| {
        format!(
            "whole cents hide this file's moves: rounding changes them by {:.0}% of their size, so \
             these results do not hold for the real prices. The game `portfolio` keeps every digit",
            100.0 * error / moved
        )
    });
    let delisted = "with a price of 0, where the share is delisted and the run ends; \
        empty the cell if the price is just missing";
    let vanishing = "whose price is not 0 but rounds to 0 cents, which ends the run";
    let warnings = [
        hidden,
        rows(|cents| cents > 0.5 && cents < 100.0)
            .warning("quotes are in whole cents, which is coarse for", "under $1"),
        rows(|cents| cents > 0.0 && cents <= 0.5).warning("has", vanishing),
        rows(|cents| cents == 0.0).warning("has", delisted),
    ];
    warnings.into_iter().flatten().collect()
}
