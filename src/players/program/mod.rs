//! Programs in any language as strategies: one JSON object a line, each way.

mod command;
mod pipes;
mod player;
mod process;
mod protocol;
mod stderr;

use std::sync::Arc;
use std::time::Duration;

pub use command::{CommandLine, as_command, interpreted, joined};
#[cfg(any(test, fuzzing))]
pub use protocol::read_answer;

use crate::base::error::{Error, Result};
use crate::formats::document::Folder;
use crate::sim::game::{FieldSet, Game};
use crate::sim::strategy::{Needs, Player, PlayerConfig, Spec, Strategy};
use player::ProgramPlayer;
use stderr::Relay;

/// The name in the spec of a program.
pub const EXEC: &str = "exec";

/// Which programs may be started, and how they are treated. By default none may.
#[derive(Clone)]
pub struct ProgramOptions {
    pub allows_all: bool,
    /// The specs that the user gave in person, which need no further consent.
    pub typed: Vec<Spec>,
    /// How long a program may take over one answer.
    pub timeout: Duration,
    /// Takes the lines of the programs' standard error, made safe for a terminal.
    pub listener: fn(&str),
}

impl Default for ProgramOptions {
    fn default() -> Self {
        let timeout = Duration::from_secs(10);
        Self { allows_all: false, typed: Vec::new(), timeout, listener: |_| {} }
    }
}

impl ProgramOptions {
    fn allows(&self, spec: &Spec) -> bool {
        let is_typed = |typed: &Spec| {
            typed.unlabelled() == spec.unlabelled()
                && match (&typed.folder, &spec.folder) {
                    (Folder::Disk(typed), Folder::Disk(own)) => typed == own,
                    folders => matches!(folders, (Folder::Current, Folder::Current)),
                }
        };
        self.allows_all || self.typed.iter().any(is_typed)
    }
}

/// A program as a strategy. Nothing is started until a worker asks for a player.
pub struct Program {
    command: CommandLine,
    game: Arc<dyn Game>,
    timeout: Duration,
    relay: Relay,
}

impl Program {
    pub fn new(spec: &Spec, game: &Arc<dyn Game>, terms: &ProgramOptions) -> Result<Self> {
        let command = CommandLine::of(spec)?;
        if !terms.allows(spec) {
            let (who, which) = if spec.may_fail {
                ("the tournament", "every entry")
            } else {
                ("the scenario", "this one")
            };
            let error = Error::input(format!("{who} would start `{}`", spec.arguments));
            return Err(error.at(&spec.place).help(format!(
                "a program can do all that you can; if you trust {which}, add --allow-exec"
            )));
        }
        let relay = Relay::new(&spec.label, terms.listener);
        Ok(Self { command, game: game.clone(), timeout: terms.timeout, relay })
    }
}

impl Strategy for Program {
    fn needs(&self) -> Needs {
        let reads = FieldSet::ALL;
        Needs {
            has_graph: false,
            reads,
            most_lanes: 1,
            has_luck: false,
            narrated: false,
            external: true,
        }
    }

    fn player(&self, config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(ProgramPlayer::start(self, config)?))
    }
}
