//! All the assets of a scenario on one calendar, read once however many games play them.

use std::fmt::Write;
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashSet;

use super::asset::{self, Asset, Listing};
use super::calendar::{Calendar, Interval, USUAL_START};
use super::columns::{BarValues, Motions};
use super::join::{LostEntry, join};
use super::overview;
use super::universe::{self, Entries, Entry};
use crate::base::error::{Error, Result};
use crate::base::sync::{lock, map_all};
use crate::base::{limits, text};
use crate::formats::data::{Options, quoted};
use crate::formats::document::{Node, Value};
use crate::formats::prices::{Bars, DatedColumns, Source};
use crate::games::rows;
use crate::sim::kernel::Table;

/// Of a universe, so many warnings about its files are told.
const MOST_WARNINGS: usize = 8;
/// The keys of `[rules.data]`, beside those of the order.
const KEYS: [&str; 7] = ["from", "to", "indexes", "values", "fixed", "interval", "universe"];

pub struct JoinedAssets {
    pub assets: Vec<Asset>,
    pub calendar: Calendar,
    /// The first bar that is not before `from`.
    pub first: usize,
    pub bars_a_year: f64,
    /// Those of [`KEYS`] that were given.
    pub keys: Vec<Node>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub lost_entries: Vec<LostEntry>,
    /// 1 for each bar that begins a day on which a holiday or a delisting may matter, if any does.
    pub unusual_bars: Option<Table>,
    /// Whether they look like the members of an index today.
    pub are_survivors: bool,
}

/// Each with a text of all that it depends on.
static IN_USE: Mutex<Vec<(String, Weak<JoinedAssets>)>> = Mutex::new(Vec::new());

impl JoinedAssets {
    /// The record that `rules` describe. The games of a sweep share one.
    pub fn shared(rules: &Node) -> Result<Arc<Self>> {
        let (usual, no_data) = ([asset::usual()], Node::of_table::<Node>("data", []));
        let assets = rules.read("assets", Node::items)?.unwrap_or(&usual);
        check_count(assets.len(), rules)?;
        let data = rules.get("data").unwrap_or(&no_data);
        data.allow_keys(&[&KEYS[..], &rows::KEYS].concat())?;
        let source = source(assets, data, rules);
        let held = lock(&IN_USE)
            .iter()
            .filter(|(held, _)| *held == source)
            .find_map(|(_, record)| record.upgrade());
        let record = held.map_or_else(|| Self::read(assets, data, rules).map(Arc::new), Ok)?;
        let mut in_use = lock(&IN_USE);
        in_use.retain(|(held, record)| record.strong_count() > 0 && *held != source);
        in_use.push((source, Arc::downgrade(&record)));
        let of_files = ["to"].into_iter().chain(Motions::KEYS).chain(rows::KEYS);
        match of_files.filter(|_| !record.has_files()).find_map(|key| data.get(key)) {
            Some(key) => Err(key.error("needs an asset with a file").help("remove it, or add one")),
            None => Ok(record),
        }
    }

    pub fn has_files(&self) -> bool {
        self.assets.iter().any(|asset| asset.file.is_some())
    }

    pub fn has_dividends(&self) -> bool {
        self.assets.iter().any(|asset| asset.dividends.is_some())
    }

    /// The place of the asset that `key` names, by its name or its ticker.
    pub fn asset_named(&self, key: &Node) -> Result<usize> {
        let typed = key.text()?;
        let is_it = |asset: &Asset| {
            [&asset.name, &asset.ticker].iter().any(|name| name.eq_ignore_ascii_case(typed))
        };
        let known = self.assets.iter().map(|asset| &asset.ticker);
        self.assets
            .iter()
            .position(is_it)
            .ok_or_else(|| Error::unknown("asset", typed, known).at(&key.place))
    }

    /// What `name` of an asset is called in a rule and in the trace.
    pub fn qualified(&self, asset: &Asset, name: &str) -> String {
        if self.assets.len() == 1 { name.to_owned() } else { format!("{}.{name}", asset.name) }
    }

