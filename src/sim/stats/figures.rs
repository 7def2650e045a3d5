//! [`Figures`]: the [`Measure`] of each figure of one strategy.

use super::figure::Figure;
use super::figure_table::figure_table;
use super::measure::{Measure, Runs};

macro_rules! figures_struct {
    ($runs:ident; $($variant:ident, $title:literal, $unit:ident, $best:ident,
        $name:ident: $type:ty = $measure:expr $(, tuned by $of_run:expr)?;)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Figures {
            $(pub $name: $type,)*
            pub own: Vec<(Figure, Option<Measure>)>,
        }

        impl Figures {
            pub(super) fn new($runs: &Runs) -> Option<Self> {
                let figures = Figure::own(&$runs.context.figures);
                let mut own = Vec::with_capacity(figures.len());
                for (index, pair) in figures.chunks(2).enumerate() {
                    own.extend(pair.iter().copied().zip($runs.own(index)));
                }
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

figure_table!(figures_struct);
