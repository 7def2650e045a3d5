//! `report.html`: one page of text and inline SVG, which makes no request.
//!
//! [`Page::of`] lays out a summary and its charts. A command with more to show adds a [`section`],
//! drawn on a [`Plot`] with two of [`Axis`]. A [`GridChart`] draws those of a sweep or a search.

mod axis;
mod backtest;
mod figures;
mod heat;
mod markup;
mod optimal;
mod plot;
mod record;
mod rules;
mod runs;
mod survival;
mod sweep;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use axis::Axis;
pub use markup::section;
use markup::{label, only, prose};
pub use optimal::policy;
use plot::{Plot, legend, panel, panels};
pub use record::walk_forward;
pub use sweep::{ChartKey, GridChart, GridSeries};

use super::ranking::Ranking;
use super::sentences::{self, answer};
use super::text_table::TextTable;
use crate::base::text;
use crate::sim::stats::{Figure, Score, Summary};
use crate::study::command::{Backtest, Charts, MOST_DRAWN};
use runs::Drawn;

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
    pub fn of(
        summary: &Summary,
        scores: &[Score],
        charts: &Charts,
        rank_by: Option<Figure>,
        command: &str,
    ) -> Self {
        let figure = rank_by.unwrap_or(summary.usual_figure());
        let drawn = &Drawn::best(summary, scores, charts, figure);
        // The sections of a history stand in for the charts by day.
        let history = charts.history.as_ref().map(Backtest::sections);
        let mut sections = Vec::new();
        if !drawn.is_empty() {
            sections.push(ranked_table(summary, &Ranking::new(summary, figure)));
            sections.extend(record::by_start(charts, summary, drawn));
            sections.extend(record::luck_tests(summary));
            sections.extend(figures::differences(summary, drawn, figure));
            sections.extend(optimal::shortfalls(summary));
            sections.extend(figures::rates(summary, drawn));
            sections.extend(history.unwrap_or_else(|| Vec::from_iter(runs::worth(summary, drawn))));
            sections.extend(runs::spread(summary, drawn));
            sections.extend(survival::section(summary, drawn));
            sections.extend(figures::own(summary, drawn));
        }
        let mut sentences = answer::sentences(summary, figure).into_iter();
        Self {
            title: summary.context.about.clone().unwrap_or_else(|| summary.context.game.clone()),
            setting: [vec![sentences::setting(summary)], summary.context.notes.clone()]
                .concat()
                .join(". "),
            lead: sentences.next().unwrap_or_default(),
            verdicts: sentences.next().map(|second| (second, sentences.collect())),
            warnings: summary.warnings.clone(),
            sections,
            command: command.to_owned(),
            directions: None,
        }
    }

    pub fn html(&self) -> String {
        let title = text::printable(&text::shorten(&self.title, 600));
        let directions = self.directions.unwrap_or("From the folder that holds this page:");
        let script = include_str!("page.js").replace('\r', "");
        // Only that one script may run, whatever else should find its way into the page.
        let policy = format!(
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{}'",
            base64(&Sha256::digest(&script))
        );
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    // Without an icon, a browser asks a server for one.
                    link rel="icon" href="data:,";
                    title { (title) " · Wagerlab" }
                    style { (PreEscaped(include_str!("style.css").replace('\r', ""))) }
                    script type="module" { (PreEscaped(script)) }
                }
                body {
                    header {
                        p.brand { "Wagerlab" }
                        h1 { (markup::breakable(&title)) }
                        p.note { (prose(&self.setting)) }
                    }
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
                    @if !points.is_empty() { ul { @for point in points { li { (prose(point)) } } } }
                }
            }
            @for warning in self.warnings.iter().take(100) {
                p.warning { strong { "Note. " } (prose(&text::shorten(warning, 2000))) }
            }
        }
    }
}

fn ranked_table(summary: &Summary, ranking: &Ranking) -> Markup {
    let table = TextTable::ranked(ranking, ".\u{a0}").html();
    let notable = sentences::notable_runs(ranking.rows[0], summary.context.currency);
    let body = html! { (table) @if let Some(runs) = notable { p { (prose(&runs)) } } };
    section("Ranking", &ranking.note, body)
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let group = |chunk: &[u8]| {
        let byte = |at| u32::from(chunk.get(at).copied().unwrap_or(0));
        let bits: u32 = byte(0) << 16 | byte(1) << 8 | byte(2);
        let digit = |at: usize| DIGITS[(bits >> (18 - 6 * at) & 63) as usize] as char;
        [0, 1, 2, 3].map(|at| if at <= chunk.len() { digit(at) } else { '=' })
    };
    bytes.chunks(3).flat_map(group).collect()
}
