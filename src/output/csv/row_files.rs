//! `runs.csv`, `trace.csv` and the files of trades. Each worker formats its own blocks, and writes them in
//! its turn.

use std::ops::Range;

use super::line::{CsvLines, text_cell};
use super::ordered_writer::OrderedWriter;
use super::packed_cell::PackedCell;
use super::tile_rows::TileRows;
use super::trade_rows;
use crate::base::error::Result;
use crate::base::lanes::{VectorPath, locate};
use crate::base::money::Currency;
use crate::output::folder::{OutputFolder, RUNS_CSV, TRACE_CSV};
use crate::output::numbers;
use crate::sim::engine::{BlockSink, Job, Recorder};
use crate::sim::game::{Cells, Kind, RunResult, View};
use crate::sim::stats::Dates;

const RUNS_HEADER: &str = "run,strategy,outcome,end,days,final,peak,drawdown,staked,corrected";

/// About the most trace that all workers together hold in memory.
const TRACE_BUDGET: usize = 12 << 20;

/// The end of a row of the trace that is not a run's last.
const NO_END: PackedCell = PackedCell::of_pair(*b",\n");

pub struct RowFiles {
    runs: OrderedWriter,
    trace: OrderedWriter,
    /// Only for a game that has `assets`.
    trades: Vec<OrderedWriter>,
    /// Only for rolling runs.
    dates: Option<Dates>,
    assets: Vec<String>,
    /// As cells.
    labels: Vec<String>,
    /// Of each column of the ledger.
    kinds: Vec<Kind>,
    currency: Currency,
    path: VectorPath,
    traced_runs: u64,
    /// The bytes of trace that one worker may hold.
    share: usize,
    /// An estimate for a run that every strategy plays to its day limit.
    bytes_per_run: usize,
}

impl RowFiles {
    /// Starts the files for the runs of `job`, of which those below `traced_runs` are traced.
    pub fn create(
        folder: &mut OutputFolder,
        job: &Job,
        traced_runs: u64,
        dates: Option<Dates>,
    ) -> Result<Self> {
        let schema = job.game.schema();
        let (mut runs, mut trace) = (folder.create(RUNS_CSV)?, folder.create(TRACE_CSV)?);
        let own = schema.figures.iter().map(|figure| format!(",{}", text_cell(&figure.name)));
        let own = own.chain(dates.iter().map(|_| ",start_date".into()));
        runs.write(format!("{RUNS_HEADER}{}\n", String::from_iter(own)).as_bytes())?;
        let ledger: String =
            schema.columns.iter().map(|column| text_cell(&column.name) + ",").collect();
        trace.write(format!("run,strategy,day,{ledger}end,outcome\n").as_bytes())?;
        let mut trades = Vec::new();
        for (name, header) in trade_rows::FILES.into_iter().filter(|_| !schema.assets.is_empty()) {
            let mut file = folder.create(name)?;
            file.write(header.as_bytes())?;
            trades.push(OrderedWriter::new(file, job.runs.start));
        }
        let row_bytes = 22 + 6 * schema.columns.len();
        let sizes = job.entrants.iter().map(|entrant| {
            (row_bytes + entrant.label.len()).saturating_mul(entrant.day_limit as usize + 1)
        });
        Ok(Self {
            runs: OrderedWriter::new(runs, job.runs.start),
            trace: OrderedWriter::new(trace, job.runs.start),
            trades,
            dates,
            assets: schema.tickers.clone(),
            labels: job.entrants.iter().map(|entrant| text_cell(&entrant.label)).collect(),
            kinds: schema.columns.iter().map(|column| column.kind).collect(),
            currency: schema.currency,
            path: job.path,
            traced_runs,
            share: (TRACE_BUDGET / rayon::current_num_threads()).min(TRACE_BUDGET / 4),
            bytes_per_run: sizes.fold(1, usize::saturating_add),
        })
    }
}

impl Recorder for RowFiles {
    fn traced_runs(&self) -> u64 {
        self.traced_runs
    }

    fn traced_block(&self) -> u64 {
        (self.share / self.bytes_per_run) as u64
    }

    fn sink(&self) -> Box<dyn BlockSink + '_> {
        Box::new(BlockRows {
            files: self,
            tile: TileRows::default(),
            loaded: None,
            day: Vec::new(),
            results_csv: CsvLines::new(self.currency),
            block: 0..0,
            results: Vec::new(),
            traces: Vec::new(),
        })
    }
}

struct BlockRows<'a> {
    files: &'a RowFiles,
    /// The cell `day` of the rows now being added.
    day: Vec<PackedCell>,
    results_csv: CsvLines,
    tile: TileRows,
    /// The day and the tile that `day` and `tile` hold. A run that ends makes it stale: others take its lane.
    loaded: Option<(u32, usize)>,
    /// Empty between blocks.
    block: Range<u64>,
    /// By run, then by entrant.
    results: Vec<Option<RunResult>>,
    /// One for each run of the block, if it is traced.
    traces: Vec<Trace>,
}

struct Trace {
    /// The cells `run` and `strategy` of the rows now being added.
    opening: Vec<PackedCell>,
    /// The last few rows. Each day adds to every run, so this much of each has to stay in the cache.
    recent: CsvLines,
    earlier: Vec<u8>,
    trades: [CsvLines; trade_rows::FILES.len()],
}

impl Trace {
    const RECENT_BYTES: usize = 1 << 10;

