//! Numbers as a spreadsheet shows them: `$1,234.50`, `1.234,50 €`, `CHF 1'234.50`, `(12.5)`.

use std::borrow::Cow;

const CURRENCY_SIGNS: [char; 12] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪', '฿', '￥', '円'];
const CURRENCY_WORDS: [&str; 9] = ["kr", "kr.", "Fr.", "SFr.", "zł", "Kč", "Ft", "Rs", "Rs."];

/// What stands before the decimals. The other of the two may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn symbol(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    /// The number in `cell` with every digit kept, spelled as `-1234.5` or `1.2e-3`.
    #[inline]
    pub fn plain(self, cell: &str) -> Option<Cow<'_, str>> {
        let unsigned = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
        let whole = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_plain = match &unsigned[whole..] {
            [] => true,
            [b'.', decimals @ ..] if self == Self::Point && !decimals.is_empty() => {
                decimals.iter().all(u8::is_ascii_digit)
            }
            _ => false,
        };
        if is_plain && whole > 0 { Some(cell.into()) } else { self.respell(cell).map(Cow::Owned) }
    }

    /// The float nearest to the number in `cell` times ten to the `power`, if that is a few digits
    /// and at most this mark. The digits and the power of ten are both exact, so one rounding gives it.
    #[inline(always)]
    pub fn short(self, cell: &str, power: i32) -> Option<f64> {
        let (number, rest) = self.short_at(cell.as_bytes(), power)?;
        rest.is_empty().then_some(number)
    }

    /// The same for the number that `text` starts with, and what follows that.
    #[inline(always)]
    pub fn short_at(self, text: &[u8], power: i32) -> Option<(f64, &[u8])> {
        const POWERS: [f64; 16] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        let (mut digits, mut rest) = (0i64, text);
        let mut take_digits = |rest: &mut &[u8]| {
            let length = rest.len();
            while let [digit @ b'0'..=b'9', later @ ..] = *rest {
                (digits, *rest) =
                    (digits.wrapping_mul(10).wrapping_add((digit - b'0').into()), later);
            }
            length - rest.len()
        };
        take_digits(&mut rest);
        let mut decimals = 0;
        if let Some(later) = rest.strip_prefix(&[self.symbol() as u8]) {
            rest = later;
            decimals = Some(take_digits(&mut rest)).filter(|&count| count > 0)?;
        }
        if !(1..POWERS.len()).contains(&(text.len() - rest.len())) {
            return None;
        }
        let exponent = power - decimals as i32;
        let scale = POWERS.get(exponent.unsigned_abs() as usize)?;
        Some((if exponent < 0 { digits as f64 / scale } else { digits as f64 * scale }, rest))
    }

    fn respell(self, cell: &str) -> Option<String> {
        let (negative, body) = undress(cell)?;
        let (mantissa, exponent) = match body.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i16>().ok()?)),
            None => (body, None),
        };
        let (whole, decimals) = mantissa.split_once(self.symbol()).unwrap_or((mantissa, ""));
        if !is_digits(decimals) || !self.is_whole(whole) || whole.len() + decimals.len() == 0 {
            return None;
        }
        let mut plain = String::with_capacity(body.len() + 2);
        plain.extend(negative.then_some('-'));
        plain.extend(whole.chars().filter(char::is_ascii_digit));
        plain.extend(whole.is_empty().then_some('0'));
        plain.extend((!decimals.is_empty()).then_some('.'));
        plain.push_str(decimals);
        plain.extend(exponent.map(|exponent| format!("e{exponent}")));
        Some(plain)
    }

    /// Digits, perhaps in groups of three, or of two and then three as in India.
    fn is_whole(self, whole: &str) -> bool {
        let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else { return true };
        let mut groups = whole.split(mark);
        let (first, last) = (groups.next().unwrap_or(""), groups.next_back().unwrap_or(""));
        (mark == self.other().symbol() || mark.is_whitespace() || matches!(mark, '\'' | '’'))
            && whole.split(mark).all(is_digits)
            && matches!(first.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3)
            && groups.all(|group| matches!(group.len(), 2 | 3))
            && last.len() == 3
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the number is negative, and its digits and marks without sign or currency.
fn undress(cell: &str) -> Option<(bool, &str)> {
    let cell = cell.strip_prefix("=\"").and_then(|text| text.strip_suffix('"')).unwrap_or(cell);
    let cell = cell.strip_prefix('\'').unwrap_or(cell);
    let mut start = cell.find(|c: char| c.is_ascii_digit())?;
    let end = cell.rfind(|c: char| c.is_ascii_digit())? + 1;
    let lead = cell[..start].strip_suffix(['.', ',']);
    start -= usize::from(lead.is_some_and(|lead| !lead.ends_with(char::is_alphabetic)));
    // `12.–` is twelve francs and no centimes.
    let no_decimals = [".-", ".–", ",-", ",–", "."];
    let (before, after) = (&cell[..start], &cell[end..]);
    let after = no_decimals.iter().find_map(|mark| after.strip_prefix(mark)).unwrap_or(after);
    let minus = ['-', '−', '–'];
    let bracketed = before.contains('(') && after.contains(')');
    let is_sign = |c: char| {
        c.is_whitespace() || c == '+' || minus.contains(&c) || bracketed && matches!(c, '(' | ')')
    };
    let dressed = [before, after].iter().all(|side| is_currency(side.trim_matches(is_sign)));
    let negative = bracketed || before.contains(minus) || after.contains(minus);
    dressed.then_some((negative, &cell[start..end]))
}

/// Nothing, a sign (`€`, `US$`), a code (`CHF`) or a short name (`kr`).
fn is_currency(text: &str) -> bool {
    let letters = text.trim_matches(CURRENCY_SIGNS);
    let is_code = letters.len() == 3 || letters.len() < 3 && letters.len() < text.len();
    text.is_empty()
        || is_code && letters.bytes().all(|byte| byte.is_ascii_uppercase())
        || CURRENCY_WORDS.contains(&text)
}

/// Whether `cell` is a number with either decimal mark.
pub fn is_number(cell: &str) -> bool {
    DecimalMark::Point.plain(cell).is_some() || DecimalMark::Comma.plain(cell).is_some()
}

/// Whether `cell` starts as `05` does, which is how no amount is written.
pub fn has_leading_zero(cell: &str) -> bool {
    matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// What the cells of a column show about its decimal mark.
#[derive(Debug, Default)]
pub struct MarkSurvey {
    point: bool,
    comma: bool,
    doubt: Option<(u64, String)>,
}

impl MarkSurvey {
    /// Notes which marks can read `cell`.
    pub fn see(&mut self, line: u64, cell: &str) {
        match (DecimalMark::Point.plain(cell), DecimalMark::Comma.plain(cell)) {
            (Some(_), None) => self.point = true,
            (None, Some(_)) => self.comma = true,
            (Some(one), Some(other)) if one != other && self.doubt.is_none() => {
                self.doubt = Some((line, cell.to_owned()));
            }
            _ => {}
        }
    }

    /// The mark that some cell needs, if no cell needs the other.
    pub fn proven(&self) -> Option<DecimalMark> {
        match (self.point, self.comma) {
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    /// The line and text of the first cell whose value depends on the mark, such as `1,234`.
    pub fn doubt(&self) -> Option<(u64, &str)> {
        self.doubt.as_ref().map(|(line, cell)| (*line, cell.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    #[test]
    fn spellings_give_the_plain_number() {
        for (mark, cell, plain) in [
            (Point, "$1,234.50", "1234.50"),
            (Point, "CHF 1’234.50", "1234.50"),
            (Point, "Fr. 12.–", "12"),
            (Point, "₹1,23,456.7", "123456.7"),
            (Point, "($12.5)", "-12.5"),
            (Point, "-US$ .5", "-0.5"),
            (Point, "1.5E+03", "1.5e3"),
            (Point, "=\"7.5\"", "7.5"),
            (Comma, "1.234,50 €", "1234.50"),
            (Comma, "1\u{202f}234,5 EUR", "1234.5"),
            (Comma, "−0,125", "-0.125"),
        ] {
            assert_eq!(mark.plain(cell).as_deref(), Some(plain), "{cell}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(2000))]
        #[test]
        fn a_short_number_is_the_float_nearest_to_its_digits(
            cell in "[0-9]{0,9}[.,]?[0-9]{0,9}[.x]?", power in -2..10i32,
        ) {
            for mark in [Point, Comma] {
                let Some(short) = mark.short(&cell, power) else { continue };
                let plain = mark.plain(&cell).map(|plain| format!("{plain}e{power}").parse());
                proptest::prop_assert_eq!(Some(Ok(short)), plain);
            }
        }
    }

    #[test]
    fn other_things_are_no_numbers() {
        for cell in ["", "-", "1.2M", "5%", "1,2,3", "01.02.2024", "2024-01-02", "1e", "NaN", "1 2"]
        {
            assert!(!is_number(cell), "{cell}");
        }
    }

    #[test]
    fn one_clear_cell_settles_a_column() {
        let mut survey = MarkSurvey::default();
        survey.see(2, "12");
        survey.see(3, "1,234");
        assert_eq!((survey.proven(), survey.doubt()), (None, Some((3, "1,234"))));
        survey.see(4, "0,987");
        assert_eq!(survey.proven(), Some(Comma));
    }
}
