//! A chart's frame and marks. Shapes stretch with the page while text keeps its size, so one
//! drawing serves a phone, a desk and paper.

use maud::{Markup, html};

use super::Axis;
use super::markup::{breakable, name};
use crate::base::text::{label, printable};

/// Places on the two axes, from the bottom left.
pub type Spot = (f64, f64);

const COLOURS: usize = 7;
const DASHES: usize = 4;

pub struct Plot<'a> {
    x: &'a Axis,
    y: &'a Axis,
    /// Drawn on a square of 1000 that is stretched to fit.
    shapes: Vec<Markup>,
    /// Placed by percent, and never stretched.
    overlays: Vec<Markup>,
    /// What pointing near a place shows.
    tips: Vec<(Spot, String)>,
}

impl<'a> Plot<'a> {
    pub fn new(x: &'a Axis, y: &'a Axis) -> Self {
        Self { x, y, shapes: Vec::new(), overlays: Vec::new(), tips: Vec::new() }
    }

    /// A line of the `class` that [`solid`] or [`dashed`] gives, with a tip for each point.
    pub fn series(&mut self, class: &str, name: &str, points: &[(Spot, String)]) {
        let tips = Vec::from_iter(points.iter().map(|(_, tip)| printable(tip))).join("\n");
        let outline = path(&Vec::from_iter(points.iter().map(|(point, _)| *point)));
        let name = Some(label(name)).filter(|name| !name.is_empty());
        self.shapes
            .push(html! { path class=(class) d=(outline) data-name=[name] data-tips=(tips) {} });
    }

    pub fn tip(&mut self, point: Spot, words: String) {
        self.tips.push((point, words));
    }

    /// Tips for equal cells that fill the chart. Each is made of the name of its column, that of its
    /// row, and its own text in `cells`, which go row by row from the bottom.
    pub fn cell_tips(&mut self, columns: &[String], rows: &[String], cells: &[String]) {
        let [columns, rows, cells] = [columns, rows, cells]
            .map(|all| Vec::from_iter(all.iter().map(|it| printable(it))).join("\n"));
        self.shapes.push(html! { g data-columns=(columns) data-rows=(rows) data-cells=(cells) {} });
    }

    /// The area between two lines that run the same way.
    pub fn band(&mut self, series: usize, opacity: f64, lower: &[Spot], upper: &[Spot]) {
        let class = format!("area {}", colour(series));
        self.shapes
            .push(html! { path class=(class) opacity=(opacity) d=(between(lower, upper)) {} });
    }

    /// The same in grey, for what lines are compared with.
    pub fn shade(&mut self, lower: &[Spot], upper: &[Spot]) {
        self.shapes.push(html! { path.shade d=(between(lower, upper)) {} });
    }

    /// A box between two corners.
    pub fn bar(&mut self, series: usize, (left, bottom): Spot, (right, top): Spot) {
        self.band(series, 0.85, &[(left, bottom), (right, bottom)], &[(left, top), (right, top)]);
    }

    pub fn dot(&mut self, series: usize, (x, y): Spot) {
        let class = format!("dot {}", colour(series));
        self.overlays.push(html! { circle class=(class) cx=(across(x)) cy=(down(y)) r="3" {} });
    }

    /// Singles out a point.
    pub fn ring(&mut self, (x, y): Spot) {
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
        if !name.is_empty() {
            self.text((1.0, y + 0.05), "end", "over", name);
        }
    }

    /// A named upright line.
    pub fn upright(&mut self, x: f64, name: &str) {
        self.shapes.push(html! { path.guide d=(path(&[(x, 0.0), (x, 1.0)])) {} });
        let (nudge, anchor) = if x > 0.75 { (-0.01, "end") } else { (0.01, "start") };
        if !name.is_empty() {
            self.text((x + nudge, 0.95), anchor, "over", name);
        }
    }

    /// `anchor` is `start`, `middle` or `end`.
    pub fn text(&mut self, (x, y): Spot, anchor: &str, class: &str, words: &str) {
        self.overlays.push(html! {
            text class=(class) x=(across(x)) y=(down(y)) dy="4" text-anchor=(anchor) { (words) }
        });
    }

    /// Any SVG, on a square of 1000 with its origin at the top left.
    pub fn shape(&mut self, shape: Markup) {
        self.shapes.push(shape);
    }

