//! One strategy's runs, added up.

use serde::{Deserialize, Serialize};

use super::sample::Sample;
use super::sketch::{Bucket, Sketch};
use super::sum::{Moments, Sum};
use super::{checkpoint, interval};
use crate::base::lanes::{Column, Cpu, LANES, VectorPath};
use crate::base::money::Amount;
use crate::sim::game::{End, Outcome, OwnValues, RunResult, SmallResults};

/// A number from each run: what its mean and its quantiles need.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spread {
    /// Shards know it by the name that it has for final worth.
    #[serde(rename = "finals")]
    pub sample: Sample,
    pub sketch: Sketch,
}

impl Spread {
    #[inline]
    fn add(&mut self, run: u64, value: &Amount) {
        self.sample.add(run, value);
        self.sketch.add(run, value, 1);
    }

    fn merge(&mut self, other: Self) {
        self.sample.merge(other.sample);
        self.sketch.merge(other.sketch);
    }

    /// The numbers in rising order, each with the number of runs within 0.1% of it.
    pub fn counts(&self) -> Vec<(&Amount, u64)> {
        self.sketch.buckets().into_iter().map(|bucket| (&bucket.value, bucket.count)).collect()
    }

    pub fn is_all_alike(&self) -> bool {
        self.sample.lowest().map(|low| &low.1) == self.sample.highest().map(|high| &high.1)
    }

    /// Each number times `sign`, at the lowest that its bucket allows, with the runs that have it.
    pub fn cautious_sample(&self, sign: f64) -> Vec<(f64, u64)> {
        const LARGEST: f64 = 1e150;
        let lowest = |bucket: &Bucket| {
            let edge = self.edges(bucket)[usize::from(sign < 0.0)].to_f64();
            ((sign * edge).min(LARGEST), bucket.count)
        };
        self.sketch.buckets().into_iter().map(lowest).collect()
    }

    /// The lowest and the highest number that a run in `bucket` can have.
    pub fn edges(&self, bucket: &Bucket) -> [Amount; 2] {
        let extremes = self.sample.lowest().zip(self.sample.highest());
        self.sketch.edges(bucket).map(|edge| match extremes {
            Some(((_, lowest), (_, highest))) => (&edge).max(lowest).min(highest).clone(),
            None => edge,
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    outcomes: [u64; Outcome::ALL.len()],
    /// For each kind of end, the runs that met it after one checkpoint and by the next.
    endings: [Vec<u64>; End::ALL.len()],
    longest: u32,
    #[serde(flatten)]
    pub(super) finals: Spread,
    pub(super) days_to_win: Moments,
    pub(super) drawdown: Sum,
    pub(super) staked: Sum,
    pub(super) days: Sum,
    pub(super) corrected: Sum,
    /// The game's own figures, times [`OwnValues::SCALE`], of the runs that have them.
    #[serde(default)]
    pub(super) own: Vec<Spread>,
    #[serde(default)]
    products: Products,
    /// The day, the final worth and the run. Shards of formats 1 and 2 lack it.
    #[serde(default)]
    first_ruin: Option<(u32, Amount, u64)>,
}

/// What the intervals of the yield and of the drawdown need. Shards of formats 1 and 2 lack it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Products {
    runs: u64,
    pub staked_squared: Sum,
    pub staked_by_final: Sum,
    pub drawdown_squared: Sum,
}

impl Products {
    #[inline]
    fn add(&mut self, RunResult { staked, final_worth, drawdown, .. }: &RunResult) {
        self.runs += 1;
        self.staked_squared.add_product(staked, staked);
        self.staked_by_final.add_product(staked, final_worth);
        self.drawdown_squared.add_product(drawdown, drawdown);
    }

    #[inline(always)]
    fn add_all(&mut self, staked: &[i64], finals: &[i64], drawdowns: &[i64]) {
        self.runs += staked.len() as u64;
        self.staked_squared.add_products(staked, staked);
        self.staked_by_final.add_products(staked, finals);
        self.drawdown_squared.add_products(drawdowns, drawdowns);
    }

    fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.staked_squared.merge(other.staked_squared);
        self.staked_by_final.merge(other.staked_by_final);
        self.drawdown_squared.merge(other.drawdown_squared);
    }
}

impl Tally {
    #[inline]
    pub fn add(&mut self, run: u64, result: &RunResult) {
        self.outcomes[result.outcome as usize] += 1;
        self.count_endings(result.end, checkpoint::index(result.days), 1);
        self.longest = self.longest.max(result.days);
        self.finals.add(run, &result.final_worth);
        self.days_to_win.add_if(result.outcome == Outcome::Won, result.days);
        self.drawdown.add(&result.drawdown);
        self.staked.add(&result.staked);
        self.days.add_small(result.days.into());
        self.corrected.add_small(result.corrected.into());
        self.products.add(result);
        if result.end == End::Ruin {
            self.note_ruin(result.days, &result.final_worth, run);
        }
        if !result.figures.is_empty() {
            self.add_own(run, &result.figures);
        }
    }

