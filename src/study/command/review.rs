//! Playing again what a [`Review`] needs.

use super::balances::Balances;
use super::first_run::{TraceFiles, first_run};
use super::leaders::Leader;
use crate::base::error::Result;
use crate::sim::engine::Job;
use crate::sim::game::{End, OwnFigure};
use crate::sim::stats::{Account, Balance, Context, FailedStarts, Review, WorstStretch};

pub(super) fn review(leaders: &[Leader], context: &Context, files: &TraceFiles) -> Result<Review> {
    let mut review = Review::default();
    for leader @ Leader { row, job, .. } in leaders {
        if context.has_flows {
            let run = typical_account(leader, context)?;
            review.accounts.extend(Account::new(&row.label, run, &days_of(job, run, files)?));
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

/// The run that ended with the median. Where most runs are left with nothing, as under a plan that
/// spends all, it is the one with the median income.
fn typical_account(leader: &Leader, context: &Context) -> Result<u64> {
    let row = &leader.row;
    let is_tied =
        row.runs > 1 && row.success_rate.is_some() && row.median_final.value == row.min_final.value;
    let income = context.figures.iter().position(|figure| figure.name == OwnFigure::INCOME);
    let Some(income) = income.filter(|_| is_tied && leader.can_play()) else {
        return Ok(row.typical.run);
    };
    let mut incomes = Vec::new();
    leader.each_result(|run, result| {
        incomes.push((result.figures.scaled().nth(income).flatten(), run))
    })?;
    incomes.sort_unstable();
    Ok(incomes[(incomes.len() - 1) / 2].1)
}

/// The days of the run that ended with the median.
pub(super) fn typical_days(
    Leader { row, job, .. }: &Leader,
    files: &TraceFiles,
) -> Result<Vec<Balance>> {
    days_of(job, row.typical.run, files)
}

fn days_of(job: &Job, run: u64, files: &TraceFiles) -> Result<Vec<Balance>> {
    let (mut balances, mut days) = (Balances::new(job.game), Vec::new());
    first_run(&Job { runs: run..run + 1, ..job.clone() }, files, |day| {
        days.push(balances.next(day))
    })?;
    Ok(days)
}
