//! Functions of the past, each at a constant cost a day whatever its length.

use super::range::Range;
use crate::base::lanes::{Cpu, max, min, pick};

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
        let (slot, days) = ((age % self.days) as usize, f64::from(self.days));
        let rows = PastRows { state: &mut state[..self.rows() * stride], stride };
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
        if self.reduce == Reduce::Lag && first_age >= 0 {
            let mut slot = (first_age % i64::from(self.days)) as usize;
            let mut rest = &mut out[..values.len()];
            rest.copy_from_slice(values);
            while !rest.is_empty() {
                let length = rest.len().min(self.days as usize - slot);
                let days = rest.split_off_mut(..length).expect("no more are taken than there are");
                days.swap_with_slice(&mut state[slot..slot + length]);
                slot = 0;
            }
            return;
        }
        // The commonest window, without the choices that `advance` makes on each day.
        if self.reduce == Reduce::Sum && first_age >= 0 {
            let (state, days) = (&mut state[..self.rows()], self.days as usize);
            let mut slot = (first_age % i64::from(self.days)) as usize;
            for (&today, out) in values.iter().zip(out) {
                let rows = PastRows { state, stride: 1 };
                slide(Cpu::PORTABLE, Sum, slot, &[today], rows, std::slice::from_mut(out));
                slot = if slot + 1 == days { 0 } else { slot + 1 };
            }
            return;
        }
        for ((&today, out), age) in values.iter().zip(out).zip(first_age..) {
            self.advance(Cpu::PORTABLE, age, &[today], (state, 1), std::slice::from_mut(out));
        }
    }
}

/// What some days come to, in `N` numbers. The first is the value itself for a single day.
trait Aggregate<const N: usize>: Copy {
    /// The aggregate of `days[0]` older days followed by `days[1]` newer ones.
    fn join(self, older: [f64; N], newer: [f64; N], days: [f64; 2]) -> [f64; N];

    #[inline(always)]
    fn result(self, aggregate: [f64; N]) -> f64 {
        aggregate[0]
    }
}

macro_rules! aggregate_of_one_number {
    ($name:ident, |$older:ident, $newer:ident| $join:expr) => {
        #[derive(Clone, Copy)]
        struct $name;

        impl Aggregate<1> for $name {
            #[inline(always)]
            fn join(self, [$older]: [f64; 1], [$newer]: [f64; 1], _: [f64; 2]) -> [f64; 1] {
                [$join]
            }
        }
    };
}

// The extremes keep a NaN: a window that is not yet full must not pass for a number.
aggregate_of_one_number!(Sum, |older, newer| older + newer);
aggregate_of_one_number!(Highest, |older, newer| pick(older.is_nan(), older, max(older, newer)));
aggregate_of_one_number!(Lowest, |older, newer| pick(older.is_nan(), older, min(older, newer)));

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
    fn result(self, aggregate: [f64; 2]) -> f64 {
        (aggregate[1] / (self.days - 1.0)).sqrt()
    }
}

struct PastRows<'a> {
    state: &'a mut [f64],
    stride: usize,
}

/// The first `lanes` of each of the first `N` rows of `state`, and the rows after those.
#[inline(always)]
fn split<const N: usize>(
    state: &mut [f64],
    stride: usize,
    lanes: usize,
) -> ([&mut [f64]; N], &mut [f64]) {
    let mut rest = state;
    let rows = [(); N].map(
        #[inline(always)]
        |()| {
            let (row, later) = std::mem::take(&mut rest).split_at_mut(stride);
            rest = later;
            &mut row[..lanes]
        },
    );
    (rows, rest)
}

/// Van Herk's method. Time is cut into stretches of the window's length; a window is the end of
/// the last stretch joined to the start of this one. Nothing is ever subtracted, so no error
/// builds up and a NaN leaves with its day.
///
/// The rows are the aggregate of this stretch so far, then a slot a day: this stretch's values up
/// to `slot`, and after it the aggregates of the last stretch from that day to its end.
#[inline(always)]
fn slide<const N: usize>(
    cpu: Cpu,
    aggregate: impl Aggregate<N>,
    slot: usize,
    today: &[f64],
    PastRows { state, stride }: PastRows,
    out: &mut [f64],
) {
    let (lanes, slot_size) = (today.len(), N * stride);
    let out = &mut out[..lanes];
    let (mut start, slots) = split::<N>(state, stride, lanes);
    let days = slots.len() / slot_size;
    let (mut current, later) = split::<N>(&mut slots[slot * slot_size..], stride, lanes);
    let end = (slot + 1 < days).then(|| split::<N>(later, stride, lanes).0);
    let (so_far, to_come) = (slot as f64, (days - slot - 1) as f64);
    // Each case gets a loop without a branch. On a stretch's last day, the window is the stretch.
    macro_rules! take_in {
        ($is_first:expr, $end:expr) => {
            for lane in 0..lanes {
                let mut value = [0.0; N];
                value[0] = today[lane];
                let grown = match $is_first {
                    true => value,
                    false => aggregate.join(get(&start, lane), value, [so_far, 1.0]),
                };
                let all = match $end {
                    Some(end) => aggregate.join(get(end, lane), grown, [to_come, so_far + 1.0]),
                    None => grown,
                };
                put(&mut current, lane, value);
                put(&mut start, lane, grown);
                out[lane] = aggregate.result(all);
            }
        };
    }
    match (slot, &end) {
        (0, Some(end)) => take_in!(true, Some(end)),
        (0, None) => take_in!(true, None),
        (_, Some(end)) => take_in!(false, Some(end)),
        (_, None) => take_in!(false, None),
    }
    if slot + 1 == days && days > 2 {
        let wide = lanes / 8 * 8;
        for group in 0..wide / 8 {
            join_backwards::<N, 8>(cpu, aggregate, &mut slots[8 * group..], stride, days);
        }
        for lane in wide..lanes {
            join_backwards::<N, 1>(cpu, aggregate, &mut slots[lane..], stride, days);
        }
    }
}

/// Turns the values of a stretch into the aggregates from each day to its end, in `LANES` lanes.
#[inline(always)]
fn join_backwards<const N: usize, const LANES: usize>(
    cpu: Cpu,
    aggregate: impl Aggregate<N>,
    slots: &mut [f64],
    stride: usize,
    days: usize,
) {
    let mut later = [[0.0; LANES]; N];
    for day in (1..days).rev() {
        let mut own = later;
        for index in 0..N {
            own[index].copy_from_slice(&slots[(day * N + index) * stride..][..LANES]);
        }
        if day + 1 < days {
            for lane in 0..LANES {
                let (mut older, mut newer) = ([0.0; N], [0.0; N]);
                for index in 0..N {
                    (older[index], newer[index]) = (own[index][lane], later[index][lane]);
                }
                older[0] = cpu.kept(older[0]);
                let joined = aggregate.join(older, newer, [1.0, (days - day - 1) as f64]);
                for index in 0..N {
                    own[index][lane] = joined[index];
                }
            }
            for index in 0..N {
                slots[(day * N + index) * stride..][..LANES].copy_from_slice(&own[index]);
            }
        }
        later = own;
    }
}

#[inline(always)]
fn get<const N: usize>(rows: &[&mut [f64]; N], lane: usize) -> [f64; N] {
    let mut values = [0.0; N];
    for index in 0..N {
        values[index] = rows[index][lane];
    }
    values
}

#[inline(always)]
fn put<const N: usize>(rows: &mut [&mut [f64]; N], lane: usize, values: [f64; N]) {
    for index in 0..N {
        rows[index][lane] = values[index];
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
