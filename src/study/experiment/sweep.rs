//! Every point of a grid, on the same luck.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::retest::{retest_row, with_fresh_luck};
use super::values::{count_points, point_at};
use super::{BATCH, Grid, Precision, RecordPart, RunContext, Sink, Trial, rows};
use crate::base::error::{Error, Result};
use crate::base::money::{Fraction, parse_number, to_f64};
use crate::base::sync::lock;
use crate::sim::engine::{self, Job};
use crate::sim::stats::{Context, Estimate, Figure, Row, Score, Verdict};
use crate::study::scenario::Scenario;

/// The most trials that are kept whole, to be shown.
const LEADERS: usize = 40;
/// The most scenarios that are kept from the check.
const MOST_KEPT: usize = 64;

/// A figure in few bytes, for drawing and for counting close rivals.
#[derive(Clone, Copy)]
pub struct FigureEstimate {
    pub value: f64,
    /// Both are the value where there is no interval.
    ends: [f64; 2],
    bounds: Option<[f64; 2]>,
}

/// A trial, with nothing but the figure that counts.
pub struct Mark {
    pub strategy: usize,
    pub point: Vec<usize>,
    pub estimate: Option<FigureEstimate>,
}

impl FigureEstimate {
    pub(super) fn of(figure: Figure, row: &Row) -> Option<Self> {
        let finite = |value: &Fraction| to_f64(value).clamp(f64::MIN, f64::MAX);
        let measure = row.get(figure)?;
        let value = finite(&measure.value);
        let ends = measure.interval().map_or([value; 2], |ends| ends.each_ref().map(finite));
        Some(Self { value, ends, bounds: measure.bounds().map(|bounds| bounds.map(finite)) })
    }

    /// The same in exact numbers.
    pub fn estimate(self) -> Estimate {
        // By its shortest decimal, so that 41.15% is rounded here as it is in the tables.
        let exactly = |finite: f64| {
            parse_number(&format!("{finite:e}"))
                .unwrap_or_else(|_| Fraction::from_float(finite).unwrap_or_default())
        };
        let interval = (self.ends[0] < self.ends[1]).then(|| self.ends.map(exactly));
        Estimate { value: exactly(self.value), interval }
    }
}

pub struct Sweep<'a> {
    grid: &'a Grid,
    counts: Vec<usize>,
    points: usize,
    precision: Option<Precision>,
    context: RunContext<'a>,
    /// The scenarios of the first few points, as they were checked, until they are played.
    checked: Mutex<HashMap<Vec<usize>, Scenario>>,
}

pub struct Swept {
    pub figure: Figure,
    pub points: usize,
    /// The best trials, the best first. A strategy that no key affects is among them once.
    pub leaders: Vec<Trial>,
    /// The trials that `leaders` were chosen from.
    pub trials: usize,
    /// How many others cannot be told from the best.
    pub close: usize,
    /// The best once more, on fresh luck, if there is any.
    pub retest: Option<Row>,
    pub has_luck: bool,
    has_target: bool,
    /// For each strategy, the figure at each point; just one where no key affects it.
    pub marks: Vec<Vec<Option<FigureEstimate>>>,
    pub at_ceiling: usize,
    /// The trials in which the rules ignored an order.
    pub ignored: usize,
    /// Whether no bet gains on average at any point.
    pub no_bet_gains: bool,
    ignores_orders: bool,
    /// The points whose runs were used up before the precision was reached.
    pub imprecise: usize,
    /// The rules' own, at any point.
    pub warnings: BTreeSet<String>,
}

/// What one point gave.
struct Played {
    trials: Vec<Trial>,
    warnings: Vec<String>,
    is_imprecise: bool,
    no_bet_gains: bool,
}

