//! The answer, for the terminal and the report alike: whether anything makes money, then which
//! strategy is best and by how much, then what the ruin rate hides.

use num_traits::{Signed, Zero};

use crate::base::money::{Fraction, whole};
use crate::output::numbers;
use crate::output::text_table::TextTable;
use crate::sim::game::Order;
use crate::sim::stats::{
    Comparison, Difference, Figure, Row, Summary, Unit, Verdict, listed, quoted,
};

/// The first is the one to read if only one is.
pub fn sentences(summary: &Summary, figure: Figure) -> Vec<String> {
    let context = &summary.context;
    let start = context.start.as_ref().map(|start| context.currency.dollars(start));
    let (ranked, best) = (summary.ranked(figure), super::lead(summary, figure));
    let best = best + &margin(summary, &ranked, figure).unwrap_or_default();
    let Some(start) = start.filter(|_| !ranked.is_empty()) else { return vec![best] };
    if context.has_flows {
        let won = "Money paid in or taken out is neither profit nor loss: a run is won when it \
                   ends above the start plus the net flows.";
        return vec![best, won.into()];
    }
    let works = match summary.runs > 1 && summary.has_luck() {
        _ if summary.runs > 1 && context.runs_overlap() => {
            Some(on_record(summary, &ranked, &start))
        }
        true if context.record.is_some() => Some(on_record(summary, &ranked, &start)),
        true => Some(on_average(summary, &ranked, &start)),
        false => (ranked.len() > 1).then(|| in_one_run(summary, &ranked, &start)),
    };
    let hidden = ranked.iter().filter_map(|row| nearly_ruined(row, &start)).take(3);
    works.into_iter().chain([best]).chain(hidden).collect()
}

fn named(rows: &[&Row], verbs: [&str; 2]) -> String {
    let labels = Vec::from_iter(rows.iter().map(|row| &*row.label));
    format!("{} {}", listed(&labels), verbs[usize::from(rows.len() > 1)])
}

fn becomes(summary: &Summary, rows: &[&Row], start: &Fraction) -> String {
    let means = || rows.iter().map(|row| &row.mean_final.value);
    let [start, low, high] = [Some(start), means().min(), means().max()]
        .map(|it| numbers::money(it.unwrap_or(start), summary.context.currency));
    let range = if low == high { low } else { format!("{low} to {high}, by strategy") };
    format!("{start} becomes {range}")
}

/// However many runs replay a record, they cannot say that a strategy makes money.
fn on_record(summary: &Summary, ranked: &[&Row], start: &Fraction) -> String {
    let runs = match summary.context.record.map(|record| record.rows.order) {
        Some(Order::Rolling) => "the starts that this record allows",
        Some(Order::History) => "runs on this one record",
        _ => "resamples of this one record",
    };
    format!("On average over {runs}, {}.", becomes(summary, ranked, start))
}

fn on_average(summary: &Summary, ranked: &[&Row], start: &Fraction) -> String {
    let level = [start.clone(), start.clone()];
    let with = |verdict| {
        let edge =
            |row: &Row| Verdict::of(Figure::MeanFinal, row.bounds(Figure::MeanFinal), Some(&level));
        Vec::from_iter(ranked.iter().copied().filter(|row| edge(row) == verdict))
    };
    let (gaining, losing) = (with(Verdict::Better), with(Verdict::Worse));
    let becomes = |rows| becomes(summary, rows, start);
    let all = |verb: &str| match ranked {
        [only] => format!("{} {verb} money on average", quoted(&only.label)),
        _ => format!("Every strategy {verb} money on average"),
    };
    let losers = || match losing.is_empty() {
        true => String::new(),
        false => format!(" {} money.", named(&losing, ["loses", "lose"])),
    };
    if losing.len() == ranked.len() {
        format!("{}: {}.", all("loses"), becomes(ranked))
    } else if summary.context.no_bet_gains {
        format!("No bet here gains on average, so no strategy can make money.{}", losers())
    } else if gaining.is_empty() {
        format!("No strategy is shown to make money on average.{}", losers())
    } else {
        let who = match gaining.len() == ranked.len() {
            true => all("makes"),
            false => format!("{} money on average", named(&gaining, ["makes", "make"])),
        };
        let is_known = gaining.iter().all(|row| row.mean_reliable);
        let size = if is_known { format!(": {}", becomes(&gaining)) } else { String::new() };
        format!("{who}{size}.{}", losers())
    }
}

