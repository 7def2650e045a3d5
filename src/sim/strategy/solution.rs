//! A solver's answer: a way to play, its value, and its likeness in words, rows and a picture.

use crate::base::error::Result;
use crate::base::lanes::VectorPath;

/// The means for long work that comes before any run.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    pub path: VectorPath,
    /// Hears the share of the work that is done, and fails if the work is to stop.
    pub report: &'a (dyn Fn(f64) -> Result<()> + Sync),
}

pub struct PolicyTable {
    pub columns: Vec<String>,
    /// A user's names in them are as the user wrote them.
    pub rows: Vec<Vec<String>>,
    /// Whether rows were left out, evenly, to keep the table small.
    pub thinned: bool,
}

pub enum Picture {
    /// What is staked, by day and cash.
    Stakes {
        days: Vec<u32>,
        /// In the game's smallest unit, rising.
        cash: Vec<i64>,
        /// For each of `cash` in turn, on each of `days`: the choice, and the share of the cash.
        bets: Vec<Option<(usize, f64)>>,
    },
    /// What is done on which day.
    Timeline(Vec<(u32, String)>),
    Maps(Vec<PolicyMap>),
}

/// One order, by two of the values that a policy reads.
pub struct PolicyMap {
    pub title: String,
    pub x: MapAxis,
    pub y: MapAxis,
    /// Row by row from the lowest, each as a number and in words.
    pub cells: Vec<Option<(f64, String)>>,
}

pub struct MapAxis {
    pub name: String,
    /// Rising.
    pub values: Vec<String>,
}
