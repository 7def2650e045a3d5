//! The rank of each of many values, by one sort.

/// Replaces each of `values` by its rank: 1 for the highest, and the earlier first among equals. NaN
/// stays. `order` is room to work in.
pub fn rank(values: &mut [f64], order: &mut Vec<u128>) {
    order.clear();
    // Integers sort far sooner. Each has the value's bits, turned so that they fall as it rises, and
    // then its place.
    let key = |(value, place): (&f64, u32)| {
        let bits = (value + 0.0).to_bits();
        let falling = if bits >> 63 == 0 { bits ^ u64::MAX >> 1 } else { bits };
        u128::from(falling) << 32 | u128::from(place)
    };
    order.extend(values.iter().zip(0..).filter(|(value, _)| !value.is_nan()).map(key));
    order.sort_unstable();
    for (&key, rank) in order.iter().zip(1..) {
        values[key as u32 as usize] = f64::from(rank);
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
            values in prop::collection::vec(prop::sample::select(vec![f64::NAN, -0.0, 0.0, -2.0, -1e-9, 1.5, f64::INFINITY, -f64::INFINITY]), 0..12),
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
