//! One asset: its keys in a scenario, and its prices from a file or from a model.

use std::ops::Range;
use std::path::Path;

use num_traits::{Signed, ToPrimitive, Zero};

use super::columns::BarValues;
use crate::base::error::{Error, Result};
use crate::base::money::{self, Amount, Currency, Fraction, whole};
use crate::base::text;
use crate::formats::document::{File, Node};
use crate::formats::prices::{Bars, Source};
use crate::sim::kernel::Table;

pub const MOST_PRICE: f64 = 1e13;
/// Into which a lot can divide a unit.
const MOST_PARTS: u64 = 10u64.pow(12);
/// What an asset is called if nothing else names it.
const USUAL_NAME: &str = "asset";
/// A rule has these keys, and every strategy these parameters.
const TAKEN: &str = "when set quit each weight buy sell invest stop_loss take_profit quit_down \
    quit_up and or not true false";
const MODEL_KEYS: &[&str] =
    &["model", "price", "drift", "volatility", "annual_return", "annual_volatility"];

pub struct Asset {
    pub name: String,
    /// Its symbol, or else its name.
    pub ticker: String,
    /// `None` if it has a price on every bar.
    pub listing: Option<Listing>,
    pub lot: Lot,
    /// Whether the scenario sets the lot. If not, it follows from the prices.
    pub is_lot_chosen: bool,
    pub prices: AssetPrices,
    /// What each bar pays on a unit that was held at the close before it.
    pub dividends: Option<Table>,
    /// The volume and the file's other columns of numbers.
    pub columns: Vec<BarValues>,
    pub file: Option<File>,
    /// The keys that say where the prices come from.
    keys: Vec<Node>,
}

/// The bars on which an asset of a universe can be traded.
#[derive(Clone)]
pub struct Listing {
    pub first: usize,
    /// `None` if it is not delisted.
    pub last: Option<usize>,
    /// 1 for each bar between those that it has no price for, if there are any.
    pub holidays: Option<Table>,
}

/// The smallest quantity: `units` over `per`.
#[derive(Clone, Copy)]
pub struct Lot {
    pub units: u64,
    pub per: u64,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each asset")]
pub enum AssetPrices {
    Recorded {
        close: BarValues,
        open: Option<BarValues>,
        high: Option<BarValues>,
        low: Option<BarValues>,
    },
    /// The mean and the standard deviation are of the logarithm of a bar's growth.
    Lognormal { first: f64, drift: f64, volatility: f64 },
}

impl Lot {
    fn read(node: &Node) -> Result<Self> {
        let lot = node.number()?;
        let part = |part: &num_bigint::BigInt| {
            part.to_u64().filter(|parts| (1..=MOST_PARTS).contains(parts))
        };
        let (Some(units), Some(per)) = (part(lot.numer()), part(lot.denom())) else {
            let remedy = "give the smallest quantity that can be traded, such as 1, 100 or 1e-8";
            return Err(node.error("is out of range").help(remedy));
        };
        Ok(Self { units, per })
    }

    /// The largest power of ten, up to a whole unit, that is worth less than a hundredth of a cent
    /// at `price`. That leaves room for resampled and synthetic prices to grow.
    fn fine(price: f64) -> Self {
        let mut powers = (0..=12).map(|digits| 10u64.pow(digits));
        Self {
            units: 1,
            per: powers.find(|&per| price / (per as f64) < 1e-4).unwrap_or(MOST_PARTS),
        }
    }

    pub fn size(self) -> f64 {
        self.units as f64 / self.per as f64
    }

