//! The chart of a log of bets: the running profit by date, in the band that luck alone would give.

use super::markup::exact;
use super::plot::{self, Spot};
use super::time_axis::TimeAxis;
use super::{Axis, Plot, only, panel, panels, section as chart_section};
use crate::base::line::Line;
use crate::base::money::whole;
use crate::output::document::Section;
use crate::output::notation::Notation;
use crate::sim::stats::{Summary, Unit, exactly};
use crate::study::command::RunningProfit;

/// So many standard deviations to either side hold 95% of a normal distribution.
const REACH: f64 = 1.96;

pub fn section(summary: &Summary, all: &[RunningProfit]) -> Option<Section> {
    let (context, notation) = (&summary.context, Notation::of(&summary.context));
    let x =
        TimeAxis::of_runs(context, all.iter().map(|own| own.profits.len() as u32 - 1).max()?, []);
    let edges = all
        .iter()
        .filter_map(|own| own.deviations.last())
        .flat_map(|last| [-REACH * last, REACH * last]);
    let values = all.iter().flat_map(|own| &own.profits).copied().chain(edges);
    let ends = values
        .fold([0.0; 2], |[low, high], value: f64| [value.min(low), value.max(high)])
        .map(exactly);
    let y = Axis::linear("profit", Some(Unit::Money), &ends.each_ref());
    let chart = |RunningProfit { label, series, profits, deviations }: &RunningProfit| {
        let (mut plot, days) = (Plot::new(&x.axis, &y), Line::of(profits.iter().copied()).points());
        let reach = |day: u32| REACH * deviations[day as usize];
        let spot = |day: u32, dollars: f64| -> Spot { (x.place(day), y.place(&exactly(dollars))) };
        let [lower, upper] = [-1.0, 1.0]
            .map(|side| Vec::from_iter(days.iter().map(|&(day, _)| spot(day, side * reach(day)))));
        plot.shade(&lower, &upper);
        plot.level(y.place(&whole(0)), "");
        let point = |&(day, profit): &(u32, f64)| {
            let (dollars, luck) =
                (exact(&exactly(profit), Unit::Money), notation.money(reach(day)));
            (spot(day, profit), format!("{}: {dollars}; luck alone: ±{luck}", x.name(day)))
        };
        plot.series(&plot::solid(*series), "", &Vec::from_iter(days.iter().map(point)));
        for worst in summary.review.worst_stretches.iter().filter(|worst| worst.strategy == *label)
        {
            worst.days.into_iter().for_each(|day| plot.ring(spot(day, profits[day as usize])));
        }
        panel(label, plot.draw("The running profit by date", 220))
    };
    let note = "The grey band is where the same stakes at fair odds would be about 95% of the time, \
        by luck alone. A line may leave it for a while by chance, so go by the verdict above. Rings \
        mark the start and the end of the worst stretch."
        .to_owned()
        + &only("best", all.len(), summary.rows.len());
    Some(chart_section(
        "Running profit",
        &note,
        maud::html! { .wide.fine { (panels(all.iter().map(chart))) } },
    ))
}
