//! A summary for a terminal of 80 columns, with colours for the caller to keep or strip.

use std::mem::take;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::ranking::Ranking;
use super::sentences::{self, answer, differences};
use super::text_table::{TextTable, TitledTable};
use super::{luck_test, shortfall};
use crate::base::table::{self, GAP, TableColumn};
use crate::base::text;
use crate::sim::stats::{Figure, Row, Summary};

const WIDTH: usize = 80;

const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
const ACCENT: Style = AnsiColor::Cyan.on_default();

/// Gives the command that replays the strategy with a label, short of the run.
pub type ReplayCommand<'a> = &'a dyn Fn(&str) -> String;

/// All that `run` prints. With `replay`, it ends with the command that shows a typical run.
pub fn summary(
    summary: &Summary,
    rank_by: Option<Figure>,
    replay: Option<ReplayCommand>,
) -> String {
    let figure = rank_by.unwrap_or(summary.usual_figure());
    let ranking = Ranking::new(summary, figure);
    let mut blocks = vec![
        heading(summary.context.about.as_deref(), &sentences::setting(summary))
            + &notes(&summary.context.notes),
    ];
    let answer = answer::sentences(summary, figure).into_iter().enumerate();
    let styled =
        |(at, sentence): (usize, String)| paragraph(&sentence, if at == 0 { BOLD } else { PLAIN });
    blocks.push(answer.map(styled).collect());
    if !ranking.rows.is_empty() {
        blocks.push(table(&ranking, figure) + &paragraph(&ranking.note, DIM));
    }
    if !summary.luck_tests.is_empty() {
        let findings = luck_test::sentences(summary);
        blocks.push(paragraph(luck_test::QUESTION, BOLD) + &bullets(&findings));
    }
    if let Some(TitledTable { title, table, note }) = differences::table(summary, figure) {
        blocks.push(paragraph(&title, PLAIN) + &table.text() + &paragraph(&note, DIM));
    }
    if let Some((opening, items)) = shortfall::sentences(summary) {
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

/// What was read from the game's files, to go below the heading.
pub(super) fn notes(notes: &[String]) -> String {
    notes.iter().map(|note| paragraph(note, DIM)).collect()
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
fn replay_command(replay: ReplayCommand, row: &Row) -> String {
    let (command, run) = (text::printable(&replay(&row.label)), row.typical.run);
    format!("To see it day by day:\n  {ACCENT}{command} --run {run}{ACCENT:#}\n")
}

pub(super) fn table(ranking: &Ranking, rank_by: Figure) -> String {
    let mut table = TextTable::ranked(ranking, GAP);
    table.titles[0] = format!("{:>1$}{GAP}strategy", "#", ranking.rows.len().to_string().len());
    table.styled(|at| match at.checked_sub(1).map(|at| &ranking.columns[at].figure) {
        Some(None) => DIM,
        Some(Some(figure)) if *figure == rank_by => ACCENT,
        _ => PLAIN,
    })
}

impl TextTable {
    pub fn text(&self) -> String {
        self.styled(|_| PLAIN)
    }

    /// Where lines would be too long, long first names get lines of their own, and then the last
    /// figures are left out, but never the accented one or the last two that remain.
    fn styled(&self, style: impl Fn(usize) -> Style) -> String {
        let shown = |cell: &String| cut(&text::printable(cell), WIDTH);
        let lines = [&self.titles].into_iter().chain(&self.rows);
        let mut lines = Vec::from_iter(lines.map(|line| Vec::from_iter(line.iter().map(shown))));
        let mut columns = table::columns(&lines, |at| at >= self.names);
        let taken = |rest: &[TableColumn]| {
            rest.iter().map(|column| column.width + GAP.len()).sum::<usize>()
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
            out.extend((!long.is_empty() && long != above).then(|| format!("{long}\n")));
            out += &(table::line(line, &columns) + "\n");
            above = long;
        }
        out
    }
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
