//! Programs in any language as strategies: one JSON object a line, each way.

mod command;
mod options;
mod pipes;
mod player;
mod process;
mod protocol;
mod stderr;

pub use command::{CommandLine, as_command, interpreted, joined};
#[cfg(any(test, fuzzing))]
pub use protocol::read_answer;

pub use command::EXEC;
pub use options::ProgramOptions;
pub use player::Program;
