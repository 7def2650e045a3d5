//! What `stock` is to the rest of Wagerlab.

use std::sync::Arc;

use super::rules::{NAME, Stock, schema};
use super::{day, market, script};
use crate::formats::document::{File, Node};
use crate::games::kind::GameKind;
use crate::sim::game::{
    Clock, Dynamics, Game, LuckCheck, Order, OrderRanges, Prospects, Rows, Schema,
};

pub const KIND: GameKind = GameKind {
    name: NAME,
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

    fn clock(&self) -> Clock {
        let pace = self.market.record().and_then(|(history, _)| history.bars_a_year());
        pace.map_or(Clock::default(), Clock::of_bars)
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
        let history = self.market.history();
        history.map_or(Vec::new(), |history| vec![history.note.clone(), self.fees.note()])
    }

    fn warnings(&self) -> Vec<String> {
        self.market.history().map(|history| history.warnings.clone()).unwrap_or_default()
    }
}
