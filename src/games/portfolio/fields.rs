//! What a rule and the `flow` can read.

use rustc_hash::{FxHashMap, FxHashSet};

use super::account::Account;
use super::asset::{Asset, AssetPrices};
use super::columns::BarValues;
use super::market::{BarDate, BarPair, DayMarket, Time};
use super::meaning::{AssetPart, FieldMeaning};
use super::record::JoinedAssets;
use crate::base::error::Result;
use crate::games::common::FIELDS;
use crate::sim::formula::{Names, Number};
use crate::sim::game::{CASH, Field, Given, Kind, OWN_COLUMNS, Reading, WORTH};
use crate::sim::kernel::Id;

/// A field of one asset, before its name is qualified.
struct AssetField<'a> {
    name: &'a str,
    kind: Kind,
    denominator: Option<u64>,
    part: AssetPart,
}

/// The game's own fields, in the order of their columns.
pub fn all(record: &JoinedAssets) -> Vec<(Field, FieldMeaning)> {
    let mut fields: Vec<(Field, FieldMeaning)> = Vec::new();
    // No column of a file can take a name that every game has.
    let mut taken = FxHashSet::from_iter(FIELDS.map(String::from));
    let mut add = |name: &str, kind, denominator, meaning| {
        if taken.insert(name.to_owned()) {
            let field = Field::new(name, kind, Reading::Column(OWN_COLUMNS + fields.len()));
            fields.push((Field { denominator, ..field }, meaning));
        }
    };
    add("assets", Kind::Count, None, FieldMeaning::Assets);
    add("unchanged", Kind::Number, None, FieldMeaning::Unchanged);
    add("last_flow", Kind::Money, None, FieldMeaning::LastFlow);
    add("total_dividend", Kind::Money, None, FieldMeaning::TotalDividend);
    let dates = [
        ("year", FieldMeaning::Year),
        ("month", FieldMeaning::Month),
        ("weekday", FieldMeaning::Weekday),
        ("new_month", FieldMeaning::NewMonth),
        ("new_year", FieldMeaning::NewYear),
    ];
    dates.into_iter().for_each(|(name, meaning)| add(name, Kind::Count, None, meaning));
    let in_several_files = in_several_files(record);
    for (index, asset) in record.assets.iter().enumerate() {
        for AssetField { name, kind, denominator, part } in parts(asset) {
            let meaning = FieldMeaning::OfAsset(index, part);
            add(&record.qualified(asset, name), kind, denominator, meaning);
            if matches!(part, AssetPart::Column(_)) && !in_several_files.contains(name) {
                add(name, kind, denominator, meaning);
            }
        }
    }
    // These give way to a file's columns of the same names.
    add("anniversary", Kind::Count, None, FieldMeaning::Anniversary);
    add("years_left", Kind::Count, None, FieldMeaning::YearsLeft);
    add("price_level", Kind::Number, None, FieldMeaning::PriceLevel);
    for (index, asset) in record.assets.iter().enumerate() {
        add(
            &record.qualified(asset, "listed"),
            Kind::Count,
            None,
            FieldMeaning::OfAsset(index, AssetPart::Listed),
        );
    }
    fields
}

/// A warning for each column of a file that no rule can read, because the game has a field of that name.
pub fn hidden(record: &JoinedAssets) -> Vec<String> {
    if record.assets.iter().all(|asset| asset.columns.is_empty()) {
        return Vec::new();
    }
    let is_column = |entry: &(Field, FieldMeaning)| {
        matches!(entry.1, FieldMeaning::OfAsset(_, AssetPart::Column(_)))
    };
    let read =
        FxHashSet::from_iter(all(record).into_iter().filter(is_column).map(|entry| entry.0.name));
    // These mean in a file what they do in the game.
    let alike = ["close", "price", "open", "high", "low", "year", "month", "day", "weekday"];
    let mut warnings = Vec::new();
    for asset in &record.assets {
        let names = asset.columns.iter().map(|column| &*column.name);
        for name in names
            .filter(|name| !alike.contains(name) && !read.contains(&record.qualified(asset, name)))
        {
            warnings.push(format!(
                "In a rule, `{name}` is the game's own field, and not the column of that name in \
                 the file of `{}`. To read the column, rename it.",
                asset.name
            ));
        }
    }
    warnings
}

