//! The prices of one share in cents, for a game that quotes whole cents.

use super::columns::PriceFile;
use super::jumps::declared_splits;
use super::reader::{Manner, Wanted};
use super::repair::{self, Repaired};
use super::series::{BarRole, PriceSeries};
use super::source::Source;
use crate::base::error::{Error, Place, Result};
use crate::formats::data::{Moment, NotedRows};
use crate::formats::document::{File, Node};

pub const YEAR_SECONDS: f64 = 365.25 * 86_400.0;

/// Rounding hides the moves once it changes them by this share of their size.
const HIDDEN_SHARE: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct History {
    /// In cents, unrounded and not negative; oldest first, and at least two. Dividends are reinvested
    /// in them.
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
    pub const KEYS: &[&str] =
        &["file", "sheet", "column", "from", "to", "date_order", "decimal", "splits", "dividends"];

    /// The prices in a year, if there are dates and no day has several.
    pub fn bars_a_year(&self) -> Option<f64> {
        let seconds = self.dates.last()?.since(*self.dates.first()?).as_secs_f64();
        (!self.intraday).then(|| (self.dates.len() - 1) as f64 * YEAR_SECONDS / seconds)
    }

    /// Reads the file that the table `market` names.
    pub fn read(market: &Node) -> Result<Self> {
        let source = Source::new(market, "rules.market", market, market)?;
        Self::of_file(source.file()?, &source)
    }

    pub(super) fn of_file(file: File, source: &Source) -> Result<Self> {
        let (prices, market) = (PriceFile::open(&file, &source.options)?, source.table);
        let mut wanted = Wanted::new(&prices, source)?;
        // The open shows a split best.
        wanted.columns = prices.bar_columns(wanted.chosen.price);
        wanted.columns.extend(prices.other_columns());
        wanted.columns.retain(|(role, _)| [BarRole::Open, declared_splits()].contains(role));
        let manner = Manner { power: 2, keeps_earlier: false };
        let Repaired { mut series, note, .. } = repair::read(&prices, manner, &[wanted])?.remove(0);
        drop(prices);
        reinvest_dividends(&mut series);
        if let Some(doubt) = hidden_moves(&series.prices) {
            let warning =
                source.refuse(doubt.at(&Place::named(file.path.display().to_string())))?;
            series.warnings.push(warning);
        }
        series.warnings.extend(vanishing(&series));
        let named = |text: &String| format!("{}: {text}", file.name());
        Ok(Self {
            note: named(&note),
            warnings: series.warnings.iter().map(named).collect(),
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

/// Makes the prices those of a share that has reinvested its dividends since the first row.
fn reinvest_dividends(series: &mut PriceSeries) {
    let Some(dividends) = series.take(&BarRole::Dividends) else { return };
    let mut shares = 1.0;
    for (price, dividend) in series.prices.iter_mut().zip(dividends.values).skip(1) {
        if *price > 0.0 {
            shares *= 1.0 + dividend / *price;
        }
        *price *= shares;
    }
}

/// The refusal of prices in cents whose moves would not survive being quoted in whole ones.
fn hidden_moves(prices: &[f64]) -> Option<Error> {
    let (mut moved, mut error) = (0.0, 0.0);
    for pair in prices.windows(2) {
        let quoted = pair[1].round_ties_even() - pair[0].round_ties_even();
        moved += (pair[1] - pair[0]).abs();
        error += (pair[1] - pair[0] - quoted).abs();
    }
    (error > HIDDEN_SHARE * moved).then(|| {
        let share = 100.0 * error / moved;
        Error::input(format!(
            "`stock` quotes whole cents, which would change this file's moves by {share:.0}%"
        ))
        .help("play it with `run portfolio --data FILE`, which keeps every digit")
    })
}

fn vanishing(PriceSeries { prices, lines, .. }: &PriceSeries) -> Option<String> {
    let rows = prices.iter().zip(lines).filter(|(cents, _)| **cents > 0.0 && **cents <= 0.5);
    let rows: NotedRows = rows.map(|(_, line)| *line).collect();
    rows.warning("has", "whose price is not 0 but rounds to 0 cents, which ends the run")
}
