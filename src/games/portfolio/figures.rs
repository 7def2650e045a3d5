//! The figures of a run that traders go by. Deposits and withdrawals count in none of them.

use super::account::{Account, COUNTS, RoundTrips};
use super::market::DayMarket;
use crate::games::running::running;
use crate::sim::game::{Best, Given, OwnFigure, Unit};
use crate::sim::kernel::{Id, Mask, Op, Range};

const FIGURES: [(&str, Unit, Best); 9] = [
    ("cagr", Unit::Rate, Best::High),
    ("volatility", Unit::Rate, Best::Low),
    ("sharpe", Unit::Number, Best::High),
    ("sortino", Unit::Number, Best::High),
    ("max_drawdown", Unit::Rate, Best::Low),
    ("trades", Unit::Count, Best::Low),
    ("trade_win_rate", Unit::Rate, Best::High),
    ("profit_factor", Unit::Number, Best::High),
    ("exposure", Unit::Rate, Best::Low),
];

pub fn all() -> Vec<OwnFigure> {
    FIGURES.map(|(name, unit, best)| OwnFigure { name: name.into(), unit, best }).into()
}

/// How a day went.
pub struct WorthChange {
    /// The worth in the morning.
    pub before: Id,
    /// The worth in the evening, less the day's flow.
    pub after: Id,
    pub had_position: Mask,
}

/// Of the states: a value for each of [`all`]. `morning` is the account as the day finds it.
pub fn values(morning: &Account, market: &DayMarket, day: &WorthChange) -> Vec<Id> {
    let (g, terms) = (morning.g, morning.terms);
    let sum = |term| running(g, 0.0, Range::ANY, |sum| g.add(sum, term)).value;
    // Only a flow can leave an account empty while its run goes on. Such days do not count.
    let has_money = g.less(0.0, day.before);
    let is_empty = if terms.flow.is_some() { g.not(has_money) } else { g.mask(false) };
    let factor = g.select(has_money, g.divide(day.after, day.before), 1.0);
    let excess = g.subtract(factor, g.add(market.interest(terms.cash_rate), 1.0));
    let excess = g.select(is_empty, 0.0, excess);
    let loss = g.min(excess, 0.0);
    let [total, squares, loss_squares] =
        [excess, g.multiply(excess, excess), g.multiply(loss, loss)].map(sum);
    let growth = running(g, 1.0, Range::ANY, |growth| g.multiply(growth, g.max(factor, 0.0)));
    let peak = running(g, 1.0, Range::ANY, |peak| g.max(peak, growth.next)).next;
    let trough = running(g, 1.0, Range::ANY, |least| g.min(least, g.divide(growth.next, peak)));
    let count = |days: Mask| running(g, 0.0, COUNTS, |count| g.add(count, g.flag(days))).value;
    let exposed = count(g.and(day.had_position, g.not(is_empty)));

    let record = &morning.game.record;
    let days = g.subtract(Given::Days.value(g), count(is_empty));
    let years = match record.calendar.is_intraday {
        true => g.divide(days, record.bars_a_year),
        false => {
            let empty_years = sum(g.select(is_empty, market.years_of_today(), 0.0));
            g.subtract(market.years(market.span), empty_years)
        }
    };
    let root = |square| g.apply(Op::Sqrt, &[square]);
    let yearly = |of_a_bar| g.multiply(of_a_bar, record.bars_a_year.sqrt());
    let mean = g.divide(total, days);
    let spread = root(
        g.divide(g.max(g.subtract(squares, g.multiply(total, mean)), 0.0), g.subtract(days, 1.0)),
    );
    // The returns of cash differ from its rate only by the rounding of cents.
    let per_risk = |risk| g.select(g.less(0.0, exposed), yearly(g.divide(mean, risk)), f64::NAN);
    let yearly_growth = g.apply(Op::Pow, &[growth.value, g.divide(1.0, years)]);
    let RoundTrips { count: trades, wins, won, lost } = morning.trips;
    vec![
        g.select(g.less(0.0, days), g.subtract(yearly_growth, 1.0), f64::NAN),
        yearly(spread),
        per_risk(spread),
        per_risk(root(g.divide(loss_squares, days))),
        g.subtract(1.0, trough.value),
        trades,
        g.divide(wins, trades),
        g.divide(won, lost),
        g.divide(exposed, days),
    ]
}
