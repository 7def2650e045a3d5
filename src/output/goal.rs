//! What `tune --goal` says: its document and its JSON.

use serde::Serialize;

use super::document::{Answer, Document};
use super::points::{self, AxisValues, currency, value_cell};
use super::sentences::{horizon, plans};
use super::tabular::{self, Cell, FORMAT, NamedCells};
use super::{numbers, summary};
use crate::base::money::{Fraction, whole};
use crate::sim::stats::{Context, Figure, Measure, Row, Summary, Unit, quoted};
use crate::study::command::MOST_DRAWN;
use crate::study::experiment::{Crossing, Goal, GoalAnswer, Grid, Mark};

pub struct GoalReport<'a> {
    pub grid: &'a Grid,
    pub goal: &'a Goal,
    /// One at least.
    pub answers: &'a [GoalAnswer],
}

#[derive(Serialize)]
struct GoalJson<'a> {
    format: u32,
    game: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exact: bool,
    seed: u64,
    figure: &'a str,
    level: Cell,
    key: &'a str,
    trials: usize,
    #[serde(flatten)]
    first: FoundJson<'a>,
    others: Vec<FoundJson<'a>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct FoundJson<'a> {
    strategy: &'a str,
    found: bool,
    best: Option<NamedCells<'a>>,
    value: Option<Cell>,
    low: Option<Cell>,
    high: Option<Cell>,
    search_value: Option<Cell>,
    holdout_value: Option<Cell>,
    holdout_seed: Option<u64>,
    holdout: Option<NamedCells<'a>>,
}

