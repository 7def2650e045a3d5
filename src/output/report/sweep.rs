//! A figure over a grid of parameters: lines or bars for one key, and for two a coloured table.

use maud::{Markup, html};
use num_traits::{Signed, Zero};

use super::figures::{Bar, bars};
use super::heat::{self, HeatMap, ramp_legend};
use super::markup::{exact, exact_estimate, name};
use super::plot::{self, Spot};
use super::{Axis, Plot, legend, only, panel, panels, section};
use crate::base::money::{Currency, Fraction, parse_number, whole};
use crate::base::text::{self, label};
use crate::output::document::Section;
use crate::output::numbers;
use crate::sim::stats::{Estimate, Figure, Unit};
use crate::study::command::MOST_DRAWN;
use crate::study::experiment::spaced;

/// A larger grid is drawn from evenly spaced values, which keeps the page small.
const MOST_ALONG_A_LINE: usize = 200;
const MOST_ALONG_A_MAP: usize = 50;
const MOST_BARS: usize = 40;
/// The cells of all tables together. A larger grid is a map, with a table around its best point.
const MOST_CELLS: usize = 3000;
/// As many as fit on paper.
const COLUMNS_A_TABLE: usize = 7;

/// A key and its values, as typed.
pub struct ChartKey {
    pub key: String,
    pub values: Vec<String>,
}

pub struct GridSeries {
    pub label: String,
    /// One for each point of the grid, with the last key changing fastest.
    pub estimates: Vec<Option<Estimate>>,
}

/// What a chart singles out.
#[derive(Clone)]
pub enum Ring {
    /// The best points of each series, unless all are equal. A large grid is shown around this one,
    /// if it is among them.
    Best(usize),
    /// The point, if any, at which the figure reaches this level.
    Goal(Option<usize>, Fraction),
}

/// One figure of several series over a grid.
pub struct GridChart<'a> {
    pub figure: Figure,
    /// That of the figure, in the unit of time that the estimates are in.
    pub title: String,
    pub currency: Currency,
    pub series: &'a [GridSeries],
    pub ring: Ring,
    pub is_exact: bool,
}