fn in_one_run(summary: &Summary, ranked: &[&Row], start: &Fraction) -> String {
    let ahead = Vec::from_iter(ranked.iter().copied().filter(|row| row.mean_final.value > *start));
    let who = match ahead.len() {
        0 => "no strategy ends".to_owned(),
        all if all == ranked.len() => "every strategy ends".to_owned(),
        _ => named(&ahead, ["ends", "end"]),
    };
    let start = numbers::money(start, summary.context.currency);
    format!("In this one run, {who} with more than the {start} of the start.")
}

/// How far the runner-up is behind, with a space before it.
fn margin(summary: &Summary, ranked: &[&Row], figure: Figure) -> Option<String> {
    let [leader, second, ..] = ranked else { return None };
    let gap = (&leader.get(figure)?.value - &second.get(figure)?.value).abs();
    let size = numbers::figure(&gap, figure.unit(), summary.context.currency);
    let size = match figure.unit() {
        Unit::Rate => size.replace('%', " points"),
        Unit::Days => size + " days",
        _ => size,
    };
    (!gap.is_zero())
        .then(|| format!(" The runner-up, {}, is {size} behind.", quoted(&second.label)))
}

/// A stake that shrinks with the money is seldom ruined, however little is left.
fn nearly_ruined(row: &Row, start: &Fraction) -> Option<String> {
    let quantiles = [(95, &row.p95_final), (75, &row.p75_final), (50, &row.median_final)];
    let mut quantiles = quantiles.into_iter().chain([(25, &row.p25_final), (5, &row.p05_final)]);
    let (percent, _) = quantiles.find(|(_, worth)| &worth.value * whole(10) <= *start)?;
    let is_hidden = &row.ruin_rate.value * whole(200) < whole(percent);
    (is_hidden && row.best != row.worst && row.runs > 1 && start.is_positive()).then(|| {
        format!(
            "{} is ruined in {}% of its runs, yet at least {percent}% end with a tenth of the start or less.",
            quoted(&row.label),
            numbers::points(&row.ruin_rate.value)
        )
    })
}

/// Each strategy less the first: an opening line, the table and a note. `None` if nothing was
/// compared, or if the ranking shows as much because there is no luck to allow for.
pub fn comparisons(summary: &Summary) -> Option<(String, TextTable, String)> {
    let (all, currency) = (&summary.comparisons, summary.context.currency);
    let first = all.first().filter(|_| summary.has_luck() && summary.runs > 1)?;
    let cells = |Difference { figure, estimate, reliable, verdict }: &Difference| {
        let size = numbers::signed(&estimate.value, figure.unit(), currency);
        let reach = estimate.interval.as_ref().filter(|_| *reliable).map(|[low, high]| {
            let reach = (&estimate.value - low).max(high - &estimate.value);
            numbers::figure(&reach, figure.unit(), currency).replace('%', "")
        });
        [size, reach.unwrap_or("*".into()), verdict.map_or("-", Verdict::name).to_owned()]
    };
    let row = |it: &Comparison| {
        [it.strategy.clone()]
            .into_iter()
            .chain(it.differences().into_iter().flat_map(cells))
            .collect()
    };
    let titles =
        ["strategy", "won", "±", "verdict", "mean", "±", "verdict"].map(String::from).into();
    let mut note = "Differences in the win rate, in points, and in mean final worth.".to_owned();
    if all.iter().any(|it| !it.mean_final.reliable) {
        note += " * A few runs decide this figure, so do not trust it.";
    }
    let opening =
        format!("Against {}, on the same luck{}:", quoted(&first.baseline), super::scope(summary));
    Some((opening, TextTable { titles, rows: all.iter().map(row).collect(), names: 1 }, note))
}
