//! Reading the rules of `portfolio`, and what it is to the rest of Wagerlab.

use std::sync::Arc;

use super::actions::Demand;
use super::columns::Motion;
use super::meaning::{AssetPart, FieldMeaning};
use super::rates::Setting;
use super::record::JoinedAssets;
use super::rules::Portfolio;
use super::terms::{FillAt, Terms};
use super::{actions, asset, day, fields, figures, flows, gaps, script, signals, timing};
use crate::base::error::{Error, Result};
use crate::base::money::{Amount, Currency};
use crate::base::text;
use crate::formats::document::{File, Folder, Node};
use crate::games::kind::GameKind;
use crate::games::{rows, stock};
use crate::sim::game::{
    Clock, Dynamics, Field, Game, Listings, LuckCheck, OWN_COLUMNS, OrderRanges, Reading, Rows,
    Schema,
};

pub const KIND: GameKind = GameKind {
    name: "portfolio",
    about: "Trade or invest at real prices, with fees, shorts, stops, deposits and several assets.",
    usual: &["hold", "crossover", "rsi", "breakout", "momentum"],
    bots: &[],
    solver: None,
    fill_in: |_| Ok(()),
    load: |rules| Ok(Arc::new(Portfolio::read(rules)?)),
    use_data: Some(asset::use_data),
    host: Some(&script::HOST),
};

const USUAL_BLOCK: u32 = 20;
const SYNTHETIC_YEARS: f64 = 5.0;

impl Portfolio {
    fn read(rules: &Node) -> Result<Self> {
        let keys = ["assets", "splits", "data", "lose_when", "win_when"];
        rules.allow_keys(&[Terms::KEYS, &keys].concat())?;
        let record = JoinedAssets::shared(rules)?;
        let count = record.calendar.bars() - 1 - record.first;
        let rows = rows::read(rules.get("data"), count, USUAL_BLOCK)?;
        let rows = Rows { first: record.first as u32, are_moves: true, ..rows };
        let terms = Terms::read(rules, &record)?;
        let order = rules.get("data").and_then(|data| data.get("order"));
        let is_as_written = order.is_some_and(|order| matches!(order.folder, Folder::Earlier(_)));
        let (schema, meanings) = schema(&record, &terms, rows, (is_as_written, false));
        let splits = rules.get("splits").cloned();
        let gap = terms.flow.as_ref().map_or(Ok(None), |flow| gaps::check(flow, &record))?;
        let (flow_withdraws, flow_only_withdraws) = (false, false);
        let mut game = Self {
            record,
            rows,
            terms,
            splits,
            is_as_written,
            gap,
            flow_withdraws,
            flow_only_withdraws,
            schema,
            meanings,
        };
        if game.terms.flow.is_some() {
            let (_, asked) = day::graph(&game, game.day_limit(None), Demand::ALL)?;
            (game.flow_withdraws, game.flow_only_withdraws) = (asked.low < 0.0, asked.high <= 0.0);
            game.schema.actions = actions::actions(&game.record, &game.terms, game.flow_withdraws);
        }
        Ok(game)
    }

    fn day(&self, day_limit: u32, demand: Demand) -> Dynamics<'_> {
        let (graph, _) = day::graph(self, day_limit, demand).expect("`read` has checked the flow");
        Dynamics::Graph(graph.into())
    }

    fn bars_in(&self, years: f64) -> u32 {
        (years * self.record.bars_a_year).round().max(1.0) as u32
    }

    /// The table `rules`. As it `is_saved`, it leaves out the defaults that follow from other keys.
    fn rules(&self, is_saved: bool) -> Node {
        let assets = self.record.assets.iter();
        let assets = assets.map(|asset| asset.resolved(asset.is_lot_chosen || !is_saved));
        let order = self.rows().map(rows::resolved).unwrap_or_default();
        let data = Node::of_table("data", [self.record.keys.clone(), order].concat());
        let mut keys = self.terms.resolved();
        keys.retain(|entry| !(is_saved && self.terms.is_left_open(&entry.key)));
        keys.extend(self.splits.clone());
        Node::of_table("rules", keys.into_iter().chain([Node::of_list("assets", assets), data]))
    }

    /// A warning for each column that an earlier release's folder leaves in place.
    fn left_in_place(&self) -> impl Iterator<Item = String> {
        let columns = self.record.assets.iter().flat_map(|asset| &asset.columns);
        let columns = columns.filter(|_| self.is_as_written && self.rows.order.resamples());
        columns.filter_map(|column| match &column.motion {
            Motion::Unknown(question) => Some(Folder::as_written(question)),
            _ => None,
        })
    }
}

fn schema(
    record: &JoinedAssets,
    terms: &Terms,
    rows: Rows,
    (is_as_written, flow_withdraws): (bool, bool),
) -> (Schema, Arc<[FieldMeaning]>) {
    let (start, target) = (Amount::new(terms.start), terms.target.map(Amount::new));
    // A test of timing asks about each column for itself, through `obstacle_to_timing`.
    let needs_motions = rows.order.resamples() && !is_as_written && !rows.tests_timing;
    let (mut fields, mut meanings) =
        (Schema::common_fields(Currency::Cents, &start, target.as_ref()), Vec::new());
    for (field, meaning) in fields::all(record) {
        let mut refusal = None;
        if let FieldMeaning::OfAsset(asset, AssetPart::Column(at)) = meaning {
            let column = &record.assets[asset].columns[at];
            refusal = match &column.motion {
                Motion::Unknown(question) if needs_motions => Some(question.clone()),
                _ => None,
            };
            refusal = column.fault.clone().or(refusal);
        }
        let field = match (meaning, &terms.inflation) {
            (FieldMeaning::PriceLevel, None) => Field { refusal: Some(no_inflation()), ..field },
            (FieldMeaning::PriceLevel, _) if terms.rising_prices().is_none() => {
                Field { reading: Reading::Constant(1.0), ..field }
            }
            _ => Field { refusal, ..field },
        };
        fields.push(field);
        meanings.push(meaning);
    }
    let mut figures = figures::all();
    figures.extend(rows.tests_timing.then(timing::figures).into_iter().flatten());
    let schema = Schema {
        game: KIND.name.into(),
        currency: Currency::Cents,
        start,
        target,
        fields,
        actions: actions::actions(record, terms, flow_withdraws),
        choices: None,
        columns: day::columns(record, terms),
        figures,
        lists: Vec::new(),
        turn: None,
        assets: record.assets.iter().map(|asset| asset.name.clone()).collect(),
        tickers: record.assets.iter().map(|asset| asset.ticker.clone()).collect(),
    };
    (schema, meanings.into())
}

