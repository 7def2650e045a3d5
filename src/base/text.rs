//! Users' text: decoding it, and keeping it plain text on a terminal and in a spreadsheet.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How much is looked at from the first byte that is not ASCII. More would only cost time.
const EVIDENCE_BYTES: usize = 16 << 10;
/// A domain that stands for Western Europe. Without this hint, `£10.00` would be Polish `Ł10.00`.
const REGION: &[u8] = b"uk";

/// The encoding that the byte-order mark of a file names, else the one that its letters suggest.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    // ASCII is no evidence, but for the last of it, and the detector is slow to pass over it.
    let plain = bytes.chunks(EVIDENCE_BYTES).take_while(|chunk| chunk.is_ascii()).map(<[u8]>::len);
    let bytes = &bytes[plain.sum::<usize>().saturating_sub(2)..];
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + EVIDENCE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(Some(REGION), Utf8Detection::Allow)
}

/// The text of a file in any common encoding, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode_with_bom_removal(bytes).0
}

/// Whether `line` opens or closes a block of Markdown, as around a file copied from a chat.
#[inline]
pub fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

/// `text` on one line, with nothing that a terminal would take as a command.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let show = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        c if c.is_control() || reorders(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(show).collect()
}

/// Like [`printable`], but keeps line breaks.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// `text`, cut to `most` characters with an ellipsis if it is longer.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    text.chars().take(most.saturating_sub(1)).chain(['…']).collect::<String>().into()
}

/// A user's name for something, printable. One past all reason loses its middle, since neighbours
/// differ most at their ends.
pub fn label(name: &str) -> String {
    const KEPT: usize = 80;
    let letters = Vec::from_iter(printable(name).chars());
    if letters.len() <= 2 * KEPT {
        return String::from_iter(letters);
    }
    letters[..KEPT].iter().chain(&['…']).chain(&letters[letters.len() - KEPT..]).collect()
}

/// Where a spreadsheet that takes `;` or a tab for the separator starts a new cell. It heeds no
/// quotes there, because they do not start one of its own cells.
const CELL_BREAKS: [char; 4] = [';', '\t', '\n', '\r'];

/// `text` for a CSV cell, with an apostrophe before whatever a spreadsheet would run as a formula.
pub fn to_cell(text: &str) -> Cow<'_, str> {
    rewrite_cells(text, |rest| needs_guard(rest).then_some(("'", 0)))
}

/// The inverse of [`to_cell`].
#[inline]
pub fn from_cell(cell: &str) -> Cow<'_, str> {
    if !cell.as_bytes().contains(&b'\'') {
        return cell.into();
    }
    rewrite_cells(cell, |rest| rest.strip_prefix('\'').is_some_and(needs_guard).then_some(("", 1)))
}

/// At each start of a cell, `edit` may give a text to put in, and the number of bytes to skip.
fn rewrite_cells(text: &str, edit: fn(&str) -> Option<(&'static str, usize)>) -> Cow<'_, str> {
    let (mut edited, mut done) = (None::<String>, 0);
    for start in [0].into_iter().chain(text.match_indices(CELL_BREAKS).map(|(at, _)| at + 1)) {
        if let Some((added, skipped)) = edit(&text[start..]) {
            edited.get_or_insert_default().extend([&text[done..start], added]);
            done = start + skipped;
        }
    }
    edited.map_or(text.into(), |edited| (edited + &text[done..]).into())
}

fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches(['\'', '"', ' ', '\u{a0}', '\u{3000}']);
    text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠', '\t', '\r'])
}

/// `text` as one word of a command, in quotes if a shell needs them.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_-.,:=/%+".contains(c));
    let quoted = shlex::try_quote(text).ok().filter(|_| !is_plain || text.starts_with('='));
    quoted.unwrap_or(text.into()).into_owned()
}

/// `text` with each accent joined to its letter. macOS often writes the two apart.
pub fn composed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}

/// Whether `c` may follow the first letter of a name. Some scripts cannot spell without marks.
pub fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

