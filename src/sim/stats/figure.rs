//! The figures that strategies are ranked by and tuned for.

use std::cmp::Ordering;

use num_traits::Signed;

use super::{Estimate, Row};
use crate::base::error::{Error, Result};
use crate::base::money::{Fraction, whole};

/// The days of fewer wins than this may all be alike by chance.
const FEWEST_WINS: u64 = 20;

/// What a figure measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Rate,
    Money,
    Days,
}

macro_rules! figures {
    ($($variant:ident: $name:literal, $title:literal, $unit:ident, $better:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Figure {
            $($variant,)*
        }

        impl Figure {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name of its column.
            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// The name in a sentence.
            pub fn title(self) -> &'static str {
                [$($title,)*][self as usize]
            }

            pub fn unit(self) -> Unit {
                [$(Unit::$unit,)*][self as usize]
            }

            pub fn higher_is_better(self) -> bool {
                [$(Ordering::$better,)*][self as usize].is_gt()
            }
        }
    };
}

figures! {
    WinRate: "win_rate", "win rate", Rate, Greater;
    LossRate: "loss_rate", "loss rate", Rate, Less;
    RuinRate: "ruin_rate", "ruin rate", Rate, Less;
    MeanFinal: "mean_final", "mean final worth", Money, Greater;
    SdFinal: "sd_final", "standard deviation of final worth", Money, Less;
    MinFinal: "min_final", "lowest final worth", Money, Greater;
    P05Final: "p05_final", "5th percentile of final worth", Money, Greater;
    P25Final: "p25_final", "25th percentile of final worth", Money, Greater;
    MedianFinal: "median_final", "median final worth", Money, Greater;
    P75Final: "p75_final", "75th percentile of final worth", Money, Greater;
    P95Final: "p95_final", "95th percentile of final worth", Money, Greater;
    MaxFinal: "max_final", "highest final worth", Money, Greater;
    MeanDrawdown: "mean_drawdown", "mean drawdown", Money, Less;
    MeanStaked: "mean_staked", "mean amount staked", Money, Less;
    MeanDays: "mean_days", "mean days played", Days, Greater;
    MeanDaysToWin: "mean_days_to_win", "mean days to win", Days, Less;
}

impl Figure {
    pub fn named(name: &str) -> Result<Self> {
        let wanted = name.trim().to_lowercase().replace('-', "_");
        let found = Self::ALL.iter().copied().find(|figure| figure.name() == wanted);
        found.ok_or_else(|| Error::unknown("figure", name, Self::ALL.iter().map(|f| f.name())))
    }

    /// The figure of `row` with its interval, if it can be computed.
    pub fn of(self, row: &Row) -> Option<Estimate> {
        let (value, interval) = self.parts(row)?;
        Some(Estimate { value: value.clone(), interval: interval.cloned() })
    }

    /// `Less` if `a` is the better, so that sorting ranks. A row without the figure comes last.
    pub fn best_first(self, a: &Row, b: &Row) -> Ordering {
        match (self.parts(a), self.parts(b)) {
            (Some((a, _)), Some((b, _))) if self.higher_is_better() => b.cmp(a),
            (Some((a, _)), Some((b, _))) => a.cmp(b),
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

    /// False for a mean that a few runs decide.
    pub fn is_trusted(self, row: &Row) -> bool {
        match self {
            Self::MeanFinal => row.mean_reliable,
            Self::MeanDaysToWin => !row.has_luck || row.won >= FEWEST_WINS,
            _ => true,
        }
    }

    /// Whether all that `leader` may truly be is better than all that `rival` may.
    pub(super) fn lies_clear(self, leader: &Row, rival: &Row) -> bool {
        let range = |row: &Row| {
            let Estimate { value, interval } = self.of(row).filter(|_| self.is_trusted(row))?;
            if row.has_luck { interval } else { Some([value.clone(), value]) }
        };
        let (upper, lower) =
            if self.higher_is_better() { (leader, rival) } else { (rival, leader) };
        range(upper).zip(range(lower)).is_some_and(|([floor, _], [_, roof])| {
            // A median is known only to 0.1%, however narrow its interval.
            let blur = if self == Self::MedianFinal { roof.abs() / whole(1000) } else { whole(0) };
            floor > roof + blur
        })
    }

    fn parts(self, row: &Row) -> Option<(&Fraction, Option<&[Fraction; 2]>)> {
        let estimate = match self {
            Self::WinRate => &row.win_rate,
            Self::LossRate => &row.loss_rate,
            Self::RuinRate => &row.ruin_rate,
            Self::MeanFinal => &row.mean_final,
            Self::MedianFinal => &row.median_final,
            Self::MeanDaysToWin => row.mean_days_to_win.as_ref()?,
            Self::SdFinal => return Some((row.sd_final.as_ref()?, None)),
            Self::MinFinal => return Some((&row.worst.final_worth, None)),
            Self::P05Final => return Some((&row.p05_final, None)),
            Self::P25Final => return Some((&row.p25_final, None)),
            Self::P75Final => return Some((&row.p75_final, None)),
            Self::P95Final => return Some((&row.p95_final, None)),
            Self::MaxFinal => return Some((&row.best.final_worth, None)),
            Self::MeanDrawdown => return Some((&row.mean_drawdown, None)),
            Self::MeanStaked => return Some((&row.mean_staked, None)),
            Self::MeanDays => return Some((&row.mean_days, None)),
        };
        Some((&estimate.value, estimate.interval.as_ref()))
    }
}
