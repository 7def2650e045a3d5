//! What only the days can tell: the longest streaks, and the totals of a game's own columns.

use std::borrow::Cow;

use crate::base::money::Amount;

/// A column of words with more different ones than this, such as a date, sorts days into nothing.
const MOST_GROUPS: usize = 64;

/// The traced days of all strategies.
pub struct TracedDays {
    /// The most runs that were traced of any strategy.
    pub runs: u64,
    /// The columns that are added up, each with whether it is money.
    pub flows: Vec<(String, bool)>,
    /// The columns of words that sort days into groups.
    pub kinds: Vec<String>,
    /// Whether money was paid in or taken out, which counts in no streak.
    pub has_deposits: bool,
    pub diaries: Vec<TraceStats>,
}

pub struct TraceStats {
    pub label: String,
    /// The runs that have ended.
    pub(super) runs: u64,
    /// The longest of each of [`Streak::NAMES`].
    pub longest: [Streak; 3],
    pub all: Group,
    /// The groups of each kind; `None` once they are too many.
    pub groups: Vec<Option<Vec<Group>>>,
}

/// Days in a row. One on which worth stays the same neither counts as a gain or a loss nor ends them.
#[derive(Clone, Copy, Default)]
pub struct Streak {
    pub days: u32,
    pub run: u64,
    pub first_day: u32,
    pub last_day: u32,
}

impl Streak {
    pub const NAMES: [&str; 3] = ["gains", "losses", "below_peak"];
}

pub struct Group {
    pub name: String,
    pub days: u64,
    /// One for each flow.
    pub totals: Vec<Total>,
}

/// The cells above zero, then those below.
#[derive(Clone, Default)]
pub struct Total {
    pub days: [u64; 2],
    pub sums: [Amount; 2],
}

impl Total {
    pub fn net(&self) -> Amount {
        &self.sums[0] + &self.sums[1]
    }
}

impl Group {
    fn new(name: &str, flows: usize) -> Self {
        Self { name: name.to_owned(), days: 0, totals: vec![Total::default(); flows] }
    }

    #[inline]
    fn add(&mut self, flows: &[Amount]) {
        self.days += 1;
        for (total, flow) in self.totals.iter_mut().zip(flows).filter(|(_, flow)| !flow.is_zero()) {
            let side = usize::from(flow.is_negative());
            total.days[side] += 1;
            total.sums[side] += flow;
        }
    }
}

impl TraceStats {
    pub(super) fn new(label: &str, flows: usize, kinds: usize) -> Self {
        let (all, groups) = (Group::new("", flows), (0..kinds).map(|_| Some(Vec::new())).collect());
        Self { label: label.to_owned(), runs: 0, longest: Default::default(), all, groups }
    }

    /// Adds a day's `flows` to the whole, and to the group that it has of each kind.
    #[inline]
    pub(super) fn add<'a>(&mut self, flows: &[Amount], names: impl Iterator<Item = Cow<'a, str>>) {
        self.all.add(flows);
        for (slot, name) in self.groups.iter_mut().zip(names).filter(|(_, name)| !name.is_empty()) {
            let Some(groups) = slot else { continue };
            let index = groups
                .iter()
                .position(|group| group.name.eq_ignore_ascii_case(&name))
                .unwrap_or_else(|| {
                    groups.push(Group::new(&name, flows.len()));
                    groups.len() - 1
                });
            groups[index].add(flows);
            slot.take_if(|groups| groups.len() > MOST_GROUPS);
        }
    }

    /// Carries the `current` streaks of `run` over `day`. For each, `holds` is `None` to let it rest.
    #[inline]
    pub(super) fn follow(
        &mut self,
        current: &mut [Streak; 3],
        holds: [Option<bool>; 3],
        run: u64,
        day: u32,
    ) {
        for ((streak, longest), holds) in current.iter_mut().zip(&mut self.longest).zip(holds) {
            let Some(holds) = holds else { continue };
            let first_day = if streak.days == 0 { day } else { streak.first_day };
            *streak = Streak {
                days: (streak.days + 1) * u32::from(holds),
                run,
                first_day,
                last_day: day,
            };
            if streak.days > longest.days {
                *longest = *streak;
            }
        }
    }
}
