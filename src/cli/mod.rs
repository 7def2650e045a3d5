//! The command line: it parses the arguments, calls the rest, and prints what comes back.
//!
//! Each [`Command`] is a file with its flags and an `execute`. `flags` has those that they share, and
//! `streams` does the printing.

mod analyze;
mod check;
mod conclusion;
mod flags;
mod grade;
mod gradebook;
mod list;
mod merge;
mod person;
mod precision;
mod programs;
mod progress;
mod replay;
mod replay_command;
mod run;
mod show;
mod solve;
mod streams;
mod sweep;
mod tune;
mod vary;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::error::{ErrorKind, Result};

/// Does a betting, trading or investing system work? Play it through millions of seeded games,
/// beside its rivals on the same luck.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "Examples:
  wagerlab run roulette
  wagerlab run risk -s martingale:base=10 -s flat --out results
  wagerlab list"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Replay(replay::Replay),
    Merge(merge::Merge),
    Solve(solve::Solve),
    Analyze(analyze::Analyze),
    Check(check::Check),
    Sweep(sweep::Sweep),
    Tune(tune::Tune),
    List(list::List),
    Show(show::Show),
    Grade(grade::Grade),
    /// Print a script that completes commands and flags in your shell
    #[command(after_help = "Example:\n  wagerlab completions bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn execute(self) -> Result<()> {
        match self {
            Self::Run(command) => command.execute(),
            Self::Replay(command) => command.execute(),
            Self::Merge(command) => command.execute(),
            Self::Solve(command) => command.execute(),
            Self::Analyze(command) => command.execute(),
            Self::Check(command) => command.execute(),
            Self::Sweep(command) => command.execute(),
            Self::Tune(command) => command.execute(),
            Self::List(command) => command.execute(),
            Self::Show(command) => command.execute(),
            Self::Grade(command) => command.execute(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "wagerlab", &mut script);
                streams::print_bytes(&script)
            }
        }
    }
}

/// The whole of the `wagerlab` binary. It is no part of the library's documented interface.
#[doc(hidden)]
pub fn command_line() -> ExitCode {
    command_status(std::env::args_os()).into()
}

/// The same for other `arguments`, of which the first is the command's name.
#[doc(hidden)]
pub fn command_status(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Err(error) = Cli::parse_from(arguments).command.execute() else { return 0 };
    if !matches!(error.kind(), ErrorKind::ClosedPipe | ErrorKind::WalkedOut) {
        streams::remark(&error.styled());
    }
    match error.kind() {
        ErrorKind::ClosedPipe => 0,
        ErrorKind::Failure | ErrorKind::Forfeit => 1,
        ErrorKind::Input => 2,
        ErrorKind::Interrupted | ErrorKind::WalkedOut => 130,
    }
}
