//! Scales that place exact numbers of any size between 0 and 1, and their ticks.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::base::money::{Fraction, to_f64, whole};
use crate::base::text;
use crate::output::numbers;
use crate::sim::stats::Unit;

/// As many steps as leave room for their labels on a phone.
const MOST_STEPS: i32 = 5;

/// Values this many times the usual one would flatten the rest on a linear scale.
const COMPOUNDING: i32 = 30;

#[derive(Clone)]
pub struct Axis {
    pub title: String,
    /// Places, with their labels.
    pub ticks: Vec<(f64, String)>,
    scale: Scale,
}

#[derive(Clone)]
enum Scale {
    Linear {
        low: Fraction,
        span: Fraction,
    },
    /// Powers of ten above `floor`, mirrored for debts, with 0 between them.
    Logarithmic {
        floor: f64,
        low: f64,
        high: f64,
    },
}

impl Axis {
    /// A linear axis over `values`, widened to round numbers. Without a `unit` they are plain.
    pub fn linear(title: &str, unit: Option<Unit>, values: &[&Fraction]) -> Self {
        let end = |end: Option<&&Fraction>| end.map_or(whole(0), |&value| value.clone());
        let (mut low, mut high) = (end(values.iter().min()), end(values.iter().max()));
        if (&high - &low) * whole(1000) <= high.abs() {
            let margin = if high.is_zero() { whole(1) } else { high.abs() / whole(100) };
            low -= if low.is_zero() { whole(0) } else { margin.clone() };
            high += if unit == Some(Unit::Rate) && high == whole(1) { whole(0) } else { margin };
        }
        // To overshoot a round number by a hair is not worth another step.
        high -= (&high - &low) / whole(200);
        let mut step = round_step(&((&high - &low) / whole(MOST_STEPS)));
        if unit == Some(Unit::Days) {
            step = step.ceil();
        }
        let (low, high) = ((low / &step).floor() * &step, (high / &step).ceil() * &step);
        let span = high - &low;
        let steps = (&span / &step).to_integer().to_i32().unwrap_or(1);
        let tick =
            |at| (f64::from(at) / f64::from(steps), short(&(&low + &step * whole(at)), unit));
        let ticks = (0..=steps).map(tick).collect();
        Self { title: title.to_owned(), ticks, scale: Scale::Linear { low, span } }
    }

    /// Logarithmic if some of `values` dwarf the `usual` one, and else linear.
    pub fn fitting(
        title: &str,
        unit: Option<Unit>,
        values: &[&Fraction],
        usual: &Fraction,
    ) -> Self {
        let ends = values.iter().min().into_iter().chain(values.iter().max());
        let bound = usual.abs() * whole(COMPOUNDING);
        if !usual.is_zero() && ends.into_iter().any(|end| end.abs() > bound) {
            Self::logarithmic(title, unit, values)
        } else {
            Self::linear(title, unit, values)
        }
    }

    fn logarithmic(title: &str, unit: Option<Unit>, values: &[&Fraction]) -> Self {
        let sizes = values.iter().filter(|value| !value.is_zero()).map(|value| log10(value));
        let (least, most) = sizes.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
        let (least, most) = ((least + 1e-3).floor(), (most - 1e-3).ceil());
        if most - least < 2.0 {
            return Self::linear(title, unit, values);
        }
        let stride =
            to_f64(&round_step(&(whole((most - least) as i32) / whole(MOST_STEPS))).ceil());
        let floor = least - (stride * 0.8).max(1.0);
        let heights = values.iter().map(|value| height(value, floor));
        let (low, high) = heights.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
        let low = if low > 0.0 { least - floor } else { low };
        let high = high.max(low + 1.0);
        let scale = Scale::Logarithmic { floor, low, high };
        let mut axis = Self { title: format!("{title} (log scale)"), ticks: Vec::new(), scale };
        let powers = (least as i32..=most as i32).filter(|power| power % stride as i32 == 0);
        let powers: Vec<Fraction> = powers.map(|power| whole(10).pow(power)).collect();
        for value in [whole(0)].into_iter().chain(powers.clone()).chain(powers.iter().map(|p| -p)) {
            let place = (height(&value, floor) - low) / (high - low);
            let has_room = axis.ticks.iter().all(|(taken, _)| (taken - place).abs() > 0.115);
            if has_room && (-0.001..=1.001).contains(&place) {
                axis.ticks.push((place, short(&value, unit)));
            }
        }
        axis
    }

    /// Places from 0 to 1 with the given ticks.
    pub fn of_ticks(title: &str, ticks: Vec<(f64, String)>) -> Self {
        Self { title: title.into(), ticks, scale: Scale::Linear { low: whole(0), span: whole(1) } }
    }

