//! A rate holds only for so many days, and the day limit may have decided it.

use crate::base::money::whole;
use crate::output::numbers;
use crate::sim::game::Clock;
use crate::sim::stats::{Figure, Row, quoted, trusted_digits};

/// Of more strategies than this, the shares that the limit stopped are told as a range.
const MOST_TOLD: usize = 3;
/// An exact answer tells of the limit where it stops one run in so many.
const LEAST_TOLD: u32 = 1_000_000;

fn is_rate(figure: Figure) -> bool {
    matches!(figure, Figure::WinRate | Figure::LossRate | Figure::RuinRate | Figure::SuccessRate)
}

/// ` within 100 days` if `figure` is a rate, and else nothing.
pub fn within(figure: Figure, row: &Row, clock: Clock) -> String {
    let days = row.day_limit.filter(|_| is_rate(figure) && row.runs != 1);
    let word = if figure == Figure::SuccessRate { "over" } else { "within" };
    days.map_or(String::new(), |days| format!(" {word} {}", clock.span(days.into())))
}

/// The share of the runs of each of `rows` that the day limit stopped: short of a target, or else
/// before they could be ruined, where `figure` is the ruin rate.
pub fn stopped(rows: &[&Row], figure: Figure, clock: Clock) -> Option<String> {
    let has_goal = rows.iter().any(|row| row.has_unfinished());
    let is_told = |row: &&Row| match row.exact {
        Some(_) => row.stopped() * whole(LEAST_TOLD) >= whole(1),
        None => row.at_day_limit > 0 && row.runs > 1,
    };
    let rows = Vec::from_iter(rows.iter().copied().filter(is_told));
    let first = rows.first().filter(|_| has_goal || figure == Figure::RuinRate)?;
    let shares = Vec::from_iter(rows.iter().map(|row| row.stopped()));
    let percent = |share| numbers::points(share) + "%";
    let whose = if rows.len() > MOST_TOLD {
        let [least, most] = [shares.iter().min()?, shares.iter().max()?].map(percent);
        let range = if least == most { least } else { format!("{least} to {most}") };
        format!("{range} of the runs of {}", super::named(&rows))
    } else {
        let each = rows.iter().zip(&shares).enumerate().map(|(place, (row, share))| {
            let runs = if place == 0 { " the runs of" } else { "" };
            format!("{} of{runs} {}", percent(share), quoted(&row.label))
        });
        super::joined(&Vec::from_iter(each))
    };
    let days = first.day_limit.filter(|_| rows.iter().all(|row| row.day_limit == first.day_limit));
    let limit =
        days.map_or("day limit".into(), |days| format!("limit of {}", clock.span(days.into())));
    let stopped = if first.exact.is_some() { "stops" } else { "stopped" };
    Some(match has_goal {
        true => format!("The {limit} {stopped} {whose} short of the target."),
        false => format!("The {limit} {stopped} {whose}, and longer play may ruin more."),
    })
}

/// The share of the runs of each of `rows` that no day limit and nothing else ever stops.
pub fn endless(rows: &[&Row]) -> Option<String> {
    let told = |row: &&Row| {
        let share = row.exact.as_ref().map(|exact| exact.endless).filter(|&share| share > 0.0)?;
        Some(format!(
            "{}% of the runs of {}",
            numbers::exact_points(&trusted_digits(share)),
            quoted(&row.label)
        ))
    };
    let all = Vec::from_iter(rows.iter().filter_map(told));
    (!all.is_empty()).then(|| {
        format!(
            "Some play never ends: {}. It counts with the worth that it keeps.",
            super::joined(&all)
        )
    })
}
