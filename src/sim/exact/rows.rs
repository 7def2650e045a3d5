//! [`RowSet`]: rows of numbers, each kept once and numbered in the order in which they came.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

use crate::sim::kernel::TRUE;

pub struct RowSet {
    width: usize,
    /// As [`bits`] gives them.
    numbers: Vec<u64>,
    known: HashTable<u32>,
}

/// Processors differ in which NaN they give, and a mask that holds is one too.
#[inline(always)]
pub fn bits(number: f64) -> u64 {
    if number.is_nan() { TRUE } else { number }.to_bits()
}

#[inline(always)]
fn hash(row: &[u64]) -> u64 {
    let mut hasher = FxHasher::default();
    // Round numbers differ only in their top bits, of which the hasher makes too little.
    row.iter().for_each(|bits| hasher.write_u64(bits ^ bits >> 32));
    hasher.finish()
}

/// Without a call into the library, which costs more than a few numbers do.
#[inline(always)]
pub fn are_same(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).fold(0, |differing, (one, other)| differing | one ^ other) == 0
}

impl RowSet {
    pub fn new(width: usize) -> Self {
        Self { width, numbers: Vec::new(), known: HashTable::new() }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn len(&self) -> usize {
        self.known.len()
    }

    #[inline]
    pub fn row(&self, number: u32) -> &[u64] {
        &self.numbers[number as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn get(&self, number: u32, column: usize) -> f64 {
        f64::from_bits(self.numbers[number as usize * self.width + column])
    }

    pub fn find(&self, row: &[u64]) -> Option<u32> {
        self.known.find(hash(row), |&number| are_same(self.row(number), row)).copied()
    }

    /// The number of `row`, which is added if it is new.
    #[inline]
    pub fn insert(&mut self, row: &[u64]) -> u32 {
        let (width, numbers, next) = (self.width, &self.numbers, self.known.len() as u32);
        let held = |&number: &u32| &numbers[number as usize * width..][..width];
        let entry = self.known.entry(
            hash(row),
            |known| are_same(held(known), row),
            |known| hash(held(known)),
        );
        match entry {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(room) => {
                room.insert(next);
                self.numbers.extend(row.iter().copied());
                next
            }
        }
    }
}
