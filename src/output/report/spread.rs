//! Histograms: where the runs' final worths lie, and their values of a game's own figures.

use maud::Markup;
use num_traits::ToPrimitive;

use super::markup::exact;
use super::runs::{marks, worth_axis};
use super::{Axis, Drawn, Plot, only, panel, panels, section};
use crate::base::money::{Currency, Fraction, ratio, whole};
use crate::base::text;
use crate::output::document::Section;
use crate::output::{numbers, ranking};
use crate::sim::game::{OwnFigure, OwnValues};
use crate::sim::stats::{Figure, Outcomes, Summary, Unit, listed, trusted_digits};

const BINS: usize = 40;
/// Whole numbers get bins of equally many of them, and at most so many bins.
const MOST_WHOLE_BINS: usize = 60;
/// One run in this many, at either end, may lie off a histogram's axis.
const OUTLYING: u64 = 100;
/// The panels of all of a game's own figures together.
const MOST_PANELS: usize = 60;

const NOTE: &str = "The outermost bars take in any runs beyond the axis, which are 1% at most.";

/// One strategy's values in rising order, each with the number of runs that have it.
struct Sample<'a> {
    strategy: &'a Drawn<'a>,
    counts: Vec<(Fraction, u64)>,
}

struct Bin {
    number: usize,
    runs: u64,
    ends: [Fraction; 2],
}

pub fn of_final_worth(summary: &Summary, drawn: &[Drawn]) -> Option<Section> {
    // With inflation, the spread of `real_final` stands in its place.
    let context = Some(&summary.context).filter(|context| !context.has_inflation)?;
    let (varied, alike) = samples(drawn, None, context.currency.per_dollar());
    let usual = varied.iter().map(|sample| &sample.strategy.row.median_final.value).max()?;
    let worths = Vec::from_iter(varied.iter().flat_map(Sample::bulk));
    let x = worth_axis("final worth", context, &worths, usual);
    let start = marks(context, &x, &worths).into_iter().next().filter(|_| !context.has_flows);
    let charts = histograms(&varied, (&x, BINS), start, (Unit::Money, context.currency));
    let note = format!("The share of all runs that ended with each worth. {NOTE}{alike}");
    Some(section("Final worth", &(note + &only("best", drawn.len(), summary.rows.len())), charts))
}

/// A section for each figure in which runs differ.
pub fn of_own_figures(summary: &Summary, drawn: &[Drawn]) -> Vec<Section> {
    let context = &summary.context;
    let panels_each = (MOST_PANELS / context.figures.len().max(1)).max(1);
    let drawn = &drawn[..drawn.len().min(panels_each)];
    let means = Figure::own(&context.figures).into_iter().step_by(2);
    let of_figure =
        |(index, (OwnFigure { name, unit, .. }, mean)): (usize, (&OwnFigure, Figure))| {
            let (varied, alike) = samples(drawn, Some(index), OwnValues::SCALE);
            let usual = varied
                .iter()
                .map(Sample::median)
                .max()
                .filter(|_| ranking::is_worth_telling(mean, context))?;
            let mut values = Vec::from_iter(varied.iter().flat_map(Sample::bulk));
            let are_whole = matches!(unit, Unit::Count | Unit::Number)
                && varied
                    .iter()
                    .flat_map(|sample| &sample.counts)
                    .all(|(value, _)| value.is_integer());
            // The bin of a whole number reaches to the next.
            let beyond = *values.iter().max()? + whole(i32::from(are_whole));
            values.push(&beyond);
            let title = name.replace('_', " ");
            let x = match are_whole {
                true => Axis::fitting(&title, Some(Unit::Days), &values, usual),
                false => Axis::fitting(&title, Some(*unit), &values, usual),
            };
            let bins = whole_bins(&x).filter(|_| are_whole).unwrap_or(BINS);
            let edge = if are_whole { " A bar begins at its value." } else { "" };
            let note = format!("The share of the runs with each value.{edge} {NOTE}{alike}");
            let charts = histograms(&varied, (&x, bins), None, (*unit, context.currency));
            Some(section(
                &format!("The spread of {title}"),
                &(note + &only("best", drawn.len(), summary.rows.len())),
                charts,
            ))
        };
    context.figures.iter().zip(means).enumerate().filter_map(of_figure).collect()
}

/// Those of final worth or of an `own` figure, in units of `1 / scale`, of the strategies whose runs
/// differ; and a sentence on the others.
fn samples<'a>(
    drawn: &'a [Drawn<'a>],
    own: Option<usize>,
    scale: i64,
) -> (Vec<Sample<'a>>, String) {
    let (mut varied, mut alike) = (Vec::new(), Vec::new());
    for strategy in drawn {
        let exact =
            strategy.chances.map(|chances| own.map_or(&chances.finals, |own| &chances.own[own]));
        match (exact, strategy.tally.spread(own)) {
            (Some(outcomes), _) if outcomes.0.len() > 1 => {
                varied.push(Sample {
                    strategy,
                    counts: parts(outcomes, if own.is_some() { 1 } else { scale }),
                });
            }
            (None, Some(spread)) if !spread.is_all_alike() => {
                let counts = spread.counts().into_iter();
                let counts = counts.map(|(value, runs)| (ratio(value.to_big(), scale), runs));
                varied.push(Sample { strategy, counts: counts.collect() });
            }
            _ => alike.push(&*strategy.row.label),
        }
    }
    let how = if own.is_some() { "have the same value, or none" } else { "end alike" };
    let alike = (!alike.is_empty()).then(|| format!(" All runs of {} {how}.", listed(&alike)));
    (varied, alike.unwrap_or_default())
}

