//! One table of a scenario that stands for many assets: a folder, or a file with several tickers.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use super::asset::rule_name;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::data::{is_same_heading, quoted};
use crate::formats::document::{File, Node, Value};
use crate::formats::prices::{Source, Symbols};
use crate::formats::spreadsheet::is_table_name;

/// The keys that only such a table has.
pub const KEYS: [&str; 3] = ["symbols", "names", "of"];

/// The table of one asset.
pub struct Entry {
    pub table: Node,
    /// The dotted key below which a user can add to it.
    pub path: String,
    /// Its file, if that has been read.
    pub file: Option<File>,
}

#[derive(Default)]
pub struct Entries {
    pub all: Vec<Entry>,
    /// Whether a table stood for several that the scenario has no names for.
    pub is_universe: bool,
    pub notes: Vec<String>,
}

/// A ticker, and the keys that find its prices.
type Ticker = (String, Vec<Node>);

impl Entries {
    /// `data` and `rules` are the tables of those names.
    pub fn of(tables: &[Node], data: &Node, rules: &Node) -> Result<Self> {
        let mut entries = Self::default();
        for (table, number) in tables.iter().zip(1..) {
            let path = format!("rules.assets.{number}");
            let is_plainly_one = table.get("file").is_none()
                || table.get("symbol").is_some()
                || tables.len() > 1 && table.get("name").or(table.get("column")).is_some();
            match is_plainly_one && KEYS.iter().all(|key| table.get(key).is_none()) {
                true => entries.all.push(Entry { table: table.clone(), path, file: None }),
                false => entries.add(Source::new(table, &path, data, rules)?, &path, rules)?,
            }
        }
        Ok(entries)
    }

    fn add(&mut self, mut source: Source, path: &str, rules: &Node) -> Result<()> {
        let (table, key) = (source.table, source.table.require("file", "\"prices.csv\"")?);
        let is_chosen = table.get("symbols").or(table.get("names")).is_some();
        let (usual, others) = match files_in(key)? {
            Some(files) => (of_folder(key, files)?, Vec::new()),
            None => {
                source.loaded = Some(source.file()?);
                match Symbols::of(&source)? {
                    Symbols::Tickers(all) => {
                        (all.into_iter().map(|ticker| (ticker, Vec::new())).collect(), Vec::new())
                    }
                    Symbols::Columns { prices, others }
                        if is_chosen && prices.len() + others.len() > 1 =>
                    {
                        of_columns(key, prices, others, rules)
                    }
                    Symbols::Columns { .. } => (Vec::new(), Vec::new()),
                }
            }
        };
        let is_all = table.get("symbols").is_none_or(is_all);
        if usual.len() < 2 && is_all && source.loaded.is_some() && table.get("names").is_none() {
            let table = without(table, &KEYS);
            self.all.push(Entry { table, path: path.to_owned(), file: source.loaded });
            return Ok(());
        }
        let chosen = match table.get("symbols").filter(|_| !is_all) {
            Some(symbols) => chosen(symbols, &[usual, others.clone()].concat())?,
            None => usual,
        };
        let named = self.named(table, chosen)?;
        if is_all && !others.is_empty() && table.get("names").is_none() {
            let others =
                Vec::from_iter(others.iter().map(|(heading, _)| quoted(heading))).join(", ");
            self.notes.push(format!("Not taken for assets: {}", text::shorten(&others, 200)));
        }
        let own = table.get("of");
        own.map_or(Ok(()), |own| {
            own.allow_keys(&Vec::from_iter(named.iter().map(|(name, _)| name)))
        })?;
        let shared = without(table, &[&KEYS[..], &["name"]].concat());
        for (name, (symbol, keys)) in named {
            let mut table = shared.clone();
            let own =
                own.map_or(Ok(None), |own| own.read(&name, Node::entries))?.unwrap_or_default();
            let names = [beside(key, "name", &name), beside(key, "symbol", &symbol)];
            names
                .into_iter()
                .chain(keys)
                .chain(own.iter().cloned())
                .try_for_each(|key| table.insert(key))?;
            self.all.push(Entry {
                table,
                path: format!("{path}.of.{name}"),
                file: source.loaded.clone(),
            });
        }
        Ok(())
    }

