//! [`Risk`]: the table as a scenario sets it up, and its names.

use super::level::Level;
use super::limits::Limits;
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::formats::document::{Folder, Node};
use crate::sim::game::OWN_COLUMNS;
use crate::sim::game::{Action, Choices, Field, Kind, Reading, Role, Schema, TraceColumn};

pub const NAME: &str = "risk";

/// The columns that a strategy reads, as the day's graph lists them.
const LAST_STAKE: usize = OWN_COLUMNS;
pub const LAST_RESULT: usize = OWN_COLUMNS + 1;
const STREAK: usize = OWN_COLUMNS + 2;
/// The first of a column for each level, in a game with a cap.
const STAKES_TO_CAP: usize = OWN_COLUMNS + 3;

pub struct Risk {
    pub limits: Limits,
    pub levels: Vec<Level>,
    pub(super) schema: Schema,
}

/// Adds the default levels, so that `--set` can change one of them.
pub fn fill_in(rules: &mut Node) -> Result<()> {
    let defaults =
        Node::parse("the default levels", include_str!("levels.toml"), &Folder::Current)?;
    rules.get_or_insert(defaults.require("levels", "[]")?.clone()).map(drop)
}

impl Risk {
    /// What strategies read of the cap. Both are infinite where there is none.
    pub const CAP_FIELDS: [&str; 2] = ["cap", "stake_to_cap"];

    /// Reads a scenario's `rules`, once filled in.
    pub(super) fn read(rules: &Node) -> Result<Self> {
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
        Field::new("last_stake", Kind::Money, Reading::Column(LAST_STAKE)),
        Field::new("last_result", Kind::Money, Reading::Column(LAST_RESULT)),
        Field::new("streak", Kind::Count, Reading::Column(STREAK)),
        limit("min_stake", Some(limits.min_stake)),
        limit("max_stake", limits.max_stake),
        limit("stake_step", Some(limits.stake_step)),
        of_level("chance", Level::chance),
        of_level("reward", Level::reward),
        of_level("kelly_fraction", Level::kelly_fraction),
    ]);
    let [cap, stake_to_cap] = Risk::CAP_FIELDS;
    let to_cap = Reading::ColumnOfChoice((STAKES_TO_CAP..).take(levels.len()).collect());
    let of_cap = [
        limit(cap, limits.cap),
        match limits.cap {
            Some(_) => Field::new(stake_to_cap, Kind::Number, to_cap),
            None => limit(stake_to_cap, None),
        },
    ];
    fields.extend(of_cap);
    Schema {
        game: NAME.into(),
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
        lists: Vec::new(),
        turn: None,
        assets: Vec::new(),
        tickers: Vec::new(),
    }
}
