//! All the assets of a scenario on one calendar, read once however many games play them.

use std::fmt::Write;
use std::sync::{Arc, Mutex, Weak};

use super::asset::{self, Asset};
use super::calendar::{Calendar, Interval, USUAL_START};
use super::columns::{BarValues, Motions};
use super::join::{LostEntry, join};
use crate::base::error::{Error, Result};
use crate::base::sync::lock;
use crate::formats::data::Options;
use crate::formats::document::Node;
use crate::formats::prices::{Bars, Source};
use crate::games::rows;

const MOST_ASSETS: usize = 100;
/// The keys of `[rules.data]`, beside those of the order.
const KEYS: [&str; 6] = ["from", "to", "indexes", "values", "fixed", "interval"];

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
}

/// Each with a text of all that it depends on.
static IN_USE: Mutex<Vec<(String, Weak<JoinedAssets>)>> = Mutex::new(Vec::new());

impl JoinedAssets {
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

    /// What `name` of an asset is called in a rule and in the trace.
    pub fn qualified(&self, asset: &Asset, name: &str) -> String {
        if self.assets.len() == 1 { name.to_owned() } else { format!("{}.{name}", asset.name) }
    }

    fn read(nodes: &[Node], data: &Node, rules: &Node) -> Result<Self> {
        let has_file = nodes.iter().map(asset::has_file).collect::<Result<Vec<_>>>()?;
        let recorded = nodes.iter().enumerate().filter(|(place, _)| has_file[*place]);
        let sources = recorded.map(|(place, node)| {
            Source::new(node, &format!("rules.assets.{}", place + 1), data, rules)
        });
        let sources = sources.collect::<Result<Vec<_>>>()?;
        let mut files = Bars::read_all(&sources)?;
        let mut notes = Vec::from_iter(files.iter().map(|bars| bars.note.clone()));
        let mut warnings = Vec::from_iter(files.iter().flat_map(|bars| bars.warnings.clone()));
        let joined = join(&Vec::from_iter(sources.iter().map(|source| source.table)), &mut files)?;
        notes.extend(joined.notes);
        warnings.extend(joined.warnings);
        let columns = columns(data, &mut files)?;
        let first = files.first().map_or(0, |bars| bars.first);
        let calendar = calendar(data, files.first_mut(), &mut warnings)?;
        let bars_a_year = calendar.bars_a_year(first);

        let mut files = files.into_iter().zip(columns);
        let mut assets: Vec<Asset> = Vec::new();
        for (node, has_file) in nodes.iter().zip(has_file) {
            let asset = match has_file.then(|| files.next()).flatten() {
                Some((bars, columns)) => Asset::recorded(node, bars, columns)?,
                None => Asset::synthetic(node, bars_a_year)?,
            };
            if assets.iter().any(|earlier| earlier.name == asset.name) {
                let error = Error::input(format!("two assets are called `{}`", asset.name));
                return Err(error
                    .at(&node.get("name").unwrap_or(node).place)
                    .help("give each a `name` of its own"));
            }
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
        notes.dedup();
        let keys = KEYS.iter().filter_map(|key| data.get(key)).cloned().collect();
        let lost_entries = joined.lost_entries;
        Ok(Self { assets, calendar, first, bars_a_year, keys, notes, warnings, lost_entries })
    }
}

/// The keys, and the length and the time of the last change of each file.
fn source(assets: &[Node], data: &Node, rules: &Node) -> String {
    let keys = KEYS.iter().map(|key| data.get(key)).chain([rules.get("splits")]);
    let mut source = Node::of_table("", keys.flatten().cloned()).to_toml();
    for asset in assets {
        let path = asset.get("file").and_then(|file| Some(file.folder.join(file.text().ok()?)));
        let found = path.as_ref().and_then(|path| path.metadata().ok());
        let stamp = found.map(|found| (found.len(), found.modified().ok()));
        let folder = asset.get("file").map(|file| &file.folder);
        let _ = write!(source, "{}{folder:?}{stamp:?}", asset.to_toml());
    }
    source
}

/// Takes each asset's volume and other columns out of its bars. Assets that share a file share its
/// columns, but only the first has the others' prices among them, or names would grow with the square.
fn columns(data: &Node, files: &mut [Bars]) -> Result<Vec<Vec<BarValues>>> {
    let motions = Motions::read(data, files)?;
    let (mut all, mut shared) = (Vec::new(), Vec::<Vec<BarValues>>::new());
    for bars in files {
        let volume = bars.volume.take().map(|volume| motions.column(volume, bars));
        let mut own = Vec::from_iter(volume.transpose()?);
        own.extend(shared.get(bars.leader).into_iter().flatten().cloned());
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
        (Some(bars), Some(given)) => Err(given
            .error(format_args!("cannot be set, since {} has dates", bars.file.name()))
            .help("remove it")),
        (Some(bars), None) => {
            Ok(Calendar::of_dates(std::mem::take(&mut bars.dates), bars.first, bars.intraday))
        }
    }
}
