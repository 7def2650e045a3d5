//! Several strategies, named in a sentence.

use crate::sim::stats::{Row, listed};

pub(super) fn named(rows: &[&Row]) -> String {
    listed(&rows.iter().map(|row| &*row.label).collect::<Vec<_>>())
}

/// The strategies, with the first of `verbs` after one and the second after several.
pub(super) fn named_with(rows: &[&Row], verbs: [&str; 2]) -> String {
    format!("{} {}", named(rows), verbs[usize::from(rows.len() > 1)])
}
