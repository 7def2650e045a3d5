//! Rows of CSV, written straight into bytes. This is where a long trace spends its time.

use super::packed_cell::{PackedCell, decimals};
use crate::base::money::{Amount, Currency};
use crate::base::text;
use crate::sim::game::Cells;

/// Rows being written. Each cell is followed by a comma.
pub struct CsvLines {
    /// The first `length` count. The rest is room, so that a piece is written without a call.
    bytes: Vec<u8>,
    length: usize,
    currency: Currency,
}

impl CsvLines {
    pub fn new(currency: Currency) -> Self {
        Self { bytes: Vec::new(), length: 0, currency }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// All that is written, which it then forgets.
    pub fn take(&mut self) -> &[u8] {
        &self.bytes[..std::mem::take(&mut self.length)]
    }

    /// Takes back the last `count` bytes.
    pub fn erase(&mut self, count: usize) {
        self.length -= count;
    }

    #[inline(always)]
    pub fn push(&mut self, piece: PackedCell) {
        let at = self.length;
        match self.bytes.get_mut(at..).and_then(<[u8]>::first_chunk_mut) {
            Some(room) => self.length = at + piece.write(room),
            None => self.grow_and_push(piece),
        }
    }

    /// Room for `count` pieces, to fill with the length held in a register.
    #[inline(always)]
    pub fn push_many(&mut self, count: usize, fill: impl FnOnce(&mut ReservedBytes)) {
        let needed = self.length + count * PackedCell::ROOM;
        if self.bytes.len() < needed {
            self.bytes.resize(needed, 0);
        }
        let mut room = ReservedBytes { bytes: &mut self.bytes, length: self.length };
        fill(&mut room);
        self.length = room.length;
    }

    #[cold]
    fn grow_and_push(&mut self, piece: PackedCell) {
        self.bytes.resize(2 * self.length + PackedCell::ROOM, 0);
        self.push(piece);
    }

    /// A cell that needs no quoting, or is quoted already.
    #[inline]
    pub fn raw(&mut self, cell: &str) {
        PackedCell::of_text(cell, b",").for_each(|piece| self.push(piece));
    }

    #[inline]
    pub fn number(&mut self, number: u64) {
        self.count(&Amount::new(number as i64));
    }

    /// Turns the last comma into the end of the line.
    #[inline]
    pub fn end(&mut self) {
        self.bytes[self.length - 1] = b'\n';
    }

    #[inline(never)]
    fn long(&mut self, amount: &Amount, currency: Currency) {
        match (amount.to_i64(), currency) {
            (Some(units), Currency::Units) => self.raw(itoa::Buffer::new().format(units)),
            (Some(cents), Currency::Cents) => {
                let tail = decimals((cents.unsigned_abs() % 100) as u32).to_le_bytes();
                PackedCell::of_text(itoa::Buffer::new().format(cents / 100), &tail)
                    .for_each(|piece| self.push(piece));
            }
            (None, _) => self.raw(&currency.plain(amount)),
        }
    }
}

pub struct ReservedBytes<'a> {
    bytes: &'a mut [u8],
    length: usize,
}

impl ReservedBytes<'_> {
    #[inline(always)]
    pub fn extend(&mut self, pieces: impl IntoIterator<Item = PackedCell>) {
        for piece in pieces {
            let room = self.bytes[self.length..].first_chunk_mut();
            self.length += piece.write(room.expect("room was made for each piece"));
        }
    }
}

impl Cells for CsvLines {
    #[inline]
    fn money(&mut self, amount: &Amount) {
        match (amount.to_i64().map(PackedCell::cents), self.currency) {
            (_, Currency::Units) => self.count(amount),
            (Some(piece), _) if !piece.is_too_long() => self.push(piece),
            _ => self.long(amount, Currency::Cents),
        }
    }

    #[inline]
    fn count(&mut self, count: &Amount) {
        if count.is_zero() {
            return self.push(PackedCell::count(0));
        }
        match count.to_i64().map(PackedCell::count) {
            Some(piece) if !piece.is_too_long() => self.push(piece),
            _ => self.long(count, Currency::Units),
        }
    }

    fn decimal(&mut self, number: f64) {
        self.raw(&(number + 0.0).to_string())
    }

    #[inline]
    fn text(&mut self, text: &str) {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
        if text.bytes().all(is_plain) && !text.starts_with('-') {
            self.raw(text)
        } else {
            self.raw(&text_cell(text))
        }
    }
}

/// A user's `text` as a cell that stays text.
pub fn text_cell(text: &str) -> String {
    if text.is_empty() {
        // Alone in its record, it would be written as two quotes.
        return String::new();
    }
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
            let (number, mut line) = (bits >> shift, CsvLines::new(Currency::Cents));
            line.count(&Amount::new(number));
            line.money(&Amount::new(number));
            line.end();
            let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
            prop_assert_eq!(std::str::from_utf8(line.take())?, format!("{number},{sign}{}.{:02}\n", size / 100, size % 100));
        }
    }

    #[test]
    fn text_is_quoted_and_cannot_be_a_formula() {
        assert_eq!(text_cell("a,\"b\""), "\"a,\"\"b\"\"\"");
        assert_eq!(text_cell("=1+1"), "'=1+1");
    }
}
