//! A scenario as written, open to changes from the command line, and its checking.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entry::EntryContext;
use super::saved::{AS_WRITTEN_KEY, NO_LIMIT, with_its_release};
use super::{
    OwnBot, SCENARIO_FILE, Scenario, catalog, check_can_shuffle, files_of_saved, have_luck,
    heading, person, read_saved, tournament,
};
use crate::base::error::{Error, Place, Result};
use crate::base::{limits, text};
use crate::formats::document::{File, Folder, Node};
use crate::formats::spreadsheet::is_table_name;
use crate::games::{GameFile, GameSource};
use crate::players::program::ProgramOptions;
use crate::sim::game::{Endings, Game};
use crate::sim::stats::Figure;
use crate::sim::strategy::Spec;

const KEYS: [&str; 11] = [
    "game",
    "about",
    "exact",
    "runs",
    "seed",
    "days",
    "trace",
    "rank_by",
    "shuffles",
    "strategies",
    "rules",
];
const DEFAULT_RUNS: u64 = 10_000;
const DEFAULT_SEED: u64 = 1;
const DEFAULT_TRACED_RUNS: u64 = 100;

#[derive(Clone)]
pub struct Draft {
    pub kind: GameSource,
    pub root: Node,
    /// The scenario's file, if it is one on the disk.
    source: Option<PathBuf>,
    /// `root` before any change.
    written: Arc<Node>,
    /// The scenario's own strategies, if others have replaced them.
    pub(super) replaced: Vec<Node>,
    /// What the strategy `human` stands for. Without it, a person is refused.
    pub moves: Option<File>,
    pub programs: ProgramOptions,
    pub bots: Vec<OwnBot>,
    /// The table that `--data` has put its file into.
    pub(super) data_table: Option<&'static str>,
    /// A library user's game, which has no rules to read.
    pub own_game: Option<Arc<dyn Game>>,
    /// Whether only its best play is asked for, which needs no day limit.
    pub(super) is_for_solver: bool,
}

impl Draft {
    /// Opens a scenario file, a game file, a built-in scenario or a folder of results.
    pub fn open(name: &Path) -> Result<Self> {
        match find(name)? {
            Some(file) => Self::of_file(&file),
            None => Self::saved_in(name),
        }
    }

    /// A scenario, or a game file as the scenario that changes nothing in it.
    pub fn of_file(file: &File) -> Result<Self> {
        let root = Node::from_file(&with_its_release(file.clone()))?;
        if !GameFile::is_one(&root) {
            return Ok(Self { source: file.on_disk().map(Path::to_owned), ..Self::new(root)? });
        }
        let game = GameSource::read(file, &root)?;
        let about = Some(game.about()).filter(|about| !about.is_empty());
        let keys = Node::of_table("", [about.map(|about| Node::of_text("about", about))]);
        Self::of_game(game, Node { value: keys.value, ..root })
    }

    /// The scenario of a folder of results, whatever the folder is called.
    pub fn saved_in(folder: &Path) -> Result<Self> {
        let file = read_saved(folder).map_err(|error| {
            error.help("name a scenario file, or a folder that --out has written")
        })?;
        let draft = Self::new(Node::from_file(&with_its_release(file))?)?;
        // Results of a game file keep a copy of it, so a bare name is that of a library user's game.
        let named = draft.root.require("game", "\"risk\"")?;
        let is_bare = draft.kind.file().is_some() && !named.text()?.contains('.');
        if is_bare && files_of_saved(folder, false).is_some() {
            let error =
                named.error("was written in Rust, and is not the built-in game of that name");
            return Err(error.help("play it again with the program that has that game"));
        }
        Ok(Self { source: Some(folder.join(SCENARIO_FILE)), ..draft })
    }

