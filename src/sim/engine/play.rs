//! Playing one job, with its blocks shared out among the threads.

use rayon::prelude::*;

use super::blocks::Blocks;
use super::job::Job;
use super::pairing::Pairing;
use super::shared::SharedTallies;
use super::worker::{Mode, Worker};
use crate::base::error::Result;
use crate::sim::stats::Score;

/// Plays `job` on the current rayon pool, and gives a score for each entrant. If one of them
/// fails, so does the whole.
pub fn play(job: &Job) -> Result<Vec<Score>> {
    job.prepare()?;
    let pairings = Pairing::all([job])?;
    share_out(job, &pairings, Blocks::new(job, &pairings), Mode::Strict)
}

/// Like [`play`], but an external entrant's forfeit goes into its score, and the others play on.
/// One that has forfeited in the `earlier` scores, which may be none, is not started again.
pub fn play_on(job: &Job, earlier: &[Score]) -> Result<Vec<Score>> {
    job.prepare()?;
    let pairings = Pairing::all([job])?;
    let blocks = Blocks::new(job, &pairings);
    for (entrant, _) in earlier.iter().enumerate().filter(|(_, score)| score.forfeit.is_some()) {
        blocks.put_out(entrant, 0);
    }
    share_out(job, &pairings, blocks, Mode::Forfeits)
}

/// Has a worker on each thread take `blocks`, and gives a score for each of `pairings`.
pub(super) fn share_out(
    job: &Job,
    pairings: &[Pairing],
    mut blocks: Blocks,
    mode: Mode,
) -> Result<Vec<Score>> {
    if blocks.count() > 1 && job.recorder.is_none() {
        // The workers meet the strategies in the same order, and would wait for each other's kernels.
        pairings.par_iter().for_each(|pairing| pairing.compile_ahead(job));
        // Where nothing can fail, the cut cannot decide which error is reported.
        if pairings.iter().all(Pairing::is_whole_and_faultless) {
            blocks.widen();
        }
    }
    let workers = blocks.count().clamp(1, rayon::current_num_threads() as u64) as usize;
    let shared = SharedTallies::new(pairings.len(), workers);
    let shares: Vec<_> = (0..workers)
        .into_par_iter()
        .with_max_len(1)
        .map(|_| Worker::new(job, pairings, &blocks, &shared, mode).work())
        .collect();
    blocks.into_failure()?;
    let merged = shares.into_iter().reduce(|mut scores, share| {
        scores.iter_mut().zip(share).for_each(|(score, more)| score.merge(more));
        scores
    });
    let mut scores = merged.unwrap_or_default();
    shared.give_to(&mut scores);
    Ok(scores)
}
