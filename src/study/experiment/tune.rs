//! The best point of a grid, and what is left of its lead on luck that the search never saw.

use super::search::Search;
use super::{BATCH, FigureEstimate, Grid, HistoryPart, Retest, RunContext, Sink, Trial};
use crate::base::error::{Error, Result};
use crate::sim::game::OwnFigure;
use crate::sim::stats::Figure;

const OBJECTIVES: [Figure; 5] = [
    Figure::WinRate,
    Figure::RuinRate,
    Figure::MeanFinal,
    Figure::MedianFinal,
    Figure::MeanDaysToWin,
];

pub struct Tune<'a> {
    grid: &'a Grid,
    objective: Figure,
    /// One for each strategy that a key affects.
    searches: Vec<(usize, Search)>,
    context: RunContext<'a>,
}

pub struct Tuned {
    pub objective: Figure,
    /// With the figures of the search.
    pub best: Trial,
    /// The trials of all strategies.
    pub trials: usize,
    /// Each point at which the best strategy was tried.
    pub marks: Vec<(Vec<usize>, Option<FigureEstimate>)>,
    pub retest: Retest,
}

/// One strategy's search so far.
#[derive(Default)]
struct SearchState {
    best: Option<Trial>,
    marks: Vec<(Vec<usize>, Option<FigureEstimate>)>,
}

impl<'a> Tune<'a> {
    pub fn objective(name: &str, own: &[OwnFigure]) -> Result<Figure> {
        let all = [&OBJECTIVES[..], &Figure::own(own)].concat();
        let figure = Figure::named(name, own).ok().filter(|figure| all.contains(figure));
        figure.ok_or_else(|| Error::unknown("objective", name, all.into_iter().map(Figure::name)))
    }

    /// Gives each range without a step the finest one that its key accepts, and checks the points
    /// that every search starts with.
    pub fn new(grid: &'a mut Grid, objective: Figure, context: RunContext<'a>) -> Result<Self> {
        (0..grid.keys.len()).for_each(|key| settle_step(grid, key));
        let (grid, mut searches) = (&*grid, Vec::new());
        for strategy in grid.affected().0 {
            let key = |(key, varied): (usize, &super::Varied)| match grid.affects(key, strategy) {
                true => (varied.count(), varied.is_searched()),
                false => (1, false),
            };
            let search = Search::new(&grid.keys.iter().enumerate().map(key).collect::<Vec<_>>())?;
            let points = search.first_points();
            let scenario =
                |index: usize| grid.at(&points[index], &[strategy], HistoryPart::Searched);
            context.monitor.expect(grid.check(points.len(), scenario, context)?);
            searches.push((strategy, search));
        }
        context.monitor.expect(2 * grid.base.runs);
        Ok(Self { grid, objective, searches, context })
    }

    pub fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// Gives `sink` every trial of the search.
    pub fn play(&self, sink: &mut Sink) -> Result<Tuned> {
        let (mut leader, mut trials) = (SearchState::default(), 0);
        for (strategy, search) in &self.searches {
            let mut progress = SearchState::default();
            search.run(|points| self.try_points(*strategy, points, &mut progress, sink))?;
            trials += progress.marks.len();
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
        let retest = Retest::play(self.grid, &best, self.objective, self.context)?;
        Ok(Tuned { objective: self.objective, best, trials, marks: leader.marks, retest })
    }

    fn try_points(
        &self,
        strategy: usize,
        points: &[Vec<usize>],
        progress: &mut SearchState,
        sink: &mut Sink,
    ) -> Result<Vec<usize>> {
        if progress.best.is_some() {
            self.context.monitor.expect(self.grid.base.runs * points.len() as u64);
        }
        for batch in points.chunks(BATCH) {
            let scenario =
                |point: &[usize]| self.grid.at(point, &[strategy], HistoryPart::Searched);
            let trial = |point: &[usize], scenario: &_, scores: &[_]| Trial {
                point: point.to_vec(),
                strategy,
                row: super::rows(scenario, scores).remove(0),
            };
            let trials = self.context.play_points(self.grid, batch, scenario, trial);
            let trials = trials.into_iter().collect::<Result<Vec<_>>>()?;
            sink(&trials)?;
            for trial in trials {
                progress
                    .marks
                    .push((trial.point.clone(), FigureEstimate::of(self.objective, &trial.row)));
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
        if grid.at(&point, &strategies, HistoryPart::Searched).is_ok() {
            return;
        }
    }
}
