//! The figures that a game adds to those of every run.
//!
//! Its [`Schema`](super::Schema) lists each as an [`OwnFigure`], and each
//! [`RunResult`](super::RunResult) carries their [`OwnValues`] in the same order. The columns, the
//! means and medians, ranking and tuning all follow from these two.

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::money::{Amount, parse_number, whole};

/// What a figure measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// A share, where 1 is 100%.
    #[serde(rename = "share")]
    Rate,
    /// Dollars.
    Money,
    Days,
    Count,
    Number,
}

/// Which end of a figure is the good one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Best {
    High,
    Low,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnFigure {
    pub name: String,
    pub unit: Unit,
    pub best: Best,
}

impl OwnFigure {
    /// Those of `portfolio` that the answer about a plan is made of.
    pub const INCOME: &str = "income";
    pub const LOWEST_INCOME: &str = "lowest_income";
    pub const REAL_FINAL: &str = "real_final";

    /// These would repeat a column of `runs.csv` or of the summary, or mark a file as a trace.
    const TAKEN: &str = "run strategy outcome end days final peak drawdown staked corrected \
        final_low final_high reliable days_to_win day worth";

    pub fn new(name: &str, unit: Unit, best: Best) -> Result<Self> {
        if Self::TAKEN.split(' ').any(|taken| taken.eq_ignore_ascii_case(name)) {
            return Err(Error::input(format!("the results already have a column for `{name}`"))
                .help(format!("give the figure another name, such as `last_{name}`")));
        }
        Ok(Self { name: name.to_owned(), unit, best })
    }
}

/// One run's value for each [`OwnFigure`], with money in dollars. NaN or an infinity means that the
/// run has none. Collect them from an iterator; the empty default allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct OwnValues(Box<[f64]>);

impl OwnValues {
    /// The decimals that count. Files and tallies round alike, so `analyze` gives the same figures.
    pub const PLACES: usize = 6;
    pub const SCALE: i64 = 10i64.pow(Self::PLACES as u32);

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, figure: usize) -> f64 {
        self.0[figure]
    }

    /// Each value times [`Self::SCALE`], rounded.
    pub fn scaled(&self) -> impl ExactSizeIterator<Item = Option<Amount>> {
        self.0.iter().map(|&value| match value.abs() < 1e9 {
            true => Some(Amount::new((value * Self::SCALE as f64).round() as i64)),
            // Past 15 digits the product would show binary noise, so go by the shortest decimal.
            false => {
                let exact = parse_number(&value.is_finite().then(|| format!("{value:e}"))?).ok()?;
                Some((exact * whole(Self::SCALE)).round().to_integer().into())
            }
        })
    }
}

impl FromIterator<f64> for OwnValues {
    fn from_iter<T: IntoIterator<Item = f64>>(values: T) -> Self {
        Self(values.into_iter().collect())
    }
}

impl PartialEq for OwnValues {
    fn eq(&self, other: &Self) -> bool {
        self.scaled().eq(other.scaled())
    }
}

impl Eq for OwnValues {}
