//! Functions of the past, each at a constant cost a day whatever its length.

use super::op::{highest, lowest};
use crate::base::lanes::{Column, Cpu, Divisor, LANES, pick};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduce {
    Lag,
    Sum,
    /// The sum of whole cents over a divisor.
    Mean(Divisor),
    Ema,
    Stdev,
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub reduce: Reduce,
    pub days: u32,
}

impl Window {
    /// The columns of state that it keeps. They start as NaN.
    pub fn columns(self) -> usize {
        let days = self.days as usize;
        match self.reduce {
            Reduce::Ema => 1,
            Reduce::Lag => days,
            Reduce::Sum | Reduce::Mean(_) | Reduce::Highest | Reduce::Lowest => days + 1,
            Reduce::Stdev => 2 * (days + 1),
        }
    }

    /// Takes in the values of `day` and writes the window's result to `out`.
    #[inline(always)]
    pub fn advance(
        &self,
        cpu: Cpu,
        day: u32,
        today: &Column,
        state: &mut [Column],
        out: &mut Column,
    ) {
        let slot = ((day - 1) % self.days) as usize;
        let days = f64::from(self.days);
        match self.reduce {
            Reduce::Lag => {
                let past = &mut state[slot];
                for lane in 0..LANES {
                    out[lane] = std::mem::replace(&mut past[lane], today[lane]);
                }
            }
            Reduce::Ema => {
                let (mean, weight) = (&mut state[0], 2.0 / (days + 1.0));
                for lane in 0..LANES {
                    let (old, new) = (mean[lane], today[lane]);
                    mean[lane] = pick(old.is_nan(), new, old + weight * (new - old));
                    out[lane] = mean[lane];
                }
            }
            Reduce::Sum => slide(cpu, Sum, slot, today, state, out),
            Reduce::Mean(divisor) => slide(cpu, Mean(cpu, divisor), slot, today, state, out),
            Reduce::Highest => slide(cpu, Highest, slot, today, state, out),
            Reduce::Lowest => slide(cpu, Lowest, slot, today, state, out),
            Reduce::Stdev => slide(cpu, Spread { days }, slot, today, state, out),
        }
    }
}

/// A summary of some days in `N` numbers. The first is the value itself for a single day.
trait Aggregate<const N: usize>: Copy {
    /// The summary of `days[0]` older days followed by `days[1]` newer ones.
    fn join(self, older: [f64; N], newer: [f64; N], days: [f64; 2]) -> [f64; N];

    #[inline(always)]
    fn result(self, summary: [f64; N]) -> f64 {
        summary[0]
    }
}

macro_rules! summary_of_one_number {
    ($name:ident, $join:expr) => {
        #[derive(Clone, Copy)]
        struct $name;

        impl Aggregate<1> for $name {
            #[inline(always)]
            fn join(self, [older]: [f64; 1], [newer]: [f64; 1], _: [f64; 2]) -> [f64; 1] {
                [$join(older, newer)]
            }
        }
    };
}

summary_of_one_number!(Sum, std::ops::Add::add);
summary_of_one_number!(Highest, highest);
summary_of_one_number!(Lowest, lowest);

#[derive(Clone, Copy)]
struct Mean(Cpu, Divisor);

impl Aggregate<1> for Mean {
    #[inline(always)]
    fn join(self, older: [f64; 1], newer: [f64; 1], days: [f64; 2]) -> [f64; 1] {
        Sum.join(older, newer, days)
    }

    #[inline(always)]
    fn result(self, [sum]: [f64; 1]) -> f64 {
        self.0.divide(sum, self.1)
    }
}

/// The mean and the sum of squared deviations, joined by Chan's formula.
#[derive(Clone, Copy)]
struct Spread {
    days: f64,
}

impl Aggregate<2> for Spread {
    #[inline(always)]
    fn join(self, older: [f64; 2], newer: [f64; 2], [m, n]: [f64; 2]) -> [f64; 2] {
        let gap = newer[0] - older[0];
        [older[0] + gap * (n / (m + n)), older[1] + newer[1] + gap * gap * (m * n / (m + n))]
    }

    #[inline(always)]
    fn result(self, summary: [f64; 2]) -> f64 {
        (summary[1] / (self.days - 1.0)).sqrt()
    }
}

