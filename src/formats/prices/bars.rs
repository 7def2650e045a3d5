//! The bars of one asset, with every digit that a float holds.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::columns::PriceFile;
use super::reader::{Manner, Wanted};
use super::repair::{self, Repaired};
use super::series::{BarRole, PriceColumn, PriceSeries, carry_forward};
use super::source::Source;
use super::symbols;
use crate::base::error::{Error, Place, Result};
use crate::base::sync::{lock, map_all};
use crate::formats::data::{Moment, NotedRows, quoted};
use crate::formats::document::{File, Node};

/// Columns of one length, oldest first. Prices are in the file's own unit, and not negative.
#[derive(Debug)]
pub struct Bars {
    /// Empty if the file has no dates. Files with the same dates share them, as most in a folder do.
    pub dates: Arc<Vec<Moment>>,
    pub close: Vec<f64>,
    /// These three are scaled to an adjusted close. Where one is missing, it is the close.
    pub open: Option<Vec<f64>>,
    pub high: Option<Vec<f64>>,
    pub low: Option<Vec<f64>>,
    /// What each bar pays on a unit that was held at the close before it.
    pub dividends: Option<Vec<f64>>,
    pub volume: Option<OtherColumn>,
    /// The file's other columns of numbers. Of the assets that share a file, only the first has them.
    pub others: Vec<OtherColumn>,
    /// The place of that first asset among all that were read.
    pub leader: usize,
    /// The line of each row. These are shared too.
    pub lines: Arc<Vec<u32>>,
    /// The first row that is not before `from`. At least one more follows it.
    pub first: usize,
    /// Whether some day has several bars.
    pub intraday: bool,
    /// Whether the file has prices after `to`.
    pub goes_on: bool,
    /// Which column, how many rows and what dates were read.
    pub note: String,
    pub warnings: Vec<String>,
    pub file: File,
}

/// A column that a rule may read.
#[derive(Debug)]
pub struct OtherColumn {
    /// The slug of its heading.
    pub name: String,
    /// NaN where a value is missing.
    pub values: Vec<f64>,
    /// Why it cannot be read, if it cannot.
    pub fault: Option<Error>,
    /// Whether it holds the prices of an asset.
    pub is_price: bool,
}

impl OtherColumn {
    /// Whether most of these `rows` are empty or 0, as in a plan of deposits.
    pub fn is_sparse(&self, rows: std::ops::Range<usize>) -> bool {
        2 * rows.clone().filter(|&row| self.values[row].abs() > 0.0).count() <= rows.len()
    }
}

impl Bars {
    /// The keys of an asset that a [`Source`] reads.
    pub const KEYS: &[&str] = &[
        "file",
        "sheet",
        "column",
        "date_order",
        "decimal",
        "splits",
        "dividends",
        "dated",
        "symbol",
    ];

    /// The bars of each of `sources`. A file is walked once, however many assets it holds.
    pub fn read_all(sources: &[Source]) -> Result<Vec<Self>> {
        let (mut groups, mut known) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
        for (place, source) in sources.iter().enumerate() {
            let group = *known.entry(source.reading()).or_insert(groups.len());
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(place);
        }
        let (calendars, numberings) = Default::default();
        let read = |places: &Vec<usize>| -> Result<_> {
            let sharing = Vec::from_iter(places.iter().map(|&place| &sources[place]));
            let mut read = Self::of_file(&sharing[0].file()?, &sharing)?;
            for Self { dates, lines, .. } in &mut read {
                share(dates, &calendars);
                share(lines, &numberings);
            }
            Ok(read)
        };
        let mut all = Vec::new();
        for (places, read) in groups.iter().zip(map_all(groups.iter().collect(), read)) {
            let placed = |bars: Self| Self { leader: places[bars.leader], ..bars };
            all.extend(places.iter().copied().zip(read?.into_iter().map(placed)));
        }
        all.sort_by_key(|(place, _)| *place);
        Ok(all.into_iter().map(|(_, bars)| bars).collect())
    }

    /// The ISO date of a row, with the time if a day has several. Empty if the file has no dates.
    pub fn date(&self, row: usize) -> String {
        self.dates.get(row).map(|moment| moment.text(self.intraday)).unwrap_or_default()
    }

    /// Where `row` is, for an error about its values.
    pub fn place(&self, row: usize) -> Place {
        Place::line(self.file.path.display(), self.lines[row].into())
    }

