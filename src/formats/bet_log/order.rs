//! Putting the bets of a log oldest first.

use jiff::civil::Date;

use super::LogFile;
use super::entry::LogEntry;
use super::events::{BetDate, PlacedEntry, places};
use super::headings::LogRole;
use super::settings::{answers, flag};
use super::words;
use crate::base::error::Result;
use crate::formats::data::{DataFile, DateNotation, DateOrder, Moment, is_day, quoted};
use crate::formats::spreadsheet::Row;

pub struct BetOrder {
    /// Oldest first.
    pub places: Vec<PlacedEntry>,
    /// That of each entry, or none.
    pub dates: Vec<Date>,
    pub warning: Option<String>,
}

/// The order of `entries`, which are in that of the file.
pub fn of(entries: &[&LogEntry], source: &LogFile) -> Result<BetOrder> {
    let data = source.data;
    let as_written = 0..entries.len();
    if data.layout.date.is_empty() {
        return Ok(BetOrder {
            places: places(entries, as_written, &[], source),
            dates: Vec::new(),
            warning: None,
        });
    }
    let texts = dates(entries, data, |row| Ok(data.layout.date_text(row).into_owned()))?;
    let given = source.settings.options.date_order;
    if given.is_none() && !texts.iter().any(|text| is_day(text)) {
        let column = source.describe(LogRole::Date);
        let warning =
            format!("{column} has no full dates, so the first row is taken as the oldest");
        let warning = Some(warning).filter(|_| !texts.is_empty());
        let days = Vec::from_iter(texts.iter().map(|text| BetDate::Label(text)));
        return Ok(BetOrder {
            places: places(entries, as_written, &days, source),
            dates: Vec::new(),
            warning,
        });
    }
    let in_order = |order| by_date(entries, source, &DateNotation::settle(data, order)?);
    let doubt = match DateNotation::settle(data, given) {
        Ok(notation) => return by_date(entries, source, &notation),
        Err(doubt) => doubt,
    };
    // Whether 03/05 is in March or in May matters only if it changes the order of the bets.
    let readings = DateOrder::ALL.into_iter();
    let readings = readings.filter_map(|order| Some((order, in_order(Some(order)).ok()?.places)));
    let mut readings = Vec::from_iter(readings);
    if !readings.is_empty() && readings.iter().all(|(_, places)| *places == readings[0].1) {
        return Ok(BetOrder { places: readings.remove(0).1, dates: Vec::new(), warning: None });
    }
    let first_part = |order| ["day", "month", "year"][order as usize];
    let answer = |&(order, _): &(DateOrder, _)| {
        (format!("if the {} comes first", first_part(order)), flag("date_order", order.key()))
    };
    Err(if readings.is_empty() { doubt } else { doubt.help(answers(readings.iter().map(answer))) })
}

fn by_date(entries: &[&LogEntry], source: &LogFile, notation: &DateNotation) -> Result<BetOrder> {
    let data = source.data;
    let moments: Vec<Moment> = dates(entries, data, |row| {
        notation.moment(data, row)?.ok_or_else(|| {
            let cause = format!("{} is not a date", quoted(&data.layout.date_text(row)));
            let flag = source.settings.flag_to_ignore(data, &data.layout.date);
            let remedy = answers([("to play the rows as they stand", flag)]);
            data.error(row.line, cause).help(format!("write it as 2024-01-31\n{remedy}"))
        })
    })?;
    let mut order = Vec::from_iter(0..moments.len());
    let steps = moments.windows(2).map(|pair| i64::from(pair[1].since(pair[0]).signum()));
    // In a file with the newest first, so are the bets of one date.
    if steps.sum::<i64>() < 0 {
        order.reverse();
    }
    order.sort_by_key(|&entry| moments[entry].since(moments[0]));
    let dates = Vec::from_iter(moments.iter().map(|moment| moment.civil.date()));
    let days = Vec::from_iter(dates.iter().copied().map(BetDate::Known));
    Ok(BetOrder { places: places(entries, order.into_iter(), &days, source), dates, warning: None })
}

/// What `read` makes of each entry's date, or nothing if none has one. An entry without a date has
/// that of the one above, as in a spreadsheet that names each day once.
fn dates<T: Clone>(
    entries: &[&LogEntry],
    data: &DataFile,
    read: impl Fn(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    let mut written = Vec::with_capacity(entries.len());
    data.walk(|row| {
        if u64::from(entries[written.len()].line) == row.line {
            let is_blank = words::is_missing(row.cell(data.layout.date[0]));
            written.push(if is_blank { None } else { Some(read(row)?) });
        }
        Ok(written.len() < entries.len())
    })?;
    let Some(mut latest) = written.iter().flatten().next().cloned() else { return Ok(Vec::new()) };
    let fill = |date: Option<T>| {
        if let Some(date) = date {
            latest = date;
        }
        latest.clone()
    };
    Ok(written.into_iter().map(fill).collect())
}
