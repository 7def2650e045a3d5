//! How long runs lasted. Lines that would lie on one another are drawn as one.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::plot::{self, Spot};
use super::time_axis::TimeAxis;
use super::{Axis, Drawn, Plot, legend, only, panel, panels, section};
use crate::base::line::Line;
use crate::base::money::{ratio, whole};
use crate::base::text;
use crate::output::document::{Block, Section};
use crate::output::numbers;
use crate::output::text_table::TextTable;
use crate::sim::game::End;
use crate::sim::stats::{Figure, Summary, Tally, Unit};
use crate::study::command::Charts;

/// Shares that are closer than this cannot be told apart on the page.
const ALIKE: f64 = 0.01;
/// Where fewer runs than this end, a line hardly leaves the top of its chart.
const FEW: f64 = 0.05;
/// A longer table has every so many years.
const MOST_YEARS: usize = 100;

/// By day, a share of the runs.
type Curve = Vec<(u32, f64)>;

pub fn sections(summary: &Summary, drawn: &[Drawn], charts: &Charts) -> Vec<Section> {
    let context = &summary.context;
    if context.is_exact {
        return Vec::from_iter(exact(summary, drawn));
    }
    let last = drawn.iter().map(|strategy| strategy.tally.longest()).max();
    let spends = summary.review.spends();
    let has_many = summary.runs > 1 && (spends || drawn.iter().any(|own| !own.is_one_run()));
    let Some(last) = last.filter(|_| has_many) else { return Vec::new() };
    let is_asked = spends || context.rank_by == Some(Figure::RuinRate);
    // A plan that fails in every run is still drawn to its end.
    let limit = drawn.iter().filter_map(|strategy| strategy.row.day_limit).max();
    let last = limit.filter(|_| spends).unwrap_or(last);
    let x = TimeAxis::of_runs(context, last, drawn);
    let by_day = |strategy: &Drawn| {
        Some(spared_exactly(charts.ruins.get(&strategy.row.label)?, strategy.tally, last))
    };
    let unruined = drawn
        .iter()
        .map(|own| by_day(own).unwrap_or_else(|| spared(own.tally, &[End::Ruin], last)));
    let early = Vec::from_iter(End::ALL.into_iter().filter(|&end| end != End::Days));
    let playing = Vec::from_iter(drawn.iter().map(|strategy| spared(strategy.tally, &early, last)));

    let mut panes = Vec::new();
    if is_asked || drawn.iter().any(|strategy| strategy.row.ruined > 0) {
        let caption = if spends { "With money left" } else { "Not ruined" };
        panes.push(chart(caption, &Vec::from_iter(unruined), drawn, &x));
    }
    let ends_otherwise = |Drawn { row, .. }: &Drawn| {
        (row.runs - row.ruined - row.at_day_limit) as f64 >= FEW * row.runs as f64
    };
    if drawn.iter().any(ends_otherwise) {
        panes.push(chart("Still playing", &playing, drawn, &x));
    }
    let note = "The share of all runs, over time.".to_owned()
        + &only("best", drawn.len(), summary.rows.len());
    let survival = match panes.is_empty() {
        true => Section::of_page(
            "Survival",
            "",
            Block::Text("No run of these strategies was ruined.".into()),
        ),
        false => section("Survival", &note, panels(panes)),
    };
    [survival]
        .into_iter()
        .chain(by_year(summary, drawn, charts, last).filter(|_| is_asked))
        .collect()
}

/// The chances of being ruined and of having reached the target by each day.
fn exact(summary: &Summary, drawn: &[Drawn]) -> Option<Section> {
    /// A chart ends where no chance has more than this left to rise.
    const SETTLED: f64 = 1e-4;
    let all =
        Vec::from_iter(drawn.iter().filter_map(|strategy| Some(&strategy.chances?.by_day[..])));
    let busy_days = |days: &&[[f64; 2]]| {
        let [ruined, home] = days.last().copied().unwrap_or_default();
        days.partition_point(|day| day[0] + day[1] < (ruined + home) * (1.0 - SETTLED))
    };
    let last = all.iter().map(busy_days).max().filter(|&last| last > 0)?;
    let x = TimeAxis::of_runs(&summary.context, last as u32, drawn);
    let pane = |(end, caption): (usize, &str)| {
        let curve = |days: &&[[f64; 2]]| {
            Line::of((0..=last).map(|day| days[day.min(days.len() - 1)][end])).points()
        };
        let curves = Vec::from_iter(all.iter().map(curve));
        curves
            .iter()
            .flatten()
            .any(|(_, chance)| *chance > 0.0)
            .then(|| chart(caption, &curves, drawn, &x))
    };
    let panes = ["Ruined", "At the target"].into_iter().enumerate().filter_map(pane);
    let note = "The chance of each by that time.".to_owned()
        + &only("best", drawn.len(), summary.rows.len());
    Some(section("When runs end", &note, panels(panes)))
}

