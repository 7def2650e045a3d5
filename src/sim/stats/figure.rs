//! [`Figure`]: something to rank and tune by. Those of every game come from the `figure_table`, and
//! each [`OwnFigure`] of a game adds its mean, its median and four percentiles.

use std::ops::Range;
use std::sync::Mutex;

use super::figure_table::figure_table;
use crate::base::error::{Error, Result};
use crate::base::sync::lock;
use crate::sim::game::{Best, End, Outcome, OwnFigure, RunResult, Unit};

/// What is told of a game's own figure: how its column begins, and how its title does.
const STATISTICS: [(&str, &str); 6] = [
    ("mean", "mean"),
    ("median", "median"),
    ("p05", "5th percentile of"),
    ("p25", "25th percentile of"),
    ("p75", "75th percentile of"),
    ("p95", "95th percentile of"),
];
pub(super) const OWN_PERCENTILES: [u64; 4] = [5, 25, 75, 95];

/// Each definition is made once and kept for good, so that a figure stays a plain value.
static KEPT: Mutex<Vec<(OwnFigure, [Figure; STATISTICS.len()])>> = Mutex::new(Vec::new());

#[derive(Debug, Eq)]
pub struct Definition {
    name: &'static str,
    /// That of the game's own figure, if it is a statistic of one.
    own_name: Option<&'static str>,
    title: &'static str,
    unit: Unit,
    best: Best,
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

macro_rules! figure_enum {
    ($runs:ident; $($variant:ident, $title:literal, $unit:ident, $best:ident,
        $name:ident: $type:ty = $measure:expr $(, tuned by $of_run:expr)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Figure {
            $($variant,)*
            /// A statistic of a game's own figure.
            Own(&'static Definition),
        }

        impl Figure {
            /// Those of every game, in the order of their columns.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            fn definition(self) -> &'static Definition {
                match self {
                    $(Self::$variant => &Definition {
                        name: stringify!($name),
                        own_name: None,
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
        Self::of_each(figures, 0..2)
    }

    /// The [`OWN_PERCENTILES`] of each of them.
    pub fn own_percentiles(figures: &[OwnFigure]) -> Vec<Self> {
        Self::of_each(figures, 2..STATISTICS.len())
    }

    /// Those of the one own figure that this is a statistic of.
    pub fn percentiles(self) -> Vec<Self> {
        let kept = lock(&KEPT);
        let found = kept.iter().find(|(_, statistics)| statistics.contains(&self));
        found.map_or(Vec::new(), |(_, statistics)| statistics[2..].to_vec())
    }

    /// So many of the [`STATISTICS`] of each of `figures`.
    fn of_each(figures: &[OwnFigure], statistics: Range<usize>) -> Vec<Self> {
        let (mut kept, mut all) =
            (lock(&KEPT), Vec::with_capacity(figures.len() * statistics.len()));
        let mut place = 0;
        for figure in figures {
            // A game's figures were defined in a row, so the search starts at the last.
            let mut places = (place..kept.len()).chain(0..place);
            place = places.find(|&place| kept[place].0 == *figure).unwrap_or_else(|| {
                kept.push((figure.clone(), STATISTICS.map(|words| Self::define(words, figure))));
                kept.len() - 1
            });
            all.extend(&kept[place].1[statistics.clone()]);
        }
        all
    }

    fn define(
        (prefix, title): (&str, &str),
        &OwnFigure { ref name, unit, best }: &OwnFigure,
    ) -> Self {
        let title = format!("{title} {}", name.replace('_', " ")).leak();
        let name = &*format!("{prefix}_{name}").leak();
        let own_name = Some(&name[prefix.len() + 1..]);
        Self::Own(Box::leak(Box::new(Definition { name, own_name, title, unit, best })))
    }

    /// The name of the game's own figure that it is a statistic of, if it is one.
    pub fn own_name(self) -> Option<&'static str> {
        self.definition().own_name
    }

    /// One of the figures of a game that has `own` ones.
    pub fn named(name: &str, own: &[OwnFigure]) -> Result<Self> {
        let plain = |name: &str| name.trim().to_lowercase().replace('-', "_");
        let all = [Self::common(own), Self::own(own), Self::own_percentiles(own)].concat();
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
        let common = Self::common(own).into_iter().filter(|figure| figure.objective().is_some());
        common.chain(Self::own(own)).collect()
    }

    /// Those of [`Self::ALL`] that such a game has. Only one that pays an income has a success rate.
    fn common(own: &[OwnFigure]) -> Vec<Self> {
        let has_income = own.iter().any(|figure| figure.name == OwnFigure::LOWEST_INCOME);
        Self::ALL.iter().copied().filter(|&it| it != Self::SuccessRate || has_income).collect()
    }

    /// Whether it is a statistic of a game's own figure.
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
        let Some(name) = self.own_name() else { return self.objective()?(run) };
        let place = own.iter().position(|figure| figure.name == name)?;
        Some(run.figures.scaled().nth(place)??.to_f64())
    }
}
