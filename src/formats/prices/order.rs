//! Putting prices oldest first, with one for each date.

use super::notation::Notation;
use super::series::{NotedRows, Series};
use super::table::PriceTable;
use crate::base::error::Result;

pub fn oldest_first(series: &mut Series, table: &PriceTable, notation: &Notation) -> Result<()> {
    let pairs = || series.dates.windows(2);
    let falls = pairs().filter(|pair| pair[0] > pair[1]).count();
    let newest_first = falls > pairs().filter(|pair| pair[0] < pair[1]).count();
    let stray = pairs().position(|pair| pair[0] != pair[1] && (pair[0] > pair[1]) != newest_first);
    let stray = stray.map(|before| (series.lines[before + 1], series.dates[before + 1].date()));
    if let Some((line, _)) = stray {
        sort(series);
        series.warnings.push(format!("sorted the rows by date: line {line} is out of order"));
    } else if newest_first {
        series.prices.reverse();
        series.dates.reverse();
        series.lines.reverse();
    }
    drop_repeats(series, table)?;
    // A spreadsheet in the wrong language swaps day and month in just the rows where it can.
    match stray.filter(|_| notation.order_inferred) {
        Some((line, date)) => Err(table
            .error(
                line,
                format!("the date {date} is out of order, so day and month may be swapped"),
            )
            .help(format!(
                "check the dates; if they are right, add date_order = \"{}\" to [rules.market]",
                notation.order.key()
            ))),
        None => Ok(()),
    }
}

fn sort(series: &mut Series) {
    let mut order: Vec<usize> = (0..series.dates.len()).collect();
    order.sort_by_key(|&index| series.dates[index]);
    series.prices = order.iter().map(|&index| series.prices[index]).collect();
    series.dates = order.iter().map(|&index| series.dates[index]).collect();
    series.lines = order.iter().map(|&index| series.lines[index]).collect();
}

/// Keeps one of the rows that agree on a date's price, and refuses rows that disagree.
fn drop_repeats(series: &mut Series, table: &PriceTable) -> Result<()> {
    let Series { prices, dates, lines, .. } = series;
    if dates.is_empty() {
        return Ok(());
    }
    let (mut repeats, mut last) = (NotedRows::default(), 0);
    for index in 1..dates.len() {
        let (earlier, later) = (lines[last].min(lines[index]), lines[last].max(lines[index]));
        if dates[index] != dates[last] {
            last += 1;
            (prices[last], dates[last], lines[last]) = (prices[index], dates[index], lines[index]);
        } else if prices[index] == prices[last] {
            repeats.add(later);
        } else {
            let cause = format!("{} has another price on line {earlier}", dates[last].date());
            return Err(table
                .error(later, cause)
                .help("keep one share in a file, and one row for each date or time"));
        }
    }
    prices.truncate(last + 1);
    dates.truncate(last + 1);
    lines.truncate(last + 1);
    series.warn(&repeats, "skipped", "with the date and price of another");
    Ok(())
}
