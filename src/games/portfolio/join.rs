//! Joining the files of several assets on their dates.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime};
use rustc_hash::FxHashSet;

use super::period::{Dated, Period, lags};
use crate::base::error::{Error, Place, Result};
use crate::base::text;
use crate::formats::data::Moment;
use crate::formats::document::Node;
use crate::formats::prices::{Bars, OtherColumn};

/// What a join did to the files.
#[derive(Default)]
pub struct Joined {
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub lost_entries: Vec<LostEntry>,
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
    let dated = (0..files.len()).map(|file| periods[file].dated(&files[file], tables[file]));
    let dated = dated.collect::<Result<Vec<_>>>()?;
    let mut numbers = match longest {
        Period::Day => files.iter().map(times).collect(),
        _ => places_among_longest(files, &periods, &dated),
    };
    forget_uncommon(&mut numbers);
    for (file, (bars, numbers)) in files.iter_mut().zip(&numbers).enumerate() {
        joined.warnings.extend(left_out(bars, numbers));
        let (name, own, long) = (bars.file.name(), periods[file].name(), longest.name());
        if periods[file] < longest {
            joined.notes.push(format!(
                "{name}: its bars are merged into one a {long}, so rules and `flow` act once a {long}"
            ));
        }
        if dated[file] == Dated::Start {
            joined.notes.push(format!("{name}: a date is taken as the start of its {own}"));
        }
        joined.lost_entries.extend(lost_entries(bars, numbers));
        bars.merge(numbers);
    }
    share_dates(files);

    let (first, count) = (files[0].first, files[0].close.len());
    let dates = text::counted((count - first) as u64, "date");
    if count - first < 2 {
        let spans = Vec::from_iter(files.iter().map(|bars| bars.note.as_str())).join("; ");
        let problem =
            format!("the files have {dates} in common, and a history needs two ({spans})");
        return Err(refusal(tables[tables.len() - 1], problem).help("use files of the same years"));
    }
    let is_guessed =
        |&file: &usize| dated[file] == Dated::Start && tables[file].get("dated").is_none();
    (0..files.len())
        .filter(is_guessed)
        .try_for_each(|file| check_step(tables[file], &files[file], files))?;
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

/// Refuses `bars` that were taken to start on their dates, if their prices show that they end there.
/// A rule could else read in another asset what this one is about to do.
fn check_step(table: &Node, bars: &Bars, files: &[Bars]) -> Result<()> {
    let Some(other) = files.iter().find(|other| lags(&bars.close, &other.close)) else {
        return Ok(());
    };
    let [late, early] = [bars, other].map(|bars| bars.file.name());
    Err(refusal(table, format!("the prices of {late} follow those of {early} a bar late")).help(
        "if its prices are those of their dates, write dated = \"end\" beside its `file`; if they \
         are from the end of a period that begins then, write dated = \"start\"",
    ))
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

/// Numbers the rows by the bar in which they close, of the first file whose bars are longest.
fn places_among_longest(files: &[Bars], periods: &[Period], dated: &[Dated]) -> Vec<BarNumbers> {
    let cover = |file: usize| periods[file].covered_days(&files[file], dated[file]);
    let covered = Vec::from_iter((0..files.len()).map(cover));
    let longest = (0..files.len()).rev().max_by_key(|&file| periods[file]);
    let long_bars = &covered[longest.unwrap_or(0)];
    let numbers = |(rows, period): (&Vec<RangeInclusive<Date>>, &Period)| {
        let place = |days: &RangeInclusive<Date>| {
            let place = long_bars.partition_point(|long| long.end() < days.end());
            let long = long_bars.get(place).filter(|long| long.contains(days.end()))?;
            // Where the file stops early in a bar, its price would stand beside a later one.
            period.reaches(*rows.last()?.end(), *long.end()).then_some(place as i128)
        };
        rows.iter().map(place).collect()
    };
    covered.iter().zip(periods).map(numbers).collect()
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

/// An entry in a column that is mostly empty or 0, such as a plan of deposits, whose row is not played.
pub struct LostEntry {
    pub column: String,
    pub place: Place,
}

/// The first entry of each column that [`Bars::merge`] is about to lose, between rows that it keeps.
fn lost_entries<T: PartialEq>(bars: &Bars, numbers: &[Option<T>]) -> Vec<LostEntry> {
    let is_kept =
        |row: usize| numbers[row].is_some() && numbers.get(row + 1) != Some(&numbers[row]);
    let mut kept = (bars.first..numbers.len()).filter(|&row| is_kept(row));
    let inside = kept.next().unwrap_or(0)..kept.next_back().unwrap_or(0);
    let lost = |column: &OtherColumn| {
        let has_entry = |&row: &usize| column.values[row].abs() > 0.0;
        let is_sparse = 2 * inside.clone().filter(has_entry).count() <= inside.len();
        let row = inside.clone().filter(has_entry).find(|&row| is_sparse && !is_kept(row))?;
        Some(LostEntry { column: column.name.clone(), place: bars.place(row) })
    };
    bars.others.iter().filter_map(lost).collect()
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
