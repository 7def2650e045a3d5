//! [`Figures`]: the [`Measure`] of each figure of one strategy.

use super::figure::Figure;
use super::figure_table::figure_table;
use super::measure::{Measure, Runs};
use super::own_measure::OwnMeasure;

macro_rules! figures_struct {
    ($runs:ident; $($variant:ident, $title:literal, $unit:ident, $best:ident,
        $name:ident: $type:ty = $measure:expr $(, tuned by $of_run:expr)?;)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Figures {
            $(pub $name: $type,)*
            /// The mean and the median of each of the game's own.
            pub own: Vec<(Figure, OwnMeasure)>,
            /// Their other percentiles. One run has none but its median, which spares a large sweep.
            pub(super) percentiles: Vec<(Figure, OwnMeasure)>,
        }

        impl Figures {
            pub(super) fn new($runs: &Runs) -> Option<Self> {
                let figures = Figure::own(&$runs.context.figures);
                let mut own = Vec::with_capacity(figures.len());
                for (index, pair) in figures.chunks(2).enumerate() {
                    own.extend(pair.iter().copied().zip(OwnMeasure::pair($runs, index)));
                }
                let mut percentiles = Vec::new();
                if $runs.tally.runs() > 1 {
                    let measures = (0..figures.len() / 2).flat_map(|index| $runs.own_percentiles(index));
                    let figures = Figure::own_percentiles(&$runs.context.figures);
                    percentiles.extend(figures.into_iter().zip(measures.map(OwnMeasure::from)));
                }
                Some(Self { $($name: $measure,)* own, percentiles })
            }

            /// That of the game's own which has this `name`, if these have it.
            pub(super) fn named(&self, name: &str) -> Option<Figure> {
                let all = self.own.iter().chain(&self.percentiles);
                all.map(|(figure, _)| *figure).find(|figure| figure.name() == name)
            }

            /// `None` if it cannot be computed.
            pub fn get(&self, figure: Figure) -> Option<&Measure> {
                match figure {
                    $(Figure::$variant => (&self.$name).into(),)*
                    _ => {
                        let mut all = self.own.iter().chain(&self.percentiles);
                        let median = || self.own.iter().rfind(|(own, _)| own.own_name() == figure.own_name());
                        all.find(|(own, _)| *own == figure).or_else(median)?.1.get()
                    }
                }
            }
        }
    };
}

figure_table!(figures_struct);
