//! `runs.csv` and `trace.csv`. Each worker formats its own blocks, and writes them in its turn.

use std::ops::Range;

use super::folder::{OutputFolder, RUNS_CSV, TRACE_CSV, Unfinished};
use super::line::{Line, quoted};
use super::turnstile::Turnstile;
use crate::engine::{Job, Notebook, Recorder};
use crate::error::Result;
use crate::game::{Cells, RunResult, View};
use crate::money::Currency;

const RUNS_HEADER: &str = "run,strategy,outcome,end,days,final,peak,drawdown,staked,corrected\n";

/// About the most trace that all workers together hold in memory.
const TRACE_BUDGET: usize = 12 << 20;
/// Short runs are gathered into writes of this size.
const WRITE_BYTES: usize = 128 << 10;

/// The end of a row of the trace that is not a run's last.
const NO_END: &[u8] = b",\n";

pub struct RowFiles {
    runs: Turnstile<Unfinished>,
    trace: Turnstile<Unfinished>,
    /// As cells.
    labels: Vec<String>,
    currency: Currency,
    traced_runs: u64,
    /// The bytes of trace that one worker may hold.
    share: usize,
    /// An estimate for a run that every strategy plays to its day limit.
    bytes_per_run: usize,
}

impl RowFiles {
    /// Starts both files for the runs of `job`, of which those below `traced_runs` are traced.
    pub fn create(folder: &mut OutputFolder, job: &Job, traced_runs: u64) -> Result<Self> {
        let layout = job.rules.layout();
        let (mut runs, mut trace) = (folder.create(RUNS_CSV)?, folder.create(TRACE_CSV)?);
        runs.write(RUNS_HEADER.as_bytes())?;
        let own: String = layout.columns.iter().map(|column| quoted(column) + ",").collect();
        trace.write(
            format!("run,strategy,day,cash,worth,{own}corrected,end,outcome\n").as_bytes(),
        )?;
        let row_bytes = 40 + 6 * layout.columns.len();
        let sizes = job.entrants.iter().map(|entrant| {
            (row_bytes + entrant.label.len()).saturating_mul(entrant.day_limit as usize + 1)
        });
        Ok(Self {
            runs: Turnstile::new(runs, job.runs.start),
            trace: Turnstile::new(trace, job.runs.start),
            labels: job.entrants.iter().map(|entrant| quoted(&entrant.label)).collect(),
            currency: layout.currency,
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

    fn notebook(&self) -> Box<dyn Notebook + '_> {
        Box::new(Rows {
            files: self,
            block: 0..0,
            results: Vec::new(),
            traces: Vec::new(),
            bytes: Vec::new(),
        })
    }
}

struct Rows<'a> {
    files: &'a RowFiles,
    /// Empty between blocks.
    block: Range<u64>,
    /// By run, then by entrant.
    results: Vec<Option<RunResult>>,
    /// One for each run of the block, if it is traced.
    traces: Vec<Trace>,
    bytes: Vec<u8>,
}

#[derive(Default)]
struct Trace {
    /// The cells `run` and `strategy` of the rows now being added.
    opening: String,
    bytes: Vec<u8>,
}

impl Rows<'_> {
    fn is_traced(&self) -> bool {
        self.block.start < self.files.traced_runs
    }

    fn write_traces(&mut self) -> Result<()> {
        let Self { files, block, traces, bytes, .. } = self;
        files.trace.pass(block.start, block.end, |file| {
            for Trace { bytes: trace, .. } in traces {
                if bytes.len() + trace.len() > WRITE_BYTES {
                    file.write(bytes)?;
                    bytes.clear();
                }
                if trace.len() > WRITE_BYTES / 8 && bytes.is_empty() {
                    file.write(trace)?
                } else {
                    bytes.extend_from_slice(trace)
                }
                trace.clear();
            }
            file.write(bytes)
        })
    }

    fn write_results(&mut self) -> Result<()> {
        let Self { files, block, results, bytes, .. } = self;
        let mut line = Line::new(bytes, files.currency);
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
                line.end();
            }
        }
        files.runs.pass(block.start, block.end, |file| file.write(bytes))
    }
}

impl Notebook for Rows<'_> {
    fn begin(&mut self, runs: Range<u64>) {
        let width = runs.clone().count();
        self.block = runs;
        self.results.clear();
        self.results.resize(width * self.files.labels.len(), None);
        self.traces.resize_with(if self.is_traced() { width } else { 0 }, Trace::default);
    }

    fn day(
        &mut self,
        entrant: usize,
        run: u64,
        day: u32,
        view: &dyn View,
        lane: usize,
    ) -> Result<()> {
        let is_alone = self.traces.len() == 1;
        let Trace { opening, bytes } = &mut self.traces[(run - self.block.start) as usize];
        if is_alone && bytes.len() > self.files.share {
            self.files.trace.pass(run, run, |file| file.write(bytes))?;
            bytes.clear();
        }
        if day == 0 {
            *opening = format!("{run},{},", self.files.labels[entrant]);
        }
        bytes.extend_from_slice(opening.as_bytes());
        let mut line = Line::new(bytes, self.files.currency);
        line.number(day.into());
        view.ledger(lane, &mut line);
        line.flush();
        bytes.extend_from_slice(NO_END);
        Ok(())
    }

    fn end(&mut self, entrant: usize, run: u64, result: &RunResult) {
        let index = (run - self.block.start) as usize;
        self.results[index * self.files.labels.len() + entrant] = Some(result.clone());
        if let Some(Trace { bytes, .. }) = self.traces.get_mut(index) {
            bytes.truncate(bytes.len() - NO_END.len());
            let mut line = Line::new(bytes, self.files.currency);
            line.raw(result.end.name());
            line.raw(result.outcome.name());
            line.end();
        }
    }

    fn finish(&mut self) -> Result<()> {
        if self.is_traced() {
            self.bytes.clear();
            self.write_traces()?;
        }
        self.bytes.clear();
        self.write_results()?;
        self.block = 0..0;
        Ok(())
    }
}

impl Drop for Rows<'_> {
    fn drop(&mut self) {
        if !self.block.is_empty() {
            self.files.runs.give_up(self.block.start);
            self.files.trace.give_up(self.block.start);
        }
    }
}
