//! What a result's heading says of its assets.

use super::asset::{Asset, Listing};
use crate::base::text;
use crate::formats::document::Node;
use crate::formats::prices::Bars;

/// Of a universe with up to so many assets, each gets its own note.
const MOST_TOLD: usize = 3;
/// Among so many shares, some are sure to be delisted in so many years.
const SURE_TO_LOSE_SOME: (usize, i16) = (20, 5);

/// In place of the notes on `each` of the joined `files` of a universe, if they are many.
pub fn notes(files: &[Bars], listings: &[Option<Listing>], each: Vec<String>) -> Vec<String> {
    let Some(leader) = files.first() else { return each };
    let count = |holds: &dyn Fn(&Listing) -> bool| {
        listings.iter().flatten().filter(|own| holds(own)).count()
    };
    let with_holidays = count(&|own| own.holidays.is_some());
    let whose = if with_holidays == 1 { "its" } else { "their" };
    let events = [
        (count(&|own| own.first > leader.first), "listed later"),
        (count(&|own| own.last.is_some()), "delisted"),
        (with_holidays, &format!("with holidays of {whose} own")),
    ];
    let events = events.into_iter().filter(|(count, _)| *count > 0);
    let events =
        String::from_iter(events.map(|(count, what)| format!(", {} {what}", text::grouped(count))));
    let (assets, bars) =
        (text::counted(files.len() as u64, "asset"), leader.close.len() - leader.first);
    let [from, to] = [leader.first, leader.close.len() - 1].map(|row| leader.date(row));
    let dates = if from.is_empty() { String::new() } else { format!(" from {from} to {to}") };
    let whole = format!("{assets} on {}{dates}{events}", text::counted(bars as u64, "bar"));
    match each.len() {
        ..=MOST_TOLD => [each, vec![whole]].concat(),
        _ => vec![whole, format!("The first is {}", each[0])],
    }
}

/// Which assets a universe has, where their own notes do not say.
pub fn tickers(tables: &[&Node]) -> Option<String> {
    let tickers =
        Vec::from_iter(tables.iter().filter_map(|table| table.get("symbol")?.text().ok()));
    (tickers.len() > MOST_TOLD)
        .then(|| format!("The assets are {}", text::shorten(&tickers.join(", "), 140)))
}

/// A warning if the `files` look like those of today's members of an index.
pub fn survivors(files: &[Bars], listings: &[Option<Listing>]) -> Option<String> {
    let (dates, (assets, years)) = (&files.first()?.dates, SURE_TO_LOSE_SOME);
    let is_long = dates.last()?.civil.year() - dates.get(files[0].first)?.civil.year() >= years;
    let loses_none = listings.iter().flatten().all(|own| own.last.is_none());
    (files.len() >= assets && is_long && loses_none).then(|| {
        format!(
            "None of the {} assets is delisted. If they were chosen for having lasted, every strategy looks better than it was.",
            text::grouped(files.len())
        )
    })
}

pub fn synthetic(assets: &[Asset]) -> Option<String> {
    let names = assets.iter().filter(|asset| asset.file.is_none());
    let names = Vec::from_iter(names.map(|asset| format!("`{}`", asset.name)));
    let hint = if names.len() == assets.len() { "; play real ones with --data FILE" } else { "" };
    (!names.is_empty()).then(|| format!("The prices of {} are synthetic{hint}", names.join(", ")))
}
