//! `wagerlab tune`: search for the best parameters, and re-test them; or for the value that
//! reaches a goal.

use clap::Args;

use super::flags::{Machine, MachineFlags, OutputFlags};
use super::streams;
use super::vary::{self, VaryFlags};
use crate::base::error::{Error, Place, Result};
use crate::base::money::parse_count;
use crate::base::{limits, text};
use crate::output::folder::{HOLDOUT_CSV, OutputFolder, REPORT_HTML, TUNE_CSV, TUNE_JSON};
use crate::output::goal::GoalReport;
use crate::output::points::{self, Points};
use crate::output::summary;
use crate::output::tune::TuneReport;
use crate::sim::stats::{Figure, Summary};
use crate::study::experiment::{self, Checks, Goal, GoalSearch, Grid, RunContext, Sink, Trial};
use crate::study::scenario::check_can_shuffle;

/// Search for the best parameters, and re-test them on fresh luck
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab tune coin-flip -s fraction --vary fraction=0..1 --set rules.cap=none --days 100
  wagerlab tune stock-history -s crossover --vary fast=2..20 --vary slow=20..100 --out tuned
  wagerlab tune gamblers-ruin -s flat --vary rules.start=1..39 --goal ruin_rate=50%")]
pub struct Tune {
    #[command(flatten)]
    vary: VaryFlags,
    /// win_rate, ruin_rate, mean_final, median_final, mean_days_to_win or a figure of the game's own [default: win_rate with a target, else median_final]
    #[arg(long, value_name = "FIGURE")]
    objective: Option<String>,
    /// Find the value of one key at which a figure reaches a level, as in ruin_rate=1%
    #[arg(long, value_name = "FIGURE=VALUE")]
    goal: Option<String>,
    /// On a record of the past, walk forward: play each of its last K spans with the winner of all before it
    #[arg(long, value_name = "K", allow_negative_numbers = true, conflicts_with = "goal")]
    folds: Option<String>,
    /// In `portfolio`, repeat the whole search on N shuffles, to see how often noise does as well
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "goal")]
    shuffles: Option<String>,
    #[arg(long, hide = true, allow_negative_numbers = true)]
    precision: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Tune {
    pub fn execute(self) -> Result<()> {
        if self.precision.is_some() {
            return Err(Error::input(
                "--precision would give the points of a search different runs",
            )
            .help("give --runs, so that all meet the same luck"));
        }
        let machine = self.machine.start()?;
        let mut grid = self.vary.grid()?;
        let context = RunContext { path: machine.path, monitor: &machine.monitor };
        match &self.goal {
            Some(typed) => self.seek(typed, &mut grid, &machine, context),
            None => self.tune(&mut grid, &machine, context),
        }
    }

    fn tune(&self, grid: &mut Grid, machine: &Machine, context: RunContext) -> Result<()> {
        let objective = self.objective(grid)?;
        let checks = self.checks(grid)?;
        let tune = experiment::Tune::new(grid, objective, checks, context)?;
        let grid = tune.grid();
        let (tuned, folder) = self.search(grid, machine, |sink| tune.play(sink))?;
        let report = TuneReport { grid, tuned: &tuned };
        let counts = [("folds", checks.folds), ("shuffles", checks.shuffles)].into_iter();
        let counts =
            String::from_iter(counts.filter_map(|(flag, it)| Some(format!(" --{flag} {}", it?))));
        let command =
            points::command("tune", grid, &format!(" --objective {}{counts}", objective.name()));
        let page = folder.as_ref().map(|_| report.page(&command, context.monitor)).transpose()?;
        let files = folder.zip(page).map(|(folder, page)| (folder, &tuned.retest.summary, page));
        self.tell(files, report.json(), &report.terminal(), &report.warnings())
    }

    fn seek(
        &self,
        typed: &str,
        grid: &mut Grid,
        machine: &Machine,
        context: RunContext,
    ) -> Result<()> {
        if self.objective.is_some() {
            return Err(Error::input("--goal looks for a level, and --objective for the best")
                .help("give only one of them"));
        }
        let goal = Goal::parse(typed, &grid.base.game.schema().figures)
            .map_err(|error| error.at(&Place::named(format!("--goal {typed}"))))?;
        let search = GoalSearch::new(grid, &goal, context)?;
        let grid = search.grid;
        let (answers, folder) = self.search(grid, machine, |sink| search.play(sink))?;
        let report = GoalReport { grid, goal: &goal, answers: &answers };
        let command =
            points::command("tune", grid, &format!(" --goal {}", text::shell_word(typed)));
        let summary = report.summary();
        let files = folder.map(|folder| (folder, &summary, report.page(command)));
        self.tell(files, report.json(), &report.terminal(), &summary.warnings)
    }

    /// Does `play`, and writes its trials to the folder that --out names.
    fn search<T>(
        &self,
        grid: &Grid,
        machine: &Machine,
        play: impl FnOnce(&mut Sink) -> Result<T>,
    ) -> Result<(T, Option<OutputFolder>)> {
        let points = Points::new(grid);
        let mut files = vary::start_files(&self.output, grid, (TUNE_CSV, &points.header()))?;
        let mut sink = |trials: &[Trial]| {
            let Some((_, file)) = &mut files else { return Ok(()) };
            file.write(&points::csv(
                &points.records(trials, |key, trial| grid.affects(key, trial.strategy)),
            ))
        };
        let found = machine.watch("tuning", || play(&mut sink))?;
        Ok((found, files.map(|(folder, _)| folder)))
    }

    /// `files` holds the folder, the re-test and the page.
    fn tell(
        &self,
        files: Option<(OutputFolder, &Summary, String)>,
        json: String,
        terminal: &str,
        warnings: &[String],
    ) -> Result<()> {
        if let Some((mut folder, retest, page)) = files {
            folder.write(HOLDOUT_CSV, summary::csv(retest))?;
            folder.write(TUNE_JSON, &json)?;
            folder.write(REPORT_HTML, page)?;
            folder.commit()?;
        }
        if self.output.json {
            streams::print_bytes(json.as_bytes())?;
        } else {
            streams::print(terminal)?;
        }
        warnings.iter().for_each(|warning| streams::warn(warning));
        Ok(())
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
