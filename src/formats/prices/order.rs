//! Putting prices oldest first, with one for each date.

use super::series::PriceSeries;
use crate::base::error::Result;
use crate::formats::data::{DataFile, DateNotation, NotedRows};

/// Sorts `series` and drops repeated rows. Refuses two prices for one date.
pub fn oldest_first(
    series: &mut PriceSeries,
    file: &DataFile,
    notation: &DateNotation,
) -> Result<()> {
    let has_one_clock = series.dates.iter().all(|date| date.offset == series.dates[0].offset);
    let rises_by_days = series.day_steps().fold(has_one_clock, |all, step| all & (step > 0));
    let PriceSeries { prices, dates, lines, warnings, .. } = series;
    let steps = || dates.windows(2).map(|pair| pair[1].since(pair[0]).signum());
    if rises_by_days || dates.is_sorted_by(|earlier, later| later.is_after(*earlier)) {
        return Ok(());
    }
    let newest_first = steps().map(i64::from).sum::<i64>() < 0;
    let stray =
        steps().position(|step| step != 0 && (step < 0) != newest_first).map(|pair| pair + 1);
    if let Some(row) = stray {
        warnings.push(format!("sorted the rows by date: line {} is out of order", lines[row]));
    }
    let mut rows: Vec<u32> = (0..dates.len() as u32).collect();
    // A row that has only a dividend goes before the price of its date.
    rows.sort_by_key(|&row| (dates[row as usize].since(dates[0]), !prices[row as usize].is_nan()));

    // One of the rows that agree on a date's price is kept, and rows that disagree are refused.
    let (mut kept, mut repeats) = (Vec::<u32>::with_capacity(rows.len()), NotedRows::default());
    for row in rows.into_iter().map(|row| row as usize) {
        let last = kept.last().map(|&last| last as usize);
        match last.filter(|&last| dates[row].since(dates[last]).is_zero() && !prices[last].is_nan())
        {
            None => kept.push(row as u32),
            Some(last) if prices[row] == prices[last] => repeats.add(lines[row].into()),
            Some(last) => {
                let date = dates[last].civil.date();
                let cause = format!("{date} has another price on line {}", lines[last]);
                return Err(file
                    .error(lines[row].into(), cause)
                    .help("keep one share in a file, and one row for each date or time"));
            }
        }
    }
    warnings.extend(repeats.warning("skipped", "with the date and price of another"));
    // A spreadsheet in the wrong language swaps day and month in just the rows where it can.
    if let Some((row, order)) = stray.zip(notation.inferred_order()) {
        let date = dates[row].civil.date();
        let cause = format!("the date {date} is out of order, so day and month may be swapped");
        return Err(file.error(lines[row].into(), cause).help(format!(
            "check the dates; only if all are right, add date_order = \"{order}\" beside the key `file`"
        )));
    }
    series.select(&kept);
    Ok(())
}
