//! [`OwnBot`]: a strategy that is code in the program that calls the library.

use std::sync::Arc;

use crate::base::error::Result;
use crate::sim::game::Game;
use crate::sim::strategy::{Spec, Strategy};

type Make = dyn Fn(&Arc<dyn Game>, &Spec) -> Result<Arc<dyn Strategy>> + Send + Sync;

#[derive(Clone)]
pub struct OwnBot {
    pub label: String,
    /// What a sweep may vary.
    pub parameters: Vec<String>,
    pub make: Arc<Make>,
}

impl OwnBot {
    /// What a saved scenario calls the two kinds. No strategy has these names, so none is played in
    /// a bot's place.
    pub const OF_ONE_RUN: &str = "rust-bot";
    pub const OF_A_BATCH: &str = "batch-bot";

    /// Whether `spec` stands for a bot of either kind.
    pub fn is_named(spec: &Spec) -> bool {
        [Self::OF_ONE_RUN, Self::OF_A_BATCH].contains(&&*spec.name)
    }

    /// The one of `bots` that `spec` stands for.
    pub fn find<'a>(bots: &'a [Self], spec: &Spec) -> Option<&'a Self> {
        bots.iter().find(|bot| Self::is_named(spec) && bot.label == spec.label)
    }
}
