//! Histories that are in use, so that the many games of a sweep parse their price file once.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use super::History;
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::formats::document::Node;

/// All that a history depends on.
#[derive(PartialEq)]
struct HistoryKey {
    path: PathBuf,
    /// The length and the time of the last change, of a file on disk.
    stamp: Option<(u64, Option<SystemTime>)>,
    /// The folder of the scenario, and each key.
    options: String,
}

static IN_USE: Mutex<Vec<(HistoryKey, Weak<History>)>> = Mutex::new(Vec::new());

impl History {
    /// Like [`Self::read`], unless the same history is in use already.
    pub fn shared(market: &Node) -> Result<Arc<Self>> {
        let Some(key) = HistoryKey::of(market) else { return Self::read(market).map(Arc::new) };
        let held = lock(&IN_USE)
            .iter()
            .filter(|(held, _)| *held == key)
            .find_map(|(_, weak)| weak.upgrade());
        if let Some(history) = held {
            return Ok(history);
        }
        let history = Arc::new(Self::read(market)?);
        let mut in_use = lock(&IN_USE);
        in_use.retain(|(_, history)| history.strong_count() > 0);
        in_use.push((key, Arc::downgrade(&history)));
        Ok(history)
    }
}

impl HistoryKey {
    fn of(market: &Node) -> Option<Self> {
        let file = market.get("file")?;
        let path = file.folder.join(file.text().ok()?);
        let stamp = path.metadata().ok().map(|found| (found.len(), found.modified().ok()));
        let keys = History::KEYS.iter().map(|key| market.get(key).map(Node::to_json));
        Some(Self { path, stamp, options: format!("{:?}{:?}", file.folder, Vec::from_iter(keys)) })
    }
}
