//! A person among a scenario's strategies: at the keyboard, or as the moves that they once made.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::formats::document::File;
use crate::formats::spreadsheet::SheetChoice;
use crate::games::GameSource;
use crate::players::person::moves;
use crate::sim::engine::Entrant;
use crate::sim::game::Game;
use crate::sim::strategy::Spec;

/// A file of moves, or a person, who needs the moves just `played`. Gives that file too.
pub fn entrant(
    kind: &GameSource,
    game: &Arc<dyn Game>,
    days: Option<u32>,
    spec: &Spec,
    played: Option<&File>,
) -> Result<(Entrant, File)> {
    let refusal = |problem: &str, remedy| Error::input(problem).at(&spec.place).help(remedy);
    let Some(host) = kind.host() else {
        return Err(refusal("a person cannot play this game", "name a bot"));
    };
    let params = spec.params()?;
    if params.iter().any(|param| spec.is_person() || param.key != "sheet") {
        return Err(refusal("a person takes no parameters", "remove all from the colon on"));
    }
    let sheet = SheetChoice::of_key(params.first(), "add :sheet=NAME after the file's name")?;
    let file = match played {
        _ if !spec.is_person() => spec.folder.read(&spec.name, moves::MOST_BYTES),
        Some(file) => Ok(file.clone()),
        None => Err(refusal(
            "a person cannot play here",
            "play with `wagerlab run SCENARIO -s human --out DIR`, without --precision or \
             --shard; then `wagerlab replay DIR` tells your game",
        )),
    };
    let file = file.map_err(|error| error.at(&spec.place))?;
    let entrant = Entrant {
        label: spec.label.clone(),
        strategy: Arc::new(moves::strategy(&file, &sheet, game, host.in_steps)?),
        // A game file's days are part of its game.
        day_limit: game.day_limit(days.or(kind.file().is_none().then_some(limits::DAYS))),
    };
    Ok((entrant, file))
}

/// Whether `spec` is a person, now or in a saved game.
pub fn is_or_was(spec: &Spec) -> bool {
    spec.is_person() || moves::is_file(&spec.name)
}

/// Refuses `spec` if it is a person and so is one of the `earlier` ones.
pub fn check_is_first(spec: &Spec, earlier: &[Spec]) -> Result<()> {
    if spec.is_person() && earlier.iter().any(Spec::is_person) {
        let error = Error::input("only one person can play at a time").at(&spec.place);
        return Err(error.help("let each play in turn, with the same --seed"));
    }
    Ok(())
}
