//! Over many seeds, intervals cover the truth and verdicts err as seldom as they claim.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{START, summary};
use crate::base::money::{Fraction, whole};
use crate::sim::stats::{Estimate, Figure, Summary, Verdict};

const SEEDS: u64 = 600;

/// Each strategy ends evenly between -99 and 300, plus `edge` for each one before it.
fn trials(strategies: usize, edge: i64) -> Vec<Summary> {
    let trial = |seed| {
        let mut luck = ChaCha8Rng::seed_from_u64(seed);
        let mut worth = || i64::from(luck.next_u32() % 400) + START - 199;
        summary(strategies, 300, |strategy, _| worth() + edge * strategy as i64)
    };
    (0..SEEDS).map(trial).collect()
}

fn share(trials: &[Summary], holds: impl Fn(&Summary) -> bool) -> f64 {
    trials.iter().filter(|trial| holds(trial)).count() as f64 / SEEDS as f64
}

fn covers(estimate: &Estimate, truth: &Fraction) -> bool {
    estimate.interval.as_ref().is_some_and(|[low, high]| low <= truth && truth <= high)
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let trials = trials(2, 20);
    let ratio = |above: i32, below: i32| whole(above) / whole(below);
    let truths = [
        (Figure::WinRate, ratio(1, 2)),
        (Figure::RuinRate, ratio(1, 4)),
        (Figure::MeanFinal, ratio(201, 2)),
        (Figure::MedianFinal, ratio(201, 2)),
    ];
    for (figure, truth) in truths {
        let covered = share(&trials, |trial| covers(&figure.of(&trial.rows[0]).unwrap(), &truth));
        assert!((0.925..0.975).contains(&covered), "{figure:?}: {covered}");
    }
    for (metric, truth) in [ratio(1, 20), whole(20)].iter().enumerate() {
        let holds =
            |t: &Summary| covers(&t.comparisons[0].differences(None)[metric].estimate, truth);
        let covered = share(&trials, holds);
        assert!((0.925..0.975).contains(&covered), "difference {metric}: {covered}");
    }
}

fn tells_apart(trial: &Summary, metric: usize) -> bool {
    let mut verdicts = trial.comparisons.iter().map(|pair| pair.differences(None)[metric].verdict);
    verdicts.any(|verdict| verdict != Some(Verdict::Undecided))
}

#[test]
fn a_lead_of_five_standard_errors_is_found() {
    // The difference of two means has a standard error of 9.4, and that of two win rates one of 4%.
    for (metric, edge) in [80, 47].into_iter().enumerate() {
        let found = share(&trials(2, edge), |trial| tells_apart(trial, metric));
        assert!(found > 0.9, "{metric}: {found}");
    }
}

#[test]
fn equals_are_seldom_told_apart_however_many_play() {
    for strategies in [2, 6] {
        let trials = trials(strategies, 0);
        for (metric, figure) in [Figure::WinRate, Figure::MeanFinal].into_iter().enumerate() {
            let told_apart = share(&trials, |trial| tells_apart(trial, metric));
            assert!(told_apart < 0.05, "{strategies} {figure:?}: {told_apart}");
            let crowned = share(&trials, |trial| {
                let ranked = trial.ranked(figure);
                trial.close_rivals(ranked[0], &ranked[1..], figure).is_empty()
            });
            assert!(crowned < 0.075, "{strategies} {figure:?}: {crowned}");
        }
    }
}
