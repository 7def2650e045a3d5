//! The portfolio game: real prices with all their digits, in an account of whole cents.
//!
//! A [`Portfolio`] is a [`Record`] of assets joined on a calendar, the rows of it that are played,
//! and the [`Terms`] of the account. `day` makes the graph: the `market` gives the bars, `orders`,
//! `stops` and `flows` change the `account`, and `fields` and `figures` read it.

mod account;
mod asset;
mod calendar;
mod day;
mod dialogue;
mod fields;
mod figures;
mod flows;
mod join;
mod market;
mod orders;
mod record;
mod stops;
mod terms;
mod words;

use std::sync::Arc;

use super::{GameKind, rows};
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::formats::document::{File, Node};
use crate::sim::game::{Dynamics, Game, LuckCheck, Rows, Schema};
use record::Record;
use terms::Terms;

pub const KIND: GameKind = GameKind {
    name: "portfolio",
    about: "Trade or invest at real prices, with fees, shorts, stops, deposits and several assets.",
    usual: &["hold", "crossover", "rsi", "breakout", "momentum"],
    bots: &[],
    solver: None,
    fill_in: |_| Ok(()),
    load: |rules| Ok(Arc::new(Portfolio::read(rules)?)),
    use_data: Some(asset::use_data),
    host: Some(&dialogue::HOST),
    words: Some(words::words),
};

const USUAL_BLOCK: u32 = 20;
const SYNTHETIC_YEARS: f64 = 5.0;

#[derive(Clone)]
pub struct Portfolio {
    record: Arc<Record>,
    /// A row is the move from the bar of its number to the next.
    rows: Rows,
    terms: Terms,
    schema: Schema,
}

impl Portfolio {
    fn read(rules: &Node) -> Result<Self> {
        rules.allow_keys(&[Terms::KEYS, &["assets", "data", "lose_when", "win_when"]].concat())?;
        let record = Record::shared(rules)?;
        let count = record.calendar.bars() - 1 - record.first;
        let rows = rows::read(rules.get("data"), count, USUAL_BLOCK)?;
        let rows = Rows { first: record.first as u32, are_moves: true, ..rows };
        let terms = Terms::read(rules, &record)?;
        let game = Self { schema: schema(&record, &terms), record, rows, terms };
        if game.terms.flow.is_some() {
            day::graph(&game, 1)?;
        }
        Ok(game)
    }

    fn bars_in(&self, years: f64) -> u32 {
        (years * self.record.bars_a_year).round().max(1.0) as u32
    }
}

fn schema(record: &Record, terms: &Terms) -> Schema {
    let (start, target) = (Amount::new(terms.start), terms.target.map(Amount::new));
    let mut fields = Schema::common_fields(Currency::Cents, &start, target.as_ref());
    fields.extend(fields::all(record).into_iter().map(|(field, _)| field));
    Schema {
        game: KIND.name.into(),
        currency: Currency::Cents,
        start,
        target,
        fields,
        actions: orders::actions(record),
        choices: None,
        columns: day::columns(record),
        figures: figures::all(),
        assets: record.assets.iter().map(|asset| asset.name.clone()).collect(),
    }
}

impl Game for Portfolio {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_luck(&self) -> bool {
        self.rows.has_luck() || self.record.assets.iter().any(|asset| asset.has_luck())
    }

    fn has_flows(&self) -> bool {
        self.terms.flow.is_some()
    }

    fn also_plays(&self) -> Option<&str> {
        (self.record.assets.len() == 1).then_some(super::stock::KIND.name)
    }

    fn day_limit(&self, asked: Option<u32>) -> u32 {
        let days = match self.rows() {
            Some(rows) => rows.day_limit(asked, self.bars_in(1.0)),
            None => asked.unwrap_or(self.bars_in(SYNTHETIC_YEARS)),
        };
        days.min(self.record.calendar.last_bar().saturating_sub(self.rows.first).max(1))
    }

    fn rows(&self) -> Option<Rows> {
        self.record.has_files().then_some(self.rows)
    }

    fn with_rows(&self, rows: Rows) -> Option<Arc<dyn Game>> {
        self.rows().map(|_| Arc::new(Self { rows, ..self.clone() }) as _)
    }

    fn date_of(&self, row: u32) -> Option<String> {
        Some(self.record.calendar.date(row as usize)).filter(|date| !date.is_empty())
    }

    fn luck_check(&self) -> LuckCheck {
        LuckCheck::Timing { in_place: fields::in_place(&self.record) }
    }

    fn dynamics(&self, day_limit: u32) -> Dynamics<'_> {
        Dynamics::Graph(day::graph(self, day_limit).expect("`read` has checked the flow").into())
    }

    fn resolved(&self) -> Node {
        let assets = Node::of_list("assets", self.record.assets.iter().map(|it| it.resolved()));
        let order = self.rows().map(rows::resolved).unwrap_or_default();
        let data = Node::of_table("data", [self.record.keys.clone(), order].concat());
        Node::of_table("rules", self.terms.resolved().into_iter().chain([assets, data]))
    }

    fn files(&self) -> Vec<File> {
        self.record.assets.iter().filter_map(|asset| asset.file.clone()).collect()
    }

    fn notes(&self) -> Vec<String> {
        self.record.notes.clone()
    }

    fn warnings(&self) -> Vec<String> {
        let (opening, assets) = (self.record.first, self.record.assets.iter().zip(1..));
        let coarse =
            assets.filter_map(|(asset, place)| asset.coarse_lot(place, opening, self.terms.start));
        self.record
            .warnings
            .iter()
            .cloned()
            .chain(coarse)
            .chain(fields::hidden(&self.record))
            .collect()
    }
}
