//! Where the columns of a trace are in a file, and the role of each. A column that the game's
//! schema lacks is judged by its cells.

use std::sync::Arc;

use super::result_table::ResultTable;
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::base::text::slug;
use crate::games::GameSource;
use crate::sim::game::{Game, Kind, Role, TraceColumn};

const COMMON: [&str; 8] =
    ["run", "strategy", "day", "cash", "worth", "corrected", "end", "outcome"];

pub type KnownGame = (GameSource, Arc<dyn Game>);

pub struct TraceLayout {
    pub game: Option<GameSource>,
    pub run: usize,
    pub strategy: usize,
    pub day: usize,
    /// `None` unless every flow of cash is known, so that the rows must balance.
    pub cash: Option<usize>,
    pub worth: usize,
    pub corrected: usize,
    pub end: usize,
    pub outcome: usize,
    /// The game's own numbers whose sum means something.
    pub flows: Vec<Flow>,
    /// The one of those that is money paid in or taken out.
    pub deposits: Option<usize>,
    /// The columns of words, such as a level.
    pub kinds: Vec<usize>,
}

pub struct Flow {
    pub at: usize,
    pub column: TraceColumn,
    /// Where the price of a trade is.
    pub price: Option<usize>,
}

impl TraceLayout {
    /// Also gives `table` the currency of the game that it shows: the one `beside` it, if the columns fit.
    pub fn of(table: &mut ResultTable, beside: Option<KnownGame>) -> Result<Self> {
        let [run, strategy, day, cash, worth, corrected, end, outcome] = table.find(COMMON)?;
        let is_there = |column: &TraceColumn| table.columns.contains(&slug(&column.name));
        let beside = beside.filter(|(_, game)| game.schema().columns.iter().all(is_there));
        let known = beside.or_else(|| recognise(&table.columns));
        let schema = known.as_ref().map(|(_, game)| game.schema());
        table.format.currency = schema.map_or(table.format.currency, |schema| schema.currency);
        let declared = schema.map_or(&[][..], |schema| schema.own_columns());
        // Only money and counts are added up.
        let is_plain = |name: &str| {
            declared.iter().any(|column| column.name == name && column.kind == Kind::Number)
        };
        let is_summed = |column: &TraceColumn| {
            !is_plain(&column.name)
                && !matches!(&column.role, Role::Trade(price) if is_plain(price))
        };
        let mut moves_cash = declared.iter().filter(|column| column.role.cash_sign() != 0);
        let balances =
            known.is_some() && moves_cash.all(|column| is_there(column) && is_summed(column));
        for staked in declared.iter().filter(|column| column.role.stake_sign() != 0) {
            table.column(&slug(&staked.name))?;
        }
        let (mut flows, mut kinds) = (Vec::new(), Vec::new());
        for (at, name) in table.columns.iter().enumerate() {
            let column = match declared.iter().find(|column| slug(&column.name) == *name) {
                Some(column) => column.clone(),
                // What stands outside the game's part of the row is a reader's own addition.
                None if !(worth..corrected).contains(&at) => continue,
                None if name.is_empty() || COMMON.contains(&&**name) => continue,
                None => guess(table, at, known.is_some()),
            };
            match &column.role {
                Role::Position => {}
                Role::Group => kinds.push(at),
                _ if !is_summed(&column) => {}
                Role::Trade(price) => {
                    flows.push(Flow { at, price: Some(table.column(&slug(price))?), column })
                }
                _ => flows.push(Flow { at, price: None, column }),
            }
        }
        let has_assets = schema.is_some_and(|schema| !schema.assets.is_empty());
        let deposits =
            flows.iter().position(|flow| has_assets && flow.column.name == TraceColumn::FLOW);
        let (game, cash) = (known.map(|(kind, _)| kind), balances.then_some(cash));
        Ok(Self {
            game,
            run,
            strategy,
            day,
            cash,
            worth,
            corrected,
            end,
            outcome,
            flows,
            deposits,
            kinds,
        })
    }
}

fn guess(table: &ResultTable, at: usize, is_known_game: bool) -> TraceColumn {
    let is_number = table.head.iter().all(|row| table.format.number(row.cell(at)).is_some());
    let mut numbers = table.head.iter().filter_map(|row| table.format.number(row.cell(at)));
    let is_finer_than_money = numbers.any(|number| Currency::Cents.amount(&number).is_none());
    let is_of_asset = |name: &str| {
        let has_part = |asset, part| table.columns.contains(&format!("{asset}_{part}"));
        name.rsplit_once('_')
            .is_some_and(|(asset, _)| has_part(asset, "units") && has_part(asset, "close"))
    };
    let (kind, role) = match &*table.columns[at] {
        // A price history's, of which a spreadsheet may have made numbers.
        "date" if table.format.currency == Currency::Cents => (Kind::Text, Role::Position),
        // An asset's part of a portfolio, such as `goog.units`.
        name if is_known_game && is_of_asset(name) => (Kind::Number, Role::Position),
        _ if !is_number => (Kind::Text, Role::Group),
        _ if is_finer_than_money && !is_known_game => (Kind::Number, Role::Position),
        "stake" | "staked" if !is_known_game => (Kind::Money, Role::Stake),
        bet if table.columns.contains(&format!("{bet}_result")) => (Kind::Money, Role::Stake),
        _ => (Kind::Money, Role::Flow),
    };
    TraceColumn::new(&table.columns[at], kind, role)
}

/// The value of a `count` that was read as money, at `price`.
#[inline]
pub fn value(count: &Amount, price: &Amount, currency: Currency) -> Amount {
    let count = match count.to_i64() {
        Some(small) => Amount::new(small / currency.per_dollar()),
        None => (count.to_big() / currency.per_dollar()).into(),
    };
    &count * price
}

/// The built-in game, with its usual rules, that has most of its first columns among `names`. A game
/// file must have all of them there, since another may well use some of the same.
fn recognise(names: &[String]) -> Option<KnownGame> {
    let mut all =
        GameSource::all().into_iter().filter_map(|kind| Some((kind.clone(), kind.default_game()?)));
    all.find(|(kind, game)| {
        let own = game.schema().own_columns();
        let is_there = |column: &TraceColumn| names.contains(&slug(&column.name));
        match kind.file() {
            Some(_) => own.iter().all(is_there),
            None => own.iter().take(3).filter(|column| is_there(column)).count() >= 2,
        }
    })
}
