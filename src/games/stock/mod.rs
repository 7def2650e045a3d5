//! The stock game: each day, trade whole shares at today's price; then the price moves.

mod counsel;
mod day;
mod fees;
mod market;
mod moves;
mod script;

use std::sync::Arc;

use super::GameKind;
use super::referee::GraphReferee;
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::formats::document::{File, Node};
use crate::sim::game::{
    Action, Dynamics, Field, Game, Kind, LuckCheck, Order, OrderRanges, Prospects, Reading, Role,
    Rows, Schema, TraceColumn,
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
    use_data: Some(market::use_data),
    host: Some(&script::HOST),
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
    /// The judge of its ledgers.
    pub fn referee(&self, day_limit: u32) -> GraphReferee<'_> {
        GraphReferee::new(day::graph(self, day_limit), counsel::StockCounsel { stock: self })
    }

    fn read(rules: &Node) -> Result<Self> {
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

fn schema(start: i64, target: Option<i64>, market: &Market) -> Schema {
    let (start, target) = (Amount::new(start), target.map(Amount::new));
    let mut fields = Schema::common_fields(Currency::Cents, &start, target.as_ref());
    fields.extend([
        Field::new("price", Kind::Money, Reading::Column(day::PRICE)),
        Field::new("last_change", Kind::Money, Reading::Column(day::LAST_CHANGE)),
        Field::new("shares", Kind::Count, Reading::Column(day::SHARES)),
        Field::new("affordable", Kind::Count, Reading::Column(day::AFFORDABLE)),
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
        game: KIND.name.into(),
        currency: Currency::Cents,
        start,
        target,
        fields,
        actions: vec![Action::new("buy", Kind::Count), Action::new("sell", Kind::Count)],
        choices: None,
        columns: TraceColumn::ledger(columns.into_iter().chain(date)),
        figures: Vec::new(),
        assets: Vec::new(),
    }
}

impl Game for Stock {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_luck(&self) -> bool {
        self.market.has_luck()
    }

    fn prospects(&self, _: &OrderRanges, _: u32) -> Prospects {
        Prospects { compounds: self.market.compounds_gains(), ..Prospects::default() }
    }

    fn ignores_orders(&self) -> bool {
        true
    }

    fn day_limit(&self, asked: Option<u32>) -> u32 {
        match self.rows().filter(|rows| !matches!(rows.order, Order::Bootstrap { .. })) {
            Some(rows) => rows.day_limit(asked, DEFAULT_DAYS),
            None => asked.unwrap_or(DEFAULT_DAYS),
        }
    }

    fn rows(&self) -> Option<Rows> {
        self.market.record().map(|(_, rows)| rows)
    }

    fn with_rows(&self, rows: Rows) -> Option<Arc<dyn Game>> {
        let market = self.market.with_rows(rows)?;
        let schema = schema(self.start, self.target, &market);
        Some(Arc::new(Self { market, schema, ..*self }))
    }

    fn date_of(&self, row: u32) -> Option<String> {
        Some(self.market.history()?.date(row as usize)).filter(|date| !date.is_empty())
    }

    fn luck_check(&self) -> LuckCheck {
        LuckCheck::Elsewhere("`wagerlab run portfolio --data FILE` tests whether a result is luck.")
    }

    fn dynamics(&self, day_limit: u32) -> Dynamics<'_> {
        Dynamics::Graph(day::graph(self, day_limit).into())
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

    fn notes(&self) -> Vec<String> {
        self.market
            .history()
            .map_or(Vec::new(), |history| vec![history.note.clone(), self.fees.note()])
    }

    fn warnings(&self) -> Vec<String> {
        self.market.history().map(|history| history.warnings.clone()).unwrap_or_default()
    }
}
