//! How long runs lasted. Lines that would lie on one another are drawn as one.

use maud::{Markup, html};

use super::plot::Spot;
use super::runs::{Drawn, day_axis};
use super::{Axis, Plot, legend, only, panel, panels};
use crate::base::money::whole;
use crate::base::text;
use crate::sim::game::End;
use crate::sim::stats::{Summary, Tally, Unit};

/// Shares that are closer than this cannot be told apart on the page.
const ALIKE: f64 = 0.01;
/// Where fewer runs than this end, a line hardly leaves the top of its chart.
const FEW: f64 = 0.05;

/// By day, a share of the runs.
type Curve = Vec<(u32, f64)>;

pub fn section(summary: &Summary, drawn: &[Drawn]) -> Option<Markup> {
    drawn.iter().find(|strategy| !strategy.is_one_run())?;
    let last = drawn.iter().map(|strategy| strategy.tally.longest()).max()?;
    let x = day_axis(last, drawn.iter());
    let early = Vec::from_iter(End::ALL.into_iter().filter(|&end| end != End::Days));
    let [unruined, playing] = [&[End::Ruin][..], &early].map(|ends| {
        Vec::from_iter(drawn.iter().map(|strategy| spared(strategy.tally, ends, last)))
    });
    let is_new = !unruined.iter().zip(&playing).all(|(a, b)| are_alike(a, b));
    let charts = [Some(("Not ruined", unruined)), is_new.then_some(("Still playing", playing))];
    let charts = charts.into_iter().flatten();
    let charts =
        Vec::from_iter(charts.filter_map(|(caption, curves)| chart(caption, &curves, drawn, &x)));
    let some = only("best", drawn.len(), summary.rows.len());
    let note = format!("The share of all runs, by day.{some}");
    (!charts.is_empty()).then(|| super::section("Survival", &note, panels(charts)))
}

/// `None` where hardly a run ends, or the strategies make no difference.
fn chart(caption: &str, curves: &[Curve], drawn: &[Drawn], x: &Axis) -> Option<Markup> {
    let mut groups: Vec<(usize, String)> = Vec::new();
    for (at, strategy) in drawn.iter().enumerate() {
        match groups.iter_mut().find(|(first, _)| are_alike(&curves[*first], &curves[at])) {
            Some((_, names)) => *names += &format!("; {}", strategy.row.label),
            None => groups.push((at, strategy.row.label.clone())),
        }
    }
    curves.iter().flatten().find(|(_, share)| *share < 1.0 - FEW)?;
    if groups.len() == 1 && drawn.len() > 1 {
        return None;
    }
    let y = Axis::linear("runs", Some(Unit::Rate), &[&whole(0), &whole(1)]);
    let mut plot = Plot::new(x, &y);
    for (series, _) in groups.iter().rev() {
        let point = |&(day, share): &(u32, f64)| -> (Spot, String) {
            let tip = format!("Day {}: {:.2}%", text::grouped(day), share * 100.0);
            ((x.place(&whole(day)), share), tip)
        };
        let points = Vec::from_iter(curves[*series].iter().map(point));
        plot.series(&super::plot::dashed(*series), &drawn[*series].row.label, &points);
    }
    let names = legend(groups.iter().map(|(at, names)| (super::plot::dashed(*at), &**names)));
    Some(panel(caption, html! { (plot.draw(&format!("{caption}, by day"), 220)) (names) }))
}

fn are_alike(a: &Curve, b: &Curve) -> bool {
    let on = |curve: &Curve, day| {
        curve.iter().find(|(own, _)| *own >= day).map_or(0.0, |(_, share)| *share)
    };
    a.iter().chain(b).all(|&(day, _)| (on(a, day) - on(b, day)).abs() < ALIKE)
}

/// The runs that have met none of `ends`, up to the day `last`.
fn spared(tally: &Tally, ends: &[End], last: u32) -> Curve {
    let ended: Vec<Vec<(u32, u64)>> = ends.iter().map(|&end| tally.ended_by_day(end)).collect();
    let point = |(index, &(day, _)): (usize, &(u32, u64))| {
        let gone: u64 = ended.iter().map(|by_day| by_day[index].1).sum();
        (day, 1.0 - gone as f64 / tally.runs() as f64)
    };
    let mut curve: Curve = ended[0].iter().enumerate().map(point).collect();
    curve.extend(curve.last().map(|&(_, share)| (last, share)));
    curve
}
