//! Games that are written in TOML.
//!
//! A [`GameFile`] is the text, read as far as it can be without a scenario. With a scenario's
//! [`Rules`] it is a [`FileGame`]. `day` compiles the two into a schema and a graph: `draws`,
//! `actions`, `bets` and `steps` each add their part of the day, reading names from a `scope` and
//! writing money to a `ledger`. A person plays through the `dialogue`.

mod actions;
mod bets;
mod day;
mod dialogue;
mod draws;
mod ledger;
mod names;
mod rules;
mod scope;
mod steps;
mod syntax;
mod words;

use std::sync::Arc;

pub use dialogue::HOST;
pub use syntax::GameFile;
pub use words::words;

use super::risk;
use crate::base::error::Result;
use crate::base::limits;
use crate::formats::document::Node;
use crate::sim::game::{Dynamics, Game, Schema};
use rules::Rules;

pub struct FileGame {
    file: Arc<GameFile>,
    rules: Rules,
    schema: Schema,
    has_luck: bool,
}

impl FileGame {
    pub fn load(file: &Arc<GameFile>, rules: &Node) -> Result<Self> {
        let rules = Rules::read(file, rules)?;
        // The longest game leaves nothing out, so what compiles for it compiles for any.
        let (schema, day) = day::compile(file, &rules, limits::DAYS)?;
        Ok(Self { file: file.clone(), rules, schema, has_luck: !day.graph.inputs.is_empty() })
    }
}

impl Game for FileGame {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_luck(&self) -> bool {
        self.has_luck
    }

    fn also_plays(&self) -> Option<&str> {
        self.file.has_bets().then_some(risk::KIND.name)
    }

    fn day_limit(&self, asked: Option<u32>) -> u32 {
        asked.unwrap_or(self.file.days)
    }

    fn dynamics(&self, day_limit: u32) -> Dynamics<'_> {
        let compiled = day::compile(&self.file, &self.rules, day_limit);
        Dynamics::Graph(compiled.expect("it compiled when it was loaded").1.into())
    }

    fn resolved(&self) -> Node {
        self.rules.resolved(&self.file)
    }
}