impl GoalReport<'_> {
    pub fn document(&self, has_charts: bool) -> Document {
        let Goal { figure, level } = self.goal;
        let chart = |answer: &GoalAnswer| {
            let line = [AxisValues { key: 0, values: answer.rows.keys().copied().collect() }];
            let centre = [answer.crossing.as_ref().map_or(0, |crossing| crossing.value)];
            let series = [(answer.strategy, self.label(answer).to_owned())];
            let mark = |_, point: &[usize]| answer.mark(*figure, point[0]);
            let goal = Some((level, answer.crossing.is_some()));
            points::chart(self.grid, (*figure, goal), &line, &centre, series, mark)
        };
        let answer =
            |own| Answer { lead: self.lead(own), points: self.notes(own), ..Answer::default() };
        let charts = self.answers.iter().take(MOST_DRAWN).map(chart);
        let tried = || points::every_point(self.grid, *figure, &self.marks());
        Document {
            answers: self.answers.iter().map(answer).collect(),
            warnings: self.warnings(),
            sections: if has_charts { charts.chain(tried()).collect() } else { Vec::new() },
            ..points::document(self.grid, self.setting())
        }
    }

    pub fn json(&self) -> String {
        let (&Self { grid, goal, answers }, currency) = (self, currency(self.grid));
        let found = |answer: &GoalAnswer| {
            let crossing = answer.crossing.as_ref();
            let cell = |value| value_cell(&self.value(value));
            let end = |side: usize| {
                crossing.filter(|crossing| crossing.retest.is_some())?.ends[side].map(cell)
            };
            let retest = crossing.and_then(|crossing| crossing.retest.as_ref());
            let figure = |row: &Row| Cell::value(goal.figure, row, currency);
            FoundJson {
                strategy: self.label(answer),
                found: crossing.is_some(),
                best: crossing
                    .map(|crossing| NamedCells(vec![(&grid.keys[0].key, cell(crossing.value))])),
                value: crossing.map(|crossing| cell(crossing.value)),
                low: end(0),
                high: end(1),
                search_value: crossing.map(|crossing| figure(&answer.rows[&crossing.value])),
                holdout_value: retest.map(|(_, row)| figure(row)),
                holdout_seed: retest.map(|(seed, _)| *seed),
                holdout: retest.map(|(_, row)| summary::record(row, currency)),
            }
        };
        tabular::json(&GoalJson {
            format: FORMAT,
            game: grid.base.kind.name(),
            exact: grid.base.is_exact,
            seed: grid.base.seed,
            figure: goal.figure.name(),
            level: Cell::figure(Some(&goal.level), goal.figure.unit(), currency),
            key: &grid.keys[0].key,
            trials: self.trials(),
            first: found(&answers[0]),
            others: answers[1..].iter().map(found).collect(),
            warnings: self.warnings(),
        })
    }

    /// Each value that was found, on fresh luck if there is any.
    pub fn summary(&self) -> Summary {
        let row = |answer: &GoalAnswer| {
            let Crossing { value, retest, .. } = answer.crossing.as_ref()?;
            let mut row = retest.as_ref().map_or(&answer.rows[value], |(_, row)| row).clone();
            row.label = self.grid.name(&[*value], answer.strategy);
            Some(row)
        };
        let runs = self.answers.iter().flat_map(|answer| answer.rows.values()).map(|row| row.runs);
        let context =
            Context { warnings: self.grid.base.game.warnings(), ..points::context(self.grid) };
        let summary = Summary::of_rows(context, self.answers.iter().filter_map(row).collect());
        Summary { runs: runs.max().unwrap_or(0), ..summary }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.summary().warnings
    }

    fn marks(&self) -> Vec<Mark> {
        let of_answer = |answer: &GoalAnswer| {
            Vec::from_iter(answer.rows.keys().map(|&value| Mark {
                strategy: answer.strategy,
                point: vec![value],
                estimate: answer.mark(self.goal.figure, value),
            }))
        };
        self.answers.iter().flat_map(of_answer).collect()
    }

    fn trials(&self) -> usize {
        self.answers.iter().map(|answer| answer.rows.len()).sum()
    }

    fn setting(&self) -> String {
        points::setting(&self.summary(), self.trials(), "trial")
    }

    fn label(&self, answer: &GoalAnswer) -> &str {
        self.grid.labels()[answer.strategy]
    }

    fn value(&self, value: usize) -> String {
        self.grid.keys[0].value(value)
    }

    fn figure(&self, row: &Row) -> String {
        points::notation(self.grid).with_interval(self.goal.figure, row)
    }

    /// The figure of two rows, with more digits if they would else read the same, or the second as the level.
    fn told_apart(&self, rows: [&Row; 2]) -> [String; 2] {
        let (figure, usual) = (self.goal.figure, rows.map(|row| self.figure(row)));
        let values = rows[0].get(figure).zip(rows[1].get(figure));
        let (before, factor, after) = match figure.unit() {
            Unit::Rate => ("", 100, "%"),
            Unit::Money if self.grid.base.is_exact => ("$", 1, ""),
            _ => return usual,
        };
        let seems_level = |rate: &Fraction| {
            factor == 100
                && *rate != self.goal.level
                && numbers::points(rate) == numbers::points(&self.goal.level)
        };
        let is_unclear =
            |(_, other): &(&Measure, &Measure)| usual[0] == usual[1] || seems_level(&other.value);
        let Some((one, other)) = values.filter(is_unclear) else { return usual };
        let with = |places| {
            [one, other].map(|own| {
                format!(
                    "{before}{}{after}",
                    numbers::decimal(&(&own.value * whole(factor)), places, places)
                )
            })
        };
        (2..=10).map(with).find(|[one, other]| one != other).unwrap_or(usual)
    }

    fn lead(&self, answer: &GoalAnswer) -> String {
        let (Goal { figure, level }, key) = (self.goal, &self.grid.keys[0]);
        let notation = points::notation(self.grid);
        let level = numbers::level(
            &notation.scaled(level, figure.unit()),
            figure.unit(),
            currency(self.grid),
        );
        let row = &answer.rows[&answer.crossing.as_ref().map_or(0, |crossing| crossing.value)];
        // Where the days are what is sought, they are the answer.
        let within = if key.key == "days" {
            String::new()
        } else {
            horizon::within(*figure, row, notation.clock)
        };
        let what = format!("{} of {}", notation.title(*figure), quoted(self.label(answer)));
        let Some(crossing) = &answer.crossing else {
            let [low, high] = [0, key.count() - 1].map(|value| self.value(value));
            let side = match (self.goal.is_met_by(&answer.rows[&0]), figure.higher_is_better()) {
                _ if answer.nearest(self.goal).is_none() => "missing".to_owned(),
                (true, true) => format!("{level} or more"),
                (true, false) => format!("{level} or less"),
                (false, true) => format!("below {level}"),
                (false, false) => format!("above {level}"),
            };
            return format!(
                "The range holds no such value: the {what} is {side}{within} at every {} tried, from {low} to {high}.",
                quoted(&key.key)
            );
        };
        let interval = match crossing.ends.map(|end| end.map(|value| self.value(value))) {
            _ if crossing.retest.is_none() => String::new(),
            [Some(low), Some(high)] => format!(" (95% interval: {low} to {high})"),
            [Some(low), None] => format!(" (95% interval: {low} or more)"),
            [None, Some(high)] => format!(" (95% interval: {high} or less)"),
            [None, None] => String::new(),
        };
        let setting = quoted(&format!("{}={}", key.key, self.value(crossing.value)));
        format!("The {what} reaches {level}{within} at {setting}{interval}.")
    }

    fn notes(&self, answer: &GoalAnswer) -> Vec<String> {
        let Some(Crossing { value, is_met_above, ends, another, retest }) = &answer.crossing else {
            let Some((value, is_clear)) = answer.nearest(self.goal) else { return Vec::new() };
            let (figure, value) = (self.figure(&answer.rows[&value]), self.value(value));
            let doubt = if is_clear { "" } else { " Luck may hide one, and more --runs can tell." };
            if answer.rows.values().all(|row| self.figure(row) == figure) {
                return vec![format!("It is {figure} at all of them. Try a wider range.{doubt}")];
            }
            return vec![format!(
                "It comes nearest at {value}, with {figure}. Try a wider range.{doubt}"
            )];
        };
        let next = if *is_met_above { value - 1 } else { value + 1 };
        let [there, beside] = self.told_apart([value, &next].map(|value| &answer.rows[value]));
        let mut notes =
            vec![format!("There it is {there}, and at {} it is {beside}.", self.value(next))];
        if let Some((seed, row)) = retest {
            notes.push(format!(
                "Played again on fresh luck, with the seed {seed}, it is {}.",
                self.figure(row)
            ));
            let figure = self.goal.figure;
            let has_interval =
                |row: &Row| row.get(figure).is_some_and(|measure| measure.interval().is_some());
            if !answer.rows.values().any(has_interval) {
                notes.push(format!(
                    "The {} has no interval, so neither has this value.",
                    points::notation(self.grid).title(figure)
                ));
            } else if ends.contains(&None) {
                notes.push(
                    "The interval is open, as no value on one side is clear of the level. Play more \
                     --runs, or widen the range."
                        .into(),
                );
            }
        }
        let there = retest.as_ref().map_or(&answer.rows[value], |(_, row)| row);
        let context = points::context(self.grid);
        // A plan is meant to last its years, and no longer.
        if context.has_goal || !context.has_flows {
            notes.extend(horizon::stopped(&[there], self.goal.figure, context.clock));
        }
        if self.goal.figure == Figure::SuccessRate {
            notes.extend(plans::thin_income_at_goal(&context, there));
        }
        notes.extend(another.map(|ends| {
            let [low, high] = ends.map(|value| self.value(value));
            format!(
                "It passes that level again between {low} and {high}, and may do so between other \
                 values that were tried. A sweep plays them all."
            )
        }));
        notes.extend(context.record.and_then(|record| record.caution(there.has_luck)));
        notes
    }
}