    /// The grid and all that was drawn on it.
    fn marks(&mut self) -> Markup {
        let (tips, x, y) = (std::mem::take(&mut self.tips), self.x, self.y);
        if !tips.is_empty() {
            self.series("tips", "", &tips);
        }
        let rules = x.ticks.iter().map(|&(at, _)| path(&[(at, 0.0), (at, 1.0)]));
        let rules = rules.chain(y.ticks.iter().map(|&(at, _)| path(&[(0.0, at), (1.0, at)])));
        html! {
            svg viewBox="0 0 1000 1000" preserveAspectRatio="none" {
                path.grid d=(rules.collect::<String>()) {}
                @for shape in &self.shapes { (shape) }
            }
            @for overlay in &self.overlays { (overlay) }
        }
    }

    /// One row of a chart, without labels. `height` is in pixels.
    pub fn strip(mut self, height: usize) -> Markup {
        html! { div.plot.flush.strip { svg aria-hidden="true" height=(height) { (self.marks()) } } }
    }

    /// `description` is for those who cannot see the chart.
    pub fn draw(mut self, description: &str, height: usize) -> Markup {
        let (x, y) = (self.x, self.y);
        self.shapes.insert(0, html! { path.base d="M0 1000H1000" {} });
        let widest = y.ticks.iter().map(|(_, words)| words.chars().count()).max().unwrap_or(0);
        let margin = (widest > 6).then(|| format!("padding-left:{}px", 8 * widest + 4));
        // On a phone, and in a chart that has the width of a desk to itself.
        let always = legible(&x.ticks, Vec::new(), 36.0);
        let roomy = legible(&x.ticks, always.clone(), 76.0);
        html! { div.chart {
            @if !y.title.is_empty() { p.axis { (breakable(&y.title)) } }
            div.plot.flush[y.ticks.is_empty()] style=[margin] {
                svg role="img" aria-label=(description) height=(height) {
                    @for (number, (at, words)) in roomy.iter().enumerate() {
                        text.roomy[number >= always.len()]
                            x=(across(*at)) y="100%" dy="19" text-anchor="middle" { (words) }
                    }
                    @for (at, words) in &y.ticks {
                        text x="-6" y=(down(*at)) dy="4" text-anchor="end" { (words) }
                    }
                    (self.marks())
                }
            }
            @if !x.title.is_empty() { p.axis { (breakable(&x.title)) } }
        } }
    }
}

/// Charts side by side, as many as fit.
pub fn panels(panels: impl IntoIterator<Item = Markup>) -> Markup {
    html! { div.panels { @for panel in panels { (panel) } } }
}

pub fn panel(caption: &str, chart: Markup) -> Markup {
    html! { figure { figcaption { (name(caption)) } (chart) } }
}

/// The class and the name of each line. It belongs in the chart's `figure`, which print keeps whole.
pub fn legend<'a>(lines: impl IntoIterator<Item = (String, &'a str)>) -> Markup {
    html! {
        ul.legend {
            @for (class, own) in lines {
                li {
                    svg width="30" height="8" aria-hidden="true" { path class=(class) d="M0 4H30" {} }
                    (breakable(&printable(&crate::base::text::shorten(own, 2000))))
                }
            }
        }
    }
}

type Tick = (f64, String);

/// `kept`, then the other ticks whose labels fit among them and within the margins, on an axis that
/// is so many `characters` long.
fn legible<'a>(ticks: &'a [Tick], mut kept: Vec<&'a Tick>, characters: f64) -> Vec<&'a Tick> {
    let reach = |words: &str| (words.chars().count() as f64 + 0.8) / 2.0 / characters;
    for tick @ (at, words) in ticks {
        let is_inside = at.min(1.0 - at) + 5.0 / characters >= reach(words);
        let is_clear = |(other, its): &&Tick| (at - other).abs() >= reach(words) + reach(its);
        if is_inside && kept.iter().all(is_clear) {
            kept.push(tick);
        }
    }
    kept
}

pub fn solid(series: usize) -> String {
    format!("line {}", colour(series))
}

fn colour(series: usize) -> String {
    format!("c{}", series % COLOURS)
}

/// The outline of the area between two lines that run the same way.
fn between(lower: &[Spot], upper: &[Spot]) -> String {
    path(&Vec::from_iter(lower.iter().chain(upper.iter().rev()).copied()))
}

/// The class of a line that is there to compare with.
pub const PLAIN: &str = "line plain d2";

/// For a line among others, which is told from them by its dashes too.
pub fn dashed(series: usize) -> String {
    format!("line {} d{}", colour(series), series % DASHES)
}

fn path(points: &[Spot]) -> String {
    let step = |(index, (x, y)): (usize, &Spot)| {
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