impl<'a> Sweep<'a> {
    /// Checks every point.
    pub fn new(
        grid: &'a Grid,
        precision: Option<Precision>,
        context: RunContext<'a>,
    ) -> Result<Self> {
        if let Some(open) = grid.keys.iter().find(|varied| varied.is_searched()) {
            return Err(Error::input("the range has no step")
                .at(&open.place())
                .help("write LOW..HIGH:STEP, or let `wagerlab tune` search the range"));
        }
        precision.map_or(Ok(()), |_| Precision::check(&grid.base))?;
        let counts: Vec<usize> = grid.keys.iter().map(|varied| varied.count()).collect();
        let points = count_points(counts.iter().copied())?;
        let (affected, others) = grid.affected();
        let checked = Mutex::new(HashMap::new());
        let scenario = |index| {
            let point = point_at(&counts, index);
            let scenario = grid.at(&point, &affected, RecordPart::Whole)?;
            if index < MOST_KEPT && context.can_share(&scenario) {
                lock(&checked).insert(point, scenario.clone());
            }
            Ok(scenario)
        };
        let runs = grid.check(points, scenario, context)?;
        let least =
            precision.map_or(runs, |_| (points * affected.len()) as u64 * Precision::FIRST_LOOK);
        let runs_of_others = precision.map_or(grid.base.runs, |_| 0) * (others.len() as u64 + 1);
        context.monitor.expect(least + runs_of_others);
        Ok(Self { grid, counts, points, precision, context, checked })
    }

    /// Gives `sink` a trial for each point and strategy, in that order.
    pub fn play(&self, sink: &mut Sink) -> Result<Swept> {
        let context = self.grid.base.context();
        let mut swept = Swept::new(self, &context);
        let (affected, others) = self.grid.affected();
        let constant =
            (!others.is_empty()).then(|| self.points(0..1, &others).remove(0)).transpose()?;
        let constant = constant.map_or(Vec::new(), |played| swept.take(played));
        constant.iter().for_each(|trial| swept.rank(trial.clone()));
        let most = BATCH.div_ceil(affected.len() + others.len()).max(rayon::current_num_threads());
        let batch = self.points.div_ceil(self.points.div_ceil(most));
        let mut trials = Vec::with_capacity(batch * (affected.len() + others.len()));
        for first in (0..self.points).step_by(batch) {
            for played in self.points(first..self.points.min(first + batch), &affected) {
                let mut own = swept.take(played?);
                let point = own.first().map(|trial| trial.point.clone()).unwrap_or_default();
                own.extend(
                    constant.iter().map(|trial| Trial { point: point.clone(), ..trial.clone() }),
                );
                own.sort_by_key(|trial| trial.strategy);
                trials.extend(own);
            }
            sink(&trials)?;
            let own = trials.drain(..).filter(|trial| affected.contains(&trial.strategy));
            own.for_each(|trial| swept.rank(trial));
        }
        self.judge(&mut swept)?;
        Ok(swept)
    }

    fn points(&self, indices: Range<usize>, strategies: &[usize]) -> Vec<Result<Played>> {
        let points = Vec::from_iter(indices.map(|index| point_at(&self.counts, index)));
        let are_checked = strategies == self.grid.affected().0;
        let scenario = |point: &[usize]| {
            let checked = are_checked.then(|| lock(&self.checked).remove(point)).flatten();
            checked.map_or_else(|| self.grid.at(point, strategies, RecordPart::Whole), Ok)
        };
        let (base, claims) = (&self.grid.base.game, self.grid.claims());
        let base_warnings = base.warnings();
        let played = |point: &[usize], scenario: &Scenario, scores: &[Score]| {
            let trial = |(&strategy, row)| Trial { point: point.to_vec(), strategy, row };
            let is_missed = |precision: Precision| precision.is_missed_by(scores);
            Played {
                trials: strategies.iter().zip(rows(scenario, scores, claims)).map(trial).collect(),
                warnings: match Arc::ptr_eq(&scenario.game, base) {
                    true => base_warnings.clone(),
                    false => scenario.game.warnings(),
                },
                no_bet_gains: scenario.game.no_bet_gains(),
                is_imprecise: scenario.has_luck() && self.precision.is_some_and(is_missed),
            }
        };
        let Some(precision) = self.precision else {
            return self.context.play_points(self.grid, &points, strategies, scenario, played);
        };
        // Each point takes as many runs as it needs, so they play apart.
        let stage = |job: &Job, earlier: &[Score]| {
            job.monitor.expect(job.run_count() * earlier.len() as u64);
            engine::play(job)
        };
        let alone = |point: &Vec<usize>| {
            let scenario = scenario(point)?;
            let job = self.context.job(&scenario);
            let scores = precision.play(&job, scenario.has_luck(), stage);
            let (scores, _) = scores.map_err(|error| self.grid.locate(error, point, strategies))?;
            Ok(played(point, &scenario, &scores))
        };
        points.par_iter().with_max_len(1).map(alone).collect()
    }