impl GridChart<'_> {
    /// A section with a line and its interval for each series.
    pub fn lines(&self, varied: &ChartKey) -> Section {
        let Some((x, places)) = key_axis(varied) else { return self.bars(varied) };
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
        let is_drawn = |series: &GridSeries| {
            let best = self.best(series).and_then(|best| order.iter().position(|&at| at == best));
            spaced_keeping(order.len(), MOST_ALONG_A_LINE, best)
                .into_iter()
                .map(|at| order[at])
                .collect()
        };
        let picks: Vec<Vec<usize>> = self.drawn().iter().map(is_drawn).collect();
        let estimates = self
            .drawn()
            .iter()
            .zip(&picks)
            .flat_map(|(series, picks)| picks.iter().filter_map(|&index| series.at(index)));
        let level = if let Ring::Goal(_, level) = &self.ring { Some(level) } else { None };
        let y = self.axis(estimates.flat_map(Estimate::numbers).chain(level).collect());
        let mut plot = Plot::new(&x, &y);
        level.inspect(|level| plot.level(y.place(level), "goal"));
        for (number, (series, picks)) in self.drawn().iter().zip(&picks).enumerate() {
            let point =
                |&at: &usize| (places[at], series.at(at), self.tip(series, at, &[(varied, at)]));
            trace(&mut plot, number, &series.label, &Vec::from_iter(picks.iter().map(point)), &y);
            let is_ringed = self.ringed(series);
            for &at in picks.iter().filter(|&&at| is_ringed(at)) {
                series.at(at).inspect(|own| plot.ring((places[at], y.place(&own.value))));
            }
        }
        let names =
            legend((0..).map(plot::dashed).zip(self.drawn().iter().map(|series| &*series.label)));
        let chart = plot.draw(&self.title(&[varied]), 300);
        let is_thinned = places.len() > MOST_ALONG_A_LINE;
        let bands =
            if self.is_exact { "" } else { "Bands are 95% intervals, where the figure has them. " };
        let note = self.note(bands, is_thinned);
        section(&self.title(&[varied]), &note, html! { figure { (chart) (names) } })
    }

    /// For values that are words, and so lie on no line.
    fn bars(&self, varied: &ChartKey) -> Section {
        let rows = |(number, series): (usize, &GridSeries)| {
            let (best, is_ringed) = (self.best(series), self.ringed(series));
            let bar = |at: usize| {
                let (name, estimate) = (varied.values[at].clone(), series.at(at)?.clone());
                let shown = self.shown(&estimate, is_ringed(at));
                Some(Bar { name, series: number, estimate, shown })
            };
            let picks = spaced_keeping(varied.values.len(), MOST_BARS, best).into_iter();
            Vec::from_iter(picks.filter_map(bar))
        };
        let all = Vec::from_iter(self.drawn().iter().enumerate().map(rows));
        let chart = |(series, rows): (&GridSeries, &Vec<Bar>)| {
            panel(&series.label, bars(&self.title, self.figure.unit(), rows, &all))
        };
        let note = self.note("Whiskers span the 95% intervals. ", varied.values.len() > MOST_BARS);
        section(&self.title(&[varied]), &note, panels(self.drawn().iter().zip(&all).map(chart)))
    }

    fn shown(&self, estimate: &Estimate, is_best: bool) -> String {
        let ring = if is_best { "○ " } else { "" };
        ring.to_owned() + &numbers::figure(&estimate.value, self.figure.unit(), self.currency)
    }

    fn tip(&self, series: &GridSeries, index: usize, keys: &[(&ChartKey, usize)]) -> String {
        let setting = |(ChartKey { key, values }, at): &(&ChartKey, usize)| {
            format!("{}={}", text::shorten(key, 40), text::shorten(&values[*at], 40))
        };
        let figure = series.at(index).map(|Estimate { value, interval }| {
            exact_estimate(value, interval.as_ref(), self.figure.unit())
        });
        let settings = Vec::from_iter(keys.iter().map(setting)).join(", ");
        text::printable(&format!("{settings}: {}", figure.as_deref().unwrap_or("-")))
    }

    /// A section with the figures of each series over two keys.
    pub fn heat_maps(&self, first: &ChartKey, second: &ChartKey) -> Section {
        let estimates = self.drawn().iter().flat_map(|series| series.estimates.iter().flatten());
        let ramp = self.axis(estimates.map(|estimate| &estimate.value).collect());
        let (keys, counts) = ([first, second], [first, second].map(|key| key.values.len()));
        let is_large = counts[0] * counts[1] * self.drawn().len() > MOST_CELLS;
        let chart = |series: &GridSeries| {
            let best = self.best(series).map(|best| [best / counts[1], best % counts[1]]);
            let shown = [0, 1].map(|side| {
                let count = if is_large { counts[side].min(COLUMNS_A_TABLE) } else { counts[side] };
                let first = best.map_or(0, |best| best[side].saturating_sub(count / 2));
                Vec::from_iter((first.min(counts[side] - count)..).take(count))
            });
            let map = is_large.then(|| self.map(series, keys, best, &ramp));
            let tables = self.tables(series, keys, shown, &ramp);
            panel(&series.label, html! { @if let Some(map) = map { (map) } (tables) })
        };
        let opening = if is_large { "The table holds the points around the best. " } else { "" };
        let note = self.note(opening, is_large && counts[0].max(counts[1]) > MOST_ALONG_A_MAP);
        let charts = html! { @for series in self.drawn() { (chart(series)) } };
        section(&self.title(&keys), &note, charts)
    }

    /// The figures at the `shown` values of each key. The key with fewer of them runs across.
    fn tables(
        &self,
        series: &GridSeries,
        keys: [&ChartKey; 2],
        shown: [Vec<usize>; 2],
        ramp: &Axis,
    ) -> Markup {
        let across = usize::from(shown[1].len() <= shown[0].len());
        let (down, is_ringed) = (1 - across, self.ringed(series));
        let cell = |row: usize, column: usize| {
            let [first, second] = if across == 1 { [row, column] } else { [column, row] };
            let index = first * keys[1].values.len() + second;
            let Some(estimate) = series.at(index) else { return html! { th { "-" } } };
            let (place, is_best) = (ramp.place(&estimate.value), is_ringed(index));
            let tip = self.tip(series, index, &[(keys[0], first), (keys[1], second)]);
            html! {
                td.light[place > 0.45].best[is_best] data-tip=(tip)
                    style={ "background:" (heat::colour(heat::shade(place))) } {
                    (self.shown(estimate, is_best))
                }
            }
        };
        let tables = shown[across].len().div_ceil(COLUMNS_A_TABLE).max(1);
        html! { @for columns in shown[across].chunks(shown[across].len().div_ceil(tables).max(1)) {
            div.scroll { table.heat {
                thead {
                    tr {
                        th.name rowspan="2" { (name(&keys[down].key)) }
                        th.name colspan=(columns.len()) { (name(&keys[across].key)) }
                    }
                    tr { @for &column in columns { th { (name(&keys[across].values[column])) } } }
                }
                tbody { @for &row in &shown[down] { tr {
                    th.name { (name(&keys[down].values[row])) }
                    @for &column in columns { (cell(row, column)) }
                } } }
            } }
        } }
    }

    /// The `first` key upward and the second across.
    fn map(
        &self,
        series: &GridSeries,
        keys: [&ChartKey; 2],
        best: Option<[usize; 2]>,
        ramp: &Axis,
    ) -> Markup {
        let [(rows, y), (columns, x)] = [0, 1].map(|side| {
            let ChartKey { key, values } = keys[side];
            let picks = spaced_keeping(values.len(), MOST_ALONG_A_MAP, best.map(|best| best[side]));
            let axis = heat::cells(&label(key), picks.len(), |at| label(&values[picks[at]]));
            (picks, axis)
        });
        let width = keys[1].values.len();
        let indices = rows.iter().flat_map(|row| columns.iter().map(move |at| row * width + at));
        let values = Vec::from_iter(indices.map(|index| Some(&series.at(index)?.value)));
        let cells = values.iter().map(|value| value.map(|value| ramp.place(value)));
        let mut plot = Plot::new(&x, &y);
        HeatMap { columns: columns.len(), cells: cells.collect() }.paint(&mut plot);
        let names = |ChartKey { key, values }: &ChartKey, picks: &[usize]| {
            Vec::from_iter(picks.iter().map(|&at| label(&format!("{key}={}", values[at]))))
        };
        let tips = values
            .iter()
            .map(|value| value.map_or(String::new(), |value| exact(value, self.figure.unit())));
        plot.cell_tips(&names(keys[1], &columns), &names(keys[0], &rows), &Vec::from_iter(tips));
        let is_ringed = self.ringed(series);
        if let Some([row, column]) = best.filter(|[row, column]| is_ringed(row * width + column)) {
            let centre = |picks: &[usize], at| {
                (picks.partition_point(|pick| *pick < at) as f64 + 0.5) / picks.len() as f64
            };
            plot.ring((centre(&columns, column), centre(&rows, row)));
        }
        html! { (plot.draw(&self.title(&keys), 280)) (ramp_legend(ramp)) }
    }

    fn drawn(&self) -> &[GridSeries] {
        &self.series[..self.series.len().min(MOST_DRAWN)]
    }

    /// Tells whether a point of `series` gets a ring.
    fn ringed<'s>(&self, series: &'s GridSeries) -> impl Fn(usize) -> bool + 's {
        let (best, is_goal) = (self.best(series), matches!(self.ring, Ring::Goal(..)));
        let value = |at: usize| series.at(at).map(|estimate| &estimate.value);
        let top = best.and_then(value);
        let any_is_worse =
            (0..series.estimates.len()).any(|at| value(at).is_some() && value(at) != top);
        move |at| if is_goal { best == Some(at) } else { any_is_worse && value(at) == top }
    }

    /// The point that must be drawn: that of the goal, or the favourite or else the first of the best.
    fn best(&self, series: &GridSeries) -> Option<usize> {
        let favourite = match self.ring {
            Ring::Best(favourite) => favourite,
            Ring::Goal(found, _) => return found,
        };
        let indices = [favourite].into_iter().chain(0..series.estimates.len());
        let points = indices.filter_map(|at| Some((at, &series.at(at)?.value)));
        let is_high_best = self.figure.higher_is_better();
        let best = points.min_by(|(_, a), (_, b)| if is_high_best { b.cmp(a) } else { a.cmp(b) });
        best.map(|(index, _)| index)
    }

    fn axis(&self, values: Vec<&Fraction>) -> Axis {
        let (title, unit) = (&self.title, self.figure.unit());
        if unit != Unit::Money {
            return Axis::linear(title, Some(unit), &values);
        }
        let sample =
            values.iter().step_by(values.len() / 1000 + 1).filter(|value| !value.is_zero());
        let mut sizes: Vec<Fraction> = sample.map(|value| value.abs()).collect();
        sizes.sort();
        Axis::fitting(title, Some(unit), &values, sizes.get(sizes.len() / 2).unwrap_or(&whole(0)))
    }

    fn title(&self, keys: &[&ChartKey]) -> String {
        let keys: Vec<String> = keys.iter().map(|varied| label(&varied.key)).collect();
        format!("The {} by {}", self.title, keys.join(" and "))
    }

    fn note(&self, opening: &str, is_thinned: bool) -> String {
        let thinned = if is_thinned { " Evenly spaced points stand for the rest." } else { "" };
        let some = only("first", self.drawn().len(), self.series.len());
        let ring = match self.ring {
            Ring::Best(_) if self.is_exact => "A ring marks each best point, unless all are equal.",
            Ring::Best(_) => {
                "A ring marks each best point, which luck may flatter, unless all are equal."
            }
            Ring::Goal(Some(_), _) => "A ring marks the value that was found.",
            Ring::Goal(None, _) => "The figure does not cross the goal.",
        };
        format!("{opening}{ring}{thinned}{some}")
    }
}

