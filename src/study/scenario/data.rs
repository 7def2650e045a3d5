//! A scenario whose luck is a record of the past: giving it a file, and playing it on other rows.

use super::catalog::StrategySource;
use super::entry::{build, find_source};
use super::rows::on_rows;
use super::{Draft, Scenario};
use crate::base::error::{Place, Result};
use crate::formats::document::Node;
use crate::sim::engine::Entrant;
use crate::sim::game::Rows;

impl Draft {
    /// Makes the game play the file at `path`, which was typed at `place`.
    pub fn use_data(&mut self, path: &str, place: &Place) -> Result<()> {
        let file = Node { place: place.clone(), ..Node::of_text("file", path) };
        let rules = self.root.get_or_insert(Node::of_table::<Node>("rules", []))?;
        self.kind.use_data(rules, file).map_err(|error| error.at(place))?;
        let tables = [("assets", "rules.assets.1"), ("market", "rules.market")];
        let is_there =
            |(key, _): &(&str, &str)| self.kind.file().is_none() && rules.get(key).is_some();
        let own = tables.into_iter().find(is_there);
        self.data_table = Some(own.map_or("rules.data", |(_, table)| table));
        Ok(())
    }
}

impl Scenario {
    /// One run of the strategy of that number, through all of `rows`.
    pub fn on_rows(&self, rows: Rows, strategy: usize) -> Result<Self> {
        let (game, days) = (on_rows(&*self.game, rows)?, Some(rows.count));
        let (entry, day_limit) = (self.entries[strategy].clone(), game.day_limit(days));
        let mut entrant = Entrant { day_limit, ..self.entrants[strategy].clone() };
        // A graph is made for its day limit. Any other strategy is told it when it plays.
        if entrant.strategy.needs().has_graph {
            let source = match &entry.file {
                Some(file) => StrategySource::RuleFile(file.clone()),
                None => find_source(&self.kind, &entry.spec)?.0,
            };
            entrant.strategy = build(&source, &entry.spec, &game, day_limit)?;
        }
        let (entries, entrants) = (vec![entry], vec![entrant]);
        Ok(Self { game, days, runs: 1, entries, entrants, ..self.clone() })
    }
}
