//! Quantiles in bounded memory.
//!
//! A [`Sketch`] counts the runs in a [`Bucket`] for each [`Key`]. At first every amount has a key of
//! its own. Once there are too many, keys keep fewer leading bits, so the buckets stay fine beside
//! the spread of the amounts, wherever that lies. The bits that are left depend on the set of
//! amounts alone, so neither their order nor their split can show.

use std::collections::hash_map::Entry;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::lanes::{Column, Cpu, LANES, pick};
use crate::base::money::Amount;

/// The leading bits that tell an amount to within 0.1%. No key has fewer.
pub const FEWEST_BITS: u32 = 11;
/// These leave a key room for the size of any amount.
const MOST_BITS: u32 = 43;
/// The most buckets with [`MOST_BITS`]: the runs of a scenario by default, whose quantiles are thus
/// exact. Then the most with fewer bits, which a long job keeps in the processor's cache. Unit tests
/// take fewer, so that their small samples overflow too.
const MOST_BUCKETS: [usize; 2] = if cfg!(test) { [30, 20] } else { [10_000, 3500] };

/// An amount's sign, size and leading bits. Keys of as many bits have the order of their amounts.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Key(i64);

impl Key {
    #[inline(always)]
    pub fn of(amount: &Amount, bits: u32) -> Self {
        if let Some(small) = amount.to_i64().filter(|small| small.unsigned_abs() >> bits == 0) {
            return Self(small);
        }
        let (shift, leading) = match amount.to_i64().map(i64::unsigned_abs) {
            Some(size) => {
                let shift = (u64::BITS - size.leading_zeros()).saturating_sub(bits);
                (shift.into(), size >> shift)
            }
            None => Self::split(&amount.to_big(), bits),
        };
        let key = ((shift << (bits - 1)) + leading) as i64;
        Self(if amount.is_negative() { -key } else { key })
    }

    #[cold]
    fn split(big: &BigInt, bits: u32) -> (u64, u64) {
        let shift = big.bits() - u64::from(bits);
        (shift, (big.magnitude() >> shift).to_u64().unwrap_or_default())
    }

    /// The lowest and the highest amount that have this key.
    pub fn edges(self, bits: u32) -> [BigInt; 2] {
        let key = self.0.unsigned_abs();
        let shift = (key >> (bits - 1)).saturating_sub(1);
        let leading = BigInt::from(key - (shift << (bits - 1)));
        let [near, beyond] = [0u8, 1].map(|step| (&leading + step) << shift);
        let far = beyond - 1u8;
        if self.0 < 0 { [-far, -near] } else { [near, far] }
    }

    /// Halfway between the edges, rounded away from 0.
    pub fn middle(self, bits: u32) -> Amount {
        let [low, high] = self.edges(bits);
        ((low + high + self.0.signum()) / 2i32).into()
    }
}

/// The runs that share a [`Key`]. The first of them stands for all, so an amount that many runs
/// end with exactly, such as a cap, is the likely one to be shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bucket {
    pub count: u64,
    pub run: u64,
    pub value: Amount,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Sketch {
    bits: u32,
    buckets: FxHashMap<Key, Bucket>,
}

impl Default for Sketch {
    fn default() -> Self {
        Self { bits: MOST_BITS, buckets: FxHashMap::default() }
    }
}

impl Sketch {
    /// Counts `count` runs that have `value`, of which `run` is the first.
    #[inline(always)]
    pub fn add(&mut self, run: u64, value: &Amount, count: u64) {
        let key = Key::of(value, self.bits);
        match self.buckets.get_mut(&key) {
            Some(bucket) if bucket.run <= run => bucket.count += count,
            _ => self.lead(key, Bucket { count, run, value: value.clone() }),
        }
    }

    /// Counts the first `count` of `runs`, which have these `values`. Those that share a common value
    /// are counted at once: first the lowest, where all ruined runs end, and then such as a target.
    #[inline(always)]
    pub fn add_all(&mut self, cpu: Cpu, runs: &Column<u64>, values: &Column<i64>, count: usize) {
        /// With fewer runs of one value, it is quicker to count them one by one.
        const COMMON: usize = 10;
        let count = count.min(LANES);
        let Some(mut value) = values[..count].iter().copied().min() else { return };
        let (mut is_counted, mut left) = (Column::filled(0), count);
        loop {
            let (mut first, mut alike) = (u64::MAX, 0);
            for lane in 0..count {
                is_counted[lane] |= u32::from(values[lane] == value).wrapping_neg();
                first = first.min(pick(values[lane] == value, runs[lane], u64::MAX));
                alike += usize::from(values[lane] == value);
            }
            self.add(first, &Amount::new(value), alike as u64);
            left -= alike;
            if alike.min(left) < COMMON {
                break;
            }
            let uncounted = (0..).zip(&is_counted[..count]).map(|(lane, counted)| lane | counted);
            value = values[uncounted.fold(u32::MAX, u32::min) as usize];
        }
        for &lane in cpu.clear_lanes(&is_counted, count, &mut [0; LANES]) {
            self.add(runs[usize::from(lane)], &Amount::new(values[usize::from(lane)]), 1);
        }
    }