/// Exact `outcomes` over `scale`, as the counts of very many runs. Of very many outcomes, neighbours are
/// taken together.
fn parts(outcomes: &Outcomes, scale: i64) -> Vec<(Fraction, u64)> {
    const RUNS: f64 = (1_u64 << 60) as f64;
    const MOST_VALUES: usize = 20_000;
    let part = |some: &[(f64, f64)]| {
        let chance: f64 = some.iter().map(|(_, chance)| chance).sum();
        (trusted_digits(some[some.len() / 2].0) / whole(scale), (chance * RUNS).ceil() as u64)
    };
    outcomes.0.chunks(outcomes.0.len().div_ceil(MOST_VALUES)).map(part).collect()
}

/// How many bins give each the same count of whole numbers, on a linear axis.
fn whole_bins(x: &Axis) -> Option<usize> {
    let span = x.span().filter(|span| span.is_integer())?.to_integer().to_usize()?;
    (1..=MOST_WHOLE_BINS).rev().find(|bins| span % bins == 0)
}

/// A panel for each of `samples`, all on the same scales. `mark` is a named place on `x`.
fn histograms(
    samples: &[Sample],
    (x, count): (&Axis, usize),
    mark: Option<(&str, f64)>,
    (unit, currency): (Unit, Currency),
) -> Markup {
    let all = Vec::from_iter(samples.iter().map(|sample| (sample, sample.bins(x, count))));
    let share = |sample: &Sample, bin: &Bin| ratio(bin.runs.into(), sample.runs());
    let shares = all.iter().flat_map(|(sample, bins)| bins.iter().map(|bin| share(sample, bin)));
    let y = Axis::linear("runs", Some(Unit::Rate), &[&whole(0), &shares.max().unwrap_or_default()]);
    let chart = |(sample, bins): &(&Sample, Vec<Bin>)| {
        let mut plot = Plot::new(x, &y);
        for bin @ Bin { number, runs, ends } in bins {
            let (edge, share) =
                (|part: f64| (*number as f64 + part) / count as f64, share(sample, bin));
            // Even one run in a million leaves a mark.
            let top = y.place(&share).max(0.012);
            plot.bar(sample.strategy.place, (edge(0.06), 0.0), (edge(0.94), top));
            let [low, high] = ends.each_ref().map(|end| numbers::figure(end, unit, currency));
            let range = if low == high { low } else { format!("{low} to {high}") };
            let tip = match sample.strategy.chances {
                Some(_) => format!("{}%: {range}", numbers::exact_points(&share)),
                None => format!(
                    "{} ({}): about {range}",
                    text::counted(*runs, "run"),
                    exact(&share, Unit::Rate)
                ),
            };
            plot.tip((edge(0.5), top), tip);
        }
        mark.inspect(|(name, at)| plot.upright(*at, name));
        panel(&sample.strategy.row.label, plot.draw(&format!("The spread of {}", x.title), 130))
    };
    panels(all.iter().map(chart))
}

impl Sample<'_> {
    fn runs(&self) -> u64 {
        self.counts.iter().map(|(_, runs)| runs).sum()
    }

    /// The value of the run of that `rank` from 1.
    fn at_rank(&self, rank: u64) -> &Fraction {
        let mut below = 0;
        let reaches = |(_, runs): &&(Fraction, u64)| {
            below += runs;
            below >= rank
        };
        &self.counts.iter().find(reaches).unwrap_or(&self.counts[0]).0
    }

    fn median(&self) -> &Fraction {
        self.at_rank(self.runs().div_ceil(2))
    }

    /// The lowest and the highest value but for outliers, which would squeeze the rest.
    fn bulk(&self) -> [&Fraction; 2] {
        let (runs, spared) = (self.runs(), self.runs() / OUTLYING);
        [spared + 1, runs - spared].map(|rank| self.at_rank(rank))
    }

    /// Those of so many bins along `x` that hold any run.
    fn bins(&self, x: &Axis, count: usize) -> Vec<Bin> {
        let mut rest = &self.counts[..];
        let bin = |number: usize| {
            let edge =
                if number + 1 == count { 2.0 } else { (number + 1) as f64 / count as f64 - 1e-9 };
            let inside;
            (inside, rest) =
                rest.split_at(rest.partition_point(|(value, _)| x.place(value) < edge));
            let ends = [inside.first()?, inside.last()?].map(|(value, _)| value.clone());
            Some(Bin { number, runs: inside.iter().map(|(_, runs)| runs).sum(), ends })
        };
        (0..count).filter_map(bin).collect()
    }
}
