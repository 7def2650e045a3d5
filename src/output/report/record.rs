//! The charts of a record of the past: a result among its shuffles, the results by start date, and
//! a walk forward.

use maud::{Markup, html};

use super::markup::noted;
use super::plot::{self, Spot};
use super::{Axis, Drawn, Plot, legend, only, panel, panels, section};
use crate::base::money::{Fraction, whole};
use crate::base::text;
use crate::output::document::{Block, Section};
use crate::output::notation::Notation;
use crate::output::numbers;
use crate::output::sentences::ruin;
use crate::output::text_table::TextTable;
use crate::output::walk_forward::{WalkReport, when};
use crate::sim::game::Game;
use crate::sim::stats::{FailedStarts, Finding, LuckTest, Scores, Summary, Timing, Unit, exactly};
use crate::study::command::{Charts, MOST_DRAWN};

const BINS: usize = 40;
/// Of the starts that fail, those of all strategies together.
const MOST_LISTED: usize = 3000;

/// Each test of timing as a chart.
pub fn shuffles(summary: &Summary) -> Option<Block> {
    let tests = summary.luck_tests.iter().take(MOST_DRAWN);
    let timings =
        Vec::from_iter(tests.filter_map(|LuckTest { strategy, finding }| match finding {
            Finding::Timing(timing) => Some((&**strategy, timing)),
            Finding::Edge(_) => None,
        }));
    let note = "How well the positions went with the next returns, in standard errors: on shuffles \
        of the same bars, and on the history itself."
        .to_owned() + &only("first", timings.len(), summary.luck_tests.len());
    (!timings.is_empty()).then(|| noted(&note, among_shuffles(&timings)))
}

/// A panel for each of `timings`, under its caption. All have the same scales.
fn among_shuffles(timings: &[(&str, &Timing)]) -> Markup {
    let all = Vec::from_iter(timings.iter().map(|(_, timing)| timing.deciding()));
    let scores = || all.iter().flat_map(|own| own.shuffled.iter().chain([&own.actual])).copied();
    let ends = [scores().fold(f64::MAX, f64::min), scores().fold(f64::MIN, f64::max)].map(exactly);
    let (x, y) = (Axis::linear("timing", Some(Unit::Number), &ends.each_ref()), Axis::blank());
    let binned = |Scores { shuffled, .. }: &Scores| {
        let mut bins: [Vec<f64>; BINS] = std::array::from_fn(|_| Vec::new());
        for &score in shuffled {
            bins[((x.place(&exactly(score)) * BINS as f64) as usize).min(BINS - 1)].push(score);
        }
        bins
    };
    let bins = Vec::from_iter(all.iter().map(binned));
    let most = bins.iter().flatten().map(Vec::len).max().unwrap_or(1);
    let shown = |score: f64| numbers::decimal(&exactly(score), 2, 2);
    let chart = |(series, Scores { actual, are_late, .. }): (usize, &Scores)| {
        let mut x = x.clone();
        x.title += if *are_late { ", with each order a bar late" } else { "" };
        let mut plot = Plot::new(&x, &y);
        for (bin, scores) in
            bins[series].iter().enumerate().filter(|(_, scores)| !scores.is_empty())
        {
            let [left, right] = [bin, bin + 1].map(|edge| edge as f64 / BINS as f64);
            let top = 0.85 * scores.len() as f64 / most as f64;
            let [from, to] =
                [f64::min, f64::max].map(|end| shown(scores.iter().copied().fold(scores[0], end)));
            plot.bar(series, (left, 0.0), (right, top));
            let count = text::counted(scores.len() as u64, "shuffle");
            plot.tip(((left + right) / 2.0, top), format!("{count}: {from} to {to}"));
        }
        plot.upright(x.place(&exactly(*actual)), &format!("the history: {}", shown(*actual)));
        panel(
            timings[series].0,
            plot.draw("The result on the history among those on its shuffles", 150),
        )
    };
    panels(all.iter().enumerate().map(chart))
}

/// An axis from the row `first` to `last`, with dates where the record has them.
fn row_axis(game: &dyn Game, [first, last]: [u32; 2]) -> Axis {
    let steps = (last - first).clamp(1, 4);
    let tick = |step: u32| {
        let along = (last - first) / steps * step + (last - first) % steps * step / steps;
        (f64::from(along) / f64::from((last - first).max(1)), when(game, first + along))
    };
    Axis::of_ticks("", (0..=steps.min(last - first)).map(tick).collect())
}

/// For rolling runs, the starts across a chart.
fn start_axis(summary: &Summary) -> Axis {
    let Some(dates) = &summary.context.dates else {
        let tick = |step: u64| (step as f64 / 4.0, text::grouped((summary.runs - 1) * step / 4));
        return Axis::of_ticks("run", (0..=4).map(tick).collect());
    };
    let mut axis = Axis::dates(&Vec::from_iter((0..summary.runs).map(|run| dates.of_day(run, 0))));
    axis.title = "start date".into();
    axis
}

