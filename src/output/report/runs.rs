//! The charts of worth over time.

use maud::html;

use super::markup::exact;
use super::plot::{self, Spot};
use super::time_axis::TimeAxis;
use super::{Axis, Drawn, Plot, legend, only, panel, panels, section};
use crate::base::money::{Fraction, whole};
use crate::base::text;
use crate::output::document::Section;
use crate::output::numbers;
use crate::sim::stats::{Context, Summary, Unit, exactly, listed};
use crate::study::command::Charts;

/// The name of the line of the start and all flows so far.
pub const PAID_IN: &str = "paid in, less taken out";

/// The days that are drawn, each with the worth of the one run or with five percentiles.
type Days = Vec<(u32, Vec<Fraction>)>;

fn days(strategy: &Drawn, context: &Context) -> Days {
    let dollars = |worth| context.currency.dollars(&worth);
    let line = strategy.paths.first.points();
    if !line.is_empty() && (strategy.is_one_run() || strategy.paths.runs() == 1) {
        return line.into_iter().map(|(day, worth)| (day, vec![dollars(worth)])).collect();
    }
    let bands = strategy.paths.bands().into_iter();
    bands.map(|band| (band.day, band.worths.map(dollars).into())).collect()
}

/// Reaches the start, but not a target that no run came near.
pub(super) fn worth_axis(
    title: &str,
    context: &Context,
    worths: &[&Fraction],
    usual: &Fraction,
) -> Axis {
    let start = context.start.as_ref().map(|start| context.currency.dollars(start));
    let values: Vec<&Fraction> = worths.iter().copied().chain(&start).collect();
    Axis::fitting(title, Some(Unit::Money), &values, start.as_ref().unwrap_or(usual))
}

/// The start, and the target if it lies within `worths`, with their places.
pub(super) fn marks(
    context: &Context,
    axis: &Axis,
    worths: &[&Fraction],
) -> Vec<(&'static str, f64)> {
    let dollars = |at: &Option<_>| at.as_ref().map(|at| context.currency.dollars(at));
    let is_reached =
        |at: &Fraction| worths.iter().any(|&worth| worth * whole(101) >= at * whole(100));
    let start = dollars(&context.start).map(|at| axis.place(&at));
    let target = dollars(&context.target).filter(is_reached).map(|at| axis.place(&at));
    let target = target.filter(|at| start.is_none_or(|start| (at - start).abs() > 0.1));
    let marks = [("start", start), ("target", target)].into_iter();
    marks.filter_map(|(name, place)| Some((name, place?))).collect()
}

