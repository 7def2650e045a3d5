//! The charts of a record of the past: a result among its shuffles, the results by start date, and
//! a walk forward.

use maud::{Markup, html};

use super::plot::{self, Spot};
use super::runs::Drawn;
use super::{Axis, MOST_DRAWN, Plot, legend, only, panel, panels, prose, section};
use crate::base::money::Fraction;
use crate::base::text;
use crate::output::walk_forward::{WalkReport, when};
use crate::output::{luck_test, numbers};
use crate::sim::game::Game;
use crate::sim::stats::{Finding, LuckTest, Scores, Summary, Timing, Unit, exactly};
use crate::study::command::Charts;

const BINS: usize = 40;

/// Each finding in words, and each test of timing as a chart.
pub fn luck_tests(summary: &Summary) -> Option<Markup> {
    let tests = Some(&summary.luck_tests).filter(|tests| !tests.is_empty())?;
    let chart = |(place, test): (usize, &LuckTest)| {
        let Finding::Timing(timing) = &test.finding else { return None };
        Some(panel(&test.strategy, among_shuffles(timing, place)))
    };
    let charts = Vec::from_iter(tests.iter().take(MOST_DRAWN).enumerate().filter_map(chart));
    let note = match charts.len() {
        0 => String::new(),
        shown => {
            "How well the positions went with the next returns, in standard errors: on shuffles of \
             the same bars, and on the history itself."
                .to_owned()
                + &only("first", shown, tests.len())
        }
    };
    let body = html! {
        ul { @for sentence in luck_test::sentences(summary) { li { (prose(&sentence)) } } }
        @if !charts.is_empty() { (panels(charts)) }
    };
    Some(section(luck_test::QUESTION, &note, body))
}

fn among_shuffles(timing: &Timing, series: usize) -> Markup {
    let Scores { actual, shuffled: mut sorted, are_late } = timing.deciding();
    sorted.sort_by(f64::total_cmp);
    let (actual, usual) = (exactly(actual), exactly(sorted[sorted.len() / 2]));
    let [low, high] = [sorted[0], sorted[sorted.len() - 1]].map(exactly);
    let title = if are_late { "timing, with each order a bar late" } else { "timing" };
    let x = Axis::fitting(title, Some(Unit::Number), &[&low, &high, &actual], &usual);
    let shown = |score: &Fraction| numbers::decimal(score, 2, 2);
    let mut bins: [Vec<f64>; BINS] = std::array::from_fn(|_| Vec::new());
    for &score in &sorted {
        bins[((x.place(&exactly(score)) * BINS as f64) as usize).min(BINS - 1)].push(score);
    }
    let (y, most) = (Axis::blank(), bins.iter().map(Vec::len).max().unwrap_or(1));
    let mut plot = Plot::new(&x, &y);
    for (bin, scores) in bins.iter().enumerate().filter(|(_, scores)| !scores.is_empty()) {
        let [left, right] = [bin, bin + 1].map(|edge| edge as f64 / BINS as f64);
        let top = 0.85 * scores.len() as f64 / most as f64;
        let [from, to] = [0, scores.len() - 1].map(|at| shown(&exactly(scores[at])));
        plot.bar(series, (left, 0.0), (right, top));
        let count = text::counted(scores.len() as u64, "shuffle");
        plot.tip(((left + right) / 2.0, top), format!("{count}: {from} to {to}"));
    }
    plot.upright(x.place(&actual), &format!("the history: {}", shown(&actual)));
    plot.draw("The result on the history among those on its shuffles", 150)
}

/// An axis from the row `first` to `last`, with dates where the record has them.
fn row_axis(title: &str, game: &dyn Game, [first, last]: [u32; 2]) -> Axis {
    let steps = (last - first).clamp(1, 4);
    let tick = |step: u32| {
        let along = (last - first) / steps * step + (last - first) % steps * step / steps;
        (f64::from(along) / f64::from((last - first).max(1)), when(game, first + along))
    };
    Axis::of_ticks(title, (0..=steps.min(last - first)).map(tick).collect())
}

