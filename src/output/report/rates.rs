//! Win and ruin rates as bars, with their intervals.

use maud::Markup;

use super::{Axis, MOST_DRAWN, Plot, label, only, panel, panels};
use crate::base::money::{Fraction, whole};
use crate::output::numbers;
use crate::sim::stats::{Estimate, Figure, Row, Unit};

const PIXELS_A_BAR: usize = 42;

pub fn section(ranked: &[&Row]) -> Markup {
    let rows = &ranked[..ranked.len().min(MOST_DRAWN)];
    let mut note = "The share of runs that were won, and that ended in ruin.".to_owned();
    if rows.iter().any(|row| row.has_luck) {
        note += " Whiskers span the 95% intervals.";
    }
    note += &only("best", rows.len(), ranked.len());
    let charts = [("Won", Figure::WinRate), ("Ruined", Figure::RuinRate)];
    let charts = charts.map(|(caption, figure)| panel(caption, bars(rows, figure)));
    super::section("Wins and ruin", &note, panels(charts))
}

fn bars(rows: &[&Row], figure: Figure) -> Markup {
    let rates: Vec<Estimate> = rows.iter().filter_map(|row| figure.of(row)).collect();
    let ends = [whole(0), whole(1) / whole(100)];
    let values: Vec<&Fraction> = rates.iter().flat_map(Estimate::numbers).chain(&ends).collect();
    let (x, y) = (Axis::linear(figure.title(), Some(Unit::Rate), &values), Axis::blank());
    let mut plot = Plot::new(&x, &y);
    let slot = 1.0 / rows.len() as f64;
    for (series, (row, rate)) in rows.iter().zip(&rates).enumerate() {
        let below_top = |share: f64| 1.0 - (series as f64 + share) * slot;
        plot.bar(series, (0.0, below_top(0.84)), (x.place(&rate.value), below_top(0.5)));
        if let Some(interval) = &rate.interval {
            plot.whisker(interval.each_ref().map(|end| x.place(end)), below_top(0.67), slot * 0.1);
        }
        plot.text((0.0, below_top(0.26)), "start", "name over", &label(&row.label, 32));
        plot.text(
            (1.0, below_top(0.26)),
            "end",
            "name over",
            &(numbers::points(&rate.value) + "%"),
        );
    }
    plot.draw(&format!("The {} of each strategy", figure.title()), rows.len() * PIXELS_A_BAR)
}
