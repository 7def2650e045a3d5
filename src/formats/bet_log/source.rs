//! [`LogFile`]: the file of a log, with what is known of its columns.

use super::columns::LogColumns;
use super::headings::{LogHeading, LogRole};
use super::settings::Settings;
use crate::base::error::Error;
use crate::base::text;
use crate::formats::data::DataFile;

/// A file whose columns have their roles.
pub(super) struct LogFile<'a> {
    pub data: &'a DataFile<'a>,
    pub columns: &'a LogColumns,
    pub settings: &'a Settings<'a>,
}

impl LogFile<'_> {
    /// The heading of the column that has `role`.
    pub(super) fn heading(&self, role: LogRole) -> Option<&LogHeading> {
        Some(&self.columns.headings[self.columns.of(role)?])
    }

    /// Such as "column 5 (`Stake`)", for a role that has a column.
    pub(super) fn describe(&self, role: LogRole) -> String {
        self.columns.of(role).map(|column| self.data.describe(column)).unwrap_or_default()
    }

    /// The flag that leaves `column` unread.
    pub(super) fn flag_to_ignore(&self, column: usize) -> String {
        self.settings.flag_to_ignore(self.data, &[column])
    }

    pub(super) fn no_settled_bet(&self, open_bets: u64) -> Error {
        let (open, read) = (text::counted(open_bets, "open bet"), self.columns.describe(self.data));
        let error = self.data.file_error(format!("the log has no settled bet, and {open}"));
        error.help(format!("fill in how the bets ended; this was read: {read}"))
    }
}
