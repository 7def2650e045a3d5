//! [`Execution`]: on which threads the library works, who watches, and where the files go.

use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::kept::KeptFolder;
use crate::base::error::{Error, Result};
use crate::base::lanes::VectorPath;
use crate::output::folder::Destination;
use crate::sim::engine::{Monitor, Watcher};
use crate::study::experiment::RunContext;

const TICK: Duration = Duration::from_millis(100);
const MOST_THREADS: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct Execution {
    pub threads: usize,
    pub watcher: Option<Watcher>,
    pub destination: Destination,
    /// Whether files that cannot be made again are kept in a temporary folder.
    pub keeps: bool,
}

impl Execution {
    /// Does `work` on a pool of its own. A pool of one thread is the calling thread, so that a bot
    /// can be debugged and interrupted there.
    pub fn perform<T: Send>(&self, work: impl FnOnce(RunContext) -> Result<T> + Send) -> Result<T> {
        let monitor = &self.watcher.clone().map(Monitor::watched_by).unwrap_or_default();
        let context = RunContext { path: VectorPath::chosen()?, monitor };
        let work = move || work(context);
        let builder = ThreadPoolBuilder::new().num_threads(self.threads.min(MOST_THREADS));
        let done = if self.threads == 1 && rayon::current_thread_index().is_none() {
            let mut worker = None;
            let take = |own| {
                worker = Some(own);
                Ok(())
            };
            let pool = builder.spawn_handler(take).build();
            let pool = pool.map_err(cannot_start)?;
            let remind = || {
                if self.watcher.is_some() {
                    monitor.remind();
                }
            };
            std::thread::scope(|scope| {
                let supervisor = std::thread::Builder::new()
                    .spawn_scoped(scope, move || supervise(&pool, work, remind))
                    .map_err(cannot_start)?;
                worker.into_iter().for_each(rayon::ThreadBuilder::run);
                supervisor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        } else {
            supervise(&builder.build().map_err(cannot_start)?, work, || drop(monitor.ask_watcher()))
        };
        monitor.refusal().map_or(done, Err)
    }

    /// Where a job's files go. If it `is_kept`, they also go to the folder that is given.
    pub fn destination(&self, is_kept: bool) -> Result<(Destination, Option<KeptFolder>)> {
        let kept = (self.keeps && is_kept).then(KeptFolder::new).transpose()?;
        let mirror = kept.as_ref().map(|folder| folder.path().to_owned());
        Ok((Destination { mirror, ..self.destination.clone() }, kept))
    }
}

pub(super) fn destination(folder: &Path, force: bool) -> Destination {
    Destination { path: Some(folder.to_owned()), force, mirror: None }
}

pub(super) fn not_kept() -> Error {
    Error::input("the files of this result were not kept").help("call `keep(true)` beforehand")
}

/// Has `pool` do `work`, and calls `tick` now and then until that is done.
fn supervise<T: Send>(
    pool: &ThreadPool,
    work: impl FnOnce() -> Result<T> + Send,
    tick: impl Fn(),
) -> Result<T> {
    let (sender, receiver) = channel();
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(work())));
        loop {
            match receiver.recv_timeout(TICK) {
                Ok(done) => return done,
                Err(RecvTimeoutError::Timeout) => tick(),
                // The work has panicked, which the scope passes on.
                Err(RecvTimeoutError::Disconnected) => return Err(Error::interrupted()),
            }
        }
    })
}

fn cannot_start(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("cannot start the threads: {cause}")).help("ask for fewer")
}
