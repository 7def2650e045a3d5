//! One thread's share of a job.

use std::ops::Range;

use super::batch::{Batch, Watcher};
use super::blocks::Blocks;
use super::{Entrant, Job, Monitor, Notebook};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{RunResult, Setup, View};
use crate::stats::{Forfeit, Paired, Paths, Score, quoted};
use crate::strategy::{Player, Seat};

pub struct Worker<'a> {
    job: &'a Job<'a>,
    blocks: &'a Blocks,
    scores: Vec<Score>,
    notebook: Option<Box<dyn Notebook + 'a>>,
    /// The players that are costly to start, kept from block to block.
    kept: Vec<Option<Box<dyn Player + 'a>>>,
    /// The first entrant's results in the current block.
    baseline: Vec<Option<RunResult>>,
    takes_forfeits: bool,
    /// The same for the next entrants, as far as forfeits could make one the baseline.
    reserves: Vec<Vec<Option<RunResult>>>,
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job<'a>, blocks: &'a Blocks, takes_forfeits: bool) -> Self {
        let may_forfeit = |entrant: &&Entrant| takes_forfeits && entrant.strategy.needs().external;
        let reserves = job.entrants.iter().take_while(may_forfeit).count();
        let score = |(index, entrant): (usize, &Entrant)| Score {
            reserves: vec![Paired::default(); index.saturating_sub(1).min(reserves)],
            ..Score::new(&entrant.label)
        };
        Self {
            job,
            blocks,
            scores: job.entrants.iter().enumerate().map(score).collect(),
            notebook: job.recorder.map(|recorder| recorder.notebook()),
            kept: job.entrants.iter().map(|_| None).collect(),
            baseline: Vec::new(),
            takes_forfeits,
            reserves: vec![Vec::new(); reserves],
        }
    }

    pub fn work(mut self) -> Vec<Score> {
        while let Some(block) = self.blocks.next() {
            if let Err(error) = self.play_block(&block) {
                self.blocks.fail(&block, error);
                return self.scores;
            }
        }
        let end = self.job.runs.end;
        if let Err(error) = self.dismiss_players(end) {
            self.blocks.fail(&(end..end), error);
        }
        self.scores
    }

    fn dismiss_players(&mut self, end: u64) -> Result<()> {
        for entrant in 0..self.kept.len() {
            self.job.monitor.check()?;
            if let Some(mut player) = self.kept[entrant].take() {
                player.leave().or_else(|error| self.take_forfeit(entrant, end, error))?;
            }
        }
        Ok(())
    }

    /// Notes `error` if it is a forfeit that the others may outlast, and else passes it on.
    fn take_forfeit(&mut self, entrant: usize, from_run: u64, error: Error) -> Result<()> {
        let score = &mut self.scores[entrant];
        match error.kind() {
            ErrorKind::Forfeit if self.takes_forfeits => {
                score.forfeit = Some(Forfeit { from_run, reason: error.message().to_owned() });
                self.blocks.put_out(entrant, from_run);
                Ok(())
            }
            ErrorKind::Forfeit => Err(error.within(format!("{} failed", quoted(&score.label)))),
            _ => Err(error),
        }
    }

    fn play_block(&mut self, block: &Range<u64>) -> Result<()> {
        for results in self.reserves.iter_mut().chain([&mut self.baseline]) {
            results.resize(block.clone().count(), None);
        }
        if let Some(notebook) = &mut self.notebook {
            notebook.begin(block.clone());
        }
        for entrant in 0..self.job.entrants.len() {
            if self.blocks.is_out(entrant, block.start) {
                self.kept[entrant] = None;
                self.job.monitor.advance((block.end - block.start) * Monitor::STEPS_PER_RUN);
            } else if let Err(error) = self.play_entrant(entrant, block) {
                self.take_forfeit(entrant, block.start, error)?;
            }
        }
        self.notebook.as_mut().map_or(Ok(()), |notebook| notebook.finish())
    }

    fn play_entrant(&mut self, index: usize, block: &Range<u64>) -> Result<()> {
        let Job { rules, entrants, seed, path, recorder, samples_paths, .. } = *self.job;
        let (entrant, traced) = (&entrants[index], self.blocks.is_traced(block.start));
        let (needs, day_limit) = (entrant.strategy.needs(), entrant.day_limit);
        let narrated = needs.narrated || recorder.is_some_and(|recorder| recorder.wants_news());
        let mut table = rules.table(&Setup {
            seed,
            path,
            reads: needs.reads,
            traced: traced || narrated,
            narrated,
        });
        let mut player = match self.kept[index].take() {
            Some(player) => player,
            None => entrant.strategy.player(&Seat { seed, day_limit, path })?,
        };
        let sampled = samples_paths && index < Paths::STRATEGIES && block.start < Paths::RUNS;
        let mut scorer =
            Scorer { worker: self, entrant: index, block, traced, sampled, ended: 0, steps: 0 };
        let mut batch = Batch { table: &mut *table, player: &mut *player, watcher: &mut scorer };
        for first in block.clone().step_by(needs.most_lanes) {
            batch.play(first..block.end.min(first + needs.most_lanes as u64), day_limit)?;
        }
        self.kept[index] = needs.external.then_some(player);
        Ok(())
    }
}

