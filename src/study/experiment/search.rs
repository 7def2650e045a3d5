//! Which points of a grid to try: a coarse grid first, then ever closer around the best.

use std::collections::BTreeSet;

use super::values::{count_points, point_at};
use crate::base::error::Result;

/// The values of a searched key in the first grid, for one such key, two, three, and more.
const COARSE: [usize; 4] = [21, 9, 5, 3];
/// With more searched keys than this, they are moved one at a time.
const MOST_MOVED_TOGETHER: usize = 3;
/// Bounds the walk along a ridge.
const MOST_MOVES_A_STRIDE: usize = 8;
const MOST_ROUNDS: usize = 3;

type Point = Vec<usize>;

/// The values that one key has.
#[derive(Clone, Copy)]
pub struct KeyValues {
    pub count: usize,
    /// Whether they are searched, and not all tried.
    pub is_searched: bool,
}

pub struct PointSearch {
    /// The values of each key.
    counts: Vec<usize>,
    /// The keys whose values are searched. Those of the others are all tried.
    searched: Vec<usize>,
    /// The values of each key in the first grid.
    coarse: Vec<Vec<usize>>,
}

impl PointSearch {
    /// Refuses `keys` whose first grid has too many points.
    pub fn new(keys: &[KeyValues]) -> Result<Self> {
        let searched: Vec<usize> = (0..keys.len()).filter(|&key| keys[key].is_searched).collect();
        let most = COARSE[searched.len().clamp(1, COARSE.len()) - 1];
        let shown = |&KeyValues { count, is_searched }: &KeyValues| {
            if is_searched { count.min(most) } else { count }
        };
        count_points(keys.iter().map(shown))?;
        let coarse = keys.iter().map(|key| spaced(key.count, shown(key))).collect();
        Ok(Self { counts: keys.iter().map(|key| key.count).collect(), searched, coarse })
    }

    /// The coarse grid that every search starts with.
    pub fn first_points(&self) -> Vec<Point> {
        product(&self.coarse)
    }

    /// Hands each point to `try_points` at most once, which answers with the best so far.
    pub fn run(&self, mut try_points: impl FnMut(&[Point]) -> Result<Point>) -> Result<()> {
        let best = try_points(&self.first_points())?;
        self.go_on(best, try_points)
    }

    /// What [`Self::run`] does once the first points have been tried, of which `best` is the best.
    pub fn go_on(
        &self,
        mut best: Point,
        mut try_points: impl FnMut(&[Point]) -> Result<Point>,
    ) -> Result<()> {
        let is_first = |point: &Point| {
            point.iter().zip(&self.coarse).all(|(at, all)| all.binary_search(at).is_ok())
        };
        let mut tried = BTreeSet::new();
        let mut visit = |mut points: Vec<Point>| {
            points.retain(|point| !is_first(point) && tried.insert(point.clone()));
            try_points(&points)
        };
        for _ in 0..MOST_ROUNDS {
            best = self.close_in(best, &mut visit)?;
            // A look along each whole range can leave a local peak, and gives the report its lines.
            let before = best.clone();
            for &key in &self.searched {
                best = visit(along(&best, key, spaced(self.counts[key], COARSE[0])))?;
            }
            if best == before {
                break;
            }
        }
        Ok(())
    }

    fn close_in(
        &self,
        mut best: Point,
        visit: &mut impl FnMut(Vec<Point>) -> Result<Point>,
    ) -> Result<Point> {
        let gap = |key: usize| self.counts[key].div_ceil(self.coarse[key].len());
        let mut strides: Vec<usize> = (0..self.counts.len()).map(gap).collect();
        loop {
            strides.iter_mut().for_each(|stride| *stride = stride.div_ceil(2));
            for _ in 0..MOST_MOVES_A_STRIDE {
                let next = visit(self.neighbours(&best, &strides))?;
                if std::mem::replace(&mut best, next) == best {
                    break;
                }
            }
            if strides.iter().all(|&stride| stride == 1) {
                return Ok(best);
            }
        }
    }

    fn neighbours(&self, centre: &Point, strides: &[usize]) -> Vec<Point> {
        let near = |key: usize| {
            let (at, stride) = (centre[key], strides[key]);
            vec![at.saturating_sub(stride), at, (at + stride).min(self.counts[key] - 1)]
        };
        if self.searched.len() > MOST_MOVED_TOGETHER {
            return self.searched.iter().flat_map(|&key| along(centre, key, near(key))).collect();
        }
        let values = |key| if self.searched.contains(&key) { near(key) } else { vec![centre[key]] };
        product(&(0..centre.len()).map(values).collect::<Vec<_>>())
    }
}

/// Up to `most` numbers below `count`, evenly spaced from end to end.
pub fn spaced(count: usize, most: usize) -> Vec<usize> {
    let shown = count.min(most);
    (0..shown).map(|at| at * (count - 1) / (shown - 1).max(1)).collect()
}

/// `centre` with each of `values` for `key`.
fn along(centre: &Point, key: usize, values: Vec<usize>) -> Vec<Point> {
    values
        .into_iter()
        .map(|value| [&centre[..key], &[value], &centre[key + 1..]].concat())
        .collect()
}

fn product(values: &[Vec<usize>]) -> Vec<Point> {
    let counts: Vec<usize> = values.iter().map(Vec::len).collect();
    let point =
        |index| point_at(&counts, index).iter().zip(values).map(|(&at, all)| all[at]).collect();
    (0..counts.iter().product()).map(point).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn the_bottom_of_a_bowl_is_found_exactly_in_few_tries(
            keys in prop::collection::vec((1..2000usize, 0..2000usize, 1..9usize), 1..6),
        ) {
            let bottom: Point = keys.iter().map(|(count, at, _)| at % count).collect();
            let height = |point: &Point| -> usize {
                (0..keys.len()).map(|key| keys[key].2 * point[key].abs_diff(bottom[key]).pow(2)).sum()
            };
            let mut tried: Vec<Point> = Vec::new();
            let values = keys.iter().map(|&(count, ..)| KeyValues { count, is_searched: true });
            PointSearch::new(&Vec::from_iter(values))?.run(|points| {
                tried.extend_from_slice(points);
                Ok(tried.iter().min_by_key(|point| height(point)).unwrap().clone())
            })?;
            prop_assert!(tried.contains(&bottom) && tried.len() < 200 * keys.len());
            prop_assert_eq!(BTreeSet::from_iter(&tried).len(), tried.len());
        }
    }
}