    /// Two or more rows of ISO `dates`, evenly spaced, with a tick where a year begins; or a month,
    /// a day or an hour, if those are too few.
    pub fn dates(dates: &[String]) -> Self {
        let beginnings = |length: usize| {
            let part = |at: usize| dates[at].get(..length).unwrap_or_default();
            let new = (1..dates.len()).filter(|&at| part(at) != part(at - 1));
            let hour = if length > 10 { ":00" } else { "" };
            Vec::from_iter(new.map(|at| (at, format!("{}{hour}", part(at)))))
        };
        let enough = [4, 7, 10, 13].into_iter().map(beginnings).find(|ticks| ticks.len() >= 3);
        let mut ticks = enough.unwrap_or_else(|| beginnings(10));
        if ticks.is_empty() {
            let step = round_step(&(whole(dates.len()) / whole(MOST_STEPS))).ceil();
            let days = (0..dates.len()).step_by(to_f64(&step) as usize);
            let name = |day: usize| dates[day].get(11..16).unwrap_or(&dates[day]).to_owned();
            ticks = days.map(|day| (day, name(day))).collect();
        }
        let stride = ticks.len().div_ceil(8);
        let place = |(at, name)| (at as f64 / (dates.len() - 1) as f64, name);
        Self::of_ticks("", ticks.into_iter().step_by(stride).map(place).collect())
    }

    /// The length of a linear one, in its own unit.
    pub fn span(&self) -> Option<&Fraction> {
        match &self.scale {
            Scale::Linear { span, .. } => Some(span),
            Scale::Logarithmic { .. } => None,
        }
    }

    /// An axis that shows nothing.
    pub fn blank() -> Self {
        Self::of_ticks("", Vec::new())
    }

    pub fn place(&self, value: &Fraction) -> f64 {
        let place = match &self.scale {
            Scale::Linear { low, span } => to_f64(&((value - low) / span)),
            Scale::Logarithmic { floor, low, high } => (height(value, *floor) - low) / (high - low),
        };
        place.clamp(0.0, 1.0)
    }
}

/// Of the size of `value`, which is not 0.
fn log10(value: &Fraction) -> f64 {
    let of = |integer: &BigInt| {
        let shift = integer.bits().saturating_sub(64);
        let leading = (integer.magnitude() >> shift).to_f64().unwrap_or(1.0);
        libm::log10(leading) + shift as f64 * std::f64::consts::LOG10_2
    };
    of(value.numer()) - of(value.denom())
}

fn height(value: &Fraction, floor: f64) -> f64 {
    let size = if value.is_zero() { 0.0 } else { (log10(value) - floor).max(0.0) };
    if value.is_negative() { -size } else { size }
}

/// The first of 1, 2 and 5 times a power of ten that is no less than `least`.
fn round_step(least: &Fraction) -> Fraction {
    let power = whole(10).pow(log10(least).floor() as i32);
    let mut steps = [1, 2, 5, 10].into_iter().map(|factor| &power * whole(factor));
    steps.find(|step| step >= least).unwrap_or_else(|| &power * whole(20))
}

/// A round number in few characters: `$2.5M`.
fn short(value: &Fraction, unit: Option<Unit>) -> String {
    let size = value.abs() * whole(if unit == Some(Unit::Rate) { 100 } else { 1 });
    let digits = if size < whole(10_000) {
        text::grouped(numbers::decimal(&size, 0, 10))
    } else {
        numbers::abbreviated(&size.to_integer(), 5)
    };
    let sign = if value.is_negative() { "-" } else { "" };
    match unit {
        Some(Unit::Money) if size < whole(10_000) && (&size * whole(10)).is_integer() => {
            format!("{sign}${digits}{}", if size.is_integer() { "" } else { "0" })
        }
        Some(Unit::Money) => format!("{sign}${digits}"),
        Some(Unit::Rate) => format!("{sign}{digits}%"),
        _ => format!("{sign}{digits}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::money::parse_number;

    fn money_axis(values: &[&str], usual: i32) -> Axis {
        let values: Vec<Fraction> = values.iter().map(|v| parse_number(v).unwrap()).collect();
        Axis::fitting("worth", Some(Unit::Money), &values.iter().collect::<Vec<_>>(), &whole(usual))
    }

    fn labels(axis: &Axis) -> String {
        axis.ticks.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_linear_axis_ends_on_round_numbers() {
        let axis = money_axis(&["3", "1980"], 1000);
        assert_eq!(labels(&axis), "$0 $500 $1,000 $1,500 $2,000");
        assert_eq!(axis.place(&whole(500)), 0.25);
    }

    #[test]
    fn a_logarithmic_axis_has_room_for_debts_nothing_and_the_astronomical() {
        let axis = money_axis(&["-1e300", "0", "1", "1e1000"], 1);
        assert_eq!(labels(&axis), "$0 $1e200 $1e400 $1e600 $1e800 $1e1000 -$1e200");
        let places = ["-1e300", "0", "1e400", "1e500", "1e600", "1e1000"]
            .map(|typed| axis.place(&parse_number(typed).unwrap()));
        assert!(places.is_sorted_by(|a, b| a < b), "{places:?}");
        assert!((places[2] + places[4] - 2.0 * places[3]).abs() < 1e-9);
    }
}
