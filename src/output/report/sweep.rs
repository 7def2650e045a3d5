//! A figure over a grid of parameters: lines for one key, heat maps for two.

use maud::{Markup, html};
use num_traits::{Signed, Zero};

use super::plot::Point;
use super::{
    Axis, HeatMap, MOST_DRAWN, Plot, label, legend, only, panel, panels, ramp_legend, section,
};
use crate::base::money::{Currency, Fraction, parse_number, whole};
use crate::output::numbers;
use crate::sim::stats::{Estimate, Figure, Unit};

/// A larger grid is drawn from evenly spaced values, which keeps the page small.
const MOST_ALONG_A_LINE: usize = 200;
const MOST_ALONG_A_MAP: usize = 50;

/// A key and its values, as typed.
pub struct Varied {
    pub key: String,
    pub values: Vec<String>,
}

pub struct Series {
    pub label: String,
    /// One for each point of the grid, with the last key changing fastest.
    pub estimates: Vec<Option<Estimate>>,
}

pub struct Sweep<'a> {
    pub figure: Figure,
    pub currency: Currency,
    pub series: &'a [Series],
    /// The point that gets the ring where others are just as good.
    pub favourite: usize,
}

impl Sweep<'_> {
    /// A section with a line and its interval for each series.
    pub fn lines(&self, varied: &Varied) -> Markup {
        let (x, places) = key_axis(varied);
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
        let is_drawn = |series: &Series| {
            let best = self.best(series).and_then(|best| order.iter().position(|&at| at == best));
            spaced(order.len(), MOST_ALONG_A_LINE, best).into_iter().map(|at| order[at]).collect()
        };
        let picks: Vec<Vec<usize>> = self.drawn().iter().map(is_drawn).collect();
        let estimates = self
            .drawn()
            .iter()
            .zip(&picks)
            .flat_map(|(series, picks)| picks.iter().filter_map(|&index| series.at(index)));
        let y = self.axis(estimates.flat_map(Estimate::numbers).collect());
        let mut plot = Plot::new(&x, &y);
        for (number, (series, picks)) in self.drawn().iter().zip(&picks).enumerate() {
            let points: Vec<_> = picks.iter().map(|&at| (places[at], series.at(at))).collect();
            trace(&mut plot, number, &points, &y);
            let best = self.best(series).and_then(|at| Some((*places.get(at)?, series.at(at)?)));
            best.into_iter().for_each(|(x, best)| plot.ring((x, y.place(&best.value))));
        }
        let names = legend(self.drawn().iter().map(|series| series.label.as_str()));
        let chart = plot.draw(&self.title(&[varied]), 300);
        let is_thinned = places.len() > MOST_ALONG_A_LINE;
        let note = self.note("Bands are 95% intervals, where the figure has them. ", is_thinned);
        section(&self.title(&[varied]), &note, html! { (names) (chart) })
    }

    /// A section with a map for each series: the `first` key upward, the `second` across.
    pub fn heat_maps(&self, first: &Varied, second: &Varied) -> Markup {
        let estimates = self.drawn().iter().flat_map(|series| series.estimates.iter().flatten());
        let ramp = self.axis(estimates.map(|estimate| &estimate.value).collect());
        let maps = self.drawn().iter().map(|series| self.heat_map(series, [first, second], &ramp));
        let is_thinned = first.values.len().max(second.values.len()) > MOST_ALONG_A_MAP;
        let body = html! { (panels(maps)) (ramp_legend(&ramp)) };
        section(&self.title(&[first, second]), &self.note("", is_thinned), body)
    }

    fn heat_map(&self, series: &Series, keys: [&Varied; 2], ramp: &Axis) -> Markup {
        let width = keys[1].values.len().max(1);
        let best = self.best(series).map(|best| [best / width, best % width]);
        let [(rows, y), (columns, x)] = [0, 1].map(|side| {
            let Varied { key, values } = keys[side];
            let picks = spaced(values.len(), MOST_ALONG_A_MAP, best.map(|best| best[side]));
            let names: Vec<&str> = picks.iter().map(|&index| values[index].as_str()).collect();
            (picks, Axis::slots(key, &names))
        });
        let indices = rows.iter().flat_map(|row| columns.iter().map(move |at| row * width + at));
        let centre = |cell: usize| {
            (x.place(&whole(cell % columns.len())), y.place(&whole(cell / columns.len())))
        };
        let has_room_for_figures = columns.len() <= 4 && rows.len() <= 12;
        let (mut plot, mut cells) = (Plot::new(&x, &y), Vec::new());
        for (cell, index) in indices.enumerate() {
            cells.push(series.at(index).map(|estimate| ramp.place(&estimate.value)));
            let is_best = best == Some([index / width, index % width]);
            if let Some(estimate) = series.at(index).filter(|_| has_room_for_figures) {
                let class = if cells[cell] > Some(0.55) { "on-light" } else { "on-dark" };
                let words = numbers::figure(&estimate.value, self.figure.unit(), self.currency);
                plot.text(
                    centre(cell),
                    "middle",
                    class,
                    &if is_best { format!("○ {words}") } else { words },
                );
            } else if is_best {
                plot.ring(centre(cell));
            }
        }
        HeatMap { columns: columns.len(), cells }.paint(&mut plot);
        panel(&series.label, plot.draw(&self.title(&keys), 280))
    }

    fn drawn(&self) -> &[Series] {
        &self.series[..self.series.len().min(MOST_DRAWN)]
    }

    /// The favourite or else the first of the best points.
    fn best(&self, series: &Series) -> Option<usize> {
        let indices = [self.favourite].into_iter().chain(0..series.estimates.len());
        let points = indices.filter_map(|at| Some((at, &series.at(at)?.value)));
        let best = points.min_by(
            |(_, a), (_, b)| {
                if self.figure.higher_is_better() { b.cmp(a) } else { a.cmp(b) }
            },
        );
        best.map(|(index, _)| index)
    }

    fn axis(&self, values: Vec<&Fraction>) -> Axis {
        let (title, unit) = (self.figure.title(), self.figure.unit());
        if unit != Unit::Money {
            return Axis::linear(title, Some(unit), &values);
        }
        let sample =
            values.iter().step_by(values.len() / 1000 + 1).filter(|value| !value.is_zero());
        let mut sizes: Vec<Fraction> = sample.map(|value| value.abs()).collect();
        sizes.sort();
        Axis::fitting(title, Some(unit), &values, sizes.get(sizes.len() / 2).unwrap_or(&whole(0)))
    }

    fn title(&self, keys: &[&Varied]) -> String {
        let keys: Vec<String> = keys.iter().map(|varied| label(&varied.key, 60)).collect();
        format!("The {} by {}", self.figure.title(), keys.join(" and "))
    }

    fn note(&self, opening: &str, is_thinned: bool) -> String {
        let thinned = if is_thinned { " Evenly spaced points stand for the rest." } else { "" };
        let some = only("first", self.drawn().len(), self.series.len());
        format!("{opening}A ring marks the best point, which luck may flatter.{thinned}{some}")
    }
}