/// A name as a column or a dotted key spells it: `Homeowner's bonus` is `homeowners_bonus`.
pub fn slug(name: &str) -> String {
    let lower = composed(name).to_lowercase().replace(['\'', '’'], "");
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

/// What a rule calls a ticker: `BRK-B` is `brk_b`, `^GSPC` is `gspc`, and `7203.T` is `_7203_t`.
pub fn name_of_ticker(ticker: &str) -> String {
    let name = slug(ticker);
    if name.starts_with(char::is_alphabetic) { name } else { format!("_{name}") }
}

/// The name in `known` that `typed` most likely was meant to be.
pub fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = shorten(typed, 80).to_lowercase();
    let likeness = |name: &str| {
        let name = shorten(name, 80).to_lowercase();
        let by_edits = strsim::normalized_damerau_levenshtein(&typed, &name);
        let by_prefix = strsim::jaro_winkler(&typed, &name);
        (by_edits >= 0.5 || by_prefix >= 0.8).then_some(by_edits + by_prefix)
    };
    let close = known.iter().rev().filter_map(|&name| Some((likeness(name)?, name)));
    close.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// A decimal number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let number = number.to_string();
    let first = number.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
    let point = number.find('.').unwrap_or(number.len());
    let mut out = String::new();
    for (at, c) in number.char_indices() {
        if at > first && at < point && (point - at).is_multiple_of(3) {
            out.push(',');
        }
        out.push(c);
    }
    out
}

/// `1 run`, `1,000 runs`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { noun.into() } else { plural(noun) })
}

/// That of a regular English noun: `rolls`, `tosses`, `tries`.
pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'i', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        None => format!("{noun}s"),
    }
}

/// `words` with a capital first letter.
pub fn capital(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_decode_whatever_their_encoding() {
        let utf16: Vec<u8> = "a=é".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = [&[0xff, 0xfe], &utf16[..]].concat();
        for bytes in [&marked[..], b"a=\xe9\n", "\u{feff}a=é".as_bytes()] {
            assert_eq!(decode(bytes).trim(), "a=é");
        }
    }

    #[test]
    fn pounds_stay_pounds_and_other_scripts_are_still_found() {
        use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
        for (encoding, text) in [
            (WINDOWS_1252, "stake,odds\n£10.00,2.5\n£5.00,1.8\n"),
            (WINDOWS_1252, "Datum;Eröffnung\n02.01.2024;1,50 €\n"),
            (WINDOWS_1251, "name,grade\nИванов,5\n"),
            (GBK, "name,grade\n王小明,优秀\n张伟,良好\n"),
            (SHIFT_JIS, "name,grade\n山田たろう,優\n"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn formulas_become_text() {
        let table = [
            ("=1+1", "'=1+1"),
            ("a;+1+1;b", "a;'+1+1;b"),
            ("a\t@b\n-c", "a\t'@b\n'-c"),
            ("a;\"=1", "a;'\"=1"),
            ("＝1+1", "'＝1+1"),
            ("flat:a=1,b=-2; it's", "flat:a=1,b=-2; it's"),
        ];
        table.iter().for_each(|(text, cell)| assert_eq!(to_cell(text), *cell));
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(3000))]
        #[test]
        fn no_part_of_a_cell_is_a_formula_and_all_comes_back(text in "[a;\t\r\n'\" =＋-]{0,8}") {
            let cell = to_cell(&text);
            assert_eq!(from_cell(&cell), text);
            for part in cell.split(CELL_BREAKS) {
                assert!(!part.trim_start_matches([' ', '"']).starts_with(['=', '＋', '-']), "{cell:?}");
            }
        }
    }

    #[test]
    fn escape_sequences_do_not_reach_the_terminal() {
        assert_eq!(printable("a\x1b[2J\u{9b}\nb"), "a\u{fffd}[2J\u{fffd} b");
    }

    #[test]
    fn typos_find_their_name() {
        let known = ["start", "target", "min_stake", "max_stake"];
        assert_eq!(nearest("traget", &known), Some("target"));
        assert_eq!(nearest("MaxStake", &known), Some("max_stake"));
        assert_eq!(nearest("zebra", &known), None);
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(grouped("-123456.789"), "-123,456.789");
        assert_eq!(grouped(999), "999");
    }
}