    /// Makes one bar of the neighbouring rows that have the same of `numbers`, and leaves out the
    /// rows that have none. A merged bar has the date, the close and the other columns of its last row.
    pub fn merge<T: PartialEq>(&mut self, numbers: &[Option<T>]) {
        let mut kept = Vec::from_iter(numbers.iter().map(Option::is_some));
        let goes_on = |&row: &usize| numbers[row].is_some() && numbers[row] == numbers[row - 1];
        for row in (1..numbers.len()).filter(goes_on) {
            kept[row - 1] = false;
            let combine = |values: Option<&mut Vec<f64>>, both: fn(f64, f64) -> f64| {
                values
                    .into_iter()
                    .for_each(|values| values[row] = both(values[row - 1], values[row]));
            };
            combine(self.open.as_mut(), |earlier, _| earlier);
            combine(self.high.as_mut(), f64::max);
            combine(self.low.as_mut(), f64::min);
            combine(self.volume.as_mut().map(|volume| &mut volume.values), |one, other| {
                one + other
            });
        }
        self.retain(&kept);
    }

    /// Moves each row to its one of `places` among so many `bars`. A bar without a row is flat at the
    /// last close, or else at the first, and has no volume and no dividend.
    pub fn spread(&mut self, places: &[usize], bars: usize) {
        // For each bar, the last row up to it, and whether that is its own.
        let mut rows = vec![(0, false); bars];
        for (row, &place) in places.iter().enumerate() {
            rows[place..places.get(row + 1).copied().unwrap_or(bars)].fill((row, false));
            rows[place].1 = true;
        }
        let spread = |values: &mut Vec<f64>, stand_in: &dyn Fn(usize, f64) -> f64| {
            *values = rows
                .iter()
                .map(|&(row, is_own)| if is_own { values[row] } else { stand_in(row, values[row]) })
                .collect();
        };
        for part in [&mut self.open, &mut self.high, &mut self.low].into_iter().flatten() {
            spread(part, &|row, _| self.close[row]);
        }
        spread(&mut self.close, &|_, last| last);
        self.dividends.iter_mut().for_each(|dividends| spread(dividends, &|_, _| 0.0));
        self.volume.iter_mut().for_each(|volume| spread(&mut volume.values, &|_, _| 0.0));
        for other in &mut self.others {
            let is_sparse = other.is_sparse(0..places.len());
            spread(&mut other.values, &|_, last| if is_sparse { 0.0 } else { last });
        }
        for OtherColumn { values, .. } in self.volume.iter_mut().chain(&mut self.others) {
            values[..places[0]].fill(f64::NAN);
            values[places[places.len() - 1] + 1..].fill(f64::NAN);
        }
        self.lines = Arc::new(rows.iter().map(|&(row, _)| self.lines[row]).collect());
    }

    /// Leaves out the rows that are not `kept`. Their dividends are paid on the next row that is.
    fn retain(&mut self, kept: &[bool]) {
        fn retain<T>(values: &mut Vec<T>, kept: &[bool]) {
            let mut kept = kept.iter();
            values.retain(|_| kept.next() == Some(&true));
        }
        if kept.iter().all(|&is_kept| is_kept) {
            return;
        }
        self.first = kept[..self.first].iter().filter(|&&is_kept| is_kept).count();
        self.dividends.iter_mut().for_each(|dividends| carry_forward(dividends, kept));
        let parts = [&mut self.open, &mut self.high, &mut self.low, &mut self.dividends];
        let others = self.volume.iter_mut().chain(&mut self.others).map(|other| &mut other.values);
        for values in parts.into_iter().flatten().chain(others).chain([&mut self.close]) {
            retain(values, kept);
        }
        retain(Arc::make_mut(&mut self.dates), kept);
        retain(Arc::make_mut(&mut self.lines), kept);
    }

    pub(super) fn of_file(file: &File, sources: &[&Source]) -> Result<Vec<Self>> {
        let prices = PriceFile::open(file, &sources[0].options)?;
        let has_symbols = sources.iter().all(|source| source.table.get("symbol").is_some());
        let parts = if has_symbols { symbols::split(&prices.data)? } else { FxHashMap::default() };
        if parts.len() < 2 {
            return Self::of_table(&prices, file, sources);
        }
        let of_part = |(leader, source): (usize, &&Source)| {
            let key = source.table.require("symbol", "\"AAA\"")?;
            let symbol = key.text()?;
            let Some(part) = parts.get(&*symbols::in_capitals(symbol)) else {
                // The file of one share that has changed its name.
                return match sources.len() == 1 && symbol == file.stem() {
                    true => Ok(Self::of_table(&prices, file, sources)?.remove(0)),
                    false => {
                        Err(Error::unknown("symbol", symbol, parts.keys().collect::<BTreeSet<_>>())
                            .at(&key.place))
                    }
                };
            };
            let read =
                prices.of_part(part).and_then(|prices| Self::of_table(&prices, file, &[source]));
            Ok(Self { leader, ..read.map_err(|error| error.within(quoted(symbol)))?.remove(0) })
        };
        map_all(sources.iter().enumerate().collect(), of_part).into_iter().collect()
    }

