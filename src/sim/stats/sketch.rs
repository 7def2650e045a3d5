//! Quantiles to within 0.1%, in memory that follows the range of the amounts and not their number.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::money::Amount;

const SIGNIFICANT_BITS: u32 = 11;
const PER_DOUBLING: u32 = 1 << (SIGNIFICANT_BITS - 1);

/// An amount's sign, size and leading bits. Keys have the order of their amounts.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Key(i32);

impl Key {
    #[inline]
    pub fn of(amount: &Amount) -> Self {
        let (shift, leading) = match amount.to_i64().map(i64::unsigned_abs) {
            Some(size) => {
                let shift = (size | u64::from(PER_DOUBLING)).ilog2() + 1 - SIGNIFICANT_BITS;
                (shift, (size >> shift) as u32)
            }
            None => Self::split(&amount.to_big()),
        };
        let key = (shift * PER_DOUBLING + leading) as i32;
        Self(if amount.is_negative() { -key } else { key })
    }

    #[cold]
    fn split(big: &BigInt) -> (u32, u32) {
        let shift = big.bits() as u32 - SIGNIFICANT_BITS;
        (shift, (big.magnitude() >> shift).to_u32().unwrap_or_default())
    }

    /// The middle of the amounts that have this key.
    pub fn middle(self) -> Amount {
        let key = self.0.unsigned_abs();
        let shift = (key / PER_DOUBLING).saturating_sub(1);
        let size = (BigInt::from(2 * (key - shift * PER_DOUBLING) + 1) << shift) >> 1u32;
        (size * self.0.signum()).into()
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Bucket>", into = "Vec<Bucket>")]
pub struct Sketch(FxHashMap<Key, Bucket>);

impl Sketch {
    #[inline]
    pub fn add(&mut self, run: u64, value: &Amount, count: u64) {
        let key = Key::of(value);
        match self.0.get_mut(&key) {
            Some(bucket) if bucket.run <= run => bucket.count += count,
            _ => self.lead(key, Bucket { count, run, value: value.clone() }),
        }
    }

    #[cold]
    fn lead(&mut self, key: Key, mut bucket: Bucket) {
        bucket.count += self.0.get(&key).map_or(0, |held| held.count);
        self.0.insert(key, bucket);
    }

    pub fn merge(&mut self, mut other: Self) {
        if other.0.len() > self.0.len() {
            std::mem::swap(self, &mut other);
        }
        other.0.values().for_each(|bucket| self.add(bucket.run, &bucket.value, bucket.count));
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// From the lowest amount to the highest.
    pub fn buckets(&self) -> Vec<&Bucket> {
        let mut buckets: Vec<(Key, &Bucket)> = self.0.iter().map(|(k, b)| (*k, b)).collect();
        buckets.sort_unstable_by_key(|(key, _)| *key);
        buckets.into_iter().map(|(_, bucket)| bucket).collect()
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

impl From<Vec<Bucket>> for Sketch {
    fn from(buckets: Vec<Bucket>) -> Self {
        Self(buckets.into_iter().map(|bucket| (Key::of(&bucket.value), bucket)).collect())
    }
}

impl From<Sketch> for Vec<Bucket> {
    fn from(sketch: Sketch) -> Self {
        sketch.buckets().into_iter().cloned().collect()
    }
}
