//! Rows of CSV, written straight into bytes. This is where a long trace spends its time.

use crate::game::Cells;
use crate::money::{Amount, Currency};
use crate::text;

/// Appends cells, each followed by a comma.
pub struct Line<'a> {
    pub bytes: &'a mut Vec<u8>,
    pub currency: Currency,
}

impl Line<'_> {
    /// A cell that needs no quoting, or is quoted already.
    #[inline]
    pub fn raw(&mut self, cell: &str) {
        self.bytes.extend_from_slice(cell.as_bytes());
        self.bytes.push(b',');
    }

    #[inline]
    pub fn number(&mut self, number: u64) {
        self.digits(number);
        self.bytes.push(b',');
    }

    /// Turns the last comma into the end of the line.
    #[inline]
    pub fn end(&mut self) {
        self.bytes.pop();
        self.bytes.push(b'\n');
    }

    #[inline(always)]
    fn digits(&mut self, number: u64) {
        if number >= 100_000_000 {
            return self.bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        }
        let digits = eight_digits(number);
        let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
        self.some_of((digits | ZEROS) >> (8 * zeros), 8 - zeros);
    }

    /// The first `count` bytes of `word`. Writing all eight and cutting back needs no loop.
    #[inline(always)]
    fn some_of(&mut self, word: u64, count: usize) {
        let length = self.bytes.len();
        self.bytes.extend_from_slice(&word.to_le_bytes());
        self.bytes.truncate(length + count);
    }

    /// Writes the sign, and gives the rest.
    #[inline(always)]
    fn sign(&mut self, number: i64) -> u64 {
        self.some_of(b'-'.into(), (number < 0).into());
        number.unsigned_abs()
    }
}

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The digits of a number below 10^8, a byte each with the first lowest, split in halves all at once.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

impl Cells for Line<'_> {
    #[inline]
    fn money(&mut self, amount: &Amount) {
        match (amount.to_i64(), self.currency) {
            (Some(cents), Currency::Cents) => {
                let cents = self.sign(cents);
                self.digits(cents / 100);
                let part = (cents % 100) as u8;
                self.bytes.extend_from_slice(&[b'.', b'0' + part / 10, b'0' + part % 10, b',']);
            }
            (_, Currency::Units) => self.count(amount),
            (None, currency) => self.raw(&currency.plain(amount)),
        }
    }

    #[inline]
    fn count(&mut self, count: &Amount) {
        match count.to_i64() {
            Some(count) => {
                let count = self.sign(count);
                self.number(count);
            }
            None => self.raw(&count.to_string()),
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
            let mut line = Line { bytes: &mut bytes, currency: Currency::Cents };
            line.count(&Amount::new(number));
            line.money(&Amount::new(number));
            let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
            prop_assert_eq!(String::from_utf8(bytes)?, format!("{number},{sign}{}.{:02},", size / 100, size % 100));
        }
    }

    #[test]
    fn text_is_quoted_and_cannot_be_a_formula() {
        assert_eq!(quoted("a,\"b\""), "\"a,\"\"b\"\"\"");
        assert_eq!(quoted("=1+1"), "'=1+1");
    }
}
