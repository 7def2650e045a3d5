//! A summary for a terminal of 80 columns, with colours for the caller to keep or strip.

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::ranking::{Column, Ranking};
use super::{sentences, shortfall};
use crate::base::text;
use crate::sim::stats::{Figure, Row, Summary};

pub(super) const WIDTH: usize = 80;
pub(super) const GAP: &str = "  ";
const LABELS: &str = "strategy";

const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
const ACCENT: Style = AnsiColor::Cyan.on_default();

/// Gives the command that replays the strategy with a label, short of the run.
pub type Replay<'a> = &'a dyn Fn(&str) -> String;

pub fn summary(summary: &Summary, rank_by: Option<Figure>, replay: Option<Replay>) -> String {
    let figure = rank_by.unwrap_or(summary.usual_figure());
    let ranking = Ranking::new(summary, figure);
    let mut blocks = vec![heading(summary.context.about.as_deref(), &sentences::setting(summary))];
    if !ranking.rows.is_empty() {
        blocks.push(table(&ranking, figure) + &paragraph(&ranking.note, DIM));
    }
    blocks.push(paragraph(&sentences::lead(summary, figure), BOLD));
    for (opening, items) in
        sentences::verdicts(summary).into_iter().chain(shortfall::sentences(summary))
    {
        blocks.push(paragraph(&opening, PLAIN) + &bullets(&items));
    }
    if let Some(leader) = ranking.rows.first() {
        let runs = sentences::notable_runs(leader, summary.context.currency);
        let runs = runs.map(|runs| paragraph(&runs, PLAIN));
        let command = replay.map(|replay| replay_command(replay, leader));
        blocks.push(runs.into_iter().chain(command).collect());
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

pub(super) fn heading(about: Option<&str>, setting: &str) -> String {
    about.map(|about| paragraph(about, BOLD)).unwrap_or_default() + &paragraph(setting, DIM)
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

/// On one line however long, so that it can be pasted.
fn replay_command(replay: Replay, row: &Row) -> String {
    let (command, run) = (text::printable(&replay(&row.label)), row.typical.run);
    format!("To see it day by day:\n  {ACCENT}{command} --run {run}{ACCENT:#}\n")
}

pub(super) fn table(ranking: &Ranking, rank_by: Figure) -> String {
    let place_width = ranking.rows.len().to_string().len();
    let width_of = |columns: &[(&Column, usize)]| {
        place_width + GAP.len() + columns.iter().map(|(_, width)| width + GAP.len()).sum::<usize>()
    };
    let mut columns: Vec<(&Column, usize)> =
        ranking.columns.iter().map(|column| (column, column_width(column))).collect();
    while width_of(&columns) + LABELS.len() > WIDTH {
        let spare = columns.iter().rposition(|(column, _)| column.figure != Some(rank_by));
        columns.remove(spare.unwrap_or(0));
    }
    let labels: Vec<String> = ranking.rows.iter().map(|row| text::printable(&row.label)).collect();
    let fitting = labels.iter().map(|label| label.width());
    let room = WIDTH - width_of(&columns);
    let label_width = fitting.filter(|&width| width <= room).fold(LABELS.len(), usize::max);

    let mut out = format!("{BOLD}{:>place_width$}{GAP}{LABELS:label_width$}", "#");
    out.extend(columns.iter().map(|(column, width)| format!("{GAP}{:>width$}", column.title)));
    out += &format!("{BOLD:#}\n");
    for (index, label) in labels.iter().enumerate() {
        out += &format!("{:>place_width$}{GAP}", index + 1);
        let indent = place_width + GAP.len();
        // A long label gets a line of its own: cut short, it could pass for another.
        out += &match label_width.checked_sub(label.width()) {
            Some(padding) => format!("{label}{:padding$}", ""),
            None => format!("{}\n{:2$}", cut(label, WIDTH - indent), "", indent + label_width),
        };
        for (column, width) in &columns {
            let style =
                column.figure.map_or(DIM, |own| if own == rank_by { ACCENT } else { PLAIN });
            out += &format!("{GAP}{style}{:>width$}{style:#}", column.cells[index]);
        }
        out.push('\n');
    }
    out
}

fn column_width(column: &Column) -> usize {
    column.cells.iter().map(|cell| cell.width()).fold(column.title.width(), usize::max)
}

/// `label` in at most `room` columns.
fn cut(label: &str, room: usize) -> String {
    if label.width() <= room {
        return label.to_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0).max(1);
        used <= room
    };
    label.chars().take_while(fits).chain(['…']).collect()
}
