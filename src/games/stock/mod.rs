//! The stock game: each day, trade whole shares at today's price; then the price moves.

mod batch;
mod dialogue;
mod fees;
mod market;
mod moves;

use std::sync::Arc;

use super::{GameKind, accounts};
use crate::base::error::Result;
use crate::base::money::{Amount, CEILING_CENTS, Currency};
use crate::formats::document::{File, Node};
use crate::sim::game::{
    Action, BatchConfig, BatchState, End, Field, Game, Kind, Reading, Role, Schema, TraceColumn,
};
use fees::Fees;
use market::Market;

pub const KIND: GameKind = GameKind {
    name: "stock",
    about: "Buy and sell one share as its price moves, by chance or as it once did.",
    usual: &["hold", "cash", "dca", "rebalance", "crossover", "trailing-stop"],
    bots: &[],
    solver: None,
    fill_in: |_| Ok(()),
    load: |rules| Ok(Arc::new(Stock::read(rules)?)),
    host: Some(&dialogue::HOST),
    words: Some(dialogue::words),
};

const DEFAULT_DAYS: u32 = 250;

/// Money is in cents.
pub struct Stock {
    pub start: i64,
    pub target: Option<i64>,
    pub ruin_at: i64,
    pub fees: Fees,
    pub market: Market,
    schema: Schema,
}

impl Stock {
    fn read(rules: &Node) -> Result<Self> {
        rules.allow_keys(&["start", "price", "target", "ruin_at", "fee", "fee_rate", "market"])?;
        let cents = |key, least| rules.read(key, |node| node.cents(least));
        let (start, target) = (cents("start", 0)?.unwrap_or(100_000), cents("target", 1)?);
        let market = Market::read(rules)?;
        let schema = schema(Amount::new(start), target.map(Amount::new), market.has_dates());
        Ok(Self {
            start,
            target,
            ruin_at: cents("ruin_at", 0)?.unwrap_or(0),
            fees: Fees::read(rules)?,
            market,
            schema,
        })
    }

    fn bounds(&self) -> Bounds {
        Bounds { ruin_at: self.ruin_at as f64, goal: self.target.unwrap_or(CEILING_CENTS) as f64 }
    }

    /// How a run ends at this worth and price, if it does.
    fn end(&self, worth: f64, price: f64) -> Option<End> {
        let bounds = self.bounds();
        match self.target {
            _ if bounds.goes_on(worth, price) => None,
            _ if worth <= bounds.ruin_at => Some(End::Ruin),
            _ if worth < bounds.goal => Some(End::Delisted),
            Some(_) => Some(End::Target),
            None => Some(End::Ceiling),
        }
    }
}

/// The worth between which a run goes on.
#[derive(Clone, Copy)]
struct Bounds {
    ruin_at: f64,
    goal: f64,
}

impl Bounds {
    #[inline(always)]
    fn goes_on(self, worth: f64, price: f64) -> bool {
        (worth > self.ruin_at) & (worth < self.goal) & (price > 0.0)
    }
}

fn schema(start: Amount, target: Option<Amount>, has_dates: bool) -> Schema {
    let mut fields = Schema::common_fields(
        Currency::Cents,
        &start,
        target.as_ref(),
        [accounts::CASH, batch::WORTH, accounts::PEAK],
    );
    fields.extend([
        Field::new("price", Kind::Money, Reading::Column(batch::PRICE)),
        Field::new("last_change", Kind::Money, Reading::Column(batch::LAST_CHANGE)),
        Field::new("shares", Kind::Count, Reading::Column(batch::SHARES)),
        Field::new("affordable", Kind::Count, Reading::Column(batch::AFFORDABLE)),
    ]);
    accounts::mark_bounded(&mut fields, &[batch::LAST_CHANGE]);
    let columns = [
        TraceColumn::new("traded", Kind::Count, Role::Trade("trade_price".into())),
        TraceColumn::money("trade_price", Role::Position),
        TraceColumn::money("fee", Role::Cost),
        TraceColumn::new("shares", Kind::Count, Role::Position),
        TraceColumn::money("price", Role::Position),
    ];
    let date = has_dates.then(|| TraceColumn::new("date", Kind::Text, Role::Position));
    Schema {
        game: KIND.name.into(),
        currency: Currency::Cents,
        start,
        target,
        fields,
        actions: vec![Action::new("buy"), Action::new("sell")],
        choices: None,
        columns: TraceColumn::ledger(columns.into_iter().chain(date)),
        figures: Vec::new(),
    }
}

impl Game for Stock {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_luck(&self) -> bool {
        self.market.has_luck()
    }

    fn ignores_orders(&self) -> bool {
        true
    }

    fn day_limit(&self, asked: Option<u32>) -> u32 {
        match self.market.days() {
            Some(days) => asked.unwrap_or(crate::base::limits::DAYS).min(days),
            None => asked.unwrap_or(DEFAULT_DAYS),
        }
    }

    fn follows_history(&self) -> bool {
        self.market.has_dates()
    }

    fn skipping(&self, days: u32) -> Option<Arc<dyn Game>> {
        let (market, schema) = (self.market.skipping(days)?, self.schema.clone());
        Some(Arc::new(Self { market, schema, ..*self }))
    }

    fn batch(&self, config: &BatchConfig) -> Box<dyn BatchState + '_> {
        Box::new(batch::StockBatch::new(self, config))
    }

    fn resolved(&self) -> Node {
        let amounts =
            [("start", Some(self.start)), ("target", self.target), ("ruin_at", Some(self.ruin_at))];
        let amounts =
            amounts.into_iter().filter_map(|(key, cents)| Some(Node::of_cents(key, cents?)));
        Node::of_table("rules", amounts.chain(self.fees.resolved()).chain(self.market.resolved()))
    }

    fn files(&self) -> Vec<File> {
        self.market.history().map(|history| history.file.clone()).into_iter().collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.market.history().map(|history| history.warnings.clone()).unwrap_or_default()
    }
}