pub fn worth(summary: &Summary, drawn: &[Drawn], charts: &Charts) -> Option<Section> {
    let context = Some(&summary.context).filter(|context| !context.lacks_money)?;
    // The first of rolling runs are the earliest starts, and no fair sample of the rest.
    let is_fair = |own: &&Drawn| !context.runs_overlap() || own.paths.runs() >= own.row.runs;
    let all = drawn.iter().filter(is_fair).map(|strategy| (strategy, days(strategy, context)));
    let all = Vec::from_iter(all.filter(|(_, days)| !days.is_empty()));
    let days = || all.iter().flat_map(|(_, days)| days);
    let last = days().map(|(day, _)| *day).max().filter(|&last| last > 0)?;
    let paid_in = |strategy: &Drawn| {
        let points = charts.paid_in.get(&strategy.row.label).map(|line| line.points());
        Vec::from_iter(points.into_iter().flatten().map(|(day, sum)| (day, exactly(sum))))
    };
    // What has been taken out beyond all that was paid in would only flatten the worth.
    let sums = Vec::from_iter(drawn.iter().flat_map(paid_in).map(|(_, sum)| sum.max(whole(0))));
    let worths = Vec::from_iter(days().flat_map(|(_, worths)| worths).chain(&sums));
    let x = TimeAxis::of_runs(context, last, all.iter().map(|(strategy, _)| *strategy));
    let y = match sums.iter().max() {
        Some(most) => Axis::fitting("worth", Some(Unit::Money), &worths, most),
        None => worth_axis("worth", context, &worths, worths[0]),
    };
    let mut marks = marks(context, &y, &worths);
    marks.retain(|(name, _)| *name != "start" || sums.is_empty());
    let chart = |(strategy, days): &(&Drawn, Days)| {
        let mut plot = Plot::new(&x.axis, &y);
        marks.iter().for_each(|(name, at)| plot.level(*at, name));
        let point = |(day, sum): &(u32, Fraction)| {
            (
                (x.place(*day), y.place(sum)),
                format!("{}: {}", x.name(*day), exact(sum, Unit::Money)),
            )
        };
        let sums = paid_in(strategy);
        let sums = Vec::from_iter(sums.iter().take_while(|(_, sum)| *sum >= whole(0)).map(point));
        if !sums.is_empty() {
            plot.series(plot::PLAIN, PAID_IN, &sums);
        }
        bands(&mut plot, strategy.place, (days, last), (&x, &y), context);
        panel(&strategy.row.label, plot.draw("Worth over time", 170))
    };
    let mut note = note(&all, context) + &only("best", drawn.len(), summary.rows.len());
    let lacking =
        drawn.iter().filter(|strategy| all.iter().all(|(own, _)| own.place != strategy.place));
    let lacking = Vec::from_iter(lacking.map(|strategy| &*strategy.row.label));
    if !lacking.is_empty() {
        note += &format!(" The days of {} were not kept.", listed(&lacking));
    }
    let names = (!sums.is_empty()).then(|| legend([(plot::PLAIN.to_owned(), PAID_IN)]));
    let charts = html! { (panels(all.iter().map(chart))) @if let Some(names) = names { (names) } };
    if context.has_inflation {
        note += " This chart alone is in the dollars of each day, not in the first day's money.";
    }
    Some(section("Worth over time", &note, charts))
}

/// Draws `days`, and their final worths on to the day `last`.
fn bands(
    plot: &mut Plot,
    series: usize,
    (days, last): (&Days, u32),
    (x, y): (&TimeAxis, &Axis),
    context: &Context,
) {
    let mut days = Vec::from_iter(days.iter().map(|(day, worths)| (*day, worths)));
    days.extend(days.last().filter(|end| end.0 < last).map(|end| (last, end.1)));
    let line = |which: usize| -> Vec<Spot> {
        days.iter().map(|(day, at)| (x.place(*day), y.place(&at[which]))).collect()
    };
    let middle = days[0].1.len() / 2;
    for (which, opacity) in [0.16, 0.28].into_iter().enumerate().take(middle) {
        plot.band(series, opacity, &line(which), &line(4 - which));
    }
    let tips = days.iter().map(|(day, worths)| {
        let about = |at: usize| numbers::money(&worths[at], context.currency);
        let worth = match middle {
            0 => exact(&worths[0], Unit::Money),
            _ => format!("median {}, nine in ten from {} to {}", about(2), about(0), about(4)),
        };
        format!("{}: {worth}", x.name(*day))
    });
    plot.series(&plot::solid(series), "", &Vec::from_iter(line(middle).into_iter().zip(tips)));
}

fn note(all: &[(&Drawn, Days)], context: &Context) -> String {
    let (unit, runs) = (context.clock.unit(), all.iter().map(|(own, _)| own.paths.runs()));
    let are_lines = all.iter().flat_map(|(_, days)| days).all(|(_, worths)| worths.len() == 1);
    let (fewest, most) = (runs.clone().min().unwrap_or(0), runs.max().unwrap_or(0));
    let first = if fewest == most { String::new() } else { text::grouped(fewest) + " to " };
    match (are_lines, most, text::plural(unit)) {
        (true, ..) => {
            format!("Worth at the end of each {unit}. A long run keeps its peaks and troughs.")
        }
        (_, 1, units) => format!("Worth on a sample of the {units}, to within 0.1%."),
        (.., units) => format!(
            "The line is the median of the first {first}{} runs, on a sample of the {units} and to \
             within 0.1%. The inner band holds the middle half of them, and the outer one nine in \
             ten. A run that has ended keeps its final worth.",
            text::grouped(most)
        ),
    }
}
