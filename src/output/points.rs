//! What a sweep and a tune write alike: a row for each trial, and charts along the varied keys.

use maud::Markup;
use rayon::prelude::*;

use super::report::{self, GridSeries};
use super::tabular::{self, Cell, NamedCells};
use super::{numbers, sentences, summary};
use crate::base::money::{Currency, fraction_text, parse_number, to_f64};
use crate::base::text;
use crate::sim::stats::{Context, Figure, Measure, Row, Summary};
use crate::study::experiment::{FigureEstimate, Grid, Trial};

/// The rows of `sweep.csv` and `tune.csv`: the varied keys, then a summary row.
pub struct Points<'a> {
    grid: &'a Grid,
    names: Vec<String>,
}

impl<'a> Points<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        let columns = summary::columns(&grid.base.game.schema().figures);
        let own = |key: &str| {
            if columns.contains(&key) { format!("param.{key}") } else { key.to_owned() }
        };
        let keys = grid.keys.iter().map(|varied| own(&varied.key));
        Self { grid, names: keys.chain(columns.iter().map(|&name| name.into())).collect() }
    }

    pub fn header(&self) -> Vec<u8> {
        tabular::csv(&self.names, [])
    }

    /// `is_set` says whether a key has a value in a trial.
    pub fn records(
        &self,
        trials: &[Trial],
        is_set: impl Fn(usize, &Trial) -> bool + Sync,
    ) -> Vec<NamedCells<'_>> {
        let record = |trial: &Trial| {
            let keys = self.grid.keys.iter().zip(&trial.point).enumerate();
            let keys = keys.map(|(key, (varied, &index))| match is_set(key, trial) {
                true => value_cell(&varied.value(index)),
                false => Cell::Empty,
            });
            let cells = keys.chain(summary::cells(&trial.row, currency(self.grid)));
            NamedCells(self.names.iter().map(String::as_str).zip(cells).collect())
        };
        trials.par_iter().map(record).collect()
    }
}

/// The rows without their header.
pub fn csv(records: &[NamedCells]) -> Vec<u8> {
    let cells =
        |NamedCells(named): &NamedCells| named.iter().map(|(_, cell)| cell.clone()).collect();
    tabular::csv_rows(records.iter().map(cells))
}

/// A number in plain decimals however it was typed, so that other programs read it as one.
pub(super) fn value_cell(typed: &str) -> Cell {
    match parse_number(typed).map(|number| (fraction_text(&number), number)) {
        Ok((exact, _)) if !exact.contains('/') => Cell::Literal(exact),
        Ok((_, number)) if to_f64(&number).is_finite() => Cell::literal(to_f64(&number)),
        Ok((_, number)) => Cell::literal(number.to_integer()),
        Err(_) if matches!(typed, "true" | "false") => Cell::literal(typed),
        Err(_) => Cell::Text(typed.to_owned()),
    }
}

/// What holds at every point of `grid`.
pub(super) fn context(grid: &Grid) -> Context {
    let base = grid.base.context();
    let is_fixed = |key: &str| grid.keys.iter().all(|varied| varied.key != key);
    let start = base.start.clone().filter(|_| is_fixed("rules.start"));
    let target = base.target.clone().filter(|_| is_fixed("rules.target"));
    Context { start, target, ..base }
}

pub(super) fn currency(grid: &Grid) -> Currency {
    grid.base.game.schema().currency
}

/// The setting of `summary`, and then how many points or trials were played.
pub(super) fn setting(summary: &Summary, count: usize, noun: &str) -> String {
    format!("{}, {}", sentences::setting(summary), text::counted(count as u64, noun))
}

/// `48.6% (47.6% to 49.6%)`.
pub(super) fn with_interval(figure: Figure, row: &Row, currency: Currency) -> String {
    let shown = |value| numbers::figure(value, figure.unit(), currency);
    match row.get(figure) {
        None if figure.is_own() => "none, for no run has one".to_owned(),
        None => "none, for it won no run".to_owned(),
        Some(Measure { value, is_trusted: false, .. }) => {
            format!("{} (too few runs decide it)", shown(value))
        }
        Some(measure) => match measure.interval() {
            Some([low, high]) if low != high => {
                format!("{} ({} to {})", shown(&measure.value), shown(low), shown(high))
            }
            _ => shown(&measure.value),
        },
    }
}

/// The values of one key that a chart shows, by number.
pub(super) struct AxisValues {
    pub key: usize,
    pub values: Vec<usize>,
}

/// A line along one stretch, or a heat map over two. The other keys stand at `centre`.
/// `strategies` come with their names in the legend.
pub(super) fn chart(
    grid: &Grid,
    figure: Figure,
    stretches: &[AxisValues],
    centre: &[usize],
    strategies: impl IntoIterator<Item = (usize, String)>,
    mark: impl Fn(usize, &[usize]) -> Option<FigureEstimate>,
) -> Markup {
    let mut points = vec![centre.to_vec()];
    for AxisValues { key, values } in stretches {
        let moved = |point: &[usize], value| [&point[..*key], &[value], &point[key + 1..]].concat();
        points =
            points.iter().flat_map(|point| values.iter().map(|&at| moved(point, at))).collect();
    }
    let series = |(strategy, label): (usize, String)| {
        let is_held =
            |name: &str| stretches.iter().all(|stretch| grid.keys[stretch.key].key != name);
        let held = grid.settings(centre, strategy).into_iter().filter(|(key, _)| is_held(key));
        let held: String = held.map(|(key, value)| format!(", {key}={value}")).collect();
        let estimates =
            points.iter().map(|point| mark(strategy, point).map(FigureEstimate::estimate));
        GridSeries { label: label + &held, estimates: estimates.collect() }
    };
    let axis = |AxisValues { key, values }: &AxisValues| report::ChartKey {
        key: grid.keys[*key].key.clone(),
        values: values.iter().map(|&index| grid.keys[*key].value(index)).collect(),
    };
    let series: Vec<GridSeries> = strategies.into_iter().map(series).collect();
    let favourite = points.iter().position(|point| point == centre).unwrap_or(0);
    let chart = report::GridChart { figure, currency: currency(grid), series: &series, favourite };
    match &stretches.iter().map(axis).collect::<Vec<_>>()[..] {
        [first, second] => chart.heat_maps(first, second),
        axes => chart.lines(&axes[0]),
    }
}

/// `wagerlab sweep scenario.toml --vary ...`, which names no path and no thread count.
pub fn command(name: &str, grid: &Grid, more: &str) -> String {
    let flag = |typed: &str| format!(" --vary {}", text::shell_word(typed));
    let flags: String = grid.keys.iter().map(|varied| flag(&varied.typed)).collect();
    format!("wagerlab {name} scenario.toml{flags}{more} --out again")
}

/// The keys that affect a trial, with their values.
pub(super) fn settings<'a>(grid: &'a Grid, trial: &Trial) -> NamedCells<'a> {
    let settings = grid.settings(&trial.point, trial.strategy).into_iter();
    NamedCells(settings.map(|(key, value)| (key, value_cell(&value))).collect())
}
