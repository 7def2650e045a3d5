//! [`Review`]: what only playing some runs again can tell, and the answer needs.

use super::Account;

/// Each list is of the best strategies, the best first.
#[derive(Clone, Debug, Default)]
pub struct Review {
    /// Where money is paid in or taken out: those of the typical runs.
    pub accounts: Vec<Account>,
    /// In rolling runs, of the strategies that have any.
    pub failed_starts: Vec<FailedStarts>,
    /// In a log of bets, of the strategies that were ever behind their peak.
    pub worst_stretches: Vec<WorstStretch>,
}

impl Review {
    /// Whether money is taken out.
    pub fn spends(&self) -> bool {
        self.accounts.iter().any(|account| account.taken_out > 0.0)
    }
}

#[derive(Clone, Debug)]
pub struct FailedStarts {
    pub strategy: String,
    /// Each run that was ruined, in order, with the day.
    pub runs: Vec<(u64, u32)>,
}

/// The largest fall from a peak.
#[derive(Clone, Debug, PartialEq)]
pub struct WorstStretch {
    pub strategy: String,
    /// The days of the peak and of the trough.
    pub days: [u32; 2],
    /// In dollars.
    pub loss: f64,
}

impl WorstStretch {
    /// `None` if the `worth` of each day from 0 never falls.
    pub fn of(strategy: &str, worth: &[f64]) -> Option<Self> {
        let (mut peak, mut days, mut loss) = (0, [0; 2], 0.0);
        for (day, &today) in worth.iter().enumerate() {
            if today >= worth[peak] {
                peak = day;
            } else if worth[peak] - today > loss {
                (days, loss) = ([peak as u32, day as u32], worth[peak] - today);
            }
        }
        (loss > 0.0).then(|| Self { strategy: strategy.to_owned(), days, loss })
    }
}
