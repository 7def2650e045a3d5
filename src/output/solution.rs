//! What `solve` tells: its document, JSON and `policy.csv`.

use serde::Serialize;

use super::document::{Answer, Block, Document, InTerminal, Section};
use super::report::optimal;
use super::tabular::{self, Cell, FORMAT};
use super::{numbers, shortfall};
use crate::base::text;
use crate::sim::game::{Optimum, Schema};
use crate::sim::strategy::{PolicyTable, Solution};
use crate::study::scenario::Scenario;

const BEST_PLAY: &str = "The best play";

/// A solution, with the scenario that it solves.
pub struct Solved<'a> {
    pub scenario: &'a Scenario,
    pub solution: &'a dyn Solution,
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    format: u32,
    game: &'a str,
    day_limit: Option<u32>,
    #[serde(flatten)]
    optimum: Optimum,
    policy: Vec<String>,
}

impl Solved<'_> {
    fn schema(&self) -> &Schema {
        self.scenario.game.schema()
    }

    fn day_limit(&self) -> Option<u32> {
        self.scenario.has_day_limit.then_some(self.scenario.entrants[0].day_limit)
    }

    /// `risk: start $25.00, up to 300 days`.
    fn setting(&self) -> String {
        let Schema { game, currency, start, target, .. } = self.schema();
        let money = |amount| numbers::money(&currency.dollars(amount), *currency);
        let target = target.as_ref().map(|target| format!(", target {}", money(target)));
        let start = self
            .scenario
            .game
            .has_money()
            .then(|| format!("start {}{}, ", money(start), target.unwrap_or_default()));
        let span = |days: u32| format!("up to {}", self.scenario.game.clock().span(days.into()));
        let days = self.day_limit().map_or("no day limit".into(), span);
        format!("{}: {}{days}", text::printable(game), start.unwrap_or_default())
    }

    fn headline(&self) -> String {
        shortfall::headline(&self.solution.optimum(), self.schema().currency)
    }

    /// It has a picture of the policy only if it `has_charts`.
    pub fn document(&self, has_charts: bool) -> Document {
        let answer = Answer {
            lead: self.headline(),
            points: self.solution.sentences(),
            ..Answer::default()
        };
        let picture = has_charts.then(|| optimal::picture(self.solution, self.schema())).flatten();
        Document {
            about: self.scenario.about.clone(),
            game: self.schema().game.clone(),
            setting: vec![self.setting()],
            answers: vec![answer],
            sections: Vec::from_iter(
                picture.map(|picture| Section::of_page(BEST_PLAY, "", picture)),
            ),
            ..Document::default()
        }
    }

    /// The same as a section of a run's page, if the solver has words for it.
    pub fn section(&self) -> Option<Section> {
        let sentences =
            Some(self.solution.sentences()).filter(|sentences| !sentences.is_empty())?;
        let blocks = [Block::Points(sentences)]
            .into_iter()
            .chain(optimal::picture(self.solution, self.schema()));
        Some(Section::new(BEST_PLAY, InTerminal::LeftOut, blocks))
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
    tabular::csv(&table.columns, rows)
}
