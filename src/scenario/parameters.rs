//! What can be varied in a strategy.

use super::Scenario;
use super::entry::Contest;
use crate::strategy::{Params, Spec};

impl Scenario {
    /// The parameters of the strategy that `spec` names. Only built-in ones and rule files have any.
    pub fn parameters(&self, spec: &Spec) -> Vec<String> {
        let programs = &Default::default();
        let contest = Contest { game: self.game, rules: &self.rules, days: self.days, programs };
        let Ok((_, defaults)) = contest.recipe(spec).and_then(|(recipe, _)| recipe.describe())
        else {
            return Vec::new();
        };
        Params::names(&defaults, self.rules.layout()).into_iter().map(str::to_owned).collect()
    }
}
