//! The tables of one history's returns by month and year, and of its deepest drawdowns.

use super::time_axis::TimeAxis;
use crate::output::document::{Block, InTerminal, Section};
use crate::output::numbers::percent;
use crate::output::text_table::TextTable;
use crate::sim::game::Clock;
use crate::sim::stats::quoted;
use crate::study::command::{Backtest, Traded};

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const DEEPEST: usize = 5;
/// Of the strategies that held something, so many of the best get a table of months.
const MOST_TABLES: usize = 3;

pub fn sections(backtest: &Backtest, x: &TimeAxis, clock: Clock) -> Vec<Section> {
    let invested = Vec::from_iter(backtest.strategies.iter().filter(|own| own.days_held > 0));
    let months = invested.iter().take(MOST_TABLES).filter_map(|own| {
        Some([
            Block::Text(format!("{}:", quoted(&own.label))),
            Block::Table(by_month(own, &backtest.dates)?),
        ])
    });
    let mut months = Vec::from_iter(months.flatten());
    let falls = Vec::from_iter(invested.iter().flat_map(|own| {
        drawdowns(own).into_iter().map(|Drawdown { peak, trough, back, depth }| {
            let length = clock.span((back.unwrap_or(own.growths.len() - 1) - peak) as u64);
            let [peak, trough] = [peak, trough].map(|day| x.name(day as u32));
            vec![
                own.label.clone(),
                percent(depth),
                peak,
                trough,
                back.map_or("not yet".into(), |day| x.name(day as u32)),
                length,
            ]
        })
    }));
    let mut sections = Vec::new();
    if !months.is_empty() {
        let others = if invested.len() > MOST_TABLES {
            " Only the best strategies are shown, and returns.csv has them all."
        } else {
            ""
        };
        months.insert(
            0,
            Block::Note(format!("The first and the last month and year may be parts.{others}")),
        );
        sections.push(Section::new("Returns by month and year", InTerminal::LeftOut, months));
    }
    if !falls.is_empty() {
        let table =
            TextTable::new(["strategy", "fall", "from", "lowest on", "back on", "lasted"], falls);
        sections.push(Section::of_page("The deepest drawdowns", "", Block::Table(table)));
    }
    sections
}

/// A row for each year. `None` without dates.
fn by_month(own: &Traded, dates: &[String]) -> Option<TextTable> {
    let month = |day: usize| {
        Some((dates[day].get(..4)?, dates[day].get(5..7)?.parse::<usize>().ok()?, day))
    };
    let days = (1..own.growths.len()).map(month).collect::<Option<Vec<_>>>()?;
    let over = |days: &[(&str, usize, usize)]| {
        percent(own.growths[days[days.len() - 1].2] / own.growths[days[0].2 - 1] - 1.0)
    };
    let row = |year: &[(&str, usize, usize)]| {
        let mut cells = vec![String::new(); MONTHS.len() + 1];
        cells[0] = year[0].0.to_owned();
        year.chunk_by(|one, next| one.1 == next.1)
            .for_each(|month| cells[month[0].1] = over(month));
        cells.push(over(year));
        cells
    };
    let titles = ["year"].into_iter().chain(MONTHS).chain(["whole year"]);
    Some(TextTable::new(titles, days.chunk_by(|one, next| one.0 == next.0).map(row)))
}

/// The days from a peak until it is reached again.
struct Drawdown {
    peak: usize,
    trough: usize,
    back: Option<usize>,
    depth: f64,
}

/// The deepest first.
fn drawdowns(own: &Traded) -> Vec<Drawdown> {
    let mut all: Vec<Drawdown> = Vec::new();
    for (day, fall) in own.falls().enumerate() {
        match all.last_mut().filter(|last| last.back.is_none()) {
            Some(last) if fall >= 0.0 => last.back = Some(day),
            Some(last) if -fall > last.depth => (last.trough, last.depth) = (day, -fall),
            None if fall < 0.0 => {
                all.push(Drawdown { peak: day - 1, trough: day, back: None, depth: -fall })
            }
            _ => {}
        }
    }
    all.sort_by(|one, other| other.depth.total_cmp(&one.depth));
    all.truncate(DEEPEST);
    all
}
