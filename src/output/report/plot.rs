//! A chart's frame and marks. Shapes stretch with the page while text keeps its size, so one
//! drawing serves a phone, a desk and paper.

use maud::{Markup, html};

use super::{Axis, label};

/// Places on the two axes, from the bottom left.
pub type Point = (f64, f64);

const COLOURS: usize = 7;
const DASHES: usize = 4;

pub struct Plot<'a> {
    x: &'a Axis,
    y: &'a Axis,
    /// Drawn on a square of 1000 that is stretched to fit.
    shapes: Vec<Markup>,
    /// Placed by percent, and never stretched.
    overlays: Vec<Markup>,
}

impl<'a> Plot<'a> {
    pub fn new(x: &'a Axis, y: &'a Axis) -> Self {
        Self { x, y, shapes: Vec::new(), overlays: Vec::new() }
    }

    /// `series` chooses the colour.
    pub fn line(&mut self, series: usize, points: &[Point]) {
        self.shapes.push(html! { path class={ "line " (colour(series)) } d=(path(points)) {} });
    }

    /// A line among others, told from them by its dashes too.
    pub fn dashed_line(&mut self, series: usize, points: &[Point]) {
        self.shapes.push(html! { path class=(stroke(series)) d=(path(points)) {} });
    }

    /// The area between two lines that run the same way.
    pub fn band(&mut self, series: usize, opacity: f64, lower: &[Point], upper: &[Point]) {
        let outline: Vec<Point> = lower.iter().chain(upper.iter().rev()).copied().collect();
        let class = format!("area {}", colour(series));
        self.shapes.push(html! { path class=(class) opacity=(opacity) d=(path(&outline)) {} });
    }

    /// A box between two corners.
    pub fn bar(&mut self, series: usize, (left, bottom): Point, (right, top): Point) {
        self.band(series, 0.85, &[(left, bottom), (right, bottom)], &[(left, top), (right, top)]);
    }

    pub fn dot(&mut self, series: usize, (x, y): Point) {
        let class = format!("dot {}", colour(series));
        self.overlays.push(html! { circle class=(class) cx=(across(x)) cy=(down(y)) r="3" {} });
    }

    /// Singles out a point.
    pub fn ring(&mut self, (x, y): Point) {
        self.overlays.push(html! { circle.ring cx=(across(x)) cy=(down(y)) r="7" {} });
    }

    /// An interval along the x axis, with caps that reach `cap` to either side.
    pub fn whisker(&mut self, [low, high]: [f64; 2], y: f64, cap: f64) {
        let caps = [low, high].map(|x| path(&[(x, y - cap), (x, y + cap)])).concat();
        self.shapes.push(html! { path.whisker d={ (caps) (path(&[(low, y), (high, y)])) } {} });
    }

    /// A named level across the chart.
    pub fn level(&mut self, y: f64, name: &str) {
        self.shapes.push(html! { path.guide d=(path(&[(0.0, y), (1.0, y)])) {} });
        self.text((1.0, y + 0.05), "end", "over", name);
    }

    /// A named upright line.
    pub fn upright(&mut self, x: f64, name: &str) {
        self.shapes.push(html! { path.guide d=(path(&[(x, 0.0), (x, 1.0)])) {} });
        let (nudge, anchor) = if x > 0.75 { (-0.01, "end") } else { (0.01, "start") };
        self.text((x + nudge, 0.95), anchor, "over", name);
    }

    /// `anchor` is `start`, `middle` or `end`.
    pub fn text(&mut self, (x, y): Point, anchor: &str, class: &str, words: &str) {
        self.overlays.push(html! {
            text class=(class) x=(across(x)) y=(down(y)) dy="4" text-anchor=(anchor) { (words) }
        });
    }

    /// Any SVG, on a square of 1000 with its origin at the top left.
    pub fn shape(&mut self, shape: Markup) {
        self.shapes.push(shape);
    }

    /// `description` is for those who cannot see the chart. `height` is in pixels.
    pub fn draw(self, description: &str, height: usize) -> Markup {
        let (x, y) = (self.x, self.y);
        let rules = x.ticks.iter().map(|&(at, _)| path(&[(at, 0.0), (at, 1.0)]));
        let rules = rules.chain(y.ticks.iter().map(|&(at, _)| path(&[(0.0, at), (1.0, at)])));
        html! {
            div.plot.flush[y.ticks.is_empty()] {
                svg role="img" aria-label=(description) height=(height) {
                    svg viewBox="0 0 1000 1000" preserveAspectRatio="none" {
                        path.grid d=(rules.collect::<String>()) {}
                        path.base d="M0 1000H1000" {}
                        @for shape in &self.shapes { (shape) }
                    }
                    @for (at, words) in legible(&x.ticks) {
                        text x=(across(*at)) y="100%" dy="17" text-anchor="middle" { (words) }
                    }
                    @for (at, words) in &y.ticks {
                        text x="-6" y=(down(*at)) dy="4" text-anchor="end" { (words) }
                    }
                    text x="50%" y="100%" dy="35" text-anchor="middle" { (x.title) }
                    text x="-54" y="-14" { (y.title) }
                    @for overlay in &self.overlays { (overlay) }
                }
            }
        }
    }
}

/// Charts side by side, as many as fit.
pub fn panels(panels: impl IntoIterator<Item = Markup>) -> Markup {
    html! { div.panels { @for panel in panels { (panel) } } }
}

pub fn panel(caption: &str, chart: Markup) -> Markup {
    html! { figure { figcaption { (label(caption, 100)) } (chart) } }
}

/// Names the series of [`Plot::dashed_line`], from 0.
pub fn legend<'a>(names: impl IntoIterator<Item = &'a str>) -> Markup {
    html! {
        ul.legend {
            @for (series, name) in names.into_iter().enumerate() {
                li {
                    svg width="30" height="8" aria-hidden="true" {
                        path class=(stroke(series)) d="M0 4H30" {}
                    }
                    (label(name, 100))
                }
            }
        }
    }
}

/// The ticks whose labels, set side by side, do not touch even in the narrowest panel.
fn legible(ticks: &[(f64, String)]) -> Vec<&(f64, String)> {
    const CHARACTERS_ACROSS: f64 = 38.0;
    let reach = |words: &str| (words.chars().count() as f64 + 0.5) / 2.0 / CHARACTERS_ACROSS;
    let mut kept: Vec<&(f64, String)> = Vec::new();
    for tick @ (at, words) in ticks {
        if kept.iter().all(|(other, its)| (at - other).abs() >= reach(words) + reach(its)) {
            kept.push(tick);
        }
    }
    kept
}

fn colour(series: usize) -> String {
    format!("c{}", series % COLOURS)
}

fn stroke(series: usize) -> String {
    format!("line {} d{}", colour(series), series % DASHES)
}

fn path(points: &[Point]) -> String {
    let step = |(index, (x, y)): (usize, &Point)| {
        let verb = if index == 0 { 'M' } else { 'L' };
        format!("{verb}{:.1} {:.1}", x * 1000.0, (1.0 - y) * 1000.0)
    };
    points.iter().enumerate().map(step).collect()
}

fn across(x: f64) -> String {
    format!("{:.2}%", x * 100.0)
}

fn down(y: f64) -> String {
    across(1.0 - y)
}
