//! The charts of worth: over the days, and where it ended. [`Drawn`] is a strategy that gets them.

use maud::Markup;

use super::markup::exact;
use super::plot::{self, Spot};
use super::{Axis, MOST_DRAWN, Plot, only, panel, panels, section};
use crate::base::money::{Fraction, whole};
use crate::base::text;
use crate::output::numbers;
use crate::sim::stats::{Context, Figure, Paths, Row, Score, Summary, Tally, Unit, listed};
use crate::study::command::Charts;

const BINS: usize = 40;
/// One run in this many, at either end, may lie off a histogram's axis.
const OUTLYING: u64 = 100;

pub struct Drawn<'a> {
    /// In the ranking, which gives it its colour.
    pub place: usize,
    pub row: &'a Row,
    pub tally: &'a Tally,
    pub paths: &'a Paths,
}

impl<'a> Drawn<'a> {
    pub fn best(
        summary: &'a Summary,
        scores: &'a [Score],
        charts: &'a Charts,
        figure: Figure,
    ) -> Vec<Self> {
        let drawn = |(place, row): (usize, &'a Row)| {
            let Score { tally, paths, .. } =
                scores.iter().find(|score| score.label == row.label)?;
            Some(Self { place, row, tally, paths: charts.paths.get(&row.label).unwrap_or(paths) })
        };
        summary.ranked(figure).into_iter().take(MOST_DRAWN).enumerate().filter_map(drawn).collect()
    }

    /// Whether one run tells all that there is to tell.
    pub fn is_one_run(&self) -> bool {
        self.row.is_one_run(self.tally)
    }

    /// The days that are drawn, each with the worth of the one run or with five percentiles.
    fn days(&self, context: &Context) -> Vec<(u32, Vec<Fraction>)> {
        let dollars = |worth| context.currency.dollars(&worth);
        let line = self.paths.first.points();
        if !line.is_empty() && (self.is_one_run() || self.paths.runs() == 1) {
            return line.into_iter().map(|(day, worth)| (day, vec![dollars(worth)])).collect();
        }
        let bands = self.paths.bands().into_iter();
        bands.map(|band| (band.day, band.worths.map(dollars).into())).collect()
    }
}

/// Reaches the start, but not a target that no run came near.
fn worth_axis(title: &str, context: &Context, worths: &[&Fraction], usual: &Fraction) -> Axis {
    let start = context.start.as_ref().map(|start| context.currency.dollars(start));
    let values: Vec<&Fraction> = worths.iter().copied().chain(&start).collect();
    Axis::fitting(title, Some(Unit::Money), &values, start.as_ref().unwrap_or(usual))
}

/// The start, and the target if it lies within `worths`, with their places.
fn marks(context: &Context, axis: &Axis, worths: &[&Fraction]) -> Vec<(&'static str, f64)> {
    let dollars = |at: &Option<_>| at.as_ref().map(|at| context.currency.dollars(at));
    let is_reached =
        |at: &Fraction| worths.iter().any(|&worth| worth * whole(101) >= at * whole(100));
    let start = dollars(&context.start).map(|at| axis.place(&at));
    let target = dollars(&context.target).filter(is_reached).map(|at| axis.place(&at));
    let target = target.filter(|at| start.is_none_or(|start| (at - start).abs() > 0.1));
    let marks = [("start", start), ("target", target)].into_iter();
    marks.filter_map(|(name, place)| Some((name, place?))).collect()
}

/// Logarithmic where most strategies are done long before `last`.
pub fn day_axis<'a>(last: u32, drawn: impl Iterator<Item = &'a Drawn<'a>>) -> Axis {
    let mut lengths: Vec<Fraction> =
        drawn.map(|strategy| strategy.row.mean_days.value.clone()).collect();
    lengths.sort();
    let days = [whole(0), whole(1), whole(last)];
    let usual = lengths.get(lengths.len() / 2).cloned().unwrap_or_default().max(whole(1));
    Axis::fitting("day", Some(Unit::Days), &days.each_ref(), &usual)
}

