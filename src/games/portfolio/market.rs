//! The bars that a run meets, as values of a graph.
//!
//! A day has two bars: the one that the strategy has seen, and the next, on which the day ends.
//! Where the rows stand in place, both are looked up by the day, so that they and their windows are
//! worked out once for all runs. Resampled and synthetic bars are returns on a level of the run's own.

use super::Portfolio;
use super::asset::{Asset, AssetPrices, MOST_PRICE};
use super::calendar::Tables;
use super::columns::{BarValues, Motion};
use crate::base::luck::Key;
use crate::games::rows;
use crate::games::running::running;
use crate::sim::game::{Distribution, Draw, Given, Rows};
use crate::sim::kernel::{Builder, Id, Input, Range, State, Table};

const SIZES: Range = Range { has_negative_zero: false, ..Range::between(0.0, 1e100) };

/// Which of a day's two bars.
#[derive(Clone, Copy)]
pub enum Time {
    Seen,
    Next,
}

/// A value at each [`Time`].
#[derive(Clone, Copy)]
pub struct BarPair([Id; 2]);

impl BarPair {
    pub fn at(self, time: Time) -> Id {
        self.0[time as usize]
    }

    fn of(value: impl Fn(Time) -> Id) -> Self {
        Self([Time::Seen, Time::Next].map(value))
    }
}

/// An asset's values. What its file lacks is made of what it has.
pub struct Quotes {
    pub close: BarPair,
    pub open: BarPair,
    pub high: BarPair,
    pub low: BarPair,
    /// The close before the one that was seen.
    pub earlier: Id,
    /// Of the states: the close on which the last day ended.
    pub last: Id,
    /// What the next bar pays on each unit, if the asset has dividends.
    pub dividend: Option<Id>,
    /// One for each of the asset's columns.
    pub columns: Vec<BarPair>,
    /// What moves its price, if that is not recorded.
    pub draw: Option<Draw>,
}

pub struct BarDate {
    pub year: Id,
    /// Counted from year 0.
    pub months: Id,
    /// From 1 for Monday.
    pub weekday: Id,
}

pub struct DayMarket<'a> {
    g: &'a Builder,
    rows: Rows,
    calendar: Tables,
    /// Whether a column whose motion nobody has given stays with its date. If not, it is NaN.
    fixes_unknown: bool,
    /// The number of the bar in the calendar.
    pub bar: BarPair,
    /// Of the states: the first bar, and the one on which the last day ended.
    pub span: [Id; 2],
    pub quotes: Vec<Quotes>,
}

/// `price`, which is a number on every day that is played.
pub fn known(g: &Builder, price: Id) -> Id {
    g.assume(price, 0.0, SIZES.high)
}

impl<'a> DayMarket<'a> {
    pub fn new(g: &'a Builder, game: &Portfolio) -> Self {
        let (rows, day_limit) = (game.rows, g.day_limit());
        let (opening, seen) = (rows::opening(g, rows), rows::in_place(g, rows));
        let mut market = Self {
            g,
            rows,
            calendar: game.record.calendar.tables(rows.first as usize + day_limit as usize + 1),
            fixes_unknown: !rows.order.resamples() || game.is_as_written || rows.tests_timing,
            bar: BarPair([seen, g.add(seen, 1.0)]),
            span: [opening, g.add(opening, Given::Days.value(g))],
            quotes: Vec::new(),
        };
        market.quotes = game.record.assets.iter().map(|asset| market.quotes_of(asset)).collect();
        market
    }

    /// The years from one bar to another.
    pub fn years(&self, [from, to]: [Id; 2]) -> Id {
        let at = |bar| self.g.lookup(&self.calendar.years, bar);
        self.g.subtract(at(to), at(from))
    }

    /// The years from the bar that was seen to the next.
    pub fn years_of_today(&self) -> Id {
        self.years(self.bar.0)
    }

    /// What a yearly `rate` comes to from the bar that was seen to the next.
    pub fn interest(&self, rate: f64) -> Id {
        let g = self.g;
        if rate == 0.0 {
            return g.constant(0.0);
        }
        let exponent = g.multiply(self.years_of_today(), libm::log1p(rate));
        g.subtract(g.apply(crate::sim::kernel::Op::Exp, &[exponent]), 1.0)
    }

    pub fn date(&self, bar: Id) -> BarDate {
        let (g, packed) = (self.g, self.g.lookup(&self.calendar.days, bar));
        let months = g.floor(g.divide(packed, 8.0));
        BarDate { year: g.floor(g.divide(months, 12.0)), months, weekday: g.remainder(packed, 8.0) }
    }