/// Van Herk's method. Time is cut into stretches of the window's length; a window is the end of
/// the last stretch joined to the start of this one. Nothing is ever subtracted, so no error
/// builds up and a NaN leaves with its day.
///
/// `state` is the summary of this stretch so far, then a slot a day: this stretch's values up to
/// `slot`, and after it the summaries of the last stretch from that day to its end.
#[inline(always)]
fn slide<const N: usize>(
    cpu: Cpu,
    summary: impl Aggregate<N>,
    slot: usize,
    today: &Column,
    state: &mut [Column],
    out: &mut Column,
) {
    let Some((start, slots)) = state.as_chunks_mut::<N>().0.split_first_mut() else { return };
    let days = slots.len();
    let ([.., current], later) = slots.split_at_mut(slot + 1) else { return };
    let (so_far, to_come) = (slot as f64, later.len() as f64);
    // Each case gets a loop without a branch. On a stretch's last day, the window is the stretch.
    let is_last = later.is_empty();
    macro_rules! take_in {
        ($is_first:expr, $end:expr) => {
            for lane in 0..LANES {
                let mut value = [0.0; N];
                value[0] = today[lane];
                let grown = match $is_first {
                    true => value,
                    false => summary.join(get(start, lane), value, [so_far, 1.0]),
                };
                let all = match $end {
                    Some(end) => summary.join(get(end, lane), grown, [to_come, so_far + 1.0]),
                    None => grown,
                };
                put(current, lane, value);
                put(start, lane, grown);
                out[lane] = summary.result(all);
            }
        };
    }
    match (slot, later.first()) {
        (0, Some(end)) => take_in!(true, Some(end)),
        (0, None) => take_in!(true, None),
        (_, Some(end)) => take_in!(false, Some(end)),
        (_, None) => take_in!(false, None),
    }
    if is_last {
        for day in (1..days.saturating_sub(1)).rev() {
            let [this, next, ..] = &mut slots[day..] else { return };
            let counts = [1.0, (days - day - 1) as f64];
            for lane in 0..LANES {
                let mut own = get(this, lane);
                own[0] = cpu.kept(own[0]);
                put(this, lane, summary.join(own, get(next, lane), counts));
            }
        }
    }
}

#[inline(always)]
fn get<const N: usize>(columns: &[Column; N], lane: usize) -> [f64; N] {
    let mut values = [0.0; N];
    for index in 0..N {
        values[index] = columns[index][lane];
    }
    values
}

#[inline(always)]
fn put<const N: usize>(columns: &mut [Column; N], lane: usize, values: [f64; N]) {
    for index in 0..N {
        columns[index][lane] = values[index];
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
        let (mut state, mut out) =
            (vec![Column::filled(f64::NAN); window.columns()], Column::default());
        let advance = |(&value, day)| {
            window.advance(Cpu::PORTABLE, day, &Column::filled(value), &mut state, &mut out);
            out[7]
        };
        values.iter().zip(1..).map(advance).collect()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]
        #[test]
        fn windows_agree_with_looking_back(
            days in 1..8u32,
            values in prop::collection::vec(prop_oneof![20 => -99.0..99.0, 1 => Just(f64::NAN)], 40),
        ) {
            for reduce in [Reduce::Lag, Reduce::Sum, Reduce::Highest, Reduce::Lowest, Reduce::Stdev] {
                for (day, got) in results(Window { reduce, days }, &values).into_iter().enumerate() {
                    let want = obvious(reduce, days as usize, &values[..=day]);
                    prop_assert!(got.is_nan() && want.is_nan() || (got - want).abs() < 1e-9, "{reduce:?} {day}");
                }
            }
        }
    }

    #[test]
    fn an_ema_starts_at_its_first_number() {
        let ema = results(Window { reduce: Reduce::Ema, days: 3 }, &[f64::NAN, 8.0, 4.0, 10.0]);
        assert_eq!(ema[1..], [8.0, 6.0, 8.0]);
    }

    #[test]
    fn a_constant_has_no_spread() {
        assert_eq!(results(Window { reduce: Reduce::Stdev, days: 3 }, &[0.1; 7])[2..], [0.0; 5]);
    }
}
