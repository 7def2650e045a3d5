//! Playing again what a [`Review`] needs.

use jiff::civil::DateTime;

use super::first_run::{TraceFiles, first_run};
use super::leaders::Leader;
use crate::base::error::Result;
use crate::formats::prices::YEAR_SECONDS;
use crate::sim::engine::Job;
use crate::sim::game::End;
use crate::sim::stats::{Account, Balance, Context, FailedStarts, Review, WorstStretch};

pub(super) fn review(leaders: &[Leader], context: &Context, files: &TraceFiles) -> Result<Review> {
    let mut review = Review::default();
    for leader @ Leader { row, job, .. } in leaders {
        if context.has_flows {
            let days = typical_days(leader, context, files)?;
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
            let days = typical_days(leader, context, files)?;
            let worth = Vec::from_iter(days.iter().map(|day| day.worth));
            review.worst_stretches.extend(WorstStretch::of(&row.label, &worth));
        }
    }
    Ok(review)
}

/// The days of the run that ended with the median.
pub(super) fn typical_days(
    Leader { row, job, .. }: &Leader,
    context: &Context,
    files: &TraceFiles,
) -> Result<Vec<Balance>> {
    let (run, per_dollar) = (row.typical.run, context.currency.per_dollar() as f64);
    let flow = job.game.flow_column();
    let (mut days, mut start) = (Vec::new(), None);
    first_run(&Job { runs: run..run + 1, ..job.clone() }, files, |day| {
        let date = day.ledger.text.parse::<DateTime>().ok();
        let since = date.map(|date| date.duration_since(*start.get_or_insert(date)));
        let years = since.map(|since| since.as_secs_f64() / YEAR_SECONDS);
        days.push(Balance {
            years: years.or(context.clock.years(days.len() as u64)).unwrap_or(0.0),
            worth: day.worth.to_f64() / per_dollar,
            flow: flow.map_or(0.0, |column| day.ledger.cells[column] / per_dollar),
        });
    })?;
    Ok(days)
}
