//! From the rows of a file to the prices that an investor would have met, oldest first.

use super::columns::PriceFile;
use super::reader::{self, FoundRows, Manner, Wanted};
use super::series::PriceSeries;
use super::{checks, jumps, order};
use crate::base::error::Result;
use crate::base::sync::map_all;
use crate::base::text;
use crate::formats::data::{DateNotation, NotedRows};

/// A series, oldest first, and what was read in a sentence.
pub struct Repaired {
    pub series: PriceSeries,
    /// The first row that is not before `from`. At least one more follows it, unless it is one of a
    /// universe that has too few prices in these dates.
    pub first: usize,
    pub note: String,
    /// Whether it has prices after `to`.
    pub goes_on: bool,
}

/// Reads the assets that are `wanted` of one file, whose sources differ only in their columns.
pub fn read(prices: &PriceFile, manner: Manner, wanted: &[Wanted]) -> Result<Vec<Repaired>> {
    let (found, notation) = reader::read(prices, manner, wanted)?;
    let all = found.into_iter().zip(wanted).collect();
    map_all(all, |(found, own)| repair(prices, own, found, &notation)).into_iter().collect()
}

fn repair(
    prices: &PriceFile,
    wanted: &Wanted,
    found: FoundRows,
    notation: &DateNotation,
) -> Result<Repaired> {
    let (file, Wanted { source, chosen, dividends, .. }) = (&prices.data, wanted);
    let FoundRows { mut series, priceless, notes, span, goes_on, may_be_cut_off, .. } = found;
    series.warnings.extend(chosen.warnings.iter().cloned());
    series
        .warnings
        .extend(priceless.warning("skipped", "with no price").filter(|_| !source.is_of_universe));
    series.warnings.extend(notes.warning("skipped", "of notes or totals"));
    if may_be_cut_off && series.prices.len() > 1 {
        let last = series.prices.len() - 1;
        let cut_off = NotedRows::from_iter([series.lines[last]]);
        series.warnings.extend(cut_off.warning("skipped", "that seems cut off in mid-price"));
        series.select(&Vec::from_iter(0..last as u32));
    }
    if file.layout.date.is_empty() {
        series.warnings.push("no dates, so the first row is taken as the oldest".into());
    }
    order::oldest_first(&mut series, file, notation)?;
    let paid_from = dividends.settle(&mut series, file, source)?;
    drop_missing(&mut series, goes_on);
    let splits = jumps::settle(&mut series, file, source, chosen.is_split_adjusted)?;

    let first = series.first_from(source.options.from);
    let count = text::counted((series.prices.len() - first) as u64, "price");
    let column = file.describe(chosen.price);
    if series.prices.len() - first < 2 {
        if source.is_of_universe && (goes_on || !series.prices.is_empty()) {
            return Ok(Repaired { series, first, note: String::new(), goes_on });
        }
        let error = file.file_error(format!("found {count}, and a history needs at least two"));
        return Err(error.help(match span {
            Some(span) if source.options.bound.is_some() => {
                let [first, last] = span.map(|moment| moment.text(false));
                format!("widen `from` and `to`: the file runs from {first} to {last}")
            }
            _ => format!("add rows, or set `column`: {column} was read"),
        }));
    }
    series.warnings.extend(checks::warnings(&series, first));
    let dates = series.dates.get(first).zip(series.dates.last()).map(|(first, last)| {
        let with_time = series.is_intraday();
        let [first, last] = [first, last].map(|moment| moment.text(with_time));
        format!("from {first} to {last}")
    });
    let parts = [
        Some(format!("read {count} in {column}")),
        dates.or(Some("without dates".into())),
        (splits > 0).then(|| format!("adjusted for {}", text::counted(splits, "split"))),
        paid_from.map(|column| format!("with the dividends of {}", file.describe(column))),
    ];
    let note = Vec::from_iter(parts.into_iter().flatten()).join(", ");
    Ok(Repaired { series, first, note, goes_on })
}

/// A 0 stands for a missing price, unless two or more end the file: then the asset became worthless.
fn drop_missing(series: &mut PriceSeries, goes_on: bool) {
    let PriceSeries { prices, lines, warnings, .. } = series;
    if prices.iter().all(|&price| price > 0.0) {
        return;
    }
    let tail = prices.iter().rposition(|&price| price > 0.0).map_or(0, |last| last + 1);
    let zeros_at_end = prices[tail..].iter().filter(|&&price| price == 0.0).count();
    let is_lost = zeros_at_end >= 2 && tail > 0 && !goes_on;
    let is_kept = |row: usize| prices[row] > 0.0 || is_lost && row >= tail && prices[row] == 0.0;
    let kept = Vec::from_iter((0..prices.len()).map(is_kept));
    let zeros = |are_kept: bool| -> NotedRows {
        let rows = (0..kept.len()).filter(|&row| prices[row] == 0.0 && kept[row] == are_kept);
        rows.map(|row| lines[row]).collect()
    };
    warnings.extend(zeros(false).warning("skipped", "whose price of 0 is taken as missing"));
    let loss = zeros(true).warning("ends in", "with a price of 0, which is a total loss");
    warnings.extend(loss.map(|loss| format!("{loss}; if they are missing prices, set `to`")));
    series.retain(&kept);
}
