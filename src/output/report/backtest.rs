//! The charts and the table of a [`Backtest`]: one history, by date.

use maud::{Markup, html};

use super::markup::{exact, price};
use super::periods;
use super::plot::{self, Spot};
use super::runs::PAID_IN;
use super::time_axis::TimeAxis;
use super::{Axis, Plot, legend, only, panel, panels, section};
use crate::base::line::Line;
use crate::base::text;
use crate::output::document::{Block, Section};
use crate::output::notation::Notation;
use crate::output::numbers::percent;
use crate::output::text_table::TextTable;
use crate::sim::stats::{Account, Context, Unit, exactly, listed};
use crate::study::command::{Backtest, Fill, MOST_DRAWN, Traded};

const BENCHMARK: &str = "buy and hold";
/// Marks of one kind that are closer than this share of a chart's width hide one another.
const MARKS_ACROSS: usize = 150;
/// As many as have colours of their own.
const MOST_WEIGHTS: usize = 7;

/// A line's class and name, and the days that are drawn of it.
type Series<'a> = (String, &'a str, Vec<(u32, f64)>);

struct Drawing<'a> {
    backtest: &'a Backtest,
    context: &'a Context,
    x: TimeAxis,
    /// Buy and hold, as though it were a strategy.
    benchmark: Option<Traded>,
}

pub fn sections(backtest: &Backtest, context: &Context) -> Vec<Section> {
    let benchmark = (!backtest.benchmark.is_empty()).then(|| Traded {
        label: BENCHMARK.into(),
        worth: backtest.benchmark.clone(),
        flows: vec![0.0; backtest.benchmark.len()],
        growths: backtest
            .benchmark
            .iter()
            .map(
                |worth| {
                    if backtest.benchmark[0] > 0.0 { worth / backtest.benchmark[0] } else { 1.0 }
                },
            )
            .collect(),
        ..Traded::default()
    });
    let x = TimeAxis::of_history(&backtest.dates, context.clock);
    let drawing = Drawing { backtest, context, x, benchmark };
    let mut sections = vec![drawing.table(), drawing.worth(), drawing.drawdown()];
    sections.extend(periods::sections(backtest, &drawing.x, context.clock));
    sections.extend(drawing.weights());
    sections.push(drawing.trades());
    sections
}

