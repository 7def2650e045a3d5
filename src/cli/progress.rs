//! A progress bar, on a terminal and once the work has turned out to be long.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::sim::engine::Monitor;

const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);
const STEPS: u64 = 1_000_000_000;

/// Does `work` while showing the progress of `monitor`.
pub fn with_bar<T>(monitor: &Monitor, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_working, done) = channel::<()>();
        scope.spawn(move || {
            let goes_on_after = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !goes_on_after(PATIENCE) {
                return;
            }
            let style = ProgressStyle::with_template("{msg} {bar:40} {percent:>3}%  {eta} left");
            let bar = ProgressBar::new(STEPS)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while bar.message().is_empty() || goes_on_after(TICK) {
                let (verb, done) = monitor.stage();
                bar.set_position((done * STEPS as f64) as u64);
                if bar.message() != verb {
                    bar.set_message(verb.to_owned());
                    bar.reset_eta();
                }
            }
            bar.finish_and_clear();
        });
        work()
    })
}
