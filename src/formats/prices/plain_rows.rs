//! Rows of nothing but a date such as `2024-01-31` and short numbers, read in one pass over their
//! bytes. Nearly all rows of a large file are such, and this takes about half the time.

use jiff::civil::Date;

use super::series::PriceSeries;
use crate::formats::data::{DataFile, Moment, plain_day};
use crate::formats::spreadsheet::{DecimalMark, LinesAhead};

const DATE_BYTES: usize = "2024-01-31".len();

pub struct PlainRows {
    separator: u8,
    mark: DecimalMark,
    /// The numbers in a row.
    width: usize,
    /// Those of the rows that are being read.
    dates: Vec<Date>,
    numbers: Vec<f64>,
    /// The last date's text up to its day, which most of the next share.
    month: [u8; 8],
}

impl PlainRows {
    /// `None` if `file` can have none.
    pub fn new(file: &DataFile, mark: DecimalMark) -> Option<Self> {
        let (separator, width) = (file.separator as u8, file.columns().len() - 1);
        (file.layout.date == [0] && width > 0 && file.separator != mark.symbol()).then(|| Self {
            separator,
            mark,
            width,
            dates: Vec::new(),
            numbers: Vec::new(),
            month: [0; 8],
        })
    }

    /// Adds the plain rows that come next to each series, whose price is in the column beside it. It
    /// stops before a number that is `too_high`, and before a row that may be the file's last.
    pub fn read(
        &mut self,
        lines: &mut LinesAhead,
        assets: &mut [(usize, &mut PriceSeries)],
        too_high: f64,
    ) {
        self.dates.clear();
        self.numbers.clear();
        while let Some(rest) = self.row(lines.text, too_high) {
            lines.text = rest;
        }
        let first = lines.line as u32;
        lines.line += self.dates.len() as u64;
        let column =
            |place: usize| self.numbers.chunks_exact(self.width).map(move |row| row[place - 1]);
        for (price, series) in assets {
            series.prices.extend(column(*price));
            series
                .dates
                .extend(self.dates.iter().map(|&date| Moment { civil: date.into(), offset: 0 }));
            series.lines.extend(first..lines.line as u32);
            series.columns.iter_mut().for_each(|own| own.values.extend(column(own.place)));
        }
    }

    /// Takes in the first row of `text`, and gives the text after it. If that row is not plain, it may
    /// leave fewer numbers than a row has.
    #[inline(always)]
    fn row<'a>(&mut self, text: &'a [u8], too_high: f64) -> Option<&'a [u8]> {
        let (written @ [month @ .., tens, ones], mut rest) =
            text.split_first_chunk::<DATE_BYTES>()?;
        let date = match (self.dates.last(), [tens, ones].map(|digit| digit.wrapping_sub(b'0'))) {
            (Some(last), [tens @ ..4, ones @ ..10]) if *month == self.month => {
                Date::new(last.year(), last.month(), (10 * tens + ones) as i8).ok()?
            }
            _ => {
                self.month = *month;
                plain_day(written)?
            }
        };
        for column in 1..=self.width {
            let number;
            (number, rest) = self.mark.short_at(rest.strip_prefix(&[self.separator])?, 0)?;
            let may_end = matches!(rest, [b'\n', b'0'..=b'9', ..]);
            if number >= too_high || column == self.width && !may_end {
                return None;
            }
            self.numbers.push(number);
        }
        self.dates.push(date);
        Some(&rest[1..])
    }
}
