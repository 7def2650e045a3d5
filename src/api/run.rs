//! How one run went.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::money::{Amount, to_f64};
use crate::sim::game::{Game, RunResult};

/// One strategy's run: a row of `runs.csv`.
#[derive(Clone)]
pub struct Run {
    pub(super) number: u64,
    pub(super) result: RunResult,
    pub(super) game: Arc<dyn Game>,
}

impl Run {
    /// From 0.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// `won`, `lost` or `tied`.
    pub fn outcome(&self) -> &'static str {
        self.result.outcome.name()
    }

    /// Why it ended, such as `ruin`, `target` or `days`.
    pub fn end(&self) -> &'static str {
        self.result.end.name()
    }

    /// A number by its column in `runs.csv`, such as `final` or `days`. Money is in dollars. A game's
    /// own figure is not rounded, and is NaN if the run has none.
    pub fn figure(&self, column: &str) -> Result<f64> {
        let (result, schema) = (&self.result, self.game.schema());
        let dollars = |amount: &Amount| to_f64(&schema.currency.dollars(amount));
        let common: [(&str, &dyn Fn() -> f64); 6] = [
            ("days", &|| result.days.into()),
            ("final", &|| dollars(&result.final_worth)),
            ("peak", &|| dollars(&result.peak)),
            ("drawdown", &|| dollars(&result.drawdown)),
            ("staked", &|| dollars(&result.staked)),
            ("corrected", &|| result.corrected.into()),
        ];
        let own = schema.figures.iter().map(|figure| &*figure.name);
        if let Some((_, value)) = common.iter().find(|(name, _)| *name == column) {
            return Ok(value());
        }
        let known = common.iter().map(|(name, _)| *name).chain(own.clone());
        let place = own.clone().position(|name| name == column);
        Ok(result.figures.get(place.ok_or_else(|| Error::unknown("figure", column, known))?))
    }
}

impl std::fmt::Debug for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "run {}: {} by {} after {} days",
            self.number,
            self.outcome(),
            self.end(),
            self.result.days
        )
    }
}
