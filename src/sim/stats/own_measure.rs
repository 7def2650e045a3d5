//! [`OwnMeasure`]: the [`Measure`] of one of a game's own figures, made no sooner than need be.

use std::sync::OnceLock;

use super::measure::{Measure, Runs};
use crate::base::money::ratio;
use crate::sim::game::OwnValues;

/// A sweep of backtests has dozens for each point, and may never ask for one.
#[derive(Clone, Debug)]
pub struct OwnMeasure {
    /// The value of a lone run without luck, times [`OwnValues::SCALE`].
    scaled: Option<i64>,
    made: OnceLock<Box<Measure>>,
}

impl OwnMeasure {
    /// The mean and the median of the game's own figure number `index`.
    pub(super) fn pair(runs: &Runs, index: usize) -> [Self; 2] {
        let values = runs.tally.own.get(index).filter(|_| runs.tally.runs() == 1 && !runs.has_luck);
        match values.and_then(|values| values.sample.lowest()?.1.to_i64()) {
            None => runs.own(index).map(Self::from),
            scaled => [scaled; 2].map(|scaled| Self { scaled, made: OnceLock::new() }),
        }
    }

    /// `None` if no run has the figure.
    pub fn get(&self) -> Option<&Measure> {
        let exact = |scaled: i64| Measure::exact(ratio(scaled.into(), OwnValues::SCALE)).into();
        match self.scaled {
            Some(scaled) => Some(self.made.get_or_init(|| exact(scaled))),
            None => self.made.get().map(Box::as_ref),
        }
    }
}

impl From<Option<Measure>> for OwnMeasure {
    fn from(measure: Option<Measure>) -> Self {
        Self { scaled: None, made: measure.map(Box::new).map(OnceLock::from).unwrap_or_default() }
    }
}

impl PartialEq for OwnMeasure {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Eq for OwnMeasure {}
