//! Rows of CSV, written straight into bytes. This is where a long trace spends its time.

use crate::game::Cells;
use crate::money::{Amount, Currency};
use crate::text;

/// Appends cells, each followed by a comma.
///
/// Where a cell goes depends on the length of the one before, which takes long to work out. So
/// numbers are first turned into pieces, which the processor can overlap, and then strung together.
pub struct Line<'a> {
    bytes: &'a mut Vec<u8>,
    currency: Currency,
    pieces: [Piece; PIECES],
    waiting: usize,
}

const PIECES: usize = 10;
/// Below this, a number and its sign fit a piece's head.
const SHORT: u64 = 10_000_000;

/// A cell: the low bytes of `head`, then those of `tail`.
#[derive(Clone, Copy, Default)]
struct Piece {
    head: u64,
    tail: u32,
    head_length: u8,
    tail_length: u8,
}

impl Piece {
    #[inline(always)]
    fn number(negative: bool, size: u64, tail: [u8; 4], tail_length: u8) -> Self {
        let digits = eight_digits(size);
        let skipped = (digits | 1 << 56).trailing_zeros() / 8 - u32::from(negative);
        let sign = u64::from(negative) * u64::from(b'0' - b'-');
        let head = ((digits | u64::from_le_bytes([b'0'; 8])) >> (8 * skipped)) - sign;
        Self { head, tail: u32::from_le_bytes(tail), head_length: 8 - skipped as u8, tail_length }
    }

    /// Up to eight bytes.
    #[inline(always)]
    fn text(text: &[u8]) -> Self {
        let head = text.iter().rev().fold(0, |head, &byte| head << 8 | u64::from(byte));
        Self { head, tail: b','.into(), head_length: text.len() as u8, tail_length: 1 }
    }
}

/// The digits of a number below 10^8, a byte each with the first lowest.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    static FOUR_DIGITS: [u32; 10_000] = {
        let (mut table, mut n) = ([0; 10_000], 0);
        while n < 10_000 {
            table[n as usize] =
                (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
            n += 1;
        }
        table
    };
    let number = number as u32;
    u64::from(FOUR_DIGITS[number as usize / 10_000])
        | u64::from(FOUR_DIGITS[(number % 10_000) as usize]) << 32
}

impl<'a> Line<'a> {
    #[inline]
    pub fn new(bytes: &'a mut Vec<u8>, currency: Currency) -> Self {
        Self { bytes, currency, pieces: Default::default(), waiting: 0 }
    }

    /// A cell that needs no quoting, or is quoted already.
    #[inline]
    pub fn raw(&mut self, cell: &str) {
        if cell.len() <= 8 {
            return self.push(Piece::text(cell.as_bytes()));
        }
        self.flush();
        self.bytes.extend_from_slice(cell.as_bytes());
        self.bytes.push(b',');
    }

    #[inline]
    pub fn number(&mut self, number: u64) {
        self.count(&Amount::new(number as i64));
    }

    /// Writes what is waiting, and turns the last comma into the end of the line.
    #[inline]
    pub fn end(&mut self) {
        self.flush();
        self.bytes.pop();
        self.bytes.push(b'\n');
    }

    #[inline(always)]
    fn push(&mut self, piece: Piece) {
        self.pieces[self.waiting] = piece;
        self.waiting += 1;
        if self.waiting == PIECES {
            self.flush();
        }
    }

    /// Writes what is waiting. Whole words, cut back, need no branch that could be mispredicted.
    pub fn flush(&mut self) {
        let mut end = self.bytes.len();
        self.bytes.extend_from_slice(&[0; 12 * PIECES]);
        let bytes = &mut self.bytes[..];
        for piece in &self.pieces[..std::mem::take(&mut self.waiting)] {
            bytes[end..end + 8].copy_from_slice(&piece.head.to_le_bytes());
            end += usize::from(piece.head_length);
            bytes[end..end + 4].copy_from_slice(&piece.tail.to_le_bytes());
            end += usize::from(piece.tail_length);
        }
        self.bytes.truncate(end);
    }

    #[inline(never)]
    fn long(&mut self, amount: &Amount, currency: Currency) {
        match (amount.to_i64(), currency) {
            (Some(units), Currency::Units) => self.raw(itoa::Buffer::new().format(units)),
            (Some(cents), Currency::Cents) => {
                self.flush();
                self.bytes.extend_from_slice(itoa::Buffer::new().format(cents / 100).as_bytes());
                self.bytes.extend_from_slice(&decimals(cents));
            }
            (None, _) => self.raw(&currency.plain(amount)),
        }
    }
}

#[inline(always)]
fn decimals(cents: i64) -> [u8; 4] {
    let [_, _, tens, ones, ..] = (eight_digits(cents.unsigned_abs() % 100) >> 32).to_le_bytes();
    [b'.', b'0' | tens, b'0' | ones, b',']
}

impl Cells for Line<'_> {
    #[inline]
    fn money(&mut self, amount: &Amount) {
        match (amount.to_i64(), self.currency) {
            (Some(cents), Currency::Cents) if cents.unsigned_abs() < 100 * SHORT => {
                self.push(Piece::number(cents < 0, cents.unsigned_abs() / 100, decimals(cents), 4));
            }
            (_, Currency::Cents) => self.long(amount, Currency::Cents),
            (_, Currency::Units) => self.count(amount),
        }
    }

    #[inline]
    fn count(&mut self, count: &Amount) {
        match count.to_i64() {
            Some(count) if count.unsigned_abs() < SHORT => {
                self.push(Piece::number(count < 0, count.unsigned_abs(), [b','; 4], 1))
            }
            _ => self.long(count, Currency::Units),
        }
    }

    #[inline]
    fn text(&mut self, text: &str) {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
        if text.bytes().all(is_plain) && !text.starts_with('-') {
            self.raw(text)
        } else {
            self.raw(&quoted(text))
        }
    }
}

/// A user's `text` as a cell that stays text.
pub fn quoted(text: &str) -> String {
    let mut writer =
        csv::WriterBuilder::new().buffer_capacity(2 * text.len() + 8).from_writer(Vec::new());
    let _ = writer.write_record([&*text::to_cell(text)]);
    let mut cell = writer.into_inner().unwrap_or_default();
    cell.pop();
    String::from_utf8(cell).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]
        #[test]
        fn numbers_are_written_as_the_standard_library_writes_them(bits in any::<i64>(), shift in 0..64) {
            let (number, mut bytes) = (bits >> shift, Vec::new());
            let mut line = Line::new(&mut bytes, Currency::Cents);
            line.count(&Amount::new(number));
            line.money(&Amount::new(number));
            line.end();
            let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
            prop_assert_eq!(String::from_utf8(bytes)?, format!("{number},{sign}{}.{:02}\n", size / 100, size % 100));
        }
    }

    #[test]
    fn text_is_quoted_and_cannot_be_a_formula() {
        assert_eq!(quoted("a,\"b\""), "\"a,\"\"b\"\"\"");
        assert_eq!(quoted("=1+1"), "'=1+1");
    }
}
