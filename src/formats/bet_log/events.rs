//! Grouping the bets that may have shared their luck, so that each event is played in one piece.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::LogFile;
use super::entry::LogEntry;
use super::headings::{LogHeading, LogRole};
use super::words;

/// After so many days without a bet on it, a match of the same name is another match.
const LONGEST_PAUSE: i64 = 30;
/// The same for any other name, such as that of a championship, which is bet on for months.
const LONGEST_PAUSE_OF_OUTRIGHT: i64 = 180;

#[derive(PartialEq, Eq)]
pub struct PlacedEntry {
    /// Its number among the entries.
    pub entry: usize,
    /// The same for all the bets of one event or, where they name none, of one date.
    pub event: u32,
}

/// The date of an entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BetDate<'a> {
    Known(Date),
    /// Such as "Week 3", which tells only which bets share it.
    Label(&'a str),
}

/// What bets are grouped by.
#[derive(PartialEq, Eq, Hash)]
enum EventKey<'a> {
    Name(&'a str),
    Day(BetDate<'a>),
    Alone(usize),
}

/// The entries in `order`, but with the bets of each event together, where its last one stands: no
/// result is known before then. `days` is empty without dates.
pub fn places(
    entries: &[&LogEntry],
    order: impl Iterator<Item = usize>,
    days: &[BetDate],
    source: &LogFile,
) -> Vec<PlacedEntry> {
    let are_settlements = source.heading(LogRole::Date).is_some_and(LogHeading::is_of_settlement);
    let are_far_apart = |earlier: usize, later: usize| {
        let (Some(BetDate::Known(from)), Some(BetDate::Known(to))) =
            (days.get(earlier), days.get(later))
        else {
            return false;
        };
        let is_short = are_settlements || words::fixture(&entries[later].event).is_some();
        let longest = if is_short { LONGEST_PAUSE } else { LONGEST_PAUSE_OF_OUTRIGHT };
        to.duration_since(*from).as_hours() > 24 * longest
    };
    // Each event's entries so far stand at the place of its latest.
    let mut events = Vec::<Vec<usize>>::with_capacity(entries.len());
    let mut latest = FxHashMap::<EventKey, usize>::default();
    for entry in order {
        let group = match (entries[entry].event.as_str(), days.get(entry)) {
            ("", Some(day)) => EventKey::Day(*day),
            ("", None) => EventKey::Alone(entry),
            (name, _) => EventKey::Name(name),
        };
        let goes_on = |event: &&mut Vec<usize>| {
            event.last().is_some_and(|&earlier| !are_far_apart(earlier, entry))
        };
        let earlier = latest.insert(group, events.len()).map(|place| &mut events[place]);
        let mut event = earlier.filter(goes_on).map(std::mem::take).unwrap_or_default();
        event.push(entry);
        events.push(event);
    }
    let numbered = events.into_iter().filter(|event| !event.is_empty()).zip(0..);
    numbered
        .flat_map(|(all, event)| all.into_iter().map(move |entry| PlacedEntry { entry, event }))
        .collect()
}
