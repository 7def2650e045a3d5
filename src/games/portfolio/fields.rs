//! What a rule and the `flow` can read.

use rustc_hash::{FxHashMap, FxHashSet};

use super::account::Account;
use super::asset::{Asset, Prices};
use super::columns::BarValues;
use super::market::{Market, Time};
use super::meaning::{Meaning, Part};
use super::record::JoinedAssets;
use crate::base::error::Result;
use crate::games::common::FIELDS;
use crate::sim::formula::{Names, Number};
use crate::sim::game::{CASH, Field, Given, Kind, OWN_COLUMNS, Reading, WORTH};
use crate::sim::kernel::Id;

/// A name, its kind, its denominator and what it stands for.
type Entry<'a, T> = (&'a str, Kind, Option<u64>, T);

/// The game's own fields, in the order of their columns.
pub fn all(record: &JoinedAssets) -> Vec<(Field, Meaning)> {
    let mut fields: Vec<(Field, Meaning)> = Vec::new();
    // No column of a file can take a name that every game has.
    let mut taken = FxHashSet::from_iter(FIELDS.map(String::from));
    let mut add = |(name, kind, denominator, meaning): Entry<Meaning>| {
        if taken.insert(name.to_owned()) {
            let field = Field::new(name, kind, Reading::Column(OWN_COLUMNS + fields.len()));
            fields.push((Field { denominator, ..field }, meaning));
        }
    };
    add(("assets", Kind::Count, None, Meaning::Assets));
    add(("unchanged", Kind::Number, None, Meaning::Unchanged));
    add(("last_flow", Kind::Money, None, Meaning::LastFlow));
    add(("total_dividend", Kind::Money, None, Meaning::TotalDividend));
    let dates = [
        ("year", Meaning::Year),
        ("month", Meaning::Month),
        ("weekday", Meaning::Weekday),
        ("new_month", Meaning::NewMonth),
        ("new_year", Meaning::NewYear),
    ];
    dates.into_iter().for_each(|(name, meaning)| add((name, Kind::Count, None, meaning)));
    let in_several_files = in_several_files(record);
    for (index, asset) in record.assets.iter().enumerate() {
        for (name, kind, denominator, part) in parts(asset) {
            let meaning = Meaning::OfAsset(index, part);
            add((&record.qualified(asset, name), kind, denominator, meaning));
            if matches!(part, Part::Column(_)) && !in_several_files.contains(name) {
                add((name, kind, denominator, meaning));
            }
        }
    }
    fields
}

/// A warning for each column of a file that no rule can read, because the game has a field of that name.
pub fn hidden(record: &JoinedAssets) -> Vec<String> {
    let is_column =
        |entry: &(Field, Meaning)| matches!(entry.1, Meaning::OfAsset(_, Part::Column(_)));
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

fn parts(asset: &Asset) -> Vec<Entry<'_, Part>> {
    let [close, open, high, low] = match &asset.prices {
        Prices::Recorded { close, open, high, low } => {
            let of = |column: &Option<BarValues>| column.as_ref().map(|column| column.denominator);
            // A high or a low that the file lacks is the open or the close.
            let open = of(open).unwrap_or(close.denominator);
            let either = open.zip(close.denominator).map(|(one, other)| one.max(other));
            [close.denominator, open, of(high).unwrap_or(either), of(low).unwrap_or(either)]
        }
        Prices::Lognormal { .. } => [None; 4],
    };
    let (number, per) = (Kind::Number, Some(asset.lot.per));
    let quantity = if asset.lot.per == 1 { Kind::Count } else { number };
    let mut parts = vec![
        ("close", number, close, Part::Close),
        ("price", number, close, Part::Close),
        ("open", number, open, Part::Open),
        ("high", number, high, Part::High),
        ("low", number, low, Part::Low),
        ("last_change", number, close, Part::LastChange),
        ("units", quantity, per, Part::Units),
        ("shares", quantity, per, Part::Units),
        ("affordable", quantity, per, Part::Affordable),
        ("weight", number, None, Part::Weight),
        ("entry_price", number, None, Part::EntryPrice),
        ("stop_loss", number, None, Part::StopLoss),
        ("take_profit", number, None, Part::TakeProfit),
        ("lot", quantity, per, Part::Lot),
        ("last_dividend", Kind::Money, None, Part::LastDividend),
    ];
    let columns = asset.columns.iter().enumerate();
    parts.extend(
        columns.map(|(at, column)| {
            (column.name.as_str(), number, column.denominator, Part::Column(at))
        }),
    );
    parts
}

