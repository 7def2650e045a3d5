//! The spellings of a date, kept apart from the order of day and month that a column decides.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};

/// In English, German, French, Spanish, Italian, Portuguese, Dutch and Russian. Three letters or
/// more of a name stand for it.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari январь января",
    "february februar février fevrier febrero febbraio fevereiro februari февраль февраля",
    "march märz maerz mrz mars marzo março maart mrt марта",
    "april avril abril aprile апрель апреля",
    "may mai mayo maggio maio mei май мая",
    "june juni juin junio giugno junho июнь июня",
    "july juli juillet julio luglio julho июль июля",
    "august août aout agosto augustus августа",
    "september septembre septiembre settembre setembro сентябрь сентября",
    "october oktober octobre octubre ottobre outubro октябрь октября",
    "november novembre noviembre novembro ноябрь ноября",
    "december dezember décembre decembre diciembre dicembre dezembro декабрь декабря",
];

/// Words that add nothing to a date. The start of one stands for it.
const FILLERS: &str = "monday tuesday wednesday thursday friday saturday sunday montag dienstag \
    mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi \
    dimanche st nd rd th er of de at um z utc 年 月 日 년 월 일 г";

/// The zones whose names tell summer from winter, with their hours ahead of UTC.
const ZONES: [(&str, i32); 13] = [
    ("EST", -5),
    ("EDT", -4),
    ("CST", -6),
    ("CDT", -5),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
    ("BST", 1),
    ("CET", 1),
    ("CEST", 2),
    ("MEZ", 1),
    ("MESZ", 2),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

impl DateOrder {
    pub const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];

    /// As the key `date_order` spells it.
    pub fn key(self) -> &'static str {
        ["dmy", "mdy", "ymd"][self as usize]
    }
}

/// Whether `text` is a date with a day, a month and a year, in any order.
pub fn is_day(text: &str) -> bool {
    Written::parse(text).is_some_and(|written| written.has_day)
}

/// A date as a cell gives it.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    /// What it means in each [`DateOrder`].
    readings: [Option<Date>; 3],
    /// False for a month or a year, which stands for its first day.
    pub has_day: bool,
    pub time: Option<Time>,
    /// The seconds by which the time is ahead of UTC; 0 if the cell does not say.
    pub offset: i32,
}

impl Written {
    /// `None` if `text` is no date in any order.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(day) = plain_day(text.as_bytes()) {
            return Some(Self { readings: [Some(day); 3], has_day: true, time: None, offset: 0 });
        }
        let text = text.trim_matches(['\'', '"', '=', '#']);
        let spelled = || Self::spelled(text).filter(Self::is_date);
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let counted = match digits {
            5 => Self::of_spreadsheet_days(text),
            12 if text.starts_with("19") || text.starts_with("20") => None,
            9 | 10 | 12 | 13 | 15 | 16 | 18 | 19 => {
                Self::of_unix_time(text, Self::ticks_of(text[..digits].parse().ok()?))
            }
            _ => None,
        };
        counted.or_else(spelled)
    }

    pub fn is_date(&self) -> bool {
        self.readings.iter().any(Option::is_some)
    }

    /// This date at the time of day `clock`.
    pub fn at(self, clock: &str) -> Option<Self> {
        let Self { time, offset, .. } = Self::spelled(&format!("2000-01-01 {clock}"))?;
        Some(Self { time, offset, ..self })
    }

    pub fn date(&self, order: DateOrder) -> Option<Date> {
        self.readings[order as usize]
    }

    /// The date, if the order makes no difference.
    pub fn evident(&self) -> Option<Date> {
        self.readings[0].filter(|_| self.readings.iter().all(|date| *date == self.readings[0]))
    }

    /// Days since the end of 1899, as Excel counts them.
    pub fn of_spreadsheet_days(text: &str) -> Option<Self> {
        let days =
            text.replace(',', ".").parse::<f64>().ok().filter(|days| (1.0..1e5).contains(days))?;
        // Excel has a 29 February 1900, which never was.
        let epoch = date(1899, 12, if days < 60.0 { 31 } else { 30 });
        // A fraction of a day is saved with too few digits to give more than the second.
        Self::after(epoch, SignedDuration::from_secs((days * 86_400.0).round() as i64))
    }

    /// The ticks in a second of Unix time that reaches `largest`, which is before the year 2286.
    pub fn ticks_of(largest: u64) -> i64 {
        let fits = |ticks: &i64| largest / (*ticks as u64) < 10_000_000_000;
        [1, 1000, 1_000_000].into_iter().find(fits).unwrap_or(1_000_000_000)
    }

    /// The time since 1970, counted with so many `ticks` in a second.
    pub fn of_unix_time(text: &str, ticks: i64) -> Option<Self> {
        let since = match text.parse::<i64>() {
            Ok(count) => {
                SignedDuration::new(count / ticks, (count % ticks * (1_000_000_000 / ticks)) as i32)
            }
            Err(_) => {
                let count: f64 = text.replace(',', ".").parse().ok()?;
                SignedDuration::from_millis((count * 1000.0 / ticks as f64).round() as i64)
            }
        };
        Self::after(date(1970, 1, 1), since)
    }

    fn after(epoch: Date, since: SignedDuration) -> Option<Self> {
        let moment = DateTime::from(epoch).checked_add(since).ok()?;
        let (readings, time) = ([Some(moment.date()); 3], Some(moment.time()));
        Some(Self { readings, has_day: true, time, offset: 0 })
    }

    /// A date that is not a count of days or seconds. It may have no reading.
    pub fn spelled(text: &str) -> Option<Self> {
        let (day, time, after) = split_time(text)?;
        let is_year = |word: &&str| word.len() == 4 && word.bytes().all(|b| b.is_ascii_digit());
        let mut parts = DateParts::default();
        for token in tokens(day).chain(after.split(' ').next_back().filter(is_year)) {
            parts.push(token)?;
        }
        Some(Self { offset: offset(after).unwrap_or(0), ..parts.written(time)? })
    }
}

