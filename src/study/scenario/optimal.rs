//! `optimal` among a scenario's strategies.

use crate::base::error::{Error, Result};
use crate::games::{GameSource, Optimal, Problem};
use crate::sim::strategy::Spec;

/// Whether `spec` is `optimal`.
pub fn is_named(spec: &Spec) -> bool {
    spec.name.eq_ignore_ascii_case(Optimal::NAME)
}

/// Checks `spec`, and leaves the solving until the whole scenario has been checked.
pub fn strategy(kind: &GameSource, problem: Problem, spec: &Spec) -> Result<Optimal> {
    let optimal = Optimal::new(kind.solver(), problem).map_err(|error| error.at(&spec.place))?;
    if !spec.arguments.is_empty() {
        let error = Error::input("`optimal` takes no parameters").at(&spec.place);
        return Err(error.help("it makes every choice itself; write just `optimal`"));
    }
    Ok(optimal)
}
