//! [`Figure`]: something to rank and tune by. Those of every game come from the `figure_table`, and
//! each [`OwnFigure`] of a game adds two more, its mean and its median.

use std::sync::Mutex;

use super::figure_table::figure_table;
use crate::base::error::{Error, Result};
use crate::base::sync::lock;
use crate::sim::game::{Best, End, Outcome, OwnFigure, RunResult, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition {
    name: &'static str,
    title: &'static str,
    unit: Unit,
    best: Best,
}

macro_rules! figure_enum {
    ($runs:ident; $($variant:ident, $title:literal, $unit:ident, $best:ident,
        $name:ident: $type:ty = $measure:expr $(, tuned by $of_run:expr)?;)*) => {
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

            /// What one run gives for it, if it is one of every game's that can be tuned for.
            fn objective(self) -> Option<fn(&RunResult) -> Option<f64>> {
                match self {
                    $($(Self::$variant => Some($of_run),)?)*
                    _ => None,
                }
            }
        }
    };
}

figure_table!(figure_enum);

impl Figure {
    /// The mean and the median of each of a game's `figures`.
    pub fn own(figures: &[OwnFigure]) -> Vec<Self> {
        // Each definition is made once and kept for good, so that a figure stays a plain value.
        static KEPT: Mutex<Vec<(OwnFigure, [Figure; 2])>> = Mutex::new(Vec::new());
        let mut kept = lock(&KEPT);
        let pair = |figure: &OwnFigure| {
            let found = kept.iter().find(|(known, _)| known == figure).map(|&(_, pair)| pair);
            found.unwrap_or_else(|| {
                let pair = ["mean", "median"].map(|statistic| Self::define(statistic, figure));
                kept.push((figure.clone(), pair));
                pair
            })
        };
        Vec::from_iter(figures.iter().map(pair)).into_flattened()
    }

    fn define(statistic: &str, &OwnFigure { ref name, unit, best }: &OwnFigure) -> Self {
        let name = format!("{statistic}_{name}");
        let (title, name) = (name.replace('_', " ").leak(), name.leak());
        Self::Own(Box::leak(Box::new(Definition { name, title, unit, best })))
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

    /// Those that a search can make best, in a game that has `own` figures.
    pub fn objectives(own: &[OwnFigure]) -> Vec<Self> {
        let common = Self::ALL.iter().copied().filter(|figure| figure.objective().is_some());
        common.chain(Self::own(own)).collect()
    }

    /// Whether it is the mean or the median of a game's own figure.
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

    /// What one run of a game that has `own` figures gives for an objective, in any unit.
    pub fn of_run(self, run: &RunResult, own: &[OwnFigure]) -> Option<f64> {
        let Self::Own(Definition { name, .. }) = self else { return self.objective()?(run) };
        let (_, name) = name.split_once('_')?;
        let place = own.iter().position(|figure| figure.name == name)?;
        Some(run.figures.scaled().nth(place)??.to_f64())
    }
}
