//! The rank of each of many values, by one sort.

/// Replaces each of `values` by its rank: 1 for the highest, and the earlier first among equals. NaN
/// stays. `order` is room to work in.
pub fn rank(values: &mut [f64], order: &mut Vec<(f64, u32)>) {
    order.clear();
    order.extend(
        values.iter().map(|value| value + 0.0).zip(0..).filter(|(value, _)| !value.is_nan()),
    );
    order.sort_unstable_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
    for (&(_, place), rank) in order.iter().zip(1..) {
        values[place as usize] = f64::from(rank);
    }
}

/// Does the same down each of the `columns` of some `rows`.
pub fn rank_columns<R: AsMut<[f64]>>(rows: &mut [R], columns: impl Iterator<Item = usize>) {
    let (mut values, mut order) = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
    for column in columns {
        values.clear();
        values.extend(rows.iter_mut().map(|row| row.as_mut()[column]));
        rank(&mut values, &mut order);
        rows.iter_mut().zip(&values).for_each(|(row, &rank)| row.as_mut()[column] = rank);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn a_rank_counts_the_values_that_come_before(
            values in prop::collection::vec(prop::sample::select(vec![f64::NAN, -0.0, 0.0, -2.0, 1.5, f64::INFINITY]), 0..12),
        ) {
            let mut ranks = values.clone();
            rank(&mut ranks, &mut Vec::new());
            for (place, &own) in values.iter().enumerate() {
                let is_before = |&(at, &other): &(usize, &f64)| other > own || other == own && at < place;
                let before = values.iter().enumerate().filter(is_before).count();
                prop_assert!(ranks[place] == 1.0 + before as f64 || own.is_nan() && ranks[place].is_nan());
            }
        }
    }
}
