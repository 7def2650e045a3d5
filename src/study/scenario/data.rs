//! A scenario whose luck is a record of the past: giving it a file, and playing it on other rows.

use std::sync::Arc;

use super::catalog::StrategySource;
use super::entry::{EntryContext, recipe};
use super::{Draft, Scenario};
use crate::base::error::{Error, Place, Result};
use crate::formats::document::Node;
use crate::players::program::ProgramOptions;
use crate::sim::engine::Entrant;
use crate::sim::game::{Game, LuckCheck, Rows};

impl Draft {
    /// Makes the game play the file at `path`, which was typed at `place`.
    pub fn use_data(&mut self, path: &str, place: &Place) -> Result<()> {
        let file = Node { place: place.clone(), ..Node::of_text("file", path) };
        let rules = self.root.get_or_insert(Node::of_table::<Node>("rules", []))?;
        self.kind.use_data(rules, file).map_err(|error| error.at(place))?;
        let tables = [("assets", "rules.assets.1"), ("market", "rules.market")];
        let own =
            tables.into_iter().find(|it| self.kind.file().is_none() && rules.get(it.0).is_some());
        self.data_table = Some(own.map_or("rules.data", |it| it.1));
        Ok(())
    }
}

/// `game` on other `rows` of its record.
pub fn on_rows(game: &dyn Game, rows: Rows) -> Result<Arc<dyn Game>> {
    game.with_rows(rows).ok_or_else(|| {
        let (game, order) = (&game.schema().game, rows.order.name());
        Error::input(format!("`{game}` cannot play these rows in the order `{order}`"))
    })
}

/// Refuses shuffles for a game in which they test nothing.
pub fn check_can_shuffle(game: &dyn Game) -> Result<()> {
    let help = match game.luck_check() {
        LuckCheck::Timing if game.rows().is_some() => return Ok(()),
        LuckCheck::Edge(_) if game.rows().is_some() => {
            "leave it out: recorded bets are tested without"
        }
        _ => "play a file of prices with `portfolio --data FILE`",
    };
    Err(Error::input("shuffles test the timing of trades on recorded prices in `portfolio`")
        .help(help))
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
                None => recipe(&self.kind, &entry.spec)?.0,
            };
            let programs = &ProgramOptions::default();
            let context = EntryContext {
                kind: &self.kind,
                game: &game,
                days,
                programs,
                moves: None,
                bots: &[],
            };
            entrant.strategy = context.build(&source, &entry.spec, day_limit)?;
        }
        let (entries, entrants) = (vec![entry], vec![entrant]);
        Ok(Self { game, days, runs: 1, entries, entrants, ..self.clone() })
    }
}
