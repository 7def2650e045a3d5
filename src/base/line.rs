//! [`Line`]: one value a day, thinned for drawing in flat memory.

/// At most this many spans of days are kept, and at least half as many.
const SPANS: usize = 400;

/// Keeps the first day, the last, and the lowest and the highest of each span of days, so that a
/// chart loses no peak and no trough that it has room to show.
#[derive(Clone, Debug, Default)]
pub struct Line<T> {
    ends: Option<[(u32, T); 2]>,
    spans: Vec<[(u32, T); 2]>,
    /// A span has 2 to the power of this many days.
    doublings: u32,
}

impl<T: Clone + Default + PartialOrd> Line<T> {
    /// `values` start at day 0.
    pub fn of(values: impl IntoIterator<Item = T>) -> Self {
        let mut line = Self::default();
        values.into_iter().for_each(|value| line.push(value));
        line
    }

    /// Adds the next day.
    pub fn push(&mut self, value: T) {
        let day = self.ends.as_ref().map_or(0, |[_, (last, _)]| last + 1);
        let point = (day, value);
        if day as usize == SPANS << self.doublings {
            let joined = |pair: &[[(u32, T); 2]]| {
                let mut span = pair[0].clone();
                pair[1].iter().for_each(|point| widen(&mut span, point));
                span
            };
            self.spans = self.spans.chunks(2).map(joined).collect();
            self.doublings += 1;
        }
        match self.spans.get_mut((day >> self.doublings) as usize) {
            Some(span) => widen(span, &point),
            None => self.spans.push([point.clone(), point.clone()]),
        }
        match &mut self.ends {
            Some([_, last]) => *last = point,
            None => self.ends = Some([point.clone(), point]),
        }
    }

    /// Days with their values, in order.
    pub fn points(&self) -> Vec<(u32, T)> {
        let mut points = Vec::from_iter(self.ends.iter().chain(&self.spans).flatten().cloned());
        points.sort_by_key(|(day, _)| *day);
        points.dedup_by_key(|(day, _)| *day);
        points
    }
}

fn widen<T: Clone + PartialOrd>([low, high]: &mut [(u32, T); 2], point: &(u32, T)) {
    if point.1 < low.1 {
        *low = point.clone();
    } else if point.1 >= high.1 {
        *high = point.clone();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(40))]
        #[test]
        fn no_day_lies_outside_the_points_near_it(values in prop::collection::vec(-999..999, 1..5000)) {
            let points = Line::of(values.iter().copied()).points();
            prop_assert!(points.len() <= 2 * SPANS + 2);
            prop_assert!(points.iter().all(|&(day, value)| values[day as usize] == value));
            prop_assert_eq!((points[0].0, points[points.len() - 1].0 as usize), (0, values.len() - 1));
            for (day, value) in (0u32..).zip(&values) {
                let reach = (2 * values.len() / SPANS) as u32;
                let near = || points.iter().filter(|(at, _)| at.abs_diff(day) <= reach);
                prop_assert!(near().any(|point| point.1 <= *value) && near().any(|point| point.1 >= *value));
            }
        }
    }
}