    /// The same for a tile of runs, a figure at a time, in the instructions of `path`.
    pub fn add_all(&mut self, results: &SmallResults, path: VectorPath) {
        path.run(
            #[inline(always)]
            // Loops whose length is known are quicker, and most tiles are full.
            |cpu| match results.count {
                LANES => self.add_first(cpu, results, LANES),
                count => self.add_first(cpu, results, count.min(LANES)),
            },
        );
    }

    #[inline(always)]
    fn add_first(&mut self, cpu: Cpu, results: &SmallResults, count: usize) {
        self.add_ends(results, count);
        self.add_amounts(cpu, results, count);
        self.add_ruins(cpu, results, count);
    }

    #[inline(always)]
    fn add_ends(&mut self, results: &SmallResults, count: usize) {
        let (outcomes, days) = (&results.outcome[..count], &results.days[..count]);
        let with = |wanted| outcomes.iter().map(|&it| u8::from(it == wanted)).sum::<u8>();
        let counts = [with(Outcome::Won), with(Outcome::Lost), with(Outcome::Tied)];
        self.outcomes.iter_mut().zip(counts).for_each(|(own, more)| *own += u64::from(more));
        let (mut checkpoints, mut days_if_won) = (Column::filled(0), Column::filled(0));
        for lane in 0..count {
            checkpoints[lane] = checkpoint::index(days[lane]);
            days_if_won[lane] = i64::from(days[lane]) * i64::from(outcomes[lane] == Outcome::Won);
        }
        for lane in 0..count {
            self.count_endings(results.end[lane], checkpoints[lane], 1);
        }
        self.days_to_win.add_all(counts[Outcome::Won as usize].into(), &days_if_won[..count]);
        self.longest = days.iter().copied().fold(self.longest, u32::max);
        self.days.add_all(days);
        self.corrected.add_all(&results.corrected[..count]);
    }

    #[inline(always)]
    fn add_amounts(&mut self, cpu: Cpu, results: &SmallResults, count: usize) {
        let SmallResults { run, final_worth, drawdown, staked, .. } = results;
        let (finals, drawdowns, staked) =
            (&final_worth[..count], &drawdown[..count], &staked[..count]);
        self.finals.sample.add_all(&run[..], finals);
        self.finals.sketch.add_all(cpu, run, final_worth, count);
        self.drawdown.add_all(drawdowns);
        self.staked.add_all(staked);
        self.products.add_all(staked, finals, drawdowns);
    }

    #[inline(always)]
    fn add_ruins(&mut self, cpu: Cpu, results: &SmallResults, count: usize) {
        let SmallResults { run, end, days, final_worth, .. } = results;
        let mut days_of_ruin = Column::filled(u32::MAX);
        for lane in 0..count {
            days_of_ruin[lane] = days[lane] | u32::from(end[lane] != End::Ruin).wrapping_neg();
        }
        let first = days_of_ruin.iter().copied().fold(u32::MAX, u32::min);
        if first < u32::MAX && self.first_ruin.as_ref().is_none_or(|held| first <= held.0) {
            for lane in cpu.lanes_where(|lane| days_of_ruin[lane] == first) {
                self.note_ruin(first, &Amount::new(final_worth[lane]), run[lane]);
            }
        }
    }

    #[inline]
    fn note_ruin(&mut self, day: u32, worth: &Amount, run: u64) {
        if self.first_ruin.as_ref().is_none_or(|held| (day, worth, run) < (held.0, &held.1, held.2))
        {
            self.first_ruin = Some((day, worth.clone(), run));
        }
    }

