//! Joining the files of several assets on their dates.

use jiff::civil::DateTime;
use rustc_hash::FxHashSet;

use super::period::Period;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::data::Moment;
use crate::formats::document::Node;
use crate::formats::prices::Bars;

/// What a join did to the files.
#[derive(Default)]
pub struct Joined {
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// For each row of a file, the joined bar that it belongs to, if any. The numbers never fall.
type BarNumbers = Vec<Option<i128>>;

/// Leaves the `files` with the same dates. `tables` has the table of each file's asset.
pub fn join(tables: &[&Node], files: &mut [Bars]) -> Result<Joined> {
    check_kinds(tables, files)?;
    let mut joined = Joined::default();
    if files.iter().all(|bars| bars.dates == files[0].dates) {
        return Ok(joined);
    }
    let periods = Vec::from_iter(files.iter().map(Period::of));
    let longest = periods.iter().copied().max().unwrap_or(Period::Day);
    let mut numbers = match longest {
        Period::Day => files.iter().map(times).collect(),
        _ => places_among_longest(files, &periods, longest),
    };
    forget_uncommon(&mut numbers);
    for ((bars, numbers), period) in files.iter_mut().zip(&numbers).zip(periods) {
        joined.warnings.extend(left_out(bars, numbers));
        if period < longest {
            let (file, period) = (bars.file.name(), longest.name());
            joined.notes.push(format!(
                "{file}: its bars are merged into one for each {period}, which closes at the \
                 {period}'s last price"
            ));
        }
        bars.merge(numbers);
    }
    share_dates(files);

    let (first, count) = (files[0].first, files[0].close.len());
    let dates = text::counted((count - first) as u64, "date");
    if count - first < 2 {
        let spans = Vec::from_iter(files.iter().map(|bars| bars.note.as_str())).join("; ");
        let problem =
            format!("the files have {dates} in common, and a history needs two ({spans})");
        return Err(refusal(tables[tables.len() - 1], problem)
            .help("use files of the same years, and date a week by its Monday or its Friday"));
    }
    if !joined.warnings.is_empty() {
        let [from, to] = [first, count - 1].map(|row| files[0].date(row));
        joined.notes.push(format!("The assets have {dates} in common, from {from} to {to}"));
    }
    Ok(joined)
}

fn refusal(table: &Node, problem: String) -> Error {
    Error::input(problem).at(&table.get("file").unwrap_or(table).place)
}

/// Refuses files whose dates cannot be compared.
fn check_kinds(tables: &[&Node], files: &[Bars]) -> Result<()> {
    for (table, bars) in tables.iter().zip(files).skip(1) {
        let leader = &files[0];
        let [one, other] = [bars, leader].map(|bars| bars.file.name());
        let is_undated = bars.dates.is_empty() || leader.dates.is_empty();
        if is_undated && (bars.file.path != leader.file.path || bars.lines != leader.lines) {
            let problem = format!("{one} cannot be joined to {other} without dates");
            return Err(refusal(table, problem).help("give each file a column headed Date"));
        }
        if bars.intraday != leader.intraday {
            let problem = format!("only one of {one} and {other} has several bars a day");
            return Err(refusal(table, problem).help("export both with bars of the same length"));
        }
    }
    Ok(())
}

/// Numbers the rows by their day, or by their instant where a day has several bars.
fn times(bars: &Bars) -> BarNumbers {
    const EPOCH: Moment = Moment { civil: DateTime::ZERO, offset: 0 };
    let time = |&moment: &Moment| {
        let day = Moment { civil: moment.civil.start_of_day(), offset: 0 };
        Some(if bars.intraday { moment } else { day }.since(EPOCH).as_nanos())
    };
    bars.dates.iter().map(time).collect()
}

/// Numbers the rows by the bar in which they close, of the first file whose period is `longest`.
fn places_among_longest(files: &[Bars], periods: &[Period], longest: Period) -> Vec<BarNumbers> {
    let covered = files.iter().zip(periods).map(|(bars, period)| period.covered_days(bars));
    let covered = Vec::from_iter(covered);
    let long_bars = &covered[periods.iter().position(|&period| period == longest).unwrap_or(0)];
    let place = |closing_day| {
        let place = long_bars.partition_point(|days| days.end() < closing_day);
        long_bars.get(place)?.contains(closing_day).then_some(place as i128)
    };
    covered.iter().map(|rows| rows.iter().map(|days| place(days.end())).collect()).collect()
}

/// Takes its number from each row whose bar another file lacks.
fn forget_uncommon(files: &mut [BarNumbers]) {
    let mut common = FxHashSet::from_iter(files[0].iter().copied());
    for numbers in &files[1..] {
        common = numbers.iter().copied().filter(|number| common.contains(number)).collect();
    }
    files
        .iter_mut()
        .flatten()
        .for_each(|number| *number = number.filter(|_| common.contains(number)));
}

/// Dates each bar by the latest day that a file gives for it, so that no price is shown early.
fn share_dates(files: &mut [Bars]) {
    let mut dates = files[0].dates.clone();
    for bars in files.iter().filter(|bars| !bars.intraday) {
        let later = dates.iter_mut().zip(&bars.dates);
        later
            .filter(|(date, own)| own.civil.date() > date.civil.date())
            .for_each(|(date, own)| *date = *own);
    }
    let first = files.iter().map(|bars| bars.first).min().unwrap_or(0);
    for bars in files {
        bars.first = first;
        bars.dates.clone_from(&dates);
    }
}

fn left_out(bars: &Bars, numbers: &BarNumbers) -> Option<String> {
    let rows = Vec::from_iter((bars.first..numbers.len()).filter(|&row| numbers[row].is_none()));
    let place = |&row: &usize| format!("{} (line {})", bars.date(row), bars.lines[row]);
    let (first, last) = (place(rows.first()?), place(rows.last()?));
    let which =
        if rows.len() == 1 { first } else { format!("the first {first} and the last {last}") };
    let count = text::counted(rows.len() as u64, "bar");
    Some(format!("{}: left out {count} whose date another asset lacks: {which}", bars.file.name()))
}
