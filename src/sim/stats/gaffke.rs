//! A lower bound on a mean that holds for any distribution with a known floor.

use std::f64::consts::SQRT_2;

use super::interval::bisect;

/// Gaffke's bound: the true mean lies below it with a chance of at most `alpha`, which is below
/// 0.3. `sample` has each value with the times that it was seen, and none can lie below `floor`.
///
/// It is the `alpha` quantile of the mean under uniformly random weights, with the floor added as
/// one more value: the disaster that the sample may have missed. On 0s and 1s it is Clopper and
/// Pearson's bound. For an upper bound, negate the values and their ceiling.
pub fn lower_bound(sample: &[(f64, u64)], floor: f64, alpha: f64) -> f64 {
    let (heights, mean) = heights_with_mean(sample, floor);
    floor + bisect(0.0, mean, |level| chance_below(&heights, level) < alpha)
}

/// Whether [`lower_bound`] is above `level`, for a fiftieth of the work.
pub fn is_above(sample: &[(f64, u64)], floor: f64, level: f64, alpha: f64) -> bool {
    let (heights, mean) = heights_with_mean(sample, floor);
    floor + mean > level && (level <= floor || chance_below(&heights, level - floor) < alpha)
}

/// How far each value, and the floor itself, is above the floor.
fn heights_with_mean(sample: &[(f64, u64)], floor: f64) -> (Vec<(f64, f64)>, f64) {
    let heights = sample.iter().map(|&(value, times)| ((value - floor).max(0.0), times as f64));
    let heights: Vec<(f64, f64)> = heights.chain([(0.0, 1.0)]).collect();
    let count: f64 = heights.iter().map(|(_, times)| times).sum();
    let mean = heights.iter().map(|(height, times)| height * (times / count)).sum();
    (heights, mean)
}

/// The chance that the randomly weighted mean of `heights` is below `level`, by the saddlepoint
/// formula of Lugannani and Rice. It errs by a few hundredths of itself, even for one value.
pub fn chance_below(heights: &[(f64, f64)], level: f64) -> f64 {
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        heights.iter().map(|(height, times)| times * term((height / level - 1.0).min(1e300))).sum()
    };
    let tilt = bisect(0.0, 1.0, |tilt| sum(&|y| y / (1.0 + tilt * y)) > 0.0);
    let w = (2.0 * sum(&|y| libm::log1p(tilt * y))).max(0.0).sqrt();
    if w < 0.01 {
        // The formula divides by 0 at the mean, which is far from the bound.
        return 0.5;
    }
    let u = tilt * sum(&|y| y / (1.0 + tilt * y) * y / (1.0 + tilt * y)).sqrt();
    let density = libm::exp(-w * w / 2.0) / std::f64::consts::TAU.sqrt();
    libm::erfc(w / SQRT_2) / 2.0 + density * (1.0 / u - 1.0 / w)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use statrs::distribution::{Beta, ContinuousCDF};

    use super::*;

    #[test]
    fn on_wins_and_losses_it_is_clopper_and_pearsons_bound() {
        for (wins, losses) in [(1, 0), (1, 1), (1, 500), (500, 0), (60, 40), (99_000, 3)] {
            let bound = lower_bound(&[(-1.0, losses), (3.0, wins)], -1.0, 0.025);
            let beta = Beta::new(wins as f64, losses as f64 + 1.0).unwrap();
            let missed = beta.cdf((bound + 1.0) / 4.0);
            assert!((0.0235..0.0265).contains(&missed), "{wins} to {losses}: {missed}");
            let is_above = |level| is_above(&[(-1.0, losses), (3.0, wins)], -1.0, level, 0.025);
            assert!(is_above(bound - 1e-6) && !is_above(bound + 1e-6), "{wins} to {losses}");
        }
    }

    #[test]
    fn it_is_the_quantile_of_the_mean_under_random_weights() {
        let mut luck = ChaCha8Rng::seed_from_u64(1);
        for values in
            [&[0.05, 0.05, 0.05, 0.05, -0.5][..], &[-1.0, 0.0, 2.0, 35.0], &[1.0, 2.0, 1e90]]
        {
            let sample: Vec<(f64, u64)> = values.iter().map(|&value| (value, 1)).collect();
            let bound = lower_bound(&sample, -1.0, 0.025);
            let mut weight = || -libm::log((f64::from(luck.next_u32()) + 0.5) / 4_294_967_296.0);
            let is_below = |_: &u32| {
                values.iter().chain(&[-1.0]).map(|value| weight() * (value - bound)).sum::<f64>()
                    < 0.0
            };
            let below = (0..100_000).filter(is_below).count();
            assert!((2250..2750).contains(&below), "{values:?}: {below}");
        }
    }

    #[test]
    fn without_a_gain_it_is_the_floor() {
        assert_eq!(lower_bound(&[], -1.0, 0.025), -1.0);
        assert_eq!(lower_bound(&[(-1.0, 9)], -1.0, 0.025), -1.0);
    }
}
