//! Closing-line value: by how much the odds that were taken beat the last odds before the event.

use std::collections::BTreeMap;

use super::interval::{ALPHA, student};
use crate::formats::bet_log::Bet;

#[derive(Clone, Copy, Debug)]
pub struct ClosingLine {
    /// Those that have closing odds.
    pub bets: u64,
    /// The mean of their odds over their closing odds, less 1.
    pub value: f64,
    /// Student's 95% interval, by the jackknife over events. One event gives none.
    pub interval: Option<[f64; 2]>,
}

impl ClosingLine {
    /// `None` if none of `bets` has closing odds.
    pub fn of(bets: &[Bet]) -> Option<Self> {
        // The sum of the values on each event, and their number.
        let mut events = BTreeMap::<u32, (f64, f64)>::new();
        for bet in bets {
            if let Some((odds, closing_odds)) = bet.odds.zip(bet.closing_odds) {
                let (sum, count) = events.entry(bet.event).or_default();
                *sum += odds / closing_odds - 1.0;
                *count += 1.0;
            }
        }
        let freedom = events.len().checked_sub(1)?;
        let all: f64 = events.values().map(|(_, count)| count).sum();
        let value = events.values().map(|(sum, _)| sum).sum::<f64>() / all;
        let interval = (freedom > 0).then(|| {
            // How far the mean moves when an event is left out.
            let shifts = events.values().map(|(sum, count)| (sum - count * value) / (all - count));
            let squares: f64 = shifts.map(|shift| shift * shift).sum();
            let error = (squares * freedom as f64 / events.len() as f64).sqrt();
            [-1.0, 1.0].map(|side| value + side * student(ALPHA, freedom as u64) * error)
        });
        Some(Self { bets: all as u64, value, interval })
    }
}
