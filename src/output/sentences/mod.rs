//! What a summary says, in the sentences that the terminal and the report both use.

pub mod answer;
pub mod differences;
mod gambling;
pub mod horizon;
mod names;
pub mod on_average;

use super::numbers;
use crate::base::money::Currency;
use crate::base::text;
use crate::sim::stats::{Figure, NO_BET_GAINS, Row, Summary, joined, quoted};
use names::{named, named_with};

/// `risk: 10,000 runs, start $1,000.00, seed 1`.
pub fn setting(summary: &Summary) -> String {
    let context = &summary.context;
    let money = |amount| numbers::money(&context.currency.dollars(amount), context.currency);
    let parts = [
        Some(format!("{}: {}", text::printable(&context.game), text::counted(summary.runs, "run"))),
        context.start.as_ref().map(|start| format!("start {}", money(start))),
        context.target.as_ref().map(|target| format!("target {}", money(target))),
        context.seed.map(|seed| format!("seed {seed}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Words to end a claim with, where it rests on a record of the past.
pub fn scope(summary: &Summary) -> &'static str {
    if summary.context.record.is_some() { ", for this record only" } else { "" }
}

/// What these runs cannot say, where they replay a record or have no luck.
pub fn caution(summary: &Summary) -> Option<String> {
    let no_luck = "There is no luck in this game or its strategies, so one run tells all.";
    match summary.context.record {
        Some(record) => record.caution(summary.has_luck()),
        None => (!summary.has_luck()).then(|| no_luck.to_owned()),
    }
}

/// Who leads on `figure`, and whether that could be luck.
pub fn lead(summary: &Summary, figure: Figure) -> String {
    let lead = match &summary.ranked(figure)[..] {
        [] => "No run was played.".to_owned(),
        [only] => alone(only, summary.context.currency),
        [first, ..] if figure == Figure::WinRate && first.won == 0 => {
            format!("No strategy won a single run{}.", horizon::within(figure, first))
        }
        ranked => contest(summary, ranked, figure),
    };
    match figure == Figure::MeanFinal && summary.context.no_bet_gains {
        true => format!("{lead} {NO_BET_GAINS}"),
        false => lead,
    }
}

fn alone(row: &Row, currency: Currency) -> String {
    let (label, median) = (quoted(&row.label), numbers::money(&row.median_final.value, currency));
    if row.runs == 1 {
        let outcome = [("won", row.won), ("lost", row.lost)].into_iter().find(|(_, n)| *n > 0);
        let days = text::counted(row.total_days.clone().try_into().unwrap_or(u64::MAX), "day");
        let outcome = outcome.map_or("tied", |(word, _)| word);
        return format!("{label} {outcome}, ending with {median} after {days}.");
    }
    let interval = row.win_rate.interval().map_or(String::new(), |[low, high]| {
        format!(" ({}% to {}%)", numbers::points(low), numbers::points(high))
    });
    let rate = numbers::points(&row.win_rate.value);
    let within = horizon::within(Figure::WinRate, row);
    format!(
        "{label} wins {rate}% of its runs{interval}{within}, and its median run ends with {median}."
    )
}

/// `ranked` holds two rows or more.
fn contest(summary: &Summary, ranked: &[&Row], figure: Figure) -> String {
    let (leader, title) = (ranked[0], figure.title_for(summary.runs));
    let Some(best) = figure.of(leader) else { return format!("No strategy has a {title}.") };
    let value = numbers::figure(&best.value, figure.unit(), summary.context.currency)
        + &horizon::within(figure, leader);
    let level = &ranked[..ranked.partition_point(|row| figure.best_first(leader, row).is_eq())];
    let close = summary.close_rivals(leader, &ranked[level.len()..], figure);
    let (verb, its) = if level.len() == 1 { ("has", "its") } else { ("share", "their") };
    let best = format!("{} {verb} the best {title}", named(level));
    let sentence = if !close.is_empty() {
        format!("{best} in these runs, {value}, but {its} lead over {} may be luck.", named(&close))
    } else if summary.has_luck() && level.len() == 1 {
        match summary.context.record {
            Some(_) => format!("{best}, {value}, and its lead holds for this record only."),
            None => format!("{best}, {value}, and its lead is more than luck."),
        }
    } else {
        format!("{best}, {value}.")
    };
    let differ_in_pace =
        level.iter().any(|row| Figure::MeanDaysToWin.best_first(leader, row).is_ne());
    if figure == Figure::WinRate
        && summary.context.target.is_some()
        && close.is_empty()
        && differ_in_pace
    {
        return format!("{sentence} Of these, {}", contest(summary, level, Figure::MeanDaysToWin));
    }
    sentence
}

/// The best, the typical and the worst run of a strategy, if they differ.
pub fn notable_runs(row: &Row, currency: Currency) -> Option<String> {
    let [best, typical, worst] = [&row.best, &row.typical, &row.worst].map(|notable| {
        format!("run {} ({})", notable.run, numbers::money(&notable.final_worth, currency))
    });
    let label = quoted(&row.label);
    (row.best != row.worst)
        .then(|| format!("{label} did best in {best} and worst in {worst}; {typical} is typical."))
}
