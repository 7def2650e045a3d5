//! The decimal mark of a file, and the numbers in its cells.

use super::file::{DataFile, quoted};
use crate::base::error::{Error, Result};
use crate::formats::spreadsheet::{DecimalMark, MarkSurvey, is_number};

/// What may follow a number that is no price, with its power of ten.
const SUFFIXES: [(&str, i32); 7] =
    [("%", -2), ("K", 3), ("k", 3), ("M", 6), ("B", 9), ("万", 4), ("亿", 8)];

/// The mark that the `columns` to be read show, else the other cells, else the habit of files with
/// commas between their cells. `noun` is what an error calls a value.
pub fn decimal_mark(file: &DataFile, columns: &[usize], noun: &str) -> Result<DecimalMark> {
    let (mut first, mut all) = (MarkSurvey::default(), MarkSurvey::default());
    file.walk(|row| {
        first.see(row.line, row.cell(columns[0]));
        columns.iter().for_each(|&column| all.see(row.line, split_suffix(row.cell(column)).0));
        Ok(first.proven().is_none())
    })?;
    let proven = first.proven().or(all.proven());
    let (None, Some((line, cell))) = (proven, all.doubt()) else {
        return Ok(proven.unwrap_or(DecimalMark::Point));
    };
    let mut others = MarkSurvey::default();
    for row in
        file.sample.iter().filter(|row| columns.iter().any(|&column| is_number(row.cell(column))))
    {
        let cells = row.cells().enumerate().filter(|(at, _)| !file.layout.date.contains(at));
        cells.for_each(|(_, cell)| others.see(row.line, split_suffix(cell).0));
    }
    let by_habit = (file.separator == ',' && cell.contains('.')).then_some(DecimalMark::Point);
    others.proven().or(by_habit).ok_or_else(|| {
        let [point, comma] = [DecimalMark::Point, DecimalMark::Comma]
            .map(|mark| mark.plain(cell).unwrap_or_default());
        let cause = format!("the {noun} {} is ambiguous: it is {point} or {comma}", quoted(cell));
        file.error(line, cause).help(format!(
            "beside the key `file`, add decimal = \".\" for {point}, or decimal = \",\" for {comma}"
        ))
    })
}

fn split_suffix(cell: &str) -> (&str, i32) {
    let split = |&(suffix, power)| Some((cell.strip_suffix::<&str>(suffix)?.trim_end(), power));
    SUFFIXES.iter().find_map(split).unwrap_or((cell, 0))
}

/// False for the many ways to write that a value is missing.
#[inline]
pub fn has_digit(cell: &str) -> bool {
    cell.as_bytes().first().is_some_and(u8::is_ascii_digit) || cell.chars().any(char::is_numeric)
}

/// The float nearest to the number in `cell` times ten to the `power`; perhaps infinite.
#[inline]
pub fn number(cell: &str, mark: DecimalMark, power: i32, noun: &str) -> Result<f64> {
    mark.short(cell, power).map_or_else(|| any_number(cell, mark, power, noun), Ok)
}

fn any_number(cell: &str, mark: DecimalMark, power: i32, noun: &str) -> Result<f64> {
    let refuse = |problem: &str| Error::input(format!("the {noun} {} {problem}", quoted(cell)));
    // Moving the exponent is exact, where multiplying would round a second time.
    let moved = |plain: &str| match plain.split_once('e') {
        Some((digits, own)) => {
            format!("{digits}e{}", own.parse::<i32>().ok()? + power).parse().ok()
        }
        None => format!("{plain}e{power}").parse().ok(),
    };
    let value = mark
        .plain(cell)
        .and_then(|plain| if power == 0 { plain.parse().ok() } else { moved(&plain) });
    value.ok_or_else(|| match mark.other().plain(cell) {
        None => refuse("is not a number").help("correct it, or leave the cell empty"),
        Some(_) => refuse(&format!("does not have the decimal mark `{}`", mark.symbol()))
            .help("write every number the same way, and check `decimal` if it is set"),
    })
}

/// A finite number, which may also be written as `1.2M` or `5%`.
pub fn quantity(cell: &str, mark: DecimalMark) -> Result<f64> {
    let has_suffix = !cell.ends_with(|c: char| c.is_ascii_digit());
    let split = has_suffix.then(|| split_suffix(cell)).filter(|(digits, _)| is_number(digits));
    let (digits, power) = split.unwrap_or((cell, 0));
    match number(digits, mark, power, "value")? {
        value if value.is_finite() => Ok(value),
        _ => {
            Err(Error::input(format!("the value {} is too large", quoted(cell))).help("correct it"))
        }
    }
}
