//! Claims that one strategy is better than another.

use super::Claims;
use crate::base::money::{Fraction, whole};
use crate::sim::stats::Figure;

/// A command tells strategies apart by the win rate, by the mean, and by the figure that it ranks by.
const FIGURES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    Undecided,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["better", "worse", "undecided"][self as usize]
    }

    /// Whether all that `own` may truly be is better than all that `rival` may, or worse. Each side
    /// runs from low to high.
    pub fn of<T: PartialOrd>(figure: Figure, own: Option<[T; 2]>, rival: Option<[T; 2]>) -> Self {
        let Some((own, rival)) = own.zip(rival) else { return Self::Undecided };
        match (own[0] > rival[1], own[1] < rival[0]) {
            (false, false) => Self::Undecided,
            (is_higher, _) if is_higher == figure.higher_is_better() => Self::Better,
            _ => Self::Worse,
        }
    }

    /// The same, told from the rival's side.
    pub(super) fn reversed(self) -> Self {
        [Self::Worse, Self::Better, Self::Undecided][self as usize]
    }
}

impl Claims {
    /// The verdict on a paired difference in `figure`, where these claims are one for each rival of
    /// the baseline. `bounds` gives all that the difference may be, but for a given chance of error.
    pub(in crate::sim::stats) fn on_difference(
        self,
        figure: Figure,
        bounds: impl Fn(f64) -> Option<[Fraction; 2]>,
    ) -> Verdict {
        let alpha = Self::among(self.count * FIGURES).alpha();
        Verdict::of(figure, bounds(alpha), Some([0, 0].map(whole)))
    }
}
