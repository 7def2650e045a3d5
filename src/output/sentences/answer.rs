//! The answer: whether anything makes money, then which
//! strategy is best and by how much, then what those figures hide and cannot say.

use num_traits::{Signed, Zero};
use rustc_hash::FxHashMap;

use super::on_average::{self, becomes};
use super::{gambling, horizon, named_with, plans, ruin};
use crate::base::money::{Fraction, whole};
use crate::base::text;
use crate::output::notation::Notation;
use crate::output::numbers;
use crate::sim::game::{Clock, Order};
use crate::sim::stats::{Figure, Finding, Row, Summary, Unit, quoted};

/// The first is the one to read if only one is.
pub fn sentences(summary: &Summary, figure: Figure) -> Vec<String> {
    let (context, ranked) = (&summary.context, summary.ranked(figure));
    let best = super::lead(summary, figure) + &margin(summary, &ranked, figure).unwrap_or_default();
    if ranked.is_empty() {
        return vec![best];
    }
    let start = context.start.as_ref().map(|start| context.currency.dollars(start));
    let start =
        start.filter(|_| !context.has_flows && !context.lacks_money && !context.has_inflation);
    let mut sentences =
        Vec::from_iter(start.iter().filter_map(|start| works(summary, &ranked, start)));
    sentences.extend(plans::lead(summary, &ranked));
    sentences.push(best);
    sentences.extend(plans::thin_income(summary, &ranked));
    sentences.extend(out_of_reach(summary, &ranked));
    sentences.extend(ruin::of_single_runs(&ranked, context).filter(|_| ranked.len() > 1));
    // A plan is meant to last its years, and no longer.
    let is_open_ended = context.has_goal || !context.has_flows;
    sentences.extend(horizon::stopped(&ranked, figure, context.clock).filter(|_| is_open_ended));
    sentences.extend(horizon::endless(&ranked));
    if context.has_flows && figure != Figure::SuccessRate {
        let won = "Money paid in or taken out is neither profit nor loss: a run is won when it \
                   ends above the start plus the net flows.";
        sentences.push(won.into());
    }
    if let Some(start) = &start {
        sentences.extend(gambling::sentences(summary, &ranked, start));
        sentences.extend(
            ranked.iter().filter_map(|row| nearly_ruined(row, start, context.clock)).take(3),
        );
    }
    sentences.extend(super::caution(summary));
    sentences
}

/// Whether anything makes money.
fn works(summary: &Summary, ranked: &[&Row], start: &Fraction) -> Option<String> {
    let (context, has_luck) = (&summary.context, summary.has_luck());
    match context.record {
        Some(_) if summary.runs > 1 && (has_luck || context.runs_overlap()) => {
            Some(on_record(summary, ranked, start))
        }
        None if summary.runs > 1 && has_luck || context.is_exact => {
            Some(on_average::sentence(summary, ranked, start))
        }
        _ => (ranked.len() > 1).then(|| in_one_run(summary, ranked, start)),
    }
}

/// However many runs replay a record, they cannot say that a strategy makes money.
fn on_record(summary: &Summary, ranked: &[&Row], start: &Fraction) -> String {
    let record = summary.context.record;
    let is_a_part = record.is_some_and(|record| record.more_starts_than(summary.runs).is_some());
    let runs = match record.map(|record| record.rows.order) {
        Some(Order::Rolling) if is_a_part => "the earliest starts of this record",
        Some(Order::Rolling) => "the starts that this record allows",
        Some(Order::History) => "runs on this one record",
        _ => "resamples of this one record",
    };
    format!("On average over {runs}, {}.", becomes(summary, ranked, start))
}

fn in_one_run(summary: &Summary, ranked: &[&Row], start: &Fraction) -> String {
    let ahead = Vec::from_iter(ranked.iter().copied().filter(|row| row.mean_final.value > *start));
    let who = match ahead.len() {
        0 => "no strategy ends".to_owned(),
        all if all == ranked.len() => "every strategy ends".to_owned(),
        _ => named_with(&ahead, ["ends", "end"]),
    };
    let start = numbers::money(start, summary.context.currency);
    format!("In this one run, {who} with more than the {start} of the start.")
}

/// Prices that are averages, or that bounce between bid and ask, pay a rule that nobody can trade.
fn out_of_reach(summary: &Summary, ranked: &[&Row]) -> Option<String> {
    let tests = summary.luck_tests.iter().filter_map(|test| match &test.finding {
        Finding::Timing(timing) => Some((&*test.strategy, timing.actual.share_left_when_late()?)),
        Finding::Edge(_) => None,
    });
    let shares = FxHashMap::from_iter(tests);
    let (row, share) = ranked.iter().find_map(|row| Some((row, *shares.get(&*row.label)?)))?;
    let part = match share {
        0.1.. => format!("{:.0}%", 100.0 * share),
        _ => format!("1/{}", text::grouped((1.0 / share).round() as u64)),
    };
    Some(format!(
        "{} gains by trading at the very close that it decides on: a bar late, it would end with \
         roughly {part} of its worth. If these prices are averages, or bounce between bid and ask, \
         nobody can have the rest.",
        quoted(&row.label)
    ))
}

/// How far the runner-up is behind, with a space before it.
fn margin(summary: &Summary, ranked: &[&Row], figure: Figure) -> Option<String> {
    let [leader, second, ..] = ranked else { return None };
    let gap = (&leader.get(figure)?.value - &second.get(figure)?.value).abs();
    let notation = Notation::of(&summary.context);
    let size = notation.value(figure, &gap);
    let size = match figure.unit() {
        Unit::Rate => size.replace('%', " points"),
        Unit::Days => format!("{size} {}", notation.time()),
        _ => size,
    };
    (!gap.is_zero())
        .then(|| format!(" The runner-up, {}, is {size} behind.", quoted(&second.label)))
}

/// A stake that shrinks with the money is seldom ruined, however little is left.
fn nearly_ruined(row: &Row, start: &Fraction, clock: Clock) -> Option<String> {
    let quantiles = [(95, &row.p95_final), (75, &row.p75_final), (50, &row.median_final)];
    let mut quantiles = quantiles.into_iter().chain([(25, &row.p25_final), (5, &row.p05_final)]);
    let (percent, _) = quantiles.find(|(_, worth)| &worth.value * whole(10) <= *start)?;
    let is_hidden = &row.ruin_rate.value * whole(200) < whole(percent);
    (is_hidden && !row.ends_alike() && row.runs != 1 && start.is_positive()).then(|| {
        format!(
            "{} is ruined in {}% of its runs, yet at least {percent}% end with a tenth of the start or less{}.",
            quoted(&row.label),
            numbers::points(&row.ruin_rate.value),
            horizon::within(Figure::RuinRate, row, clock)
        )
    })
}