    fn new(currency: Currency) -> Self {
        let (recent, trades) =
            (CsvLines::new(currency), trade_rows::FILES.map(|_| CsvLines::new(currency)));
        Self { opening: Vec::new(), recent, earlier: Vec::new(), trades }
    }
}

impl BlockRows<'_> {
    fn is_traced(&self) -> bool {
        self.block.start < self.files.traced_runs
    }

    fn write_traces(&mut self) -> Result<()> {
        let Self { files, block, traces, .. } = self;
        traces.iter_mut().for_each(|trace| trace.earlier.extend_from_slice(trace.recent.take()));
        for (number, trades) in files.trades.iter().enumerate() {
            let pieces = Vec::from_iter(traces.iter_mut().map(|trace| trace.trades[number].take()));
            trades.pass(block.start, block.end, |file| file.write_pieces(&pieces))?;
        }
        let pieces = Vec::from_iter(traces.iter().map(|trace| &trace.earlier[..]));
        files.trace.pass(block.start, block.end, |file| file.write_pieces(&pieces))?;
        traces.iter_mut().for_each(|trace| trace.earlier.clear());
        Ok(())
    }

    fn write_results(&mut self) -> Result<()> {
        let Self { files, block, results, results_csv: line, .. } = self;
        for (run, results) in block.clone().zip(results.chunks(files.labels.len())) {
            for (label, result) in files.labels.iter().zip(results) {
                let Some(result) = result else { continue };
                line.number(run);
                [label, result.outcome.name(), result.end.name()]
                    .into_iter()
                    .for_each(|cell| line.raw(cell));
                line.number(result.days.into());
                [&result.final_worth, &result.peak, &result.drawdown, &result.staked]
                    .into_iter()
                    .for_each(|cell| line.money(cell));
                line.number(result.corrected.into());
                for value in result.figures.scaled() {
                    line.raw(&value.as_ref().map(numbers::own_value).unwrap_or_default());
                }
                files.dates.iter().for_each(|dates| line.text(&dates.of_day(run, 0)));
                line.end();
            }
        }
        files.runs.pass(block.start, block.end, |file| file.write(line.take()))
    }
}

impl BlockSink for BlockRows<'_> {
    fn begin(&mut self, runs: Range<u64>) {
        let width = runs.clone().count();
        self.block = runs;
        self.results.clear();
        self.results.resize(width * self.files.labels.len(), None);
        self.traces.resize_with(if self.is_traced() { width } else { 0 }, || {
            Trace::new(self.files.currency)
        });
    }

    fn day(
        &mut self,
        entrant: usize,
        run: u64,
        day: u32,
        view: &dyn View,
        lane: usize,
    ) -> Result<()> {
        let width = self.traces.len();
        let Trace { opening, recent, earlier, trades } =
            &mut self.traces[(run - self.block.start) as usize];
        if recent.len() > Trace::RECENT_BYTES {
            earlier.extend_from_slice(recent.take());
            if width == 1 && earlier.len() > self.files.share {
                self.files.trace.pass(run, run, |file| file.write(earlier))?;
                earlier.clear();
            }
        }
        if !self.files.trades.is_empty() {
            let label = &self.files.labels[entrant];
            trade_rows::add(trades, run, label, &self.files.assets, view, lane);
            for (file, lines) in self.files.trades.iter().zip(trades) {
                if width == 1 && lines.len() > self.files.share {
                    file.pass(run, run, |file| file.write(lines.take()))?;
                }
            }
        }
        if day == 0 {
            *opening = PackedCell::of_text(&format!("{run},{}", self.files.labels[entrant]), b",")
                .collect();
        }
        let (ledgers, (tile, lane_of_tile)) = (view.ledgers(), locate(lane));
        if self.loaded.replace((day, tile)) != Some((day, tile)) {
            self.day.clear();
            self.day.extend(PackedCell::of_text(itoa::Buffer::new().format(day), b","));
            if let Some(ledgers) = ledgers {
                self.tile.load(ledgers, &self.files.kinds, tile, width, self.files.path);
            }
        }
        let cells = ledgers.and_then(|_| self.tile.row(lane_of_tile));
        let count =
            opening.len() + self.day.len() + cells.as_ref().map_or(0, ExactSizeIterator::len);
        let is_whole = cells.is_some();
        recent.push_many(count + 1, |room| {
            room.extend(opening.iter().copied());
            room.extend(self.day.iter().copied());
            if let Some(cells) = cells {
                room.extend(cells);
                room.extend([NO_END]);
            }
        });
        if !is_whole {
            view.ledger(lane, recent);
            recent.push(NO_END);
        }
        Ok(())
    }

    fn end(&mut self, entrant: usize, run: u64, result: &RunResult) {
        let index = (run - self.block.start) as usize;
        self.loaded = None;
        self.results[index * self.files.labels.len() + entrant] = Some(result.clone());
        if let Some(Trace { recent, .. }) = self.traces.get_mut(index) {
            recent.erase(NO_END.len());
            recent.raw(result.end.name());
            recent.raw(result.outcome.name());
            recent.end();
        }
    }

    fn finish(&mut self) -> Result<()> {
        if self.is_traced() {
            self.write_traces()?;
        }
        self.write_results()?;
        self.block = 0..0;
        Ok(())
    }
}

impl Drop for BlockRows<'_> {
    fn drop(&mut self) {
        if !self.block.is_empty() {
            self.files.runs.give_up(self.block.start);
            self.files.trace.give_up(self.block.start);
            self.files.trades.iter().for_each(|file| file.give_up(self.block.start));
        }
    }
}
