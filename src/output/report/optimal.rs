//! The best play in a report: how far each strategy falls short of it, and a picture of its policy.

use maud::{Markup, html};

use super::figures::{Bar, bars};
use super::heat::{HeatMap, cells, ramp_legend};
use super::{Axis, MOST_DRAWN, Plot, only, panel, panels, prose, section};
use crate::base::money::{Amount, whole};
use crate::base::text;
use crate::output::{numbers, shortfall};
use crate::sim::game::Schema;
use crate::sim::stats::{Estimate, Summary, Unit};
use crate::sim::strategy::{Picture, Solution};

const MOST_MOVES: usize = 40;
/// The most days, and the most amounts of cash, whose stake can be pointed at.
const MOST_TIPS: usize = 30;

pub fn shortfalls(summary: &Summary) -> Option<Markup> {
    let (opening, sentences) = shortfall::sentences(summary)?;
    Some(section("Short of the best", "", html! { p { (opening) } (bullets(&sentences)) }))
}

fn bullets(sentences: &[String]) -> Markup {
    html! { ul { @for sentence in sentences { li { (prose(&text::shorten(sentence, 2000))) } } } }
}

/// How `optimal` plays, if the solver has words for it.
pub fn policy(solution: &dyn Solution, schema: &Schema) -> Option<Markup> {
    let sentences = solution.sentences();
    let picture = solution.picture().map(|picture| match picture {
        Picture::Stakes { days, cash, bets } => stakes(&days, &cash, &bets, schema),
        Picture::Timeline(moves) => timeline(&moves),
    });
    let body = html! { (bullets(&sentences)) @if let Some(picture) = picture { (picture) } };
    (!sentences.is_empty()).then(|| section("The best play", "", body))
}

fn stakes(days: &[u32], cash: &[i64], bets: &[Option<(usize, f64)>], schema: &Schema) -> Markup {
    let x = cells("day", days.len(), |index| text::grouped(days[index]));
    let y = cells("cash", cash.len(), |index| {
        let dollars = schema.currency.dollars(&Amount::new(cash[index]));
        match dollars < whole(10_000) {
            true => numbers::money(&dollars, schema.currency).replace(".00", ""),
            false => format!("${}", numbers::abbreviated(&dollars.to_integer(), 3)),
        }
    });
    let names = schema.choices.iter().flat_map(|choices| &choices.options).enumerate();
    let played: Vec<_> =
        names.filter(|(index, _)| bets.iter().flatten().any(|bet| bet.0 == *index)).collect();
    let shares =
        Axis::linear("share of the cash staked", Some(Unit::Rate), &[&whole(0), &whole(1)]);
    let maps = played.iter().take(MOST_DRAWN).map(|&(index, name)| {
        let cells = bets.iter().map(|bet| bet.filter(|bet| bet.0 == index).map(|bet| bet.1));
        let mut plot = Plot::new(&x, &y);
        let map = HeatMap { columns: days.len(), cells: cells.collect() };
        map.paint(&mut plot);
        let some = |count: usize| (0..count).step_by(count.div_ceil(MOST_TIPS).max(1));
        for (row, day) in some(cash.len()).flat_map(|row| some(days.len()).map(move |at| (row, at)))
        {
            let Some(share) = map.cells[row * days.len() + day] else { continue };
            let place = |at: usize, count: usize| (at as f64 + 0.5) / count as f64;
            let held = schema.currency.pretty(&Amount::new(cash[row]));
            let tip = format!("Day {}: {:.1}% of {held}", text::grouped(days[day]), share * 100.0);
            plot.tip((place(day, days.len()), place(row, cash.len())), tip);
        }
        let chart = plot.draw("The share of the cash that is staked, by day and cash", 320);
        panel(name, html! { (chart) (ramp_legend(&shares)) })
    });
    html! {
        p.note {
            "The stake on each day, for each amount of cash. It is blank where nothing is staked "
            "or no run can be." (only("first", played.len().min(MOST_DRAWN), played.len()))
        }
        (panels(maps))
    }
}

fn timeline(moves: &[(u32, String)]) -> Markup {
    let bar = |(day, what): &(u32, String)| Bar {
        name: what.clone(),
        series: 0,
        estimate: Estimate::bare(whole(*day)),
        shown: format!("day {}", text::grouped(day)),
    };
    let rows = Vec::from_iter(moves.iter().take(MOST_MOVES).map(bar));
    html! {
        p.note { "The days of the plan." (only("first", rows.len(), moves.len())) }
        (bars("day", Unit::Days, &rows))
    }
}