    #[cold]
    fn lead(&mut self, key: Key, bucket: Bucket) {
        self.put(key, bucket);
        while self.size() > MOST_BUCKETS[usize::from(self.bits < MOST_BITS)]
            && self.bits > FEWEST_BITS
        {
            // To drop bits beyond those of the largest amount would change nothing.
            let largest = self.buckets.keys().map(|key| key.0.unsigned_abs()).max();
            let used = largest.map_or(0, |key| u64::BITS - key.leading_zeros());
            self.bits = (self.bits.min(used) - 1).max(FEWEST_BITS);
            for (_, bucket) in std::mem::take(&mut self.buckets) {
                self.put(Key::of(&bucket.value, self.bits), bucket);
            }
        }
    }

    fn put(&mut self, key: Key, bucket: Bucket) {
        match self.buckets.entry(key) {
            Entry::Vacant(room) => _ = room.insert(bucket),
            Entry::Occupied(mut held) => {
                let held = held.get_mut();
                let count = held.count + bucket.count;
                if bucket.run < held.run {
                    *held = bucket;
                }
                held.count = count;
            }
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        // The coarser one takes in the finer, and of two alike the larger takes in the smaller.
        if (other.bits, self.size()) < (self.bits, other.size()) {
            std::mem::swap(self, &mut other);
        }
        other.buckets.values().for_each(|bucket| self.add(bucket.run, &bucket.value, bucket.count));
    }

    /// The number of buckets.
    pub fn size(&self) -> usize {
        self.buckets.len()
    }

    /// From the lowest amount to the highest.
    pub fn buckets(&self) -> Vec<&Bucket> {
        let mut buckets: Vec<(Key, &Bucket)> = self.buckets.iter().map(|(k, b)| (*k, b)).collect();
        buckets.sort_unstable_by_key(|(key, _)| *key);
        buckets.into_iter().map(|(_, bucket)| bucket).collect()
    }

    /// The lowest and the highest amount that a run in `bucket` can have.
    pub fn edges(&self, bucket: &Bucket) -> [Amount; 2] {
        match bucket.count {
            1 => [bucket.value.clone(), bucket.value.clone()],
            _ => Key::of(&bucket.value, self.bits).edges(self.bits).map(Amount::from),
        }
    }
}

/// The one of the ordered `buckets` that holds the value of `rank`, counted from 1.
pub fn at_rank<'a>(buckets: &[&'a Bucket], rank: u64) -> Option<&'a Bucket> {
    let mut seen = 0;
    buckets.iter().copied().find(|bucket| {
        seen += bucket.count;
        seen >= rank
    })
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    WithBits {
        bits: u32,
        buckets: Vec<Bucket>,
    },
    /// Shards of format 1 always have [`FEWEST_BITS`].
    Plain(Vec<Bucket>),
}

impl From<Stored> for Sketch {
    fn from(stored: Stored) -> Self {
        let (bits, buckets) = match stored {
            Stored::WithBits { bits, buckets } => (bits.clamp(FEWEST_BITS, MOST_BITS), buckets),
            Stored::Plain(buckets) if buckets.is_empty() => return Self::default(),
            Stored::Plain(buckets) => (FEWEST_BITS, buckets),
        };
        let keyed = |bucket: Bucket| (Key::of(&bucket.value, bits), bucket);
        Self { bits, buckets: buckets.into_iter().map(keyed).collect() }
    }
}

impl From<Sketch> for Stored {
    fn from(sketch: Sketch) -> Self {
        let buckets = sketch.buckets().into_iter().cloned().collect();
        Self::WithBits { bits: sketch.bits, buckets }
    }
}

/// The rank, from 1, of the quantile `percent` among `count` values.
pub(super) fn rank(percent: u64, count: u64) -> u64 {
    (percent * count).div_ceil(100)
}