    fn read(tables: &[Node], data: &Node, rules: &Node) -> Result<Self> {
        let Entries { all: mut entries, is_universe, notes: chosen } =
            Entries::of(tables, data, rules)?;
        check_count(entries.len(), rules)?;
        let given = data.read("universe", Node::flag)?;
        let is_universe = given.unwrap_or(is_universe);
        let mut files = Bars::read_all(&sources(&entries, (data, rules), is_universe)?)?;
        let mut warnings = Vec::from_iter(files.iter().flat_map(|bars| bars.warnings.clone()));
        warnings.extend(leave_out_short(&mut entries, &mut files, rules)?);
        let sources = sources(&entries, (data, rules), is_universe)?;
        let mut notes = Vec::from_iter(files.iter().map(|bars| bars.note.clone()));
        let tables = Vec::from_iter(sources.iter().map(|source| source.table));
        let joined = join(&tables, &mut files, is_universe, data.get("interval"))?;
        let mut survivors = None;
        if is_universe {
            notes = overview::notes(&files, &joined.listings, notes);
            notes.extend(overview::tickers(&tables));
            survivors = overview::survivors(&files, &joined.listings);
            warnings.splice(0..0, survivors.clone());
            add_shared_columns(&sources, &mut files)?;
        }
        notes.extend(chosen.into_iter().chain(joined.notes));
        warnings.extend(joined.warnings);
        let columns = columns(data, &mut files, is_universe)?;
        let first = files.first().map_or(0, |bars| bars.first);
        let calendar = calendar(data, files.first_mut(), &mut warnings)?;
        let bars_a_year = calendar.bars_a_year(first);

        let listings = joined.listings.into_iter().chain(std::iter::repeat(None));
        let mut recorded = files.into_iter().zip(listings).zip(columns);
        let parts = entries
            .iter()
            .map(|entry| (&entry.table, entry.table.get("file").and_then(|_| recorded.next())));
        let asset = |(table, part)| match part {
            Some(((bars, listing), columns)) => Asset::recorded(table, bars, listing, columns),
            None => Asset::synthetic(table, bars_a_year),
        };
        let assets = map_all(parts.collect(), asset).into_iter().collect::<Result<Vec<_>>>()?;
        check_names(&assets, &entries)?;
        notes.extend(overview::synthetic(&assets));
        let mut told = FxHashSet::default();
        warnings.retain(|warning| told.insert(warning.clone()));
        if is_universe && warnings.len() > MOST_WARNINGS + 1 {
            let more = warnings.split_off(MOST_WARNINGS).len();
            warnings.push(format!("The data has {more} more such warnings. To see those of some assets, play just these."));
        }
        notes.dedup();
        let mut keys = Vec::from_iter(KEYS.iter().filter_map(|key| data.get(key)).cloned());
        keys.extend(
            (is_universe && given.is_none()).then(|| Node::new("universe", Value::Flag(true))),
        );
        let (lost_entries, unusual_bars) =
            (joined.lost_entries, unusual_bars(&assets, calendar.bars()));
        Ok(Self {
            assets,
            calendar,
            first,
            bars_a_year,
            keys,
            notes,
            warnings,
            lost_entries,
            unusual_bars,
            are_survivors: survivors.is_some(),
        })
    }
}

fn check_count(assets: usize, rules: &Node) -> Result<()> {
    if (1..=limits::ASSETS).contains(&assets) {
        return Ok(());
    }
    let error = rules
        .require("assets", "[]")?
        .error(format_args!("must be from 1 to {}", text::grouped(limits::ASSETS)));
    Err(error.help(
        "write each below a heading [[rules.assets]], or choose some of the data's with --assets",
    ))
}

fn check_names(assets: &[Asset], entries: &[Entry]) -> Result<()> {
    let mut names = FxHashSet::default();
    let Some((asset, Entry { table, .. })) =
        assets.iter().zip(entries).find(|(asset, _)| !names.insert(&asset.name))
    else {
        return Ok(());
    };
    let error = Error::input(format!("two assets are called `{}`", asset.name));
    Err(error
        .at(&table.get("name").unwrap_or(table).place)
        .help("give each a `name` of its own, or rename a file or a column"))
}

/// Those of the `entries` that have a file.
fn sources<'a>(
    entries: &'a [Entry],
    (data, rules): (&'a Node, &'a Node),
    is_of_universe: bool,
) -> Result<Vec<Source<'a>>> {
    let mut sources = Vec::new();
    for Entry { table, path, file } in entries {
        if asset::has_file(table)? {
            let mut source = Source::new(table, path, data, rules)?;
            (source.loaded, source.is_of_universe) = (file.clone(), is_of_universe);
            sources.push(source);
        }
    }
    Ok(sources)
}

/// Drops each asset of a universe that has no move within the dates, and gives a warning of them.
fn leave_out_short(
    entries: &mut Vec<Entry>,
    files: &mut Vec<Bars>,
    rules: &Node,
) -> Result<Option<String>> {
    let is_short = |bars: &Bars| bars.close.len() - bars.first < 2;
    let mut recorded = files.iter();
    let short = entries.extract_if(.., |entry| {
        entry.table.get("file").and_then(|_| recorded.next()).is_some_and(is_short)
    });
    let name = |Entry { table, .. }: Entry| {
        ["symbol", "name", "file"].iter().find_map(|key| table.get(key)?.text().ok()).map(quoted)
    };
    let names = Vec::from_iter(short.filter_map(name)).join(", ");
    files.retain(|bars| !is_short(bars));
    if files.is_empty() && !names.is_empty() {
        return Err(rules
            .require("assets", "[]")?
            .error("have no two prices within the dates")
            .help("widen `from` and `to`"));
    }
    Ok((!names.is_empty()).then(|| {
        format!(
            "Left out for having under two prices within the dates: {}",
            text::shorten(&names, 200)
        )
    }))
}

