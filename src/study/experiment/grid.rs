//! [`Grid`]: a scenario with keys that vary, and the scenario that each point of them gives.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::grid_strategy::{GridStrategy, has_no_label, without};
use super::{RecordPart, RunContext, Varied};
use crate::base::error::{Error, Place, Result};
use crate::base::limits;
use crate::base::money::whole;
use crate::base::sync::lock;
use crate::formats::document::Node;
use crate::sim::engine::can_share;
use crate::sim::game::{Game, Rows};
use crate::sim::stats::Claims;
use crate::sim::strategy::{Params, Spec};
use crate::study::scenario::{Draft, OwnBot, Scenario, heading, on_rows};

pub struct Grid {
    /// The scenario as given.
    pub base: Scenario,
    pub keys: Vec<Varied>,
    draft: Draft,
    contenders: Vec<GridStrategy>,
    /// The base's game on parts of its record. Points that share a game can be played together.
    parts: Mutex<Vec<(Rows, Arc<dyn Game>)>>,
}

impl Grid {
    /// Resolves `draft`, and checks that each of `keys` is one that can vary.
    pub fn new(mut draft: Draft, keys: Vec<Varied>) -> Result<Self> {
        let base = draft.resolve()?;
        // `random` must give one seed to all points.
        draft.root.insert(Node::of_number("seed", &whole(base.seed)))?;
        let mut contenders: Vec<GridStrategy> = Vec::new();
        let mut known = vec!["days".to_owned()];
        for entry in &base.entries {
            let own = OwnBot::find(&draft.bots, &entry.spec).map(|bot| bot.parameters.clone());
            let names = own.unwrap_or_else(|| base.parameters(&entry.spec));
            let takes: Vec<bool> = keys
                .iter()
                .map(|varied| names.iter().any(|name| name == Params::name_in(&varied.key)))
                .collect();
            let spec = without(&entry.spec, &keys, &takes);
            known
                .extend(names.into_iter().filter(|name| !known.contains(name)).collect::<Vec<_>>());
            match contenders.iter().find(|other| other.spec.label == spec.label) {
                None => contenders.push(GridStrategy { spec, given: entry.spec.clone(), takes }),
                Some(other) if other.spec.unlabelled() == spec.unlabelled() => {}
                Some(_) => {
                    let problem = format!("two strategies would be called `{}`", spec.label);
                    return Err(Error::input(problem).at(&spec.place).help("change a label"));
                }
            }
        }
        let grid = Self { base, keys, draft, contenders, parts: Mutex::default() };
        (0..grid.keys.len()).try_for_each(|key| grid.check_key(key, &known))?;
        Ok(grid)
    }

    fn check_key(&self, index: usize, known: &[String]) -> Result<()> {
        let key = &self.keys[index].key;
        let error = if self.keys[..index].iter().any(|earlier| earlier.key == *key) {
            Error::input(format!("`{key}` is varied twice")).help("give all its values in one list")
        } else if known.iter().any(|name| name == Params::name_in(key)) || key.starts_with("rules.")
        {
            return Ok(());
        } else if key != "rules" && self.draft.root.get(key).is_some() || key == "runs" {
            Error::input(format!("`{key}` is the same at every point"))
                .help("vary a strategy's parameter, `days`, or a key that starts with `rules.`")
        } else if self.draft.with_rule(key, &self.keys[index].value(0), &Place::Nowhere).is_ok() {
            Error::unknown("parameter", key, known).help(format!("did you mean `rules.{key}`?"))
        } else {
            Error::unknown("parameter", key, known)
        };
        Err(error.at(&self.keys[index].place()))
    }

    /// The scenario's description may quote a rule that is varied.
    pub fn about(&self) -> Option<String> {
        let Self { base, keys, draft, .. } = self;
        let keys = keys.iter().map(|varied| &varied.key);
        let rules = keys.filter(|key| *key == "days" || key.starts_with("rules."));
        let changes = rules.map(|key| (key.clone(), "varied".to_owned())).collect();
        heading::with_changes(base.kind.name(), base.about.as_deref(), &draft.root, changes)
    }

    /// The claims on a mean of all trials that the grid holds. They take half of the command's
    /// chance of error, and leave the other half to a re-test.
    pub(super) fn claims(&self) -> Claims {
        let counts = self.keys.iter().map(Varied::count);
        Claims::among(counts.fold(2 * self.contenders.len(), usize::saturating_mul))
    }

