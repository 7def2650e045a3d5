//! Joining the files of several assets on their dates.

use jiff::civil::DateTime;

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::data::Moment;
use crate::formats::document::Node;
use crate::formats::prices::Bars;

/// The rows that all the files have.
pub struct CommonRows {
    /// For each file, whether each of its rows is among them.
    pub kept: Vec<Vec<bool>>,
    pub warnings: Vec<String>,
}

/// `tables` has the table of each file's asset.
pub fn join(tables: &[&Node], files: &[Bars]) -> Result<CommonRows> {
    let leader = &files[0];
    let refuse = |node: &Node, problem: String| {
        Error::input(problem).at(&node.get("file").unwrap_or(node).place)
    };
    for (node, bars) in tables.iter().zip(files).skip(1) {
        let [one, other] = [bars, leader].map(|bars| bars.file.name());
        let is_undated = bars.dates.is_empty() || leader.dates.is_empty();
        if is_undated && (bars.file.path != leader.file.path || bars.lines != leader.lines) {
            return Err(refuse(node, format!("{one} cannot be joined to {other} without dates"))
                .help("give each file a column headed Date"));
        }
        if bars.intraday != leader.intraday {
            return Err(refuse(
                node,
                format!("only one of {one} and {other} has several bars a day"),
            )
            .help("export both with bars of the same length"));
        }
    }
    let mut kept = Vec::from_iter(files.iter().map(|bars| vec![true; bars.close.len()]));
    if files.len() > 1 && !leader.dates.is_empty() {
        let mut common = Vec::from_iter(times(leader));
        for bars in &files[1..] {
            let own = rustc_hash::FxHashSet::from_iter(times(bars));
            common.retain(|time| own.contains(time));
        }
        let common = rustc_hash::FxHashSet::from_iter(common);
        let is_common = |bars: &Bars| times(bars).map(|time| common.contains(&time)).collect();
        kept = files.iter().map(is_common).collect();
    }
    let among = |rows: &[bool]| rows.iter().filter(|&&is_kept| is_kept).count();
    let (count, first) = (among(&kept[0]), among(&kept[0][..leader.first]));
    if count - first < 2 {
        let spans = Vec::from_iter(files.iter().map(|bars| bars.note.as_str())).join("; ");
        let found = text::counted((count - first) as u64, "date");
        let problem =
            format!("the files have {found} in common, and a history needs two ({spans})");
        return Err(refuse(tables[tables.len() - 1], problem)
            .help("use files of the same years, whose bars are dated alike"));
    }
    let warnings =
        files.iter().zip(&kept).filter_map(|(bars, kept)| left_out(bars, kept)).collect();
    Ok(CommonRows { kept, warnings })
}

/// What two files must agree on: the day, or the instant where a day has several bars.
fn times(bars: &Bars) -> impl Iterator<Item = i128> {
    const EPOCH: Moment = Moment { civil: DateTime::ZERO, offset: 0 };
    bars.dates.iter().map(|&moment| {
        let day = Moment { civil: moment.civil.start_of_day(), offset: 0 };
        if bars.intraday { moment } else { day }.since(EPOCH).as_nanos()
    })
}

fn left_out(bars: &Bars, kept: &[bool]) -> Option<String> {
    let rows = Vec::from_iter((bars.first..kept.len()).filter(|&row| !kept[row]));
    let place = |&row: &usize| format!("{} (line {})", bars.date(row), bars.lines[row]);
    let (first, last) = (place(rows.first()?), place(rows.last()?));
    let which =
        if rows.len() == 1 { first } else { format!("the first {first} and the last {last}") };
    let count = text::counted(rows.len() as u64, "bar");
    Some(format!("{}: left out {count} whose date another asset lacks: {which}", bars.file.name()))
}