/// Gives the first asset of each wide file the file's columns that are no asset's prices.
fn add_shared_columns(sources: &[Source], files: &mut [Bars]) -> Result<()> {
    let headings = sources.iter().filter_map(|source| source.table.get("column")?.text().ok());
    let (prices, mut read) = (FxHashSet::from_iter(headings.map(text::slug)), FxHashSet::default());
    for (place, source) in sources.iter().enumerate() {
        if Source::is_a_column(source.table)
            && !files[0].dates.is_empty()
            && read.insert(files[place].file.path.clone())
        {
            files[place].others =
                DatedColumns::read(source, |name| !prices.contains(name))?.on(&files[0].dates);
        }
    }
    Ok(())
}

/// An order may wait from the bar before a holiday to the one after it.
fn unusual_bars(assets: &[Asset], bars: usize) -> Option<Table> {
    let mut unusual = vec![0.0; bars];
    for Listing { last, holidays, .. } in assets.iter().filter_map(|asset| asset.listing.as_ref()) {
        last.iter().for_each(|&last| unusual[last] = 1.0);
        for (bar, _) in holidays
            .iter()
            .flat_map(|table| table.numbers.iter().enumerate())
            .filter(|(_, is_one)| **is_one > 0.0)
        {
            unusual[bar - 1..bars.min(bar + 2)].fill(1.0);
        }
    }
    unusual.contains(&1.0).then(|| Table::new(unusual))
}

/// The keys, and the length and the time of the last change of each file.
fn source(assets: &[Node], data: &Node, rules: &Node) -> String {
    let rates =
        ["inflation", "cash_rate"].map(|key| rules.get(key).filter(|rate| rate.number().is_err()));
    let keys = KEYS.iter().map(|key| data.get(key)).chain([rules.get("splits")]).chain(rates);
    let mut source = Node::of_table("", keys.flatten().cloned()).to_toml();
    for asset in assets {
        source += &asset.to_toml();
        let Some(file) = asset.get("file") else { continue };
        let own = file.text().ok().map(|name| file.folder.join(name));
        for path in own.into_iter().chain(universe::files_in(file).into_iter().flatten().flatten())
        {
            let stamp = path.metadata().ok().map(|found| (found.len(), found.modified().ok()));
            let _ = write!(source, "{:?}{stamp:?}", file.folder);
        }
    }
    source
}

/// Takes each asset's volume and other columns out of its bars. Assets that share a file share its
/// columns, but only the first has the others' prices among them, or names would grow with the square.
fn columns(data: &Node, files: &mut [Bars], is_universe: bool) -> Result<Vec<Vec<BarValues>>> {
    let motions = Motions::read(data, files)?;
    let (mut all, mut shared) = (Vec::new(), Vec::<Vec<BarValues>>::new());
    for bars in files {
        let volume = bars.volume.take().map(|volume| motions.column(volume, bars));
        let mut own = Vec::from_iter(volume.transpose()?);
        own.extend(shared.get(bars.leader).filter(|_| !is_universe).into_iter().flatten().cloned());
        let mut for_others = Vec::new();
        for other in std::mem::take(&mut bars.others) {
            let is_price = other.is_price;
            let column = motions.column(other, bars)?;
            for_others.extend((!is_price).then(|| column.clone()));
            own.push(column);
        }
        shared.push(for_others);
        all.push(own);
    }
    Ok(all)
}

fn calendar(
    data: &Node,
    leader: Option<&mut Bars>,
    warnings: &mut Vec<String>,
) -> Result<Calendar> {
    let interval = data.read("interval", Interval::read)?;
    let later = interval.unwrap_or(Interval::Weekday);
    match (leader, data.get("interval")) {
        (None, _) => {
            let from = data.get("from").map(|_| Options::read(data, data)).transpose()?;
            Ok(Calendar::made_up(from.map_or(USUAL_START, |options| options.from), later, None))
        }
        (Some(bars), given) if bars.dates.is_empty() => {
            warnings.extend(given.is_none().then(|| {
                format!(
                    "{}: its bars are taken as weekdays; if they are not, set rules.data.interval",
                    bars.file.name()
                )
            }));
            Ok(Calendar::made_up(USUAL_START, later, Some(bars.close.len())))
        }
        (Some(bars), _) => Ok(Calendar::of_dates(
            Arc::unwrap_or_clone(std::mem::take(&mut bars.dates)),
            bars.first,
            bars.intraday,
        )),
    }
}
