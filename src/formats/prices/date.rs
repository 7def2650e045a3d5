//! The spellings of a date, kept apart from the order of day and month that a column decides.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};

/// In English, German, French, Spanish, Italian, Portuguese and Dutch. Three letters or more of
/// a name stand for it.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz maerz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
];

/// Words that add nothing to a date. The start of one stands for it.
const FILLERS: &str = "monday tuesday wednesday thursday friday saturday sunday montag dienstag \
    mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi \
    dimanche st nd rd th er of de at um z utc 年 月 日 년 월 일";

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

/// A date as a cell gives it.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    /// What it means in each [`DateOrder`].
    readings: [Option<Date>; 3],
    /// False for a month or a year, which stands for its first day.
    pub has_day: bool,
    pub time: Option<Time>,
}

impl Written {
    /// `None` if `text` is no date in any order.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_matches(['\'', '"', '=', '#']);
        let written = Self::counted(text).or_else(|| Self::spelled(text))?;
        written.readings.iter().any(Option::is_some).then_some(written)
    }

    pub fn date(&self, order: DateOrder) -> Option<Date> {
        self.readings[order as usize]
    }

    /// The date, if the order makes no difference.
    pub fn evident(&self) -> Option<Date> {
        self.readings[0].filter(|_| self.readings.iter().all(|it| *it == self.readings[0]))
    }

    /// A spreadsheet's count of days, or Unix time.
    fn counted(text: &str) -> Option<Self> {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let (whole, rest) = text.split_at(digits);
        let (epoch, milliseconds) = match digits {
            5 => (date(1899, 12, 30), 86_400_000.0),
            9 | 10 => (date(1970, 1, 1), 1000.0),
            12 | 13 if !whole.starts_with("19") && !whole.starts_with("20") => {
                (date(1970, 1, 1), 1.0)
            }
            _ => return None,
        };
        let count: f64 = format!("{whole}{}", rest.replace(',', ".")).parse().ok()?;
        // A fraction of a day is saved with too few digits to give more than the second.
        let step = if digits == 5 { 1000 } else { 1 };
        let since = ((count * milliseconds / step as f64).round() as i64).checked_mul(step)?;
        let moment = DateTime::from(epoch).checked_add(SignedDuration::from_millis(since)).ok()?;
        Some(Self { readings: [Some(moment.date()); 3], has_day: true, time: Some(moment.time()) })
    }

    fn spelled(text: &str) -> Option<Self> {
        let (day, time, year) = split_time(text)?;
        let mut parts = Parts::default();
        for token in tokens(day).chain(year) {
            parts.push(token)?;
        }
        parts.written(time)
    }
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

/// The text before a time such as `4:00 PM EST`, the time, and a year that follows it. A time zone
/// is passed over, so that a trading day keeps the date that the file shows.
fn split_time(text: &str) -> Option<(&str, Option<Time>, Option<&str>)> {
    let Some(colon) = text.find(':') else { return Some((text, None, None)) };
    let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let rest = &text[day.len()..];
    let end = rest.find(|c: char| !c.is_ascii_digit() && !matches!(c, ':' | '.'));
    let (clock, after) = rest.split_at(end.unwrap_or(rest.len()));
    let (clock, decimals) = clock.split_once('.').unwrap_or((clock, ""));
    let mut fields = clock.split(':').map(|field| field.parse::<i8>().ok());
    let (hour, minute, second) =
        (fields.next()??, fields.next()??, fields.next().unwrap_or(Some(0))?);
    let is =
        |word: &str, spellings: [&str; 2]| spellings.iter().any(|it| word.eq_ignore_ascii_case(it));
    let hour = match tokens(after).next() {
        Some(word) if is(word, ["am", "a"]) => hour % 12,
        Some(word) if is(word, ["pm", "p"]) => hour % 12 + 12,
        _ => hour,
    };
    let padded = decimals.chars().chain(std::iter::repeat('0')).take(9);
    let nanosecond = padded.map(|c| c.to_digit(10)).try_fold(0, |sum, it| Some(sum * 10 + it?))?;
    let year = after.split(' ').next_back().filter(|it| it.len() == 4 && it.parse::<u16>().is_ok());
    Some((day, Some(Time::new(hour, minute, second, nanosecond as i32).ok()?), year))
}

/// The numbers of a date, and the name of its month.
#[derive(Default)]
struct Parts<'a> {
    numbers: [&'a str; 4],
    count: usize,
    month: Option<i8>,
}

impl<'a> Parts<'a> {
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
        let packed = |it: &str| ymd(&it[..4], number(&it[4..6]), &it[6..8]);
        let mut numbers = &self.numbers[..self.count];
        if let ([_, clock] | [_, _, _, clock], None) = (numbers, self.month)
            && (numbers.len() == 4 || numbers[0].len() == 8)
        {
            time = Some(packed_time(clock)?);
            numbers = &numbers[..numbers.len() - 1];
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
                return Some(Written { readings: [first; 3], has_day: false, time });
            }
        };
        // A year of four digits at the end leaves nothing to ask of a date such as 01/01/2024.
        let [day_first, month_first, year_first] = readings;
        let alike = day_first.filter(|_| day_first == month_first);
        let year_first = year_first.or(alike.filter(|_| numbers.iter().any(|it| it.len() == 4)));
        Some(Written { readings: [day_first, month_first, year_first], has_day: true, time })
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
