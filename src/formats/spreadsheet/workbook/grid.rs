//! The cells of a sheet, each spelled so that it can be read in only one way.

use std::ops::Range;

use calamine::{Data, ExcelDateTime};
use jiff::SignedDuration;

use super::size;
use crate::base::error::Result;
use crate::formats::spreadsheet::is_number;

/// More cells than this are data even if all are words, as in a record of coin tosses.
const MOST_NOTES: usize = 30;
/// From here on, a float no longer holds every whole number.
const EXACT_BELOW: f64 = (1u64 << 53) as f64;

/// What a sheet holds, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Nothing,
    Notes,
    Data,
}

/// A cell that is not empty. Rows and columns count from 0.
struct SheetCell {
    row: u32,
    column: u32,
    /// Its part of the grid's text.
    span: Range<u32>,
}

#[derive(Default)]
pub struct SheetGrid {
    cells: Vec<SheetCell>,
    text: String,
    height: u64,
    width: u64,
    has_numbers: bool,
}

impl SheetGrid {
    /// Takes in a cell, unless that would pass a limit.
    pub fn add(&mut self, row: u32, column: u32, value: &Data) -> Result<()> {
        let text = spell(value);
        if text.trim().is_empty() {
            return Ok(());
        }
        self.height = self.height.max(u64::from(row) + 1);
        self.width = self.width.max(u64::from(column) + 1);
        size::check_cells(self.height.saturating_mul(self.width).max(self.cells.len() as u64))?;
        let start = self.text.len();
        size::check_bytes((start + text.len()) as u64)?;
        self.has_numbers = self.has_numbers || is_number(text.trim());
        self.text.push_str(&text);
        self.cells.push(SheetCell { row, column, span: start as u32..self.text.len() as u32 });
        Ok(())
    }

    pub fn content(&self) -> Content {
        match self.cells.len() {
            0 => Content::Nothing,
            1..=MOST_NOTES if !self.has_numbers => Content::Notes,
            _ => Content::Data,
        }
    }

    /// A line for each row of the sheet from the first, all of one width.
    pub fn into_csv(self) -> Vec<u8> {
        let Self { mut cells, text, height, width, .. } = self;
        cells.sort_by_key(|cell| (cell.row, cell.column));
        let mut cells = cells.into_iter().peekable();
        let rows = (0..height).map(|row| {
            let mut texts = vec![""; width as usize];
            while let Some(cell) = cells.next_if(|cell| u64::from(cell.row) == row) {
                texts[cell.column as usize] =
                    &text[cell.span.start as usize..cell.span.end as usize];
            }
            texts
        });
        crate::formats::spreadsheet::to_csv(rows)
    }
}

/// The value itself, whatever the cell's format would show of it.
fn spell(value: &Data) -> String {
    match value {
        Data::Empty => String::new(),
        // On one line, so that lines are numbered as the rows are.
        Data::String(text) => text.replace(['\r', '\n'], " "),
        Data::Int(number) => number.to_string(),
        Data::Float(number) => spell_number(*number),
        Data::Bool(flag) => if *flag { "TRUE" } else { "FALSE" }.to_owned(),
        Data::DateTime(moment) => spell_moment(moment),
        Data::DateTimeIso(moment) => moment.clone(),
        Data::DurationIso(time) => {
            let since_midnight = time.parse::<SignedDuration>();
            since_midnight.map_or(time.clone(), |since| spell_clock(since.as_secs_f64()))
        }
        Data::Error(error) => error.to_string(),
    }
}

fn spell_number(number: f64) -> String {
    if number.abs() >= EXACT_BELOW {
        // As a spreadsheet shows that the last digits are lost.
        return format!("{number:E}").replace('E', "E+");
    }
    let plain = number.to_string();
    let (whole, decimals) = plain.trim_start_matches('-').split_once('.').unwrap_or_default();
    // Nobody can take the point of 1.2340 for a mark between thousands.
    if whole.len() <= 3 && decimals.len() == 3 { plain + "0" } else { plain }
}

fn spell_moment(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        return spell_clock(moment.as_f64() * 86_400.0);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}

/// A time of day, from the `seconds` since midnight.
fn spell_clock(seconds: f64) -> String {
    let millis = (seconds * 1000.0).round() as u64;
    let (hour, minute, second) = (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
    format!("{hour:02}:{minute:02}:{second:02}.{:03}", millis % 1000)
}
