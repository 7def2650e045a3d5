//! A library user's game, written for one run and one day at a time.

use super::Outline;
use crate::base::error::{Error, Result};
use crate::base::luck::WORDS;
use crate::base::money::Amount;
use crate::sim::game::scalar;

/// A new game. It gets rule files, bots, programs, threads, traces, statistics and the report.
///
/// Money is in whole cents, and the cash is kept by Wagerlab, so the trace always balances. A run
/// ends in ruin, at the target, when its days are used up or when the strategy quits. Play one
/// with [`Scenario::of_game`](crate::Scenario::of_game).
pub trait Game: Send + Sync + 'static {
    /// All that a run remembers, but for its cash.
    type State;

    /// The game's names and numbers. Asked once.
    fn outline(&self) -> Outline<Self::State>;

    /// The state on day 0.
    fn start(&self) -> Self::State;

    /// Carries out the strategy's orders, and all else that happens on one day. For results to be
    /// reproducible, it must depend on nothing but `self`, `state` and `day`.
    fn play(&self, state: &mut Self::State, day: &mut Day<'_, '_>) -> Result<()>;

    /// What a run owns besides its cash, in cents. Its worth is the sum of the two.
    fn holdings(&self, _state: &Self::State) -> i64 {
        0
    }

    /// Whether a run that is worth `worth` cents has lost. By default, if that is 0 or less.
    fn is_ruined(&self, _state: &Self::State, worth: i64) -> bool {
        worth <= 0
    }
}

/// One day of one run of a [`Game`]. The names are those of its [`Outline`].
pub struct Day<'a, 'b> {
    pub(super) inner: &'a mut scalar::RunDay<'b>,
    pub(super) cash: &'a mut i64,
    pub(super) orders: &'a [i64],
    pub(super) actions: &'a [String],
    pub(super) sources: &'a [String],
    pub(super) flows: &'a [String],
}

impl Day<'_, '_> {
    /// The number of the day, from 1.
    pub fn number(&self) -> u32 {
        self.inner.number()
    }

    /// The cash in cents, after all that has been booked.
    pub fn cash(&self) -> i64 {
        *self.cash
    }

    /// What the strategy ordered of `action`, cut to the `most` that the rules allow. A day on
    /// which an order was cut is counted as corrected.
    pub fn order(&mut self, action: &str, most: i64) -> Result<i64> {
        let (ordered, most) = (self.orders[find("action", action, self.actions)?], most.max(0));
        if ordered > most {
            self.inner.refuse(&Amount::new(*self.cash), || format!("`{action}` is cut to {most}"));
        }
        Ok(ordered.min(most))
    }

    /// Today's number of a source of luck: at least 0, below 1, and evenly spread. It depends only
    /// on the seed, the run, the day and the source, so every strategy meets the same luck, and
    /// asking twice gives the same number.
    pub fn luck(&mut self, source: &str) -> Result<f64> {
        Ok(f64::from(self.inner.word(find("source of luck", source, self.sources)?)) / WORDS)
    }

    /// Adds `cents`, which are negative for a cost, to the cash and to the column `flow`.
    pub fn book(&mut self, flow: &str, cents: i64) -> Result<()> {
        let index = find("flow", flow, self.flows)?;
        *self.cash = self.cash.checked_add(cents).ok_or_else(|| {
            Error::failure(format!("`{flow}` takes the cash past 2^63 cents"))
                .help("give the game a target, or smaller amounts")
        })?;
        self.inner.record(index, &Amount::new(cents), &Amount::new(*self.cash), || flow.into());
        Ok(())
    }

    /// Counts `cents` as put at risk, for the figure `staked`. The cash does not change.
    pub fn stake(&mut self, cents: i64) {
        self.inner.stake(&Amount::new(cents));
    }
}

fn find(what: &str, name: &str, known: &[String]) -> Result<usize> {
    known.iter().position(|own| own == name).ok_or_else(|| Error::unknown(what, name, known))
}
