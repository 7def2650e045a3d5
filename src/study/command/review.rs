//! Playing again what a [`Review`] needs.

use super::balances::Balances;
use super::first_run::{TraceFiles, first_run};
use super::leaders::Leader;
use crate::base::error::Result;
use crate::sim::engine::Job;
use crate::sim::game::End;
use crate::sim::stats::{Account, Balance, Context, FailedStarts, Review, WorstStretch};

pub(super) fn review(leaders: &[Leader], context: &Context, files: &TraceFiles) -> Result<Review> {
    let mut review = Review::default();
    for leader @ Leader { row, job, .. } in leaders {
        if context.has_flows {
            let days = typical_days(leader, files)?;
            review.accounts.extend(Account::new(&row.label, row.typical.run, &days));
        }
        if context.runs_overlap() && row.runs > 1 && row.ruined > 0 && leader.can_play() {
            let mut runs = Vec::new();
            leader.each_result(|run, result| {
                runs.extend((result.end == End::Ruin).then_some((run, result.days)));
            })?;
            review.failed_starts.push(FailedStarts { strategy: row.label.clone(), runs });
        }
        if job.game.bet_log().is_some() && job.game.follows_history() && row.ends_alike() {
            let days = typical_days(leader, files)?;
            let worth = Vec::from_iter(days.iter().map(|day| day.worth));
            review.worst_stretches.extend(WorstStretch::of(&row.label, &worth));
        }
    }
    Ok(review)
}

/// The days of the run that ended with the median.
pub(super) fn typical_days(
    Leader { row, job, .. }: &Leader,
    files: &TraceFiles,
) -> Result<Vec<Balance>> {
    let (run, mut balances, mut days) = (row.typical.run, Balances::new(job.game), Vec::new());
    first_run(&Job { runs: run..run + 1, ..job.clone() }, files, |day| {
        days.push(balances.next(day))
    })?;
    Ok(days)
}