/// The day of a `text` such as `2024-01-31`, as most large files spell theirs.
#[inline(always)]
pub fn plain_day(text: &[u8]) -> Option<Date> {
    let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] = text else { return None };
    let is_digits = [y2, y3, m0, m1, d0, d1].iter().all(u8::is_ascii_digit);
    if !is_digits || !matches!([y0, y1], [b'1', b'9'] | [b'2', b'0']) {
        return None;
    }
    let number = |tens: u8, ones: u8| 10 * (tens - b'0') + (ones - b'0');
    let year = 100 * i16::from(number(y0, y1)) + i16::from(number(y2, y3));
    Date::new(year, number(m0, m1) as i8, number(d0, d1) as i8).ok()
}

/// The seconds ahead of UTC that what follows a time gives: `-05:00`, `GMT+0530`, `+01`, `EDT`.
fn offset(after: &str) -> Option<i32> {
    let Some(sign) = after.find(['+', '-']) else {
        let hours = |word| ZONES.iter().find(|(name, _)| *name == word).map(|(_, hours)| hours);
        return tokens(after).find_map(hours).map(|hours| hours * 3600);
    };
    let clock = after[sign + 1..].split(' ').next()?;
    let (hours, minutes) =
        clock.split_once(':').or(clock.split_at_checked(2)).unwrap_or((clock, ""));
    let minutes =
        i32::from(hours.parse::<u8>().ok()?) * 60 + i32::from(minutes.parse::<u8>().unwrap_or(0));
    Some(if after[sign..].starts_with('-') { -60 * minutes } else { 60 * minutes })
}

/// The runs of digits and the runs of letters.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let numeric = text.chars().next()?.is_ascii_digit();
        let end = text.find(|c: char| !c.is_alphanumeric() || c.is_ascii_digit() != numeric);
        let token;
        (token, text) = text.split_at(end.unwrap_or(text.len()));
        Some(token)
    })
}

/// The text before a time such as `4:00 PM EST`, the time, and the text after its digits.
fn split_time(text: &str) -> Option<(&str, Option<Time>, &str)> {
    let Some(colon) = text.find(':') else { return Some((text, None, "")) };
    let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let rest = &text[day.len()..];
    let end = rest.find(|c: char| !c.is_ascii_digit() && !matches!(c, ':' | '.'));
    let (clock, after) = rest.split_at(end.unwrap_or(rest.len()));
    let (clock, decimals) = clock.split_once('.').unwrap_or((clock, ""));
    let mut fields = clock.split(':').map(|field| field.parse::<i8>().ok());
    let (hour, minute, second) =
        (fields.next()??, fields.next()??, fields.next().unwrap_or(Some(0))?);
    let is = |word: &str, spellings: [&str; 2]| {
        spellings.iter().any(|spelling| word.eq_ignore_ascii_case(spelling))
    };
    let hour = match tokens(after).next() {
        Some(word) if is(word, ["am", "a"]) => hour % 12,
        Some(word) if is(word, ["pm", "p"]) => hour % 12 + 12,
        _ => hour,
    };
    let padded = decimals.chars().chain(std::iter::repeat('0')).take(9);
    let nanosecond =
        padded.map(|c| c.to_digit(10)).try_fold(0, |sum, digit| Some(sum * 10 + digit?))?;
    Some((day, Some(Time::new(hour, minute, second, nanosecond as i32).ok()?), after))
}

/// The numbers of a date, and the name of its month.
#[derive(Default)]
struct DateParts<'a> {
    numbers: [&'a str; 4],
    count: usize,
    month: Option<i8>,
}

impl<'a> DateParts<'a> {
    fn push(&mut self, token: &'a str) -> Option<()> {
        if token.starts_with(|c: char| c.is_ascii_digit()) {
            *self.numbers.get_mut(self.count)? = token;
            self.count += 1;
        } else if token != "T" {
            let word = token.to_lowercase();
            let among = |names: &str| names.split(' ').any(|name| name.starts_with(&word));
            match MONTHS.into_iter().position(among).filter(|_| word.len() > 2) {
                Some(index) => self.month = Some(index as i8 + 1),
                None => among(FILLERS).then_some(())?,
            }
        }
        Some(())
    }

