//! From the spec of a strategy to one that can play.

use std::sync::Arc;

use super::catalog::{self, Recipe};
use super::{optimal, person};
use crate::document::File;
use crate::engine::Entrant;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::games::{self, GameKind};
use crate::limits;
use crate::program::{CommandLine, EXEC, Program, Terms};
use crate::rulefile::{self, RuleFile};
use crate::strategy::{Params, Spec, Strategy};

/// How a strategy was named, for saving the scenario.
#[derive(Clone)]
pub struct Entry {
    pub spec: Spec,
    /// The user's file that the spec names.
    pub file: Option<File>,
}

/// What a strategy is entered for.
pub struct Contest<'a> {
    pub game: &'static GameKind,
    pub rules: &'a Arc<dyn Rules>,
    /// The day limit, if one was asked for.
    pub days: Option<u32>,
    pub programs: &'a Terms,
    /// What a person has just played.
    pub moves: Option<&'a File>,
}

impl Contest<'_> {
    pub fn enter_all(&self, specs: Vec<Spec>) -> Result<(Vec<Entry>, Vec<Entrant>)> {
        let (entries, mut entrants): (Vec<_>, Vec<_>) =
            specs.into_iter().map(|spec| self.enter(spec)).collect::<Result<_>>()?;
        share_solution(&entries, &mut entrants);
        Ok((entries, entrants))
    }

    fn enter(&self, spec: Spec) -> Result<(Entry, Entrant)> {
        if person::is_or_was(&spec) {
            let (entrant, file) =
                person::entrant(self.game, self.rules, self.days, &spec, self.moves)?;
            return Ok((Entry { spec, file: Some(file) }, entrant));
        }
        let day_limit = self.rules.day_limit(self.days);
        if spec.name == EXEC {
            let strategy = Arc::new(Program::new(&spec, self.rules, self.programs)?);
            let entrant = Entrant { label: spec.label.clone(), strategy, day_limit };
            return Ok((Entry { file: CommandLine::of(&spec)?.script(), spec }, entrant));
        }
        if optimal::is_named(&spec) {
            let entrant = optimal::entrant(self.game, self.rules, day_limit, &spec)?;
            return Ok((Entry { spec, file: None }, entrant));
        }
        let (recipe, file) = recipe(self.game, &spec).map_err(|error| error.at(&spec.place))?;
        let (given, layout) = (spec.params()?, self.rules.layout());
        let strategy: Arc<dyn Strategy> = match &recipe {
            Recipe::Rules(file) => {
                Arc::new(rulefile::compile(&RuleFile::read(file)?, &given, layout, day_limit)?)
            }
            Recipe::Rust(bot) => Arc::new((bot.make)(
                self.rules,
                Params::new(&recipe.describe()?.1, &given, layout)?,
            )?),
        };
        let entrant = Entrant { label: spec.label.clone(), strategy, day_limit };
        Ok((Entry { spec, file }, entrant))
    }
}

/// Lets `optimal` under several labels have one solution.
fn share_solution(entries: &[Entry], entrants: &mut [Entrant]) {
    let mut named =
        entrants.iter_mut().zip(entries).filter(|(_, entry)| optimal::is_named(&entry.spec));
    if let Some((first, _)) = named.next() {
        named.for_each(|(later, _)| later.strategy = first.strategy.clone());
    }
}

/// The built-in strategy or the user's rule file that `spec` names.
pub fn recipe(game: &GameKind, spec: &Spec) -> Result<(Recipe, Option<File>)> {
    let name = spec.name.as_str();
    let is_named = |recipe: &Recipe| recipe.name().eq_ignore_ascii_case(name);
    if let Some(recipe) = catalog::strategies(game).into_iter().find(is_named) {
        return Ok((recipe, None));
    }
    if [".py", ".js", ".rb", ".sh"].iter().any(|ending| name.ends_with(ending)) {
        return Err(Error::input(format!("`{name}` is a program, not a rule file"))
            .help("write exec: and its whole command, as in \"exec:python3 bot.py\""));
    }
    if name.contains(['.', '/', '\\']) || spec.folder.join(name).is_file() {
        let file = spec.folder.read(name, limits::TOML_BYTES)?;
        return Ok((Recipe::Rules(file.clone()), Some(file)));
    }
    let error = Error::unknown(
        "strategy",
        name,
        catalog::strategies(game)
            .iter()
            .map(Recipe::name)
            .chain(game.solver.iter().map(|_| games::Optimal::NAME.into()))
            .chain([Spec::PERSON.into()]),
    );
    Err(match games::ALL.iter().find(|other| catalog::strategies(other).iter().any(is_named)) {
        Some(other) => {
            error.help(format!("it plays `{}`; see `wagerlab list {}`", other.name, game.name))
        }
        None if spec.folder.join(format!("{name}.toml")).is_file() => {
            error.help(format!("did you mean `{name}.toml`?"))
        }
        None => error,
    })
}
