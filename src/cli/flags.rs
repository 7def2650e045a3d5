//! The flags that the simulating commands share.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use clap::Args;

use super::programs::ProgramFlags;
use super::{progress, streams};
use crate::base::error::{Error, Place, Result};
use crate::base::lanes::VectorPath;
use crate::base::money::parse_count;
use crate::base::sync::HAS_GLOBAL_POOL;
use crate::output::folder::Destination;
use crate::output::writer::Printout;
use crate::sim::engine::Monitor;
use crate::sim::kernel::prepare_compiler;
use crate::study::experiment::RunContext;
use crate::study::scenario::Draft;

const MOST_THREADS: u64 = 1024;

/// What to play.
#[derive(Args, Clone, Default)]
pub struct ScenarioFlags {
    /// A TOML file, a built-in scenario (see `wagerlab list`) or a folder of results
    pub scenario: PathBuf,

    /// A strategy, as [LABEL=]NAME[:KEY=VALUE,...], or a folder of them; repeat it for rivals. Replaces the scenario's
    #[arg(short, long = "strategy", value_name = "SPEC")]
    pub strategies: Vec<String>,

    /// A file of prices, spins or bets for the game to play, such as a CSV export, or a folder of price files
    #[arg(long, value_name = "FILE")]
    pub data: Option<String>,

    /// Which of the data's tickers or columns are assets
    #[arg(long, value_name = "all|AAA,BBB")]
    pub assets: Option<String>,

    /// The runs of each strategy, such as 1000000 or 1e6 [default: 10,000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub runs: Option<String>,

    /// The day limit, or with --exact `none` [default: the game's]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub days: Option<String>,

    /// The seed of all luck [default: 1, or random with a folder of strategies]
    #[arg(long, value_name = "N|random", allow_negative_numbers = true)]
    pub seed: Option<String>,

    /// Change a key of the scenario, as in rules.target=2000; the value `none` removes it
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,

    /// The runs that trace.csv tells day by day [default: 100]
    #[arg(long, value_name = "N|all", allow_negative_numbers = true)]
    pub trace: Option<String>,

    /// The figure to rank by, such as ruin_rate or mean_final
    #[arg(long, value_name = "FIGURE")]
    pub rank_by: Option<String>,

    #[command(flatten)]
    pub programs: ProgramFlags,
}

impl ScenarioFlags {
    /// The runs of a scenario file are a default, and only those of the command line a demand.
    pub fn sets_runs(&self) -> bool {
        self.runs.is_some() || self.sets("runs")
    }

    fn sets(&self, key: &str) -> bool {
        self.set.iter().any(|typed| typed.split('=').next().map(str::trim) == Some(key))
    }

    /// The scenario with the flags laid over it.
    pub fn draft(&self) -> Result<Draft> {
        let mut draft = Draft::open(&self.scenario)?;
        draft.programs = self.programs.terms()?;
        draft.trust(&self.strategies);
        if let Some(path) = &self.data {
            draft.use_data(path, &Place::named(format!("--data {path}")))?;
        }
        if let Some(typed) = &self.assets {
            draft.use_assets(typed, &Place::named(format!("--assets {typed}")))?;
        }
        for typed in &self.set {
            let place = Place::named(format!("--set {typed}"));
            let no_value = || {
                Error::input("there is no value")
                    .at(&place)
                    .help("write KEY=VALUE, as in rules.target=2000")
            };
            let (key, value) = typed.split_once('=').ok_or_else(no_value)?;
            draft.set(key, value, &place)?;
        }
        let keys = [
            ("runs", &self.runs),
            ("seed", &self.seed),
            ("trace", &self.trace),
            ("rank_by", &self.rank_by),
        ];
        for (key, typed) in keys {
            if let Some(typed) = typed {
                let place = Place::named(format!("--{} {typed}", key.replace('_', "-")));
                draft.set(key, typed, &place)?;
            }
        }
        if let Some(typed) = &self.days {
            draft.set_days(typed, &Place::named(format!("--days {typed}")))?;
        }
        if !self.strategies.is_empty() {
            draft.set_strategies(&self.strategies)?;
        }
        if self.seed.is_none() && !self.sets("seed") {
            draft.draw_seed_for_folders(!self.strategies.is_empty())?;
        }
        Ok(draft)
    }
}

#[derive(Args)]
pub struct ExactFlag {
    /// Work out every possible run, in place of playing a sample
    #[arg(long)]
    exact: bool,
}

impl ExactFlag {
    pub fn apply(&self, draft: &mut Draft) -> Result<()> {
        if self.exact { draft.set("exact", "true", &Place::named("--exact")) } else { Ok(()) }
    }
}

/// Where results go.
#[derive(Args)]
pub struct OutputFlags {
    /// Write the result files and a report to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Replace the results that the folder holds
    #[arg(long)]
    pub force: bool,

    /// Print JSON in place of the table
    #[arg(long)]
    pub json: bool,
}

impl OutputFlags {
    pub fn destination(&self) -> Destination {
        Destination { path: self.out.clone(), force: self.force, mirror: None }
    }

    /// Prints the JSON or the text, as asked, and then the warnings.
    pub fn tell(&self, mut printout: Printout) -> Result<()> {
        match self.json {
            true => printout.json.read(streams::print_bytes)?,
            false => streams::print(&printout.terminal)?,
        }
        printout.warnings.iter().for_each(|warning| streams::warn(warning));
        Ok(())
    }
}

/// How to use the machine. None of it shows in a result.
#[derive(Args)]
pub struct MachineFlags {
    /// The threads to play on [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<String>,
}

/// The vector path and the monitor, set up once, before anything is written.
pub struct LocalMachine {
    pub path: VectorPath,
    pub monitor: Monitor,
}

impl MachineFlags {
    /// Starts rayon's threads and catches Ctrl-C.
    pub fn start(&self) -> Result<LocalMachine> {
        self.start_threads()?;
        let path = VectorPath::chosen()?;
        Ok(LocalMachine { path, monitor: Monitor::stopped_by(streams::catch_interrupts()) })
    }

    /// Starts only the threads, for a command that has files to read before it can be interrupted.
    pub fn start_threads(&self) -> Result<()> {
        if HAS_GLOBAL_POOL.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let count = |typed: &String| {
            parse_count(typed, 1, MOST_THREADS)
                .map_err(|error| error.at(&Place::named(format!("--threads {typed}"))))
        };
        let threads = self.threads.as_ref().map(count).transpose()?;
        // This thread is one of them, or work would pass back and forth between heaps and caches.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0) as usize);
        let start = |thread: usize| {
            grow_heap();
            if thread == 1 {
                prepare_compiler();
            }
        };
        start(0);
        pool.use_current_thread().start_handler(start).build_global().map_err(|cause| {
            Error::failure(format!("cannot start the threads: {cause}"))
                .help("ask for fewer with --threads")
        })
    }
}

/// Has the allocator set aside room for this thread in one step. That of glibc would take a system
/// call for every few pages, which is a twentieth of a short sweep. Room that is not used costs nothing.
fn grow_heap() {
    const BYTES: usize = 4 << 20;
    // It maps so much apart the first time, and takes it from the heap once that has been given back.
    (0..2).for_each(|_| drop(std::hint::black_box(Vec::<u8>::with_capacity(BYTES))));
}

impl LocalMachine {
    /// Does `work` under a bar that follows the monitor.
    pub fn watch<T>(&self, work: impl FnOnce(RunContext) -> T) -> T {
        let context = RunContext { path: self.path, monitor: &self.monitor };
        progress::with_bar(&self.monitor, || work(context))
    }
}
