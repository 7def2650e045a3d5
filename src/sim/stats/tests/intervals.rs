//! Intervals against SciPy and `statrs`.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use super::summary;
use crate::base::money::{Fraction, to_f64};
use crate::sim::stats::interval::{ALPHA, exactly, median_ranks, student, tango, wilson};

#[track_caller]
fn assert_near(found: [f64; 2], expected: [f64; 2], tolerance: f64) {
    let is_near = (0..2).all(|end| (found[end] - expected[end]).abs() < tolerance);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn a_float_is_the_fraction_that_the_library_makes_of_it() {
    let sizes = [0.0, 5e-324, f64::MIN_POSITIVE, 0.1, 0.75, 1.0, 6.0, 1e15, 1e300, f64::MAX];
    for size in sizes.into_iter().chain([f64::INFINITY, f64::NAN]) {
        for float in [size, -size] {
            let expected = Fraction::from_float(float).unwrap_or_default();
            assert_eq!(exactly(float).into_raw(), expected.into_raw(), "{float}");
        }
    }
}

#[test]
fn wilson_agrees_with_scipy() {
    assert_near(wilson(0, 10), [0.0, 0.277_532_799_862_889], 1e-12);
    assert_near(wilson(3, 10), [0.107_791_267_406_301, 0.603_221_852_538_855], 1e-12);
    assert_near(wilson(4865, 10_000), [0.476_710_816_421_101, 0.496_299_551_534_908], 1e-12);
}

/// SciPy found these by maximising the likelihood numerically, without the closed form.
#[test]
fn tango_agrees_with_scipy() {
    assert_near(tango(86, 150, 1600, 0.05), [-0.058_998_03, -0.021_361_56], 1e-7);
    assert_near(tango(0, 0, 50, 0.05), [-0.071_347_6, 0.071_347_6], 1e-7);
    assert_near(tango(20, 0, 20, 0.05), [0.677_749_69, 1.0], 1e-7);
    assert_near(tango(7, 2, 30, 0.01), [-0.109_333_37, 0.426_285_6], 1e-7);
}

#[test]
fn student_leaves_alpha_in_the_tails() {
    for degrees_of_freedom in [1, 2, 3, 4, 9, 30, 498, 499, 500, 501, 10_000] {
        for alpha in [ALPHA, ALPHA / 7.0, ALPHA / 999.0] {
            let t = StudentsT::new(0.0, 1.0, degrees_of_freedom as f64).unwrap();
            let tails = 2.0 * t.sf(student(alpha, degrees_of_freedom));
            assert!(
                (tails / alpha - 1.0).abs() < 1e-7,
                "{degrees_of_freedom} degrees: {tails} for {alpha}"
            );
        }
    }
}

#[test]
fn a_mean_agrees_with_scipy() {
    let row = &summary(1, 5, |_, run| 1 << run).rows[0];
    let interval = row.mean_final.interval().unwrap().each_ref().map(to_f64);
    assert_near(interval, [-1.373_132_563_278_9, 13.773_132_563_278_9], 1e-10);
    assert!((to_f64(&row.sd_final.as_ref().unwrap().value) - 6.099_180_272_790_763).abs() < 1e-12);
}

#[test]
fn the_ranks_around_a_median_cover_it_without_waste() {
    assert_eq!(median_ranks(5), None);
    for runs in 6..2000 {
        let [low, _] = median_ranks(runs).unwrap();
        let misses = |rank: u64| 2.0 * Binomial::new(0.5, runs).unwrap().cdf(rank - 1);
        assert!(misses(low) <= ALPHA && misses(low + 2) > ALPHA, "{runs} runs");
    }
}
