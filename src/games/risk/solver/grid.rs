//! The amounts of cash that the solver tells apart. Any other counts as the next one below it.

use std::ops::Range;

use super::model::ChipGame;

/// Evenly spaced amounts: `unit` times each of `steps`.
#[derive(Clone)]
pub struct CashBand {
    pub unit: i64,
    pub steps: Range<usize>,
    /// The number of its first point in the whole grid.
    pub first: usize,
}

impl CashBand {
    pub fn points(&self) -> Range<usize> {
        self.first..self.first + self.steps.len()
    }

    pub fn cash(&self, step: usize) -> i64 {
        step as i64 * self.unit
    }
}

/// Bands of growing units from 0 up to the top, which is a last point by itself.
#[derive(Clone)]
pub struct CashGrid {
    pub bands: Vec<CashBand>,
    pub top: i64,
    /// The cash below which nothing is planned.
    pub bottom: i64,
    is_exact: bool,
}

/// 1, 5, 10, 50, ...: each divides the next, and round amounts stay on the grid.
pub fn round_numbers() -> impl Iterator<Item = usize> {
    (0..18)
        .flat_map(|power| [1, 5].map(|digit| 10usize.saturating_pow(power).saturating_mul(digit)))
}

impl CashGrid {
    /// A grid that changes to a larger unit at `fineness` times the last, a multiple of 10.
    pub fn new(model: &ChipGame, fineness: usize) -> Self {
        let (divisor, mut bands) = (model.divisor(), Vec::new());
        let (mut covered, mut first) = (0, 0);
        for unit in round_numbers().map(|factor| divisor * factor as i64) {
            let to_top = usize::try_from((model.top + unit - 1) / unit).unwrap_or(usize::MAX);
            let band =
                CashBand { unit, steps: (covered / unit) as usize..to_top.min(fineness), first };
            (covered, first) = (band.cash(band.steps.end), band.points().end);
            bands.push(band);
            if covered >= model.top {
                break;
            }
        }
        Self { is_exact: bands.len() == 1, bands, top: model.top, bottom: 0 }
    }

    /// Steps of `unit` from `depth` below the start up to the top. Less cash counts as none.
    pub fn even(model: &ChipGame, unit: i64, depth: i64) -> Self {
        let step = |cash: i64| usize::try_from(cash / unit).unwrap_or(usize::MAX);
        let steps = step((model.limits.start - depth).max(0))..step(model.top + unit - 1);
        let bottom = steps.start as i64 * unit;
        let below = (bottom > 0).then_some(CashBand { unit: bottom, steps: 0..1, first: 0 });
        let band = CashBand { unit, steps, first: below.iter().len() };
        let bands = below.into_iter().chain([band]).collect();
        Self { bands, top: model.top, bottom, is_exact: false }
    }

    /// Whether it has every amount that a run can have.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The number of points below the top, and so the number of the top.
    pub fn size(&self) -> usize {
        self.bands.last().map_or(0, |band| band.points().end)
    }

    /// The cash at each point below the top.
    pub fn amounts(&self) -> impl Iterator<Item = i64> {
        self.bands.iter().flat_map(|band| band.steps.clone().map(|step| band.cash(step)))
    }

    #[inline]
    pub fn band_of(&self, cash: i64) -> &CashBand {
        let below = self.bands.partition_point(|band| band.cash(band.steps.end) <= cash);
        &self.bands[below.min(self.bands.len() - 1)]
    }

    /// The number of the highest point that is not above `cash`.
    #[inline]
    pub fn point(&self, cash: i64) -> usize {
        if cash >= self.top {
            return self.size();
        }
        let band = self.band_of(cash);
        band.first + (cash / band.unit) as usize - band.steps.start
    }
}
