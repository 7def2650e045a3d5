//! The figures of a strategy, as one table.
//!
//! A line of it gives a [`Figure`], to rank and tune by, the field of [`Figures`] that holds its
//! [`Measure`], and the summary's column of that name.

use std::cmp::Ordering;

use super::measure::{Measure, Runs};
use super::{Estimate, Row};
use crate::base::error::{Error, Result};
use crate::sim::game::{Best, Unit};

macro_rules! figures {
    ($runs:ident; $($variant:ident, $title:literal, $unit:ident, $best:ident,
        $name:ident: $type:ty = $measure:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Figure {
            $($variant,)*
        }

        impl Figure {
            /// In the order of their columns.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            fn definition(self) -> (&'static str, &'static str, Unit, Best) {
                match self {
                    $(Self::$variant => (stringify!($name), $title, Unit::$unit, Best::$best),)*
                }
            }
        }

        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Figures {
            $(pub $name: $type,)*
        }

        impl Figures {
            pub(super) fn new($runs: &Runs) -> Option<Self> {
                Some(Self { $($name: $measure,)* })
            }

            /// `None` if it cannot be computed.
            pub fn get(&self, figure: Figure) -> Option<&Measure> {
                match figure {
                    $(Figure::$variant => (&self.$name).into(),)*
                }
            }
        }
    };
}

figures! { runs;
    WinRate, "win rate", Rate, High, win_rate: Measure = runs.rate(runs.won);
    LossRate, "loss rate", Rate, Low, loss_rate: Measure = runs.rate(runs.lost);
    RuinRate, "ruin rate", Rate, Low, ruin_rate: Measure = runs.rate(runs.ruined);
    MeanFinal, "mean final worth", Money, High, mean_final: Measure = runs.mean_final()?;
    SdFinal, "standard deviation of final worth", Money, Low,
        sd_final: Option<Measure> = runs.tally.finals.moments.deviation().map(|sd| runs.money(sd));
    MinFinal, "lowest final worth", Money, High,
        min_final: Measure = runs.worth(runs.tally.finals.lowest()?);
    P05Final, "5th percentile of final worth", Money, High, p05_final: Measure = runs.quantile(5)?;
    P25Final, "25th percentile of final worth", Money, High, p25_final: Measure = runs.quantile(25)?;
    MedianFinal, "median final worth", Money, High, median_final: Measure = runs.quantile(50)?;
    P75Final, "75th percentile of final worth", Money, High, p75_final: Measure = runs.quantile(75)?;
    P95Final, "95th percentile of final worth", Money, High, p95_final: Measure = runs.quantile(95)?;
    MaxFinal, "highest final worth", Money, High,
        max_final: Measure = runs.worth(runs.tally.finals.highest()?);
    MeanDrawdown, "mean drawdown", Money, Low,
        mean_drawdown: Measure = runs.money(runs.mean(&runs.tally.drawdown));
    MeanStaked, "mean amount staked", Money, Low,
        mean_staked: Measure = runs.money(runs.mean(&runs.tally.staked));
    MeanDays, "mean days played", Days, High,
        mean_days: Measure = runs.bare(runs.mean(&runs.tally.days));
    MeanDaysToWin, "mean days to win", Days, Low,
        mean_days_to_win: Option<Measure> = runs.mean_days_to_win();
}

impl Figure {
    pub fn named(name: &str) -> Result<Self> {
        let wanted = name.trim().to_lowercase().replace('-', "_");
        let found = Self::ALL.iter().copied().find(|figure| figure.name() == wanted);
        found.ok_or_else(|| Error::unknown("figure", name, Self::ALL.iter().map(|f| f.name())))
    }

    /// The name of its column.
    pub fn name(self) -> &'static str {
        self.definition().0
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        self.definition().1
    }

    pub fn unit(self) -> Unit {
        self.definition().2
    }

    pub fn higher_is_better(self) -> bool {
        self.definition().3 == Best::High
    }

    /// The figure of `row` with its interval, if it can be computed.
    pub fn of(self, row: &Row) -> Option<Estimate> {
        let Measure { value, interval, .. } = row.get(self)?;
        Some(Estimate { value: value.clone(), interval: interval.clone() })
    }

    /// `Less` if `a` is the better, so that sorting ranks. A row without the figure comes last.
    pub fn best_first(self, a: &Row, b: &Row) -> Ordering {
        match (a.get(self), b.get(self)) {
            (Some(a), Some(b)) if self.higher_is_better() => b.value.cmp(&a.value),
            (Some(a), Some(b)) => a.value.cmp(&b.value),
            (a, b) => a.is_none().cmp(&b.is_none()),
        }
    }

    /// Like [`Self::best_first`], with other figures to break ties. Where there is a target, they
    /// favour reaching it.
    pub fn ranking(self, a: &Row, b: &Row, has_target: bool) -> Ordering {
        use Figure::{MeanDaysToWin, MeanFinal, MedianFinal, RuinRate, WinRate};
        let order: &[Self] = match has_target {
            true => &[self, WinRate, MeanDaysToWin, MedianFinal, MeanFinal, RuinRate],
            false => &[self, MedianFinal, MeanFinal, WinRate, RuinRate],
        };
        let mut orderings = order.iter().map(|figure| figure.best_first(a, b));
        orderings.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }
}
