//! Programs in any language as strategies: one JSON object a line, each way.
//!
//! A [`Program`] is a [`CommandLine`] that the [`ProgramOptions`] allow. Each worker gets a `player` of
//! it, which starts a `process`, speaks the `protocol` over its `pipes`, and passes on its `stderr`.

mod command;
mod options;
mod pipes;
mod player;
mod process;
mod protocol;
mod stderr;

pub use command::{CommandLine, EXEC, as_command, interpreted, joined};
pub use options::ProgramOptions;
pub use player::Program;
#[cfg(any(test, fuzzing))]
pub use protocol::read_answer;