    fn written(&self, mut time: Option<Time>) -> Option<Written> {
        let number = |text: &str| text.parse::<i8>().ok().filter(|_| text.len() <= 2);
        let ymd = |year: &str, month: Option<i8>, day: &str| {
            Date::new(full_year(year)?, month?, number(day)?).ok()
        };
        let packed = |digits: &str| ymd(&digits[..4], number(&digits[4..6]), &digits[6..8]);
        let mut numbers = &self.numbers[..self.count];
        if let ([_, clock] | [_, _, _, clock], None) = (numbers, self.month)
            && (numbers.len() == 4 || matches!(numbers[0].len(), 6 | 8))
        {
            time = Some(packed_time(clock)?);
            numbers = &numbers[..numbers.len() - 1];
        }
        let pairs;
        if let (&[all], None) = (numbers, self.month)
            && all.len() == 6
        {
            pairs = [&all[..2], &all[2..4], &all[4..]];
            numbers = &pairs;
        }
        let readings = match (numbers, self.month) {
            (&[y, m, d], None) if y.len() == 4 => [ymd(y, number(m), d); 3],
            (&[a, b, c], None) => {
                [ymd(c, number(b), a), ymd(c, number(a), b), ymd(a, number(b), c)]
            }
            (&[y, d] | &[d, y], month @ Some(_)) if y.len() == 4 && d.len() <= 2 => {
                [ymd(y, month, d); 3]
            }
            (&[a, b], month @ Some(_)) => [ymd(b, month, a), ymd(b, month, a), ymd(a, month, b)],
            (&[all], None) if all.len() == 8 => [packed(all); 3],
            (&[all], None) if matches!(all.len(), 12 | 14) => {
                time = Some(packed_time(&all[8..])?);
                [packed(all); 3]
            }
            _ => {
                let first = match (numbers, self.month) {
                    (&[y, m] | &[m, y], None) if y.len() == 4 && m.len() <= 2 => {
                        ymd(y, number(m), "1")
                    }
                    (&[y], month) if y.len() == 4 => ymd(y, month.or(Some(1)), "1"),
                    _ => None,
                };
                return Some(Written { readings: [first; 3], has_day: false, time, offset: 0 });
            }
        };
        // A year of four digits at the end leaves nothing to ask of a date such as 01/01/2024.
        let [day_first, month_first, year_first] = readings;
        let alike = day_first.filter(|_| day_first == month_first);
        let year_first =
            year_first.or(alike.filter(|_| numbers.iter().any(|part| part.len() == 4)));
        Some(Written {
            readings: [day_first, month_first, year_first],
            has_day: true,
            time,
            offset: 0,
        })
    }
}

/// Two digits mean 1950 to 2049.
fn full_year(text: &str) -> Option<i16> {
    match (text.len(), text.parse().ok()?) {
        (2, year @ 0..50) => Some(2000 + year),
        (2, year) => Some(1900 + year),
        (4, year @ 1600..2400) => Some(year),
        _ => None,
    }
}

/// `0930`, `093000`, or `93000` once a spreadsheet has dropped the zero.
fn packed_time(text: &str) -> Option<Time> {
    let clock = text.parse::<i32>().ok().filter(|_| text.len() <= 6)?;
    let clock = if text.len() <= 4 { clock * 100 } else { clock };
    Time::new((clock / 10_000) as i8, (clock / 100 % 100) as i8, (clock % 100) as i8, 0).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_are_read() {
        let spellings = "2024-03-05|2024/3/5|2024.03.05|20240305|5 March 2024|Mar 05, 2024|\
            Tuesday, March 5th, 2024|05-MAR-2024|5. März 2024|mar. 5 mars 2024|2024年3月5日|45356|\
            5 de marzo de 2024|1709596800|1709596800000|2024-03-05T00:00:00Z|20240305 000000|\
            2024-03-05 00:00:00-05:00|Tue Mar 5 00:00:00 UTC 2024|05Mar2024|5 Mar 2024 12:00 AM";
        for text in spellings.split('|') {
            let written = Written::parse(text).expect(text);
            assert_eq!(written.evident(), Some(date(2024, 3, 5)), "{text}");
            assert_eq!(written.time.unwrap_or_default(), Time::MIN, "{text}");
        }
    }

    #[test]
    fn times_are_read() {
        for text in ["3/5/2024 4:30 PM", "45356,6875", "202403051630", "2024-03-05T16:30:00.000"] {
            assert_eq!(Written::parse(text).unwrap().time, Time::new(16, 30, 0, 0).ok(), "{text}");
        }
    }

    #[test]
    fn numbers_alone_keep_every_reading() {
        let written = Written::parse("01/02/03").unwrap();
        let readings = DateOrder::ALL.map(|order| written.date(order).unwrap());
        assert_eq!(readings, [date(2003, 2, 1), date(2003, 1, 2), date(2001, 2, 3)]);
        assert_eq!(written.evident(), None);
    }

    #[test]
    fn other_things_are_no_dates() {
        for text in ["", "Total", "2023-02-29", "13/13/2024", "Jan 24", "As of 2024-01-02", "1:2"] {
            assert!(Written::parse(text).is_none(), "{text}");
        }
    }
}
