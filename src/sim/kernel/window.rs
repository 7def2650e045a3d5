//! Functions of the past, each at a constant cost a day whatever its length.

use super::range::Range;
use super::sliding::{Highest, Lowest, PastRows, Spread, Sum, slide, split};
use crate::base::lanes::{Cpu, min, pick};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduce {
    Lag,
    /// The last value before today that was a number.
    Previous,
    Sum,
    /// A day that is NaN leaves it as it was.
    Ema,
    /// Wilder's average: the mean of the first days, which each later day moves by one part in `days`.
    /// A day that is NaN leaves it as it was.
    Wilder,
    /// The first value that was a number.
    First,
    Stdev,
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub reduce: Reduce,
    /// 1 or more.
    pub days: u32,
    /// Whether its first day is day 0, in place of the first day of the graph's warm-up.
    pub starts_on_day_zero: bool,
}

impl Window {
    pub const fn new(reduce: Reduce, days: u32) -> Self {
        Self { reduce, days, starts_on_day_zero: false }
    }

    /// The first day that it takes in, in a graph with so many days of `warm_up`.
    pub(super) fn first_day(self, warm_up: u32) -> i64 {
        if self.starts_on_day_zero { 0 } else { 1 - i64::from(warm_up) }
    }

    /// The days that it has taken in before `day`, which are fewer than 0 until it has started.
    pub(super) fn age(self, day: i64, warm_up: u32) -> i64 {
        day - self.first_day(warm_up)
    }

    /// The numbers that it keeps for each lane. They start as NaN.
    pub fn rows(self) -> usize {
        let days = self.days as usize;
        match self.reduce {
            Reduce::Ema | Reduce::First | Reduce::Previous => 1,
            Reduce::Wilder => 2,
            Reduce::Lag => days,
            Reduce::Sum | Reduce::Highest | Reduce::Lowest => days + 1,
            Reduce::Stdev => 2 * (days + 1),
        }
    }

    /// The first day on which it can be a number.
    pub(super) fn days_to_fill(self) -> u32 {
        match self.reduce {
            Reduce::Ema => 1,
            Reduce::Previous => 2,
            Reduce::Lag => self.days + 1,
            _ => self.days,
        }
    }

    pub(super) fn range(self, input: Range) -> Range {
        match self.reduce {
            Reduce::Lag | Reduce::Previous | Reduce::First | Reduce::Highest | Reduce::Lowest => {
                input.or_nan()
            }
            Reduce::Sum => Range {
                low: if input.low >= 0.0 { 0.0 } else { f64::NEG_INFINITY },
                high: f64::INFINITY,
                ..input.or_nan()
            },
            Reduce::Ema | Reduce::Wilder | Reduce::Stdev => Range::ANY,
        }
    }

    /// Takes in the values of `today`, at this [`Self::age`], and writes the results to `out`.
    /// `state` is [`Self::rows`] rows, each at least as long as `today`, that start `stride` apart.
    #[inline(always)]
    pub fn advance(
        self,
        cpu: Cpu,
        age: i64,
        today: &[f64],
        (state, stride): (&mut [f64], usize),
        out: &mut [f64],
    ) {
        let Ok(age) = u32::try_from(age) else { return out.fill(f64::NAN) };
        let rows = PastRows { state: &mut state[..self.rows() * stride], stride };
        self.take_in(cpu, (age % self.days) as usize, today, rows, out);
    }

    /// The same for a window that has started, and whose age is `slot` past a multiple of its days.
    #[inline(always)]
    fn take_in(self, cpu: Cpu, slot: usize, today: &[f64], rows: PastRows, out: &mut [f64]) {
        let (days, stride) = (f64::from(self.days), rows.stride);
        match self.reduce {
            Reduce::Lag => {
                for ((past, &new), out) in
                    rows.state[slot * stride..].iter_mut().zip(today).zip(out)
                {
                    *out = std::mem::replace(past, new);
                }
            }
            Reduce::Previous => {
                for ((last, &new), out) in rows.state.iter_mut().zip(today).zip(out) {
                    *out = std::mem::replace(last, pick(new.is_nan(), cpu.kept(*last), new));
                }
            }
            Reduce::Ema => {
                let weight = 2.0 / (days + 1.0);
                for ((mean, &new), out) in rows.state.iter_mut().zip(today).zip(out) {
                    let moved = pick(mean.is_nan(), new, *mean + weight * (new - *mean));
                    *mean = pick(new.is_nan(), *mean, moved);
                    *out = *mean;
                }
            }
            Reduce::Wilder => {
                let ([means, counts], _) = split::<2>(rows.state, stride, today.len());
                for (((mean, count), &new), out) in means.iter_mut().zip(counts).zip(today).zip(out)
                {
                    let counted = pick(mean.is_nan(), 1.0, min(*count + 1.0, days));
                    let moved = pick(mean.is_nan(), new, *mean + (new - *mean) / counted);
                    *count = pick(new.is_nan(), *count, counted);
                    *mean = pick(new.is_nan(), *mean, moved);
                    *out = pick(*count < days, f64::NAN, *mean);
                }
            }
            Reduce::First => {
                for ((first, &new), out) in rows.state.iter_mut().zip(today).zip(out) {
                    *first = pick(first.is_nan(), new, *first);
                    *out = *first;
                }
            }
            Reduce::Sum => slide(cpu, Sum, slot, today, rows, out),
            Reduce::Highest => slide(cpu, Highest, slot, today, rows, out),
            Reduce::Lowest => slide(cpu, Lowest, slot, today, rows, out),
            Reduce::Stdev => slide(cpu, Spread { days }, slot, today, rows, out),
        }
    }