/// The columns that need their asset's name, since there is a doubt which is meant.
fn in_several_files(record: &JoinedAssets) -> FxHashSet<&str> {
    let (mut first_file, mut several) = (FxHashMap::default(), FxHashSet::default());
    for asset in &record.assets {
        let path = asset.file.as_ref().map(|file| &file.path);
        for BarValues { name, .. } in &asset.columns {
            if *first_file.entry(name).or_insert(path) != path {
                several.insert(name.as_str());
            }
        }
    }
    several
}

fn parts(asset: &Asset) -> Vec<AssetField<'_>> {
    let [close, open, high, low] = match &asset.prices {
        AssetPrices::Recorded { close, open, high, low } => {
            let of = |column: &Option<BarValues>| column.as_ref().map(|column| column.denominator);
            // A high or a low that the file lacks is the open or the close.
            let open = of(open).unwrap_or(close.denominator);
            let either = open.zip(close.denominator).map(|(one, other)| one.max(other));
            [close.denominator, open, of(high).unwrap_or(either), of(low).unwrap_or(either)]
        }
        AssetPrices::Lognormal { .. } => [None; 4],
    };
    let (number, per) = (Kind::Number, Some(asset.lot.per));
    let quantity = if asset.lot.per == 1 { Kind::Count } else { number };
    let usual = [
        ("close", number, close, AssetPart::Close),
        ("price", number, close, AssetPart::Close),
        ("open", number, open, AssetPart::Open),
        ("high", number, high, AssetPart::High),
        ("low", number, low, AssetPart::Low),
        ("last_change", number, close, AssetPart::LastChange),
        ("units", quantity, per, AssetPart::Units),
        ("shares", quantity, per, AssetPart::Units),
        ("affordable", quantity, per, AssetPart::Affordable),
        ("weight", number, None, AssetPart::Weight),
        ("entry_price", number, None, AssetPart::EntryPrice),
        ("stop_loss", number, None, AssetPart::StopLoss),
        ("take_profit", number, None, AssetPart::TakeProfit),
        ("lot", quantity, per, AssetPart::Lot),
        ("last_dividend", Kind::Money, None, AssetPart::LastDividend),
    ];
    let columns = asset.columns.iter().enumerate();
    let columns = columns
        .map(|(at, column)| (&*column.name, number, column.denominator, AssetPart::Column(at)));
    let field = |(name, kind, denominator, part)| AssetField { name, kind, denominator, part };
    usual.into_iter().chain(columns).map(field).collect()
}

/// How things stand at one time of the day.
pub struct Situation<'a> {
    pub time: Time,
    pub market: &'a DayMarket<'a>,
    pub account: &'a Account<'a>,
    /// The closes at that time.
    pub closes: &'a [Id],
    pub worth: Id,
    /// Those of the account's positions at the `closes`.
    pub allowances: Id,
    pub last_flow: Id,
    /// One for each asset.
    pub last_dividends: &'a [Id],
}

