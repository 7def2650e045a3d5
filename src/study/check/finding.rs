//! What was found in a ledger.

use super::luck::LuckVerdict;
use crate::base::error::Error;

/// What was found in one file.
pub struct Checked {
    pub file: String,
    /// Those that were read, an impossible one included.
    pub rows: u64,
    pub runs: u64,
    pub finding: Finding,
    pub luck: Option<LuckVerdict>,
    /// Whether any amount had lost its last digits, and was compared only as far as it goes.
    pub met_rounding: bool,
}

pub enum Finding {
    Possible,
    Impossible(Impossible),
    Unreadable(Error),
}

/// The first row of a file that the rules do not allow.
pub struct Impossible {
    pub line: u64,
    /// As the file has it, if it does.
    pub run: String,
    pub day: u32,
    pub column: String,
    pub found: String,
    pub right: Option<String>,
    pub rule: String,
}
