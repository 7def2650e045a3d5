//! The text of a page: sections, sentences, names, tables and exact numbers.

use maud::{Markup, html};
use num_traits::Signed;

use crate::base::money::{Currency, Fraction, whole};
use crate::base::text;
use crate::output::numbers;
use crate::output::text_table::TextTable;
use crate::sim::stats::Unit;

const LONGEST_LABEL: usize = 160;
/// A longer word would not fit beside a figure on a phone.
const LONGEST_WORD: usize = 20;

/// `note` says how to read `body`, and may be empty.
pub fn section(title: &str, note: &str, body: Markup) -> Markup {
    html! { section {
        h2 { (breakable(title)) }
        @if !note.is_empty() { p.note { (prose(note)) } }
        (body)
    } }
}

/// A sentence, with what stands between backticks set as code. As in Markdown, a name that holds
/// backticks stands between longer runs of them.
pub fn prose(sentence: &str) -> Markup {
    let sentence = text::printable(sentence);
    let Some(start) = sentence.find('`') else { return html! { (sentence) } };
    let rest = sentence[start..].trim_start_matches('`');
    let fence = &sentence[start..sentence.len() - rest.len()];
    match rest.split_once(fence) {
        Some((code, after)) => {
            html! { (sentence[..start]) code { (breakable(code.trim())) } (prose(after)) }
        }
        None => html! { (sentence) },
    }
}

/// A user's name for something. One past all reason loses its middle, since neighbours differ most
/// at their ends.
pub fn label(name: &str) -> String {
    let letters = Vec::from_iter(text::printable(name).chars());
    if letters.len() <= LONGEST_LABEL {
        return String::from_iter(letters);
    }
    let (head, tail) =
        (&letters[..LONGEST_LABEL / 2], &letters[letters.len() - LONGEST_LABEL / 2..]);
    head.iter().chain(&['…']).chain(tail).collect()
}

/// `name`, which a narrow page may break between its parts and not within them.
pub fn breakable(name: &str) -> Markup {
    let (mut parts, mut word) = (vec![String::new()], 0);
    for (c, next) in name.chars().zip(name.chars().skip(1)) {
        parts.last_mut().into_iter().for_each(|part| part.push(c));
        word = if c == ' ' { 0 } else { word + 1 };
        let ends_a_part = matches!(c, ':' | ',' | '.') && next.is_alphabetic();
        if ends_a_part || word > LONGEST_WORD / 2 && c == '=' || word >= LONGEST_WORD {
            parts.push(String::new());
            word = 0;
        }
    }
    parts.last_mut().into_iter().for_each(|part| part.extend(name.chars().last()));
    html! { @for (at, part) in parts.iter().enumerate() { @if at > 0 { wbr; } (part) } }
}

pub fn name(name: &str) -> Markup {
    breakable(&label(name))
}

impl TextTable {
    pub fn html(&self) -> Markup {
        html! { div.scroll { table.sortable {
            thead { tr { @for (at, title) in self.titles.iter().enumerate() {
                th.name[at < self.names] { (name(title)) }
            } } }
            tbody { @for row in &self.rows { tr { @for (at, cell) in row.iter().enumerate() {
                @if at < self.names { td.name { (name(cell)) } } @else { td { (label(cell)) } }
            } } } }
        } } }
    }
}

/// Words for a note, where only `shown` of `all` are drawn.
pub fn only(which: &str, shown: usize, all: usize) -> String {
    let words = || format!(" The {which} {shown} of {} are drawn.", text::grouped(all));
    if shown < all { words() } else { String::new() }
}

/// A value as one who points at it wants it: to the cent, or to six decimals.
pub fn exact(value: &Fraction, unit: Unit) -> String {
    let (sign, size) = (if value.is_negative() { "-" } else { "" }, value.abs());
    match unit {
        _ if size > whole(10).pow(24) => numbers::figure(value, unit, Currency::Units),
        Unit::Money => format!("{sign}${}", text::grouped(numbers::decimal(&size, 2, 2))),
        Unit::Rate => text::grouped(numbers::decimal(&(value * whole(100)), 0, 4)) + "%",
        _ => text::grouped(numbers::decimal(value, 0, 6)),
    }
}

/// Like [`exact`], with the interval.
pub fn exact_estimate(value: &Fraction, interval: Option<&[Fraction; 2]>, unit: Unit) -> String {
    let ends =
        interval.map(|[low, high]| format!(" ({} to {})", exact(low, unit), exact(high, unit)));
    exact(value, unit) + &ends.unwrap_or_default()
}
