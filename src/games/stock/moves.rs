//! How each model moves the price of a tile by a day. Prices are in cents.

use super::market::{Market, Model};
use crate::base::lanes::maths::exp;
use crate::base::lanes::{Column, Cpu, LANES, max, min, pick};
use crate::base::luck::normal::{ROUGH_ERROR, quantile, quantiles, rough_quantiles};
use crate::base::luck::{Key, TileLuck};
use crate::base::money::{self, CEILING_CENTS, whole};
use crate::sim::game::{BatchConfig, Turn};

const CEILING: f64 = CEILING_CENTS as f64;

pub struct Mover<'a> {
    motion: Motion<'a>,
    luck: TileLuck,
}

enum Motion<'a> {
    Add(Normal),
    Multiply(Normal),
    Follow(&'a [f64]),
    Resample { prices: &'a [f64], block: u32 },
}

#[derive(Clone, Copy)]
struct Normal {
    mean: f64,
    sd: f64,
}

/// What a lane keeps of the market.
pub struct Position<'a> {
    pub price: &'a Column,
    pub unrounded: &'a mut Column,
    /// The last of the file's returns that it has followed.
    pub row: &'a mut Column,
}

/// An unrounded price to the cent; 0 for a company that has failed.
#[inline(always)]
pub fn quote(cpu: Cpu, price: f64) -> f64 {
    cpu.round_small(min(max(price, 0.0), CEILING))
}

impl<'a> Mover<'a> {
    pub fn new(market: &'a Market, config: &BatchConfig) -> Self {
        let motion = match &market.model {
            Model::Gauss { mean, sd } => {
                let [mean, sd] = [mean, sd].map(|dollars| money::to_f64(&(dollars * whole(100))));
                Motion::Add(Normal { mean, sd })
            }
            Model::Lognormal { drift, volatility } => Motion::Multiply(Normal {
                mean: money::to_f64(drift),
                sd: money::to_f64(volatility),
            }),
            Model::History(history) => Motion::Follow(&history.prices),
            Model::Bootstrap { history, block } => {
                Motion::Resample { prices: &history.prices, block: *block }
            }
        };
        Self { motion, luck: TileLuck::new(Key::of_game(config.seed), config.path) }
    }

    pub fn reset(&mut self) {
        self.luck.forget();
    }

    /// Writes each lane's next price, not yet quoted.
    #[inline(always)]
    pub fn advance(
        &mut self,
        cpu: Cpu,
        turn: &Turn,
        Position { price, unrounded, row }: Position,
        next: &mut Column,
    ) {
        let word = u64::from(turn.day - 1);
        match self.motion {
            Motion::Add(normal) => {
                normal.add_rounded(cpu, self.luck.words(turn.tile, turn.runs, word), price, next)
            }
            Motion::Multiply(Normal { mean, sd }) => {
                quantiles(cpu, self.luck.words(turn.tile, turn.runs, word), next);
                for lane in 0..LANES {
                    next[lane] = min(unrounded[lane] * exp(mean + sd * next[lane]), CEILING);
                    unrounded[lane] = next[lane];
                }
            }
            Motion::Follow(prices) => next.fill(prices[turn.day as usize]),
            Motion::Resample { prices, block } => {
                let returns = prices.len() - 1;
                let words = word
                    .is_multiple_of(block.into())
                    .then(|| self.luck.words(turn.tile, turn.runs, word));
                for lane in 0..turn.runs.len() {
                    let following = row[lane] as usize + 1;
                    let index = match words {
                        Some(words) => ((u64::from(words[lane]) * returns as u64) >> 32) as usize,
                        None => pick(following < returns, following, 0),
                    };
                    row[lane] = index as f64;
                    next[lane] =
                        min(unrounded[lane] * (prices[index + 1] / prices[index]), CEILING);
                    unrounded[lane] = next[lane];
                }
            }
        }
    }
}

impl Normal {
    /// Past this doubt, in cents, so many rough moves need the exact one that it is quicker alone.
    const MOST_DOUBT: f64 = 0.03;

    #[inline(always)]
    fn rounded(self, cpu: Cpu, z: f64) -> f64 {
        cpu.round_small(self.mean + self.sd * z)
    }

    /// Adds a move, rounded to the cent, to each price. A rough move rounds to the same cent as the
    /// exact one unless it is close to half a cent, so only those few lanes need the exact quantile.
    #[inline(always)]
    fn add_rounded(self, cpu: Cpu, words: &Column<u32>, price: &Column, next: &mut Column) {
        let doubt = self.sd * ROUGH_ERROR
            + (self.mean.abs() + 3.0 * self.sd + 1.0) * 2.0 * f64::from(f32::EPSILON);
        if doubt > Self::MOST_DOUBT {
            quantiles(cpu, words, next);
            for lane in 0..LANES {
                next[lane] = price[lane] + self.rounded(cpu, next[lane]);
            }
            return;
        }
        const SHIFT: f32 = (3 << 22) as f32;
        let (line, sure_within) = ([self.mean as f32, self.sd as f32], (0.5 - doubt) as f32);
        let mut moves = Column::filled(0f32);
        rough_quantiles(cpu, words, &mut moves);
        for lane in 0..LANES {
            let rough = cpu.loose_polynomial(moves[lane], line);
            let rounded = rough + SHIFT - SHIFT;
            moves[lane] = pick((rough - rounded).abs() < sure_within, rounded, f32::NAN);
        }
        for lane in 0..LANES {
            next[lane] = price[lane] + f64::from(moves[lane]);
        }
        for lane in cpu.lanes_where(|lane| moves[lane].is_nan()) {
            next[lane] = price[lane] + self.rounded(cpu, quantile(words[lane]));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::lanes::VectorPath;

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]
        #[test]
        fn rough_moves_never_show(mean in -3000.0..3000.0, sd in 0.0..12_000.0, seed in any::<u64>()) {
            let (normal, mut words) = (Normal { mean, sd }, Key::of_game(seed).words(0, 0));
            let words = Column(std::array::from_fn(|_| words.next().unwrap()));
            for path in VectorPath::available() {
                let mut next = Column::default();
                path.run(#[inline(always)] |cpu| normal.add_rounded(cpu, &words, &Column::default(), &mut next));
                prop_assert_eq!(next.0, words.map(|word| (mean + sd * quantile(word)).round_ties_even()));
            }
        }
    }
}