    fn exact(self) -> Fraction {
        whole(self.units) / whole(self.per)
    }
}

/// Checks the keys of `asset`, and says whether it has a file.
pub fn has_file(asset: &Node) -> Result<bool> {
    asset.allow_keys(&[&["name", "lot"], Bars::KEYS, MODEL_KEYS].concat())?;
    let (own, other) = match asset.get("model") {
        None => (asset.require("file", "\"prices.csv\"")?, MODEL_KEYS),
        Some(model) if model.text()?.eq_ignore_ascii_case("lognormal") => (model, Bars::KEYS),
        Some(model) => {
            return Err(Error::unknown("model", model.text()?, ["lognormal"]).at(&model.place));
        }
    };
    match other.iter().find_map(|key| asset.get(key)) {
        Some(stray) => Err(stray
            .error(format_args!("does not go with `{}`", own.key))
            .help("an asset has either a `file` or a `model`: remove the keys of the other")),
        None => Ok(own.key == "file"),
    }
}

/// Gives the assets of `rules` their prices from `file`. They keep their names and their lots, but not
/// what was said of another file's splits and dividends.
pub fn use_data(rules: &mut Node, file: Node) -> Result<()> {
    let mut asset = match rules.read("assets", Node::items)? {
        None | Some([]) => usual(),
        Some([only]) => only.clone(),
        Some(several) => in_one_table(several)?,
    };
    // No inflation is a fact of synthetic prices, and not of those that replace them.
    let is_synthetic = rules
        .read("assets", Node::items)?
        .unwrap_or_default()
        .iter()
        .all(|asset| asset.get("file").is_none());
    rules.entries_mut()?.retain(|entry| {
        !(is_synthetic
            && entry.key == "inflation"
            && entry.number().is_ok_and(|rate| rate.is_zero()))
    });
    let stale = [MODEL_KEYS, &["splits", "dividends", "dated", "symbol"]].concat();
    asset.entries_mut()?.retain(|entry| !stale.contains(&entry.key.as_str()));
    asset.place = file.place.clone();
    asset.insert(file)?;
    rules.insert(Node::of_list("assets", [asset]))
}

/// The table that finds each of some `assets` in one file, by its name.
fn in_one_table(assets: &[Node]) -> Result<Node> {
    let (mut names, mut lots) = (Vec::new(), Vec::new());
    for asset in assets {
        let name = name(
            asset,
            asset.read("file", Node::text)?.and_then(|path| Path::new(path).file_stem()?.to_str()),
        )?;
        lots.extend(asset.get("lot").map(|lot| Node::of_table(&name, [lot.clone()])));
        names.push(Node::of_text("names", &name));
    }
    let lots = (!lots.is_empty()).then(|| Node::of_table("of", lots));
    Ok(Node::of_table("assets", [Some(Node::of_list("names", names)), lots]))
}

/// The asset that is played when a scenario lists none.
pub fn usual() -> Node {
    Node::of_table("assets", [Node::of_text("model", "lognormal")])
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !TAKEN.split(' ').any(|taken| taken.eq_ignore_ascii_case(name))
}

/// What a rule calls `ticker`. One that is a rule's own word ends in `_`.
pub fn rule_name(ticker: &str) -> String {
    let name = text::name_of_ticker(ticker);
    if is_name(&name) && !["withdraw", "limit", "trigger"].contains(&&*name) {
        name
    } else {
        name + "_"
    }
}

/// The name that `asset` gives, or else that of its symbol, its column or the `stem` of its file.
fn name(asset: &Node, stem: Option<&str>) -> Result<String> {
    let Some(node) = asset.get("name") else {
        let symbol = asset.read("symbol", Node::text)?.map(rule_name);
        let column = asset.read("column", Node::text)?.map(text::slug);
        let mut names = symbol.into_iter().chain(column).chain(stem.map(text::slug));
        return Ok(names.find(|name| is_name(name)).unwrap_or(USUAL_NAME.into()));
    };
    match node.text()? {
        name if is_name(name) => Ok(name.to_owned()),
        ticker if ticker.contains(char::is_alphanumeric) => Ok(rule_name(ticker)),
        _ => Err(node.error("cannot be used in a rule").help("give it a letter or a digit")),
    }
}

impl Asset {
    fn new(node: &Node, prices: AssetPrices, file: Option<File>, keys: Vec<Node>) -> Result<Self> {
        let chosen = node.read("lot", Lot::read)?;
        let highest = match &prices {
            AssetPrices::Recorded { close, .. } => close.values.range.high,
            AssetPrices::Lognormal { first, .. } => *first,
        };
        let name = name(node, file.as_ref().map(File::stem).as_deref())?;
        Ok(Self {
            ticker: node
                .get("symbol")
                .or(node.get("name"))
                .map_or(Ok(&*name), Node::text)?
                .to_owned(),
            name,
            listing: None,
            lot: chosen.unwrap_or(Lot::fine(highest)),
            is_lot_chosen: chosen.is_some(),
            prices,
            dividends: None,
            columns: Vec::new(),
            file,
            keys,
        })
    }

    /// The asset of the table `node`, whose file has given these `bars` and other `columns`.
    pub fn recorded(
        node: &Node,
        bars: Bars,
        listing: Option<Listing>,
        columns: Vec<BarValues>,
    ) -> Result<Self> {
        let prices = AssetPrices::Recorded {
            close: BarValues::of_prices("close", bars.close),
            open: bars.open.map(|values| BarValues::of_prices("open", values)),
            high: bars.high.map(|values| BarValues::of_prices("high", values)),
            low: bars.low.map(|values| BarValues::of_prices("low", values)),
        };
        let given = Bars::KEYS[1..].iter().filter_map(|key| node.get(key)).cloned();
        let keys = [Node::of_text("file", &bars.file.name())].into_iter().chain(given).collect();
        let dividends = bars.dividends.map(Table::new);
        let is_shared = Source::is_a_column(node);
        let columns = columns.into_iter().map(|column| BarValues { is_shared, ..column }).collect();
        Ok(Self { listing, columns, dividends, ..Self::new(node, prices, Some(bars.file), keys)? })
    }

