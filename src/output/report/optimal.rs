//! The best play in a report: how far each strategy falls short of it, and a picture of its policy.

use maud::{Markup, html};

use super::{
    Axis, HeatMap, MOST_DRAWN, Page, Plot, only, panel, panels, prose, ramp_legend, section,
};
use crate::base::money::{Amount, whole};
use crate::base::text;
use crate::output::solution::Solved;
use crate::output::{numbers, shortfall};
use crate::sim::game::Schema;
use crate::sim::stats::{Summary, Unit};
use crate::sim::strategy::{Picture, Solution};

const MOST_MOVES: usize = 40;
const PIXELS_A_MOVE: usize = 30;

impl Page {
    pub fn of_solution(solved: &Solved, command: &str) -> Self {
        let mut page = Self {
            title: solved.about.unwrap_or(&solved.schema.game).to_owned(),
            setting: solved.setting(),
            lead: solved.headline(),
            command: command.to_owned(),
            ..Self::default()
        };
        page.add_policy(solved.solution, solved.schema);
        page
    }

    /// Adds how `optimal` plays.
    pub fn add_policy(&mut self, solution: &dyn Solution, schema: &Schema) {
        self.sections.extend(policy(solution, schema));
    }
}

pub fn shortfalls(summary: &Summary) -> Option<Markup> {
    let (opening, sentences) = shortfall::sentences(summary)?;
    Some(section("Short of the best", "", html! { p { (opening) } (bullets(&sentences)) }))
}

fn bullets(sentences: &[String]) -> Markup {
    html! { ul { @for sentence in sentences { li { (prose(&text::shorten(sentence, 2000))) } } } }
}

fn policy(solution: &dyn Solution, schema: &Schema) -> Option<Markup> {
    let sentences = solution.sentences();
    let picture = solution.picture().map(|picture| match picture {
        Picture::Stakes { days, cash, bets } => stakes(&days, &cash, &bets, schema),
        Picture::Timeline(moves) => timeline(&moves),
    });
    let body = html! { (bullets(&sentences)) @if let Some(picture) = picture { (picture) } };
    (!sentences.is_empty()).then(|| section("The best play", "", body))
}

/// An axis of `count` equal cells, a few of them named.
fn cells(title: &str, count: usize, name: impl Fn(usize) -> String) -> Axis {
    let mut axis = Axis::slots(title, &[]);
    let named = count.min(5);
    let indices = (0..named).map(|tick| tick * (count - 1) / (named - 1).max(1));
    axis.ticks = indices.map(|index| ((index as f64 + 0.5) / count as f64, name(index))).collect();
    axis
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
    let maps = played.iter().take(MOST_DRAWN).map(|&(index, name)| {
        let cells = bets.iter().map(|bet| bet.filter(|bet| bet.0 == index).map(|bet| bet.1));
        let mut plot = Plot::new(&x, &y);
        HeatMap { columns: days.len(), cells: cells.collect() }.paint(&mut plot);
        panel(name, plot.draw("The share of the cash that is staked, by day and cash", 320))
    });
    let shares =
        Axis::linear("share of the cash staked", Some(Unit::Rate), &[&whole(0), &whole(1)]);
    html! {
        p.note {
            "The stake on each day, for each amount of cash. It is blank where nothing is staked "
            "or no run can be." (only("first", played.len().min(MOST_DRAWN), played.len()))
        }
        (panels(maps))
        (ramp_legend(&shares))
    }
}

fn timeline(moves: &[(u32, String)]) -> Markup {
    let last_day = whole(moves.last().map_or(1, |(day, _)| *day));
    let (x, y) = (Axis::linear("day", Some(Unit::Days), &[&whole(0), &last_day]), Axis::blank());
    let (shown, mut plot) = (moves.len().min(MOST_MOVES), Plot::new(&x, &y));
    for (index, (day, what)) in moves[..shown].iter().enumerate() {
        let below_top = |share: f64| 1.0 - (index as f64 + share) / shown as f64;
        let point = (x.place(&whole(*day)), below_top(0.8));
        plot.line(0, &[(0.0, point.1), point]);
        plot.dot(0, point);
        let words = format!("Day {}: {}", text::grouped(day), text::shorten(what, 70));
        plot.text((0.0, below_top(0.35)), "start", "name over", &words);
    }
    html! {
        p.note { "The days of the plan." (only("first", shown, moves.len())) }
        (plot.draw("What the plan does on which day", shown * PIXELS_A_MOVE))
    }
}
