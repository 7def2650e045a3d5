//! The page of the solver, and how `optimal` plays on any other page.

use super::Page;
use super::optimal::policy;
use crate::output::solution::Solved;
use crate::sim::game::Schema;
use crate::sim::strategy::Solution;

impl Page {
    pub fn of_solution(solved: &Solved, command: &str) -> Self {
        let mut page = Self {
            title: solved.about.unwrap_or(&solved.schema.game).to_owned(),
            setting: solved.setting(),
            lead: solved.headline(),
            command: command.to_owned(),
            ..Self::default()
        };
        page.add_policy(solved.solution, solved.schema);
        page
    }

    /// Adds how `optimal` plays.
    pub fn add_policy(&mut self, solution: &dyn Solution, schema: &Schema) {
        self.sections.extend(policy(solution, schema));
    }
}