fn chart(caption: &str, curves: &[Curve], drawn: &[Drawn], x: &TimeAxis) -> Markup {
    let mut groups: Vec<(usize, String)> = Vec::new();
    for (at, strategy) in drawn.iter().enumerate() {
        match groups.iter_mut().find(|(first, _)| are_alike(&curves[*first], &curves[at])) {
            Some((_, names)) => *names += &format!("; {}", strategy.row.label),
            None => groups.push((at, strategy.row.label.clone())),
        }
    }
    let y = Axis::linear("runs", Some(Unit::Rate), &[&whole(0), &whole(1)]);
    let mut plot = Plot::new(&x.axis, &y);
    for (series, _) in groups.iter().rev() {
        let point = |&(day, share): &(u32, f64)| -> (Spot, String) {
            ((x.place(day), share), format!("{}: {:.2}%", x.name(day), share * 100.0))
        };
        let points = Vec::from_iter(curves[*series].iter().map(point));
        plot.series(&plot::dashed(*series), &drawn[*series].row.label, &points);
    }
    let names = legend(groups.iter().map(|(at, names)| (plot::dashed(*at), &**names)));
    panel(caption, html! { (plot.draw(&format!("{caption}, over time"), 220)) (names) })
}

/// The runs that are not ruined by the end of each year, of the strategies for which that is known.
fn by_year(summary: &Summary, drawn: &[Drawn], charts: &Charts, last: u32) -> Option<Section> {
    let (_, a_year) = Some(summary.context.clock.scale()).filter(|(unit, _)| *unit == "year")?;
    let is_known = |strategy: &&Drawn| {
        strategy.row.ruined == 0 || charts.ruins.contains_key(&strategy.row.label)
    };
    let known = Vec::from_iter(drawn.iter().filter(is_known).map(|strategy| strategy.row));
    let years = (f64::from(last) / a_year - 0.05).ceil() as usize;
    let line = |year: usize| {
        let day = if year == years { last } else { (year as f64 * a_year).round() as u32 };
        let alive = known.iter().map(|row| {
            let ruins =
                charts.ruins.get(&row.label).into_iter().flat_map(|ruins| ruins.range(..=day));
            let alive = row.runs - ruins.map(|(_, runs)| runs).sum::<u64>();
            format!(
                "{} ({}%)",
                text::grouped(alive),
                numbers::points(&ratio(alive.into(), row.runs))
            )
        });
        [year.to_string()].into_iter().chain(alive).collect()
    };
    let mut shown = Vec::from_iter((1..=years).rev().step_by(years.div_ceil(MOST_YEARS).max(1)));
    shown.reverse();
    let titles = ["year"].into_iter().chain(known.iter().map(|row| &*row.label));
    let table = TextTable::new(titles, shown.into_iter().map(line));
    let note = format!(
        "Of the {}, those that are not ruined by the end of that year.",
        text::counted(summary.runs, "run")
    );
    known
        .iter()
        .any(|row| row.ruined > 0)
        .then(|| Section::of_page("Plans alive in each year", &note, Block::Table(table)))
}

fn are_alike(a: &Curve, b: &Curve) -> bool {
    let on = |curve: &Curve, day| {
        curve.get(curve.partition_point(|(own, _)| *own < day)).map_or(0.0, |(_, share)| *share)
    };
    a.iter().chain(b).all(|&(day, _)| (on(a, day) - on(b, day)).abs() < ALIKE)
}

/// The runs that are not among `ruins`, up to the day `last`.
fn spared_exactly(ruins: &BTreeMap<u32, u64>, tally: &Tally, last: u32) -> Curve {
    let shares = (0..=last).scan(tally.runs(), |alive, day| {
        *alive -= ruins.get(&day).unwrap_or(&0);
        Some(*alive as f64 / tally.runs() as f64)
    });
    Line::of(shares).points()
}

/// The runs that have met none of `ends`, up to the day `last`.
fn spared(tally: &Tally, ends: &[End], last: u32) -> Curve {
    let ended: Vec<Vec<(u32, u64)>> = ends.iter().map(|&end| tally.ended_by_day(end)).collect();
    let point = |(index, &(day, _)): (usize, &(u32, u64))| {
        let gone: u64 = ended.iter().map(|by_day| by_day[index].1).sum();
        (day, 1.0 - gone as f64 / tally.runs() as f64)
    };
    let mut curve: Curve = ended[0].iter().enumerate().map(point).collect();
    curve.extend(curve.last().map(|&(_, share)| (last, share)));
    curve
}
