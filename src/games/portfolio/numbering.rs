//! [`Numbering`]: which joined bar each row of each file belongs to.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime};

use super::calendar::Interval;
use super::period::{Dated, Period};
use crate::base::error::Result;
use crate::base::sync::map_all;
use crate::base::text;
use crate::formats::data::Moment;
use crate::formats::document::Node;
use crate::formats::prices::Bars;

/// Of a universe, a file with fewer rows than this does not show how long its bars are.
const FEWEST_ROWS: usize = 4;
/// Of more files than this, a note gives only the number.
const MOST_NAMED: usize = 3;

/// For each row of a file, the joined bar that it belongs to, if any. The numbers never fall.
pub type BarNumbers = Vec<Option<i128>>;

pub struct Numbering {
    /// One of each for each file.
    periods: Vec<Period>,
    pub dated: Vec<Dated>,
    longest: Period,
    /// The days of each joined bar, unless that is a day or less.
    long_bars: Vec<RangeInclusive<Date>>,
    /// Only in a universe: the last day of any file. One that stops before it is delisted.
    last_day: Option<Date>,
}

impl Numbering {
    pub fn new(
        tables: &[&Node],
        files: &[Bars],
        is_universe: bool,
        interval: Option<&Node>,
    ) -> Result<Self> {
        let mut periods = map_all(files.iter().collect(), Period::of);
        let is_shown = |&file: &usize| !is_universe || files[file].dates.len() >= FEWEST_ROWS;
        let shown = (0..files.len()).filter(is_shown).map(|file| periods[file]).max();
        let of_files = shown.or(periods.iter().copied().max()).unwrap_or(Period::Day);
        periods.iter_mut().for_each(|period| *period = of_files.min(*period));
        let longest = interval.map_or(Ok(of_files), |key| asked_for(key, of_files, &files[0]))?;
        let is_one_calendar =
            longest == of_files && files.iter().all(|bars| bars.dates == files[0].dates);
        let dated = |file: usize| match is_one_calendar {
            true => Ok(Dated::End),
            false => periods[file].dated(&files[file], tables[file]),
        };
        let dated = (0..files.len()).map(dated).collect::<Result<_>>()?;
        let mut numbering = Self { periods, dated, longest, long_bars: Vec::new(), last_day: None };
        if longest > Period::Day {
            numbering.find_long_bars(files, is_universe);
        }
        Ok(numbering)
    }

    /// They are those of the first file whose bars are longest, and in a universe of the others too. If
    /// no file has such bars, they are the calendar's.
    fn find_long_bars(&mut self, files: &[Bars], is_universe: bool) {
        let covered = Vec::from_iter((0..files.len()).map(|file| self.covered(file, &files[file])));
        let ends = covered
            .iter()
            .flat_map(|rows| rows.first().into_iter().chain(rows.last()))
            .map(|days| *days.end());
        let (Some(first), Some(last)) = (ends.clone().min(), ends.max()) else { return };
        self.last_day = is_universe.then_some(last);
        let mut long = covered
            .into_iter()
            .zip(&self.periods)
            .filter(|(_, period)| **period == self.longest)
            .map(|(rows, _)| rows);
        self.long_bars = long.next().unwrap_or_else(|| self.longest.of_calendar(first, last));
        if is_universe {
            let mut by_end =
                BTreeMap::from_iter(self.long_bars.drain(..).map(|days| (*days.end(), days)));
            for days in long.flatten() {
                if by_end
                    .range(*days.end()..)
                    .next()
                    .is_none_or(|(_, later)| later.start() > days.end())
                {
                    by_end.insert(*days.end(), days);
                }
            }
            self.long_bars = by_end.into_values().collect();
        }
    }

    fn covered(&self, file: usize, bars: &Bars) -> Vec<RangeInclusive<Date>> {
        self.periods[file].covered_days(bars, self.dated[file])
    }

    /// Whether some file's bars are shorter than the joined ones.
    pub fn merges(&self) -> bool {
        self.periods.iter().any(|&period| period < self.longest)
    }

    /// Whether those of all files are.
    pub fn is_by_calendar(&self) -> bool {
        self.periods.iter().all(|&period| period < self.longest)
    }

    /// Those of the `bars` of the file of that number. A row belongs to the long bar in which it closes.
    pub fn of(&self, file: usize, bars: &Bars) -> BarNumbers {
        if self.longest == Period::Day {
            return times(bars);
        }
        let rows = self.covered(file, bars);
        let last_day = self.last_day.or(rows.last().map(|days| *days.end()));
        let place = |days: &RangeInclusive<Date>| {
            let place = self.long_bars.partition_point(|long| long.end() < days.end());
            let long = self.long_bars.get(place).filter(|long| long.contains(days.end()))?;
            // Where the file stops early in a bar, its price would stand beside a later one.
            self.periods[file].reaches(last_day?, *long.end()).then_some(place as i128)
        };
        rows.iter().map(place).collect()
    }

    /// What was done to which of the `files`.
    pub fn notes(&self, files: &[Bars]) -> Vec<String> {
        let (long, mut notes) = (self.longest.name(), Vec::<(String, Vec<String>)>::new());
        for (file, bars) in files.iter().enumerate() {
            let merged = format!(
                "its bars are merged into one a {long}, so rules and `flow` act once a {long}"
            );
            let dated =
                format!("a date is taken as the start of its {}", self.periods[file].name());
            let own = [
                (merged, self.periods[file] < self.longest),
                (dated, self.dated[file] == Dated::Start),
            ];
            for (note, _) in own.into_iter().filter(|(_, holds)| *holds) {
                match notes.iter_mut().find(|(known, _)| *known == note) {
                    Some((_, names)) => names.push(bars.file.name()),
                    None => notes.push((note, vec![bars.file.name()])),
                }
            }
        }
        let told = |(note, mut names): (String, Vec<String>)| {
            names.dedup();
            match names.len() {
                ..=MOST_NAMED => names.iter().map(|name| format!("{name}: {note}")).collect(),
                count => {
                    vec![format!("In each of {}, {note}", text::counted(count as u64, "file"))]
                }
            }
        };
        notes.into_iter().flat_map(told).collect()
    }
}

/// The length of a bar that the key `interval` asks for, of files such as `bars` whose longest is `own`.
fn asked_for(key: &Node, own: Period, bars: &Bars) -> Result<Period> {
    let asked = match Interval::read(key)? {
        Interval::Months(months) => Period::Months(months as i32),
        Interval::Seconds(seconds) if seconds > 86_400.0 => Period::Week,
        _ => Period::Day,
    };
    let problem = match () {
        _ if bars.intraday => {
            format!("cannot be set, since {} has several bars a day", bars.file.name())
        }
        _ if asked < own => {
            format!("is shorter than the bars of the files, which have one a {}", own.name())
        }
        _ => return Ok(asked),
    };
    Err(key
        .error(problem)
        .help("remove it, and count `days` and each strategy's bars by the files' own"))
}

/// Numbers the rows by their day, or by their instant where a day has several bars.
fn times(bars: &Bars) -> BarNumbers {
    const EPOCH: Moment = Moment { civil: DateTime::ZERO, offset: 0 };
    let time = |&moment: &Moment| match bars.intraday {
        true => moment.since(EPOCH).as_nanos(),
        false => {
            i128::from(moment.civil.year()) << 16
                | i128::from(moment.civil.month()) << 8
                | i128::from(moment.civil.day())
        }
    };
    bars.dates.iter().map(time).map(Some).collect()
}
