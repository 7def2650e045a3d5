//! Warnings of prices that were read as written, but are likely a fault of the data.

use super::series::Series;
use crate::base::text;

/// A jump is by at least this factor, and this many times the file's median move.
const LEAST_JUMP: f64 = 1.4;
const TIMES_THE_USUAL: f64 = 12.0;
/// A spike is over within this many rows.
const SPIKE_ROWS: usize = 5;
const DAY: f64 = 86_400.0;

pub fn warnings(series: &Series, is_adjusted: bool) -> Vec<String> {
    let (spikes, splits) = jumps(series);
    let is_flat = series.prices.len() > 2 && series.prices.iter().all(|it| *it == series.prices[0]);
    let flat =
        is_flat.then(|| "the price never changes; check that this is the right column".into());
    let splits = if is_adjusted { Vec::new() } else { splits };
    let lists = [(spikes, "spike"), (splits, "jump"), (gaps(series), "gap")];
    lists.into_iter().filter_map(|(found, noun)| first_of(found, noun)).chain(flat).collect()
}

fn first_of(found: Vec<String>, noun: &str) -> Option<String> {
    let first = found.first()?;
    Some(match found.len() as u64 - 1 {
        0 => first.clone(),
        more => format!("{first} ({} after it)", text::counted(more, &format!("more {noun}"))),
    })
}

/// The lower median, so that the two moves of one spike do not count as usual among four.
fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// The jumps that revert, and those that stay and have the size of a split.
fn jumps(Series { prices, lines, .. }: &Series) -> (Vec<String>, Vec<String>) {
    let size = |from: usize, to: usize| libm::log(prices[to] / prices[from]).abs();
    let moves = (1..prices.len()).map(|row| size(row - 1, row)).filter(|it| it.is_finite());
    let least = libm::log(LEAST_JUMP).max(TIMES_THE_USUAL * median(moves.collect()).unwrap_or(0.0));
    let (mut spikes, mut splits, mut row) = (Vec::new(), Vec::new(), 1);
    while row < prices.len() {
        let (jump, line, ratio) = (size(row - 1, row), lines[row], prices[row] / prices[row - 1]);
        if jump.is_finite() && jump >= least {
            let mut later = (row + 1..prices.len()).take(SPIKE_ROWS);
            if let Some(back) = later.find(|&later| size(row - 1, later) < jump / 4.0) {
                spikes.push(format!(
                    "the price on line {line} is {} its neighbours, and is used as written; \
                     check it for a typing error or another unit",
                    times(ratio)
                ));
                row = back;
            } else if is_like_a_split(ratio.max(1.0 / ratio)) {
                splits.push(format!(
                    "the price on line {line} is {} the one before, as after a split; \
                     if it was one, use adjusted prices",
                    times(ratio)
                ));
            }
        }
        row += 1;
    }
    (spikes, splits)
}

/// Three for two, or a whole number for one, give or take a day's move.
fn is_like_a_split(factor: f64) -> bool {
    factor > 3.5 || [1.5, 2.0, 2.5, 3.0].iter().any(|split| (factor / split - 1.0).abs() < 0.06)
}

/// Such as "about 3 times" or "about a hundredth of".
fn times(ratio: f64) -> String {
    let parts = [(2, "half"), (3, "a third"), (4, "a quarter"), (10, "a tenth")];
    let parts = parts.into_iter().chain([(100, "a hundredth"), (1000, "a thousandth")]);
    let mut near = parts.filter(|(part, _)| (ratio * f64::from(*part) - 1.0).abs() < 0.06);
    match near.next() {
        Some((_, part)) => format!("about {part} of"),
        None if ratio >= 10.0 => format!("about {ratio:.0} times"),
        None if ratio >= 0.2 => format!("about {ratio:.1} times"),
        None => format!("about 1/{:.0} of", 1.0 / ratio),
    }
}

/// Spans without a price that are longer than holidays, and than four of the file's usual steps.
fn gaps(Series { dates, lines, .. }: &Series) -> Vec<String> {
    let days = |row: usize| dates[row].since(dates[row - 1]).as_secs_f64() / DAY;
    let usual = median((1..dates.len()).map(days).collect()).unwrap_or(0.0);
    let longest = if usual < 0.5 { 6.0 } else { (4.0 * usual).max(12.0) };
    let describe = |row: usize| {
        let ([from, to], line) = ([row - 1, row].map(|it| dates[it].text(false)), lines[row]);
        let days = text::counted(days(row).round() as u64, "day");
        format!("there is no price for {days}, from {from} to {to} on line {line}")
    };
    (1..dates.len()).filter(|&row| days(row) > longest).map(describe).collect()
}