    /// Every file on the disk that any point is read from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let mut sources = self.base.sources();
        for varied in self.keys.iter().filter(|varied| varied.key.ends_with(".file")) {
            let count = varied.count().min(limits::SWEEP_POINTS);
            sources.extend((0..count).map(|index| PathBuf::from(varied.value(index))));
        }
        sources
    }

    /// The strategies, named so that no label gives a value for a key that varies.
    pub fn labels(&self) -> Vec<&str> {
        self.contenders.iter().map(|contender| contender.spec.label.as_str()).collect()
    }

    fn is_scenario_key(&self, key: usize) -> bool {
        !self.contenders.iter().any(|contender| contender.takes[key])
    }

    /// Whether `key` can change what `strategy` gets.
    pub fn affects(&self, key: usize, strategy: usize) -> bool {
        self.contenders[strategy].takes[key] || self.is_scenario_key(key)
    }

    /// The strategies that some key affects, and the others.
    pub(super) fn affected(&self) -> (Vec<usize>, Vec<usize>) {
        let is_affected =
            |&strategy: &usize| (0..self.keys.len()).any(|key| self.affects(key, strategy));
        (0..self.contenders.len()).partition(is_affected)
    }

    /// Each key that affects `strategy`, with its value at `point`.
    pub fn settings(&self, point: &[usize], strategy: usize) -> Vec<(&str, String)> {
        let keys = (0..self.keys.len()).filter(|&key| self.affects(key, strategy));
        keys.map(|key| (self.keys[key].key.as_str(), self.keys[key].value(point[key]))).collect()
    }

    /// A name for `strategy` at `point`: its spec if it has no label of its own, with the other
    /// settings in brackets.
    pub fn name(&self, point: &[usize], strategy: usize) -> String {
        let GridStrategy { spec, takes, .. } = &self.contenders[strategy];
        let (mut name, mut outside) = (spec.label.clone(), Vec::new());
        let mut joint = if spec.arguments.is_empty() { ':' } else { ',' };
        for key in (0..takes.len()).filter(|&key| self.affects(key, strategy)) {
            if takes[key] && has_no_label(spec) {
                name +=
                    &format!("{}{}", std::mem::replace(&mut joint, ','), self.setting(point, key));
            } else {
                outside.push(self.setting(point, key));
            }
        }
        if outside.is_empty() { name } else { format!("{name} ({})", outside.join(", ")) }
    }

    fn setting(&self, point: &[usize], key: usize) -> String {
        [&self.keys[key].key, "=", &self.keys[key].value(point[key])].concat()
    }

    fn spec(&self, point: &[usize], strategy: usize) -> Spec {
        let GridStrategy { spec, takes, .. } = &self.contenders[strategy];
        let varied = (0..takes.len()).filter(|&key| takes[key]).map(|key| self.setting(point, key));
        let fixed = Some(spec.arguments.clone()).filter(|fixed| !fixed.is_empty());
        Spec {
            arguments: fixed.into_iter().chain(varied).collect::<Vec<_>>().join(","),
            ..spec.clone()
        }
    }

    /// `strategies` at `point`.
    pub(super) fn at(
        &self,
        point: &[usize],
        strategies: &[usize],
        part: RecordPart,
    ) -> Result<Scenario> {
        let settle = || {
            let (mut draft, mut rules) = (Cow::Borrowed(&self.draft), Some(self.base.game.clone()));
            for key in (0..self.keys.len()).filter(|&key| self.is_scenario_key(key)) {
                let varied = &self.keys[key];
                draft.to_mut().set(&varied.key, &varied.value(point[key]), &varied.place())?;
                rules.take_if(|_| varied.key != "days");
            }
            let spec =
                |&strategy: &usize| Spec { place: Place::Nowhere, ..self.spec(point, strategy) };
            self.resolve(draft, rules, strategies.iter().map(spec).collect(), part)
        };
        settle().map_err(|error| self.locate(error, point, strategies))
    }

    /// `strategy` as the scenario gives it.
    pub(super) fn as_given(&self, strategy: usize, part: RecordPart) -> Result<Scenario> {
        let specs = vec![self.contenders[strategy].given.clone()];
        self.resolve(Cow::Borrowed(&self.draft), Some(self.base.game.clone()), specs, part)
    }

    /// `draft` is borrowed while it is the grid's own, and `game` is the base's while its rules are.
    fn resolve(
        &self,
        mut draft: Cow<Draft>,
        mut game: Option<Arc<dyn Game>>,
        specs: Vec<Spec>,
        part: RecordPart,
    ) -> Result<Scenario> {
        if let Some(start) = part.start() {
            draft.to_mut().root.set("rules.start", Node::of_cents("start", start))?;
            game = None;
        }
        let is_base = game.is_some();
        let game = game.map_or_else(|| draft.load_rules(), Ok)?;
        let about = match &draft {
            Cow::Borrowed(_) => self.base.about.clone(),
            Cow::Owned(changed) => changed.heading(),
        };
        let days = draft.days()?;
        let Some((rows, days)) = part.of(&*game, days)? else {
            return draft.resolve_for(days, about, game, specs);
        };
        let game = match is_base {
            false => on_rows(&*game, rows)?,
            true => self.base_on_rows(rows)?,
        };
        draft.resolve_for(Some(days), about, game, specs)
    }

    /// The base's game on `rows`, which is made only once.
    fn base_on_rows(&self, rows: Rows) -> Result<Arc<dyn Game>> {
        let mut parts = lock(&self.parts);
        if let Some((_, game)) = parts.iter().find(|(known, _)| *known == rows) {
            return Ok(game.clone());
        }
        let game = on_rows(&*self.base.game, rows)?;
        parts.push((rows, game.clone()));
        Ok(game)
    }

    /// `error`, with those settings of `point` that bear on the `strategies` among which it came up.
    pub(super) fn locate(&self, error: Error, point: &[usize], strategies: &[usize]) -> Error {
        let bears = |&key: &usize| strategies.iter().any(|&strategy| self.affects(key, strategy));
        let settings =
            Vec::from_iter((0..point.len()).filter(bears).map(|key| self.setting(point, key)));
        match settings.is_empty() {
            true => error,
            false => error.within(format_args!("with {}", settings.join(" and "))),
        }
    }

    /// Checks `count` points without playing them, and gives the runs that they will take.
    pub(super) fn check(
        &self,
        count: usize,
        scenario: impl Fn(usize) -> Result<Scenario> + Sync,
        context: RunContext,
    ) -> Result<u64> {
        if self.is_played_as_soon_as_checked(context) {
            let first = scenario(0)?;
            return Ok(first.runs * (first.entrants.len() * count) as u64);
        }
        let runs = |index| {
            context.monitor.check()?;
            scenario(index).map(|scenario| scenario.runs * scenario.entrants.len() as u64)
        };
        (0..count).step_by(super::BATCH).try_fold(0u64, |sum, first| {
            let batch = (first..count.min(first + super::BATCH)).into_par_iter();
            let mut batch = batch.map(runs).collect::<Vec<_>>().into_iter();
            batch.try_fold(sum, |sum, runs| Ok(sum.saturating_add(runs?)))
        })
    }

    /// Whether a point is so little work that a mistake is found about as soon by playing.
    fn is_played_as_soon_as_checked(&self, context: RunContext) -> bool {
        const FEW_DAYS: u64 = 10_000;
        let days = self.base.runs.saturating_mul(self.base.game.day_limit(self.base.days).into());
        let has_one_game = (0..self.keys.len()).all(|key| !self.is_scenario_key(key));
        days <= FEW_DAYS && has_one_game && can_share(&context.job(&self.base))
    }

    /// The scenario at the first point, and at the second and the last value of each of its own
    /// keys. What differs among them has been varied.
    pub fn samples(&self) -> Vec<Scenario> {
        let mut points = vec![vec![0; self.keys.len()]];
        for (key, varied) in
            self.keys.iter().enumerate().filter(|(key, _)| self.is_scenario_key(*key))
        {
            for value in [1.min(varied.count() - 1), varied.count() - 1] {
                points.push(points[0].clone());
                points.last_mut().into_iter().for_each(|point| point[key] = value);
            }
        }
        points.iter().filter_map(|point| self.at(point, &[0], RecordPart::Whole).ok()).collect()
    }

    /// The scenario to keep with the results, and its files. Where scenario keys vary, defaults
    /// stay unwritten, since one may follow from such a key.
    pub fn saved(&self, taken: &[&str]) -> Result<Vec<(String, Arc<[u8]>)>> {
        let mut files = self.base.saved(taken);
        if (0..self.keys.len()).any(|key| self.is_scenario_key(key)) {
            let (name, bytes) = &mut files[0];
            let mut root = Node::parse(name, &String::from_utf8_lossy(bytes), &Default::default())?;
            keep_only(&mut root, &self.draft.root)?;
            let given = self.draft.root.require("rules", "{}")?;
            let rules = root.get_or_insert(given.clone())?;
            keep_only(rules, given)?;
            self.base.kind.file().into_iter().for_each(|file| file.mark_absent(rules));
            *bytes = root.to_toml().into_bytes().into();
        }
        Ok(files)
    }
}

fn keep_only(table: &mut Node, given: &Node) -> Result<()> {
    let is_needed = |key: &str| ["game", "as_written", "strategies"].contains(&key);
    table.entries_mut()?.retain(|entry| is_needed(&entry.key) || given.get(&entry.key).is_some());
    Ok(())
}
