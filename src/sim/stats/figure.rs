//! The figures of a strategy, as one table.
//!
//! A line of it gives a [`Figure`], to rank and tune by, the field of [`Figures`] that holds its
//! [`Measure`], and the summary's column of that name. Each [`OwnFigure`] of a game adds two more
//! figures, its mean and its median.

use std::cmp::Ordering;
use std::sync::{Mutex, PoisonError};

use super::measure::{Measure, Runs};
use super::{Estimate, Row};
use crate::base::error::{Error, Result};
use crate::sim::game::{Best, End, Outcome, OwnFigure, RunResult, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition {
    name: &'static str,
    title: &'static str,
    unit: Unit,
    best: Best,
}

macro_rules! figures {
    ($runs:ident; $($variant:ident, $title:literal, $unit:ident, $best:ident,
        $name:ident: $type:ty = $measure:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Figure {
            $($variant,)*
            /// The mean or the median of a game's own figure.
            Own(&'static Definition),
        }

        impl Figure {
            /// Those of every game, in the order of their columns.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            fn definition(self) -> &'static Definition {
                match self {
                    $(Self::$variant => &Definition {
                        name: stringify!($name),
                        title: $title,
                        unit: Unit::$unit,
                        best: Best::$best,
                    },)*
                    Self::Own(definition) => definition,
                }
            }
        }

        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Figures {
            $(pub $name: $type,)*
            pub own: Vec<(Figure, Option<Measure>)>,
        }

        impl Figures {
            pub(super) fn new($runs: &Runs) -> Option<Self> {
                let own = Figure::own(&$runs.context.figures).into_iter();
                let own = own.zip((0..).flat_map(|index| $runs.own(index))).collect();
                Some(Self { $($name: $measure,)* own })
            }

            /// `None` if it cannot be computed.
            pub fn get(&self, figure: Figure) -> Option<&Measure> {
                match figure {
                    $(Figure::$variant => (&self.$name).into(),)*
                    _ => self.own.iter().find(|(own, _)| *own == figure)?.1.as_ref(),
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
        sd_final: Option<Measure> = runs.tally.finals.sample.moments.deviation().map(|sd| runs.money(sd));
    MinFinal, "lowest final worth", Money, High,
        min_final: Measure = runs.worth(runs.tally.finals.sample.lowest()?);
    P05Final, "5th percentile of final worth", Money, High, p05_final: Measure = runs.quantile(5)?;
    P25Final, "25th percentile of final worth", Money, High, p25_final: Measure = runs.quantile(25)?;
    MedianFinal, "median final worth", Money, High, median_final: Measure = runs.quantile(50)?;
    P75Final, "75th percentile of final worth", Money, High, p75_final: Measure = runs.quantile(75)?;
    P95Final, "95th percentile of final worth", Money, High, p95_final: Measure = runs.quantile(95)?;
    MaxFinal, "highest final worth", Money, High,
        max_final: Measure = runs.worth(runs.tally.finals.sample.highest()?);
    MeanDrawdown, "mean drawdown", Money, Low,
        mean_drawdown: Measure = runs.mean_drawdown();
    MeanStaked, "mean amount staked", Money, Low,
        mean_staked: Measure = runs.money(runs.mean(&runs.tally.staked));
    MeanDays, "mean days played", Days, High,
        mean_days: Measure = runs.bare(runs.mean(&runs.tally.days));
    MeanDaysToWin, "mean days to win", Days, Low,
        mean_days_to_win: Option<Measure> = runs.mean_days_to_win();
}

impl Figure {
    /// The mean and the median of each of a game's `figures`.
    pub fn own(figures: &[OwnFigure]) -> Vec<Self> {
        // Each definition is made once and kept for good, so that a figure stays a plain value.
        static KEPT: Mutex<Vec<&Definition>> = Mutex::new(Vec::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let pairs = figures.iter().flat_map(|figure| [("mean", figure), ("median", figure)]);
        let define = |(statistic, &OwnFigure { ref name, unit, best }): (&str, &OwnFigure)| {
            let name = format!("{statistic}_{name}");
            let found = kept.iter().find(|it| (it.name, it.unit, it.best) == (&*name, unit, best));
            Self::Own(found.copied().unwrap_or_else(|| {
                let (title, name) = (name.replace('_', " ").leak(), name.leak());
                let definition = &*Box::leak(Box::new(Definition { name, title, unit, best }));
                kept.push(definition);
                definition
            }))
        };
        pairs.map(define).collect()
    }

    /// One of the figures of a game that has `own` ones.
    pub fn named(name: &str, own: &[OwnFigure]) -> Result<Self> {
        let plain = |name: &str| name.trim().to_lowercase().replace('-', "_");
        let all = [Self::ALL, &Self::own(own)].concat();
        let found = all.iter().copied().find(|figure| plain(figure.name()) == plain(name));
        found.ok_or_else(|| {
            let error = Error::unknown("figure", name, all.iter().map(|figure| figure.name()));
            match own.iter().find(|own| plain(&own.name) == plain(name)) {
                Some(own) => error.help(format!("write `mean_{0}` or `median_{0}`", own.name)),
                None => error,
            }
        })
    }

    pub fn is_own(self) -> bool {
        matches!(self, Self::Own(_))
    }

    /// The name of its column.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        self.definition().title
    }

    /// The name in a sentence about `runs` runs. One run has no mean or median to speak of.
    pub fn title_for(self, runs: u64) -> &'static str {
        let title = self.title();
        let plain = ["mean ", "median "].iter().find_map(|word| title.strip_prefix(word));
        plain.filter(|_| runs == 1).unwrap_or(title)
    }

    pub fn unit(self) -> Unit {
        self.definition().unit
    }

    pub fn higher_is_better(self) -> bool {
        self.definition().best == Best::High
    }

    /// The figure of `row` with its interval, if it can be computed.
    pub fn of(self, row: &Row) -> Option<Estimate> {
        let Measure { value, interval, .. } = row.get(self)?;
        Some(Estimate { value: value.clone(), interval: interval.clone() })
    }

    /// What one run of a game that has `own` figures gives for an objective, in any unit.
    pub fn of_run(self, run: &RunResult, own: &[OwnFigure]) -> Option<f64> {
        let is_won = run.outcome == Outcome::Won;
        match self {
            Self::WinRate => Some(is_won.into()),
            Self::RuinRate => Some((run.end == End::Ruin).into()),
            Self::MeanDaysToWin => is_won.then_some(run.days.into()),
            Self::Own(Definition { name, .. }) => {
                let (_, name) = name.split_once('_')?;
                let at = own.iter().position(|figure| figure.name == name)?;
                Some(run.figures.scaled().nth(at)??.to_f64())
            }
            _ => Some(run.final_worth.to_f64()),
        }
    }

    /// `Less` if `a` is the better. A row without the figure comes last. Quantiles whose buckets
    /// overlap are equal, so this is no order to sort by: see [`super::Summary::ranked`].
    pub fn best_first(self, a: &Row, b: &Row) -> Ordering {
        match (a.get(self), b.get(self)) {
            (Some(a), Some(b)) if a.is_level_with(b) => Ordering::Equal,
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
