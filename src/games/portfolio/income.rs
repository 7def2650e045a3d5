//! What a run has taken out and paid in, in the first day's money.

use super::account::{AMOUNTS, Account};
use super::market::{DayMarket, Time};
use crate::games::running::running;
use crate::sim::kernel::{Id, Mask, Range};

/// Of the states, in cents.
pub struct Spent {
    pub income: Id,
    /// In any whole year of the run. It is NaN if nothing was taken out, or no year has passed.
    pub lowest_income: Id,
    /// The start and the deposits, less the withdrawals, in the money of the last day played.
    pub break_even: Id,
    /// That of the last day played.
    pub price_level: Id,
}

impl Spent {
    /// Today the strategy has `withdrawn` so much, and the scenario has paid in `flow`.
    pub fn new(
        morning: &Account,
        market: &DayMarket,
        (withdrawn, flow): (Id, Id),
        is_ruined: Mask,
    ) -> Self {
        let (g, start) = (morning.g, morning.terms.start as f64);
        let [early, late] = [(withdrawn, Time::Seen), (flow, Time::Next)].map(|(cents, time)| {
            g.select(g.unequal(cents, 0.0), g.divide(cents, market.price_level.at(time)), 0.0)
        });
        let taken = g.subtract(early, g.min(late, 0.0));
        let income = running(g, 0.0, Range::ANY, |income| g.add(income, taken)).value;

        // Both belong to the year in which their day begins.
        let [seen, next] = [Time::Seen, Time::Next].map(|time| market.bar.at(time));
        let ends_year = g.less(market.year_of_run(seen), market.year_of_run(next));
        let this_year = g.state(0.0, Range::ANY);
        let by_tonight = g.add(this_year.value, taken);
        g.set(this_year, g.select(ends_year, 0.0, by_tonight));
        let lowest = running(g, f64::INFINITY, Range::ANY, |lowest| {
            g.select(ends_year, g.min(lowest, by_tonight), lowest)
        });
        // A ruined run has nothing in the years that are left.
        let has_later_years = g.less(1.0, market.years_left(g.subtract(market.span[1], 1.0)));
        let at_ruin = g.select(has_later_years, 0.0, g.min(lowest.value, g.kept(0.0, by_tonight)));
        let lowest = g.select(is_ruined, at_ruin, lowest.value);

        let price_level = g.kept(1.0, market.price_level.at(Time::Next));
        let bounds = if morning.terms.rising_prices().is_some() { Range::ANY } else { AMOUNTS };
        let paid_in = running(g, start, bounds, |paid| g.add(paid, g.subtract(late, early))).value;
        Self {
            income: g.round_ties_even(income),
            lowest_income: g.select(g.less(0.0, income), g.round_ties_even(lowest), f64::NAN),
            break_even: g.round_ties_even(g.multiply(paid_in, price_level)),
            price_level,
        }
    }
}
