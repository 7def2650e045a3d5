//! [`Played`] gets the days that a score does not keep, by playing runs again. They come out the
//! same, so a merge draws what one machine would. A program is never started again: its days are
//! read from the trace.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::backtest::{Backtest, Fill, Traded};
use super::runs::Drawn;
use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::base::line::Line;
use crate::base::money::{Amount, parse_number};
use crate::base::text;
use crate::sim::engine::{self, BlockSink, Entrant, Job, Monitor, Recorder};
use crate::sim::game::{Cells, RunResult, Schema, View};
use crate::sim::stats::Paths;
use crate::study::scenario::Scenario;

/// The columns that a history is drawn from, besides `date`.
const COLUMNS: [&str; 6] = ["worth", "price", "shares", "traded", "trade_price", "fee"];

pub struct Played<'a> {
    /// Each strategy under its label in the summary, with its scenario.
    pub entrants: Vec<(&'a str, &'a Scenario, &'a Entrant)>,
    pub trace: Option<PathBuf>,
    pub trades: Option<PathBuf>,
    pub monitor: &'a Monitor,
}

/// The [`COLUMNS`] of a day, as far as the game has them.
#[derive(Default)]
struct Day {
    numbers: [Amount; COLUMNS.len()],
    date: String,
    /// Those of a game with assets, which lists its fills apart.
    close: f64,
    units: f64,
    fills: Vec<Fill>,
}

type Visit<'a> = &'a mut (dyn FnMut(Day) + Send);

impl<'a> Played<'a> {
    pub fn of(
        scenario: &'a Scenario,
        [trace, trades]: [Option<PathBuf>; 2],
        monitor: &'a Monitor,
    ) -> Self {
        let entrants = scenario.entrants.iter().map(|it| (&*it.label, scenario, it)).collect();
        Self { entrants, trace, trades, monitor }
    }

    pub(super) fn job(&self, label: &str) -> Option<Job<'a>> {
        let &(_, scenario, entrant) = self.entrants.iter().find(|it| it.0 == label)?;
        let job = scenario.job(VectorPath::fastest(), self.monitor);
        Some(Job { entrants: std::slice::from_ref(entrant), ..job })
    }

    /// Gives a single run all its days, and a strategy that was named too late its sample of runs.
    pub(super) fn complete(&self, drawn: &mut [Drawn]) -> Result<()> {
        for it in drawn {
            let Some(job) = self.job(&it.row.label) else { continue };
            if it.is_one_run() {
                let mut line = Line::default();
                self.first_run(job, &mut |day| line.push(day.numbers[0].clone()))?;
                it.paths.to_mut().first = line;
            } else if it.paths.runs() == 0 && !job.entrants[0].strategy.needs().external {
                let job = Job { runs: 0..it.row.runs.min(Paths::RUNS), samples_paths: true, ..job };
                *it.paths.to_mut() = engine::play(&job)?.remove(0).paths;
            }
        }
        Ok(())
    }

    /// The first run of each strategy, if the game follows a history of prices.
    pub(super) fn backtest(&self, drawn: &[Drawn]) -> Result<Option<Backtest>> {
        let Some((_, Scenario { game, .. }, _)) = self.entrants.last() else { return Ok(None) };
        let Schema { columns, currency, start, assets, .. } = game.schema();
        // The page has one price, and takes every change of worth for a return.
        let has_one_asset = assets.len() == 1 && !game.has_flows();
        if !game.follows_history()
            || !has_one_asset && !COLUMNS.iter().all(|it| columns.iter().any(|c| c.name == *it))
        {
            return Ok(None);
        }
        let per_dollar = currency.per_dollar() as f64;
        let (mut dates, mut prices, mut strategies) = (Vec::new(), Vec::new(), Vec::new());
        for it in drawn {
            let Some(job) = self.job(&it.row.label) else { continue };
            let is_sample = it.row.best.final_worth != it.row.worst.final_worth;
            let label = it.row.label.clone() + if is_sample { " (run 0)" } else { "" };
            let mut own = Traded { label, series: it.place, ..Traded::default() };
            self.first_run(job, &mut |Day { numbers, date, close, units: held, fills }| {
                let [worth, price, shares, units, fill_price, fee] = numbers.map(|it| it.to_f64());
                let day = own.worth.len();
                if day == prices.len() {
                    prices.push(if has_one_asset { close } else { price / per_dollar });
                    dates.push(date);
                }
                own.worth.push(worth / per_dollar);
                own.days_held += usize::from(shares != 0.0 || held != 0.0);
                own.fills.extend(fills);
                if units != 0.0 {
                    // A day's order is filled at the price that the day opens with.
                    let (price, fee) = (fill_price / per_dollar, fee / per_dollar);
                    own.fills.push(Fill { day: day.saturating_sub(1), units, price, fee });
                }
            })?;
            strategies.extend((!own.worth.is_empty()).then_some(own));
        }
        let [first, _, ..] = prices[..] else { return Ok(None) };
        let (start, cents) = (start.to_f64(), |price: f64| (price * per_dollar).round());
        let shares = (start / cents(first)).floor();
        let held = |&price: &f64| match has_one_asset {
            true => start / per_dollar * if first > 0.0 { price / first } else { 1.0 },
            false => (start + shares * (cents(price) - cents(first))) / per_dollar,
        };
        let benchmark = prices.iter().map(held).collect();
        let source = game.files().first().map(|file| file.name()).unwrap_or_default();
        Ok(Some(Backtest {
            source,
            dates,
            prices,
            benchmark,
            is_fractional: has_one_asset,
            strategies,
        }))
    }

    /// Tells the days of run 0 in order; none, for a program that was not traced.
    fn first_run(&self, job: Job, visit: Visit) -> Result<()> {
        let (schema, entrant) = (job.game.schema(), &job.entrants[0]);
        if entrant.strategy.needs().external {
            self.read_trace(&entrant.label, visit);
            return Ok(());
        }
        let first_bar = job.game.rows().map_or(0, |rows| rows.first as usize);
        let recorder = DayRecorder { schema, first_bar, visit: Mutex::new(visit) };
        engine::play(&Job { runs: 0..1, recorder: Some(&recorder), ..job }).map(drop)
    }

    fn read_trace(&self, label: &str, visit: Visit) -> Option<()> {
        let mut reader = csv::Reader::from_path(self.trace.as_ref()?).ok()?;
        let header = reader.headers().ok()?.clone();
        let (mut trades, mut day) = (self.read_trades(label).into_iter().flatten().peekable(), 0);
        for row in reader.into_records().map_while(Result::ok) {
            let cell = |name| header.iter().position(|it| it == name).map_or("", |at| &row[at]);
            if cell("run") != "0" {
                break;
            }
            if text::from_cell(cell("strategy")) == label {
                // Money is written with all its decimals, so its digits count the smallest unit.
                let number = |name| {
                    let digits = parse_number(&cell(name).replace('.', ""));
                    digits.map_or(Amount::ZERO, |digits| digits.to_integer().into())
                };
                let [close, units] = ["close", "units"].map(|it| cell(it).parse().unwrap_or(0.0));
                let of_day =
                    std::iter::from_fn(|| trades.next_if(|(date, _)| date == cell("date")));
                let fills = of_day.map(|(_, [units, price, fee])| Fill { day, units, price, fee });
                let (date, fills) = (cell("date").to_owned(), fills.collect());
                visit(Day { numbers: COLUMNS.map(number), date, close, units, fills });
                day += 1;
            }
        }
        Some(())
    }

    /// The date of each fill of run 0, with its units, price and fee.
    fn read_trades(&self, label: &str) -> Option<Vec<(String, [f64; 3])>> {
        let rows = csv::Reader::from_path(self.trades.as_ref()?).ok()?.into_records();
        let rows = rows.map_while(Result::ok).take_while(|row| &row[0] == "0");
        let own = rows.filter(|row| text::from_cell(&row[1]) == label);
        Some(
            own.map(|row| (row[2].to_owned(), [4, 5, 6].map(|at| row[at].parse().unwrap_or(0.0))))
                .collect(),
        )
    }
}

