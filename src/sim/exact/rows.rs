//! [`RowSet`]: rows of numbers, each kept once and numbered in the order in which they came.

use hashbrown::HashTable;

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
    pub fn insert(&mut self, row: &[u64]) -> u32 {
        self.insert_hashed(row, hash(row))
    }

    /// The same for so many `rows` one after the other. A look-up waits for memory, so all are begun
    /// before any is finished.
    pub fn insert_all(&mut self, count: usize, rows: &[u64]) -> Vec<u32> {
        let width = self.width;
        let row = |place: usize| &rows[place * width..][..width];
        let hashes = Vec::from_iter((0..count).map(|place| hash(row(place))));
        let guess = |&hash: &u32| self.known.find(widened(hash), |&[own, _]| own == hash);
        let guesses = Vec::from_iter(hashes.iter().map(|hash| guess(hash).map(|known| known[1])));
        let number = |(place, guess): (usize, Option<u32>)| {
            let found = guess.filter(|&guess| are_same(self.row(guess), row(place)));
            found.unwrap_or_else(|| self.insert_hashed(row(place), hashes[place]))
        };
        guesses.into_iter().enumerate().map(number).collect()
    }

    #[inline(always)]
    fn insert_hashed(&mut self, row: &[u64], hash: u32) -> u32 {
        let is_it = |&[own, number]: &[u32; 2]| own == hash && are_same(self.row(number), row);
        if let Some(&[_, number]) = self.known.find(widened(hash), is_it) {
            return number;
        }
        let number = self.known.len() as u32;
        self.known.insert_unique(widened(hash), [hash, number], |&[hash, _]| widened(hash));
        self.numbers.extend(row.iter().copied());
        number
    }
}
