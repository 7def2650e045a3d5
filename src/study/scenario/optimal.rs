//! `optimal` among a scenario's strategies.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::games::{GameSource, Optimal};
use crate::sim::game::{Endings, Game};
use crate::sim::strategy::Spec;

/// Whether `spec` is `optimal`.
pub fn is_named(spec: &Spec) -> bool {
    spec.name.eq_ignore_ascii_case(Optimal::NAME)
}

/// Checks `spec`, and leaves the solving until the whole scenario has been checked.
pub fn strategy(
    kind: &GameSource,
    game: &Arc<dyn Game>,
    day_limit: u32,
    spec: &Spec,
) -> Result<Optimal> {
    let optimal =
        Optimal::new(kind.solver(), game, day_limit).map_err(|error| error.at(&spec.place))?;
    if !spec.arguments.is_empty() {
        let error = Error::input("`optimal` takes no parameters").at(&spec.place);
        return Err(error.help("it makes every choice itself; write just `optimal`"));
    }
    Ok(optimal)
}

/// The solvers know only a game's own ends, so with others their answer would not be the best.
pub fn check_endings(specs: &[Spec], endings: Option<&Endings>) -> Result<()> {
    match endings.and_then(|endings| endings.entries().next()) {
        Some(entry) if specs.iter().any(is_named) => {
            let problem = format!("the solver cannot allow for `{}`", entry.key);
            Err(Error::input(problem).at(&entry.place).help("remove it, or leave out `optimal`"))
        }
        _ => Ok(()),
    }
}
