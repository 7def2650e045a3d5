//! The value of one key at which a figure reaches a level.
//!
//! A [`GoalSearch`] plays a coarse line of values on the same luck, and halves the step in which the
//! figure passes the level of its [`Goal`]. Each strategy gets a [`GoalAnswer`], whose interval ends at
//! the nearest values that are clearly on either side.

use std::collections::BTreeMap;

use super::retest::{retest_row, with_fresh_luck};
use super::tune::settle_step;
use super::{FigureEstimate, Grid, RecordPart, RunContext, Sink, Trial, spaced};
use crate::base::error::{Error, Result};
use crate::base::money::{Fraction, fraction_text, parse_number, whole};
use crate::sim::game::{OwnFigure, Unit};
use crate::sim::stats::{Figure, Row, Verdict};

/// The values that are tried first.
const COARSE: usize = 21;

#[derive(Clone)]
pub struct Goal {
    pub figure: Figure,
    pub level: Fraction,
}

impl Goal {
    /// Reads `FIGURE=VALUE`, for a game that has `own` figures.
    pub fn parse(typed: &str, own: &[OwnFigure]) -> Result<Self> {
        let parts = typed.split_once('=').filter(|(name, _)| !name.contains(['<', '>']));
        let (name, level) = parts.ok_or_else(|| {
            Error::input("this is not FIGURE=VALUE").help("write it as in ruin_rate=1%")
        })?;
        let (figure, level) = (Figure::named(name, own)?, parse_number(level)?);
        let is_rate = figure.unit() == Unit::Rate && !figure.is_own();
        if is_rate && !(whole(0)..=whole(1)).contains(&level) {
            let is_percent = (whole(0)..=whole(100)).contains(&level);
            let example = if is_percent { fraction_text(&level) } else { "1".into() };
            return Err(Error::input(format!("a {} lies between 0 and 1", figure.title())).help(
                format!("write a percentage with its sign, as in {}={example}%", figure.name()),
            ));
        }
        Ok(Self { figure, level })
    }

    /// Whether the figure is at the level, or on the better side of it.
    pub fn is_met_by(&self, row: &Row) -> bool {
        row.get(self.figure).is_some_and(|measure| match self.figure.higher_is_better() {
            true => measure.value >= self.level,
            false => measure.value <= self.level,
        })
    }

    /// [`Self::is_met_by`], if luck cannot explain it.
    fn is_clearly_met_by(&self, row: &Row) -> Option<bool> {
        let level = [self.level.clone(), self.level.clone()];
        let verdict = Verdict::of(self.figure, row.bounds(self.figure), Some(level.each_ref()));
        (verdict != Verdict::Undecided || !row.has_luck).then(|| self.is_met_by(row))
    }
}

/// What was found for one strategy. A value of the key is given by its number.
pub struct GoalAnswer {
    pub strategy: usize,
    /// Every value that was tried.
    pub rows: BTreeMap<usize, Row>,
    /// `None` if the goal is met at all of them, or at none.
    pub crossing: Option<Crossing>,
}

pub struct Crossing {
    /// It meets the goal, and its neighbour does not.
    pub value: usize,
    /// Whether the goal is met from there upward.
    pub is_met_above: bool,
    /// The nearest values below and above that are clearly on their side, where there are any.
    pub ends: [Option<usize>; 2],
    /// Two values between which the figure clearly passes the level once more.
    pub another: Option<[usize; 2]>,
    /// `value` on fresh luck, with the seed, if there is any luck.
    pub retest: Option<(u64, Row)>,
}

impl GoalAnswer {
    /// What `figure` was at the value of that number, if that was tried.
    pub fn mark(&self, figure: Figure, value: usize) -> Option<FigureEstimate> {
        FigureEstimate::of(figure, self.rows.get(&value)?)
    }

    /// The value that came nearest to `goal`, and whether every value is clearly on its side.
    pub fn nearest(&self, goal: &Goal) -> Option<(usize, bool)> {
        let gap = |(&value, row): (&usize, &Row)| {
            Some((num_traits::abs(&row.get(goal.figure)?.value - &goal.level), value))
        };
        let is_clear = self.rows.values().all(|row| goal.is_clearly_met_by(row).is_some());
        Some((self.rows.iter().filter_map(gap).min()?.1, is_clear))
    }
}

pub struct GoalSearch<'a> {
    pub grid: &'a Grid,
    goal: &'a Goal,
    coarse: Vec<usize>,
    context: RunContext<'a>,
}

impl<'a> GoalSearch<'a> {
    /// Settles the step of the key, and checks the values that are tried first.
    pub fn new(grid: &'a mut Grid, goal: &'a Goal, context: RunContext<'a>) -> Result<Self> {
        if let Some(second) = grid.keys.get(1) {
            return Err(Error::input("--goal finds the value of one key")
                .at(&second.place())
                .help("give --vary once, and fix the other keys with --set or -s"));
        }
        settle_step(grid, 0);
        let (grid, key) = (&*grid, &grid.keys[0]);
        if !key.rises() {
            return Err(Error::input("--goal needs two numbers or more, in rising order")
                .at(&key.place())
                .help(format!("give a range, as in {}=1..100", key.key)));
        }
        if key.count() > usize::MAX / COARSE {
            return Err(Error::input("the range has too many steps")
                .at(&key.place())
                .help("take longer ones"));
        }
        let (coarse, strategies) = (spaced(key.count(), COARSE), grid.affected().0);
        let scenario = |index: usize| grid.at(&[coarse[index]], &strategies, RecordPart::Whole);
        grid.check(coarse.len(), scenario, context)?;
        context.monitor.expect(grid.base.runs * (coarse.len() * strategies.len()) as u64);
        Ok(Self { grid, goal, coarse, context })
    }

