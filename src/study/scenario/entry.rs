//! From the spec of a strategy to one that can play.

use std::sync::Arc;

use super::catalog::{self, StrategySource};
use super::{OwnBot, optimal, person, tournament};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::formats::document::File;
use crate::games::{self, GameSource};
use crate::players::forfeiting::Forfeiting;
use crate::players::program::{CommandLine, EXEC, Program, ProgramOptions};
use crate::players::rulefile::RuleStrategy;
use crate::sim::engine::Entrant;
use crate::sim::game::{Endings, Game};
use crate::sim::strategy::{Params, Spec, Strategy};

/// How a strategy was named, for saving the scenario.
#[derive(Clone)]
pub struct StrategyEntry {
    pub spec: Spec,
    /// The user's file that the spec names.
    pub file: Option<File>,
}

impl StrategyEntry {
    /// Whether it is a person, now or in a saved game.
    pub fn is_person(&self) -> bool {
        person::is_or_was(&self.spec)
    }
}

/// What a strategy is entered for.
pub struct EntryContext<'a> {
    pub kind: &'a GameSource,
    pub game: &'a Arc<dyn Game>,
    /// The day limit, if one was asked for.
    pub days: Option<u32>,
    pub has_day_limit: bool,
    pub endings: Option<&'a Arc<Endings>>,
    pub programs: &'a ProgramOptions,
    /// What a person has just played.
    pub moves: Option<&'a File>,
    pub bots: &'a [OwnBot],
}

impl EntryContext<'_> {
    /// An entry and an entrant for each of `specs`, in their order.
    pub fn enter_all(&self, specs: Vec<Spec>) -> Result<(Vec<StrategyEntry>, Vec<Entrant>)> {
        let (entries, mut entrants): (Vec<_>, Vec<_>) =
            specs.into_iter().map(|spec| self.enter(spec)).collect::<Result<_>>()?;
        share_solution(&entries, &mut entrants);
        Ok((entries, entrants))
    }

    fn enter(&self, spec: Spec) -> Result<(StrategyEntry, Entrant)> {
        if person::is_or_was(&spec) {
            let (entrant, file) =
                person::entrant(self.kind, self.game, self.days, &spec, self.moves)?;
            return Ok((StrategyEntry { spec, file: Some(file) }, entrant));
        }
        let day_limit = self.game.day_limit(self.days);
        let mut file = None;
        let strategy: Arc<dyn Strategy> = if let Some(bot) = OwnBot::find(self.bots, &spec) {
            (bot.make)(self.game, &spec)?
        } else if tournament::leads_elsewhere(&spec) {
            let problem = "it is a link or lies outside its folder, so it could be anybody's file";
            Arc::new(Forfeiting(Err(Error::input(problem))))
        } else if spec.name == EXEC {
            let program = Program::new(&spec, self.game, self.programs)?;
            file = CommandLine::of(&spec)?.script();
            Arc::new(program)
        } else if optimal::is_named(&spec) {
            let (game, endings, has_day_limit) =
                (self.game.clone(), self.endings.cloned(), self.has_day_limit);
            let problem = games::Problem { game, endings, day_limit, has_day_limit };
            Arc::new(optimal::strategy(self.kind, problem, &spec)?)
        } else {
            let found = find_source(self.kind, &spec).map_err(|error| error.at(&spec.place));
            file = found.as_ref().ok().and_then(|(_, file)| file.clone());
            let built = found.and_then(|(source, _)| build(&source, &spec, self.game, day_limit));
            if spec.may_fail { Arc::new(Forfeiting(built)) } else { built? }
        };
        let entrant = Entrant { label: spec.label.clone(), strategy, day_limit };
        Ok((StrategyEntry { spec, file }, entrant))
    }
}

/// The strategy of `source`, with the parameters that `spec` gives.
pub(super) fn build(
    source: &StrategySource,
    spec: &Spec,
    game: &Arc<dyn Game>,
    day_limit: u32,
) -> Result<Arc<dyn Strategy>> {
    let given = spec.params()?;
    Ok(match source {
        StrategySource::RuleFile(file) => {
            Arc::new(RuleStrategy::new(file, given, game, day_limit)?)
        }
        StrategySource::Rust(bot) => {
            let (_, defaults) = source.describe()?;
            Arc::new((bot.make)(game, Params::new(&defaults, &given, game.schema())?)?)
        }
    })
}

/// Lets `optimal` under several labels have one solution.
fn share_solution(entries: &[StrategyEntry], entrants: &mut [Entrant]) {
    let mut named =
        entrants.iter_mut().zip(entries).filter(|(_, entry)| optimal::is_named(&entry.spec));
    if let Some((first, _)) = named.next() {
        named.for_each(|(later, _)| later.strategy = first.strategy.clone());
    }
}

/// The built-in strategy or the user's rule file that `spec` names, and the file if it is the user's.
pub fn find_source(kind: &GameSource, spec: &Spec) -> Result<(StrategySource, Option<File>)> {
    let name = spec.name.as_str();
    let is_named = |source: &StrategySource| source.name().eq_ignore_ascii_case(name);
    if let Some(source) = catalog::strategy(kind, name) {
        return Ok((source, None));
    }
    if name.contains(['.', '/', '\\']) || spec.folder.join(name).is_file() {
        let file = spec.folder.read(name, limits::TOML_BYTES)?;
        return Ok((StrategySource::RuleFile(file.clone()), Some(file)));
    }
    if OwnBot::is_named(spec) {
        let problem = format!("`{}` is a {name}, whose code is not saved", spec.label);
        return Err(Error::input(problem)
            .help("run the Python or Rust program that has it, or name other strategies"));
    }
    let built_in = catalog::strategies(kind).into_iter().map(|source| source.name());
    let optimal = kind.solver().map(|_| games::Optimal::NAME.into());
    let error =
        Error::unknown("strategy", name, built_in.chain(optimal).chain([Spec::PERSON.into()]));
    let has_it = |other: &&GameSource| catalog::strategies(other).iter().any(is_named);
    Err(match GameSource::all().iter().find(has_it) {
        Some(other) => {
            error.help(format!("it plays `{}`; see `wagerlab list {}`", other.name(), kind.name()))
        }
        None if spec.folder.join(format!("{name}.toml")).is_file() => {
            error.help(format!("did you mean `{name}.toml`?"))
        }
        None => error,
    })
}
