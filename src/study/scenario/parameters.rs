//! What can be varied in a strategy.

use super::Scenario;
use super::entry::recipe;
use crate::sim::strategy::{Params, Spec};

impl Scenario {
    /// The parameters of the strategy that `spec` names. Only built-in ones and rule files have any.
    pub fn parameters(&self, spec: &Spec) -> Vec<String> {
        let Ok((_, defaults)) = recipe(&self.kind, spec).and_then(|(recipe, _)| recipe.describe())
        else {
            return Vec::new();
        };
        Params::names(&defaults, self.game.schema()).into_iter().map(str::to_owned).collect()
    }
}