    /// The scenario whose keys are `root`, which names its game.
    pub fn new(root: Node) -> Result<Self> {
        if root.get("rule").is_some_and(|rule| rule.items().is_ok()) {
            let error = Error::input("this is a rule file, not a scenario").at(&root.place);
            return Err(error.help("name a scenario first, and the rule file after -s"));
        }
        let passed_on = matches!(root.folder, Folder::Earlier(_)).then_some(AS_WRITTEN_KEY);
        root.allow_keys(&Vec::from_iter(KEYS.into_iter().chain(passed_on)))?;
        Self::of_game(GameSource::of_key(root.require("game", "\"risk\"")?)?, root)
    }

    /// A scenario of the game `kind`, whatever `root` names.
    pub fn of_game(kind: GameSource, mut root: Node) -> Result<Self> {
        let no_rules = Node { place: root.place.clone(), ..Node::of_table::<Node>("rules", []) };
        kind.fill_in(root.get_or_insert(no_rules)?)?;
        Ok(Self {
            kind,
            written: Arc::new(root.clone()),
            root,
            source: None,
            replaced: Vec::new(),
            moves: None,
            programs: ProgramOptions::default(),
            bots: Vec::new(),
            own_game: None,
            is_for_solver: false,
            data_table: None,
        })
    }

    /// Sets a dotted `key` to what was `typed` at `place`.
    pub fn set(&mut self, key: &str, typed: &str, place: &Place) -> Result<()> {
        let first = key.split('.').next().unwrap_or(key).trim();
        if first == "game" {
            return Err(Error::input("a scenario's game cannot be changed")
                .at(place)
                .help("name a scenario of that game"));
        }
        if !KEYS.contains(&first) {
            let error = Error::unknown("key", first, KEYS).at(place);
            let is_rule =
                text::nearest(first, &KEYS).is_none() || self.with_rule(key, typed, place).is_ok();
            return Err(if is_rule {
                error.help(format!("the keys of the game start with `rules.`, as in `rules.{key}`"))
            } else {
                error
            });
        }
        self.root.set(key, Node::typed(key, typed, place)).map_err(|error| error.at(place))
    }

    /// Sets the day limit as `--days` does, for which `none` means that there is none.
    pub fn set_days(&mut self, typed: &str, place: &Place) -> Result<()> {
        match typed.trim().eq_ignore_ascii_case(NO_LIMIT) {
            true => {
                self.root.insert(Node { place: place.clone(), ..Node::of_text("days", NO_LIMIT) })
            }
            false => self.set("days", typed, place),
        }
    }

    /// Whether its figures are to be worked out exactly, and not sampled.
    pub fn is_exact(&self) -> Result<bool> {
        Ok(self.root.read("exact", Node::flag)?.unwrap_or(false))
    }

    /// Whether the rules would take `key` below `rules.`.
    pub fn with_rule(&self, key: &str, typed: &str, place: &Place) -> Result<()> {
        let mut draft = self.clone();
        draft.set(&format!("rules.{key}"), typed, place)?;
        draft.load_rules().map(drop)
    }

    /// Replaces the strategies with specs from the command line.
    pub fn set_strategies(&mut self, typed: &[String]) -> Result<()> {
        let spec = |typed: &String| Node {
            place: Place::named(format!("--strategy {typed}")),
            ..Node::of_text("strategies", typed)
        };
        let own = self.root.get("strategies").and_then(|list| list.items().ok());
        self.replaced = own.unwrap_or_default().to_vec();
        self.root.insert(Node {
            place: Place::named("--strategy"),
            ..Node::of_list("strategies", typed.iter().map(spec))
        })
    }

    pub fn rules(&self) -> Result<&Node> {
        self.root.require("rules", "{}")
    }