/// Passes on what one entrant does in one block.
struct Scorer<'w, 'a> {
    worker: &'w mut Worker<'a>,
    entrant: usize,
    block: &'w Range<u64>,
    traced: bool,
    sampled: bool,
    ended: u64,
    /// The progress reported so far.
    steps: u64,
}

impl Scorer<'_, '_> {
    #[cold]
    fn pair_with_reserves(&mut self, place: usize, result: &RunResult) {
        let Worker { scores, reserves, .. } = &mut *self.worker;
        for (paired, reserve) in scores[self.entrant].reserves.iter_mut().zip(&*reserves) {
            reserve[place].iter().for_each(|reserve| paired.add(result, reserve));
        }
        if let Some(own) = self.entrant.checked_sub(1).and_then(|index| reserves.get_mut(index)) {
            own[place] = Some(result.clone());
        }
    }
}

impl Watcher for Scorer<'_, '_> {
    fn wants(&self, day: u32) -> bool {
        self.traced || self.sampled && Paths::is_checkpoint(day)
    }

    fn day(&mut self, run: u64, day: u32, view: &dyn View, lane: usize) -> Result<()> {
        if self.sampled && run < Paths::RUNS && Paths::is_checkpoint(day) {
            self.worker.scores[self.entrant].paths.record(run, day, &view.worth(lane));
        }
        match &mut self.worker.notebook {
            Some(notebook) if self.traced => notebook.day(self.entrant, run, day, view, lane),
            _ => Ok(()),
        }
    }

    fn end(&mut self, run: u64, result: RunResult) {
        if !self.worker.reserves.is_empty() {
            self.pair_with_reserves((run - self.block.start) as usize, &result);
        }
        let Worker { scores, notebook, baseline, .. } = &mut *self.worker;
        let (score, baseline) =
            (&mut scores[self.entrant], &mut baseline[(run - self.block.start) as usize]);
        self.ended += 1;
        score.tally.add(run, &result);
        if self.sampled && run < Paths::RUNS {
            score.paths.end(run, &result);
        }
        if let Some(notebook) = notebook {
            notebook.end(self.entrant, run, &result);
        }
        match baseline {
            Some(baseline) if self.entrant > 0 => score.paired.add(&result, baseline),
            _ => *baseline = Some(result),
        }
    }

    fn check(&self) -> Result<()> {
        if self.worker.blocks.is_moot(self.block) {
            return Err(Error::interrupted());
        }
        if self.worker.blocks.is_out(self.entrant, self.block.start) {
            return Err(Error::forfeit("it has failed in an earlier run"));
        }
        self.worker.job.monitor.check()
    }

    fn progress(&mut self, day: u32, live: usize) {
        let day_limit = u64::from(self.worker.job.entrants[self.entrant].day_limit.max(1));
        let steps = self.ended * Monitor::STEPS_PER_RUN
            + live as u64 * Monitor::STEPS_PER_RUN * u64::from(day) / day_limit;
        if steps > self.steps {
            self.worker.job.monitor.advance(steps - std::mem::replace(&mut self.steps, steps));
        }
    }
}
