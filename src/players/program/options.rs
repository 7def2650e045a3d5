//! [`ProgramOptions`]: which programs may be started, and how they are treated.

use std::time::Duration;

use crate::formats::document::Folder;
use crate::sim::strategy::Spec;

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
    pub(super) fn allows(&self, spec: &Spec) -> bool {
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
