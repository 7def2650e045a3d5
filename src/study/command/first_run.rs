//! The days of the first run of a job. They are played again, and come out the same, so a merge draws
//! what one machine would. A program is never started again: its days are read from the trace.

use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::base::money::{Amount, parse_number};
use crate::base::text;
use crate::sim::engine::{self, Job};
use crate::sim::game::{Game, Kind};
use crate::study::ledger_numbers::LedgerNumbers;

/// Where the trace and the trades of a result are, if they were written.
#[derive(Default)]
pub struct TraceFiles {
    pub trace: Option<PathBuf>,
    pub trades: Option<PathBuf>,
}

/// Money is in dollars.
pub struct Fill {
    /// The day whose date it was filled on.
    pub day: usize,
    /// Its place among the game's assets.
    pub asset: usize,
    /// Below 0 for a sale.
    pub units: f64,
    pub price: f64,
    pub fee: f64,
}

#[derive(Default)]
pub struct TracedDay {
    pub worth: Amount,
    pub ledger: LedgerNumbers,
    /// Only in a game that lists its trades.
    pub fills: Vec<Fill>,
}

/// Shows `visit` the days of the one entrant of `job` in order; none, of a program, but for
/// those of run 0 in its trace.
pub fn first_run(
    job: &Job,
    files: &TraceFiles,
    mut visit: impl FnMut(&mut TracedDay) + Send,
) -> Result<()> {
    let (schema, entrant) = (job.game.schema(), &job.entrants[0]);
    if entrant.strategy.needs().external {
        if job.runs.start == 0 {
            read_trace(files, job.game, &entrant.label, visit);
        }
        return Ok(());
    }
    let (first_bar, mut today) =
        (job.game.rows().map_or(0, |rows| rows.first), TracedDay::default());
    let played = engine::watch(job, entrant, &mut |_, view, lane| {
        today.worth = view.worth(lane);
        today.ledger.read(view, lane);
        today.fills.clear();
        today.fills.extend(view.trades(lane).into_iter().map(|trade| Fill {
            day: trade.date as usize - first_bar as usize,
            asset: trade.asset,
            units: trade.units,
            price: trade.shown_price(),
            fee: trade.fee / schema.currency.per_dollar() as f64,
        }));
        visit(&mut today);
        Ok(())
    });
    played.map(drop)
}

fn read_trace(
    files: &TraceFiles,
    game: &dyn Game,
    label: &str,
    mut visit: impl FnMut(&mut TracedDay),
) {
    // After `run`, `strategy` and `day` come the schema's columns, of which the worth is the second.
    const FIRST_CELL: usize = 3;
    let (schema, tickers) = (game.schema(), &game.schema().tickers);
    let mut trades = rows_of(files.trades.as_deref(), label).peekable();
    for (day, row) in rows_of(files.trace.as_deref(), label).enumerate() {
        let mut today =
            TracedDay { worth: smallest_units(&row[FIRST_CELL + 1]), ..TracedDay::default() };
        for (column, cell) in schema.columns.iter().zip(row.iter().skip(FIRST_CELL)) {
            today.ledger.cells.push(match column.kind {
                Kind::Money => smallest_units(cell).to_f64(),
                _ => cell.parse().unwrap_or(0.0),
            });
            if column.kind == Kind::Text {
                today.ledger.text = cell.to_owned();
            }
        }
        while let Some(trade) = trades.next_if(|trade| trade[2] == today.ledger.text) {
            let [units, price, fee] = [4, 5, 6].map(|place| trade[place].parse().unwrap_or(0.0));
            let asset =
                tickers.iter().position(|name| *name == text::from_cell(&trade[3])).unwrap_or(0);
            today.fills.push(Fill { day, asset, units, price, fee });
        }
        visit(&mut today);
    }
}

/// The rows of run 0 of the strategy `label`, in a file that Wagerlab has just written.
fn rows_of(file: Option<&Path>, label: &str) -> impl Iterator<Item = csv::StringRecord> {
    let reader = file.and_then(|file| csv::Reader::from_path(file).ok());
    let rows = reader.into_iter().flat_map(csv::Reader::into_records).map_while(Result::ok);
    rows.take_while(|row| &row[0] == "0").filter(move |row| text::from_cell(&row[1]) == label)
}

/// Money is written with all its decimals, so its digits count the smallest unit.
fn smallest_units(cell: &str) -> Amount {
    parse_number(&cell.replace('.', "")).map_or(Amount::ZERO, |digits| digits.to_integer().into())
}
