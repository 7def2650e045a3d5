//! The text of a page: sections, sentences, names, tables and exact numbers.

use maud::{Markup, html};
use num_traits::Signed;

use crate::base::money::{Currency, Fraction, parse_number, whole};
use crate::base::text::{self, label};
use crate::output::document::{Block, Section};
use crate::output::numbers;
use crate::output::text_table::TextTable;
use crate::sim::stats::Unit;

/// One with more rows scrolls within its box.
const LONG_TABLE: usize = 40;
/// A longer word would not fit beside a figure on a phone.
const LONGEST_WORD: usize = 20;

/// A section that only a page has. `note` says how to read `chart`, and may be empty.
pub fn section(title: &str, note: &str, chart: Markup) -> Section {
    Section::of_page(title, note, Block::Chart(chart))
}

/// A `chart` below its `note`, for a section that a terminal has too.
pub fn noted(note: &str, chart: Markup) -> Block {
    Block::Chart(html! { p.note { (prose(note.trim())) } (chart) })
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
        let rank = |row: usize| self.ranks.get(row).map(|rank| format!("{rank}.\u{a0}"));
        html! { div.scroll.long[self.rows.len() > LONG_TABLE] { table.sortable {
            thead { tr { @for (at, title) in self.titles.iter().enumerate() {
                th.name[at < self.names] { (name(title)) }
            } } }
            tbody { @for (number, row) in self.rows.iter().enumerate() { tr { @for (at, cell) in row.iter().enumerate() {
                @if at < self.names {
                    td.name { @if let (0, Some(rank)) = (at, rank(number)) { (rank) } (name(cell)) }
                } @else { td { (label(cell)) } }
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

/// A price in dollars with all its digits, but for binary noise: to the cent would hide a small move.
pub fn price(dollars: f64) -> String {
    let plain = parse_number(&format!("{dollars:.9e}")).unwrap_or_default();
    format!("${}", text::grouped(numbers::decimal(&plain, 2, 30)))
}

/// Like [`exact`], with the interval.
pub fn exact_estimate(value: &Fraction, interval: Option<&[Fraction; 2]>, unit: Unit) -> String {
    let ends =
        interval.map(|[low, high]| format!(" ({} to {})", exact(low, unit), exact(high, unit)));
    exact(value, unit) + &ends.unwrap_or_default()
}
