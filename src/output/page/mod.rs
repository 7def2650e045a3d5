//! A [`Document`] as `report.html`: one page of text and inline SVG, which makes no request.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::document::{Answer, Block, Document, Section};
use super::report::markup::{breakable, name, prose};
use crate::base::text;

const MOST_WARNINGS: usize = 100;

pub fn render(document: &Document) -> String {
    let title =
        text::printable(&text::shorten(document.about.as_ref().unwrap_or(&document.game), 600));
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
                    h1 { (breakable(&title)) }
                    p.note { (prose(&document.setting.join(". "))) }
                }
                @for own in &document.answers { (answer(own)) }
                @for warning in document.warnings.iter().take(MOST_WARNINGS) {
                    p.warning { strong { "Note. " } (prose(&text::shorten(warning, 2000))) }
                }
                @for own in &document.sections { (section(own)) }
            }
        }
    };
    page.into_string() + "\n"
}

fn answer(Answer { lead, sentences, points }: &Answer) -> Markup {
    html! { section.answer {
        p.lead { (prose(lead)) }
        @for sentence in sentences { p { (prose(sentence)) } }
        @if !points.is_empty() { (list(points)) }
    } }
}

fn section(Section { title, blocks, .. }: &Section) -> Markup {
    html! { section {
        h2 { (breakable(&text::printable(title))) }
        @for block in blocks { @match block {
            Block::Text(words) => p { (prose(words)) },
            Block::Note(words) => p.note { (prose(words)) },
            Block::Points(points) => (list(points)),
            Block::Table(table) => (table.html()),
            Block::Keys(keys) => dl { @for (key, value) in keys {
                div { dt { (name(key)) } " " dd { (breakable(&text::printable(value))) } }
            } },
            Block::Command(command) => pre { (text::printable(command)) },
            Block::Chart(chart) => (chart),
        } }
    } }
}

fn list(points: &[String]) -> Markup {
    html! { ul { @for point in points { li { (prose(point)) } } } }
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