fn no_inflation() -> Error {
    Error::input("this needs to know how prices rise, and `rules.inflation` is not set").help(
        "give a yearly rate or the heading of an index, as with --set rules.inflation=3% or \
         --set rules.inflation=CPI; give 0 if the assets' prices are after inflation",
    )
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

    fn withdraws(&self, orders: Option<&OrderRanges>) -> bool {
        let action = actions::withdraw(self.record.assets.len());
        self.flow_withdraws && self.flow_only_withdraws
            || orders.is_some_and(|orders| orders.amounts[action].high > 0.0)
    }

    fn withdraws_early(&self) -> bool {
        !self.flow_withdraws
    }

    fn clock(&self) -> Clock {
        Clock::of_bars(self.record.bars_a_year)
    }

    fn also_plays(&self) -> Option<&str> {
        (self.record.assets.len() == 1).then_some(stock::KIND.name)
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
        self.rows()?;
        let (schema, _) =
            schema(&self.record, &self.terms, rows, (self.is_as_written, self.flow_withdraws));
        Some(Arc::new(Self { rows, schema, ..self.clone() }))
    }

    fn date_of(&self, row: u32) -> Option<String> {
        Some(self.record.calendar.date(row as usize)).filter(|date| !date.is_empty())
    }

    fn luck_check(&self) -> LuckCheck {
        LuckCheck::Timing
    }

    fn obstacle_to_timing(&self, column: usize) -> Option<String> {
        let meaning = *self.meanings.get(column.checked_sub(OWN_COLUMNS)?)?;
        let FieldMeaning::OfAsset(asset, AssetPart::Column(at)) = meaning else { return None };
        let asset = &self.record.assets[asset];
        signals::obstacle(&self.record, asset, &asset.columns[at], self.rows)
    }

    fn is_listing(&self, column: usize) -> bool {
        let meaning = column.checked_sub(OWN_COLUMNS).and_then(|own| self.meanings.get(own));
        matches!(meaning, Some(FieldMeaning::OfAsset(_, AssetPart::Listed)))
    }

    fn may_exceed_leverage(&self, ranges: &OrderRanges) -> bool {
        actions::may_exceed_leverage(ranges, self.record.assets.len(), &self.terms)
    }

    fn listings(&self) -> Listings {
        let mut listings = self.record.assets.iter().filter_map(|asset| asset.listing.as_ref());
        Listings {
            have_holidays: listings.clone().any(|own| own.holidays.is_some()),
            are_partial: listings.any(|own| own.first > self.record.first || own.last.is_some()),
            are_survivors: self.record.are_survivors,
        }
    }

    fn obstacle_to_spans(&self) -> Option<Error> {
        flows::obstacle_to_spans(self.terms.flow.as_ref()?)
    }

    fn leverage(&self) -> f64 {
        self.terms.leverage
    }

    fn dynamics(&self, day_limit: u32) -> Dynamics<'_> {
        self.day(day_limit, Demand::ALL)
    }

    fn dynamics_of_orders(
        &self,
        day_limit: u32,
        is_ordered: &[bool],
        is_traced: bool,
    ) -> Dynamics<'_> {
        self.day(day_limit, Demand::of(is_ordered, self.record.assets.len(), is_traced))
    }

    fn resolved(&self) -> Node {
        self.rules(false)
    }

    fn saved(&self) -> Node {
        self.rules(true)
    }

    fn files(&self) -> Vec<File> {
        let of_rates = self
            .terms
            .inflation
            .iter()
            .flat_map(|inflation| &inflation.file)
            .chain(&self.terms.cash_rate.file);
        let mut files = Vec::from_iter(
            self.record.assets.iter().flat_map(|asset| &asset.file).chain(of_rates).cloned(),
        );
        files.dedup_by(|one, other| one.path == other.path);
        files
    }

    fn notes(&self) -> Vec<String> {
        let fill = match self.terms.fill {
            FillAt::Close => "the same close",
            FillAt::NextOpen => "the next open",
        };
        let bars = text::grouped(self.record.bars_a_year.round() as u64);
        let plural = if bars == "1" { "" } else { "s" };
        let pace = format!("Orders fill at {fill}; a year has {bars} bar{plural}");
        let real = |inflation: &Setting<_>| {
            format!(
                "Money and returns are in the first day's money, with inflation by {}",
                inflation.words
            )
        };
        let own =
            [self.terms.costs(), pace].into_iter().chain(self.terms.rising_prices().map(real));
        self.record.notes.iter().cloned().chain(own).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let JoinedAssets { assets, first, warnings, .. } = &*self.record;
        let coarse = assets.iter().filter_map(|asset| asset.coarse_lot(*first, self.terms.start));
        let own = coarse.chain(fields::hidden(&self.record)).chain(self.left_in_place());
        warnings.iter().cloned().chain(own).chain(self.gap.clone()).collect()
    }
}
