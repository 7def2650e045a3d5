//! The charts of the points that a search tried.

use std::collections::{BTreeMap, BTreeSet};

use super::TuneReport;
use crate::output::document::Section;
use crate::output::points::{self, AxisValues};
use crate::study::experiment::Tuned;

const MOST_LINES: usize = 8;

impl TuneReport<'_> {
    /// A map where two keys were searched about evenly, a line along each key through the best
    /// point, and a table of all that was tried.
    pub(super) fn charts(&self) -> Vec<Section> {
        let Tuned { objective, best, marks, .. } = self.tuned;
        let own = marks.iter().filter(|mark| mark.strategy == best.strategy);
        let own = BTreeMap::from_iter(own.map(|mark| (&mark.point[..], mark.estimate)));
        // The points that differ from the best in those `keys` alone.
        let stretches = |keys: &[usize]| {
            let is_on_it = |point: &&&[usize]| {
                (0..point.len()).all(|key| keys.contains(&key) || point[key] == best.point[key])
            };
            let values = |key: usize| {
                BTreeSet::from_iter(own.keys().filter(is_on_it).map(|point| point[key]))
            };
            Vec::from_iter(
                keys.iter()
                    .map(|&key| AxisValues { key, values: values(key).into_iter().collect() }),
            )
        };
        let chart = |stretches: Vec<AxisValues>| {
            let series =
                [(best.strategy, format!("{}, in the search", self.grid.labels()[best.strategy]))];
            let mark = |_, point: &[usize]| *own.get(point)?;
            points::chart(self.grid, (*objective, None), &stretches, &best.point, series, mark)
        };
        let keys = Vec::from_iter(
            (0..best.point.len()).filter(|&key| self.grid.affects(key, best.strategy)),
        );
        let is_dense = |map: &Vec<AxisValues>| {
            let counts = map.iter().map(|stretch| stretch.values.len());
            counts.clone().all(|count| count > 1) && counts.product::<usize>() <= 2 * own.len()
        };
        let map = keys.get(..2).map(stretches).filter(is_dense);
        let lines = keys.chunks(1).take(MOST_LINES).map(stretches);
        map.into_iter()
            .chain(lines)
            .map(chart)
            .chain(points::every_point(self.grid, *objective, marks))
            .collect()
    }
}
