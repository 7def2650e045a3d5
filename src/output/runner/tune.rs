//! Searching for the best parameters and re-testing them, or for the value that reaches a goal.

use super::answer::{Answer, Json};
use super::sweep::start_files;
use crate::base::error::{Error, Place, Result};
use crate::base::money::parse_count;
use crate::base::{limits, text};
use crate::output::folder::{
    Destination, HOLDOUT_CSV, OutputFolder, REPORT_HTML, TUNE_CSV, TUNE_JSON,
};
use crate::output::goal::GoalReport;
use crate::output::points::{self, Points};
use crate::output::summary;
use crate::output::tune::TuneReport;
use crate::sim::stats::{Figure, Summary};
use crate::study::experiment::{self, Checks, Goal, GoalSearch, Grid, RunContext, Sink, Trial};
use crate::study::scenario::check_can_shuffle;

/// The flags of these names, as typed.
#[derive(Clone, Debug, Default)]
pub struct TuneOptions {
    pub objective: Option<String>,
    pub goal: Option<String>,
    pub folds: Option<String>,
    pub shuffles: Option<String>,
}

pub fn tune(
    grid: &mut Grid,
    options: &TuneOptions,
    destination: &Destination,
    context: RunContext,
) -> Result<Answer> {
    context.monitor.name_stage("tuning");
    if let Some(typed) = &options.goal {
        options.check_goal_is_alone()?;
        return seek(typed, grid, destination, context);
    }
    let (objective, checks) = (options.objective(grid)?, options.checks(grid)?);
    let tune = experiment::Tune::new(grid, objective, checks, context)?;
    let grid = tune.grid();
    let (tuned, folder) = search(grid, destination, |sink| tune.play(sink))?;
    let report = TuneReport { grid, tuned: &tuned };
    let json = report.json();
    if let Some(folder) = folder {
        let counts = [("folds", checks.folds), ("shuffles", checks.shuffles)].into_iter();
        let counts =
            String::from_iter(counts.filter_map(|(flag, it)| Some(format!(" --{flag} {}", it?))));
        let command =
            points::command("tune", grid, &format!(" --objective {}{counts}", objective.name()));
        finish(folder, &tuned.retest.summary, &json, report.page(&command, context.monitor)?)?;
    }
    Ok(Answer { terminal: report.terminal(), json: Json::of(json), warnings: report.warnings() })
}

fn seek(
    typed: &str,
    grid: &mut Grid,
    destination: &Destination,
    context: RunContext,
) -> Result<Answer> {
    let goal = Goal::parse(typed, &grid.base.game.schema().figures)
        .map_err(|error| error.at(&Place::named(format!("--goal {typed}"))))?;
    let goal_search = GoalSearch::new(grid, &goal, context)?;
    let grid = goal_search.grid;
    let (answers, folder) = search(grid, destination, |sink| goal_search.play(sink))?;
    let report = GoalReport { grid, goal: &goal, answers: &answers };
    let (summary, json) = (report.summary(), report.json());
    if let Some(folder) = folder {
        let flag = format!(" --goal {}", text::shell_word(typed));
        finish(folder, &summary, &json, report.page(points::command("tune", grid, &flag)))?;
    }
    Ok(Answer { terminal: report.terminal(), json: Json::of(json), warnings: summary.warnings })
}

/// Does `play`, and writes its trials to the folder.
fn search<T>(
    grid: &Grid,
    destination: &Destination,
    play: impl FnOnce(&mut Sink) -> Result<T>,
) -> Result<(T, Option<OutputFolder>)> {
    let points = Points::new(grid);
    let mut files = start_files(destination, grid, (TUNE_CSV, &points.header()))?;
    let found = play(&mut |trials: &[Trial]| {
        let Some((_, file)) = &mut files else { return Ok(()) };
        let records = points.records(trials, |key, trial| grid.affects(key, trial.strategy));
        file.write(&points::csv(&records))
    })?;
    Ok((found, files.map(|(folder, _)| folder)))
}

fn finish(mut folder: OutputFolder, retest: &Summary, json: &str, page: String) -> Result<()> {
    folder.write(HOLDOUT_CSV, summary::csv(retest))?;
    folder.write(TUNE_JSON, json)?;
    folder.write(REPORT_HTML, page)?;
    folder.commit()
}

impl TuneOptions {
    pub fn no_precision() -> Error {
        Error::input("--precision would give the points of a search different runs")
            .help("give --runs, so that all meet the same luck")
    }

    fn check_goal_is_alone(&self) -> Result<()> {
        let others =
            [("objective", &self.objective), ("folds", &self.folds), ("shuffles", &self.shuffles)];
        let Some((flag, _)) = others.iter().find(|it| it.1.is_some()) else { return Ok(()) };
        Err(Error::input(format!("--goal looks for a level, and --{flag} for the best"))
            .help("give only one of them"))
    }

    fn checks(&self, grid: &Grid) -> Result<Checks> {
        let game = &*grid.base.game;
        let count = |flag: &str, typed: &Option<String>, (least, most), can: Result<()>| {
            let Some(typed) = typed else { return Ok(None) };
            let count = parse_count(typed, least, most);
            let count =
                count.and_then(
                    |count| if count > 0 { can.map(|()| Some(count as u32)) } else { Ok(None) },
                );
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

    fn objective(&self, grid: &Grid) -> Result<Figure> {
        let usual = grid.base.rank_by.unwrap_or(grid.base.context().usual_figure());
        let own = &grid.base.game.schema().figures;
        match &self.objective {
            Some(typed) => experiment::Tune::objective(typed, own)
                .map_err(|error| error.at(&Place::named(format!("--objective {typed}")))),
            None => experiment::Tune::objective(usual.name(), own)
                .map_err(|error| error.help("`rank_by` cannot be tuned for, so give --objective")),
        }
    }
}
