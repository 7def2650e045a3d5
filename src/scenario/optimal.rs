//! `optimal` among a scenario's strategies.

use std::sync::Arc;

use crate::engine::Entrant;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::games::{GameKind, Optimal};
use crate::strategy::Spec;

pub fn is_named(spec: &Spec) -> bool {
    spec.name.eq_ignore_ascii_case(Optimal::NAME)
}

/// Checks `spec`, and leaves the solving until the whole scenario has been checked.
pub fn entrant(
    game: &GameKind,
    rules: &Arc<dyn Rules>,
    day_limit: u32,
    spec: &Spec,
) -> Result<Entrant> {
    let optimal = Optimal::new(game, rules, day_limit).map_err(|error| error.at(&spec.place))?;
    if !spec.arguments.is_empty() {
        let error = Error::input("`optimal` takes no parameters").at(&spec.place);
        return Err(error.help("it makes every choice itself; write just `optimal`"));
    }
    Ok(Entrant { label: spec.label.clone(), strategy: Arc::new(optimal), day_limit })
}
