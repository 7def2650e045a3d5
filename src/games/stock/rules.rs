//! [`Stock`]: the game as a scenario sets it up, and its names.

use super::fees::Fees;
use super::market::Market;
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::formats::document::Node;
use crate::sim::game::OWN_COLUMNS;
use crate::sim::game::{Action, Field, Kind, Reading, Role, Schema, TraceColumn};

pub const NAME: &str = "stock";

/// The columns that a strategy reads, as the day's graph lists them.
const PRICE: usize = OWN_COLUMNS;
const LAST_CHANGE: usize = OWN_COLUMNS + 1;
const SHARES: usize = OWN_COLUMNS + 2;
pub const AFFORDABLE: usize = OWN_COLUMNS + 3;

/// Money is in cents.
pub struct Stock {
    pub start: i64,
    pub target: Option<i64>,
    pub ruin_at: i64,
    pub fees: Fees,
    pub market: Market,
    pub(super) schema: Schema,
}

impl Stock {
    /// Reads a scenario's `rules`.
    pub(super) fn read(rules: &Node) -> Result<Self> {
        rules.allow_keys(&["start", "price", "target", "ruin_at", "fee", "fee_rate", "market"])?;
        let cents = |key, least| rules.read(key, |node| node.cents(least));
        let (start, target) = (cents("start", 0)?.unwrap_or(100_000), cents("target", 1)?);
        let market = Market::read(rules)?;
        let schema = schema(start, target, &market);
        Ok(Self {
            start,
            target,
            ruin_at: cents("ruin_at", 0)?.unwrap_or(0),
            fees: Fees::read(rules)?,
            market,
            schema,
        })
    }
}

/// The names of a game with this `start` and `target`, in cents.
pub fn schema(start: i64, target: Option<i64>, market: &Market) -> Schema {
    let (start, target) = (Amount::new(start), target.map(Amount::new));
    let mut fields = Schema::common_fields(Currency::Cents, &start, target.as_ref());
    fields.extend([
        Field::new("price", Kind::Money, Reading::Column(PRICE)),
        Field::new("last_change", Kind::Money, Reading::Column(LAST_CHANGE)),
        Field::new("shares", Kind::Count, Reading::Column(SHARES)),
        Field::new("affordable", Kind::Count, Reading::Column(AFFORDABLE)),
    ]);
    let columns = [
        TraceColumn::new("traded", Kind::Count, Role::Trade("trade_price".into())),
        TraceColumn::money("trade_price", Role::Position),
        TraceColumn::money("fee", Role::Cost),
        TraceColumn::new("shares", Kind::Count, Role::Position),
        TraceColumn::money("price", Role::Position),
    ];
    let date = market.dates().map(|_| TraceColumn::new("date", Kind::Text, Role::Position));
    Schema {
        game: NAME.into(),
        currency: Currency::Cents,
        start,
        target,
        fields,
        actions: vec![Action::new("buy", Kind::Count), Action::new("sell", Kind::Count)],
        choices: None,
        columns: TraceColumn::ledger(columns.into_iter().chain(date)),
        figures: Vec::new(),
        lists: Vec::new(),
        turn: None,
        assets: Vec::new(),
        tickers: Vec::new(),
    }
}
