//! Tallies against a model that keeps every run, and against any split of the runs.

use num_bigint::BigInt;
use num_traits::Signed;
use proptest::prelude::*;

use super::{context, ending};
use crate::base::lanes::{LANES, VectorPath};
use crate::base::money::{Amount, Fraction, whole};
use crate::sim::game::{End, Outcome, RunResult, SmallResult, SmallResults};
use crate::sim::stats::interval::median_ranks;
use crate::sim::stats::paths::PERCENTILES;
use crate::sim::stats::{Claims, Paths, Row, Score};

fn amounts() -> impl Strategy<Value = Amount> {
    let shifted =
        (any::<i16>(), 0u32..200).prop_map(|(a, shift)| (BigInt::from(a) << shift).into());
    let small =
        prop_oneof![-3i64..4, 0i64..5000, 999_000i64..1_001_000, Just(i64::MIN), Just(i64::MAX)];
    prop_oneof![4 => small.prop_map(Amount::new), 1 => shifted]
}

fn results() -> impl Strategy<Value = Vec<RunResult>> {
    let of = |worths: BoxedStrategy<Amount>| {
        let run = (worths, 0u32..300).prop_map(|(worth, days)| ending(worth, days));
        prop::collection::vec(run, 1..90)
    };
    prop_oneof![of(amounts().boxed()), of((-50i64..300).prop_map(Amount::new).boxed())]
}

fn worth_on(day: u32, result: &RunResult) -> Amount {
    &result.final_worth + &Amount::new(result.days.saturating_sub(day).into())
}

fn score_of(results: &[RunResult], runs: impl Iterator<Item = usize>) -> Score {
    let mut score = Score::new("a");
    for index in runs {
        let (run, result) = (index as u64, &results[index]);
        score.tally.add(run, result);
        score.paired.add(result, &results[index / 2]);
        for day in (0..=result.days).filter(|&day| Paths::is_checkpoint(day)) {
            score.paths.record(run, day, &worth_on(day, result));
        }
        score.paths.end(run, result);
    }
    score
}

fn quantile(mut values: Vec<Fraction>, percent: u64) -> Fraction {
    values.sort();
    values[(percent as usize * values.len()).div_ceil(100) - 1].clone()
}

fn is_near(found: &Fraction, truth: &Fraction) -> bool {
    (found - truth).abs() * whole(1000) <= truth.abs()
}

fn mean(values: impl Iterator<Item = BigInt>) -> Option<Fraction> {
    let values: Vec<BigInt> = values.collect();
    (!values.is_empty()).then(|| whole(values.iter().sum::<BigInt>()) / whole(values.len()))
}