    /// An answer for each strategy that the key affects. `sink` gets every trial.
    pub fn play(&self, sink: &mut Sink) -> Result<Vec<GoalAnswer>> {
        let answer = |strategy| {
            let mut line = LineSearch { search: self, strategy, rows: BTreeMap::new() };
            let crossing = line.crossing()?;
            let trial = |(&value, row): (&usize, &Row)| Trial {
                point: vec![value],
                strategy,
                row: row.clone(),
            };
            sink(&Vec::from_iter(line.rows.iter().map(trial)))?;
            Ok(GoalAnswer { strategy, rows: line.rows, crossing })
        };
        self.grid.affected().0.into_iter().map(answer).collect()
    }
}

/// One strategy's search so far.
struct LineSearch<'s, 'a> {
    search: &'s GoalSearch<'a>,
    strategy: usize,
    rows: BTreeMap<usize, Row>,
}

impl LineSearch<'_, '_> {
    fn crossing(&mut self) -> Result<Option<Crossing>> {
        let GoalSearch { goal, coarse, .. } = self.search;
        coarse.iter().try_for_each(|&value| self.row(value).map(drop))?;
        // Luck may carry a figure near the level back and forth, so clear changes of side come first.
        let clear = self.changes(|row| goal.is_clearly_met_by(row));
        let is_in_the_first =
            |step: &[usize; 2]| clear.first().is_none_or(|first| step[0] >= first[0]);
        let steps = self.changes(|row| Some(goal.is_met_by(row)));
        let Some([below, above]) = steps.into_iter().find(is_in_the_first) else { return Ok(None) };
        let is_met_above = goal.is_met_by(&self.rows[&above]);
        let [below, above] =
            self.narrow(below, above, |row| goal.is_met_by(row) != is_met_above)?;

        let is_clear = |is_met| move |row: &Row| goal.is_clearly_met_by(row) == Some(is_met);
        let low = self.rows.range(..=below).rfind(|(_, row)| is_clear(!is_met_above)(row));
        let high = self.rows.range(above..).find(|(_, row)| is_clear(is_met_above)(row));
        let [low, high] = [low, high].map(|found| found.map(|(&value, _)| value));
        let mut end = |from: Option<usize>, to, is_met| {
            from.map(|from| self.narrow(from, to, is_clear(is_met)).map(|ends| ends[0])).transpose()
        };
        let ends = [end(low, above, !is_met_above)?, end(high, below, is_met_above)?];
        let value = if is_met_above { above } else { below };
        let (another, retest) = (clear.get(1).copied(), self.retest(value)?);
        Ok(Some(Crossing { value, is_met_above, ends, another, retest }))
    }

    /// The neighbours, among the values tried that have a `side`, whose sides differ.
    fn changes(&self, side: impl Fn(&Row) -> Option<bool>) -> Vec<[usize; 2]> {
        let sides: Vec<_> =
            self.rows.iter().filter_map(|(&at, row)| Some((at, side(row)?))).collect();
        let differing = sides.windows(2).filter(|two| two[0].1 != two[1].1);
        differing.map(|two| [two[0].0, two[1].0]).collect()
    }

    /// From a value where `holds` does and one where it does not, to two such that are neighbours.
    fn narrow(
        &mut self,
        mut yes: usize,
        mut no: usize,
        holds: impl Fn(&Row) -> bool,
    ) -> Result<[usize; 2]> {
        while yes.abs_diff(no) > 1 {
            let middle = yes.midpoint(no);
            *(if holds(self.row(middle)?) { &mut yes } else { &mut no }) = middle;
        }
        Ok([yes, no])
    }

    fn row(&mut self, value: usize) -> Result<&Row> {
        let GoalSearch { grid, context, coarse, .. } = self.search;
        if !self.rows.contains_key(&value) {
            let scenario = grid.at(&[value], &[self.strategy], RecordPart::Whole)?;
            context.monitor.expect(if coarse.contains(&value) { 0 } else { scenario.runs });
            let row = context
                .row(&scenario, grid.claims())
                .map_err(|error| grid.locate(error, &[value], &[self.strategy]))?;
            self.rows.insert(value, row);
        }
        Ok(&self.rows[&value])
    }

    fn retest(&self, value: usize) -> Result<Option<(u64, Row)>> {
        let GoalSearch { grid, context, .. } = self.search;
        let scenario = grid.at(&[value], &[self.strategy], RecordPart::Whole)?;
        if !scenario.has_luck() || scenario.context().runs_overlap() {
            return Ok(None);
        }
        let fresh = with_fresh_luck(scenario, self.rows[&value].runs);
        context.monitor.expect(fresh.runs);
        Ok(Some((fresh.seed, retest_row(grid, &[value], self.strategy, &fresh, *context)?)))
    }
}