    /// The same for one lane, whose `values` are those of days in a row from the `first_age` on.
    #[inline(never)]
    pub fn advance_days(self, first_age: i64, values: &[f64], state: &mut [f64], out: &mut [f64]) {
        let early = (-first_age).clamp(0, values.len() as i64) as usize;
        out[..early].fill(f64::NAN);
        let (values, out) = (&values[early..], &mut out[early..values.len()]);
        let (state, days) = (&mut state[..self.rows()], self.days as usize);
        let mut slot = first_age.max(0) as usize % days;
        // Each arm names its reduction again, so that its loop is compiled for that one alone.
        macro_rules! a_loop_each {
            ($($name:ident),+) => {
                match self.reduce {
                    $(Reduce::$name => for (&today, out) in values.iter().zip(out) {
                        let (window, rows) = (Self { reduce: Reduce::$name, ..self }, PastRows { state, stride: 1 });
                        window.take_in(Cpu::PORTABLE, slot, &[today], rows, std::slice::from_mut(out));
                        slot = if slot + 1 == days { 0 } else { slot + 1 };
                    },)+
                }
            };
        }
        a_loop_each!(Lag, Previous, Sum, Ema, Wilder, First, Stdev, Highest, Lowest);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn obvious(reduce: Reduce, days: usize, past: &[f64]) -> f64 {
        let Some(window) = past.len().checked_sub(days).map(|from| &past[from..]) else {
            return f64::NAN;
        };
        let mean = window.iter().sum::<f64>() / days as f64;
        match reduce {
            Reduce::Lag => past.iter().rev().nth(days).copied().unwrap_or(f64::NAN),
            _ if mean.is_nan() => f64::NAN,
            Reduce::Sum => window.iter().sum(),
            Reduce::Highest => window.iter().copied().fold(f64::MIN, f64::max),
            Reduce::Lowest => window.iter().copied().fold(f64::MAX, f64::min),
            _ => (window.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / (days - 1) as f64)
                .sqrt(),
        }
    }

    fn results(window: Window, values: &[f64]) -> Vec<f64> {
        let (mut state, mut out) = (vec![f64::NAN; 3 * window.rows()], [0.0; 2]);
        let advance = |(&value, age)| {
            window.advance(Cpu::PORTABLE, age, &[0.0, value], (&mut state, 3), &mut out);
            out[1]
        };
        values.iter().zip(0..).map(advance).collect()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]
        #[test]
        fn windows_agree_with_looking_back(
            days in 1..8u32,
            values in prop::collection::vec(prop_oneof![20 => -99.0..99.0, 1 => Just(f64::NAN)], 40),
        ) {
            for reduce in [Reduce::Lag, Reduce::Sum, Reduce::Highest, Reduce::Lowest, Reduce::Stdev] {
                for (day, got) in results(Window::new(reduce, days), &values).into_iter().enumerate() {
                    let want = obvious(reduce, days as usize, &values[..=day]);
                    prop_assert!(got.is_nan() && want.is_nan() || (got - want).abs() < 1e-9, "{reduce:?} {day}");
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]
        #[test]
        fn days_in_a_row_give_what_single_days_do(
            days in 1..8u32,
            first_age in -12..=0i64,
            at_once in 1..20usize,
            values in prop::collection::vec(prop_oneof![20 => -99.0..99.0, 1 => Just(f64::NAN)], 40),
        ) {
            use Reduce::*;
            for reduce in [Lag, Previous, Sum, Ema, Wilder, First, Stdev, Highest, Lowest] {
                let (window, early) = (Window::new(reduce, days), -first_age as usize);
                let (mut state, mut got) = (vec![f64::NAN; window.rows()], vec![0.0; values.len()]);
                let ages = (first_age..).step_by(at_once);
                for ((values, out), age) in values.chunks(at_once).zip(got.chunks_mut(at_once)).zip(ages) {
                    window.advance_days(age, values, &mut state, out);
                }
                let want = [vec![f64::NAN; early], results(window, &values[early..])].concat();
                prop_assert_eq!(format!("{got:?}"), format!("{want:?}"), "{:?}", reduce);
            }
        }
    }

    #[test]
    fn an_ema_starts_at_its_first_number_and_carries_on_over_a_gap() {
        let values = [f64::NAN, 8.0, 4.0, f64::NAN, 10.0];
        let ema = results(Window::new(Reduce::Ema, 3), &values);
        assert_eq!(ema[1..], [8.0, 6.0, 6.0, 8.0]);
    }

    #[test]
    fn wilders_average_starts_as_a_plain_one_and_carries_on_over_a_gap() {
        let values = [f64::NAN, 2.0, f64::NAN, 4.0, 9.0, f64::NAN, 11.0];
        let average = results(Window::new(Reduce::Wilder, 3), &values);
        assert!(average[..4].iter().all(|mean| mean.is_nan()));
        assert_eq!(average[4..], [5.0, 5.0, 7.0]);
    }

    #[test]
    fn a_constant_has_no_spread() {
        assert_eq!(results(Window::new(Reduce::Stdev, 3), &[0.1; 7])[2..], [0.0; 5]);
    }
}
