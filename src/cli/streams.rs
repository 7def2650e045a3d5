//! Results go to standard output and everything else to standard error, in colour only on a terminal.

use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use anstream::ColorChoice;
use anstream::adapter::strip_str;
use anstyle::AnsiColor;
use signal_hook::{consts, flag};

use crate::base::error::{Error, Result};
use crate::base::text;

/// Prints text that may hold colours.
pub fn print(styled: &str) -> Result<()> {
    match anstream::stdout().current_choice() {
        // The stream would strip them too, but write each line apart.
        ColorChoice::Never => print_bytes(strip_str(styled).to_string().as_bytes()),
        _ => write_all(anstream::stdout().lock(), styled.as_bytes()),
    }
}

/// Prints exactly `bytes`.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    write_all(std::io::stdout().lock(), bytes)
}

fn write_all(mut stream: impl Write, bytes: &[u8]) -> Result<()> {
    stream
        .write_all(bytes)
        .and_then(|()| stream.flush())
        .map_err(|cause| Error::cannot_print(&cause))
}

/// A line on standard error. If that is closed, there is nobody left to tell.
pub fn remark(styled: &str) {
    let _ = writeln!(anstream::stderr().lock(), "{styled}");
}

/// A warning on standard error, wrapped to 80 columns.
pub fn warn(warning: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    let line = format!("warning: {}", text::printable(warning));
    let wrapped = textwrap::fill(
        &line,
        textwrap::Options::new(80).subsequent_indent("  ").break_words(false),
    );
    remark(&wrapped.replacen("warning:", &format!("{style}warning:{style:#}"), 1));
}

/// From now on Ctrl-C sets the flag, so that work can stop in good order. A second one exits.
pub fn catch_interrupts() -> &'static Arc<AtomicBool> {
    static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [consts::SIGINT, consts::SIGTERM].into_iter().chain(hang_up()) {
            // Without a handler the signal just kills, which no result has to fear.
            let _ = flag::register_conditional_shutdown(signal, 130, interrupted.clone());
            let _ = flag::register(signal, interrupted.clone());
        }
        interrupted
    });
    &INTERRUPTED
}

/// The signal of a hang-up, unless it is being ignored, as under `nohup`.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let is_ignored = match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (consts::SIGHUP - 1) & 1 == 1,
        // A child ignores what its parent does, so it survives its own hang-up.
        None => (std::process::Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).output())
            .is_ok_and(|child| child.status.success()),
    };
    (!is_ignored).then_some(consts::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}
