//! A [`Document`] for a terminal of 80 columns, with colours for the caller to keep or strip.

use std::mem::take;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::document::{Answer, Block, Document, InTerminal, Section};
use super::text_table::TextTable;
use crate::base::table::{self, GAP, TableColumn};
use crate::base::text;

const WIDTH: usize = 80;

const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
const ACCENT: Style = AnsiColor::Cyan.on_default();

pub fn render(document: &Document) -> String {
    let about = document.about.iter().map(|about| paragraph(about, BOLD));
    let heading = about.chain(document.setting.iter().map(|line| paragraph(line, DIM)));
    let mut parts = vec![heading.collect::<String>()];
    parts.extend(document.answers.iter().map(answer));
    parts.extend(document.sections.iter().map(section));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn answer(Answer { lead, sentences, points }: &Answer) -> String {
    let sentences = sentences.iter().map(|sentence| paragraph(sentence, PLAIN));
    paragraph(lead, BOLD) + &String::from_iter(sentences) + &bullets(points)
}

fn section(Section { title, blocks, in_terminal }: &Section) -> String {
    let title = match in_terminal {
        InTerminal::Titled => paragraph(title, BOLD),
        InTerminal::Untitled => String::new(),
        InTerminal::LeftOut => return String::new(),
    };
    let block = |block: &Block| match block {
        Block::Text(words) => paragraph(words, PLAIN),
        Block::Note(words) => paragraph(words, DIM),
        Block::Points(points) => bullets(points),
        Block::Table(table) => table.text(),
        Block::Keys(keys) => {
            bullets(&Vec::from_iter(keys.iter().map(|(key, value)| format!("{key} {value}"))))
        }
        // On one line however long, so that it can be pasted.
        Block::Command(command) => format!("  {ACCENT}{}{ACCENT:#}\n", text::printable(command)),
        Block::Chart(_) => String::new(),
    };
    title + &String::from_iter(blocks.iter().map(block))
}

/// `words` as lines that fit, each with its line break.
pub fn paragraph(words: &str, style: Style) -> String {
    wrapped(words, "", style)
}

/// A list with a dash before each of `items`.
pub fn bullets(items: &[String]) -> String {
    items.iter().map(|item| wrapped(item, "- ", PLAIN)).collect()
}

fn wrapped(words: &str, bullet: &str, style: Style) -> String {
    let (words, indent) = (text::printable(words), " ".repeat(bullet.len()));
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(bullet)
        .subsequent_indent(&indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&words, options).iter().map(|line| format!("{style}{line}{style:#}\n")).collect()
}

impl TextTable {
    /// The titles and the rows, each with any rank before its first name.
    fn lines(&self) -> Vec<Vec<String>> {
        let lines = [&self.titles].into_iter().chain(&self.rows);
        let printable =
            |line: &Vec<String>| Vec::from_iter(line.iter().map(|cell| text::printable(cell)));
        let mut lines = Vec::from_iter(lines.map(printable));
        let width = self.ranks.len().to_string().len();
        let ranks = ["#".to_owned()].into_iter().chain(self.ranks.iter().map(usize::to_string));
        for (line, rank) in lines.iter_mut().zip(ranks).filter(|_| !self.ranks.is_empty()) {
            line[0] = format!("{rank:>width$}{GAP}{}", line[0]);
        }
        lines
    }

    /// Where lines would be too long, long first names get lines of their own, and then the last
    /// figures are left out, but never the accented one or the last two that remain.
    pub fn text(&self) -> String {
        let mut lines = self.lines();
        let mut columns = table::columns(&lines, |at| at >= self.names);
        let taken = |rest: &[TableColumn]| {
            rest.iter().map(|column| column.width + GAP.len()).sum::<usize>()
        };
        let style = |at: usize| match &*self.titles[at] {
            _ if self.accent == Some(at) => ACCENT,
            "±" => DIM,
            _ => PLAIN,
        };
        let mut styles = Vec::from_iter((0..columns.len()).map(style));
        while columns.len() > self.names + 2 && taken(&columns[1..]) + lines[0][0].width() > WIDTH {
            let spare = styles.iter().rposition(|style| *style != ACCENT).unwrap_or(0);
            lines.iter_mut().for_each(|line| drop(line.remove(spare)));
            _ = (columns.remove(spare), styles.remove(spare));
        }
        let room = WIDTH.saturating_sub(taken(&columns[1..])).max(lines[0][0].width());
        let fitting = lines.iter().map(|line| line[0].width()).filter(|&width| width <= room);
        columns[0].width = fitting.max().unwrap_or(0);
        let mut out = format!("{BOLD}{}{BOLD:#}\n", table::line(&lines[0], &columns));
        columns.iter_mut().zip(styles).for_each(|(column, style)| column.style = style);
        let mut above = String::new();
        for line in &mut lines[1..] {
            // Cut short, a name could pass for another.
            let long = if line[0].width() > room { take(&mut line[0]) } else { String::new() };
            out.extend((!long.is_empty() && long != above).then(|| whole_name(&long)));
            out += &(table::line(line, &columns) + "\n");
            above = long;
        }
        out
    }
}

/// `name` on as many full lines as it takes.
fn whole_name(name: &str) -> String {
    let word = textwrap::core::Word::from(name);
    word.break_apart(WIDTH).map(|line| format!("{}\n", line.word)).collect()
}
