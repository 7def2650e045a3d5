//! [`Notation`]: a figure in the user's money and time.

use super::numbers;
use crate::base::money::{Currency, Fraction};
use crate::base::text;
use crate::sim::game::Clock;
use crate::sim::stats::{Context, Estimate, Figure, Measure, Row, Unit, exactly};

#[derive(Clone, Copy)]
pub struct Notation {
    pub currency: Currency,
    pub clock: Clock,
    /// Whether rates deserve more digits than a sample's do.
    pub is_exact: bool,
}

impl Notation {
    pub fn of(context: &Context) -> Self {
        Self { currency: context.currency, clock: context.clock, is_exact: context.is_exact }
    }

    /// What tables and axes count time in: `days`, `rolls`, `years`.
    pub fn time(self) -> String {
        text::plural(self.clock.scale().0)
    }

    /// The name of `figure` in a sentence.
    pub fn title(self, figure: Figure) -> String {
        self.title_for(figure, 0)
    }

    /// The same in one about so many `runs`.
    pub fn title_for(self, figure: Figure, runs: u64) -> String {
        let title = figure.title_for(runs);
        if figure.is_own() { title.to_owned() } else { title.replace("days", &self.time()) }
    }

    /// `value` as it is shown, which differs where days are counted in years.
    pub fn scaled(self, value: &Fraction, unit: Unit) -> Fraction {
        if unit == Unit::Days { value / exactly(self.clock.scale().1) } else { value.clone() }
    }

    pub fn scaled_estimate(self, Estimate { value, interval }: Estimate, unit: Unit) -> Estimate {
        let scaled = |value: Fraction| self.scaled(&value, unit);
        Estimate { value: scaled(value), interval: interval.map(|ends| ends.map(scaled)) }
    }

    /// A `value` of `figure`, rounded for reading.
    pub fn value(self, figure: Figure, value: &Fraction) -> String {
        match figure.unit() {
            Unit::Rate => self.points(value) + "%",
            unit => numbers::figure(&self.scaled(value, unit), unit, self.currency),
        }
    }

    /// A `rate` times 100.
    pub fn points(self, rate: &Fraction) -> String {
        if self.is_exact { numbers::exact_points(rate) } else { numbers::points(rate) }
    }

    /// `48.6% (47.6% to 49.6%)`.
    pub fn with_interval(self, figure: Figure, row: &Row) -> String {
        let shown = |value| self.value(figure, value);
        match row.get(figure) {
            None if figure == Figure::SuccessRate => "none, for nothing is withdrawn".to_owned(),
            None if figure.is_own() => "none, for no run has one".to_owned(),
            None => "none, for it won no run".to_owned(),
            Some(Measure { value, is_trusted: false, .. }) => {
                format!("{} (too few runs decide it)", shown(value))
            }
            Some(measure) => match measure.interval() {
                Some([low, high]) if low != high => {
                    format!("{} ({} to {})", shown(&measure.value), shown(low), shown(high))
                }
                _ => shown(&measure.value),
            },
        }
    }

    /// Some `dollars` that were worked out in floating point.
    pub fn money(self, dollars: f64) -> String {
        numbers::money(&exactly(dollars), self.currency)
    }
}