/// For rolling runs: where each ended, by the row on which it began.
pub fn by_start(charts: &Charts, summary: &Summary, drawn: &[Drawn]) -> Option<Markup> {
    let (context, game) = (&summary.context, &**charts.game.as_ref()?);
    let (record, per_dollar) = (context.record?, context.currency.per_dollar() as f64);
    let mut lines = Vec::new();
    for strategy in drawn {
        let Some(finals) = charts.by_start.get(&strategy.row.label) else { continue };
        let points = finals.iter().map(|&(run, worth)| (run, exactly(worth / per_dollar)));
        lines.push((strategy, Vec::from_iter(points)));
    }
    let start = context.start.as_ref().filter(|_| !lines.is_empty())?;
    let start = context.currency.dollars(start);
    let worths = lines.iter().flat_map(|(_, points)| points).map(|(_, worth)| worth);
    let worths = Vec::from_iter(worths.chain([&start]));
    let y = Axis::fitting("final worth", Some(Unit::Money), &worths, &start);
    let (first, last_run) = (record.rows.first, summary.runs as u32 - 1);
    let x = row_axis("start of the run", game, [first, first + last_run]);
    let mut plot = Plot::new(&x, &y);
    plot.level(y.place(&start), "start");
    for (strategy, points) in &lines {
        let point = |(run, worth): &(u32, Fraction)| -> (Spot, String) {
            let (from, money) = (when(game, first + run), numbers::money(worth, context.currency));
            let place = (f64::from(*run) / f64::from(last_run), y.place(worth));
            (place, format!("Run {run}, from {from}: {money}"))
        };
        let points = Vec::from_iter(points.iter().map(point));
        plot.series(&plot::dashed(strategy.place), &strategy.row.label, &points);
    }
    let names =
        lines.iter().map(|(strategy, _)| (plot::dashed(strategy.place), &*strategy.row.label));
    let chart = html! { figure { (plot.draw("Final worth by start date", 260)) (legend(names)) } };
    let note = "Runs that start close together share most of their days.";
    Some(section("By start date", note, chart))
}

pub fn walk_forward(report: WalkReport) -> Option<Markup> {
    let (folds, game) = (&report.walk.folds, &*report.grid.base.game);
    let (first, last) = (folds.first()?.rows.start, folds.last()?.rows.end);
    let (start, currency) = (report.dollars(report.start()), game.schema().currency);
    let lines = [0, 1].map(|side| {
        let ends =
            folds.iter().map(|fold| (fold.rows.end, report.dollars(&fold.accounts[side].worth)));
        Vec::from_iter([(first, start.clone())].into_iter().chain(ends))
    });
    let worths = Vec::from_iter(lines.iter().flatten().map(|(_, worth)| worth));
    let x = row_axis("", game, [first, last]);
    let y = Axis::fitting("worth", Some(Unit::Money), &worths, &start);
    let (mut plot, names) = (Plot::new(&x, &y), ["the winners", "the starting parameters"]);
    for (side, line) in lines.iter().enumerate() {
        let point = |(row, worth): &(u32, Fraction)| -> (Spot, String) {
            let place = (f64::from(row - first) / f64::from(last - first), y.place(worth));
            (place, format!("{}: {}", when(game, *row), numbers::money(worth, currency)))
        };
        let points = Vec::from_iter(line.iter().map(point));
        points.iter().for_each(|(place, _)| plot.dot(side, *place));
        plot.series(&plot::dashed(side), names[side], &points);
    }
    let timing = match &report.walk.finding {
        Some(Finding::Timing(timing)) => Some(among_shuffles(timing, 0)),
        _ => None,
    };
    let body = html! {
        figure {
            (plot.draw("Worth at the end of each span", 220))
            (legend([0, 1].map(|side| (plot::dashed(side), names[side]))))
        }
        (report.table().html())
        @if let Some(timing) = timing { (panel("The winners, among shuffles of each span", timing)) }
    };
    let note = "Worth at the end of each span. No search saw the span that its winner played.";
    Some(section("Walking forward", note, body))
}
