//! The figures of a run that traders go by. Deposits and withdrawals count in none of the returns,
//! and with inflation all are in the first day's money.

use super::account::{Account, COUNTS, RoundTrips, Turnover};
use super::income;
use super::market::{DayMarket, Time, known};
use crate::games::running::running;
use crate::sim::game::{Best, Given, OwnFigure, Unit};
use crate::sim::kernel::{Builder, Id, Mask, Op, Range};

const FIGURES: [(&str, Unit, Best); 17] = [
    ("cagr", Unit::Rate, Best::High),
    ("volatility", Unit::Rate, Best::Low),
    ("sharpe", Unit::Number, Best::High),
    ("sortino", Unit::Number, Best::High),
    ("max_drawdown", Unit::Rate, Best::Low),
    ("trades", Unit::Count, Best::Low),
    ("trade_win_rate", Unit::Rate, Best::High),
    ("profit_factor", Unit::Number, Best::High),
    ("exposure", Unit::Rate, Best::Low),
    ("calmar", Unit::Number, Best::High),
    ("turnover", Unit::Rate, Best::Low),
    ("longest_drawdown", Unit::Days, Best::Low),
    ("beta", Unit::Number, Best::Low),
    ("alpha", Unit::Rate, Best::High),
    (OwnFigure::INCOME, Unit::Money, Best::High),
    (OwnFigure::LOWEST_INCOME, Unit::Money, Best::High),
    (OwnFigure::REAL_FINAL, Unit::Money, Best::High),
];

pub fn all() -> Vec<OwnFigure> {
    FIGURES.map(|(name, unit, best)| OwnFigure { name: name.into(), unit, best }).into()
}

/// How a day went. Money is in cents.
pub struct WorthChange {
    /// In the morning and in the evening.
    pub worth: [Id; 2],
    /// What the strategy took out before the day's move, and what the scenario paid in after it.
    pub withdrawn: Id,
    pub flow: Id,
    pub had_position: Mask,
    pub turnover: Turnover,
    /// Of the states.
    pub is_ruined: Mask,
}

/// The days of a run so far that began with money.
struct Returns<'a> {
    g: &'a Builder,
    is_empty: Mask,
    /// What today multiplies the worth by, what it does to cash, and what it does to prices in the shops.
    factor: Id,
    of_cash: Id,
    of_prices: Id,
    /// Of the states.
    days: Id,
}

impl<'a> Returns<'a> {
    fn new(morning: &Account<'a>, market: &DayMarket, day: &WorthChange, income: Id) -> Self {
        let (g, terms) = (morning.g, morning.terms);
        // A deposit and a withdrawal of one day are set against each other, as in the trace.
        let net = g.subtract(day.flow, day.withdrawn);
        let early = g.select(g.less(0.0, day.withdrawn), g.min(net, 0.0), 0.0);
        let (invested, after) =
            (g.add(day.worth[0], early), g.subtract(day.worth[1], g.subtract(net, early)));
        let has_money = g.less(0.0, invested);
        // Only a flow or a withdrawal can leave an account empty while its run goes on.
        let may_be_empty =
            g.or(g.mask(terms.flow.is_some()), g.less(0.0, g.add(income, day.withdrawn)));
        let is_empty = g.and(may_be_empty, g.not(has_money));
        let of_prices =
            g.divide(market.price_level.at(Time::Next), market.price_level.at(Time::Seen));
        Self {
            g,
            is_empty,
            factor: g.select(has_money, g.divide(g.divide(after, invested), of_prices), 1.0),
            of_cash: g.divide(g.add(market.interest(&terms.cash_rate.value), 1.0), of_prices),
            of_prices,
            days: g.subtract(Given::Days.value(g), count(g, is_empty)),
        }
    }

    /// What `factor` is beyond that of cash.
    fn excess(&self, factor: Id) -> Id {
        self.g.select(self.is_empty, 0.0, self.g.subtract(factor, self.of_cash))
    }

    /// `beta` and `alpha` against a benchmark that grows by this `factor` today.
    fn against(&self, factor: Id, bars_a_year: f64) -> [Id; 2] {
        let (g, own) = (self.g, self.excess(self.factor));
        let other = self.excess(g.divide(factor, self.of_prices));
        let [own, other, products, squares] =
            [own, other, g.multiply(own, other), g.multiply(other, other)].map(|term| sum(g, term));
        let about_the_mean =
            |products, one| g.subtract(products, g.divide(g.multiply(one, other), self.days));
        let beta = g.divide(about_the_mean(products, own), about_the_mean(squares, other));
        let of_a_bar = g.divide(g.subtract(own, g.multiply(beta, other)), self.days);
        [beta, g.subtract(g.apply(Op::Pow, &[g.add(of_a_bar, 1.0), g.constant(bars_a_year)]), 1.0)]
    }
}

