//! [`Bet`]: one row of a log, as it is played.

/// A bet in terms of the money at risk, so that a lay is a bet on the opposite outcome.
#[derive(Clone, Copy, Debug)]
pub struct Bet {
    pub line: u32,
    /// The cents at risk.
    pub stake: i64,
    /// The cents that it gained, the refund included.
    pub profit: i64,
    /// What each dollar gained, before the refund. `stake` times this, rounded down, is exact.
    pub gain: f64,
    /// The cents of a lost stake that were a free bet.
    pub refund: i64,
    /// What a win returns for each dollar at risk, if the file says.
    pub odds: Option<f64>,
    /// The same, at the last odds before the event began.
    pub closing_odds: Option<f64>,
    /// From 0 for a loss to 1 for a win.
    pub result: f64,
    /// Bets with the same number may have shared their luck.
    pub event: u32,
    /// If the file has dates, and they can be read in one way only.
    pub date: Option<jiff::civil::Date>,
}

impl Bet {
    /// The odds as strategies see them. A trade, which has none, is shown as even money.
    pub fn shown_odds(&self) -> f64 {
        self.odds.unwrap_or(2.0)
    }
}
