//! A grid of colours on a ramp that reads the same without colour vision, and in grey.

use maud::{Markup, html};

use super::{Axis, Plot};
use crate::study::experiment::spaced;

/// Five stops of the viridis ramp.
const STOPS: [[f64; 3]; 5] = [
    [68.0, 1.0, 84.0],
    [59.0, 82.0, 139.0],
    [33.0, 145.0, 140.0],
    [94.0, 201.0, 98.0],
    [253.0, 231.0, 37.0],
];
const SHADES: usize = 32;

pub struct HeatMap {
    pub columns: usize,
    /// Places on the ramp from 0 to 1, row by row from the bottom. `None` is left blank.
    pub cells: Vec<Option<f64>>,
}

impl HeatMap {
    /// Fills `plot`. A cell costs the page about 15 bytes.
    pub fn paint(&self, plot: &mut Plot) {
        let columns = self.columns.max(1);
        let rows = self.cells.len().div_ceil(columns).max(1);
        let mut outlines = vec![String::new(); SHADES];
        for (index, place) in self.cells.iter().enumerate() {
            let Some(place) = place else { continue };
            outlines[shade(*place)] +=
                &format!("M{} {}h1v1h-1z", index % columns, rows - 1 - index / columns);
        }
        let scale = format!("scale({:.4} {:.4})", 1000.0 / columns as f64, 1000.0 / rows as f64);
        plot.shape(html! {
            g.cells transform=(scale) {
                @for (shade, outline) in outlines.iter().enumerate() {
                    @if !outline.is_empty() { path fill=(colour(shade)) d=(outline) {} }
                }
            }
        });
    }
}

/// What the colours mean, where `axis` placed the cells.
pub fn ramp_legend(axis: &Axis) -> Markup {
    let blank = Axis::blank();
    let mut plot = Plot::new(axis, &blank);
    let cells = (0..SHADES).map(|shade| Some((shade as f64 + 0.5) / SHADES as f64)).collect();
    HeatMap { columns: SHADES, cells }.paint(&mut plot);
    html! { div.ramp { (plot.draw("The scale of colours", 12)) } }
}

/// An axis of `count` equal cells, of which a few are named.
pub fn cells(title: &str, count: usize, name: impl Fn(usize) -> String) -> Axis {
    let indices = spaced(count, 5).into_iter();
    let tick = |index| ((index as f64 + 0.5) / count as f64, name(index));
    Axis::of_ticks(title, indices.map(tick).collect())
}

pub fn shade(place: f64) -> usize {
    ((place * SHADES as f64) as usize).min(SHADES - 1)
}

pub fn colour(shade: usize) -> String {
    let along = (shade as f64 + 0.5) / SHADES as f64 * (STOPS.len() - 1) as f64;
    let (from, to) = (STOPS[along as usize], STOPS[along as usize + 1]);
    let [red, green, blue] = [0, 1, 2].map(|c| (from[c] + (to[c] - from[c]) * along.fract()) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
