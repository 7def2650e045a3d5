//! A short cell of CSV held in registers, made without branches so that a column of them vectorises.

use crate::base::lanes::pick;

/// Below this, a number and its sign fit a piece's head.
const SHORT: u32 = 10_000_000;

/// The low bytes of `head`, then those of a tail.
#[derive(Clone, Copy, Default)]
pub struct PackedCell {
    pub head: u64,
    /// The tail's four bytes, then a byte each for the lengths of head and tail.
    pub rest: u64,
}

impl PackedCell {
    /// Room for any length that four bits can state, which spares [`Self::write`] all checks.
    pub const ROOM: usize = 20;
    pub const EMPTY: Self = Self { head: 0, rest: 0 };
    /// In place of a number that is too long for a piece.
    const TOO_LONG: u64 = 0;

    #[inline(always)]
    const fn new(head: u64, head_length: u32, tail: u32, tail_length: u32) -> Self {
        Self { head, rest: tail as u64 | ((head_length | tail_length << 8) as u64) << 32 }
    }

    pub const fn of_pair(bytes: [u8; 2]) -> Self {
        Self::new(u16::from_le_bytes(bytes) as u64, 2, 0, 0)
    }

    pub fn len(self) -> usize {
        self.write(&mut [0; Self::ROOM])
    }

    /// `text` of any length, then a `tail` of up to four bytes.
    #[inline(always)]
    pub fn of_text(text: &str, tail: &[u8]) -> impl Iterator<Item = Self> {
        let word =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let (full, rest) = text.as_bytes().as_chunks();
        let last = Self::new(word(rest), rest.len() as u32, word(tail) as u32, tail.len() as u32);
        full.iter().map(|&eight| Self::new(u64::from_le_bytes(eight), 8, 0, 0)).chain([last])
    }

    #[inline(always)]
    pub fn count(count: i64) -> Self {
        Self::of_digits(Digits::count(narrowed(count)))
    }

    #[inline(always)]
    pub fn cents(cents: i64) -> Self {
        Self::of_digits(Digits::cents(narrowed(cents)))
    }

    #[inline(always)]
    pub fn of_digits(Digits { high, low, tail, lengths }: Digits) -> Self {
        let digits = u64::from(high) | u64::from(low) << 32;
        // The sign takes the place of a leading zero.
        let head =
            digits.wrapping_shr(64u32.wrapping_sub(8 * (lengths % 16))) - u64::from(lengths >> 16);
        Self { head, rest: u64::from(tail) | u64::from(lengths) << 32 }
    }

    #[inline(always)]
    pub fn is_too_long(self) -> bool {
        self.rest == Self::TOO_LONG
    }

    /// Writes whole words, and gives the length of the part that counts.
    #[inline(always)]
    pub fn write(self, room: &mut [u8; Self::ROOM]) -> usize {
        let [tail @ .., head_length, tail_length, _, _] = self.rest.to_le_bytes();
        let head_length = usize::from(head_length % 16);
        room[..8].copy_from_slice(&self.head.to_le_bytes());
        room[head_length..][..4].copy_from_slice(&tail);
        head_length + usize::from(tail_length)
    }
}

/// The part of making a number's piece that needs only 32 bits, and so takes twice the lanes at once.
#[derive(Clone, Copy)]
pub struct Digits {
    pub high: u32,
    pub low: u32,
    pub tail: u32,
    /// A byte each for the lengths of head and tail, and for what turns a 0 into the sign.
    pub lengths: u32,
}

impl Digits {
    #[inline(always)]
    pub fn count(count: i32) -> Self {
        Self::new(count < 0, count.unsigned_abs(), b','.into(), 1)
    }

    #[inline(always)]
    pub fn cents(cents: i32) -> Self {
        let size = cents.unsigned_abs();
        Self::new(cents < 0, size / 100, decimals(size % 100), 4)
    }

    #[inline(always)]
    fn new(negative: bool, size: u32, tail: u32, tail_length: u32) -> Self {
        let mut lengths =
            1 + (tail_length << 8) + pick(negative, 1 + (u32::from(b'0' - b'-') << 16), 0);
        for power in [10, 100, 1000, 10_000, 100_000, 1_000_000] {
            lengths += u32::from(size as i32 >= power);
        }
        let fitting = |word| pick(size < SHORT, word, 0);
        let size = fitting(size);
        Self {
            high: four_digits(size / 10_000),
            low: four_digits(size % 10_000),
            tail: fitting(tail),
            lengths: fitting(lengths),
        }
    }
}

/// `number`, or if that is too long for a piece, another that is.
#[inline(always)]
pub fn narrowed(number: i64) -> i32 {
    pick(number.unsigned_abs() < 1 << 31, number as i32, i32::MAX)
}

/// The point, the two digits of `cents` and the comma, the first lowest.
#[inline(always)]
pub fn decimals(cents: u32) -> u32 {
    let tens = (cents * 103) >> 10;
    u32::from_le_bytes(*b".00,") | tens << 8 | (cents - 10 * tens) << 16
}

/// The digits of a number below 10,000, the first lowest, split in halves all at once.
#[inline(always)]
fn four_digits(number: u32) -> u32 {
    let hundreds = (number * 5243) >> 19;
    let pairs = hundreds | (number - 100 * hundreds) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f;
    u32::from_le_bytes(*b"0000") | tens | (pairs - 10 * tens) << 8
}
