//! Each strategy less the first, as a table with its verdicts.

use crate::output::document::Block;
use crate::output::numbers;
use crate::output::text_table::TextTable;
use crate::sim::stats::{Comparison, Context, Difference, Figure, Summary, Verdict, quoted};

/// `None` if nothing was compared, or if the ranking shows as much because there is no luck to
/// allow for.
pub fn table(summary: &Summary, ranked_by: Figure) -> Option<[Block; 3]> {
    let (all, currency) = (&summary.comparisons, summary.context.currency);
    let first = all.first().filter(|_| summary.has_luck() && summary.runs > 1)?;
    // A terminal has room for one figure beside the mean.
    let (figure, title, told) = match first.of(ranked_by).map(|difference| difference.figure) {
        Some(Figure::RuinRate) => (ranked_by, "ruined", "the ruin rate, in points,"),
        Some(Figure::SuccessRate) => (ranked_by, "success", "the success rate, in points,"),
        Some(Figure::MeanDrawdown) => (ranked_by, "drawdown", "mean drawdown"),
        _ => (Figure::WinRate, "won", "the win rate, in points,"),
    };
    let Context { lacks_money, has_goal, .. } = summary.context;
    if lacks_money && figure == Figure::WinRate && !has_goal {
        return None;
    }
    // The mean is of what the heirs get, or in the money of the last day.
    let is_alone = lacks_money || figure == Figure::SuccessRate || summary.context.has_inflation;
    let count = if is_alone { 1 } else { 2 };
    let shown = |pair: &Comparison| {
        let figures = [figure, Figure::MeanFinal].into_iter().take(count);
        Vec::from_iter(figures.filter_map(|figure| pair.of(figure).cloned()))
    };
    let cells = |Difference { figure, estimate, reliable, verdict }: Difference| {
        let size = numbers::signed(&estimate.value, figure.unit(), currency);
        let reach = numbers::reach(&estimate, figure.unit(), currency).unwrap_or("-".into());
        let reach = if reliable { reach } else { "*".into() };
        [size, reach, verdict.map_or("-", Verdict::name).to_owned()]
    };
    let row = |pair: &Comparison| {
        let cells = shown(pair).into_iter().flat_map(cells).chain(std::iter::repeat("-".into()));
        [pair.strategy.clone()].into_iter().chain(cells.take(3 * count)).collect()
    };
    let titles = ["strategy", title, "±", "verdict", "mean", "±", "verdict"];
    let mut note = match is_alone {
        true => format!("Differences in {}.", told.trim_end_matches(',')),
        false => format!("Differences in {told} and in mean final worth."),
    };
    if all.iter().flat_map(shown).any(|difference| !difference.reliable) {
        note += " * A few runs decide this figure, so do not trust it.";
    }
    let opening =
        format!("Against {}, on the same luck{}:", quoted(&first.baseline), super::scope(summary));
    let table = TextTable::new(&titles[..1 + 3 * count], all.iter().map(row));
    Some([Block::Text(opening), Block::Table(table), Block::Note(note)])
}
