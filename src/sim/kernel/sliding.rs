//! Sums, extremes and spreads over a window that slides, by van Herk's method.

use crate::base::lanes::{Cpu, max, min, pick};

/// What some days come to, in `N` numbers. The first is the value itself for a single day.
pub trait Aggregate<const N: usize>: Copy {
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
        pub struct $name;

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
pub struct Spread {
    pub days: f64,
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

pub struct PastRows<'a> {
    pub state: &'a mut [f64],
    pub stride: usize,
}

/// The first `lanes` of each of the first `N` rows of `state`, and the rows after those.
#[inline(always)]
pub fn split<const N: usize>(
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
pub fn slide<const N: usize>(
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
