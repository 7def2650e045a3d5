//! One thread's share of a job.

use std::ops::Range;

use super::block_results::BlockResults;
use super::blocks::Blocks;
use super::day_loop::Observer;
use super::pairing::{Block, Pairing};
use super::shared::SharedTallies;
use super::{BlockSink, Job, Monitor};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::lanes::Column;
use crate::base::limits;
use crate::sim::game::{RunResult, SmallResults, View};
use crate::sim::kernel::InputCache;
use crate::sim::stats::{Forfeit, Paired, Paths, Score, quoted};
use crate::sim::strategy::Player;

/// Of the luck that all workers together keep for the strategies that have yet to meet it.
const ALL_CACHE_BYTES: usize = 24 << 20;

/// How the strategies of one piece of work stand to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Each is compared with the first, and if one fails, so does the whole.
    Strict,
    /// The same, but a program's forfeit costs only its own figures.
    Forfeits,
    /// They share nothing but their luck.
    Unpaired,
}

pub struct Worker<'a> {
    job: &'a Job<'a>,
    pairings: &'a [Pairing<'a>],
    /// The block's luck, where several strategies meet it.
    cache: Option<InputCache>,
    whole_states: Vec<Column<u32>>,
    blocks: &'a Blocks,
    scores: Vec<Score>,
    sink: Option<Box<dyn BlockSink + 'a>>,
    /// The players that are costly to start, kept from block to block.
    kept: Vec<Option<Box<dyn Player + 'a>>>,
    mode: Mode,
    /// The current block's results: of the first entrant, of each that forfeits could make the
    /// baseline, and last of whichever other is playing.
    results: Vec<BlockResults>,
    shared: &'a SharedTallies,
}

impl<'a> Worker<'a> {
    pub fn new(
        job: &'a Job<'a>,
        pairings: &'a [Pairing<'a>],
        blocks: &'a Blocks,
        shared: &'a SharedTallies,
        mode: Mode,
    ) -> Self {
        let may_forfeit = |pairing: &&Pairing| {
            mode == Mode::Forfeits && pairing.entrant.strategy.needs().external
        };
        let reserves =
            pairings.iter().take(limits::FAILED_BASELINES).take_while(may_forfeit).count();
        let score = |(index, pairing): (usize, &Pairing)| Score {
            reserves: vec![Paired::default(); index.saturating_sub(1).min(reserves)],
            ..Score::new(&pairing.entrant.label)
        };
        let cache_bytes = ALL_CACHE_BYTES / rayon::current_num_threads().max(2);
        Self {
            job,
            pairings,
            cache: (pairings.len() > 1).then(|| InputCache::new(cache_bytes, pairings.len())),
            whole_states: Vec::new(),
            blocks,
            scores: pairings.iter().enumerate().map(score).collect(),
            sink: job.recorder.map(|recorder| recorder.sink()),
            kept: pairings.iter().map(|_| None).collect(),
            mode,
            results: vec![BlockResults::default(); reserves + 2],
            shared,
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
            ErrorKind::Forfeit if self.mode == Mode::Forfeits => {
                score.forfeit = Some(Forfeit { from_run, reason: error.message().to_owned() });
                self.blocks.put_out(entrant, from_run);
                Ok(())
            }
            ErrorKind::Forfeit => Err(error.within(format!("{} failed", quoted(&score.label)))),
            // Several strategies may come from one rule file, and all play the same game file.
            _ if error.quotes_a_file() => Err(error.within(quoted(&score.label))),
            _ => Err(error),
        }
    }

    fn play_block(&mut self, block: &Range<u64>) -> Result<()> {
        if let Some(sink) = &mut self.sink {
            sink.begin(block.clone());
        }
        self.cache.iter_mut().for_each(|cache| cache.begin(block.clone()));
        for entrant in 0..self.pairings.len() {
            if self.blocks.is_out(entrant, block.start) {
                self.kept[entrant] = None;
                self.job.monitor.advance((block.end - block.start) * Monitor::STEPS_PER_RUN);
            } else if let Err(error) = self.play_entrant(entrant, block) {
                self.take_forfeit(entrant, block.start, error)?;
            }
        }
        self.sink.as_mut().map_or(Ok(()), |sink| sink.finish())
    }

    fn play_entrant(&mut self, index: usize, block: &Range<u64>) -> Result<()> {
        let (traced, samples_paths) = (self.blocks.is_traced(block.start), self.job.samples_paths);
        let (job, pairing) = (self.job, &self.pairings[index]);
        let (mut kept, mut cache) = (self.kept[index].take(), self.cache.take());
        let mut whole_states = std::mem::take(&mut self.whole_states);
        let is_program = samples_paths && pairing.entrant.strategy.needs().external;
        let sampled_runs = Paths::runs_to_record(index, self.pairings.len(), is_program);
        let sampled = samples_paths && block.start < sampled_runs;
        let slot = if self.mode == Mode::Unpaired { 0 } else { index.min(self.results.len() - 1) };
        self.results[slot].begin(block.clone());
        let mut scorer = Scorer {
            worker: self,
            entrant: index,
            slot,
            block,
            traced,
            sampled,
            sampled_runs,
            ended: 0,
            steps: 0,
        };
        let played = pairing.play(
            job,
            Block {
                runs: block,
                traced,
                cache: cache.as_mut(),
                whole_states: &mut whole_states,
                kept: &mut kept,
            },
            &mut scorer,
        );
        (self.kept[index], self.cache, self.whole_states) = (kept, cache, whole_states);
        played?;
        self.add_up(index, slot);
        Ok(())
    }

    fn add_up(&mut self, entrant: usize, slot: usize) {
        let (Score { tally, paired, reserves, .. }, results) =
            (&mut self.scores[entrant], &self.results[slot]);
        results.add_to(tally, self.job.path);
        for (paired, baseline) in [paired].into_iter().chain(reserves).zip(&self.results[..slot]) {
            results.pair_with(baseline, paired, self.job.path);
        }
        self.shared.relieve(entrant, tally);
    }
}