    #[inline(never)]
    fn add_own(&mut self, run: u64, values: &OwnValues) {
        let values = values.scaled();
        for (own, value) in self.own_up_to(values.len()).iter_mut().zip(values) {
            value.inspect(|value| own.add(run, value));
        }
    }

    fn own_up_to(&mut self, count: usize) -> &mut [Spread] {
        self.own.resize_with(self.own.len().max(count), Spread::default);
        &mut self.own
    }

    #[inline(always)]
    fn count_endings(&mut self, end: End, checkpoint: usize, runs: u64) {
        let counts = &mut self.endings[end as usize];
        if counts.len() <= checkpoint {
            counts.resize(checkpoint + 1, 0);
        }
        counts[checkpoint] += runs;
    }

    pub fn merge(&mut self, other: Self) {
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(own, more)| *own += more);
        for (end, counts) in End::ALL.into_iter().zip(other.endings) {
            for (checkpoint, runs) in counts.into_iter().enumerate() {
                self.count_endings(end, checkpoint, runs);
            }
        }
        self.longest = self.longest.max(other.longest);
        self.finals.merge(other.finals);
        self.days_to_win.merge(other.days_to_win);
        self.drawdown.merge(other.drawdown);
        self.staked.merge(other.staked);
        self.days.merge(other.days);
        self.corrected.merge(other.corrected);
        self.products.merge(other.products);
        other.first_ruin.inspect(|(day, worth, run)| self.note_ruin(*day, worth, *run));
        let spreads = self.own_up_to(other.own.len());
        spreads.iter_mut().zip(other.own).for_each(|(own, more)| own.merge(more));
    }

    /// The buckets of its sketches, which take nearly all of its memory.
    pub fn size(&self) -> usize {
        self.own.iter().chain([&self.finals]).map(|values| values.sketch.size()).sum()
    }

    pub fn runs(&self) -> u64 {
        self.finals.sample.moments.count
    }

    /// The number of runs with `outcome`.
    pub fn with_outcome(&self, outcome: Outcome) -> u64 {
        self.outcomes[outcome as usize]
    }

    /// The number of runs that met `end`.
    pub fn with_end(&self, end: End) -> u64 {
        self.endings[end as usize].iter().sum()
    }

    pub fn total_days(&self) -> num_bigint::BigInt {
        self.days.total()
    }

    /// The days of the longest run.
    pub fn longest(&self) -> u32 {
        self.longest
    }

    /// Days from 0 to the longest run's last, each with the runs that had met `end` by then.
    pub fn ended_by_day(&self, end: End) -> Vec<(u32, u64)> {
        let mut counts = self.endings[end as usize].iter();
        let mut ended = 0;
        let so_far = |day| {
            ended += counts.next().unwrap_or(&0);
            (day, ended)
        };
        checkpoint::days_to(self.longest).map(so_far).collect()
    }

    /// That of final worth, or else of the game's `own` figure of that number.
    pub fn spread(&self, own: Option<usize>) -> Option<&Spread> {
        own.map_or(Some(&self.finals), |index| self.own.get(index))
    }

    /// The day, the final worth and the number of the run that was ruined first, if that is known.
    pub(super) fn first_ruin(&self) -> Option<&(u32, Amount, u64)> {
        self.products().and(self.first_ruin.as_ref())
    }

    /// `None` unless every run is in them.
    pub(super) fn products(&self) -> Option<&Products> {
        Some(&self.products).filter(|products| products.runs == self.runs())
    }

    /// Whether all runs agree in final worth, in outcome and in the game's own figures.
    pub fn is_all_alike(&self) -> bool {
        self.own.iter().chain([&self.finals]).all(Spread::is_all_alike)
            && self.outcomes.contains(&self.runs())
    }

    pub(super) fn win_rate_half_width(&self) -> f64 {
        let (won, runs) = (self.with_outcome(Outcome::Won), self.runs());
        if runs == 0 {
            return 1.0;
        }
        let ([low, high], rate) = (interval::wilson(won, runs), won as f64 / runs as f64);
        (rate - low).max(high - rate)
    }
}
