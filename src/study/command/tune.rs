//! `tune`: searching for the best parameters and re-testing them, or for the value that reaches a goal.

use super::charts::Charts;
use super::first_run::TraceFiles;
use super::leaders::{Leader, Replayable};
use super::sweep::TrialSink;
use crate::base::error::{Error, Place, Result};
use crate::base::limits;
use crate::base::money::parse_count;
use crate::sim::stats::Figure;
use crate::study::experiment::{
    Checks, Goal, GoalAnswer, GoalSearch, Grid, RunContext, Tune, Tuned,
};
use crate::study::scenario::check_can_shuffle;

/// The flags of these names, as typed.
#[derive(Clone, Debug, Default)]
pub struct TuneOptions {
    pub objective: Option<String>,
    pub goal: Option<String>,
    pub folds: Option<String>,
    pub shuffles: Option<String>,
}

/// What a search has found.
pub enum Found {
    Best { tuned: Box<Tuned>, checks: Checks, charts: Box<Charts> },
    Goal { goal: Goal, answers: Vec<GoalAnswer> },
}

/// Searches `grid`, whose ranges get their steps on the way.
pub fn tune(
    grid: &mut Grid,
    options: &TuneOptions,
    sink: &mut dyn TrialSink,
    context: RunContext,
) -> Result<Found> {
    context.monitor.name_stage("tuning");
    if let Some(typed) = &options.goal {
        options.check_goal_is_alone()?;
        return seek(typed, grid, sink, context);
    }
    let (objective, checks) = (options.objective(grid, context)?, options.checks(grid)?);
    let tune = Tune::new(grid, objective, checks, context)?;
    sink.start(tune.grid)?;
    let tuned = tune.play(&mut |trials| sink.add(tune.grid, trials))?;
    let (retest, mut charts) = (&tuned.retest, Charts::default());
    if sink.wants_charts() && !grid.base.is_exact {
        let players = retest.scores.iter().zip(&retest.scenarios);
        let players = Vec::from_iter(players.map(|(score, scenario)| Replayable {
            label: &score.label,
            scenario,
            entrant: &scenario.entrants[0],
        }));
        let played = (&retest.summary, &retest.scores[..]);
        let leaders = Leader::best(&players, played, objective, context.monitor);
        charts = Charts::play(&leaders, &retest.summary.context, &TraceFiles::default())?;
    }
    Ok(Found::Best { tuned: tuned.into(), checks, charts: Box::new(charts) })
}

fn seek(
    typed: &str,
    grid: &mut Grid,
    sink: &mut dyn TrialSink,
    context: RunContext,
) -> Result<Found> {
    let goal = Goal::parse(typed, &grid.base.game.schema().figures)
        .map_err(|error| error.at(&Place::named(format!("--goal {typed}"))))?;
    let search = GoalSearch::new(grid, &goal, context)?;
    sink.start(search.grid)?;
    let answers = search.play(&mut |trials| sink.add(search.grid, trials))?;
    Ok(Found::Goal { goal, answers })
}

impl TuneOptions {
    /// The refusal of a search that is asked for a precision.
    pub fn no_precision() -> Error {
        Error::input("--precision would give the points of a search different runs")
            .help("give --runs, so that all meet the same luck")
    }

    fn check_goal_is_alone(&self) -> Result<()> {
        let others =
            [("objective", &self.objective), ("folds", &self.folds), ("shuffles", &self.shuffles)];
        let Some((flag, _)) = others.iter().find(|(_, typed)| typed.is_some()) else {
            return Ok(());
        };
        Err(Error::input(format!("--goal looks for a level, and --{flag} for the best"))
            .help("give only one of them"))
    }

    fn checks(&self, grid: &Grid) -> Result<Checks> {
        let game = &*grid.base.game;
        let count = |flag: &str, typed: &Option<String>, (least, most), can: Result<()>| {
            let Some(typed) = typed else { return Ok(None) };
            let count = parse_count(typed, least, most).and_then(|count| match count {
                0 => Ok(None),
                _ => can.map(|()| Some(count as u32)),
            });
            count.map_err(|error| error.at(&Place::named(format!("--{flag} {typed}"))))
        };
        let has_record = game.rows().map(drop).ok_or_else(|| {
            Error::input("only a record of the past has spans to walk through")
                .help("give one with --data FILE, or leave out --folds: the re-test has fresh luck")
        });
        Ok(Checks {
            folds: count("folds", &self.folds, (1, limits::FOLDS), has_record)?,
            shuffles: count(
                "shuffles",
                &self.shuffles,
                (0, limits::SHUFFLES),
                check_can_shuffle(game),
            )?,
        })
    }

    fn objective(&self, grid: &Grid, context: RunContext) -> Result<Figure> {
        let own = &grid.base.game.schema().figures;
        match &self.objective {
            Some(typed) => Tune::objective(typed, own)
                .map_err(|error| error.at(&Place::named(format!("--objective {typed}")))),
            None => Tune::objective(context.figure_of(grid).name(), own)
                .map_err(|error| error.help("`rank_by` cannot be tuned for, so give --objective")),
        }
    }
}
