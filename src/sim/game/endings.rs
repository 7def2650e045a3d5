//! A user's own ends to a run, `lose_when` and `win_when`, in any game.
//!
//! [`Endings`] are the two expressions. Their [`EndingsGraph`] is worked out before the first day and
//! after each day, over what a strategy would read the next morning.

use super::{End, Field, Kind, Reading, Schema};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::formats::document::Node;
use crate::formats::expr::{self, Expr};
use crate::sim::formula::{List, Lowering, Names, Number};
use crate::sim::kernel::{Builder, Copier, Graph, Id};

/// What endings can read besides the fields. A game's own field of this name comes first.
const STAKED: &str = "staked";

pub struct Endings {
    /// `lose_when` comes first.
    conditions: Vec<Condition>,
}

struct Condition {
    end: End,
    expr: Expr,
    /// The entry of `[rules]` that gave it.
    entry: Node,
}

/// Its day is the one just played, and its parameter `n` is the game's column `n`, or [`Self::STAKED`].
pub struct EndingsGraph {
    pub graph: Graph,
    /// The [`End::number`] of the end that holds, or [`End::NONE`].
    pub end: Id,
    /// Whether a run is won only by reaching a target.
    pub has_target: bool,
}

impl EndingsGraph {
    /// The parameter that is all that the run has staked so far, in the smallest unit.
    pub const STAKED: usize = u32::MAX as usize;
}

impl Endings {
    pub const KEYS: [&str; 2] = ["lose_when", "win_when"];

    /// Those among a scenario's `rules`, if there are any.
    pub fn read(rules: &Node, schema: &Schema, day_limit: u32) -> Result<Option<Self>> {
        let mut conditions = Vec::new();
        for (end, key) in [End::Ruin, End::Target].into_iter().zip(Self::KEYS) {
            if let Some(entry) = rules.get(key) {
                conditions.push(Condition { end, expr: expr::parse(entry)?, entry: entry.clone() });
            }
        }
        if conditions.is_empty() {
            return Ok(None);
        }
        let endings = Self { conditions };
        endings.graph(schema, day_limit)?;
        Ok(Some(endings))
    }

    /// The entries of `rules` that they were read from.
    pub fn entries(&self) -> impl Iterator<Item = &Node> {
        self.conditions.iter().map(|condition| &condition.entry)
    }

    /// Whether a run is won only by reaching a target.
    pub fn has_target(&self) -> bool {
        self.conditions.iter().any(|condition| condition.end == End::Target)
    }

    /// What they mean in a game of `schema` that lasts up to `day_limit`.
    pub fn graph(&self, schema: &Schema, day_limit: u32) -> Result<EndingsGraph> {
        // As in a rule file, nothing is concluded from the first day, which the game sets.
        let morning = Builder::new(day_limit, limits::DAYS);
        let (end, morning) = (self.lower(&morning, schema)?, morning.take());
        let g = Builder::new(day_limit, 0).with_day_zero(true);
        let mut copier = Copier::new(&morning, &g);
        copier.bind_day(g.add(g.day(), 1.0));
        copier.start_windows_on_day_zero();
        let end = copier.copy(end);
        Ok(EndingsGraph { graph: g.take(), end, has_target: self.has_target() })
    }

    fn lower(&self, g: &Builder, schema: &Schema) -> Result<Id> {
        let (lowering, mut first) = (Lowering::new(g), g.constant(End::NONE));
        for Condition { end, expr, entry } in self.conditions.iter().rev() {
            let holds = lowering.beforehand(|| lowering.condition(expr, &Fields { g, schema }))?;
            first = g.select(holds, end.number(), first);
            if g.graph().randoms > 0 {
                return Err(Error::input("`random()` is for strategies only")
                    .at(&entry.place)
                    .help("end the run by what has happened in it, such as: worth < 500"));
            }
        }
        Ok(first)
    }
}

struct Fields<'a> {
    g: &'a Builder,
    schema: &'a Schema,
}

impl Names for Fields<'_> {
    fn number(&self, name: &str) -> Result<Option<Number>> {
        let Self { g, schema } = *self;
        let column = |column| g.parameter(column, false);
        let staked = Field::new(STAKED, Kind::Money, Reading::Column(EndingsGraph::STAKED));
        let field = schema.field(name).or((name == STAKED).then_some(&staked));
        field.map(|field| field.number(g, schema.currency, 0, column)).transpose()
    }

    fn list(&self, name: &str) -> Result<Option<List>> {
        self.schema.list(name, |entry| self.number(entry))
    }

    fn known(&self) -> Vec<String> {
        self.schema.readable().chain([STAKED.into()]).collect()
    }
}
