//! Joining the files of several assets on their dates.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::asset::Listing;
use super::numbering::{BarNumbers, Numbering};
use super::period::{Dated, lags};
use crate::base::error::{Error, Place, Result};
use crate::base::sync::map_all;
use crate::base::text;
use crate::formats::data::Moment;
use crate::formats::document::Node;
use crate::formats::prices::{Bars, OtherColumn};
use crate::sim::kernel::Table;

/// What a join did to the files.
#[derive(Default)]
pub struct Joined {
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub lost_entries: Vec<LostEntry>,
    /// One for each file of a universe, unless all have every bar.
    pub listings: Vec<Option<Listing>>,
}

/// Leaves the `files` with the same dates: those of any in a universe, and else those of all. `tables`
/// has the table of each file's asset. Bars that are shorter than the key `interval` are merged.
pub fn join(
    tables: &[&Node],
    files: &mut [Bars],
    is_universe: bool,
    interval: Option<&Node>,
) -> Result<Joined> {
    check_kinds(tables, files)?;
    let mut joined = Joined::default();
    let are_alike = files.iter().all(|bars| bars.dates == files[0].dates);
    let interval = interval.filter(|_| files.first().is_some_and(|bars| !bars.dates.is_empty()));
    if are_alike && interval.is_none() {
        return Ok(joined);
    }
    let numbering = Numbering::new(tables, files, is_universe, interval)?;
    if are_alike && !numbering.merges() {
        return Ok(joined);
    }
    joined.notes = numbering.notes(files);
    match is_universe {
        true => unite(files, &numbering, &mut joined),
        false => intersect(files, &numbering, &mut joined),
    }

    let (first, count) = (files[0].first, files[0].close.len());
    let dates = text::counted((count - first) as u64, "date");
    if let Some(interval) = interval.filter(|_| are_alike && count - first < 2) {
        let bars = text::counted((count - first) as u64, "whole bar");
        let error = interval.error(format_args!("leaves {bars}, and a history needs two"));
        return Err(error.help("give a longer history, or remove the key"));
    }
    if count - first < 2 {
        let spans = Vec::from_iter(files.iter().take(5).map(|bars| bars.note.as_str())).join("; ");
        let problem =
            format!("the files have {dates} in common, and a history needs two ({spans})");
        return Err(refusal(tables[tables.len() - 1], problem).help("use files of the same years"));
    }
    let is_guessed = |&file: &usize| {
        numbering.dated[file] == Dated::Start && tables[file].get("dated").is_none()
    };
    // Files that are dated alike are in step with each other.
    let others =
        (0..files.len()).filter(|file| !is_universe || !is_guessed(file)).map(|file| &files[file]);
    let others = Vec::from_iter(others);
    (0..files.len())
        .filter(is_guessed)
        .try_for_each(|file| check_step(tables[file], &files[file], &others))?;
    if !joined.warnings.is_empty() && !is_universe {
        let [from, to] = [first, count - 1].map(|row| files[0].date(row));
        joined.notes.push(format!("The assets have {dates} in common, from {from} to {to}"));
    }
    Ok(joined)
}

fn intersect(files: &mut [Bars], numbering: &Numbering, joined: &mut Joined) {
    let mut numbers =
        Vec::from_iter(files.iter().enumerate().map(|(file, bars)| numbering.of(file, bars)));
    let counts = Vec::from_iter(numbers.iter().map(|numbers| numbers.iter().flatten().count()));
    forget_uncommon(&mut numbers);
    let is_cut = numbers
        .iter()
        .zip(counts)
        .any(|(numbers, before)| numbers.iter().flatten().count() < before);
    for (bars, numbers) in files.iter_mut().zip(&numbers) {
        joined.warnings.extend(left_out(bars, numbers, is_cut || !numbering.is_by_calendar()));
        joined.lost_entries.extend(lost_entries(bars, numbers));
        bars.merge(numbers);
    }
    share_dates(files);
}

