//! A game whose luck is a record of the past plays [`Rows`] of it, in an [`Order`]. Its
//! [`LuckCheck`] says how a result on them is told from luck.

use std::ops::Range;

use crate::base::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// As the rows stand.
    History,
    /// As they stand, from row `r` in run `r`.
    Rolling,
    /// Each row once, in an order of the run's own.
    Shuffle,
    /// Drawn with replacement, `block` in a row. A block goes on from the last row to the first.
    Bootstrap { block: u32 },
}

impl Order {
    pub fn name(self) -> &'static str {
        match self {
            Self::History => "history",
            Self::Rolling => "rolling",
            Self::Shuffle => "shuffle",
            Self::Bootstrap { .. } => "bootstrap",
        }
    }

    /// Whether chance picks the rows.
    pub fn resamples(self) -> bool {
        matches!(self, Self::Shuffle | Self::Bootstrap { .. })
    }
}

/// A row is what one day uses up: a spin, a bet, or the move from one price to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub order: Order,
    /// The first row that is played, among all of the record.
    pub first: u32,
    /// At least 1.
    pub count: u32,
    /// Whether each is a move between two lines of its file, which then has one line more.
    pub are_moves: bool,
    /// Whether they are played for a test of timing, whose figures then follow the game's own.
    pub tests_timing: bool,
}

impl Rows {
    pub fn new(order: Order, count: usize) -> Self {
        Self { order, first: 0, count: count as u32, are_moves: false, tests_timing: false }
    }

    /// The rows as the user counts them.
    pub fn lines(self) -> u64 {
        u64::from(self.count) + u64::from(self.are_moves)
    }

    /// Their numbers among all of the record.
    pub fn numbers(self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    /// The `part` of these rows, counted from their first.
    pub fn span(self, part: Range<u32>) -> Self {
        Self { first: self.first + part.start, count: part.end - part.start, ..self }
    }

    pub fn in_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Whether two runs meet different rows.
    pub fn has_luck(self) -> bool {
        self.order != Order::History
    }

    /// A day for each row unless others are `asked` for; in a rolling run, the game's `usual` days.
    pub fn day_limit(self, asked: Option<u32>, usual: u32) -> u32 {
        let all = self.count.min(limits::DAYS);
        match self.order {
            Order::History | Order::Shuffle => asked.unwrap_or(all).min(all),
            Order::Rolling => asked.unwrap_or(usual).min(all),
            Order::Bootstrap { .. } => asked.unwrap_or(all),
        }
    }

    /// The runs of so many days that fit, if the order sets a limit.
    pub fn most_runs(self, day_limit: u32) -> Option<u64> {
        (self.order == Order::Rolling).then(|| u64::from(self.count.saturating_sub(day_limit)) + 1)
    }
}

/// What the listings of a record's assets mean for its answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Listings {
    /// Whether some asset cannot be traded on some day.
    pub are_partial: bool,
    /// Whether some asset lacks a day on which others are traded.
    pub have_holidays: bool,
    /// Whether the assets seem to have been chosen for having lasted.
    pub are_survivors: bool,
}

pub enum LuckCheck {
    None,
    /// It has none, and this sentence says where to find one.
    Elsewhere(&'static str),
    /// By the gain per dollar staked on the recorded rows.
    Edge(Bets),
    /// By how well its positions went with the next returns, against the same on shuffles of the rows.
    Timing,
}

/// Bets that are settled on the day that they are made.
pub struct Bets {
    /// The places of each one's stake and of its gain among the schema's `columns`.
    pub columns: Vec<[usize; 2]>,
    /// The least and the most that a dollar can gain.
    pub payouts: [f64; 2],
}