pub fn worth(summary: &Summary, drawn: &[Drawn]) -> Option<Markup> {
    let context = &summary.context;
    let all = drawn.iter().map(|strategy| (strategy, strategy.days(context)));
    let all = Vec::from_iter(all.filter(|(_, days)| !days.is_empty()));
    let days = || all.iter().flat_map(|(_, days)| days);
    let last = days().map(|(day, _)| *day).max().filter(|&last| last > 0)?;
    let worths: Vec<&Fraction> = days().flat_map(|(_, worths)| worths).collect();
    let x = day_axis(last, all.iter().map(|(strategy, _)| *strategy));
    let y = worth_axis("worth", context, &worths, worths[0]);
    let marks = marks(context, &y, &worths);
    let chart = |(strategy, days): &(&Drawn, Vec<(u32, Vec<Fraction>)>)| {
        let mut days = Vec::from_iter(days.iter().map(|(day, worths)| (*day, worths)));
        days.extend(days.last().filter(|end| end.0 < last).map(|end| (last, end.1)));
        let line = |which: usize| -> Vec<Spot> {
            days.iter().map(|(day, at)| (x.place(&whole(*day)), y.place(&at[which]))).collect()
        };
        let (mut plot, middle) = (Plot::new(&x, &y), days[0].1.len() / 2);
        for (which, opacity) in [0.16, 0.28].into_iter().enumerate().take(middle) {
            plot.band(strategy.place, opacity, &line(which), &line(4 - which));
        }
        marks.iter().for_each(|(name, at)| plot.level(*at, name));
        let tips = days.iter().map(|(day, worths)| {
            let about = |at: usize| numbers::money(&worths[at], context.currency);
            let worth = match middle {
                0 => exact(&worths[0], Unit::Money),
                _ => format!("median {}, nine in ten from {} to {}", about(2), about(0), about(4)),
            };
            format!("Day {}: {worth}", text::grouped(day))
        });
        let points = Vec::from_iter(line(middle).into_iter().zip(tips));
        plot.series(&plot::solid(strategy.place), "", &points);
        panel(&strategy.row.label, plot.draw("Worth over the days", 170))
    };
    let note = match (worths.len() == days().count(), all[0].0.paths.runs()) {
        (true, _) => "Worth at the end of the day. A long run keeps its peaks and troughs.".into(),
        (_, 1) => "Worth on a sample of the days, to within 0.1%.".to_owned(),
        (_, runs) => format!(
            "The line is the median of the first {} runs, on a sample of the days and to within \
             0.1%. The inner band holds the middle half of them, and the outer one nine in ten. A \
             run that has ended keeps its final worth.",
            text::grouped(runs)
        ),
    };
    let mut note = note + &only("best", drawn.len(), summary.rows.len());
    let lacking =
        drawn.iter().filter(|strategy| all.iter().all(|(own, _)| own.place != strategy.place));
    let lacking = Vec::from_iter(lacking.map(|strategy| &*strategy.row.label));
    if !lacking.is_empty() {
        note += &format!(" The days of {} were not kept.", listed(&lacking));
    }
    Some(section("Worth over the days", &note, panels(all.iter().map(chart))))
}

/// Histograms, of the strategies whose runs differ.
pub fn spread(summary: &Summary, drawn: &[Drawn]) -> Option<Markup> {
    let context = &summary.context;
    let differs = |Drawn { row, .. }: &&Drawn| row.best.final_worth != row.worst.final_worth;
    let (varied, alike): (Vec<&Drawn>, Vec<_>) = drawn.iter().partition(differs);
    let usual = varied.iter().map(|strategy| &strategy.row.median_final.value).max()?;
    let bulk = Vec::from_iter(varied.iter().flat_map(|strategy| bulk(context, strategy.tally)));
    let worths = Vec::from_iter(&bulk);
    let x = worth_axis("final worth", context, &worths, usual);
    let marks = marks(context, &x, &worths);
    let chart = |strategy: &&Drawn| {
        let bins = histogram(context, strategy.tally, &x);
        let share = |bin: &Bin| whole(bin.runs) / whole(strategy.tally.runs());
        let shares = Vec::from_iter(bins.iter().map(share).chain([whole(0)]));
        let y = Axis::linear("runs", Some(Unit::Rate), &Vec::from_iter(&shares));
        let mut plot = Plot::new(&x, &y);
        for (Bin { number, runs, ends }, share) in bins.iter().zip(&shares) {
            let edge = |part: f64| (*number as f64 + part) / BINS as f64;
            // Even one run in a million leaves a mark.
            let top = y.place(share).max(0.012);
            plot.bar(strategy.place, (edge(0.06), 0.0), (edge(0.94), top));
            let [low, high] = ends.each_ref().map(|end| numbers::money(end, context.currency));
            let range = if low == high { low } else { format!("{low} to {high}") };
            let (runs, share) = (text::counted(*runs, "run"), exact(share, Unit::Rate));
            plot.tip((edge(0.5), top), format!("{runs} ({share}): about {range}"));
        }
        marks.iter().take(1).for_each(|(name, at)| plot.upright(*at, name));
        panel(&strategy.row.label, plot.draw("The spread of final worth", 130))
    };
    let mut note = "The share of all runs that ended with each worth. The outermost bars take in \
        any runs beyond the axis, which are 1% at most."
        .to_owned();
    if !alike.is_empty() {
        let labels = Vec::from_iter(alike.iter().map(|strategy| &*strategy.row.label));
        note += &format!(" All runs of {} end alike.", listed(&labels));
    }
    note += &only("best", drawn.len(), summary.rows.len());
    Some(section("Final worth", &note, panels(varied.iter().map(chart))))
}

/// The lowest and the highest final worth but for outliers, which would squeeze the rest.
fn bulk(context: &Context, tally: &Tally) -> Vec<Fraction> {
    let (mut below, spared) = (0, tally.runs() / OUTLYING);
    let mut inside = tally.spread();
    inside.retain(|(_, runs)| {
        below += runs;
        below > spared && below - runs < tally.runs() - spared
    });
    let ends = inside.first().into_iter().chain(inside.last());
    ends.map(|(worth, _)| context.currency.dollars(worth)).collect()
}

struct Bin {
    number: usize,
    runs: u64,
    ends: [Fraction; 2],
}

/// The bins that hold any run.
fn histogram(context: &Context, tally: &Tally, x: &Axis) -> Vec<Bin> {
    let (spread, dollars) = (tally.spread(), |worth| context.currency.dollars(worth));
    let mut rest = &spread[..];
    let bin = |number: usize| {
        let edge = (number + 1) as f64 / BINS as f64 + if number + 1 == BINS { 1.0 } else { -1e-9 };
        let inside;
        (inside, rest) =
            rest.split_at(rest.partition_point(|&(worth, _)| x.place(&dollars(worth)) < edge));
        let ends = [inside.first()?, inside.last()?].map(|&(worth, _)| dollars(worth));
        Some(Bin { number, runs: inside.iter().map(|(_, runs)| runs).sum(), ends })
    };
    (0..BINS).filter_map(bin).collect()
}
