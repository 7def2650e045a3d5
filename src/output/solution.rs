//! What `solve` tells: text for a terminal, JSON, a page and `policy.csv`.

use serde::Serialize;

use super::report::{self, Page};
use super::tabular::{self, Cell, FORMAT};
use super::{numbers, shortfall, terminal};
use crate::base::text;
use crate::sim::game::{Optimum, Schema};
use crate::sim::strategy::{PolicyTable, Solution};
use crate::study::scenario::Scenario;

/// A solution, with the scenario that it solves.
pub struct Solved<'a> {
    pub scenario: &'a Scenario,
    pub solution: &'a dyn Solution,
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    format: u32,
    game: &'a str,
    day_limit: u32,
    #[serde(flatten)]
    optimum: Optimum,
    policy: Vec<String>,
}

impl Solved<'_> {
    fn schema(&self) -> &Schema {
        self.scenario.game.schema()
    }

    fn day_limit(&self) -> u32 {
        self.scenario.entrants[0].day_limit
    }

    /// `risk: start $25.00, up to 300 days`.
    fn setting(&self) -> String {
        let Schema { game, currency, start, target, .. } = self.schema();
        let money = |amount| numbers::money(&currency.dollars(amount), *currency);
        let target = target.as_ref().map(|target| format!(", target {}", money(target)));
        let days = text::counted(self.day_limit().into(), "day");
        format!("{game}: start {}{}, up to {days}", money(start), target.unwrap_or_default())
    }

    fn headline(&self) -> String {
        shortfall::headline(&self.solution.optimum(), self.schema().currency)
    }

    pub fn terminal(&self) -> String {
        let heading = terminal::heading(self.scenario.about.as_deref(), &self.setting());
        let headline = terminal::paragraph(&self.headline(), terminal::BOLD);
        format!("{heading}\n{headline}{}", terminal::bullets(&self.solution.sentences()))
    }

    /// The text of `report.html`, which `command` reproduces.
    pub fn page(&self, command: &str) -> String {
        let mut page = Page {
            title: self.scenario.about.as_ref().unwrap_or(&self.schema().game).clone(),
            setting: self.setting(),
            lead: self.headline(),
            sections: Vec::from_iter(report::policy(self.solution, self.schema())),
            command: command.to_owned(),
            ..Page::default()
        };
        page.add_rules(self.scenario, &[]);
        page.html()
    }

    pub fn json(&self) -> String {
        let document = SolutionJson {
            format: FORMAT,
            game: &self.schema().game,
            day_limit: self.day_limit(),
            optimum: self.solution.optimum(),
            policy: self.solution.sentences(),
        };
        tabular::json(&document)
    }
}

pub fn csv(table: &PolicyTable) -> Vec<u8> {
    let rows = table.rows.iter().map(|row| row.iter().cloned().map(Cell::Text).collect());
    tabular::csv(table.columns, rows)
}
