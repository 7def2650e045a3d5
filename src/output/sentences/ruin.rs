//! When the money ran out, which neither a final worth of 0 nor a time-weighted return tells: in a
//! single run, from which start dates, and in the worst stretch of a log.

use super::named_with;
use crate::base::money::ratio;
use crate::base::text;
use crate::output::notation::Notation;
use crate::output::numbers;
use crate::sim::stats::{Context, FailedStarts, Row, WorstStretch, joined, listed, quoted};

/// Of more ruins or stretches of start dates than this, the rest are counted.
const MOST_TOLD: usize = 4;

fn verbs(context: &Context) -> [&'static str; 2] {
    match context.has_flows {
        true => ["runs out of money", "run out of money"],
        false => ["is ruined", "are ruined"],
    }
}

/// `on 1991-04-01, after 25.3 years`, or `on roll 12`.
fn moment(context: &Context, run: u64, day: u32) -> String {
    let (clock, span) = (context.clock, context.clock.span(day.into()));
    match (&context.dates, clock.years(0)) {
        (Some(dates), _) => format!("on {}, after {span}", dates.of_day(run, day)),
        (None, Some(_)) => format!("after {span}"),
        (None, None) => format!("on {} {}", clock.unit(), text::grouped(day)),
    }
}

/// The date of a run's first day, or else its number.
pub fn start(context: &Context, run: u64) -> String {
    let date = context.dates.as_ref().map(|dates| dates.of_day(run, 0));
    date.unwrap_or_else(|| format!("run {run}"))
}

/// Of those of `rows` whose only run is ruined, the earliest first.
pub fn of_single_runs(rows: &[&Row], context: &Context) -> Option<String> {
    let mut ruined =
        Vec::from_iter(rows.iter().copied().filter(|row| row.runs == 1 && row.ruined == 1));
    let day = |row: &Row| u32::try_from(&row.total_days).unwrap_or(u32::MAX);
    ruined.sort_by_key(|row| day(row));
    let together = Vec::from_iter(ruined.chunk_by(|a, b| day(a) == day(b)));
    let sentence = |rows: &&[&Row]| {
        format!("{} {}.", named_with(rows, verbs(context)), moment(context, 0, day(rows[0])))
    };
    let mut sentences = Vec::from_iter(together.iter().take(MOST_TOLD).map(sentence));
    let later =
        Vec::from_iter(together.iter().skip(MOST_TOLD).copied().flatten().map(|row| &*row.label));
    if !later.is_empty() {
        sentences.push(format!(
            "{} {} later.",
            listed(&later),
            verbs(context)[usize::from(later.len() > 1)]
        ));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Of one strategy that has so many `starts`.
pub fn of_starts(
    FailedStarts { strategy, runs }: &FailedStarts,
    starts: u64,
    context: &Context,
) -> String {
    let stretches = Vec::from_iter(runs.chunk_by(|one, next| one.0 + 1 == next.0));
    let dates = |stretch: &&[(u64, u32)]| match stretch {
        [first, .., last] => format!("{} to {}", start(context, first.0), start(context, last.0)),
        _ => start(context, stretch[0].0),
    };
    // The longest stretches, in the order of time.
    let mut told = stretches.clone();
    told.sort_by_key(|stretch| std::cmp::Reverse(stretch.len()));
    told.truncate(MOST_TOLD);
    told.sort();
    let others = runs.len() - told.iter().map(|stretch| stretch.len()).sum::<usize>();
    let others = (others > 0).then(|| text::counted(others as u64, "other"));
    let which = joined(&Vec::from_iter(told.iter().map(dates).chain(others)));
    let (run, day) = runs.iter().copied().min_by_key(|&(_, day)| day).unwrap_or_default();
    format!(
        "{} {} from {} of {} ({}%): {which}. That is soonest from {}, {}.",
        quoted(strategy),
        verbs(context)[0],
        text::grouped(runs.len()),
        text::counted(starts, "start"),
        numbers::points(&ratio(runs.len().into(), starts)),
        start(context, run),
        moment(context, run, day)
    )
}

pub fn of_stretch(
    WorstStretch { strategy, days: [peak, trough], loss }: &WorstStretch,
    context: &Context,
) -> String {
    let when = match &context.dates {
        Some(dates) => [peak + 1, *trough].map(|day| dates.of_day(0, day)),
        None => [peak + 1, *trough]
            .map(|day| format!("{} {}", context.clock.unit(), text::grouped(day))),
    };
    format!(
        "{} lost {} over {}, {}.",
        quoted(strategy),
        Notation::of(context).money(*loss),
        context.clock.span((trough - peak).into()),
        if when[0] == when[1] {
            format!("on {}", when[0])
        } else {
            format!("from {} to {}", when[0], when[1])
        }
    )
}