    fn quotes_of(&self, asset: &Asset) -> Quotes {
        let g = self.g;
        let (close, parts) = match &asset.prices {
            AssetPrices::Recorded { close, open, high, low } => (close, [open, high, low]),
            &AssetPrices::Lognormal { first, drift, volatility } => {
                let growth = Distribution::Growth { drift, volatility, most: SIZES.high };
                // Each asset has luck of its own, so adding one changes no other.
                let name = asset.name.clone();
                let factor = growth.drawn(g, move |seed| Key::of_event(seed, &name));
                let factor = factor.expect("growth is drawn").float;
                let State { value: last, next, .. } = self.level(first, factor);
                let opening = g.select(g.equal(g.day(), 0.0), first, f64::NAN);
                let close =
                    self.after_warm_up(BarPair([g.constant(f64::NAN), opening]), [last, next]);
                let (earlier, columns) = (g.kept(f64::NAN, last), Vec::new());
                return Quotes {
                    close,
                    open: close,
                    high: close,
                    low: close,
                    earlier,
                    last,
                    dividend: None,
                    columns,
                    draw: Some(Draw::of_last_input(g, &asset.name, growth)),
                };
            }
        };
        let before = g.lookup(&close.values, g.subtract(self.bar.at(Time::Seen), 1.0));
        let (closes, level) = self.index(&close.values);
        let part = |column: &BarValues| {
            let in_place = self.in_place(&column.values);
            let Some((level, ratio)) = level.zip(self.ratio(&column.values, &close.values)) else {
                return in_place;
            };
            let next = g.min(g.multiply(level, ratio), MOST_PRICE);
            self.after_warm_up(in_place, [g.kept(self.opening(&column.values), next), next])
        };
        let [open, high, low] = parts.map(|column| column.as_ref().map(part));
        let open = open.unwrap_or(closes);
        let body = |end: fn(&Builder, Id, Id) -> Id| {
            BarPair::of(|time| end(g, open.at(time), closes.at(time)))
        };
        let dividend = |dividends: &Table| match level.zip(self.ratio(dividends, &close.values)) {
            Some((level, ratio)) => g.min(g.multiply(level, ratio), MOST_PRICE),
            None => known(g, g.lookup(dividends, self.bar.at(Time::Next))),
        };
        Quotes {
            close: closes,
            open,
            high: high.unwrap_or_else(|| body(|g, a, b| g.max(a, b))),
            low: low.unwrap_or_else(|| body(|g, a, b| g.min(a, b))),
            earlier: level.map_or(before, |level| {
                g.select(g.at_most(g.day(), 1.0), before, g.kept(0.0, level))
            }),
            last: level.unwrap_or_else(|| g.lookup(&close.values, self.span[1])),
            dividend: asset.dividends.as_ref().map(dividend),
            columns: asset.columns.iter().map(|column| self.column(column)).collect(),
            draw: None,
        }
    }

    fn column(&self, BarValues { values, motion, .. }: &BarValues) -> BarPair {
        match motion {
            Motion::Index => self.index(values).0,
            Motion::Value => self.value(values),
            Motion::Unknown(_) if !self.fixes_unknown => BarPair::of(|_| self.g.constant(f64::NAN)),
            Motion::Fixed | Motion::Unknown(_) => self.in_place(values),
        }
    }

    /// A column whose values go with their bars where the rows are resampled.
    fn value(&self, values: &Table) -> BarPair {
        let numbers = values.numbers.clone();
        let name = format!("{:p} at the end", numbers.as_ptr());
        let at_the_end = move |row: usize| numbers[row + 1];
        let Some(source) = rows::resampled_values(self.rows, (&name, values.range), at_the_end)
        else {
            return self.in_place(values);
        };
        let next = self.g.input(&Input::Wide(source));
        self.after_warm_up(self.in_place(values), [self.g.kept(self.opening(values), next), next])
    }

    fn in_place(&self, values: &Table) -> BarPair {
        BarPair::of(|time| self.g.lookup(values, self.bar.at(time)))
    }

    fn opening(&self, values: &Table) -> f64 {
        values.numbers[self.rows.first as usize]
    }

    /// A column that moves by its returns where the rows are resampled, and then its level too.
    fn index(&self, values: &Table) -> (BarPair, Option<Id>) {
        let Some(ratio) = self.ratio(values, values) else { return (self.in_place(values), None) };
        let State { value: level, next, .. } = self.level(self.opening(values), ratio);
        (self.after_warm_up(self.in_place(values), [level, next]), Some(level))
    }

    /// A state that each day multiplies by `factor`.
    fn level(&self, first: f64, factor: Id) -> State {
        let g = self.g;
        running(g, first, SIZES, |level| g.min(g.multiply(level, factor), MOST_PRICE.max(first)))
    }

    /// `values` at the end of today's resampled row, over `bases` at its start.
    fn ratio(&self, values: &Table, bases: &Table) -> Option<Id> {
        let (values, bases) = (values.numbers.clone(), bases.numbers.clone());
        let name = format!("{:p} over {:p}", values.as_ptr(), bases.as_ptr());
        let ratio = move |row: usize| match bases[row] > 0.0 {
            true => (values[row + 1] / bases[row]).min(SIZES.high),
            false => 1.0,
        };
        let source = rows::resampled_values(self.rows, (&name, SIZES), ratio)?;
        Some(self.g.input(&Input::Wide(source)))
    }

    /// States stand still in a warm-up, so windows fill with what came `before` the first bar.
    fn after_warm_up(&self, before: BarPair, own: [Id; 2]) -> BarPair {
        let has_begun = self.g.at_most(1.0, self.g.day());
        BarPair::of(|time| self.g.select(has_begun, own[time as usize], before.at(time)))
    }
}
