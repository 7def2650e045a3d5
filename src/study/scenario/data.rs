//! A scenario whose luck is a record of the past: giving it a file, and playing it on other rows.

use super::catalog::StrategySource;
use super::entry::{build, find_source};
use super::rows::on_rows;
use super::{Draft, Scenario};
use crate::base::error::{Error, Place, Result};
use crate::formats::document::Node;
use crate::sim::engine::Entrant;
use crate::sim::game::{Game, Order, Rows};

impl Draft {
    /// Makes the game play the file at `path`, which was typed at `place`.
    pub fn use_data(&mut self, path: &str, place: &Place) -> Result<()> {
        let file = Node { place: place.clone(), ..Node::of_text("file", path) };
        let rules = self.root.get_or_insert(Node::of_table::<Node>("rules", []))?;
        let has_several =
            rules.get("assets").is_some_and(|assets| assets.items().is_ok_and(|all| all.len() > 1));
        self.kind.use_data(rules, file).map_err(|error| error.at(place))?;
        let tables = [("assets", "rules.assets.1"), ("market", "rules.market")];
        let is_there =
            |(key, _): &(&str, &str)| self.kind.file().is_none() && rules.get(key).is_some();
        let own = tables.into_iter().find(is_there);
        self.data_table = Some(own.map_or("rules.data", |(_, table)| table));
        // A plan that lasts so many days would else be played from the earliest date alone.
        let has_order = rules.get("data").is_some_and(|data| data.get("order").is_some());
        if has_several && !has_order && self.root.get("days").is_some() {
            self.set("rules.data.order", Order::Rolling.name(), place)?;
        }
        Ok(())
    }

    /// Refuses rolling runs of a portfolio that are longer than its history. A plan would else be
    /// judged by fewer years than it is for.
    pub(super) fn check_length(&self, game: &dyn Game) -> Result<()> {
        let rows = game.rows().filter(|rows| rows.order == Order::Rolling);
        let rows = rows.filter(|_| !game.schema().assets.is_empty());
        let (Some(rows), Some(days), Some(key)) = (rows, self.days()?, self.root.get("days"))
        else {
            return Ok(());
        };
        if days <= rows.count {
            return Ok(());
        }
        let [asked, known] = [days, rows.count].map(|days| game.clock().span(days.into()));
        let error = Error::input(format!("a run lasts {asked}, and the history only {known}"));
        let remedy = format!(
            "resample it with --set rules.data.order=bootstrap, or play at most --days {}",
            rows.count
        );
        key.folder.refuse(error.at(&key.place).help(remedy)).map(drop)
    }

    /// Says which of the tickers or columns of its one file are assets, as `typed` at `place`.
    pub fn use_assets(&mut self, typed: &str, place: &Place) -> Result<()> {
        let assets = self.rules()?.get("assets").and_then(|assets| assets.items().ok());
        if !matches!(assets, Some([only]) if only.get("file").is_some()) {
            let error =
                Error::input("there is no one file of prices to choose assets from").at(place);
            return Err(error.help("give one with --data, to the game `portfolio`"));
        }
        let symbols = Node { place: place.clone(), ..Node::of_text("symbols", typed) };
        self.root.set("rules.assets.1.symbols", symbols)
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
