//! What a sweep and a tune write alike: a row for each trial, and charts along the varied keys.

use rayon::prelude::*;

use super::document::{Block, Document, Section};
use super::notation::Notation;
use super::report::{self, GridSeries, Ring};
use super::tabular::{self, Cell, NamedCells};
use super::text_table::TextTable;
use super::{sentences, summary};
use crate::base::money::{Currency, Fraction, fraction_text, parse_number, to_f64};
use crate::base::text;
use crate::sim::stats::{Context, Estimate, Figure, Summary};
use crate::study::experiment::{FigureEstimate, Grid, Mark, Trial};

/// The rows of the table of every point.
pub(super) const MOST_LISTED: usize = 3000;

/// The rows of `sweep.csv` and `tune.csv`: the varied keys, then a summary row.
pub struct Points<'a> {
    grid: &'a Grid,
    names: Vec<String>,
}

impl<'a> Points<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        let columns = summary::columns(&grid.base.game.schema().figures, grid.base.is_exact);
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

/// Those of each point. An exact answer plays none.
fn runs(grid: &Grid) -> u64 {
    if grid.base.is_exact { 0 } else { grid.base.runs }
}

pub(super) fn currency(grid: &Grid) -> Currency {
    grid.base.game.schema().currency
}

/// The setting of `summary`, and then how many points or trials were played.
pub(super) fn setting(summary: &Summary, count: usize, noun: &str) -> String {
    format!("{}, {}", sentences::setting(summary), text::counted(count as u64, noun))
}

pub(super) fn notation(grid: &Grid) -> Notation {
    Notation::of(&grid.base.context_of_rows())
}

/// A document with the heading of `grid`, and the line of its `setting`.
pub(super) fn document(grid: &Grid, setting: String) -> Document {
    Document {
        about: grid.about(),
        game: grid.base.kind.name().to_owned(),
        setting: [vec![setting], grid.base.game.notes()].concat(),
        ..Document::default()
    }
}

/// A table of `figure` at each of `marks`, the best first. `None` if there are too many for a page.
pub(super) fn every_point(grid: &Grid, figure: Figure, marks: &[Mark]) -> Option<Section> {
    let (notation, labels) = (notation(grid), grid.labels());
    let mut marks = Some(Vec::from_iter(marks)).filter(|marks| marks.len() <= MOST_LISTED)?;
    let sign = if figure.higher_is_better() { -1.0 } else { 1.0 };
    let order = |mark: &Mark| mark.estimate.map_or(f64::INFINITY, |own| sign * own.value);
    marks.sort_by(|a, b| order(a).total_cmp(&order(b)));
    let estimates =
        Vec::from_iter(marks.iter().map(|mark| mark.estimate.map(FigureEstimate::estimate)));
    let has_intervals = estimates.iter().flatten().any(|estimate| estimate.interval.is_some());
    let row = |(mark, estimate): (&&Mark, &Option<Estimate>)| {
        let shown = |value: Option<&Fraction>| {
            value.map_or("-".into(), |value| notation.value(figure, value))
        };
        let ends = [0, 1]
            .map(|end| shown(estimate.as_ref().and_then(|own| Some(&own.interval.as_ref()?[end]))));
        let mut cells = vec![labels[mark.strategy].to_owned()];
        cells.extend(key_cells(grid, mark.strategy, &mark.point));
        cells.push(shown(estimate.as_ref().map(|own| &own.value)));
        cells.extend(ends.into_iter().filter(|_| has_intervals));
        cells
    };
    let title = notation.title_for(figure, runs(grid));
    let mut titles =
        Vec::from_iter(["strategy"].into_iter().chain(grid.keys.iter().map(|varied| &*varied.key)));
    titles.extend([&*title, "low", "high"].into_iter().take(if has_intervals { 3 } else { 1 }));
    let table = TextTable::new(titles, marks.iter().zip(&estimates).map(row));
    let ends = if has_intervals { " Low and high are the ends of the 95% interval." } else { "" };
    let note = format!("All {}, the best first.{ends}", text::counted(marks.len() as u64, "point"));
    Some(Section::of_page(
        "Every point",
        &note,
        Block::Table(TextTable { names: 1 + grid.keys.len(), ..table }),
    ))
}

/// The value of each key at `point`, or a dash where it does not affect the `strategy`.
pub(super) fn key_cells(grid: &Grid, strategy: usize, point: &[usize]) -> Vec<String> {
    let value = |key: usize| match grid.affects(key, strategy) {
        true => grid.keys[key].value(point[key]),
        false => "-".to_owned(),
    };
    (0..grid.keys.len()).map(value).collect()
}

/// The values of one key that a chart shows, by number.
pub(super) struct AxisValues {
    pub key: usize,
    pub values: Vec<usize>,
}

/// A line along one stretch, or a heat map over two. The other keys stand at `centre`.
/// `strategies` come with their names in the legend. With the level of a `goal` comes whether the
/// centre is where that is reached.
pub(super) fn chart(
    grid: &Grid,
    (figure, goal): (Figure, Option<(&Fraction, bool)>),
    stretches: &[AxisValues],
    centre: &[usize],
    strategies: impl IntoIterator<Item = (usize, String)>,
    mark: impl Fn(usize, &[usize]) -> Option<FigureEstimate>,
) -> Section {
    let notation = notation(grid);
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
        let scaled =
            |mark: FigureEstimate| notation.scaled_estimate(mark.estimate(), figure.unit());
        let estimates = points.iter().map(|point| mark(strategy, point).map(scaled));
        GridSeries { label: label + &held, estimates: estimates.collect() }
    };
    let axis = |AxisValues { key, values }: &AxisValues| report::ChartKey {
        key: grid.keys[*key].key.clone(),
        values: values.iter().map(|&index| grid.keys[*key].value(index)).collect(),
    };
    let series: Vec<GridSeries> = strategies.into_iter().map(series).collect();
    let favourite = points.iter().position(|point| point == centre).unwrap_or(0);
    let ring = goal.map_or(Ring::Best(favourite), |(level, is_found)| {
        Ring::Goal(is_found.then_some(favourite), notation.scaled(level, figure.unit()))
    });
    let (title, currency) = (notation.title_for(figure, runs(grid)), notation.currency);
    let chart = report::GridChart {
        figure,
        title,
        currency,
        series: &series,
        ring,
        is_exact: grid.base.is_exact,
    };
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
