//! How runs went: worth over the days, where it ended, and how long runs lasted.

use std::collections::HashMap;

use maud::{Markup, html};

use super::plot::Point;
use super::{Axis, MOST_DRAWN, Plot, legend, only, panel, panels, section};
use crate::base::money::{Fraction, whole};
use crate::base::text;
use crate::sim::game::End;
use crate::sim::stats::{Context, Row, Score, Summary, Tally, Unit};

const BINS: usize = 40;

/// A strategy, with the place in the ranking that gives it its colour.
struct Placed<'a> {
    place: usize,
    row: &'a Row,
    score: &'a Score,
}

pub fn sections(summary: &Summary, ranked: &[&Row], scores: &[Score]) -> Vec<Markup> {
    let by_label: HashMap<&str, &Score> = scores.iter().map(|s| (s.label.as_str(), s)).collect();
    let placed = |(place, &row): (usize, &_)| {
        let row: &Row = row;
        Some(Placed { place, row, score: by_label.get(row.label.as_str())? })
    };
    let all: Vec<Placed> = ranked.iter().enumerate().filter_map(placed).collect();
    let best = &all[..all.len().min(MOST_DRAWN)];
    let some = only("best", best.len(), all.len());
    let context = &summary.context;
    let charts = [spread(context, best, &some), survival(best, &some)];
    bands(context, &all).into_iter().chain(charts).collect()
}

/// The start and the target, as far as they are known.
fn landmarks(context: &Context) -> Vec<(&'static str, Fraction)> {
    let named = [("start", &context.start), ("target", &context.target)].into_iter();
    named.filter_map(|(name, at)| Some((name, context.currency.dollars(at.as_ref()?)))).collect()
}

/// Reaches the start, but not a target that no run came near.
fn worth_axis(title: &str, context: &Context, worths: &[&Fraction], usual: &Fraction) -> Axis {
    let start = context.start.as_ref().map(|start| context.currency.dollars(start));
    let values: Vec<&Fraction> = worths.iter().copied().chain(&start).collect();
    Axis::fitting(title, Some(Unit::Money), &values, start.as_ref().unwrap_or(usual))
}

/// The landmarks that lie within `worths`, with their places.
fn marks(context: &Context, axis: &Axis, worths: &[&Fraction]) -> Vec<(&'static str, f64)> {
    let reach = worths.iter().max().map(|&most| most * whole(101) / whole(100));
    let is_reached = |at: &Fraction| reach.as_ref().is_some_and(|reach| at <= reach);
    let shown =
        landmarks(context).into_iter().filter(|(name, at)| *name == "start" || is_reached(at));
    shown.map(|(name, at)| (name, axis.place(&at))).collect()
}

/// Logarithmic where most strategies are done long before `last`.
fn day_axis<'a>(last: u32, rows: impl Iterator<Item = &'a Row>) -> Axis {
    let mut lengths: Vec<Fraction> = rows.map(|row| row.mean_days.value.clone()).collect();
    lengths.sort();
    let days = [whole(0), whole(1), whole(last)];
    let usual = lengths.get(lengths.len() / 2).cloned().unwrap_or_default().max(whole(1));
    Axis::fitting("day", Some(Unit::Days), &days.each_ref(), &usual)
}

fn bands(context: &Context, all: &[Placed]) -> Option<Markup> {
    let drawn = all.iter().filter(|placed| placed.score.paths.runs() > 0);
    let drawn: Vec<&Placed> = drawn.take(MOST_DRAWN).collect();
    let in_dollars = |placed: &&Placed| -> Vec<(u32, [Fraction; 5])> {
        let bands = placed.score.paths.bands().into_iter();
        bands.map(|band| (band.day, band.worths.map(|w| context.currency.dollars(&w)))).collect()
    };
    let bands: Vec<_> = drawn.iter().map(in_dollars).collect();
    let last = bands.iter().flatten().map(|(day, _)| *day).max()?;
    let worths: Vec<&Fraction> = bands.iter().flatten().flat_map(|(_, worths)| worths).collect();
    let x = day_axis(last, drawn.iter().map(|placed| placed.row));
    let y = worth_axis("worth", context, &worths, worths[0]);
    let marks = marks(context, &y, &worths);
    let chart = |(placed, bands): (&&Placed, &Vec<(u32, [Fraction; 5])>)| {
        let [p05, p25, median, p75, p95] = std::array::from_fn(|which| {
            let points = bands.iter().map(|(day, at)| (x.place(&whole(*day)), y.place(&at[which])));
            held_to(x.place(&whole(last)), points.collect())
        });
        let mut plot = Plot::new(&x, &y);
        plot.band(placed.place, 0.16, &p05, &p95);
        plot.band(placed.place, 0.28, &p25, &p75);
        marks.iter().for_each(|(name, at)| plot.level(*at, name));
        plot.line(placed.place, &median);
        panel(&placed.row.label, plot.draw("Quantiles of worth over the days", 170))
    };
    let note = match drawn[0].score.paths.runs() {
        1 => "Worth at the end of each day.".to_owned(),
        runs => format!(
            "The line is the median of the first {} runs. The dark band holds the middle half of \
             them, and the light one nine in ten. A run that has ended keeps its final worth.",
            text::grouped(runs)
        ),
    };
    let note = note + &only("first", drawn.len(), all.len());
    Some(section("Worth over the days", &note, panels(drawn.iter().zip(&bands).map(chart))))
}

