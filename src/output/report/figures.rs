//! One figure of each strategy as a row with its interval: rates, differences and a game's own.

use maud::{Markup, html};
use num_traits::Zero;

use super::markup::{exact_estimate, name, noted};
use super::{Axis, Drawn, Plot, only, panel, panels, section};
use crate::base::money::{Fraction, whole};
use crate::base::text::capital;
use crate::output::document::{Block, Section};
use crate::output::notation::Notation;
use crate::output::{numbers, ranking};
use crate::sim::stats::{Comparison, Estimate, Figure, Summary, Unit};

const ROW_HEIGHT: usize = 14;

/// A row of a chart. Its name and its figure are text above it, so they wrap and are never cut.
pub struct Bar {
    pub name: String,
    pub series: usize,
    pub estimate: Estimate,
    pub shown: String,
}

/// Bars that start from 0, on a scale that has room for those `beside` them too.
pub fn bars(title: &str, unit: Unit, bars: &[Bar], beside: &[Vec<Bar>]) -> Markup {
    let (zero, all) = (whole(0), bars.iter().chain(beside.iter().flatten()));
    let values = Vec::from_iter(all.flat_map(|bar| bar.estimate.numbers()).chain([&zero]));
    let (x, y) = (Axis::linear(title, Some(unit), &values), Axis::blank());
    let row = |Bar { name: own, series, estimate: Estimate { value, interval }, shown }: &Bar| {
        let (mut plot, ends) = (Plot::new(&x, &y), [&zero, value].map(|at| x.place(at)));
        plot.bar(*series, (ends[0], 0.1), (ends[1], 0.9));
        if values.iter().any(|value| **value < zero) {
            plot.upright(ends[0], "");
        }
        if let Some(interval) = interval {
            plot.whisker(interval.each_ref().map(|end| x.place(end)), 0.5, 0.3);
        }
        plot.tip((ends[1], 0.5), exact_estimate(value, interval.as_ref(), unit));
        html! { div.row { span { (name(own)) } b { (shown) } } (plot.strip(ROW_HEIGHT)) }
    };
    html! { div.chart { @for bar in bars { (row(bar)) } (Plot::new(&x, &y).draw(title, 3)) } }
}

/// A panel for each of `figures` that is not 0 throughout. Those in one unit share their scale.
fn of(summary: &Summary, drawn: &[Drawn], title: &str, figures: &[Figure]) -> Option<Section> {
    let rows = |figure: Figure| {
        let bar = |strategy: &Drawn| {
            let estimate = figure.of(strategy.row)?;
            let estimate = Notation::of(&summary.context).scaled_estimate(estimate, figure.unit());
            let mut shown =
                numbers::figure(&estimate.value, figure.unit(), summary.context.currency);
            shown.extend(
                (figure.unit() == Unit::Days)
                    .then(|| format!(" {}", Notation::of(&summary.context).time())),
            );
            Some(Bar { name: strategy.row.label.clone(), series: strategy.place, estimate, shown })
        };
        Vec::from_iter(drawn.iter().filter_map(bar))
    };
    let chart = |&figure: &Figure| {
        // Plain numbers, such as a ratio and a count, have no unit in common.
        let is_alike = |other: &&Figure| {
            other.unit() == figure.unit() && matches!(other.unit(), Unit::Rate | Unit::Money)
        };
        let beside = Vec::from_iter(figures.iter().filter(is_alike).map(|&other| rows(other)));
        let (rows, title) = (rows(figure), capital(figure.title_for(summary.runs)));
        let says_something = rows.iter().any(|bar| !bar.estimate.value.is_zero());
        says_something.then(|| panel(&title, bars("", figure.unit(), &rows, &beside)))
    };
    let charts = Vec::from_iter(figures.iter().filter_map(chart));
    let whiskers = if summary.has_luck() { "Whiskers span the 95% intervals." } else { "" };
    let note = whiskers.to_owned() + &only("best", drawn.len(), summary.rows.len());
    (!charts.is_empty()).then(|| section(title, &note, panels(charts)))
}

pub fn rates(summary: &Summary, drawn: &[Drawn]) -> Option<Section> {
    drawn.iter().find(|strategy| !strategy.is_one_run())?;
    of(summary, drawn, "Wins and ruin", &[Figure::WinRate, Figure::RuinRate])
}

pub fn own(summary: &Summary, drawn: &[Drawn]) -> Option<Section> {
    let mut figures = Figure::own(&summary.context.figures);
    // A figure's median has a column in the files, and its mean the chart.
    figures.retain(|figure| !figure.name().starts_with("median_"));
    figures.retain(|&figure| ranking::is_worth_telling(figure, &summary.context));
    of(summary, drawn, "The game's own figures", &figures)
}

pub fn differences(summary: &Summary, drawn: &[Drawn], ranked_by: Figure) -> Option<Block> {
    drawn.iter().find(|strategy| !strategy.is_one_run())?;
    let of = |strategy: &Drawn| {
        let comparison = summary.comparisons.iter().find(|own| own.strategy == strategy.row.label);
        Some((strategy.place, comparison?))
    };
    let compared: Vec<(usize, &Comparison)> = drawn.iter().filter_map(of).collect();
    let first = compared.first()?.1;
    let chart = |figure: Figure| {
        let bar = |&(series, comparison): &(usize, &Comparison)| {
            let difference = comparison.of(figure)?;
            let estimate = difference.estimate.clone();
            let size = numbers::signed(&estimate.value, figure.unit(), summary.context.currency);
            let points = if figure.unit() == Unit::Rate { " points" } else { "" };
            let verdict = difference.verdict.map(|verdict| format!(", {}", verdict.name()));
            let mark = if difference.reliable { "" } else { "*" };
            let shown = format!("{mark}{size}{points}{}", verdict.unwrap_or_default());
            Some(Bar { name: comparison.strategy.clone(), series, estimate, shown })
        };
        let rows = Vec::from_iter(compared.iter().filter_map(bar));
        let differs = rows.iter().any(|bar| bar.estimate.value != Fraction::zero());
        differs
            .then(|| panel(&capital(figure.title()), bars("difference", figure.unit(), &rows, &[])))
    };
    let figures =
        first.differences(Some(ranked_by)).into_iter().map(|difference| difference.figure);
    let figures =
        figures.filter(|&figure| figure != Figure::MeanFinal || !summary.context.has_inflation);
    let charts = Vec::from_iter(figures.filter_map(chart));
    let mut note = format!(
        "Only a verdict of better or worse is more than luck{}.",
        crate::output::sentences::scope(summary)
    );
    note += &only("best", compared.len(), summary.comparisons.len());
    (!charts.is_empty()).then(|| noted(&note, panels(charts)))
}