    fn of_table(prices: &PriceFile, file: &File, sources: &[&Source]) -> Result<Vec<Self>> {
        let wanted = sources.iter().map(|source| Wanted::new(prices, source));
        let mut wanted = wanted.collect::<Result<Vec<_>>>()?;
        for asset in &mut wanted {
            asset.columns = prices.bar_columns(asset.chosen.price);
        }
        // In a universe, the columns of a wide file outlast the first asset, and are read by themselves.
        if !(sources[0].is_of_universe && Source::is_a_column(sources[0].table)) {
            wanted[0].columns.extend(prices.other_columns());
        }
        let mut is_price = vec![false; prices.data.columns().len()];
        wanted.iter().for_each(|asset| is_price[asset.chosen.price] = true);
        let assets = repair::read(prices, Manner { power: 0, keeps_earlier: true }, &wanted)?;
        let bars = |(repaired, source): (Repaired, &&Source)| {
            let symbol =
                source.table.read("symbol", Node::text)?.filter(|symbol| *symbol != file.stem());
            let name =
                symbol.map_or(file.name(), |symbol| format!("{}, {}", file.name(), quoted(symbol)));
            Self::new(repaired, prices, &is_price, (file, &name))
        };
        assets.into_iter().zip(sources).map(bars).collect()
    }

    fn new(
        repaired: Repaired,
        prices: &PriceFile,
        is_price: &[bool],
        (file, name): (&File, &str),
    ) -> Result<Self> {
        let Repaired { mut series, first, note, goes_on } = repaired;
        let mut parts = series.columns.iter().filter(|column| column.role.is_like_a_price());
        parts.find_map(|column| column.fault.clone()).map_or(Ok(()), Err)?;
        let unadjusted = series.take(&BarRole::Unadjusted);
        let [open, high, low] = [BarRole::Open, BarRole::High, BarRole::Low].map(|role| {
            let column = series.take(&role)?;
            Some(part_of_bar(column, unadjusted.as_ref(), &mut series, prices))
        });
        if let (Some(high), Some(low)) = (&high, &low) {
            let (open, close) = (open.as_ref().unwrap_or(&series.prices), &series.prices);
            let is_outside = |&row: &usize| {
                open[row].min(close[row]) < low[row] || open[row].max(close[row]) > high[row]
            };
            let outside: NotedRows =
                (first..close.len()).filter(is_outside).map(|row| series.lines[row]).collect();
            series
                .warnings
                .extend(outside.warning("has", "whose open or close is beyond its high or low"));
        }
        let other = |PriceColumn { role, place, values, fault }| {
            let name = if let BarRole::Other(name) = role { name } else { "volume".into() };
            OtherColumn { name, values, fault, is_price: is_price[place] }
        };
        let named = |text: &String| format!("{name}: {text}");
        Ok(Self {
            note: named(&note),
            warnings: series.warnings.iter().map(named).collect(),
            intraday: series.is_intraday(),
            dividends: series.take(&BarRole::Dividends).map(|column| column.values),
            volume: series.take(&BarRole::Volume).map(other),
            others: series.columns.into_iter().map(other).collect(),
            leader: 0,
            dates: series.dates.into(),
            close: series.prices,
            lines: series.lines.into(),
            open,
            high,
            low,
            first,
            goes_on,
            file: file.clone(),
        })
    }
}

/// Replaces `list` by the first of its length that was `seen`, if they are equal.
fn share<T: Eq>(list: &mut Arc<Vec<T>>, seen: &Mutex<FxHashMap<usize, Arc<Vec<T>>>>) {
    let first = lock(seen).entry(list.len()).or_insert(list.clone()).clone();
    if first == *list {
        *list = first;
    }
}

/// An open, a high or a low, scaled to the adjusted close. The close stands in where one is missing.
fn part_of_bar(
    column: PriceColumn,
    unadjusted: Option<&PriceColumn>,
    series: &mut PriceSeries,
    prices: &PriceFile,
) -> Vec<f64> {
    let (mut values, mut missing) = (column.values, NotedRows::default());
    for (row, (value, &close)) in values.iter_mut().zip(&series.prices).enumerate() {
        if let Some(base) = unadjusted.map(|unadjusted| unadjusted.values[row]) {
            // An open at the close stays exactly at it.
            *value = if *value == base { close } else { *value * (close / base) };
        }
        if !(*value > 0.0 && value.is_finite()) {
            *value = close;
            if close > 0.0 {
                missing.add(series.lines[row].into());
            }
        }
    }
    let before = format!("the close stands in for {} in", quoted(&prices.data.label(column.place)));
    series.warnings.extend(missing.warning(&before, "where it is missing or not above 0"));
    values
}
