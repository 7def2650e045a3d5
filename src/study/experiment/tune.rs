//! The best point of a grid, and what is left of its lead on luck that the search never saw.

use super::search::{KeyValues, PointSearch};
use super::search_test::SearchTest;
use super::timing::obstacle;
use super::{
    BATCH, FigureEstimate, Grid, Mark, RecordPart, Retest, RunContext, Sink, Split, Trial,
    WalkForward,
};
use crate::base::error::{Error, Result};
use crate::sim::game::OwnFigure;
use crate::sim::stats::{Claims, Figure, OnAverage, Rank};

/// What is asked besides the re-test, on a record of the past.
#[derive(Clone, Copy, Default)]
pub struct Checks {
    /// Walk forward over so many spans.
    pub folds: Option<u32>,
    /// Repeat the search on so many shuffles.
    pub shuffles: Option<u32>,
}

impl Checks {
    /// Those of the folds before the last.
    fn earlier_splits(self) -> impl Iterator<Item = Split> {
        let folds = self.folds.unwrap_or(1);
        (1..folds).map(move |fold| Split { fold: Some([fold, folds]), ..Split::default() })
    }

    fn last_split(self) -> Split {
        Split { fold: self.folds.map(|folds| [folds; 2]), ..Split::default() }
    }
}

pub struct Tune<'a> {
    pub grid: &'a Grid,
    objective: Figure,
    checks: Checks,
    /// One for each strategy that a key affects.
    searches: Vec<(usize, PointSearch)>,
    context: RunContext<'a>,
}

/// With folds, all but `walk` is of the last.
pub struct Tuned {
    pub objective: Figure,
    /// With the figures of the search.
    pub best: Trial,
    /// The trials of all strategies.
    pub marks: Vec<Mark>,
    pub retest: Retest,
    pub walk: Option<WalkForward>,
    /// Where the best of the search stands among the best on each shuffle.
    pub search_rank: Option<Rank>,
    /// Why that may mislead.
    pub search_warning: Option<String>,
}

impl Tuned {
    /// The trials whose objective is that of the best, which is one of them.
    pub fn equals(&self) -> usize {
        let best = FigureEstimate::of(self.objective, &self.best.row).map(|best| best.value);
        self.marks.iter().filter(|mark| mark.estimate.map(|own| own.value) == best).count()
    }

    /// The tests of the held-out rows, of the walk forward and of the search, together.
    pub fn luck_claims(&self) -> Claims {
        self.retest.summary.luck_claims()
    }

    /// Whether the winner is shown to have an edge on luck that no search saw. `None` where
    /// nothing could show one.
    pub fn has_edge(&self) -> Option<bool> {
        let summary = &self.retest.summary;
        if !summary.context.record.is_some_and(|record| record.has_test) {
            return self.retest.on_average().map(|shown| shown == OnAverage::Gains);
        }
        let finding = match &self.walk {
            Some(walk) => walk.finding.as_ref(),
            None => summary.luck_tests.first().map(|test| &test.finding),
        };
        Some(finding.is_some_and(|finding| self.luck_claims().on_record(finding).is_edge()))
    }
}

/// One strategy's search so far.
#[derive(Default)]
struct SearchState {
    best: Option<Trial>,
    marks: Vec<Mark>,
}

/// What the searches of all strategies have found.
struct Searched {
    best: Trial,
    marks: Vec<Mark>,
}

impl<'a> Tune<'a> {
    /// The figure called `name`, if a search can make it best in a game that has `own` figures.
    pub fn objective(name: &str, own: &[OwnFigure]) -> Result<Figure> {
        let all = Figure::objectives(own);
        let figure = Figure::named(name, own).ok().filter(|figure| all.contains(figure));
        figure.ok_or_else(|| Error::unknown("objective", name, all.into_iter().map(Figure::name)))
    }

    /// Gives each range without a step the finest one that its key accepts, and checks the points
    /// that every search starts with.
    pub fn new(
        grid: &'a mut Grid,
        objective: Figure,
        checks: Checks,
        context: RunContext<'a>,
    ) -> Result<Self> {
        (0..grid.keys.len()).for_each(|key| settle_step(grid, key));
        let (grid, mut searches) = (&*grid, Vec::new());
        for strategy in grid.affected().0 {
            let key = |(key, varied): (usize, &super::Varied)| match grid.affects(key, strategy) {
                true => KeyValues { count: varied.count(), is_searched: varied.is_searched() },
                false => KeyValues { count: 1, is_searched: false },
            };
            let search =
                PointSearch::new(&grid.keys.iter().enumerate().map(key).collect::<Vec<_>>())?;
            let points = search.first_points();
            let first = checks.earlier_splits().next().unwrap_or(checks.last_split());
            let scenario =
                |index: usize| grid.at(&points[index], &[strategy], RecordPart::Searched(first));
            let runs = grid.check(points.len(), scenario, context)?;
            context.monitor.expect(runs.saturating_mul(checks.folds.unwrap_or(1).into()));
            searches.push((strategy, search));
        }
        let has_spans = checks.folds.is_some_and(|folds| folds > 1);
        grid.base.game.obstacle_to_spans().filter(|_| has_spans).map_or(Ok(()), Err)?;
        context.monitor.expect(2 * grid.base.runs);
        Ok(Self { grid, objective, checks, searches, context })
    }