fn sum(g: &Builder, term: Id) -> Id {
    let sum = g.state(0.0, Range::ANY);
    g.set(sum, g.add(sum.value, term));
    sum.value
}

fn count(g: &Builder, days: Mask) -> Id {
    running(g, 0.0, COUNTS, |count| g.add(count, g.flag(days))).value
}

/// What today multiplies the benchmark by: one asset, or all that are listed in equal parts.
fn benchmark(morning: &Account, market: &DayMarket) -> Id {
    let (g, only) = (morning.g, morning.terms.benchmark);
    let assets = Vec::from_iter(
        morning.assets().filter(|&asset| only.is_none_or(|only| only == asset)).map(|asset| {
            let quotes = &market.quotes[asset];
            let (seen, next) = (quotes.close.at(Time::Seen), quotes.close.at(Time::Next));
            let counts = g.and(quotes.status.moves(g), g.less(0.0, known(g, seen)));
            (
                g.flag(counts),
                g.select(
                    counts,
                    g.divide(quotes.dividend.map_or(next, |paid| g.add(next, paid)), seen),
                    0.0,
                ),
            )
        }),
    );
    let (count, all) =
        (morning.sum(assets.iter().map(|own| own.0)), morning.sum(assets.iter().map(|own| own.1)));
    g.select(g.less(0.0, count), g.divide(all, count), 1.0)
}

/// Of the states: a value for each of [`all`], and the worth above which the run is won. `morning` is
/// the account as the day finds it.
pub fn values(morning: &Account, market: &DayMarket, day: &WorthChange) -> (Vec<Id>, Id) {
    let (g, record) = (morning.g, &morning.game.record);
    let spent = income::Spent::new(morning, market, (day.withdrawn, day.flow), day.is_ruined);
    let returns = Returns::new(morning, market, day, spent.income);
    let Returns { is_empty, days, .. } = returns;
    let excess = returns.excess(returns.factor);
    let loss = g.min(excess, 0.0);
    let [total, squares, loss_squares] =
        [excess, g.multiply(excess, excess), g.multiply(loss, loss)].map(|term| sum(g, term));
    let growth =
        running(g, 1.0, Range::ANY, |growth| g.multiply(growth, g.max(returns.factor, 0.0)));
    let peak = running(g, 1.0, Range::ANY, |peak| g.max(peak, growth.next)).next;
    let trough = running(g, 1.0, Range::ANY, |least| g.min(least, g.divide(growth.next, peak)));
    let below =
        running(g, 0.0, COUNTS, |days| g.select(g.less(growth.next, peak), g.add(days, 1.0), 0.0))
            .next;
    let exposed = count(g, g.and(day.had_position, g.not(is_empty)));

    let years = match record.calendar.is_intraday {
        true => g.divide(days, record.bars_a_year),
        false => g.subtract(
            market.years(market.span),
            sum(g, g.select(is_empty, market.years_of_today(), 0.0)),
        ),
    };
    let root = |square| g.apply(Op::Sqrt, &[square]);
    let yearly = |of_a_bar| g.multiply(of_a_bar, record.bars_a_year.sqrt());
    let mean = g.divide(total, days);
    let spread = root(
        g.divide(g.max(g.subtract(squares, g.multiply(total, mean)), 0.0), g.subtract(days, 1.0)),
    );
    // The returns of cash differ from its rate only by the rounding of cents.
    let if_exposed = |figure| g.select(g.less(0.0, exposed), figure, f64::NAN);
    let yearly_growth = g.apply(Op::Pow, &[growth.value, g.divide(1.0, years)]);
    let (cagr, drawdown) = (
        g.select(g.less(0.0, days), g.subtract(yearly_growth, 1.0), f64::NAN),
        g.subtract(1.0, trough.value),
    );
    let share = |traded| {
        sum(g, g.select(g.less(0.0, traded), g.divide(traded, g.max(day.worth[0], 1.0)), 0.0))
    };
    let RoundTrips { count: trades, wins, won, lost } = morning.trips;
    let [beta, alpha] = returns.against(benchmark(morning, market), record.bars_a_year);
    let figures = vec![
        cagr,
        yearly(spread),
        if_exposed(yearly(g.divide(mean, spread))),
        if_exposed(yearly(g.divide(mean, root(g.divide(loss_squares, days))))),
        drawdown,
        trades,
        g.divide(wins, trades),
        g.divide(won, lost),
        g.divide(exposed, days),
        if_exposed(g.divide(cagr, drawdown)),
        g.divide(g.min(share(day.turnover.purchases), share(day.turnover.sales)), years),
        running(g, 0.0, COUNTS, |longest| g.max(longest, below)).value,
        if_exposed(beta),
        if_exposed(alpha),
        g.divide(spent.income, 100.0),
        g.divide(spent.lowest_income, 100.0),
        g.divide(g.round_ties_even(g.divide(day.worth[0], spent.price_level)), 100.0),
    ];
    (figures, spent.break_even)
}