/// How things stand at one time of the day.
pub struct Standing<'a> {
    pub time: Time,
    pub market: &'a Market<'a>,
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

impl Standing<'_> {
    pub fn value(&self, meaning: Meaning) -> Id {
        let (g, bar) = (self.account.g, self.market.bar.at(self.time));
        let date = |part: usize| self.market.date(bar)[part];
        let is_new = |part: usize| {
            g.flag(g.unequal(date(part), self.market.date(g.subtract(bar, 1.0))[part]))
        };
        match meaning {
            Meaning::OfAsset(asset, part) => self.of_asset(asset, part),
            Meaning::Assets => g.constant(self.closes.len() as f64),
            Meaning::Unchanged => g.constant(f64::NAN),
            Meaning::LastFlow => self.last_flow,
            Meaning::TotalDividend => self.account.sum(self.last_dividends.iter().copied()),
            Meaning::Year => date(0),
            Meaning::Month => g.add(g.remainder(date(1), 12.0), 1.0),
            Meaning::Weekday => date(2),
            Meaning::NewYear => is_new(0),
            Meaning::NewMonth => is_new(1),
        }
    }

    fn of_asset(&self, asset: usize, part: Part) -> Id {
        let &Self { time, account, worth, .. } = self;
        let (g, quotes, position) =
            (account.g, &self.market.quotes[asset], account.positions[asset]);
        match part {
            Part::Close => quotes.close.at(time),
            Part::Open => quotes.open.at(time),
            Part::High => quotes.high.at(time),
            Part::Low => quotes.low.at(time),
            Part::LastChange => {
                let close = quotes.close.at(time);
                let earlier = [quotes.earlier, quotes.close.at(Time::Seen)][time as usize];
                // The first bar of all has not moved.
                g.subtract(close, g.select(g.equal(earlier, earlier), earlier, close))
            }
            Part::Units => account.units(asset, position.lots),
            Part::Affordable => account.affordable(asset, self.closes[asset], self.allowances),
            Part::Weight => {
                let value = account.value_of(asset, position.lots, self.closes[asset]);
                g.select(g.unequal(position.lots, 0.0), g.divide(value, worth), 0.0)
            }
            Part::EntryPrice => position.entry_price,
            Part::StopLoss => position.stop_loss,
            Part::TakeProfit => position.take_profit,
            Part::Lot => account.units(asset, g.constant(1.0)),
            Part::LastDividend => self.last_dividends[asset],
            Part::Column(column) => quotes.columns[column].at(time),
        }
    }

    /// The game's column of this number.
    fn column(&self, column: usize, meanings: &[Meaning]) -> Id {
        match column {
            CASH => self.account.cash,
            WORTH => self.worth,
            OWN_COLUMNS.. => self.value(meanings[column - OWN_COLUMNS]),
            _ => Given::Peak.value(self.account.g),
        }
    }
}

/// The names of a rule, for an expression of the game's own.
pub struct Scope<'a> {
    pub standing: &'a Standing<'a>,
    pub meanings: &'a [Meaning],
    /// The start of the day, if this is later.
    pub morning: Option<&'a Scope<'a>>,
}

impl Names for Scope<'_> {
    fn number(&self, name: &str) -> Result<Option<Number>> {
        let Account { g, game, .. } = self.standing.account;
        let column = |column| {
            let value = self.standing.column(column, self.meanings);
            let of_morning =
                self.morning.map(|morning| morning.standing.column(column, self.meanings));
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
        self.standing.account.game.schema.fields.iter().map(|field| field.name.clone()).collect()
    }

    fn morning(&self) -> Option<&dyn Names> {
        self.morning.map(|morning| morning as _)
    }
}