proptest! {
    #![proptest_config(crate::testing::seeded(120))]

    #[test]
    fn adding_in_columns_is_adding_one_by_one(
        worths in prop::collection::vec(prop_oneof![-3i64..4, -(1i64 << 53)..=1 << 53], 1..700),
        earlier in results(),
        // Products of amounts below 2^27 have a path of their own.
        shift in prop_oneof![Just(0), 22..30],
    ) {
        let results = Vec::from_iter(worths.iter().map(|worth| worth >> shift).map(|worth| ending(Amount::new(worth), worth as u32 % 999)));
        let (small, baseline): (Vec<_>, Vec<_>) =
            results.iter().zip(results.iter().rev()).flat_map(|(own, baseline)| SmallResult::of(own).zip(SmallResult::of(baseline))).unzip();
        let [mut each, mut all] = [(); 2].map(|()| score_of(&earlier, 0..earlier.len()));
        for (run, (&own, &baseline)) in (90..).zip(small.iter().zip(&baseline)) {
            each.tally.add(run, &own.into());
            each.paired.add(&own.into(), &baseline.into());
        }
        let pairs = Vec::from_iter((90..).zip(small.into_iter().zip(baseline)));
        for tile in pairs.rchunks(LANES) {
            let [mut own, mut baseline] = [SmallResults::NONE; 2];
            for &(run, results) in tile.iter().rev() {
                own.push(run, results.0);
                baseline.push(run, results.1);
            }
            all.tally.add_all(&own, VectorPath::fastest());
            all.paired.add_all(&own, &baseline, VectorPath::fastest());
        }
        prop_assert_eq!(serde_json::to_string(&all).unwrap(), serde_json::to_string(&each).unwrap());
    }

    #[test]
    fn a_row_agrees_with_keeping_every_run(results in results()) {
        let score = score_of(&results, 0..results.len());
        let row = Row::new(&score, &context(true), Claims::among(1)).unwrap();
        let finals: Vec<Fraction> = results.iter().map(|r| whole(r.final_worth.to_big())).collect();
        let all = |part: fn(&RunResult) -> BigInt| mean(results.iter().map(part)).unwrap();
        let wins = results.iter().filter(|result| result.outcome == Outcome::Won);
        prop_assert_eq!(row.won, wins.clone().count() as u64);
        prop_assert_eq!(row.ruined, results.iter().filter(|r| r.end == End::Ruin).count() as u64);
        prop_assert_eq!(row.mean_days_to_win.clone().map(|d| d.value), mean(wins.map(|r| r.days.into())));
        prop_assert_eq!(&row.mean_final.value, &all(|r| r.final_worth.to_big()));
        prop_assert_eq!(&row.mean_drawdown.as_ref().unwrap().value, &all(|r| r.drawdown.to_big()));
        prop_assert_eq!(&row.mean_staked.as_ref().unwrap().value, &all(|r| r.staked.to_big()));
        prop_assert_eq!(&row.mean_days.as_ref().unwrap().value, &all(|r| r.days.into()));
        prop_assert_eq!(&row.corrected, &results.iter().map(|r| r.corrected).sum::<u32>().into());

        let first_with = |worth: Option<&Fraction>| finals.iter().position(|f| Some(f) == worth);
        prop_assert_eq!(Some(row.best.run as usize), first_with(finals.iter().max()));
        let ruined = results.iter().enumerate().filter(|(_, result)| result.end == End::Ruin);
        let first_ruined = ruined.min_by_key(|(_, result)| (result.days, &result.final_worth));
        let worst = first_ruined.map(|(run, _)| run).or(first_with(finals.iter().min()));
        prop_assert_eq!(Some(row.worst.run as usize), worst);
        prop_assert_eq!(Some(row.typical.run as usize), first_with(Some(&row.median_final.value)));
        let found = [&row.p05_final, &row.p25_final, &row.median_final, &row.p75_final, &row.p95_final];
        for (found, percent) in found.iter().map(|measure| &measure.value).zip(PERCENTILES) {
            prop_assert!(finals.contains(found) && is_near(found, &quantile(finals.clone(), percent)));
        }

        if let Some([low, high]) = median_ranks(finals.len() as u64) {
            let (mut sorted, ends) = (finals.clone(), row.median_final.interval().unwrap());
            sorted.sort();
            prop_assert!(ends[0] <= sorted[low as usize - 1] && sorted[high as usize - 1] <= ends[1]);
        }

        let mut squares: Vec<Fraction> = finals.iter().map(|f| (f - &row.mean_final.value).pow(2)).collect();
        squares.sort();
        let total: Fraction = squares.iter().sum();
        let is_heavy = squares.iter().rev().take(10).sum::<Fraction>() * whole(2) > total;
        prop_assert_eq!(row.mean_reliable, !is_heavy && finals.len() >= 20);
        if let Some(sd) = &row.sd_final {
            let variance = total / whole(finals.len() - 1);
            prop_assert!((sd.value.pow(2) - &variance).abs() * whole(1u64 << 50) <= variance);
        }
    }

    #[test]
    fn days_agree_with_keeping_every_run(results in results()) {
        let score = score_of(&results, 0..results.len());
        let (bands, ruins) = (score.paths.bands(), score.tally.ended_by_day(End::Ruin));
        let last = results.iter().map(|result| result.days).max().unwrap();
        let is_short = |day: &u32| *day < 32 || day.ilog2() - day.trailing_zeros() < 5;
        let days: Vec<u32> = (0..last).filter(is_short).chain([last]).collect();
        prop_assert_eq!((bands.len(), ruins.len()), (days.len(), days.len()));
        for ((band, ruins), day) in bands.iter().zip(ruins).zip(days) {
            let ruined = results.iter().filter(|r| r.end == End::Ruin && r.days <= day).count();
            prop_assert_eq!((band.day, ruins), (day, (day, ruined as u64)));
            let mut worths: Vec<Amount> = results.iter().map(|r| worth_on(day, r)).collect();
            worths.sort();
            for (found, percent) in band.worths.iter().zip(PERCENTILES) {
                let truth = &worths[(percent as usize * worths.len()).div_ceil(100) - 1];
                prop_assert!(is_near(&whole(found.to_big()), &whole(truth.to_big())));
            }
        }
    }

    #[test]
    fn no_split_or_order_shows_in_the_stored_bytes(
        results in results(),
        parts in prop::collection::vec(0usize..4, 90),
        order in Just((0..90).collect::<Vec<usize>>()).prop_shuffle(),
    ) {
        let stored = |score: &Score| serde_json::to_string(score).unwrap();
        let mut merged = Score::new("a");
        for part in 0..5 {
            let runs = order.iter().copied().filter(|&run| run < results.len() && parts[run] == part);
            merged.merge(serde_json::from_str(&stored(&score_of(&results, runs))).unwrap());
        }
        prop_assert_eq!(stored(&merged), stored(&score_of(&results, 0..results.len())));
    }
}
