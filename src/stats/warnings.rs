//! What a reader must know before believing the figures.

use super::Row;
use crate::text;

/// Below this, a few runs can outweigh the rest even where the tail is light.
const SMALL_SAMPLE: u64 = 1000;

pub fn about(rows: &[Row]) -> impl Iterator<Item = String> {
    let unreliable = |row: &Row| !row.mean_reliable;
    let small_sample = those(rows, |row| unreliable(row) && row.runs < SMALL_SAMPLE).map(|who| {
        format!(
            "The sample is too small to trust the mean final worth of {who}, so no verdict rests \
             on it. Play 1,000 runs or more, or go by the median."
        )
    });
    let heavy_tail = those(rows, |row| unreliable(row) && row.runs >= SMALL_SAMPLE).map(|who| {
        format!(
            "Heavy tail: ten runs hold more than half of the variance of {who}, so the mean final \
             worth is unreliable and no verdict rests on it. Go by the median."
        )
    });
    let ceiling = those(rows, |row| row.at_ceiling > 0).map(|who| {
        let runs = text::counted(rows.iter().map(|row| row.at_ceiling).sum(), "run");
        format!(
            "{runs} of {who} ended at the ceiling of $10,000,000,000,000. Worth is cut to it, so \
             the mean and the highest figures leave out any growth beyond."
        )
    });
    let no_luck = (!rows.is_empty() && rows.iter().all(|row| !row.has_luck)).then(|| {
        "There is no luck in this game or its strategies, so every run is alike and one run \
         tells all. The figures need no intervals and get no verdicts."
            .to_owned()
    });
    [small_sample, heavy_tail, ceiling, no_luck].into_iter().flatten()
}

/// The strategies of which `holds` is true, if there are any.
fn those(rows: &[Row], holds: impl Fn(&Row) -> bool) -> Option<String> {
    let labels: Vec<&str> = rows.iter().filter(|row| holds(row)).map(|row| &*row.label).collect();
    (!labels.is_empty()).then(|| listed(&labels))
}

/// A label as a sentence names it.
pub fn quoted(label: &str) -> String {
    format!("`{}`", text::printable(&text::shorten(label, 60)))
}

/// `a`, `a and b`, `a, b, c and 27 others`.
pub fn listed(labels: &[&str]) -> String {
    let named = if labels.len() > 4 { 3 } else { labels.len() };
    let mut names: Vec<String> = labels[..named].iter().map(|label| quoted(label)).collect();
    if named < labels.len() {
        names.push(text::counted((labels.len() - named) as u64, "other"));
    }
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
