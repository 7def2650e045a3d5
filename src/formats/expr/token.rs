//! Cutting an expression into tokens.

use std::ops::Range;

use crate::base::text;

/// Longer symbols first. Those that are no part of the language are here to earn a hint.
const SYMBOLS: [&str; 11] = ["<=", ">=", "==", "!=", "&&", "||", "**", "<>", "=>", "=<", "//"];

/// The bytes of each token of `text`. Any character that starts no word or number is a token.
pub fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if first.is_ascii_digit() || first == '.' {
            number_length(rest)
        } else if is_name_start(first) {
            name_length(rest)
        } else {
            SYMBOLS
                .iter()
                .find(|symbol| rest.starts_with(**symbol))
                .map_or(first.len_utf8(), |s| s.len())
        };
        let start = text.len() - rest.len();
        tokens.push(start..start + length);
        rest = rest[length..].trim_start();
    }
    tokens
}

pub fn is_name_start(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// A name may have several parts with dots between them, as `goog.close` has.
fn name_length(text: &str) -> usize {
    let goes_on = |&(at, c): &(usize, char)| {
        text::continues_name(c) || c == '.' && text[at + 1..].starts_with(is_name_start)
    };
    text.char_indices().find(|next| !goes_on(next)).map_or(text.len(), |(at, _)| at)
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digits = |from: usize| {
        from + bytes[from..].iter().take_while(|b| b"0123456789._".contains(b)).count()
    };
    let end = digits(0);
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    }
}