impl Series {
    fn at(&self, index: usize) -> Option<&Estimate> {
        self.estimates.get(index)?.as_ref()
    }
}

/// An axis of numbers if all the values are numbers, and the place of each value.
fn key_axis(varied: &Varied) -> (Axis, Vec<f64>) {
    let numbers: Option<Vec<Fraction>> =
        varied.values.iter().map(|v| parse_number(v).ok()).collect();
    let (axis, positions) = match numbers {
        Some(numbers) => {
            let values: Vec<&Fraction> = numbers.iter().collect();
            let middle =
                numbers.get(numbers.len().saturating_sub(1) / 2).cloned().unwrap_or_default();
            (Axis::fitting(&label(&varied.key, 48), None, &values, &middle), numbers)
        }
        None => {
            let names: Vec<&str> = varied.values.iter().map(String::as_str).collect();
            (Axis::slots(&varied.key, &names), (0..names.len()).map(whole).collect())
        }
    };
    let places = positions.iter().map(|position| axis.place(position)).collect();
    (axis, places)
}

/// Up to `most` indices below `count`, evenly spaced from end to end, and `kept` among them.
fn spaced(count: usize, most: usize, kept: Option<usize>) -> Vec<usize> {
    let shown = count.min(most);
    let mut picks: Vec<usize> =
        (0..shown).map(|at| at * (count - 1) / (shown - 1).max(1)).collect();
    let nearest =
        kept.and_then(|kept| Some((picks.iter_mut().min_by_key(|at| at.abs_diff(kept))?, kept)));
    if let Some((pick, kept)) = nearest.filter(|&(_, kept)| kept < count) {
        *pick = kept;
    }
    picks
}

/// Draws a series, broken where it has no figure.
fn trace(plot: &mut Plot, series: usize, points: &[(f64, Option<&Estimate>)], y: &Axis) {
    for stretch in points.split(|(_, estimate)| estimate.is_none()).filter(|s| !s.is_empty()) {
        let line = |side: Option<usize>| -> Vec<Point> {
            let point = |&(x, estimate): &(f64, Option<&Estimate>)| {
                let Estimate { value, interval } = estimate?;
                Some((
                    x,
                    y.place(interval.as_ref().zip(side).map_or(value, |(ends, at)| &ends[at])),
                ))
            };
            stretch.iter().filter_map(point).collect()
        };
        let middle = line(None);
        plot.band(series, 0.18, &line(Some(0)), &line(Some(1)));
        plot.dashed_line(series, &middle);
        if points.len() <= 40 || middle.len() == 1 {
            middle.into_iter().for_each(|point| plot.dot(series, point));
        }
    }
}
