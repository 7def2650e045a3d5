//! `report.html`: one page of text and inline SVG, with no script and no request.
//!
//! [`Page::of`] lays out a summary. A command with more to show adds a [`section`] to it, drawn on
//! a [`Plot`] with two of [`Axis`].

mod axis;
mod heat;
mod optimal;
mod plot;
mod rates;
mod runs;
mod sweep;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use axis::Axis;
pub use heat::{HeatMap, ramp_legend};
pub use plot::{Plot, legend, panel, panels};
pub use sweep::{Series, Sweep, Varied};

use super::ranking::Ranking;
use super::sentences;
use super::text_table::TextTable;
use crate::base::text;
use crate::sim::stats::{Figure, Score, Summary};

/// More lines or panels than this can no longer be told apart.
const MOST_DRAWN: usize = 12;

#[derive(Default)]
pub struct Page {
    pub title: String,
    pub setting: String,
    /// The answer, in a sentence.
    pub lead: String,
    /// An opening line, and the points under it.
    pub verdicts: Option<(String, Vec<String>)>,
    pub warnings: Vec<String>,
    pub sections: Vec<Markup>,
    /// What reproduces the page.
    pub command: String,
    /// Where to type it, if not in the folder of the page.
    pub directions: Option<&'static str>,
}

impl Page {
    /// `scores` are those that `summary` was made from.
    pub fn of(summary: &Summary, scores: &[Score], rank_by: Option<Figure>, command: &str) -> Self {
        let figure = rank_by.unwrap_or(summary.usual_figure());
        let ranking = Ranking::new(summary, figure);
        let mut sections = Vec::new();
        if !ranking.rows.is_empty() {
            sections.extend([ranked_table(summary, &ranking), rates::section(&ranking.rows)]);
            sections.extend(optimal::shortfalls(summary));
            sections.extend(runs::sections(summary, &ranking.rows, scores));
        }
        Self {
            title: summary.context.about.clone().unwrap_or_else(|| summary.context.game.clone()),
            setting: sentences::setting(summary),
            lead: sentences::lead(summary, figure),
            verdicts: sentences::verdicts(summary),
            warnings: summary.warnings.clone(),
            sections,
            command: command.to_owned(),
            directions: None,
        }
    }

    pub fn html(&self) -> String {
        let title = text::printable(&text::shorten(&self.title, 300));
        let directions = self.directions.unwrap_or("From the folder that holds this page:");
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                    // Without an icon, a browser asks a server for one.
                    link rel="icon" href="data:,";
                    title { (title) " · Wagerlab" }
                    style { (PreEscaped(include_str!("style.css").replace('\r', ""))) }
                }
                body {
                    header { p.brand { "Wagerlab" } h1 { (title) } p.note { (self.setting) } }
                    (self.answer())
                    @for section in &self.sections { (section) }
                    (section("Reproduce it", directions, html! { pre { (text::printable(&self.command)) } }))
                }
            }
        };
        page.into_string() + "\n"
    }

    fn answer(&self) -> Markup {
        html! {
            section.answer {
                p.lead { (prose(&self.lead)) }
                @if let Some((opening, points)) = &self.verdicts {
                    p { (prose(opening)) }
                    ul { @for point in points { li { (prose(point)) } } }
                }
            }
            @for warning in self.warnings.iter().take(100) {
                p.warning { strong { "Note. " } (prose(&text::shorten(warning, 2000))) }
            }
        }
    }
}

/// `note` says how to read `body`, and may be empty.
pub fn section(title: &str, note: &str, body: Markup) -> Markup {
    html! { section { h2 { (title) } @if !note.is_empty() { p.note { (prose(note)) } } (body) } }
}

/// A sentence, with what stands between backticks set as code.
pub fn prose(sentence: &str) -> Markup {
    html! {
        @for (index, part) in text::printable(sentence).split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

impl TextTable {
    pub fn html(&self) -> Markup {
        html! {
            div.scroll { table {
                thead { tr { @for title in &self.titles { th { (title) } } } }
                tbody { @for row in &self.rows { tr { @for cell in row { td { (label(cell, 100)) } } } } }
            } }
        }
    }
}

fn ranked_table(summary: &Summary, ranking: &Ranking) -> Markup {
    let table = TextTable::ranked(ranking, ". ").html();
    let notable = sentences::notable_runs(ranking.rows[0], summary.context.currency);
    let body = html! { (table) @if let Some(runs) = notable { p { (prose(&runs)) } } };
    section("Ranking", &ranking.note, body)
}

fn label(name: &str, most: usize) -> String {
    text::printable(&text::shorten(name, most))
}

/// Words for a note, where only `shown` of `all` strategies are drawn.
fn only(which: &str, shown: usize, all: usize) -> String {
    let all_of_them = text::grouped(all);
    if shown < all {
        format!(" The {which} {shown} of {all_of_them} are drawn.")
    } else {
        "".into()
    }
}