impl Drawing<'_> {
    /// Each strategy with the class of its line, and then the benchmark.
    fn accounts(&self) -> impl Iterator<Item = (String, &Traded)> {
        let own = self.backtest.strategies.iter().map(|own| (plot::solid(own.series), own));
        own.chain(self.benchmark.iter().map(|benchmark| (plot::PLAIN.to_owned(), benchmark)))
    }

    fn placed(
        &self,
        days: &[(u32, f64)],
        y: &Axis,
        shown: impl Fn(f64) -> String,
    ) -> Vec<(Spot, String)> {
        let point = |&(day, value): &(u32, f64)| {
            let tip = format!("{}: {}", self.x.name(day), shown(value));
            ((self.x.place(day), y.place(&exactly(value))), tip)
        };
        days.iter().map(point).collect()
    }

    fn lines(&self, all: &[Series], (y, unit): (&Axis, Unit), height: usize) -> Markup {
        let mut plot = Plot::new(&self.x.axis, y);
        for (class, name, days) in all.iter().rev() {
            plot.series(class, name, &self.placed(days, y, |value| exact(&exactly(value), unit)));
        }
        let names = legend(all.iter().map(|(class, name, _)| (class.clone(), *name)));
        html! { .fine { (plot.draw(&format!("The {}, by date", y.title), height)) (names) } }
    }

    fn worth(&self) -> Section {
        let all = self
            .accounts()
            .map(|(class, own)| (class, &*own.label, thinned(own.worth.iter().copied())));
        let mut all = Vec::from_iter(all);
        // Strategies may pay in differently, but most often it is the same until one is ruined.
        let longest = self.backtest.strategies.iter().rev().max_by_key(|own| own.worth.len());
        let mut usual = all.first().map_or(0.0, |(.., days)| days[0].1);
        if let Some(Traded { worth, flows, .. }) = longest.filter(|_| self.context.has_flows) {
            let sums = flows.iter().scan(worth[0], |sum, flow| {
                *sum += flow;
                Some(*sum)
            });
            let days = thinned(sums.take_while(|sum| *sum >= 0.0));
            usual = days.iter().map(|(_, sum)| *sum).fold(usual, f64::max);
            all.push((plot::PLAIN.to_owned(), PAID_IN, days));
        }
        let y = axis("worth", Unit::Money, all.iter().flat_map(|(.., days)| days), usual);
        let title = match (&self.benchmark, self.context.has_flows) {
            (Some(_), _) => "Worth against buy and hold",
            (_, true) => "Worth beside the money paid in",
            _ => "Worth",
        };
        section(title, "", html! { figure { (self.lines(&all, (&y, Unit::Money), 300)) } })
    }

    fn drawdown(&self) -> Section {
        let all = self.accounts().map(|(class, own)| (class, &*own.label, thinned(own.falls())));
        let all = Vec::from_iter(all);
        let y = axis(
            "fall from the peak so far",
            Unit::Rate,
            all.iter().flat_map(|(.., days)| days),
            0.0,
        );
        let note =
            if self.context.has_flows { "Money paid in or taken out is left out." } else { "" };
        section("Drawdown", note, html! { figure { (self.lines(&all, (&y, Unit::Rate), 170)) } })
    }

    fn weights(&self) -> Option<Section> {
        let Backtest { assets, strategies, .. } = self.backtest;
        let weights = |own: &Traded, asset: usize| own.weights[asset].points();
        let size = |&asset: &usize| {
            strategies
                .iter()
                .flat_map(|own| weights(own, asset))
                .map(|(_, weight)| weight.abs())
                .sum::<f64>()
        };
        let mut held = Vec::from_iter(
            (0..assets.len()).map(|asset| (size(&asset), asset)).filter(|(size, _)| *size > 0.0),
        );
        let count = Some(held.len()).filter(|&count| count > 0 && assets.len() > 1)?;
        held.sort_by(|a, b| b.0.total_cmp(&a.0));
        held.truncate(MOST_WEIGHTS);
        held.sort_by_key(|&(_, asset)| asset);
        let lines = |own: &Traded| {
            let line = |(series, &(_, asset)): (usize, &(f64, usize))| {
                (plot::dashed(series), &*assets[asset].0, weights(own, asset))
            };
            Vec::from_iter(held.iter().enumerate().map(line))
        };
        let all = Vec::from_iter(
            strategies.iter().filter(|own| own.days_held > 0).map(|own| (own, lines(own))),
        );
        let days = all.iter().flat_map(|(_, lines)| lines).flat_map(|(.., days)| days);
        let y = axis("share of the worth", Unit::Rate, days.chain(&[(0, 0.0), (0, 1.0)]), 0.0);
        let charts = all
            .iter()
            .map(|(own, lines)| panel(&own.label, self.lines(lines, (&y, Unit::Rate), 170)));
        let rest = if held.len() < count { "other assets and cash" } else { "cash" };
        let note = format!("The rest is {rest}.{}", only("largest", held.len(), count));
        Some(section("The assets' weights", &note, html! { .wide { (panels(charts)) } }))
    }

    fn trades(&self) -> Section {
        let Backtest { assets, strategies, .. } = self.backtest;
        let mut all = Vec::new();
        for own in strategies {
            let mut by_asset = vec![Vec::new(); assets.len()];
            own.fills.iter().for_each(|fill| by_asset[fill.asset].push(fill));
            for (asset, ((name, _), fills)) in assets.iter().zip(by_asset).enumerate() {
                let caption = if assets.len() == 1 {
                    own.label.clone()
                } else {
                    format!("{}: {name}", own.label)
                };
                all.extend((!fills.is_empty()).then_some((caption, asset, fills)));
            }
        }
        if all.is_empty() {
            all.extend(
                assets
                    .iter()
                    .enumerate()
                    .map(|(asset, (name, _))| (name.clone(), asset, Vec::new())),
            );
        }
        // Of too many, those with the most fills.
        let count = all.len();
        if count > MOST_DRAWN {
            all.sort_by_key(|(.., fills)| std::cmp::Reverse(fills.len()));
        }
        let shown = &all[..count.min(MOST_DRAWN)];
        let charts =
            shown.iter().map(|(caption, asset, fills)| panel(caption, self.price(*asset, fills)));
        let note = "▲ is a purchase and ▼ a sale. Where they crowd, one mark stands for several.";
        let scales = if assets.len() > 1 { " Each asset has its own scale." } else { "" };
        let note = format!("{note}{scales}{}", only("busiest", shown.len(), count));
        section("The price and the trades", &note, html! { .wide { (panels(charts)) } })
    }

    fn price(&self, asset: usize, fills: &[&Fill]) -> Markup {
        let mut days = self.backtest.assets[asset].1.points();
        days.retain(|(_, price)| price.is_finite());
        let y = axis("price", Unit::Money, days.iter(), days.first().map_or(0.0, |first| first.1));
        let mut plot = Plot::new(&self.x.axis, &y);
        plot.series("line plain", "", &self.placed(&days, &y, price));
        for (class, sign, verb) in [("buy", "▲", "bought"), ("sell", "▼", "sold")] {
            let own =
                Vec::from_iter(fills.iter().filter(|fill| (fill.units > 0.0) == (class == "buy")));
            let slot = |fill: &Fill| fill.day * MARKS_ACROSS / self.backtest.dates.len();
            for crowd in own.chunk_by(|a, b| slot(a) == slot(b)) {
                let (fill, day) = (crowd[0], crowd[0].day as u32);
                let point = (self.x.place(day), y.place(&exactly(fill.price)));
                let (units, price) = (text::grouped(fill.units.abs()), price(fill.price));
                let more = (crowd.len() > 1).then(|| format!(", and {} more", crowd.len() - 1));
                let tip = format!("{}: {verb} {units} at {price}", self.x.name(day));
                plot.text(point, "middle", class, sign);
                plot.tip(point, tip + &more.unwrap_or_default());
            }
        }
        html! { .fine { (plot.draw("The price by date, with purchases and sales", 190)) } }
    }

    /// The days in which an account is invested: with flows, only while it has money.
    fn invested(&self, Traded { worth, .. }: &Traded) -> [usize; 2] {
        match self.context.has_flows {
            true => [worth.iter().position(|&worth| worth > 0.0).unwrap_or(0), worth.len() - 1],
            false => [0, self.backtest.dates.len() - 1],
        }
    }

    /// The years between two days, unless that is less than one: compounding a few weeks to a year
    /// would mislead.
    fn years(&self, days: [usize; 2]) -> Option<f64> {
        let date =
            |day: usize| self.backtest.dates[day].get(..10)?.parse::<jiff::civil::Date>().ok();
        let years = f64::from((date(days[1])? - date(days[0])?).get_days()) / 365.25;
        (years >= Account::YEAR).then_some(years)
    }

    fn table(&self) -> Section {
        let notation = Notation::of(self.context);
        let row = |own: &Traded| {
            let (growth, falls) =
                (own.growths.last().copied().unwrap_or(1.0), Vec::from_iter(own.falls()));
            let trough =
                (0..falls.len()).min_by(|&a, &b| falls[a].total_cmp(&falls[b])).unwrap_or(0);
            let years = self.years(self.invested(own));
            let yearly = years.map_or(f64::NAN, |years| libm::pow(growth, 1.0 / years) - 1.0);
            let lowest = if falls[trough] < 0.0 { self.x.name(trough as u32) } else { "-".into() };
            let mut cells = vec![own.label.clone(), notation.money(own.worth[own.worth.len() - 1])];
            cells.extend([percent(growth - 1.0), percent(yearly), percent(-falls[trough]), lowest]);
            cells
        };
        let trading = |own: &Traded| {
            let buys = own.fills.iter().filter(|fill| fill.units > 0.0).count();
            let fees = notation.money(own.fills.iter().map(|fill| fill.fee).sum());
            let [from, to] = self.invested(own);
            let held = percent((own.days_held as f64 / (to - from).max(1) as f64).min(1.0));
            [row(own), vec![text::grouped(buys), text::grouped(own.fills.len() - buys), fees, held]]
                .concat()
        };
        let benchmark = self.benchmark.iter().map(|own| [row(own), vec!["-".into(); 4]].concat());
        let titles =
            "strategy,final worth,return,a year,deepest fall,lowest on,buys,sales,fees,time held";
        let table = TextTable::new(
            titles.split(','),
            self.backtest.strategies.iter().map(trading).chain(benchmark),
        );
        Section::of_page("Trading figures", &self.note(), Block::Table(table))
    }

    fn note(&self) -> String {
        let Backtest { sources, dates, is_fractional, .. } = self.backtest;
        let [from, to] = [0, dates.len() as u32 - 1].map(|day| self.x.name(day).to_lowercase());
        let about = match (&self.benchmark, is_fractional) {
            (Some(_), true) => {
                " Buy and hold is the price alone, as if the whole start bought at the first close. \
                 A strategy such as `hold` can end elsewhere: it is paid any dividends, and meets \
                 the scenario's fills, lots, costs and interest."
            }
            (Some(_), false) => " Buy and hold spends all it can on the first day and pays no fee.",
            (None, _) if self.context.has_flows => " Returns and falls are time-weighted.",
            (None, _) => "",
        };
        let sources = match sources.len() {
            ..=MOST_WEIGHTS => listed(&Vec::from_iter(sources.iter().map(String::as_str))),
            count => text::counted(count as u64, "file"),
        };
        format!("{sources}, from {from} to {to}.{about} One history is one draw of luck.")
    }
}

/// One that has room for all `days`, and is logarithmic if some dwarf a `usual` value other than 0.
fn axis<'a>(
    title: &str,
    unit: Unit,
    days: impl Iterator<Item = &'a (u32, f64)>,
    usual: f64,
) -> Axis {
    let values = Vec::from_iter(days.map(|&(_, value)| exactly(value)));
    Axis::fitting(title, Some(unit), &Vec::from_iter(&values), &exactly(usual))
}

fn thinned(values: impl IntoIterator<Item = f64>) -> Vec<(u32, f64)> {
    Line::of(values).points()
}
