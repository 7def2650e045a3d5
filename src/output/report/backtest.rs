//! The charts and the table of a [`Backtest`]: one history, by date.

use maud::{Markup, html};

use super::markup::exact;
use super::plot::{self, Spot};
use super::{Axis, Plot, legend, panel, panels, section};
use crate::base::line::Line;
use crate::base::money::{Currency, Fraction};
use crate::base::text;
use crate::output::numbers;
use crate::output::text_table::TextTable;
use crate::sim::stats::{Unit, exactly, quoted};
use crate::study::command::{Backtest, Fill, Traded};

const BENCHMARK: &str = "buy and hold";
/// Marks of one kind that are closer than this share of a chart's width hide one another.
const MARKS_ACROSS: usize = 150;

impl Backtest {
    pub fn sections(&self) -> Vec<Markup> {
        let x = Axis::dates(&self.dates);
        let last = self.prices.len() - 1;
        let span =
            format!("{}, from {} to {}.", quoted(&self.source), self.date(0), self.date(last));
        let benchmark = match self.is_fractional {
            true => {
                "Buy and hold is the price alone, as if the whole start bought at the first close. \
                 A strategy such as `hold` can end elsewhere: it is paid any dividends, and meets \
                 the scenario's fills, lots, costs and interest."
            }
            false => "Buy and hold spends all it can on the first day and pays no fee.",
        };
        let note = format!("{span} {benchmark} One history is one draw of luck.");
        let worth = self.lines(&x, "worth", Unit::Money, <[f64]>::to_vec, 300);
        let falls = self.lines(&x, "fall from the peak so far", Unit::Rate, falls, 170);
        let mut sections = vec![
            section("Trading figures", &note, self.table().html()),
            section("Worth against buy and hold", "", worth),
            section("Drawdown", "", falls),
        ];
        let traders =
            Vec::from_iter(self.strategies.iter().filter(|traded| !traded.fills.is_empty()));
        let charts =
            traders.iter().map(|traded| panel(&traded.label, self.price(&x, &traded.fills)));
        let charts = charts.chain(traders.is_empty().then(|| panel("", self.price(&x, &[]))));
        let note = "▲ is a purchase and ▼ a sale. Where they crowd, one mark stands for several.";
        let charts = html! { .wide { (panels(charts)) } };
        sections.push(section("The price and the trades", note, charts));
        sections
    }

    fn date(&self, day: usize) -> String {
        let date = self.dates.get(day).filter(|date| !date.is_empty());
        date.cloned().unwrap_or_else(|| format!("day {}", text::grouped(day)))
    }

    fn across(&self, day: usize) -> f64 {
        day as f64 / (self.prices.len() - 1) as f64
    }

    fn placed(&self, days: &[(u32, Fraction)], y: &Axis, unit: Unit) -> Vec<(Spot, String)> {
        let point = |(day, value): &(u32, Fraction)| {
            let tip = format!("{}: {}", self.date(*day as usize), exact(value, unit));
            ((self.across(*day as usize), y.place(value)), tip)
        };
        days.iter().map(point).collect()
    }

    /// What `of` makes of the benchmark's worth and of each strategy's, in one chart.
    fn lines(
        &self,
        x: &Axis,
        title: &str,
        unit: Unit,
        of: fn(&[f64]) -> Vec<f64>,
        height: usize,
    ) -> Markup {
        let own = self
            .strategies
            .iter()
            .map(|traded| (plot::solid(traded.series), &*traded.label, &traded.worth));
        let all = own.chain([("line plain d2".to_owned(), BENCHMARK, &self.benchmark)]);
        let all = Vec::from_iter(all.map(|(class, name, worth)| (class, name, thinned(of(worth)))));
        let values = Vec::from_iter(all.iter().flat_map(|(.., days)| days).map(|(_, value)| value));
        let y = Axis::fitting(title, Some(unit), &values, values[0]);
        let mut plot = Plot::new(x, &y);
        for (class, name, days) in all.iter().rev() {
            plot.series(class, name, &self.placed(days, &y, unit));
        }
        let names = legend(all.iter().map(|(class, name, _)| (class.clone(), *name)));
        html! { figure.fine { (plot.draw(&format!("The {title}, by date"), height)) (names) } }
    }

