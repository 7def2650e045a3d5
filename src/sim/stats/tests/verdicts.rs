//! When a verdict is given, and when it is held back.

use super::{context, scores, summary};
use crate::base::money::{Amount, whole};
use crate::sim::stats::{Figure, Score, Summary, Verdict, widest_half_width};

fn verdicts(summary: &Summary, index: usize) -> [Option<Verdict>; 2] {
    let pair = &summary.comparisons[index];
    [pair.win_rate.verdict, pair.mean_final.verdict]
}

#[test]
fn the_same_luck_shows_a_small_edge_under_much_noise() {
    let summary = summary(3, 1000, |strategy, run| (run % 200) as i64 + [0, 3, -3][strategy]);
    assert_eq!(verdicts(&summary, 0), [Some(Verdict::Better); 2]);
    assert_eq!(verdicts(&summary, 1), [Some(Verdict::Worse); 2]);
    assert!(summary.warnings.is_empty());
}

#[test]
fn no_verdict_rests_on_a_heavy_tail() {
    let worth = |strategy, run| if run == 7 { 100_000 } else { 1000 } * strategy as i64;
    for runs in [1000, 999] {
        let summary = summary(2, runs, worth);
        let [low, _] = summary.comparisons[0].mean_final.estimate.interval.clone().unwrap();
        assert!(low > whole(0) && summary.rows[0].mean_reliable && !summary.rows[1].mean_reliable);
        assert_eq!(verdicts(&summary, 0), [Some(Verdict::Better), Some(Verdict::Undecided)]);
        assert_eq!(summary.rows[1].has_too_few_runs(), runs < 1000);
    }
}

#[test]
fn a_lead_that_an_unseen_disaster_would_undo_is_no_lead() {
    // One loss of everything in 100 runs would undo a gain of 1 in 101. Among three claims, a sample
    // may have missed ln(120) = 4.8 such runs.
    for (runs, verdict) in [(300, Verdict::Undecided), (500, Verdict::Better)] {
        for leader in 0..2 {
            let summary = summary(2, runs, |strategy, _| 100 + i64::from(strategy == leader));
            let [own, rival] = [leader, 1 - leader].map(|index| &summary.rows[index]);
            assert_eq!(summary.verdict(own, rival, Figure::MeanFinal), verdict);
            let bounds = [own, rival].map(|row| row.bounds(Figure::MeanFinal));
            assert_eq!(Verdict::of(Figure::MeanFinal, bounds[0], bounds[1]), verdict);
        }
    }
}

#[test]
fn medians_that_the_sketch_cannot_tell_apart_are_level() {
    // Both spread too widely to be kept exactly. The first run of `a` in the middle is its highest.
    let summary = summary(2, 300, |strategy, run| match run {
        0..100 => 1_000_400 - [4 * run as i64, 1][strategy],
        100..200 => 1000 + 100 * run as i64,
        _ => 1_000_000 * run as i64,
    });
    let [a, b] = [0, 1].map(|index| &summary.rows[index]);
    assert!(a.median_final.value > b.median_final.value);
    assert_eq!(summary.ranked(Figure::MedianFinal)[0].label, "b");
    let [low, high] = a.median_final.interval().cloned().unwrap();
    assert!(low < whole(1_000_200) && whole(1_000_200) < high);
}

#[test]
fn two_runs_that_happen_to_agree_prove_nothing() {
    let summary = summary(2, 2, |strategy, _| 200 * strategy as i64);
    assert_eq!(verdicts(&summary, 0), [Some(Verdict::Undecided); 2]);
}

#[test]
fn without_luck_there_is_only_the_difference() {
    let scores = scores(&["a", "b"], 3, |strategy, _| Amount::new(50 + 100 * strategy as i64));
    let summary = Summary::new(context(false), &scores);
    assert_eq!(verdicts(&summary, 0), [None; 2]);
    assert_eq!(summary.comparisons[0].mean_final.estimate.value, whole(100));
    let estimates = Figure::ALL.iter().filter_map(|figure| figure.of(&summary.rows[1]));
    assert!(estimates.into_iter().all(|estimate| estimate.interval.is_none()));
    assert!(summary.warnings.is_empty());
}

#[test]
fn ranking_knows_which_way_is_better() {
    let summary = summary(3, 4, |strategy, run| {
        [[0, 0, 0, 900], [50; 4], [0, 0, 200, 200]][strategy][run as usize]
    });
    let order = |name| -> String {
        summary.ranked(Figure::named(name, &[]).unwrap()).iter().map(|row| &*row.label).collect()
    };
    let orders = ["win_rate", "ruin-rate", "mean_final", "mean_days_to_win"].map(order);
    assert_eq!(orders, ["cab", "bca", "acb", "acb"]);
    assert_eq!(Figure::named("winrate", &[]).unwrap_err().message(), "unknown figure `winrate`");
}

#[test]
fn the_widest_reach_is_that_of_the_least_certain_rate() {
    let scores = scores(&["never", "some"], 10, |s, run| {
        Amount::new(if run < 3 { 200 * s as i64 } else { 0 })
    });
    assert!((widest_half_width(&scores) - 0.303_221_852_5).abs() < 1e-9);
}

#[test]
fn a_strategy_without_runs_has_no_figures() {
    let mut scores = scores(&["a", "b"], 5, |_, _| Amount::new(1));
    scores[0] = Score::new("a");
    let summary = Summary::new(context(true), &scores);
    assert_eq!((summary.rows.len(), summary.comparisons.len()), (1, 0));
}