impl GridSeries {
    fn at(&self, index: usize) -> Option<&Estimate> {
        self.estimates.get(index)?.as_ref()
    }
}

/// An axis and the place of each value on it, if all the values are numbers.
fn key_axis(varied: &ChartKey) -> Option<(Axis, Vec<f64>)> {
    let numbers: Vec<Fraction> =
        varied.values.iter().map(|value| parse_number(value).ok()).collect::<Option<_>>()?;
    let middle = numbers.get(numbers.len().saturating_sub(1) / 2)?;
    let axis = Axis::fitting(&label(&varied.key), None, &Vec::from_iter(&numbers), middle);
    let places = numbers.iter().map(|number| axis.place(number)).collect();
    Some((axis, places))
}

/// Up to `most` indices below `count`, evenly spaced from end to end, and `kept` among them.
fn spaced_keeping(count: usize, most: usize, kept: Option<usize>) -> Vec<usize> {
    let mut picks = spaced(count, most);
    let nearest =
        kept.and_then(|kept| Some((picks.iter_mut().min_by_key(|at| at.abs_diff(kept))?, kept)));
    if let Some((pick, kept)) = nearest.filter(|&(_, kept)| kept < count) {
        *pick = kept;
    }
    picks
}

/// Draws a series, broken where it has no figure.
fn trace(
    plot: &mut Plot,
    series: usize,
    name: &str,
    points: &[(f64, Option<&Estimate>, String)],
    y: &Axis,
) {
    for stretch in points.split(|(_, estimate, _)| estimate.is_none()).filter(|s| !s.is_empty()) {
        let line = |side: Option<usize>| -> Vec<Spot> {
            let point = |&(x, estimate, _): &(f64, Option<&Estimate>, String)| {
                let Estimate { value, interval } = estimate?;
                let value = interval.as_ref().zip(side).map_or(value, |(ends, at)| &ends[at]);
                Some((x, y.place(value)))
            };
            stretch.iter().filter_map(point).collect()
        };
        let middle = line(None);
        plot.band(series, 0.18, &line(Some(0)), &line(Some(1)));
        let tips = middle.iter().copied().zip(stretch.iter().map(|(.., tip)| tip.clone()));
        plot.series(&plot::dashed(series), name, &Vec::from_iter(tips));
        if points.len() <= 40 || middle.len() == 1 {
            middle.into_iter().for_each(|point| plot.dot(series, point));
        }
    }
}