    fn price(&self, x: &Axis, fills: &[Fill]) -> Markup {
        let days = thinned(self.prices.clone());
        let values = Vec::from_iter(days.iter().map(|(_, price)| price));
        let y = Axis::fitting("price", Some(Unit::Money), &values, values[0]);
        let mut plot = Plot::new(x, &y);
        plot.series("line plain", "", &self.placed(&days, &y, Unit::Money));
        for (class, sign, verb) in [("buy", "▲", "bought"), ("sell", "▼", "sold")] {
            let own =
                Vec::from_iter(fills.iter().filter(|fill| (fill.units > 0.0) == (class == "buy")));
            let slot = |fill: &Fill| fill.day * MARKS_ACROSS / self.prices.len();
            for crowd in own.chunk_by(|a, b| slot(a) == slot(b)) {
                let Fill { day, units, price, .. } = *crowd[0];
                let point = (self.across(day), y.place(&exactly(price)));
                let (units, price) =
                    (text::grouped(units.abs()), exact(&exactly(price), Unit::Money));
                let more = (crowd.len() > 1).then(|| format!(", and {} more", crowd.len() - 1));
                let tip = format!("{}: {verb} {units} at {price}", self.date(day));
                plot.text(point, "middle", class, sign);
                plot.tip(point, tip + &more.unwrap_or_default());
            }
        }
        html! { .fine { (plot.draw("The price by date, with purchases and sales", 190)) } }
    }

    fn table(&self) -> TextTable {
        let rate = |share: f64| match share.is_finite() {
            true => text::grouped(numbers::decimal(&exactly(share * 100.0), 1, 1)) + "%",
            false => "-".to_owned(),
        };
        let money = |dollars| numbers::money(&exactly(dollars), Currency::Cents);
        let date = |day: usize| self.dates.get(day)?.get(..10)?.parse::<jiff::civil::Date>().ok();
        let days =
            date(0).zip(date(self.prices.len() - 1)).map(|(from, to)| (to - from).get_days());
        // Compounding a few weeks to a year would mislead.
        let years =
            days.filter(|&days| days >= 365).map_or(f64::NAN, |days| f64::from(days) / 365.25);
        let row = |label: &str, worth: &[f64], trading: [String; 4]| {
            let (last, deepest) =
                (worth[worth.len() - 1], falls(worth).into_iter().fold(0.0, f64::min));
            let growth = last / worth[0];
            let yearly = if years.is_nan() { years } else { libm::pow(growth, 1.0 / years) - 1.0 };
            let figures =
                [label.to_owned(), money(last), rate(growth - 1.0), rate(yearly), rate(-deepest)];
            figures.into_iter().chain(trading).collect()
        };
        let own =
            self.strategies.iter().map(|Traded { label, worth, fills, days_held, .. }| {
                let buys = fills.iter().filter(|fill| fill.units > 0.0).count();
                let fees = money(fills.iter().map(|fill| fill.fee).sum());
                let held = rate(*days_held as f64 / (self.prices.len() - 1) as f64);
                let sales = fills.len() - buys;
                row(label, worth, [text::grouped(buys), text::grouped(sales), fees, held])
            });
        let titles = "strategy,final worth,return,a year,deepest fall,buys,sales,fees,days held";
        let benchmark = row(BENCHMARK, &self.benchmark, ["-"; 4].map(String::from));
        let titles = titles.split(',').map(String::from).collect();
        TextTable { titles, rows: own.chain([benchmark]).collect(), names: 1 }
    }
}

/// By day, the share by which worth stands below its peak so far, as a number up to 0.
fn falls(worth: &[f64]) -> Vec<f64> {
    let fall = |peak: &mut f64, &worth: &f64| {
        *peak = peak.max(worth);
        Some(if *peak > 0.0 { worth / *peak - 1.0 } else { 0.0 })
    };
    worth.iter().scan(0.0, fall).collect()
}

fn thinned(values: Vec<f64>) -> Vec<(u32, Fraction)> {
    Line::of(values).points().into_iter().map(|(day, value)| (day, exactly(value))).collect()
}
