//! All the assets of a scenario on one calendar, read once however many games play them.

use std::fmt::Write;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::asset::{self, Asset};
use super::calendar::{Calendar, Interval, USUAL_START};
use super::join::{Joined, join};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::data::Options;
use crate::formats::document::Node;
use crate::formats::prices::Bars;
use crate::games::rows;

const MOST_ASSETS: usize = 100;
/// The keys of `[rules.data]`, beside those of the order.
const KEYS: [&str; 4] = ["from", "to", "indexes", "interval"];
/// Headings that the bar itself has.
const BAR: [&str; 6] = ["open", "high", "low", "close", "price", "volume"];

pub struct Record {
    pub assets: Vec<Asset>,
    pub calendar: Calendar,
    /// The first bar that is not before `from`.
    pub first: usize,
    pub bars_a_year: f64,
    /// Those of [`KEYS`] that were given.
    pub keys: Vec<Node>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// Each with a text of all that it depends on.
static IN_USE: Mutex<Vec<(String, Weak<Record>)>> = Mutex::new(Vec::new());

impl Record {
    /// The record that `rules` describe. The games of a sweep share one.
    pub fn shared(rules: &Node) -> Result<Arc<Self>> {
        let (usual, no_data) = ([asset::usual()], Node::of_table::<Node>("data", []));
        let assets = rules.read("assets", Node::items)?.unwrap_or(&usual);
        if !(1..=MOST_ASSETS).contains(&assets.len()) {
            let error = rules
                .require("assets", "[]")?
                .error(format_args!("must be from 1 to {MOST_ASSETS}"));
            return Err(error.help("write each below a heading [[rules.assets]]"));
        }
        let data = rules.get("data").unwrap_or(&no_data);
        data.allow_keys(&[&KEYS[..], &rows::KEYS].concat())?;
        let source = source(assets, data);
        let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        let held = in_use().iter().filter(|it| it.0 == source).find_map(|it| it.1.upgrade());
        let record = held.map_or_else(|| Self::read(assets, data).map(Arc::new), Ok)?;
        let mut in_use = in_use();
        in_use.retain(|(held, record)| record.strong_count() > 0 && *held != source);
        in_use.push((source, Arc::downgrade(&record)));
        let of_files = ["to", "indexes"].into_iter().chain(rows::KEYS);
        match of_files.filter(|_| !record.has_files()).find_map(|key| data.get(key)) {
            Some(key) => Err(key.error("needs an asset with a file").help("remove it, or add one")),
            None => Ok(record),
        }
    }

    pub fn has_files(&self) -> bool {
        self.assets.iter().any(|asset| asset.file.is_some())
    }

    /// What `name` of an asset is called in a rule and in the trace.
    pub fn qualified(&self, asset: &Asset, name: &str) -> String {
        if self.assets.len() == 1 { name.to_owned() } else { format!("{}.{name}", asset.name) }
    }

