//! [`Portfolio`]: the game as a scenario sets it up.

use std::sync::Arc;

use super::meaning::FieldMeaning;
use super::record::JoinedAssets;
use super::terms::Terms;
use crate::formats::document::Node;
use crate::sim::game::{Rows, Schema};

#[derive(Clone)]
pub struct Portfolio {
    pub(super) record: Arc<JoinedAssets>,
    /// A row is the move from the bar of its number to the next.
    pub(super) rows: Rows,
    pub(super) terms: Terms,
    /// The key `splits` of the rules, which holds for every asset.
    pub(super) splits: Option<Node>,
    /// Whether an earlier release's folder gives the order. Those left most columns in place.
    pub(super) is_as_written: bool,
    /// The warning that stands for a gap in the flow, in an earlier release's folder.
    pub(super) gap: Option<String>,
    /// Whether the flow may be negative, so that no strategy may withdraw, and whether it is never positive.
    pub(super) flow_withdraws: bool,
    pub(super) flow_only_withdraws: bool,
    pub(super) schema: Schema,
    /// One for each of the game's own columns.
    pub(super) meanings: Arc<[FieldMeaning]>,
}
