//! Setting up a scenario in Rust, and running it.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::execution::Execution;
use super::game_adapter::{self, GameAdapter};
use super::{BatchBot, BatchStart, Bot, Game, Start, Summary, batch_bot, bot};
use crate::base::error::{Error, Place, Result};
use crate::formats::document::{File, Folder, Node};
use crate::games::GameSource;
use crate::sim::game::TraceColumn;
use crate::study::experiment::Precision;
use crate::study::scenario::{Draft, OwnBot};

/// A game, its strategies and its luck: all that `wagerlab run` takes.
///
/// A mistake in any setting is reported by [`run`](Self::run), before anything is written.
#[derive(Clone)]
#[must_use]
pub struct Scenario {
    draft: Draft,
    data: Option<String>,
    assets: Option<String>,
    days: Option<String>,
    settings: Vec<(String, String)>,
    strategies: Vec<Node>,
    pub(super) precision: Option<String>,
    pub(super) execution: Execution,
}

impl Scenario {
    /// A TOML file, a built-in scenario such as `roulette`, or a folder of results.
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(Draft::open(name.as_ref())?))
    }

    /// The text of a scenario or of a game file. Its paths start from the current folder.
    pub fn parse(toml: &str) -> Result<Self> {
        let (path, bytes) = ("given.toml".into(), toml.as_bytes().into());
        Ok(Self::new(Draft::of_file(&File { path, folder: Folder::Current, bytes })?))
    }

    /// A game of your own, with no strategies yet.
    pub fn of_game(game: impl Game) -> Result<Self> {
        let mut draft =
            Draft::of_game(GameSource::Rust(&game_adapter::KIND), Node::of_table::<Node>("", []))?;
        draft.own_game = Some(Arc::new(GameAdapter::new(game)?));
        Ok(Self::new(draft))
    }

    fn new(mut draft: Draft) -> Self {
        draft.programs.listener = |line| drop(writeln!(std::io::stderr(), "{line}"));
        let (data, settings, strategies, precision, execution) = Default::default();
        Self { draft, data, assets: None, days: None, settings, strategies, precision, execution }
    }

    /// Plays a file of prices, spins or bets, as `--data` does.
    pub fn data(self, path: impl AsRef<Path>) -> Self {
        Self { data: Some(path.as_ref().to_string_lossy().into_owned()), ..self }
    }

    /// Says which of the data's tickers or columns are assets, as `--assets` does: `all`, or `AAA,BBB`.
    pub fn assets(self, assets: &str) -> Self {
        Self { assets: Some(assets.to_owned()), ..self }
    }

    /// Changes a key as `--set` does: `runs`, `days`, `seed`, `trace`, `rules.target` and so on.
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.settings.push((key.to_owned(), value.to_string()));
        self
    }

    /// Sets the day limit as `--days` does. With `none`, an exact answer or the solver plays to the end.
    pub fn days(self, days: impl ToString) -> Self {
        Self { days: Some(days.to_string()), ..self }
    }

    /// Whether to work out every possible run in place of playing a sample, as with `--exact`.
    pub fn exact(self, is_exact: bool) -> Self {
        self.set("exact", is_exact)
    }

    /// Enters a strategy as `-s` does: a built-in one, a rule file, a program or a folder of them.
    ///
    /// The strategies and bots that are entered replace the file's own, and the first is the
    /// baseline. A spec with `exec:` starts that program, so pass none that you do not trust.
    pub fn strategy(mut self, spec: &str) -> Self {
        self.draft.trust(&[spec.to_owned()]);
        let place = Place::named(format!("the strategy {spec}"));
        self.strategies.push(Node { place, ..Node::of_text("strategies", spec) });
        self
    }

    /// The same under a `label`, which may be any text.
    pub fn labelled(mut self, label: &str, spec: &str) -> Self {
        self.draft.trust(&[spec.to_owned()]);
        let place = Place::named(format!("the strategy {spec}"));
        let spec = Node { place: place.clone(), ..Node::of_text("spec", spec) };
        let both = Node::of_table("strategies", [Node::of_text("label", label), spec]);
        self.strategies.push(Node { place, ..both });
        self
    }

    /// Enters a bot under `label`. `make` is called for each run, on any thread.
    pub fn bot(
        self,
        label: &str,
        make: impl Fn(&Start) -> Box<dyn Bot> + Send + Sync + 'static,
    ) -> Self {
        self.enter(OwnBot::OF_ONE_RUN, bot::own_bot(label, Arc::new(make)))
    }

    /// Enters a bot that plays many runs at once. `make` is called for each batch of runs, on any
    /// thread. A sweep or a search may vary its `parameters`.
    pub fn batch_bot(
        self,
        label: &str,
        parameters: &[&str],
        make: impl Fn(&BatchStart) -> Result<Box<dyn BatchBot>> + Send + Sync + 'static,
    ) -> Self {
        self.enter(OwnBot::OF_A_BATCH, batch_bot::own_bot(label, parameters, make))
    }

    fn enter(mut self, kind: &str, bot: OwnBot) -> Self {
        let spec = [Node::of_text("label", &bot.label), Node::of_text("spec", kind)];
        self.strategies.push(Node::of_table("strategies", spec));
        self.draft.bots.push(bot);
        self
    }

    /// Plays until every win rate is known to within this, such as `0.5%`, as `--precision` does.
    pub fn precision(self, precision: impl ToString) -> Self {
        Self { precision: Some(precision.to_string()), ..self }
    }

    /// Whether the file may start the programs that it names, as with `--allow-exec`.
    pub fn allow_exec(mut self, allowed: bool) -> Self {
        self.draft.programs.allows_all = allowed;
        self
    }

    /// How long a program may take over one answer. The default is 10 seconds.
    pub fn bot_timeout(mut self, timeout: Duration) -> Self {
        self.draft.programs.timeout = timeout;
        self
    }

    /// The threads to play on, which show in no result. The default, 0, is one for each core. With
    /// 1, all is played on the calling thread.
    pub fn threads(mut self, threads: usize) -> Self {
        self.execution.threads = threads;
        self
    }

    /// Calls `watcher` on the calling thread about ten times a second, with what is being done, such
    /// as `playing`, and the share that is done. An error from it stops the work.
    pub fn watch(
        mut self,
        watcher: impl Fn(&str, f64) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.execution.watcher = Some(Arc::new(watcher));
        self
    }

    /// Writes the result files and the report to `folder`, as `--out` does.
    pub fn out(mut self, folder: impl AsRef<Path>) -> Self {
        self.execution.destination.path = Some(folder.as_ref().to_owned());
        self
    }

    /// Whether to replace the results that the folder holds, as with `--force`.
    pub fn force(mut self, force: bool) -> Self {
        self.execution.destination.force = force;
        self
    }

    /// Whether any result is to be able to `save` its files later. Those that cannot be made again,
    /// because a program or a [`BatchBot`] has played or they are a [`Report`](crate::Report)'s, are
    /// then kept in a temporary folder.
    pub fn keep(mut self, keeps: bool) -> Self {
        self.execution.keeps = keeps;
        self
    }

    /// Plays every run. A program that fails is no error: see [`Summary::failed`].
    pub fn run(&self) -> Result<Summary> {
        self.execution.perform(|context| {
            let draft = self.settled_with_strategies()?;
            Summary::play(&draft, self.read_precision()?, &self.execution, context)
        })
    }

    /// The columns of the trace, for the conformance suite. The manual does not show it.
    #[doc(hidden)]
    pub fn trace_columns(&self) -> Result<Vec<TraceColumn>> {
        Ok(self.draft.load_rules()?.schema().columns.clone())
    }

    fn sets(&self, key: &str) -> bool {
        self.settings.iter().any(|setting| setting.0.trim() == key)
    }

    pub(super) fn read_precision(&self) -> Result<Option<Precision>> {
        let parse = |typed: &String| {
            Precision::parse(typed, self.sets("runs"))
                .map_err(|error| error.at(&Place::named(format!("the precision {typed}"))))
        };
        self.precision.as_ref().map(parse).transpose()
    }

    /// The draft with its data and its settings.
    pub(super) fn settled(&self) -> Result<Draft> {
        let mut draft = self.draft.clone();
        if let Some(path) = &self.data {
            draft.use_data(path, &Place::named("the data"))?;
        }
        if let Some(assets) = &self.assets {
            draft.use_assets(assets, &Place::named("the assets"))?;
        }
        for (key, value) in &self.settings {
            draft.set(key, value, &Place::named(format!("the setting {key} = {value}")))?;
        }
        if let Some(days) = &self.days {
            draft.set_days(days, &Place::named(format!("the setting days = {days}")))?;
        }
        Ok(draft)
    }

    pub(super) fn settled_with_strategies(&self) -> Result<Draft> {
        let mut draft = self.settled()?;
        if !self.strategies.is_empty() {
            draft.root.insert(Node::of_list("strategies", self.strategies.clone()))?;
        }
        if !self.sets("seed") {
            draft.draw_seed_for_folders(!self.strategies.is_empty())?;
        }
        if draft.specs()?.is_empty() {
            draft.load_rules()?;
            return Err(Error::input("there is no strategy").help("call `strategy` or `bot`"));
        }
        Ok(draft)
    }
}