/// When the money ran out from each start that fails: as a chart, and as a table.
pub fn failed_starts(summary: &Summary) -> Option<Block> {
    let (context, all) = (&summary.context, &summary.review.failed_starts);
    let (notation, x) = (Notation::of(context), all.first().map(|_| start_axis(summary))?);
    let time = |day: u32| notation.scaled(&whole(day), Unit::Days);
    let title = format!("{} until ruin", notation.time());
    let y = Axis::linear(&title, Some(Unit::Days), &[&whole(0), &time(context.record?.day_limit)]);
    let ranked = summary.ranked(context.rank_by.unwrap_or(summary.usual_figure()));
    let chart = |FailedStarts { strategy, runs }: &FailedStarts| {
        let series = ranked.iter().position(|row| row.label == *strategy).unwrap_or(0);
        let mut plot = Plot::new(&x, &y);
        let across = |run: u64| run as f64 / (summary.runs - 1) as f64;
        // Of starts that lie too close to be told apart, the one that fails soonest is drawn.
        for crowd in
            runs.chunk_by(|a, b| (across(a.0) * 300.0) as u32 == (across(b.0) * 300.0) as u32)
        {
            let (run, day) = crowd.iter().copied().min_by_key(|&(_, day)| day).unwrap_or_default();
            let spot = (across(run), y.place(&time(day)));
            plot.dot(series, spot);
            plot.tip(
                spot,
                format!("From {}: {}", ruin::start(context, run), context.clock.span(day.into())),
            );
        }
        panel(strategy, plot.draw("When each start that fails is ruined", 170))
    };
    let line = |(strategy, &(run, day)): (&String, &(u64, u32))| {
        let date = context.dates.as_ref().map_or("-".into(), |dates| dates.of_day(run, day));
        let lasted = numbers::figure(&time(day), Unit::Days, context.currency);
        vec![strategy.clone(), ruin::start(context, run), date, lasted, run.to_string()]
    };
    let each = all.iter().flat_map(|own| own.runs.iter().map(|run| (&own.strategy, run)));
    let titles = ["strategy", "start", "ruined on", &notation.time(), "run"].map(String::from);
    let (table, count) =
        (TextTable::new(titles, each.clone().take(MOST_LISTED).map(line)), each.count());
    let more = (count > MOST_LISTED).then(|| {
        format!(
            " The table has the first {} of {}, and `runs.csv` all.",
            text::grouped(MOST_LISTED),
            text::grouped(count)
        )
    });
    let note = "Each dot is a start that fails. Where they crowd, the soonest stands for several."
        .to_owned()
        + &more.unwrap_or_default();
    Some(noted(&note, html! { .wide { (panels(all.iter().map(chart))) } (table.html()) }))
}

/// For rolling runs: where each ended, by the row on which it began.
pub fn by_start(summary: &Summary, drawn: &[Drawn], charts: &Charts) -> Option<Section> {
    let (context, per_dollar) = (&summary.context, summary.context.currency.per_dollar() as f64);
    let mut lines = Vec::new();
    for strategy in drawn {
        let Some(finals) = charts.by_start.get(&strategy.row.label) else { continue };
        let points =
            finals.points().into_iter().map(|(run, worth)| (run, exactly(worth / per_dollar)));
        lines.push((strategy, Vec::from_iter(points)));
    }
    let start = context.start.as_ref().filter(|_| !lines.is_empty() && !context.lacks_money)?;
    // What a saver's worth is to be compared with is all that was paid in.
    let saved = summary.review.accounts.first().map(|account| exactly(account.paid_in));
    let (name, start) =
        saved.map_or(("start", context.currency.dollars(start)), |sum| ("paid in", sum));
    let worths = lines.iter().flat_map(|(_, points)| points).map(|(_, worth)| worth);
    let worths = Vec::from_iter(worths.chain([&start]));
    let (x, y) =
        (start_axis(summary), Axis::fitting("final worth", Some(Unit::Money), &worths, &start));
    let mut plot = Plot::new(&x, &y);
    plot.level(y.place(&start), name);
    for (strategy, points) in &lines {
        let point = |(run, worth): &(u32, Fraction)| -> (Spot, String) {
            let (from, money) =
                (ruin::start(context, (*run).into()), numbers::money(worth, context.currency));
            let place = (f64::from(*run) / (summary.runs - 1) as f64, y.place(worth));
            (place, format!("Run {run}, from {from}: {money}"))
        };
        let points = Vec::from_iter(points.iter().map(point));
        plot.series(&plot::dashed(strategy.place), &strategy.row.label, &points);
    }
    let names =
        lines.iter().map(|(strategy, _)| (plot::dashed(strategy.place), &*strategy.row.label));
    let chart =
        html! { figure.fine { (plot.draw("Final worth by start date", 260)) (legend(names)) } };
    Some(section(
        "By start date",
        "Runs that start close together share most of their history.",
        chart,
    ))
}

pub fn walk_forward(report: WalkReport) -> Option<Block> {
    let (folds, game) = (&report.walk.folds, &*report.grid.base.game);
    let (first, last) = (folds.first()?.rows.start, folds.last()?.rows.end);
    let (start, currency) = (report.dollars(report.start()), game.schema().currency);
    let lines = [0, 1].map(|side| {
        let ends =
            folds.iter().map(|fold| (fold.rows.end, report.dollars(&fold.accounts[side].worth)));
        Vec::from_iter([(first, start.clone())].into_iter().chain(ends))
    });
    let worths = Vec::from_iter(lines.iter().flatten().map(|(_, worth)| worth));
    let x = row_axis(game, [first, last]);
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
        Some(Finding::Timing(timing)) => {
            Some(among_shuffles(&[("The winners, among shuffles of each span", timing)]))
        }
        _ => None,
    };
    let body = html! {
        figure {
            (plot.draw("Worth at the end of each span", 220))
            (legend([0, 1].map(|side| (plot::dashed(side), names[side]))))
        }
        @if let Some(timing) = timing { (timing) }
    };
    let note = "Worth at the end of each span. No search saw the span that its winner played.";
    Some(noted(note, body))
}
