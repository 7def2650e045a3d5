//! A picture of the best play.

use maud::{Markup, html};

use super::figures::{Bar, bars};
use super::heat::{HeatMap, cells, ramp_legend};
use super::{Axis, Plot, only, panel, panels};
use crate::base::money::{Amount, whole};
use crate::base::text;
use crate::output::document::Block;
use crate::output::numbers;
use crate::sim::game::Schema;
use crate::sim::stats::{Estimate, Unit};
use crate::sim::strategy::{MapAxis, Picture, PolicyMap, Solution};
use crate::study::command::MOST_DRAWN;

const MOST_MOVES: usize = 40;

/// How `optimal` plays, if the solver has a picture of it.
pub fn picture(solution: &dyn Solution, schema: &Schema) -> Option<Block> {
    Some(Block::Chart(match solution.picture()? {
        Picture::Stakes { days, cash, bets } => stakes(&days, &cash, &bets, schema),
        Picture::Timeline(moves) => timeline(&moves),
        Picture::Maps(maps) => html! {
            p.note { "It is blank where no run can be, or where nothing is to be done." }
            (panels(maps.iter().map(map)))
        },
    }))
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
    let day_names = Vec::from_iter(days.iter().map(|day| format!("Day {}", text::grouped(day))));
    let cash_names =
        Vec::from_iter(cash.iter().map(|&held| schema.currency.pretty(&Amount::new(held))));
    let maps = played.iter().take(MOST_DRAWN).map(|&(index, name)| {
        let cells = bets.iter().map(|bet| bet.filter(|bet| bet.0 == index).map(|bet| bet.1));
        let mut plot = Plot::new(&x, &y);
        let map = HeatMap { columns: days.len(), cells: cells.collect() };
        map.paint(&mut plot);
        let stake = |share: &Option<f64>| {
            share.map_or("nothing".into(), |share| format!("{:.1}%", share * 100.0))
        };
        plot.cell_tips(&day_names, &cash_names, &Vec::from_iter(map.cells.iter().map(stake)));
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

fn map(PolicyMap { title, x, y, cells: values }: &PolicyMap) -> Markup {
    let [across, up] =
        [x, y].map(|axis| cells(&axis.name, axis.values.len(), |index| axis.values[index].clone()));
    let numbers = values.iter().flatten().map(|(number, _)| *number);
    let ends = [numbers.clone().reduce(f64::min), numbers.reduce(f64::max)]
        .map(|end| end.unwrap_or_default());
    let place = |number: f64| {
        if ends[0] < ends[1] { (number - ends[0]) / (ends[1] - ends[0]) } else { 1.0 }
    };
    let words = |end: f64| {
        values.iter().flatten().find(|(number, _)| *number == end).map(|(_, words)| words.clone())
    };
    let ticks = ends.iter().filter_map(|&end| Some((place(end), words(end)?)));
    let mut plot = Plot::new(&across, &up);
    let cells = values.iter().map(|cell| cell.as_ref().map(|(number, _)| place(*number))).collect();
    HeatMap { columns: x.values.len(), cells }.paint(&mut plot);
    let named = |axis: &MapAxis| {
        Vec::from_iter(axis.values.iter().map(|value| format!("{} {value}", axis.name)))
    };
    let tips = values
        .iter()
        .map(|cell| cell.as_ref().map_or("nothing".into(), |(_, words)| words.clone()));
    plot.cell_tips(&named(x), &named(y), &Vec::from_iter(tips));
    let chart = plot.draw(title, if y.values.len() == 1 { 40 } else { 320 });
    panel(title, html! { (chart) (ramp_legend(&Axis::of_ticks(title, ticks.collect()))) })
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
        (bars("day", Unit::Days, &rows, &[]))
    }
}