    /// Each of `tickers` that is played, after its name in a rule. A scenario that has `names` for its
    /// assets finds them among the tickers, or gives them to as many that were listed.
    fn named(&mut self, table: &Node, tickers: Vec<Ticker>) -> Result<Vec<(String, Ticker)>> {
        let names = table.read("names", Node::items)?.unwrap_or_default();
        let names =
            names.iter().map(|name| Ok(name.text()?.to_owned())).collect::<Result<Vec<_>>>()?;
        let find = |name: &String| tickers.iter().find(|(ticker, _)| is_same_heading(ticker, name));
        let symbols = table.get("symbols");
        let fits = !names.is_empty()
            && symbols.is_none_or(|symbols| !is_all(symbols) && tickers.len() == names.len());
        if !fits {
            self.is_universe = true;
            return Ok(tickers.into_iter().map(|ticker| (rule_name(&ticker.0), ticker)).collect());
        }
        let mut left = tickers.iter().filter(|(ticker, _)| {
            symbols.is_some() && !names.iter().any(|name| is_same_heading(ticker, name))
        });
        let named = names
            .iter()
            .map(|name| Some((name.clone(), find(name).or_else(|| left.next())?.clone())));
        let named = named.collect::<Option<Vec<_>>>().ok_or_else(|| {
            let names = Vec::from_iter(names.iter().map(|name| quoted(name))).join(", ");
            let error = Error::input(format!(
                "the scenario's assets are {names}, and the data has no such names"
            ));
            error.at(&table.place).help(
                "give data with prices for each, and list them in that order: --assets AAA,BBB",
            )
        })?;
        let renamed = named.iter().filter(|(name, (ticker, _))| !is_same_heading(ticker, name));
        let renamed = Vec::from_iter(
            renamed.map(|(name, (ticker, _))| format!("`{name}` is {}", quoted(ticker))),
        );
        self.notes.extend((!renamed.is_empty()).then(|| renamed.join(", ")));
        Ok(named)
    }
}

fn is_all(symbols: &Node) -> bool {
    symbols.text().is_ok_and(|word| word.trim() == "all")
}

/// A key that was not written, and whose errors are those of the key `file`.
fn beside(file: &Node, key: &str, text: &str) -> Node {
    Node { key: key.to_owned(), value: Value::Text(text.to_owned()), ..file.clone() }
}

fn without(table: &Node, keys: &[&str]) -> Node {
    let entries =
        table.entries().unwrap_or_default().iter().filter(|entry| !keys.contains(&&*entry.key));
    Node { value: Value::Table(entries.cloned().collect()), ..table.clone() }
}

/// The tables in the folder that the key `file` names, by their names. `None` if that is no folder.
pub fn files_in(file: &Node) -> Result<Option<Vec<PathBuf>>> {
    let folder = file.folder.join(file.text()?);
    if !folder.is_dir() {
        return Ok(None);
    }
    let cannot = |cause| Error::cannot_read(&folder, &cause).at(&file.place);
    let entries = std::fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    // The listing tells a plain file without a further question to the system.
    let is_folder = |entry: &DirEntry| {
        !entry.file_type().is_ok_and(|kind| kind.is_file()) && entry.path().is_dir()
    };
    let entries = entries.map_err(cannot)?.into_iter().filter(|entry| !is_folder(entry));
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_text = [".txt", ".tsv"].iter().any(|end| name.ends_with(end))
            && !["readme", "license"].iter().any(|start| name.starts_with(start));
        // Hidden files, and the locks of open workbooks.
        (is_table_name(path) || is_text) && !name.starts_with(['.', '~'])
    });
    paths.sort();
    Ok(Some(paths))
}

fn of_folder(key: &Node, files: Vec<PathBuf>) -> Result<Vec<Ticker>> {
    if files.is_empty() {
        return Err(key
            .error("is a folder without price files")
            .help("put a CSV file or a workbook in it for each asset"));
    }
    let folder = Path::new(key.text()?);
    let ticker = |path: PathBuf| {
        let file = folder.join(path.file_name().unwrap_or_default());
        (
            path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            vec![beside(key, "file", &file.to_string_lossy())],
        )
    };
    Ok(files.into_iter().map(ticker).collect())
}

/// The columns that are assets unless some are listed, and the others. Inflation and interest are none.
fn of_columns(
    key: &Node,
    prices: Vec<String>,
    others: Vec<String>,
    rules: &Node,
) -> (Vec<Ticker>, Vec<Ticker>) {
    let rates = ["inflation", "cash_rate"].into_iter().filter_map(|key| rules.get(key));
    let rates =
        Vec::from_iter(rates.filter_map(|rate| rate.get("column").unwrap_or(rate).text().ok()));
    let (rates, prices): (Vec<_>, _) = prices
        .into_iter()
        .partition(|heading| rates.iter().any(|rate| is_same_heading(heading, rate)));
    let ticker = |heading: String| (heading.clone(), vec![beside(key, "column", &heading)]);
    (
        prices.into_iter().map(ticker).collect(),
        rates.into_iter().chain(others).map(ticker).collect(),
    )
}

/// Those of `all` that the key `symbols` lists, in its order.
fn chosen(symbols: &Node, all: &[Ticker]) -> Result<Vec<Ticker>> {
    let listed: Vec<&str> = match &symbols.value {
        Value::List(items) => items.iter().map(Node::text).collect::<Result<_>>()?,
        _ => symbols.text()?.split(',').collect(),
    };
    let names = Vec::from_iter(all.iter().map(|(ticker, _)| text::slug(ticker)));
    let find = |typed: &str| {
        let slug = text::slug(typed);
        let exact = all.iter().position(|(ticker, _)| ticker == typed);
        let found = exact.or_else(|| names.iter().position(|name| *name == slug));
        found.map(|place| all[place].clone()).ok_or_else(|| match all.is_empty() {
            true => symbols
                .error("has nothing to choose from, since the file has one asset")
                .help("leave it out"),
            false => Error::unknown("asset", typed, all.iter().map(|(ticker, _)| ticker))
                .at(&symbols.place),
        })
    };
    listed.into_iter().map(str::trim).map(find).collect()
}