    /// The strategies that are named, or else the game's usual ones.
    pub fn specs(&self) -> Result<Vec<Spec>> {
        let usual = self.kind.usual();
        let list = self
            .root
            .get("strategies")
            .filter(|list| !matches!(list.items(), Ok([])))
            .unwrap_or(&usual);
        let named = list.items()?.iter().map(Spec::read).collect::<Result<_>>()?;
        let named = tournament::expand(&self.kind, named)?;
        if named.len() > limits::STRATEGIES {
            let limit = text::grouped(limits::STRATEGIES);
            return Err(list
                .error(format_args!("are past the limit of {limit}"))
                .help("play them in several groups"));
        }
        let mut specs: Vec<Spec> = Vec::new();
        for spec in named {
            person::check_is_first(&spec, &specs)?;
            if specs.iter().any(|earlier| earlier.label == spec.label) {
                let error = Error::input(format!("two strategies are called `{}`", spec.label))
                    .at(&spec.place);
                return Err(error.help(format!(
                    "give one a label of its own, as in other={}",
                    spec.unlabelled()
                )));
            }
            specs.push(spec);
        }
        Ok(specs)
    }

    /// The game as the rules now stand.
    pub fn load_rules(&self) -> Result<Arc<dyn Game>> {
        if let Some(game) = &self.own_game
            && self.rules()?.entries()?.is_empty()
        {
            return Ok(game.clone());
        }
        let mut rules = self.rules()?.clone();
        rules.entries_mut()?.retain(|entry| !Endings::KEYS.contains(&entry.key.as_str()));
        self.kind.load(&rules).map_err(|error| match self.data_table {
            // Whoever has typed the file's name has no scenario to add a key to.
            Some(table) => {
                error.reword_help("beside the key `file`", &format!("with --set {table}.KEY=VALUE"))
            }
            None => error,
        })
    }

    /// Checks everything, and sets up the game and its strategies.
    pub fn resolve(&self) -> Result<Scenario> {
        let game = self.load_rules()?;
        self.check_length(&*game)?;
        self.resolve_with(game, self.specs()?)
    }

    /// Like [`Self::resolve`], with `game` and `specs` in place of the draft's own.
    pub fn resolve_with(&self, game: Arc<dyn Game>, specs: Vec<Spec>) -> Result<Scenario> {
        self.resolve_for(self.days()?, self.heading(), game, specs)
    }

    /// What the scenario says that it is about, with the changes that have been made to it.
    pub fn heading(&self) -> Option<String> {
        heading::of(self.kind.name(), &self.written, &self.root)
    }

    /// The day limit, if one is asked for. Play without any is set up as for the longest.
    pub fn days(&self) -> Result<Option<u32>> {
        self.root.read("days", |days| match is_word(days, NO_LIMIT) {
            true if self.is_for_solver || self.is_exact()? => Ok(limits::DAYS),
            true => Err(Error::input("a sample of runs needs a day limit")
                .at(&days.place)
                .help("add --exact to play to the end, or give a number of days")),
            false => Ok(days.count(1, limits::DAYS.into())? as u32),
        })
    }

