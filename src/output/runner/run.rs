//! Running a scenario: from a [`Scenario`] to its [`Results`] and its folder.

use crate::base::error::Result;
use crate::output::csv::row_files::RowFiles;
use crate::output::folder::{OutputFolder, RESULT_FILES};
use crate::output::results::Results;
use crate::output::shard::{self, Shard};
use crate::sim::engine::{self, Job, Recorder};
use crate::sim::stats::Score;
use crate::study::experiment::{Precision, RunContext};
use crate::study::scenario::{SCENARIO_FILE, Scenario};

pub struct Runner<'a> {
    pub context: RunContext<'a>,
    /// Plays as many runs as this needs, in place of the scenario's.
    pub precision: Option<Precision>,
    /// Plays only these of the runs, and saves them for a merge.
    pub shard: Option<Shard>,
}

impl Runner<'_> {
    /// Plays `scenario` on the current rayon pool, and completes `folder`.
    pub fn run(&self, scenario: &Scenario, mut folder: Option<OutputFolder>) -> Result<Results> {
        let (scores, runs) = self.play(scenario, folder.as_mut())?;
        if let Some(folder) = folder.as_mut().filter(|_| runs != scenario.runs) {
            let files = Scenario { runs, ..scenario.clone() }.saved(RESULT_FILES);
            folder.write(SCENARIO_FILE, &files[0].1)?;
        }
        let mut context = scenario.context();
        if let Some(shard) = self.shard {
            context.notes.push(shard.note(scenario.runs));
            match folder.take() {
                Some(folder) => {
                    shard::seal(folder, shard, scenario, &scores, self.context.monitor)?
                }
                None => context.warnings.push("Without --out, this shard is not saved.".into()),
            }
        }
        let mut results = Results::new(context, scores);
        if self.shard.is_none() {
            results.test_luck(scenario, self.context, true)?;
        }
        folder.map_or(Ok(()), |folder| results.write(folder, scenario, self.context.monitor))?;
        Ok(results)
    }

    /// Gives the scores, and the number of runs that the scenario turned out to have.
    fn play(
        &self,
        scenario: &Scenario,
        folder: Option<&mut OutputFolder>,
    ) -> Result<(Vec<Score>, u64)> {
        self.precision.map_or(Ok(()), |_| Precision::check(scenario))?;
        let runs = self.shard.map_or(0..scenario.runs, |shard| shard.of(scenario.runs));
        let job = Job { runs, ..scenario.job(self.context.path, self.context.monitor) };
        // What is known beforehand is written first, so that a clash of names costs no work.
        let start = |folder: &mut OutputFolder| {
            folder.copy_all(scenario.saved(RESULT_FILES))?;
            RowFiles::create(folder, &job, scenario.traced_runs)
        };
        let rows = folder.map(start).transpose()?;
        let recorder = rows.as_ref().map(|rows| rows as &dyn Recorder);
        let job = Job { recorder, samples_paths: recorder.is_some(), ..job };
        let play = |job: &Job, earlier: &[Score]| {
            job.monitor.expect((job.runs.end - job.runs.start) * job.entrants.len() as u64);
            engine::play_on(job, earlier)
        };
        match self.precision {
            Some(precision) => precision.play(&job, scenario.has_luck(), play),
            None => Ok((play(&job, &[])?, scenario.runs)),
        }
    }
}
