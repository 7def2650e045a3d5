//! Finding the encoding of a table from its first bytes.

use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, IBM866, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251,
    WINDOWS_1252, WINDOWS_1254,
};

use crate::base::text;

/// What spreadsheets save in other countries. Nothing in the bytes tells these apart, but just one
/// of them spells known headings. The last wins a tie.
const CODE_PAGES: [&Encoding; 10] = [
    IBM866,
    KOI8_R,
    WINDOWS_1254,
    WINDOWS_1250,
    WINDOWS_1251,
    EUC_KR,
    BIG5,
    SHIFT_JIS,
    GBK,
    WINDOWS_1252,
];
const SAMPLE_CELLS: usize = 500;

/// `None` for UTF-8 and Windows-1252, which are told apart row by row.
pub fn of_table(head: &[u8], is_heading: &dyn Fn(&str) -> bool) -> Option<&'static Encoding> {
    let headings = |encoding: &&'static Encoding| {
        let text = encoding.decode_without_bom_handling(head).0;
        let cells = text.split([',', ';', '\t', '|', '"', '\r', '\n']).take(SAMPLE_CELLS);
        // Bytes that make no letters would pass for punctuation around a heading.
        let has_letters = |cell: &&str| cell.chars().any(|c| !c.is_ascii() && c.is_alphabetic());
        cells.filter(has_letters).filter(|cell| is_heading(cell.trim())).count()
    };
    let encoding = match text::encoding_of(head) {
        fallback if fallback == WINDOWS_1252 => CODE_PAGES.into_iter().max_by_key(headings)?,
        evident => evident,
    };
    Some(encoding).filter(|it| ![UTF_8, WINDOWS_1252].contains(it))
}
