//! The bets that are tried in one band of the grid, and where each of them leads.

use super::grid::{CashBand, CashGrid};
use super::model::{ChipGame, LevelOdds};

/// A band looks ahead to wins of this many times its cash. Larger ones count as that much.
const FARTHEST_WIN: f64 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChipBet {
    pub level: usize,
    /// In cents; 0 sits the day out.
    pub stake: i64,
}

impl ChipBet {
    pub const NONE: Self = Self { level: 0, stake: 0 };
}

/// One level's stakes, rising.
pub struct Menu {
    pub chances: Vec<f64>,
    /// For each stake and outcome in turn, the steps of the band gained, rounded down.
    pub jumps: Vec<i32>,
    /// For each point of the band, how many of the stakes are worth trying.
    pub counts: Vec<u32>,
    /// The number of its first stake among all bets.
    pub first_bet: usize,
}

impl Menu {
    /// Also adds its stakes to `bets`.
    pub fn new(
        model: &ChipGame,
        odds: &LevelOdds,
        band: &CashBand,
        bets: &mut Vec<ChipBet>,
    ) -> Self {
        let (stakes, first_bet) = (stakes(model, band), bets.len());
        bets.extend(stakes.iter().map(|&stake| ChipBet { level: odds.level, stake }));
        let jumps = stakes.iter().flat_map(|&stake| {
            let gains = odds.rewards.iter().map(move |reward| reward.of(stake as f64) as i64);
            gains.map(|gain| gain.div_euclid(band.unit).min(i32::MAX.into()) as i32)
        });
        let smallest_win = odds.smallest_win();
        let wins: Vec<i64> =
            stakes.iter().map(|&stake| smallest_win.of(stake as f64) as i64).collect();
        let count = |cash: i64| {
            let largest = model.limits.largest_stake(cash);
            // Past the first stake whose every win reaches the top, a stake only loses more.
            let missing = (model.top - cash + band.unit - 1) / band.unit * band.unit;
            let useful = wins.partition_point(|&win| win < missing) + 1;
            stakes.partition_point(|&stake| stake <= largest).min(useful) as u32
        };
        let counts = band.steps.clone().map(|step| count(band.cash(step))).collect();
        Self { chances: odds.chances.clone(), jumps: jumps.collect(), counts, first_bet }
    }
}

/// The distance between the stakes that `band` tries.
fn stride(model: &ChipGame, band: &CashBand) -> i64 {
    let step = model.limits.stake_step;
    (band.unit / step).max(1) * step
}

fn stakes(model: &ChipGame, band: &CashBand) -> Vec<i64> {
    let (least, stride) = (model.limits.min_stake, stride(model, band));
    let most = model.limits.largest_stake(band.cash(band.steps.end - 1));
    if most == 0 {
        return Vec::new();
    }
    let between = (least / stride + 1..=most / stride).map(|strides| strides * stride);
    let mut stakes: Vec<i64> = [least].into_iter().chain(between).chain([most]).collect();
    stakes.dedup();
    stakes
}

/// How many of its steps, from 0, the bets of `band` can lead to.
pub fn horizon(model: &ChipGame, band: &CashBand) -> usize {
    let (end, unit) = (band.steps.end as f64, band.unit as f64);
    let stake = (model.limits.most_stake() as f64).min(end * unit);
    let farthest = end + (stake * model.largest_reward() / unit).ceil();
    let to_top = (model.top as f64 / unit).ceil();
    (farthest.min(to_top).min(end * FARTHEST_WIN) as usize).saturating_add(1)
}

/// The price of a grid, before anything of it is built.
#[derive(Clone, Copy)]
pub struct Cost {
    /// The values that a day looks up if no stake can be ruled out.
    pub lookups: f64,
    /// The work of a day besides, in the time of a lookup.
    pub upkeep: f64,
    /// The memory to work in, without the policy.
    pub bytes: f64,
}

impl Cost {
    pub fn of(model: &ChipGame, grid: &CashGrid) -> Self {
        const SAMPLES: usize = 16;
        let mut cost = Self { lookups: 0.0, upkeep: 20_000.0, bytes: 0.0 };
        for band in &grid.bands {
            let (points, horizon) = (band.steps.len() as f64, horizon(model, band) as f64);
            let stakes = |cents: f64| cents / stride(model, band) as f64 + 1.0;
            cost.upkeep += 500.0 * points + 20.0 * horizon;
            cost.bytes += 32.0 * points + 12.0 * horizon;
            for odds in &model.odds {
                let outcomes = odds.chances.len() as f64;
                for sample in 0..SAMPLES {
                    let along = (sample as f64 + 0.5) / SAMPLES as f64;
                    let cash = band.cash(band.steps.start + (points * along) as usize);
                    let enough = (model.top - cash) as f64 / odds.smallest_win().ratio;
                    let tried = stakes(enough.min(model.limits.largest_stake(cash) as f64));
                    cost.lookups += tried * outcomes * points / SAMPLES as f64;
                }
                let most = model.limits.largest_stake(band.cash(band.steps.end - 1)) as f64;
                cost.upkeep += 50.0 * outcomes * points;
                cost.bytes += 4.0 * points + stakes(most) * (48.0 + 8.0 * outcomes);
            }
        }
        cost
    }
}