impl Situation<'_> {
    pub fn value(&self, meaning: FieldMeaning) -> Id {
        let (g, bar) = (self.account.g, self.market.bar.at(self.time));
        let date = || self.market.date(bar);
        let is_new = |part: fn(BarDate) -> Id| {
            g.flag(g.unequal(part(date()), part(self.market.date(g.subtract(bar, 1.0)))))
        };
        match meaning {
            FieldMeaning::OfAsset(asset, part) => self.of_asset(asset, part),
            FieldMeaning::Assets => g.constant(self.closes.len() as f64),
            FieldMeaning::Unchanged => g.constant(f64::NAN),
            FieldMeaning::LastFlow => self.last_flow,
            FieldMeaning::TotalDividend => self.account.sum(self.last_dividends.iter().copied()),
            FieldMeaning::Year => date().year,
            FieldMeaning::Month => g.add(g.remainder(date().months, 12.0), 1.0),
            FieldMeaning::Weekday => date().weekday,
            FieldMeaning::NewYear => is_new(|date| date.year),
            FieldMeaning::NewMonth => is_new(|date| date.months),
            FieldMeaning::Anniversary => {
                let [before, year] =
                    [g.subtract(bar, 1.0), bar].map(|bar| self.market.year_of_run(bar));
                g.flag(g.or(g.equal(bar, self.market.span[0]), g.less(before, year)))
            }
            FieldMeaning::YearsLeft => self.market.years_left(bar),
            FieldMeaning::PriceLevel => {
                let level = self.market.price_level.at(self.time);
                g.assume(level, f64::MIN_POSITIVE, f64::MAX)
            }
        }
    }

    fn of_asset(&self, asset: usize, part: AssetPart) -> Id {
        let &Self { time, account, worth, .. } = self;
        let (g, quotes, position) =
            (account.g, &self.market.quotes[asset], account.positions[asset]);
        let is_listed = quotes.status.is_listed(time);
        let shown = |price: BarPair| g.select(is_listed, price.at(time), f64::NAN);
        match part {
            AssetPart::Listed => g.flag(is_listed),
            AssetPart::Close => shown(quotes.close),
            AssetPart::Open => shown(quotes.open),
            AssetPart::High => shown(quotes.high),
            AssetPart::Low => shown(quotes.low),
            AssetPart::LastChange => {
                let close = shown(quotes.close);
                let earlier = [quotes.earlier, quotes.close.at(Time::Seen)][time as usize];
                // The first bar of all has not moved.
                g.subtract(close, g.select(g.equal(earlier, earlier), earlier, close))
            }
            AssetPart::Units => account.units(asset, position.lots),
            AssetPart::Affordable => g.select(
                is_listed,
                account.affordable(asset, self.closes[asset], self.allowances),
                0.0,
            ),
            AssetPart::Weight => {
                let value = account.value_of(asset, position.lots, self.closes[asset]);
                g.select(g.unequal(position.lots, 0.0), g.divide(value, worth), 0.0)
            }
            AssetPart::EntryPrice => position.entry_price,
            AssetPart::StopLoss => position.stop_loss,
            AssetPart::TakeProfit => position.take_profit,
            AssetPart::Lot => account.units(asset, g.constant(1.0)),
            AssetPart::LastDividend => self.last_dividends[asset],
            AssetPart::Column(column) => quotes.columns[column].at(time),
        }
    }

    /// The game's column of this number.
    fn column(&self, column: usize, meanings: &[FieldMeaning]) -> Id {
        match column {
            CASH => self.account.cash,
            WORTH => self.worth,
            OWN_COLUMNS.. => self.value(meanings[column - OWN_COLUMNS]),
            _ => Given::Peak.value(self.account.g),
        }
    }
}

/// The names of a rule, for an expression of the game's own.
pub struct FlowNames<'a> {
    pub situation: &'a Situation<'a>,
    pub meanings: &'a [FieldMeaning],
    /// The start of the day, if this is later.
    pub morning: Option<&'a FlowNames<'a>>,
}

impl Names for FlowNames<'_> {
    fn number(&self, name: &str) -> Result<Option<Number>> {
        let Account { g, game, .. } = self.situation.account;
        let column = |column| {
            let value = self.situation.column(column, self.meanings);
            let of_morning =
                self.morning.map(|morning| morning.situation.column(column, self.meanings));
            let is_of_market =
                column >= OWN_COLUMNS && self.meanings[column - OWN_COLUMNS].is_of_market();
            // Nothing is traded in a warm-up, so the account stays as the morning has it.
            match of_morning.filter(|_| !is_of_market) {
                Some(of_morning) => g.select(g.at_most(1.0, g.day()), value, of_morning),
                None => value,
            }
        };
        game.schema
            .field(name)
            .map(|field| field.number(g, game.schema.currency, 0, column))
            .transpose()
    }

    fn known(&self) -> Vec<String> {
        self.situation.account.game.schema.fields.iter().map(|field| field.name.clone()).collect()
    }

    fn morning(&self) -> Option<&dyn Names> {
        self.morning.map(|morning| morning as _)
    }
}
