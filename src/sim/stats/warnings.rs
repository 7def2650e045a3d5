//! What a reader must know before believing the figures.

use num_bigint::BigInt;
use num_traits::Zero;

use super::{Context, Row};
use crate::base::text;

/// For a game whose rules prove it.
pub const NO_BET_GAINS: &str = "No bet in this game gains on average, so no system can.";

/// The built-in strategies whose whole point is to stay out.
const STAY_OUT: [&str; 2] = ["cash", "idle"];

pub fn about(rows: &[Row], context: &Context) -> impl Iterator<Item = String> {
    let small_sample = those(rows, Row::has_too_few_runs).map(|who| {
        format!(
            "The sample is too small to trust the mean final worth of {who}, so no verdict rests \
             on it. Play 1,000 runs or more, or go by the median."
        )
    });
    let heavy_tail = those(rows, Row::has_heavy_tail).map(|who| {
        format!(
            "Heavy tail: ten runs hold more than half of the variance of {who}, so the mean final \
             worth is unreliable and no verdict rests on it. Go by the median."
        )
    });
    let ceiling = those(rows, |row| row.at_ceiling > 0).map(|who| {
        let runs = text::counted(rows.iter().map(|row| row.at_ceiling).sum(), "run");
        format!(
            "{runs} of {who} ended at the ceiling of $10,000,000,000,000. Worth is cut to it, so \
             the mean and the highest figures leave out any growth beyond."
        )
    });
    let no_luck = (!rows.is_empty() && rows.iter().all(|row| !row.has_luck)).then(|| {
        "There is no luck in this game or its strategies, so every run is alike and one run \
         tells all. The figures need no intervals and get no verdicts."
            .to_owned()
    });
    let record = context.record.and_then(|record| record.caution(no_luck.is_none()));
    likely_mistakes(rows, context)
        .into_iter()
        .chain([small_sample, heavy_tail, ceiling, record.filter(|_| !rows.is_empty()).or(no_luck)])
        .flatten()
}

/// Signs that the scenario or a strategy does not say what its writer meant.
fn likely_mistakes(rows: &[Row], context: &Context) -> [Option<String>; 5] {
    let all = |holds: fn(&Row) -> bool| !rows.is_empty() && rows.iter().all(holds);
    let at_once = if all(|row| row.total_days.is_zero() && row.won == row.runs) {
        Some(
            "won before its first day, since `start` reaches `target`. The target is a total, not a profit.",
        )
    } else if all(|row| row.total_days.is_zero() && row.ruined == row.runs) {
        Some(
            "ruined before its first day. Raise `start`, or lower the amount at which a run is ruined.",
        )
    } else {
        None
    };
    let idle = all(|row| {
        !row.total_days.is_zero() && row.mean_staked.value.is_zero() && row.corrected.is_zero()
    });
    let is_mostly_corrected = |row: &Row| &row.corrected * 2 > row.total_days;
    let is_ignored =
        |row: &Row| context.ignores_orders && !row.corrected.is_zero() && !is_mostly_corrected(row);
    let ignored = those(rows, is_ignored).map(|who| {
        let total = |days: fn(&Row) -> &BigInt| -> BigInt {
            rows.iter().filter(|row| is_ignored(row)).map(days).sum()
        };
        let [some, all] =
            [total(|row| &row.corrected), total(|row| &row.total_days)].map(text::grouped);
        format!(
            "On {some} of {all} days, the rules ignored an order of {who}, so the figures are not \
             those of the strategy as written. `wagerlab replay` shows each day."
        )
    });
    let stakes = |row: &Row| !row.mean_staked.value.is_zero();
    let stays_out = those(rows, |row| !stakes(row) && !STAY_OUT.contains(&&*row.label));
    let stays_out = stays_out.filter(|_| rows.iter().any(stakes)).map(|who| {
        format!("Nothing was staked or bought in any run of {who}, so the figures are those of staying out.")
    });
    let corrected = those(rows, is_mostly_corrected).map(|who| {
        format!(
            "On most days, the rules cut or ignored the move of {who}, so the figures are not \
             those of the strategy as written. `wagerlab replay` shows each day."
        )
    });
    [
        at_once.map(|how| format!("Every run was {how}")),
        idle.then(|| "Nothing was staked or bought in any run.".to_owned()),
        stays_out,
        corrected,
        ignored,
    ]
}

/// The strategies of which `holds` is true, if there are any.
fn those(rows: &[Row], holds: impl Fn(&Row) -> bool) -> Option<String> {
    let labels: Vec<&str> = rows.iter().filter(|row| holds(row)).map(|row| &*row.label).collect();
    (!labels.is_empty()).then(|| listed(&labels))
}

/// A label as a sentence names it: between backticks, and as in Markdown more than it holds.
pub fn quoted(label: &str) -> String {
    let label = text::printable(&text::shorten(label, 160));
    match label.split(|c| c != '`').map(str::len).max().unwrap_or(0) {
        0 => format!("`{label}`"),
        held => format!("{0} {label} {0}", "`".repeat(held + 1)),
    }
}

/// `a`, `a and b`, `a, b, c and 27 others`.
pub fn listed(labels: &[&str]) -> String {
    let named = if labels.len() > 4 { 3 } else { labels.len() };
    let mut names: Vec<String> = labels[..named].iter().map(|label| quoted(label)).collect();
    if named < labels.len() {
        names.push(text::counted((labels.len() - named) as u64, "other"));
    }
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