struct DayRecorder<'a> {
    schema: &'a Schema,
    /// The bar of day 0.
    first_bar: usize,
    visit: Mutex<Visit<'a>>,
}

impl Recorder for DayRecorder<'_> {
    fn traced_runs(&self) -> u64 {
        1
    }

    fn traced_block(&self) -> u64 {
        1
    }

    fn sink(&self) -> Box<dyn BlockSink + '_> {
        Box::new(self)
    }
}

impl BlockSink for &DayRecorder<'_> {
    fn begin(&mut self, _: Range<u64>) {}

    fn day(&mut self, _: usize, _: u64, _: u32, view: &dyn View, lane: usize) -> Result<()> {
        let mut cells = DayCells { schema: self.schema, column: 0, day: Day::default() };
        view.ledger(lane, &mut cells);
        cells.day.fills.extend(view.trades(lane).into_iter().map(|trade| Fill {
            day: trade.date as usize - self.first_bar,
            units: trade.units,
            price: trade.shown_price(),
            fee: trade.fee / self.schema.currency.per_dollar() as f64,
        }));
        (self.visit.lock().unwrap_or_else(PoisonError::into_inner))(cells.day);
        Ok(())
    }

    fn end(&mut self, _: usize, _: u64, _: &RunResult) {}

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

struct DayCells<'a> {
    schema: &'a Schema,
    column: usize,
    day: Day,
}

impl Cells for DayCells<'_> {
    fn money(&mut self, amount: &Amount) {
        if let Some(at) = COLUMNS.iter().position(|it| self.schema.columns[self.column].name == *it)
        {
            self.day.numbers[at] = amount.clone();
        }
        self.column += 1;
    }

    fn count(&mut self, count: &Amount) {
        self.money(count);
    }

    fn decimal(&mut self, number: f64) {
        match &*self.schema.columns[self.column].name {
            "close" => self.day.close = number,
            "units" => self.day.units = number,
            _ => {}
        }
        self.column += 1;
    }

    fn text(&mut self, text: &str) {
        if self.schema.columns[self.column].name == "date" {
            self.day.date = text.to_owned();
        }
        self.column += 1;
    }
}
