//! How far each strategy stays behind the solver's value.

use super::interval::{Estimate, exactly};
use super::{Figure, Row, Summary};
use crate::base::money::Fraction;
use crate::sim::game::{Objective, Optimum};

pub struct Shortfall<'a> {
    pub row: &'a Row,
    /// Positive if the strategy does worse. The solver's value has no luck in it, so the interval
    /// is the strategy's own. `None` if there is nothing to compare, such as days without a win.
    pub gap: Option<Estimate>,
}

impl Optimum {
    /// The figure of a strategy that answers to the objective.
    pub fn figure(&self) -> Figure {
        match self.objective {
            Objective::WinRate => Figure::WinRate,
            Objective::MeanFinal => Figure::MeanFinal,
            Objective::Days => Figure::MeanDaysToWin,
        }
    }

    /// The solver's value as an exact number.
    pub fn fraction(&self) -> Option<Fraction> {
        self.value.map(exactly)
    }

    fn gap(&self, row: &Row) -> Option<Estimate> {
        let (figure, best) = (self.figure(), self.fraction()?);
        let Estimate { value, interval } = figure.of(row)?;
        Some(if figure.higher_is_better() {
            Estimate {
                value: &best - value,
                interval: interval.map(|[a, b]| [&best - b, &best - a]),
            }
        } else {
            Estimate {
                value: value - &best,
                interval: interval.map(|ends| ends.map(|end| end - &best)),
            }
        })
    }
}

impl Summary {
    /// One for each row, if `optimal` took part.
    pub fn shortfalls(&self) -> Vec<Shortfall<'_>> {
        let Some(optimum) = &self.context.optimum else { return Vec::new() };
        self.rows.iter().map(|row| Shortfall { row, gap: optimum.gap(row) }).collect()
    }
}