/// Only the first of the `files` is left with the dates.
fn unite(files: &mut [Bars], numbering: &Numbering, joined: &mut Joined) {
    let merge = |(file, bars): (usize, &mut Bars)| {
        let numbers = numbering.of(file, bars);
        let told = (left_out(bars, &numbers, false), lost_entries(bars, &numbers));
        bars.merge(&numbers);
        let mut numbers = Vec::from_iter(numbers.into_iter().flatten());
        numbers.dedup();
        (numbers, told)
    };
    let (numbers, told): (Vec<_>, Vec<_>) =
        map_all(files.iter_mut().enumerate().collect(), merge).into_iter().unzip();
    for (warning, lost) in told {
        joined.warnings.extend(warning);
        joined.lost_entries.extend(lost);
    }
    // Each bar has the latest day that a file gives for it, so that no price is shown early.
    let mut latest = FxHashMap::<i128, Moment>::default();
    for (&number, &own) in
        numbers.iter().zip(&*files).flat_map(|(numbers, bars)| numbers.iter().zip(&*bars.dates))
    {
        let date = latest.entry(number).or_insert(own);
        *date =
            if own.civil.date() > date.civil.date() && !files[0].intraday { own } else { *date };
    }
    let mut all = Vec::from_iter(latest);
    all.sort_unstable_by_key(|(number, _)| *number);
    let places =
        FxHashMap::from_iter(all.iter().enumerate().map(|(place, (number, _))| (*number, place)));
    let spread = |(bars, numbers): (&mut Bars, Vec<i128>)| {
        let places = Vec::from_iter(numbers.iter().map(|number| places[number]));
        (bars.first, bars.dates) =
            (places.get(bars.first).copied().unwrap_or(all.len()), Arc::default());
        (places.len() < all.len()).then(|| listing(bars, &places, all.len()))
    };
    joined.listings = map_all(files.iter_mut().zip(numbers).collect(), spread);
    let first = files.iter().map(|bars| bars.first).min().unwrap_or(0);
    files.iter_mut().for_each(|bars| bars.first = first);
    files[0].dates = Arc::new(all.into_iter().map(|(_, date)| date).collect());
}

/// Spreads `bars` to their `places` among so many in `all`, and says where it has prices.
fn listing(bars: &mut Bars, places: &[usize], all: usize) -> Listing {
    let (Some(&first), Some(&last)) = (places.first(), places.last()) else {
        // None of its rows falls in a whole bar.
        (bars.close, bars.lines, bars.volume, bars.others) =
            (vec![1.0; all], vec![0; all].into(), None, Vec::new());
        bars.dividends = None;
        [&mut bars.open, &mut bars.high, &mut bars.low]
            .into_iter()
            .flatten()
            .for_each(|part| *part = vec![1.0; all]);
        return Listing { first: u32::MAX as usize, last: None, holidays: None };
    };
    bars.spread(places, all);
    let last = Some(last).filter(|&last| last + 1 < all && !bars.goes_on);
    let life = first..last.map_or(all, |last| last + 1);
    let holidays = (places.len() < life.len()).then(|| {
        let mut holidays = vec![0.0; all];
        holidays[life].fill(1.0);
        places.iter().for_each(|&place| holidays[place] = 0.0);
        Table::new(holidays)
    });
    Listing { first, last, holidays }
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
fn check_step(table: &Node, bars: &Bars, files: &[&Bars]) -> Result<()> {
    let Some(other) = files.iter().find(|other| lags(&bars.close, &other.close)) else {
        return Ok(());
    };
    let [late, early] = [bars, *other].map(|bars| bars.file.name());
    Err(refusal(table, format!("the prices of {late} follow those of {early} a bar late")).help(
        "if its prices are those of their dates, write dated = \"end\" beside its `file`; if they \
         are from the end of a period that begins then, write dated = \"start\"",
    ))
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
    let mut dates = files[0].dates.to_vec();
    for bars in files.iter().filter(|bars| !bars.intraday) {
        let later = dates.iter_mut().zip(&*bars.dates);
        later
            .filter(|(date, own)| own.civil.date() > date.civil.date())
            .for_each(|(date, own)| *date = *own);
    }
    let first = files.iter().map(|bars| bars.first).min().unwrap_or(0);
    let dates = Arc::new(dates);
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
        let is_sparse = column.is_sparse(inside.clone());
        let row = inside.clone().filter(has_entry).find(|&row| is_sparse && !is_kept(row))?;
        Some(LostEntry { column: column.name.clone(), place: bars.place(row) })
    };
    bars.others.iter().filter_map(lost).collect()
}

/// Rows are left out because another asset `lacks` them, or else for being too few for a longer bar.
fn left_out(bars: &Bars, numbers: &BarNumbers, lacks: bool) -> Option<String> {
    let rows = Vec::from_iter((bars.first..numbers.len()).filter(|&row| numbers[row].is_none()));
    let place = |&row: &usize| format!("{} (line {})", bars.date(row), bars.lines[row]);
    let (first, last) = (place(rows.first()?), place(rows.last()?));
    let which =
        if rows.len() == 1 { first } else { format!("the first {first} and the last {last}") };
    let count = text::counted(rows.len() as u64, "bar");
    let why = if lacks { "whose date another asset lacks" } else { "from a bar that is not whole" };
    Some(format!("{}: left out {count} {why}: {which}", bars.file.name()))
}
