//! Gaps in a history that would cost a plan one of its deposits or withdrawals.

use jiff::civil::Date;

use super::join::LostEntry;
use super::record::JoinedAssets;
use crate::base::error::{Error, Result};
use crate::formats::document::Node;
use crate::formats::expr::Expr;

/// A gap of more than so many usual ones has room for another bar.
const ROOM: f64 = 1.7;
const FILL_THE_GAP: &str = "add the missing row to each price file that lacks it, or play one side of \
    the gap with rules.data.from or rules.data.to";

/// Refuses a `flow` that would be paid less often than it was meant to be. For an earlier release's
/// folder, gives that as a warning.
pub fn check((node, flow): &(Node, Expr), record: &JoinedAssets) -> Result<Option<String>> {
    let doubt = lost_entry(flow, record).or_else(|| missing_bar(node, flow, record));
    doubt.map(|doubt| node.folder.refuse(doubt)).transpose()
}

fn lost_entry(flow: &Expr, record: &JoinedAssets) -> Option<Error> {
    let is_read = |lost: &&LostEntry| {
        let mut names = record.assets.iter().map(|asset| record.qualified(asset, &lost.column));
        flow.mentions(&lost.column) || names.any(|name| flow.mentions(&name))
    };
    let LostEntry { column, place } = record.lost_entries.iter().find(is_read)?;
    let problem = format!(
        "`flow` would miss this row's `{column}`, since no bar of the joined files ends on its date"
    );
    Some(Error::input(problem).at(place).help("move the entry to a date that every file has"))
}

fn missing_bar(node: &Node, flow: &Expr, record: &JoinedAssets) -> Option<Error> {
    let reads_months = flow.mentions("new_month") || flow.mentions("new_year");
    Some(node.error(missed_payment(record, reads_months)?).help(FILL_THE_GAP))
}

/// The refusal of a strategy that withdraws, if the history has a gap.
pub fn missed_withdrawal(record: &JoinedAssets) -> Option<Error> {
    let problem = format!("a plan that withdraws {}", missed_payment(record, false)?);
    Some(Error::input(problem).help(FILL_THE_GAP))
}

fn missed_payment(record: &JoinedAssets, reads_months: bool) -> Option<String> {
    let [before, after] = first_gap(&record.calendar.known_days(record.first), reads_months)?;
    Some(format!("would miss a payment, since the history has no bar between {before} and {after}"))
}

/// The days around the first missing bar. Short bars have holidays, so of those only a whole month
/// counts as missing. Bars that keep no regular pace have no gaps.
fn first_gap(days: &[Date], reads_months: bool) -> Option<[Date; 2]> {
    let length = |pair: &[Date]| f64::from((pair[1] - pair[0]).get_days());
    let mut lengths = Vec::from_iter(days.windows(2).map(length));
    lengths.sort_by(f64::total_cmp);
    let usual = *lengths.get(lengths.len().checked_sub(1)? / 2)?;
    let has_short_bars = usual < 5.0 || usual < 25.0 && reads_months;
    let is_regular = lengths[lengths.len() / 10] > 0.8 * usual;
    let month = |day: Date| 12 * i32::from(day.year()) + i32::from(day.month());
    let is_gap = |pair: &&[Date]| match has_short_bars {
        true => month(pair[1]) - month(pair[0]) > 1,
        false => is_regular && length(pair) > ROOM * usual,
    };
    days.windows(2).find(is_gap).map(|pair| [pair[0], pair[1]])
}
