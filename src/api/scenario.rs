//! Setting up a scenario in Rust, and running it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::bot::{self, MakeBot};
use super::game_adapter::{self, GameAdapter};
use super::{Bot, Game, Start, Summary};
use crate::base::error::{Error, Place, Result};
use crate::base::lanes::VectorPath;
use crate::formats::document::Node;
use crate::games::GameSource;
use crate::output::folder::{OutputFolder, RESULT_FILES};
use crate::output::runner::Runner;
use crate::sim;
use crate::sim::engine::{Entrant, Monitor};
use crate::sim::strategy::Spec;
use crate::study::experiment::RunContext;
use crate::study::scenario::{self, Draft, Entry};

/// A bot's name in a saved scenario. No strategy has it, so none is played in the bot's place.
const RUST_BOT: &str = "rust-bot";

/// A game, its strategies and its luck: all that `wagerlab run` takes.
///
/// A mistake in any setting is reported by [`run`](Self::run), before anything is written.
#[derive(Clone)]
#[must_use]
pub struct Scenario {
    draft: Draft,
    /// Of a game that is not built in.
    game: Option<Arc<dyn sim::game::Game>>,
    settings: Vec<(String, String)>,
    /// Each spec, and its bot if it has one.
    strategies: Vec<(Node, Option<MakeBot>)>,
    threads: usize,
    out: Option<PathBuf>,
    force: bool,
}

impl Scenario {
    /// A TOML file, a built-in scenario such as `roulette`, or a folder of results.
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(Draft::open(name.as_ref())?, None))
    }

    /// A game of your own, with no strategies yet.
    pub fn of_game(game: impl Game) -> Result<Self> {
        let draft =
            Draft::of_game(GameSource::Rust(&game_adapter::KIND), Node::of_table::<Node>("", []))?;
        Ok(Self::new(draft, Some(Arc::new(GameAdapter::new(game)?))))
    }

    fn new(mut draft: Draft, game: Option<Arc<dyn sim::game::Game>>) -> Self {
        draft.programs.listener = |line| drop(writeln!(std::io::stderr(), "{line}"));
        let (settings, strategies) = Default::default();
        Self { draft, game, settings, strategies, threads: 0, out: None, force: false }
    }

    /// Changes a key as `--set` does: `runs`, `days`, `seed`, `trace`, `rules.target` and so on.
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.settings.push((key.to_owned(), value.to_string()));
        self
    }

    /// Enters a strategy as `-s` does: a built-in one, a rule file, a program or a folder of them.
    ///
    /// The strategies and bots that are entered replace the file's own, and the first is the
    /// baseline. A spec with `exec:` starts that program, so pass none that you do not trust.
    pub fn strategy(mut self, spec: &str) -> Self {
        self.draft.trust(&[spec.to_owned()]);
        let place = Place::named(format!("the strategy {spec}"));
        self.strategies.push((Node { place, ..Node::of_text("strategies", spec) }, None));
        self
    }

    /// Enters a bot under `label`. `make` is called for each run, on any thread.
    pub fn bot(
        mut self,
        label: &str,
        make: impl Fn(&Start) -> Box<dyn Bot> + Send + Sync + 'static,
    ) -> Self {
        let spec = [Node::of_text("label", label), Node::of_text("spec", RUST_BOT)];
        self.strategies.push((Node::of_table("strategies", spec), Some(Arc::new(make))));
        self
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

    /// The threads to play on, which show in no result. The default, 0, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Writes the result files and the report to `folder`, as `--out` does.
    pub fn out(self, folder: impl AsRef<Path>) -> Self {
        Self { out: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Whether to replace the results that the folder holds, as with `--force`.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Plays every run. A program that fails is no error: see [`Summary::failed`].
    pub fn run(&self) -> Result<Summary> {
        let scenario = self.resolve()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|cause| {
            Error::failure(format!("cannot start the threads: {cause}")).help("ask for fewer")
        })?;
        let open = |path: &PathBuf| OutputFolder::open(path, self.force, RESULT_FILES);
        let folder = self.out.as_ref().map(open).transpose()?;
        let context = RunContext { path: VectorPath::fastest(), monitor: &Monitor::default() };
        let runner = Runner { context, precision: None, shard: None };
        let results = pool.install(|| runner.run(&scenario, folder))?;
        Ok(Summary { results, rank_by: scenario.rank_by })
    }

    /// The columns of the trace, for the conformance suite. It is no part of the promised interface.
    #[doc(hidden)]
    pub fn trace_columns(&self) -> Result<Vec<sim::game::TraceColumn>> {
        let game = self.game.clone().map_or_else(|| self.draft.load_rules(), Ok)?;
        Ok(game.schema().columns.clone())
    }

    fn resolve(&self) -> Result<scenario::Scenario> {
        let mut draft = self.draft.clone();
        for (key, value) in &self.settings {
            draft.set(key, value, &Place::named(format!("the setting {key} = {value}")))?;
        }
        if !self.strategies.is_empty() {
            let specs = self.strategies.iter().map(|(spec, _)| spec.clone());
            draft.root.insert(Node::of_list("strategies", specs))?;
        }
        if self.settings.iter().all(|(key, _)| key.trim() != "seed") {
            draft.draw_seed_for_folders(!self.strategies.is_empty())?;
        }
        let game = match (&self.game, draft.rules()?.entries()?) {
            (None, _) => draft.load_rules()?,
            (Some(game), []) => game.clone(),
            (Some(_), _) => return Err(game_adapter::no_rules(draft.rules()?)),
        };
        let specs = draft.specs()?;
        if specs.is_empty() {
            return Err(Error::input("there is no strategy").help("call `strategy` or `bot`"));
        }
        self.enter(&draft, game, specs)
    }

    /// Resolves the specs that have no bot, and puts the bots in their places among them.
    fn enter(
        &self,
        draft: &Draft,
        game: Arc<dyn sim::game::Game>,
        specs: Vec<Spec>,
    ) -> Result<scenario::Scenario> {
        let bot_of = |spec: &Spec| {
            let is_it = |node: &Node| Spec::read(node).is_ok_and(|own| own.label == spec.label);
            self.strategies.iter().find_map(|(node, bot)| bot.clone().filter(|_| is_it(node)))
        };
        let named = specs.iter().filter(|spec| bot_of(spec).is_none());
        let mut scenario = draft.resolve_with(game, named.cloned().collect())?;
        let day_limit = scenario.game.day_limit(scenario.days);
        for (place, spec) in specs.into_iter().enumerate() {
            if let Some(make) = bot_of(&spec) {
                let strategy = Arc::new(bot::strategy(&spec.label, make, &scenario.game));
                let entrant = Entrant { label: spec.label.clone(), strategy, day_limit };
                scenario.entrants.insert(place, entrant);
                scenario.entries.insert(place, Entry { spec, file: None });
            }
        }
        Ok(scenario)
    }
}
