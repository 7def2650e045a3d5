//! [`RowSet`]: rows of numbers, each kept once and numbered in the order in which they came.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::sim::kernel::TRUE;

pub struct RowSet {
    width: usize,
    /// As [`bits`] gives them.
    numbers: Vec<u64>,
    /// The hash of each row beside its number, so that the table grows without a look at the rows.
    known: HashTable<[u32; 2]>,
}

/// Processors differ in which NaN they give, and a mask that holds is one too.
#[inline(always)]
pub fn bits(number: f64) -> u64 {
    if number.is_nan() { TRUE } else { number }.to_bits()
}

/// Round numbers differ only in their top bits, so each product is folded onto its low half.
#[inline(always)]
fn hash(row: &[u64]) -> u32 {
    const FACTOR: u128 = 0x9e37_79b9_7f4a_7c15;
    let mixed = row.iter().fold(FACTOR as u64, |hash, bits| {
        let product = u128::from(hash ^ bits ^ bits >> 32) * FACTOR;
        product as u64 ^ (product >> 64) as u64
    });
    (mixed ^ mixed >> 32) as u32
}

/// The table reads both ends of a hash.
#[inline(always)]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Without a call into the library, which costs more than a few numbers do.
#[inline(always)]
fn are_same(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).all(|(one, other)| one == other)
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

    /// Writes to `out` what the rows of these `numbers` have in one `column`.
    #[inline]
    pub fn gather(&self, numbers: &[u32], column: usize, out: &mut [f64]) {
        out.iter_mut().zip(numbers).for_each(|(cell, &number)| *cell = self.get(number, column));
    }

    pub fn find(&self, row: &[u64]) -> Option<u32> {
        let found =
            self.known.find(widened(hash(row)), |&[_, number]| are_same(self.row(number), row));
        found.map(|&[_, number]| number)
    }

    /// The number of `row`, which is added if it is new.
    #[inline(always)]
    pub fn insert(&mut self, row: &[u64]) -> u32 {
        let (width, numbers, next, hash) =
            (self.width, &self.numbers, self.known.len() as u32, hash(row));
        let is_it =
            |&[_, number]: &[u32; 2]| are_same(&numbers[number as usize * width..][..width], row);
        match self.known.entry(widened(hash), is_it, |&[hash, _]| widened(hash)) {
            Entry::Occupied(known) => known.get()[1],
            Entry::Vacant(room) => {
                room.insert([hash, next]);
                self.numbers.extend(row.iter().copied());
                next
            }
        }
    }
}
