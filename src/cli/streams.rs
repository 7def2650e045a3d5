//! Results go to standard output and everything else to standard error, in colour only on a terminal.

use std::io::Write;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::AnsiColor;

use crate::base::error::{Error, Result};
use crate::base::text;

/// Prints text that may hold colours.
pub fn print(styled: &str) -> Result<()> {
    write_all(anstream::stdout().lock(), styled.as_bytes())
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
pub fn catch_interrupts() -> &'static AtomicBool {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        // Without a handler Ctrl-C just kills, which no result has to fear.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
    });
    &INTERRUPTED
}