    /// Gives `sink` every trial of the last search.
    pub fn play(&self, sink: &mut Sink) -> Result<Tuned> {
        let &Self { grid, objective, checks, ref searches, context } = self;
        let earlier = |split| Ok((self.search(split, &mut |_| Ok(()))?.best, split));
        let earlier = checks.earlier_splits().map(earlier).collect::<Result<Vec<_>>>()?;
        let split = checks.last_split();
        let Searched { best, marks } = self.search(split, sink)?;
        let mut retest = Retest::play(grid, &best, objective, split, context)?;
        let mut walk = checks.folds.map(|_| WalkForward::default());
        if let Some(walk) = &mut walk {
            for (winner, split) in earlier.into_iter().chain([(best.clone(), split)]) {
                walk.add(grid, winner, best.strategy, split, context)?;
            }
        }
        let test = SearchTest { grid, objective, searches, split, context };
        let (mut search_rank, mut search_warning) = (None, None);
        if let Some(shuffles) = checks.shuffles {
            match obstacle(&grid.at(&best.point, &[best.strategy], RecordPart::Searched(split))?)? {
                Some(reason) => {
                    search_warning = Some(format!("The search gets no verdict: {reason}."))
                }
                None => {
                    let rank = test.play(shuffles).map_err(|error| error.within("on a shuffle"));
                    search_rank = Some(rank?);
                }
            }
        }
        let is_walk_tested = walk.as_ref().is_some_and(|walk| walk.finding.is_some());
        retest.summary.other_luck_tests =
            usize::from(is_walk_tested) + usize::from(search_rank.is_some());
        Ok(Tuned { objective, best, marks, retest, walk, search_rank, search_warning })
    }

    fn search(&self, split: Split, sink: &mut Sink) -> Result<Searched> {
        let (mut leader, mut marks) = (SearchState::default(), Vec::new());
        for (strategy, search) in &self.searches {
            let mut progress = SearchState::default();
            search.run(|points| self.try_points(*strategy, split, points, &mut progress, sink))?;
            marks.append(&mut progress.marks);
            if progress.best.as_ref().is_some_and(|best| self.beats(best, &leader)) {
                leader = progress;
            }
        }
        let best = leader.best.filter(|best| self.objective.of(&best.row).is_some());
        let best = best.ok_or_else(|| {
            let lack = match self.objective {
                Figure::MeanDaysToWin => "won a single run".to_owned(),
                figure => format!("has a {}", figure.title()),
            };
            Error::failure(format!("no point that was tried {lack}"))
                .help("tune for median_final, or allow more --days")
        })?;
        Ok(Searched { best, marks })
    }

    fn try_points(
        &self,
        strategy: usize,
        split: Split,
        points: &[Vec<usize>],
        progress: &mut SearchState,
        sink: &mut Sink,
    ) -> Result<Vec<usize>> {
        if progress.best.is_some() {
            self.context.monitor.expect(self.grid.base.runs * points.len() as u64);
        }
        let claims = self.grid.claims();
        for batch in points.chunks(BATCH) {
            let scenario =
                |point: &[usize]| self.grid.at(point, &[strategy], RecordPart::Searched(split));
            let trial = |point: &[usize], scenario: &_, scores: &[_]| Trial {
                point: point.to_vec(),
                strategy,
                row: super::rows(scenario, scores, claims).remove(0),
            };
            let trials = self.context.play_points(self.grid, batch, &[strategy], scenario, trial);
            let trials = trials.into_iter().collect::<Result<Vec<_>>>()?;
            sink(&trials)?;
            for trial in trials {
                let estimate = FigureEstimate::of(self.objective, &trial.row);
                progress.marks.push(Mark { strategy, point: trial.point.clone(), estimate });
                if self.beats(&trial, progress) {
                    progress.best = Some(trial);
                }
            }
        }
        Ok(progress.best.as_ref().map(|best| best.point.clone()).unwrap_or_default())
    }

    fn beats(&self, trial: &Trial, progress: &SearchState) -> bool {
        let has_target = self.grid.base.game.schema().target.is_some();
        let is_behind =
            |best: &Trial| self.objective.ranking(&trial.row, &best.row, has_target).is_lt();
        progress.best.as_ref().is_none_or(is_behind)
    }
}

/// If no step is accepted, the coarsest stays, and the check of the first points says why.
pub(super) fn settle_step(grid: &mut Grid, key: usize) {
    let strategies = grid.affected().0;
    for grain in grid.keys[key].grains() {
        grid.keys[key] = grain;
        let mut point = vec![0; grid.keys.len()];
        point[key] = 1.min(grid.keys[key].count() - 1);
        if grid.at(&point, &strategies, RecordPart::Whole).is_ok() {
            return;
        }
    }
}
