//! Run the Risk: each day, stake some of the cash at one of a few levels of risk.

mod counsel;
mod day;
mod instructions;
mod labouchere;
mod level;
mod limits;
mod prospects;
mod report;
mod script;
mod solver;

use std::sync::Arc;

pub use level::Level;
pub use limits::Limits;

use super::GameKind;
use super::referee::GraphReferee;
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::formats::document::{Folder, Node};
use crate::sim::game::{
    Action, Choices, Dynamics, Field, Game, Kind, OrderRanges, Prospects, Reading, Role, Schema,
    TraceColumn,
};

pub const KIND: GameKind = GameKind {
    name: "risk",
    about: "Stake some of the cash each day: a coin, a roulette wheel, a slot machine.",
    usual: &["flat", "fraction", "martingale", "paroli", "bold"],
    bots: &[labouchere::BOT],
    solver: Some(solver::SOLVER),
    fill_in,
    load: |rules| Ok(Arc::new(Risk::read(rules)?)),
    use_data: None,
    host: Some(&script::HOST),
};

const DEFAULT_DAYS: u32 = 100;

pub struct Risk {
    pub limits: Limits,
    pub levels: Vec<Level>,
    schema: Schema,
}

/// Adds the default levels, so that `--set` can change one of them.
fn fill_in(rules: &mut Node) -> Result<()> {
    let defaults =
        Node::parse("the default levels", include_str!("levels.toml"), &Folder::Current)?;
    rules.get_or_insert(defaults.require("levels", "[]")?.clone()).map(drop)
}

impl Risk {
    /// What strategies read of the cap. Both are infinite where there is none.
    pub const CAP_FIELDS: [&str; 2] = ["cap", "stake_to_cap"];

    /// The judge of its ledgers.
    pub fn referee(&self, day_limit: u32) -> GraphReferee<'_> {
        let counsel = counsel::RiskCounsel { limits: &self.limits, levels: &self.levels };
        GraphReferee::new(day::graph(self, day_limit), counsel)
    }

    fn read(rules: &Node) -> Result<Self> {
        rules.allow_keys(&[Limits::KEYS, &["levels"]].concat())?;
        let limits = Limits::read(rules)?;
        let levels = Level::read_all(rules.require("levels", "[]")?)?;
        Ok(Self { schema: schema(&limits, &levels), limits, levels })
    }
}

fn schema(limits: &Limits, levels: &[Level]) -> Schema {
    let (start, target) = (Amount::new(limits.start), limits.target.map(Amount::new));
    let limit = |name, cents: Option<i64>| {
        Field::limit(name, cents.map(Amount::new).as_ref(), Currency::Cents)
    };
    let of_level = |name, read: fn(&Level) -> f64| {
        Field::new(name, Kind::Number, Reading::OfChoice(levels.iter().map(read).collect()))
    };
    let mut fields = Schema::common_fields(Currency::Cents, &start, target.as_ref());
    fields.extend([
        Field::new("last_stake", Kind::Money, Reading::Column(day::LAST_STAKE)),
        Field::new("last_result", Kind::Money, Reading::Column(day::LAST_RESULT)),
        Field::new("streak", Kind::Count, Reading::Column(day::STREAK)),
        limit("min_stake", Some(limits.min_stake)),
        limit("max_stake", limits.max_stake),
        limit("stake_step", Some(limits.stake_step)),
        of_level("chance", Level::chance),
        of_level("reward", Level::reward),
        of_level("kelly_fraction", Level::kelly_fraction),
    ]);
    let [cap, stake_to_cap] = Risk::CAP_FIELDS;
    let to_cap = Reading::ColumnOfChoice((day::STAKES_TO_CAP..).take(levels.len()).collect());
    let of_cap = [
        limit(cap, limits.cap),
        match limits.cap {
            Some(_) => Field::new(stake_to_cap, Kind::Number, to_cap),
            None => limit(stake_to_cap, None),
        },
    ];
    fields.extend(of_cap);
    Schema {
        game: KIND.name.into(),
        currency: Currency::Cents,
        start,
        target,
        fields,
        actions: vec![Action::new("stake", Kind::Money)],
        choices: Some(Choices {
            name: "level".into(),
            options: levels.iter().map(|level| level.name.clone()).collect(),
        }),
        columns: TraceColumn::ledger([
            TraceColumn::new("level", Kind::Text, Role::Group),
            TraceColumn::money("stake", Role::Stake),
            TraceColumn::money("result", Role::Flow),
        ]),
        figures: Vec::new(),
        assets: Vec::new(),
    }
}

impl Game for Risk {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_luck(&self) -> bool {
        self.levels.iter().any(Level::has_luck)
    }

    fn no_bet_gains(&self) -> bool {
        !self.levels.iter().any(Level::gains)
    }

    fn has_bets(&self) -> bool {
        true
    }

    fn prospects(&self, orders: &OrderRanges, day_limit: u32) -> Prospects {
        prospects::of(self, orders, day_limit)
    }

    fn day_limit(&self, asked: Option<u32>) -> u32 {
        asked.unwrap_or(DEFAULT_DAYS)
    }

    fn dynamics(&self, day_limit: u32) -> Dynamics<'_> {
        Dynamics::Graph(day::graph(self, day_limit).into())
    }

    fn resolved(&self) -> Node {
        let levels = Node::of_list("levels", self.levels.iter().map(Level::resolved));
        Node::of_table("rules", self.limits.resolved().chain([levels]))
    }

    fn warnings(&self) -> Vec<String> {
        let is_barred =
            self.limits.cap.zip(self.limits.target).is_some_and(|(cap, target)| cap < target);
        is_barred
            .then(|| "No run can win, since `cap` is below `target`.".into())
            .into_iter()
            .collect()
    }
}