    fn read(nodes: &[Node], data: &Node) -> Result<Self> {
        let has_file = nodes.iter().map(asset::has_file).collect::<Result<Vec<_>>>()?;
        let recorded = nodes.iter().zip(&has_file).filter(|(_, has_file)| **has_file);
        let files = recorded.map(|(node, _)| Ok((node, read_bars(node, data)?)));
        let mut files = files.collect::<Result<Vec<_>>>()?;
        let joined = (!files.is_empty()).then(|| join(&files)).transpose()?;
        let indexes = indexes(data, &files, joined.as_ref())?;
        let mut notes = Vec::from_iter(files.iter().map(|(_, bars)| bars.note.clone()));
        let mut warnings = Vec::from_iter(files.iter().flat_map(|(_, bars)| bars.warnings.clone()));
        warnings.extend(joined.iter().flat_map(|joined| joined.warnings.clone()));
        let calendar = calendar(
            data,
            files.first_mut().map(|(_, bars)| bars).zip(joined.as_ref()),
            &mut warnings,
        )?;
        let first = joined.as_ref().map_or(0, |joined| joined.first);
        let bars_a_year = calendar.bars_a_year(first);

        let mut files = files.into_iter().zip(joined.map(|joined| joined.kept).unwrap_or_default());
        let mut assets: Vec<Asset> = Vec::new();
        for (node, has_file) in nodes.iter().zip(has_file) {
            let mut asset = match has_file.then(|| files.next()).flatten() {
                Some(((_, bars), kept)) => {
                    Asset::recorded(node, bars, |values| only(values, &kept))?
                }
                None => Asset::synthetic(node, bars_a_year)?,
            };
            if assets.iter().any(|earlier| earlier.name == asset.name) {
                let error = Error::input(format!("two assets are called `{}`", asset.name));
                return Err(error
                    .at(&node.get("name").unwrap_or(node).place)
                    .help("give each a `name` of its own"));
            }
            asset
                .columns
                .iter_mut()
                .for_each(|column| column.is_index = indexes.contains(&column.name));
            assets.push(asset);
        }
        let synthetic = assets.iter().filter(|asset| asset.file.is_none());
        let synthetic =
            Vec::from_iter(synthetic.map(|asset| format!("`{}`", asset.name))).join(", ");
        if !synthetic.is_empty() {
            let hint = match (notes.is_empty(), assets.len()) {
                (false, _) => "",
                (true, 1) => "; play real ones with --data FILE",
                (true, _) => "; to play real ones, give each asset a `file`",
            };
            notes.push(format!("The prices of {synthetic} are synthetic{hint}"));
        }
        let mut told = rustc_hash::FxHashSet::default();
        warnings.retain(|warning| told.insert(warning.clone()));
        let keys = KEYS.iter().filter_map(|key| data.get(key)).cloned().collect();
        Ok(Self { assets, calendar, first, bars_a_year, keys, notes, warnings })
    }
}

/// The keys, and the length and the time of the last change of each file.
fn source(assets: &[Node], data: &Node) -> String {
    let mut source = Node::of_table("", KEYS.map(|key| data.get(key).cloned())).to_toml();
    for asset in assets {
        let path = asset.get("file").and_then(|file| Some(file.folder.join(file.text().ok()?)));
        let found = path.as_ref().and_then(|path| path.metadata().ok());
        let stamp = found.map(|found| (found.len(), found.modified().ok()));
        let _ = write!(source, "{}{path:?}{stamp:?}", asset.to_toml());
    }
    source
}

/// A column that no rule may want must not keep the prices from being played.
fn read_bars(asset: &Node, data: &Node) -> Result<Bars> {
    Bars::read(asset, data, &|heading| !BAR.contains(&heading)).or_else(|error| {
        let mut bars = Bars::read(asset, data, &|_| false).map_err(|_| error.clone())?;
        if data.get("indexes").is_some() {
            return Err(error);
        }
        let (name, cause) = (bars.file.name(), error.message());
        bars.warnings.push(format!("{name}: rules can read only its bars, because of {cause}"));
        Ok(bars)
    })
}

fn only<T>(mut values: Vec<T>, kept: &[bool]) -> Vec<T> {
    let mut kept = kept.iter();
    values.retain(|_| kept.next() == Some(&true));
    values
}

fn calendar(
    data: &Node,
    leader: Option<(&mut Bars, &Joined)>,
    warnings: &mut Vec<String>,
) -> Result<Calendar> {
    let interval = data.read("interval", Interval::read)?;
    let later = interval.unwrap_or(Interval::Weekday);
    match (leader, data.get("interval")) {
        (None, _) => {
            let from = data.get("from").map(|_| Options::read(data, data)).transpose()?;
            Ok(Calendar::made_up(from.map_or(USUAL_START, |options| options.from), later, None))
        }
        (Some((bars, joined)), given) if bars.dates.is_empty() => {
            warnings.extend(given.is_none().then(|| {
                format!(
                    "{}: its bars are taken as weekdays; if they are not, set rules.data.interval",
                    bars.file.name()
                )
            }));
            Ok(Calendar::made_up(USUAL_START, later, Some(joined.count)))
        }
        (Some((bars, _)), Some(given)) => Err(given
            .error(format_args!("cannot be set, since {} has dates", bars.file.name()))
            .help("remove it")),
        (Some((bars, joined)), None) => {
            let dates = only(std::mem::take(&mut bars.dates), &joined.kept[0]);
            Ok(Calendar::of_dates(dates, joined.first, bars.intraday))
        }
    }
}

/// The columns that `indexes` lists. Each needs a return for every bar that is played.
fn indexes(data: &Node, files: &[(&Node, Bars)], joined: Option<&Joined>) -> Result<Vec<String>> {
    let Some(joined) = joined else { return Ok(Vec::new()) };
    let columns = files.iter().zip(&joined.kept).flat_map(|((_, bars), kept)| {
        bars.others.iter().map(move |(name, values)| (name, values, bars, kept))
    });
    let check = |node: &Node| {
        let wanted = text::slug(node.text()?);
        if !columns.clone().any(|(name, ..)| *name == wanted) {
            return Err(Error::unknown("column", node.text()?, columns.clone().map(|it| it.0))
                .at(&node.place));
        }
        for (_, values, bars, kept) in columns.clone().filter(|(name, ..)| **name == wanted) {
            let is_unfit =
                |&row: &usize| kept[row] && (values[row] <= 0.0 || !values[row].is_finite());
            if let Some(row) = (bars.first..values.len()).find(is_unfit) {
                return Err(Error::input(format!(
                    "the index `{wanted}` is missing, or not above 0"
                ))
                .at(&bars.place(row))
                .help("fill it in, or leave these rows out with `from` and `to`"));
            }
        }
        Ok(wanted)
    };
    data.read("indexes", Node::items)?.unwrap_or_default().iter().map(check).collect()
}
