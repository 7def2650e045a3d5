//! When a row happened.

use jiff::SignedDuration;
use jiff::civil::DateTime;

/// A date and time as a file shows it. Moments are put in order by [`Self::since`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// On the file's own clock, so that a trading day keeps its date.
    pub civil: DateTime,
    /// The seconds by which that clock is ahead of UTC; 0 if the file does not say.
    pub offset: i32,
}

impl Moment {
    /// The time that has passed since `earlier`, across any change of the clocks.
    pub fn since(self, earlier: Self) -> SignedDuration {
        let shift = SignedDuration::from_secs((self.offset - earlier.offset).into());
        self.civil.duration_since(earlier.civil) - shift
    }

    /// Whether [`Self::since`] is above 0, which is quicker to see on one clock.
    #[inline]
    pub fn is_after(self, earlier: Self) -> bool {
        match self.offset == earlier.offset {
            true => self.civil > earlier.civil,
            false => self.since(earlier).is_positive(),
        }
    }

    /// Its date as one number, which grows by at least 1 a day and is quick to compare.
    #[inline]
    pub fn day_key(self) -> i32 {
        let date = self.civil.date();
        (i32::from(date.year()) * 12 + i32::from(date.month())) * 31 + i32::from(date.day())
    }

    /// The ISO date, and the time if it is asked for.
    pub fn text(self, with_time: bool) -> String {
        match with_time {
            true => format!("{} {}", self.civil.date(), self.civil.time()),
            false => self.civil.date().to_string(),
        }
    }
}
