//! What `check` found, for the terminal and as a row for each file.

use serde::Serialize;

use super::tabular::{self, Cell, FORMAT, NamedCells};
use crate::base::text;
use crate::study::check::{Checked, Finding, Fit, Impossible, LuckVerdict};

const COLUMNS: [&str; 14] = [
    "file",
    "status",
    "rows",
    "runs",
    "line",
    "run",
    "day",
    "column",
    "found",
    "expected",
    "rule",
    "luck",
    "luck_reason",
    "rounded",
];

fn cells(checked: &Checked) -> Vec<Cell> {
    // A plain number is no formula, and needs no apostrophe before its minus.
    let typed = |text: &str| match serde_json::from_str::<&serde_json::value::RawValue>(text) {
        Ok(_) if text.ends_with(|c: char| c.is_ascii_digit()) => Cell::literal(text),
        _ => Cell::words(text),
    };
    let mut details = [const { Cell::Empty }; 7];
    let status = match &checked.finding {
        Finding::Possible => "ok",
        Finding::Impossible(Impossible { line, run, day, column, found, right, rule }) => {
            let (line, day, right) = (Cell::literal(line), Cell::literal(day), right.as_deref());
            details = [
                line,
                typed(run),
                day,
                Cell::words(column),
                typed(found),
                typed(right.unwrap_or("")),
                Cell::words(rule),
            ];
            "impossible"
        }
        Finding::Unreadable(error) => {
            details[6] = Cell::words(&error.located());
            "unreadable"
        }
    };
    let luck = checked.luck.as_ref().map_or(["", ""], |luck| match luck.fit {
        Fit::Fits => ["fits", &luck.reason],
        Fit::Misfit => ["suspect", &luck.reason],
        Fit::Untested => ["untested", &luck.reason],
    });
    let file = [
        Cell::words(&checked.file),
        Cell::words(status),
        Cell::literal(checked.rows),
        Cell::literal(checked.runs),
    ];
    [&file[..], &details, &luck.map(Cell::words), &[Cell::literal(checked.met_rounding)]].concat()
}

pub fn csv(files: &[Checked]) -> Vec<u8> {
    tabular::csv(&COLUMNS, files.iter().map(cells))
}

pub fn json(game: &str, files: &[Checked]) -> String {
    #[derive(Serialize)]
    struct CheckJson<'a> {
        format: u32,
        game: &'a str,
        files: Vec<NamedCells<'a>>,
    }
    let record = |checked| NamedCells::of(&COLUMNS, cells(checked));
    tabular::json(&CheckJson { format: FORMAT, game, files: files.iter().map(record).collect() })
}

/// A line for each file, with the reasons indented below it.
pub fn terminal(files: &[Checked]) -> String {
    files.iter().map(told).collect()
}

fn told(checked: &Checked) -> String {
    let (verdict, mut notes) = match &checked.finding {
        Finding::Possible => {
            let [rows, runs] = [(checked.rows, "row"), (checked.runs, "run")]
                .map(|(n, noun)| text::counted(n, noun));
            (format!("ok, {rows} in {runs}"), Vec::new())
        }
        Finding::Impossible(Impossible { line, run, day, column, found, right, rule }) => {
            let run = if run.is_empty() {
                String::new()
            } else {
                format!(" of run {}", text::shorten(run, 20))
            };
            let found = if found.is_empty() { "empty".into() } else { text::shorten(found, 60) };
            let right =
                right.as_ref().map(|right| format!(", but should be {right}")).unwrap_or_default();
            (
                format!("impossible in line {line}, day {day}{run}"),
                vec![format!("`{column}` is {found}{right}. {rule}")],
            )
        }
        Finding::Unreadable(error) => ("unreadable".into(), vec![error.located()]),
    };
    let is_possible = matches!(checked.finding, Finding::Possible);
    notes.extend(checked.luck.iter().filter_map(|LuckVerdict { fit, reason }| match fit {
        Fit::Misfit => Some(format!("The luck does not fit the stated chances: {reason}.")),
        Fit::Fits if is_possible => {
            Some(format!("The luck fits the stated chances. For example, {reason}."))
        }
        Fit::Untested if is_possible => Some("There are too few rows to judge the luck.".into()),
        _ => None,
    }));
    let rounded =
        "Some amounts have lost their last digits, and were compared only as far as they go.";
    notes.extend(checked.met_rounding.then(|| rounded.into()));
    let options =
        textwrap::Options::new(80).initial_indent("  ").subsequent_indent("  ").break_words(false);
    let notes = notes.iter().map(|note| textwrap::fill(&text::printable(note), &options) + "\n");
    text::printable(&format!("{}: {verdict}", checked.file)) + "\n" + &String::from_iter(notes)
}
