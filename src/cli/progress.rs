//! A progress bar, on a terminal and once the work has turned out to be long.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);
const STEPS: u64 = 1_000_000_000;

/// Does `work` while showing `progress`, which runs from 0 to 1.
pub fn with_bar<T>(verb: &str, progress: impl Fn() -> f64 + Send, work: impl FnOnce() -> T) -> T {
    with_stages(move || (verb, progress()), work)
}

/// Like [`with_bar`], for work that goes from one verb to another.
pub fn with_stages<'a, T>(
    stage: impl Fn() -> (&'a str, f64) + Send,
    work: impl FnOnce() -> T,
) -> T {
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
                let (verb, done) = stage();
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