/// Passes on what one entrant does in one block.
struct Scorer<'w, 'a> {
    worker: &'w mut Worker<'a>,
    entrant: usize,
    /// Which of the worker's lists gets the results.
    slot: usize,
    block: &'w Range<u64>,
    traced: bool,
    /// Whether the block has any of the `sampled_runs`, whose paths are recorded.
    sampled: bool,
    sampled_runs: u64,
    ended: u64,
    /// The progress reported so far.
    steps: u64,
}

impl Observer for Scorer<'_, '_> {
    #[inline]
    fn wants(&self, day: u32) -> bool {
        self.traced || self.sampled && Paths::is_checkpoint(day)
    }

    fn day(&mut self, run: u64, day: u32, view: &dyn View, lane: usize) -> Result<()> {
        if self.sampled && run < self.sampled_runs && Paths::is_checkpoint(day) {
            self.worker.scores[self.entrant].paths.record(run, day, &view.worth(lane));
        }
        match &mut self.worker.sink {
            Some(sink) if self.traced => sink.day(self.entrant, run, day, view, lane),
            _ => Ok(()),
        }
    }

    fn end(&mut self, _place: usize, run: u64, result: RunResult) {
        self.ended += 1;
        if self.sampled && run < self.sampled_runs {
            self.worker.scores[self.entrant].paths.end(run, &result);
        }
        if let Some(sink) = &mut self.worker.sink {
            sink.end(self.entrant, run, &result);
        }
        self.worker.results[self.slot].put(run, result);
    }

    fn end_small(&mut self, results: &SmallResults) -> bool {
        let is_taken = !self.sampled && self.worker.sink.is_none();
        if is_taken {
            self.ended += results.count as u64;
            let Worker { mode, pairings, scores, job, .. } = self.worker;
            match *mode == Mode::Unpaired || pairings.len() == 1 {
                true => scores[self.entrant].tally.add_all(results, job.path),
                false => self.worker.results[self.slot].put_all(results),
            }
        }
        is_taken
    }

    #[inline]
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
        let day_limit = u64::from(self.worker.pairings[self.entrant].entrant.day_limit.max(1));
        let steps = self.ended * Monitor::STEPS_PER_RUN
            + live as u64 * Monitor::STEPS_PER_RUN * u64::from(day) / day_limit;
        if steps > self.steps {
            self.worker.job.monitor.advance(steps - std::mem::replace(&mut self.steps, steps));
        }
    }
}
