//! Whether a bet is a lay, each-way or free, which any column of its row may say.

use super::cells::RowCells;
use super::entry::LogEntry;
use super::headings::{LogRole, is_among};
use super::words::{self, BetKind};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::data::quoted;

/// Gives `entry`, which has its amounts, its kind and any doubt about it.
pub fn read(cells: RowCells, entry: &mut LogEntry) -> Result<()> {
    let is_back = read_side(cells, entry)?;
    read_each_way(cells, entry);
    read_free_bet(cells, entry);

    let columns = cells.source.columns;
    let others = || columns.others.iter().map(|&column| (column, cells.row.cell(column)));
    let texts = || others().filter(|(_, cell)| cell.contains(char::is_alphabetic));
    for (column, cell) in texts() {
        let is_type = columns.headings[column].rank(LogRole::Side).is_some();
        let said = if is_type { BetKind::mentioned_in(cell) } else { BetKind::named_by(cell) };
        entry.kind = entry.kind.or(said);
    }
    // A note that speaks of a lay leaves no doubt where the side is given.
    let known = BetKind { is_lay: entry.kind.is_lay || is_back, ..entry.kind };
    let hint = texts().find(|(_, cell)| known.or(BetKind::mentioned_in(cell)) != known);
    let change = others().find(|&(column, cell)| {
        !words::says_nothing(cell) && columns.headings[column].may_change_payout()
    });
    entry.doubt = entry.doubt.or(change.or(hint).map(|(column, _)| column));
    Ok(())
}

/// Also says whether the row calls the bet a back.
fn read_side(cells: RowCells, entry: &mut LogEntry) -> Result<bool> {
    let source = cells.source;
    let side = cells.cell(LogRole::Side).unwrap_or_default();
    let (key, mut kind) = (words::key(side), BetKind::mentioned_in(side));
    let is_back = is_among(&key, "back b for buy punta afavor");
    // Among trades, which have no odds, these mean long and short.
    kind.is_lay |= source.columns.of(LogRole::Odds).is_some()
        && is_among(&key, "l against sell banca contra encontra");
    kind.is_free |= is_among(&key, "free bonus fb");
    let says_lay = |role| source.heading(role).is_some_and(|heading| heading.has("lay"));
    if says_lay(LogRole::Side) && !side.is_empty() && !is_back && !kind.is_lay {
        let error = Error::input(format!("{} is neither back nor lay", quoted(side)));
        return Err(error.help("write Back or Lay"));
    }
    // Only a layer risks something other than the stake.
    let is_liable = entry.liability.is_some_and(|owed| owed > 0.0 && Some(owed) != entry.stake);
    kind.is_lay |= !is_back && (is_liable || says_lay(LogRole::Odds) || says_lay(LogRole::Stake));
    kind.is_lay |= cells.marked(LogRole::Lay).is_some();
    entry.kind = kind;
    Ok(is_back)
}

fn read_each_way(cells: RowCells, entry: &mut LogEntry) {
    let is_win_only = |cell: &str| is_among(&words::key(cell), "win winonly single");
    let mark = cells.marked(LogRole::EachWay).filter(|cell| !is_win_only(cell));
    entry.place_terms =
        cells.marked(LogRole::PlaceTerms).into_iter().chain(mark).find_map(place_terms);
    let only_terms_say = cells.source.columns.of(LogRole::EachWay).is_none();
    entry.kind.is_each_way |= mark.is_some() || only_terms_say && entry.place_terms.is_some();
}

fn read_free_bet(cells: RowCells, entry: &mut LogEntry) {
    let Some(cell) = cells.marked(LogRole::FreeBet) else { return };
    let is_yes = words::answer(cell).is_some() || cell.eq_ignore_ascii_case("free");
    match cells.cents(cell, cells.mark(LogRole::Stake), "free bet") {
        _ if is_yes || BetKind::mentioned_in(cell).is_free => entry.kind.is_free = true,
        Ok(amount) => (entry.kind.is_free, entry.free_stake) = (true, Some(amount.abs())),
        Err(_) => entry.doubt = cells.source.columns.of(LogRole::FreeBet),
    }
}

/// The fraction in a cell such as `1/4` or `1/5 odds, 3 places`.
fn place_terms(cell: &str) -> Option<f64> {
    let (before, after) = cell.split_once("1/")?;
    let parts: u8 = text::slug(after).split('_').next()?.parse().ok()?;
    (parts > 0 && !before.ends_with(|c: char| c.is_ascii_digit())).then(|| 1.0 / f64::from(parts))
}
