//! Warnings of prices that were read as written, but are likely a fault of the data.

use super::series::PriceSeries;
use crate::base::text;

const DAY: f64 = 86_400.0;

/// The warnings of gaps and of a price that never changes, in the rows from `first` on.
pub fn warnings(series: &PriceSeries, first: usize) -> Vec<String> {
    let prices = &series.prices[first..];
    let is_flat = prices.len() > 2 && prices.iter().all(|price| *price == prices[0]);
    let flat =
        is_flat.then(|| "the price never changes; check that this is the right column".into());
    first_of(gaps(series, first), "gap").into_iter().chain(flat).collect()
}

/// The first of some warnings of one kind, and the number of the others.
pub fn first_of(found: Vec<String>, noun: &str) -> Option<String> {
    let first = found.first()?;
    Some(match found.len() as u64 - 1 {
        0 => first.clone(),
        more => format!("{first} ({} after it)", text::counted(more, &format!("more {noun}"))),
    })
}

/// The lower median, so that the two moves of one spike do not count as usual among four.
pub fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// Spans without a price that are longer than holidays, and than four of the file's usual steps.
fn gaps(series: &PriceSeries, first: usize) -> Vec<String> {
    let PriceSeries { dates, lines, .. } = series;
    let days = |row: usize| dates[row].since(dates[row - 1]).as_secs_f64() / DAY;
    let mut long = Vec::new();
    series.day_steps().zip(1..).for_each(|(step, row)| {
        if step > 4 && row > first && days(row) > 6.0 {
            long.push(row);
        }
    });
    if long.is_empty() {
        return Vec::new();
    }
    let usual = median((1..dates.len()).map(days).collect()).unwrap_or(0.0);
    let longest = if usual < 0.5 { 6.0 } else { (4.0 * usual).max(12.0) };
    let describe = |row: usize| {
        let ([from, to], line) = ([row - 1, row].map(|row| dates[row].text(false)), lines[row]);
        let days = text::counted(days(row).round() as u64, "day");
        format!("there is no price for {days}, from {from} to {to} on line {line}")
    };
    long.into_iter().filter(|&row| days(row) > longest).map(describe).collect()
}