    /// The asset of a table `node` that has a `model`.
    pub fn synthetic(node: &Node, bars_a_year: f64) -> Result<Self> {
        let mut keys = vec![Node::of_text("model", "lognormal")];
        let mut number = |key, read: &dyn Fn(&Node) -> Result<Fraction>, default| -> Result<f64> {
            let number = node.read(key, read)?.unwrap_or(default);
            keys.push(Node::of_number(key, &number));
            Ok(money::to_f64(&number))
        };
        let is_for_a_bar = |key, yearly| match (node.get(key), node.get(yearly)) {
            (Some(_), Some(second)) => {
                Err(second.error(format_args!("says the same as `{key}`")).help("remove one"))
            }
            (given, _) => Ok(given.is_some()),
        };
        let percent = |percent: u32| whole(percent) / whole(100);
        let first = number("price", &price, whole(100))?;
        let drift = match is_for_a_bar("drift", "annual_return")? {
            true => number("drift", &interest, whole(0))?,
            false => libm::log1p(number("annual_return", &interest, percent(7))?) / bars_a_year,
        };
        let volatility = match is_for_a_bar("volatility", "annual_volatility")? {
            true => number("volatility", &spread, whole(0))?,
            false => number("annual_volatility", &spread, percent(16))? / bars_a_year.sqrt(),
        };
        Self::new(node, AssetPrices::Lognormal { first, drift, volatility }, None, keys)
    }

    /// The rows that lead from one of its bars to another.
    pub fn life(&self) -> Range<usize> {
        let listing = self.listing.as_ref();
        listing.map_or(0, |own| own.first)
            ..listing.and_then(|own| own.last).unwrap_or(u32::MAX as usize)
    }

    pub fn has_open(&self) -> bool {
        matches!(self.prices, AssetPrices::Recorded { open: Some(_), .. })
    }

    pub fn has_luck(&self) -> bool {
        matches!(self.prices, AssetPrices::Lognormal { volatility, .. } if volatility > 0.0)
    }

    /// A warning if a lot that the scenario sets is more than the `start` can buy.
    pub fn coarse_lot(&self, bar: usize, start: i64) -> Option<String> {
        let price = match &self.prices {
            AssetPrices::Recorded { close, .. } => close.values.numbers[bar],
            AssetPrices::Lognormal { first, .. } => *first,
        };
        let cents = 100.0 * price * self.lot.size();
        (start > 0 && cents > start as f64).then(|| {
            let [cost, start] = [Amount::truncated(cents.round()), Amount::new(start)]
                .map(|amount| Currency::Cents.pretty(&amount));
            format!(
                "one lot of `{name}` costs {cost}, which the {start} at the start cannot buy. To \
                 trade fractions, remove the key `lot`",
                name = self.name
            )
        })
    }

    pub fn resolved(&self, with_lot: bool) -> Node {
        let lot = with_lot.then(|| Node::of_number("lot", &self.lot.exact()));
        let name = Node::of_text("name", &self.name);
        Node::of_table("assets", [name].into_iter().chain(self.keys.clone()).chain(lot))
    }
}

fn price(node: &Node) -> Result<Fraction> {
    let price = node.dollars()?;
    match (1e-10..MOST_PRICE).contains(&money::to_f64(&price)) {
        true => Ok(price),
        false => Err(node.error("is out of range").help("give a price from 1e-10 to 1e13")),
    }
}

fn spread(node: &Node) -> Result<Fraction> {
    let spread = node.number()?;
    match !spread.is_negative() && spread <= whole(3) {
        true => Ok(spread),
        false => Err(node.error("is out of range").help("give a share, such as \"16%\" or 0.16")),
    }
}

/// A rate of 100% or more is far likelier a percentage without its sign.
pub fn interest(node: &Node) -> Result<Fraction> {
    let rate = node.number()?;
    if rate > whole(-1) && (rate < whole(1) || node.text()?.contains('%') && rate <= whole(100)) {
        return Ok(rate);
    }
    Err(node.error("is out of range").help("give the rate for a year, such as \"2%\" or 0.02"))
}
