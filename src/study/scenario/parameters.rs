//! What can be varied in a strategy.

use super::Scenario;
use super::entry::find_source;
use crate::sim::strategy::{Params, Spec};

impl Scenario {
    /// The parameters of the strategy that `spec` names. Only built-in ones and rule files have any.
    pub fn parameters(&self, spec: &Spec) -> Vec<String> {
        let Ok((_, defaults)) =
            find_source(&self.kind, spec).and_then(|(source, _)| source.describe())
        else {
            return Vec::new();
        };
        Params::names(&defaults, self.game.schema()).into_iter().map(str::to_owned).collect()
    }
}