    /// Like [`Self::resolve_with`], with `days` and the heading `about` in place of the draft's own too.
    pub fn resolve_for(
        &self,
        days: Option<u32>,
        about: Option<String>,
        game: Arc<dyn Game>,
        specs: Vec<Spec>,
    ) -> Result<Scenario> {
        let root = &self.root;
        root.read("about", Node::text)?;
        let runs = root.read("runs", |runs| runs.count(1, limits::RUNS))?;
        let shuffles = root.read("shuffles", |node| {
            let shuffles = node.count(0, limits::SHUFFLES)? as u32;
            let can = if shuffles > 0 { check_can_shuffle(&*game) } else { Ok(()) };
            can.map(|()| shuffles).map_err(|error| error.at(&node.place))
        })?;
        let seed = root.read("seed", |node| seed(node, &specs))?.unwrap_or(DEFAULT_SEED);
        let traced_runs = root.read("trace", traced_runs)?.unwrap_or(DEFAULT_TRACED_RUNS);
        let rank_by = root.read("rank_by", |figure| {
            Figure::named(figure.text()?, &game.schema().figures)
                .map_err(|error| error.at(&figure.place))
        })?;
        let (programs, moves, bots) = (&self.programs, self.moves.as_ref(), &self.bots[..]);
        let endings =
            Endings::read(self.rules()?, game.schema(), game.day_limit(days))?.map(Arc::new);
        let has_day_limit = !root.get("days").is_some_and(|days| is_word(days, NO_LIMIT));
        let context = EntryContext {
            kind: &self.kind,
            game: &game,
            days,
            has_day_limit,
            endings: endings.as_ref(),
            programs,
            moves,
            bots,
        };
        let has_own_target = endings.as_deref().is_some_and(Endings::has_target);
        let rank_by = rank_by.or(has_own_target.then_some(Figure::WinRate));
        let (entries, entrants) = context.enter_all(specs)?;
        let usual = if game.has_luck() || have_luck(&entrants) { DEFAULT_RUNS } else { 1 };
        let runs = match game.rows().and_then(|rows| rows.most_runs(game.day_limit(days))) {
            Some(most) => runs.unwrap_or(most).min(most),
            None => runs.unwrap_or(usual),
        };
        Ok(Scenario {
            kind: self.kind.clone(),
            source: self.source.clone(),
            about,
            game,
            endings,
            is_exact: self.is_exact()?,
            runs,
            seed,
            days,
            has_day_limit,
            traced_runs,
            rank_by,
            shuffles,
            entries,
            entrants,
        })
    }
}

fn is_word(node: &Node, word: &str) -> bool {
    node.text().is_ok_and(|text| text.trim().eq_ignore_ascii_case(word))
}

fn seed(node: &Node, specs: &[Spec]) -> Result<u64> {
    if is_word(node, "random") {
        // Short enough to type again, unless an entry of a tournament could then try every seed.
        let bits = if specs.iter().any(|spec| spec.may_fail) { 53 } else { 32 };
        return Ok(rand::random::<u64>() >> (64 - bits));
    }
    node.count(0, u64::MAX)
        .map_err(|error| error.help("give a whole number from 0 to 2^64 - 1, or `random`"))
}

fn traced_runs(node: &Node) -> Result<u64> {
    if is_word(node, "all") {
        return Ok(limits::RUNS);
    }
    node.count(0, limits::RUNS)
        .map_err(|error| error.help("give the number of runs to trace, or `all`"))
}

/// The file that `name` means, or `None` for a folder. The user's own file or folder of results
/// comes before anything built in.
fn find(name: &Path) -> Result<Option<File>> {
    let typed = name.to_string_lossy();
    let stem = typed.strip_prefix("scenarios/").unwrap_or(&typed);
    let stem = stem.strip_suffix(".toml").filter(|_| stem != typed).unwrap_or(stem);
    let built_in =
        catalog::scenarios().into_iter().find(|file| file.stem().eq_ignore_ascii_case(stem));
    match built_in {
        _ if !name.is_dir() && is_table_name(name) => {
            Err(Error::input(format!("{typed} is a table, not a scenario")).help(
                "play prices with `run portfolio --data FILE` or `run stock --data FILE`; read results with `analyze`",
            ))
        }
        _ if name.exists() && !name.is_dir() => Folder::Current.read(name, limits::TOML_BYTES).map(Some),
        Some(_) if name.join(SCENARIO_FILE).is_file() => Ok(None),
        Some(file) => Ok(Some(file)),
        None if name.is_dir() => Ok(None),
        None => {
            let folder = name.parent().unwrap_or(Path::new(""));
            let beside =
                std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            let beside = beside.map(|entry| folder.join(entry.file_name()).display().to_string());
            let mut known: Vec<String> = beside
                .filter(|path| path.ends_with(".toml") && text::nearest(&typed, &[path]).is_some())
                .collect();
            known.sort();
            known.extend(catalog::scenarios().iter().map(File::stem));
            Err(Error::unknown("scenario", &typed, known))
        }
    }
}
