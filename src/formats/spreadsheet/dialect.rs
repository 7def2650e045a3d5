//! Finding how a table is written from its first lines.

use std::collections::BTreeMap;

use encoding_rs::UTF_8;

use super::cell::{is_failed_formula, is_unit};
use super::number::{has_leading_zero, is_number};
use super::row::Row;
use super::rows::{CsvDialect, Rows};
use crate::base::text;

/// The last wins a tie. A comma is first because it also turns up inside numbers and dates.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLE_ROWS: usize = 200;

impl CsvDialect {
    /// The separator that reveals a row of known headings, else the one that `head` declares,
    /// else the one that gives most rows the same width.
    pub fn of(head: &str, is_heading: &dyn Fn(&str) -> bool) -> Self {
        let fits =
            SEPARATORS.map(|separator| (SeparatorFit::of(head, separator, is_heading), separator));
        let (fit, best) = fits.into_iter().max_by_key(|(fit, _)| *fit).unwrap_or_default();
        if let Some(separator) = declared(head) {
            // The line stays behind when a file is saved again with another separator.
            let is_stale =
                fit.headings > 0 && SeparatorFit::of(head, separator, is_heading).headings == 0;
            return Self { separator: if is_stale { best } else { separator }, declared: true };
        }
        let spaced = SeparatorFit::of(head, b' ', is_heading);
        let separator = match fit.headings {
            0 if spaced.headings > 0 && spaced.evenness > fit.evenness => b' ',
            0 if is_dates_and_spaces(head) => b' ',
            0 if is_one_column_with_commas(head, is_heading) => b';',
            0 if fit.evenness == 0 => b',',
            _ => best,
        };
        Self { separator, declared: false }
    }
}

fn declared(head: &str) -> Option<u8> {
    let (key, rest) = head.lines().next()?.trim_start_matches('"').split_once('=')?;
    let separator = rest.bytes().next().filter(|byte| byte.is_ascii() && *byte != b'"');
    separator.filter(|_| key.eq_ignore_ascii_case("sep"))
}

/// Rows such as `2024-01-31 12,5`, of a date and numbers with only spaces between them.
fn is_dates_and_spaces(head: &str) -> bool {
    let is_date = |word: &str| {
        let marks = word.matches(|c: char| !c.is_ascii_digit());
        matches!(Vec::from_iter(marks)[..], ["-", "-"] | [".", "."] | ["/", "/"])
    };
    let starts_with_digit = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    // `0930,105` and `-0400,105` are the end of a time, and a number.
    let is_value =
        |word: &str| starts_with_digit(word) && !has_leading_zero(word) && is_number(word);
    let is_clock = |word: &str| word.contains(':') && !word.contains(SEPARATORS.map(char::from));
    let is_spaced = |line: &str| {
        let words = Vec::from_iter(line.split(' ').filter(|word| !word.is_empty()));
        matches!(&words[..], [date, between @ .., last] if is_date(date) && is_value(last)
            && between.iter().all(|word| is_value(word) || is_clock(word)))
    };
    let mut lines = head
        .lines()
        .filter(|line| starts_with_digit(line.trim_start()))
        .take(SAMPLE_ROWS)
        .peekable();
    lines.peek().is_some() && lines.all(is_spaced)
}

/// A lone heading above numbers such as `12,5`, whose commas separate nothing.
fn is_one_column_with_commas(head: &str, is_heading: &dyn Fn(&str) -> bool) -> bool {
    let is_row = |line: &&str| !line.trim().is_empty() && !text::is_fence(line);
    let mut lines = head.lines().filter(is_row).take(SAMPLE_ROWS);
    lines.any(|line| !line.contains(SEPARATORS.map(char::from)) && is_heading(line.trim()))
        && lines.clone().any(|line| line.contains(','))
        && lines.all(|line| is_number(line) || is_unit(line) || is_failed_formula(line))
}

/// How well a separator suits a table. Greater is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct SeparatorFit {
    /// The most known headings in one row, if that is two or more.
    headings: usize,
    /// Grows with the number of rows that share one width.
    evenness: usize,
}

impl SeparatorFit {
    fn of(head: &str, separator: u8, is_heading: &dyn Fn(&str) -> bool) -> Self {
        if memchr::memchr(separator, head.as_bytes()).is_none() {
            return Self::default();
        }
        let (mut headings, mut rows_by_width) = (0, BTreeMap::new());
        let (dialect, mut row) = (CsvDialect { separator, declared: false }, Row::default());
        let Ok(mut rows) = Rows::new("", head.as_bytes(), UTF_8, dialect) else {
            return Self::default();
        };
        for _ in 0..SAMPLE_ROWS {
            // The head may end within a quoted cell.
            let Ok(true) = rows.read(&mut row) else { break };
            let cells = || row.untrimmed();
            headings = headings.max(cells().filter(|cell| is_heading(cell.trim())).count());
            // A lone quote shows that a quoted cell was cut in two.
            let cut =
                cells().any(|cell| cell.bytes().filter(|&byte| byte == b'"').count() % 2 == 1);
            if row.width() > 1 && !cut {
                *rows_by_width.entry(row.width()).or_insert(0) += 1;
            }
        }
        // These also turn up in the text of cells.
        let weight = if matches!(separator, b',' | b' ' | b'|') { 2 } else { 3 };
        let evenness = weight * rows_by_width.into_values().max().unwrap_or(0);
        Self { headings: if headings > 1 { headings } else { 0 }, evenness }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_are_told_from_commas_in_cells() {
        for (head, separator) in [
            ("a,b\n1,2\n", ','),
            ("Prices, daily\nx;y\n1;2,5\n2;3,5\n3;4,5\n", ';'),
            ("date,close,note\n1,2,a;b\n2,3,c;d\n3,4,e;f\n", ','),
            ("x,y\n1,\"a;b\"\n2,\"c;d\"\n3,\"e;f\"\n", ','),
            ("Jan 2, 2024\t1,5\n", '\t'),
            ("sep=|\na,b|c\n", '|'),
            ("close\n1,5\n2,25\n", ';'),
            ("date   close\n1  2\n", ' '),
            ("close\n1.5\n", ','),
            ("sep=,\ndate;close\n1;2,5\n", ';'),
            ("31.01.2024 09:30 12,5\n", ' '),
            ("2024-01-31 09:30,125\n", ','),
            ("2024-01-31 0930,125\n2024-01-31 1030,126\n", ','),
            ("x;y\n1;2\n3;\"cut sh", ';'),
        ] {
            let dialect = CsvDialect::of(head, &|cell| matches!(cell, "date" | "close"));
            assert_eq!(char::from(dialect.separator), separator, "{head}");
        }
    }
}