/// `points`, carried on level to `end`.
fn held_to(end: f64, mut points: Vec<Point>) -> Vec<Point> {
    points.extend(points.last().map(|&(_, y)| (end, y)));
    points
}

fn spread(context: &Context, best: &[Placed], some: &str) -> Markup {
    let ends = best.iter().flat_map(|placed| [&placed.row.worst, &placed.row.best]);
    let quantiles = best.iter().flat_map(|e| [&e.row.p05_final.value, &e.row.median_final.value]);
    let worths: Vec<&Fraction> = ends.map(|run| &run.final_worth).chain(quantiles).collect();
    let usual = best.iter().map(|placed| &placed.row.median_final.value).max();
    let x = worth_axis("final worth", context, &worths, usual.unwrap_or(&whole(0)));
    let marks = marks(context, &x, &worths);
    let chart = |placed: &Placed| {
        let shares = histogram(context, &placed.score.tally, &x);
        let y = Axis::linear("runs", Some(Unit::Rate), &shares.iter().collect::<Vec<_>>());
        let mut plot = Plot::new(&x, &y);
        for (bin, share) in shares.iter().enumerate().filter(|(_, share)| **share > whole(0)) {
            let edge = |part: f64| (bin as f64 + part) / BINS as f64;
            // Even one run in a million leaves a mark.
            plot.bar(placed.place, (edge(0.06), 0.0), (edge(0.94), y.place(share).max(0.012)));
        }
        marks.iter().take(1).for_each(|(name, at)| plot.upright(*at, name));
        panel(&placed.row.label, plot.draw("The spread of final worth", 130))
    };
    let note = format!("The share of all runs that ended with each worth.{some}");
    section("Final worth", &note, panels(best.iter().map(chart)))
}

/// The share of runs in each bin, and a last 0 that anchors the axis.
fn histogram(context: &Context, tally: &Tally, x: &Axis) -> Vec<Fraction> {
    let spread = tally.spread();
    let mut rest = &spread[..];
    let share = |bin: usize| {
        let edge = (bin + 1) as f64 / BINS as f64 + if bin + 1 == BINS { 1.0 } else { -1e-9 };
        let count = rest.partition_point(|(at, _)| x.place(&context.currency.dollars(at)) < edge);
        let (inside, beyond) = rest.split_at(count);
        rest = beyond;
        whole(inside.iter().map(|(_, runs)| runs).sum::<u64>()) / whole(tally.runs())
    };
    (0..=BINS).map(share).collect()
}

fn survival(best: &[Placed], some: &str) -> Markup {
    let last = best.iter().map(|placed| placed.score.tally.longest()).max().unwrap_or(0);
    let x = day_axis(last, best.iter().map(|placed| placed.row));
    let y = Axis::linear("runs", Some(Unit::Rate), &[&whole(0), &whole(1)]);
    let chart = |(caption, ends): (&str, &[End])| {
        let mut plot = Plot::new(&x, &y);
        for placed in best.iter().rev() {
            let points = spared(&placed.score.tally, ends, &x);
            plot.dashed_line(placed.place, &held_to(x.place(&whole(last)), points));
        }
        panel(caption, plot.draw(&format!("{caption}, by day"), 220))
    };
    let early: Vec<End> = End::ALL.into_iter().filter(|&end| end != End::Days).collect();
    let charts = [("Not ruined", &[End::Ruin][..]), ("Still playing", &early)].map(chart);
    let names = legend(best.iter().map(|placed| placed.row.label.as_str()));
    let note = format!(
        "The share of runs that have escaped ruin so far, and that have not ended early for any \
         reason.{some}"
    );
    section("Survival", &note, html! { (names) (panels(charts)) })
}

/// By day, the share of runs that have met none of `ends`.
fn spared(tally: &Tally, ends: &[End], x: &Axis) -> Vec<Point> {
    let ended: Vec<Vec<(u32, u64)>> = ends.iter().map(|&end| tally.ended_by_day(end)).collect();
    let point = |(index, &(day, _)): (usize, &(u32, u64))| {
        let gone: u64 = ended.iter().map(|by_day| by_day[index].1).sum();
        (x.place(&whole(day)), 1.0 - gone as f64 / tally.runs() as f64)
    };
    ended[0].iter().enumerate().map(point).collect()
}
