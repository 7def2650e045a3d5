//! A game's own figures against a model that keeps every run.

use proptest::prelude::*;

use super::{context, ending};
use crate::base::money::{Amount, parse_number, whole};
use crate::sim::game::{Best, OwnFigure, OwnValues, RunResult, Unit};
use crate::sim::stats::{Claims, Context, Figure, Row, Score, Summary};

fn with_figures() -> Context {
    let figures = [("cagr", Unit::Rate, Best::High), ("dip", Unit::Number, Best::Low)];
    let figures = figures.map(|(name, unit, best)| OwnFigure::new(name, unit, best).unwrap());
    Context { figures: figures.into(), ..context(true) }
}

fn score(label: &str, runs: impl Iterator<Item = (u64, [f64; 2])>) -> Score {
    let mut score = Score::new(label);
    for (run, values) in runs {
        let figures = values.into_iter().collect();
        score.tally.add(run, &RunResult { figures, ..ending(Amount::new(100), 1) });
    }
    score
}

fn named(name: &str) -> Figure {
    Figure::named(name, &with_figures().figures).unwrap()
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn means_and_medians_leave_out_the_runs_without_a_value_in_any_split(
        millionths in prop::collection::vec(prop::option::of(-1000..1000i64), 1..80),
        parts in 1..5u64,
    ) {
        let value = |run: u64| millionths[run as usize].map_or(f64::NAN, |value| value as f64 / 1e6);
        let runs = || (0..millionths.len() as u64).map(|run| (run, [value(run), f64::INFINITY]));
        let stored = |score: &Score| serde_json::to_string(score).unwrap();
        let mut merged = Score::new("a");
        for part in 0..parts {
            let own = score("a", runs().rev().filter(|(run, _)| run % parts == part));
            merged.merge(serde_json::from_str(&stored(&own)).unwrap());
        }
        prop_assert_eq!(stored(&merged), stored(&score("a", runs())));

        let row = Row::new(&merged, &with_figures(), Claims::among(1)).unwrap();
        let found = |name| row.get(named(name)).map(|measure| &measure.value * whole(1_000_000));
        let mut kept: Vec<i64> = millionths.iter().flatten().copied().collect();
        kept.sort_unstable();
        let median = kept.get(kept.len().saturating_sub(1) / 2).map(|&middle| whole(middle));
        let mean = median.as_ref().map(|_| whole(kept.iter().sum::<i64>()) / whole(kept.len()));
        prop_assert_eq!([found("mean_cagr"), found("median_cagr")], [mean, median]);
        prop_assert_eq!([found("mean_dip"), found("median_dip")], [None, None]);
    }
}

#[test]
fn each_ranks_toward_its_own_best_end() {
    let runs = |shift: f64| (0..200).map(move |run| (run, [run as f64 / 100.0 + shift; 2]));
    let summary =
        Summary::new(with_figures(), &[score("low", runs(0.0)), score("high", runs(1.0))]);
    for (name, best) in [("mean_cagr", "high"), ("Median-CAGR", "high"), ("mean_dip", "low")] {
        let ranked = summary.ranked(named(name));
        assert_eq!(ranked[0].label, best);
        assert!(summary.close_rivals(ranked[0], &ranked[1..], named(name)).is_empty());
    }
}

#[test]
fn large_values_keep_the_digits_that_they_were_given() {
    for typed in ["1234567890123.45", "-999999999.999999", "1e300", "0.1"] {
        let values: OwnValues = [typed.parse().unwrap()].into_iter().collect();
        let scaled = values.scaled().next().flatten().unwrap();
        assert_eq!(whole(scaled.to_big()) / whole(1_000_000), parse_number(typed).unwrap());
    }
}

#[test]
fn a_name_that_would_repeat_a_column_is_refused() {
    for name in ["final", "Days", "reliable"] {
        assert!(OwnFigure::new(name, Unit::Number, Best::High).is_err(), "{name}");
    }
}
