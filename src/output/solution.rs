//! What `solve` tells: text for a terminal, JSON and `policy.csv`.

use anstyle::Style;
use serde::Serialize;

use super::record::{self, Cell, FORMAT};
use super::{numbers, shortfall, terminal};
use crate::base::text;
use crate::sim::game::{Optimum, Schema};
use crate::sim::strategy::{PolicyTable, Solution};

/// A solution, with the scenario that it solves.
pub struct Solved<'a> {
    pub about: Option<&'a str>,
    pub schema: &'a Schema,
    pub day_limit: u32,
    pub solution: &'a dyn Solution,
}

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    game: &'a str,
    day_limit: u32,
    #[serde(flatten)]
    optimum: Optimum,
    policy: Vec<String>,
}

impl Solved<'_> {
    /// `risk: start $25.00, up to 300 days`.
    pub fn setting(&self) -> String {
        let Schema { game, currency, start, target, .. } = self.schema;
        let money = |amount| numbers::money(&currency.dollars(amount), *currency);
        let target = target.as_ref().map(|target| format!(", target {}", money(target)));
        let days = text::counted(self.day_limit.into(), "day");
        format!("{game}: start {}{}, up to {days}", money(start), target.unwrap_or_default())
    }

    pub fn headline(&self) -> String {
        shortfall::headline(&self.solution.optimum(), self.schema.currency)
    }

    pub fn terminal(&self) -> String {
        let bold = |words| terminal::paragraph(words, Style::new().bold());
        let (headline, sentences) = (self.headline(), self.solution.sentences());
        let setting = terminal::paragraph(&self.setting(), Style::new().dimmed());
        let about = self.about.map(bold).unwrap_or_default();
        format!("{about}{setting}\n{}{}", bold(&headline), terminal::bullets(&sentences))
    }

    pub fn json(&self) -> String {
        let document = Document {
            format: FORMAT,
            game: &self.schema.game,
            day_limit: self.day_limit,
            optimum: self.solution.optimum(),
            policy: self.solution.sentences(),
        };
        record::json(&document)
    }
}

pub fn csv(table: &PolicyTable) -> Vec<u8> {
    let rows = table.rows.iter().map(|row| row.iter().cloned().map(Cell::Text).collect());
    record::csv(table.columns, rows)
}