    /// Counts the best trial's close rivals, and plays it again where luck may have flattered it.
    fn judge(&self, swept: &mut Swept) -> Result<()> {
        let Some(best) = swept.leaders.first() else { return Ok(()) };
        let Some(mark) = FigureEstimate::of(swept.figure, &best.row) else { return Ok(()) };
        let marks = swept.marks.iter().flatten().flatten();
        let verdict = |other: &FigureEstimate| Verdict::of(swept.figure, mark.bounds, other.bounds);
        swept.close = marks.filter(|other| verdict(other) == Verdict::Undecided).count() - 1;
        let scenario = self.grid.at(&best.point, &[best.strategy], RecordPart::Whole)?;
        // New resamples of the same rows would flatter it just as much.
        let has_fresh_luck = scenario.has_luck() && scenario.game.rows().is_none();
        if best.row.has_luck && has_fresh_luck && swept.trials > 1 {
            let fresh = with_fresh_luck(scenario, best.row.runs);
            swept.retest =
                Some(retest_row(self.grid, &best.point, best.strategy, &fresh, self.context)?);
        }
        Ok(())
    }
}

impl Swept {
    /// The trials whose figure is that of the best, which is one of them.
    pub fn equals(&self) -> usize {
        let best = self.leaders.first().and_then(|best| FigureEstimate::of(self.figure, &best.row));
        let is_equal = |mark: &&FigureEstimate| Some(mark.value) == best.map(|best| best.value);
        self.marks.iter().flatten().flatten().filter(is_equal).count()
    }

    /// Every trial. A strategy that no key affects has only the first point.
    pub fn each_mark<'a>(&'a self, grid: &Grid) -> impl Iterator<Item = Mark> + 'a {
        let counts = Vec::from_iter(grid.keys.iter().map(|varied| varied.count()));
        let numbered = self.marks.iter().enumerate();
        let numbered = numbered.flat_map(|(strategy, marks)| {
            marks.iter().enumerate().map(move |mark| (strategy, mark))
        });
        numbered.map(move |(strategy, (index, &estimate))| Mark {
            strategy,
            point: point_at(&counts, index),
            estimate,
        })
    }

    fn new(sweep: &Sweep, context: &Context) -> Self {
        Self {
            figure: sweep.context.figure_of(sweep.grid),
            points: sweep.points,
            leaders: Vec::new(),
            trials: 0,
            close: 0,
            retest: None,
            has_luck: false,
            has_target: context.target.is_some(),
            marks: vec![Vec::new(); sweep.grid.labels().len()],
            at_ceiling: 0,
            ignored: 0,
            no_bet_gains: true,
            ignores_orders: context.ignores_orders,
            imprecise: 0,
            warnings: BTreeSet::new(),
        }
    }

    fn take(&mut self, played: Played) -> Vec<Trial> {
        self.warnings.extend(played.warnings);
        self.imprecise += usize::from(played.is_imprecise);
        self.no_bet_gains &= played.no_bet_gains;
        for trial in &played.trials {
            let row = &trial.row;
            self.trials += 1;
            self.has_luck |= row.has_luck;
            self.at_ceiling += usize::from(row.meets_ceiling());
            self.ignored += usize::from(self.ignores_orders && row.corrected > 0.into());
            self.marks[trial.strategy].push(FigureEstimate::of(self.figure, row));
        }
        played.trials
    }

    /// Keeps `trial` if it is among the best.
    fn rank(&mut self, trial: Trial) {
        let stays_ahead =
            |held: &Trial| self.figure.ranking(&held.row, &trial.row, self.has_target).is_le();
        if !self.leaders.get(LEADERS - 1).is_some_and(stays_ahead) {
            self.leaders.insert(self.leaders.partition_point(stays_ahead), trial);
            self.leaders.truncate(LEADERS);
        }
    }
}
