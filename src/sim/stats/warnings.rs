//! Signs that something is amiss. A plain, correct run gives none: what its figures can and cannot
//! say is a part of the answer.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::{Context, Row};
use crate::base::text;

/// For a game whose rules prove it.
pub const NO_BET_GAINS: &str = "No bet in this game gains on average, so no system can.";

/// The built-in strategies whose whole point is to stay out.
const STAY_OUT: [&str; 2] = ["cash", "idle"];

/// The warnings that `rows` call for, in the order in which they are told.
pub fn about(rows: &[Row], context: &Context) -> impl Iterator<Item = String> {
    let ceiling = those(rows, Row::meets_ceiling).map(|who| {
        let runs = match context.is_exact {
            true => "Some runs".to_owned(),
            false => text::counted(rows.iter().map(|row| row.at_ceiling).sum(), "run"),
        };
        format!(
            "{runs} of {who} ended at the ceiling of $10,000,000,000,000. Worth is cut to it, so \
             the mean and the highest figures leave out any growth beyond."
        )
    });
    likely_mistakes(rows, context).into_iter().chain([ceiling, few_starts(rows, context)]).flatten()
}

fn few_starts(rows: &[Row], context: &Context) -> Option<String> {
    let runs = rows.first()?.runs;
    let starts = context.record?.more_starts_than(runs)?;
    Some(format!(
        "Only the first {} of the record's {} starts were played, so its later part is left out. \
         Remove `runs` to play them all.",
        text::grouped(runs),
        text::grouped(starts)
    ))
}

/// Signs that the scenario or a strategy does not say what its writer meant.
fn likely_mistakes(rows: &[Row], context: &Context) -> [Option<String>; 6] {
    let all = |holds: fn(&Row) -> bool| !rows.is_empty() && rows.iter().all(holds);
    let units = text::plural(context.clock.unit());
    let at_once = if all(|row| !plays(row) && always_wins(row)) {
        Some(
            "won before its first day, since `start` reaches `target`. The target is a total, not a profit.",
        )
    } else if all(|row| !plays(row) && row.ruin_rate.value.is_one()) {
        Some(
            "ruined before its first day. Raise `start`, or lower the amount at which a run is ruined.",
        )
    } else {
        None
    };
    let idle = all(|row| {
        plays(row) && !row.stakes() && row.corrected.is_zero() && corrected_share(row) == 0.0
    });
    let may_be_unlisted = context.record.is_some_and(|record| record.listings.are_partial);
    let is_cut = |row: &Row| {
        !row.corrected.is_zero()
            && (may_be_unlisted || context.contender(&row.label).may_exceed_leverage)
    };
    let has_holidays = context.record.is_some_and(|record| record.listings.have_holidays);
    let (how, remedy) = match (may_be_unlisted, has_holidays) {
        (true, _) => (
            "dropped while their asset was not listed, or cut to fit the cash",
            "Have the rule read `listed`, or start later with `rules.data.from`.",
        ),
        (false, true) => ("cut to fit the cash", "The trace's `corrected` gives the days."),
        (false, false) => ("cut to fit `rules.leverage`", "Raise that key to let it borrow."),
    };
    let on_holidays = match has_holidays {
        true => {
            " While a sale waits over its asset's holiday, that day's purchases lack its money."
        }
        false => "",
    };
    let cut = those(rows, is_cut).map(|who| {
        format!("Orders of {who} were {how}, so the figures are not those of the strategy as written. {remedy}{on_holidays}")
    });
    let is_mostly_corrected = |row: &Row| {
        (&row.corrected * 2 > row.total_days || corrected_share(row) > 0.5) && !is_cut(row)
    };
    let is_ignored =
        |row: &Row| context.ignores_orders && !row.corrected.is_zero() && !is_mostly_corrected(row);
    let ignored = those(rows, is_ignored).map(|who| {
        let total = |days: fn(&Row) -> &BigInt| -> BigInt {
            rows.iter().filter(|row| is_ignored(row)).map(days).sum()
        };
        let [some, all] =
            [total(|row| &row.corrected), total(|row| &row.total_days)].map(text::grouped);
        format!(
            "On {some} of {all} {units}, the rules ignored an order of {who}, so the figures are not \
             those of the strategy as written. `wagerlab replay` shows each day."
        )
    });
    // One that has won every run had no need to act.
    let is_meant = |row: &Row| STAY_OUT.contains(&&*row.label) || always_wins(row);
    let stays_out = those(rows, |row| !row.stakes() && !is_meant(row));
    let stays_out = stays_out.filter(|_| rows.iter().any(Row::stakes)).map(|who| {
        format!("Nothing was staked or bought in any run of {who}, so the figures are those of staying out.")
    });
    let corrected = those(rows, is_mostly_corrected).map(|who| {
        format!(
            "On most {units}, the rules cut or ignored the move of {who}, so the figures are not \
             those of the strategy as written. `wagerlab replay` shows each day."
        )
    });
    [
        at_once.map(|how| format!("Every run was {how}")),
        (idle && context.can_stake).then(|| "Nothing was staked or bought in any run.".to_owned()),
        stays_out,
        cut,
        corrected,
        ignored,
    ]
}

fn plays(row: &Row) -> bool {
    row.mean_days.as_ref().is_none_or(|days| !days.value.is_zero())
}

fn always_wins(row: &Row) -> bool {
    row.win_rate.value.is_one()
}

/// Of an exact row, which has no count of its days.
fn corrected_share(row: &Row) -> f64 {
    row.exact.as_ref().map_or(0.0, |exact| exact.corrected)
}

/// The strategies of which `holds` is true, if there are any.
fn those(rows: &[Row], holds: impl Fn(&Row) -> bool) -> Option<String> {
    let labels: Vec<&str> = rows.iter().filter(|row| holds(row)).map(|row| &*row.label).collect();
    (!labels.is_empty()).then(|| listed(&labels))
}

/// A label as a sentence names it: between backticks, and as in Markdown more than it holds.
pub fn quoted(label: &str) -> String {
    let label = text::label(label);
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
    joined(&names)
}

/// `a`, `a and b`, `a, b and c`.
pub fn joined(items: &[String]) -> String {
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
