//! How each model moves the price by a day. Prices are in cents.

use std::sync::Arc;

use super::market::{Market, Model};
use crate::base::lanes::maths::exp;
use crate::base::lanes::{Column, Cpu, LANES, pick};
use crate::base::luck::Key;
use crate::base::luck::normal::{ROUGH_ERROR, quantile, quantiles, rough_quantiles};
use crate::base::money::{self, CEILING_CENTS, whole};
use crate::formats::prices::History;
use crate::games::rows;
use crate::sim::game::Rows;
use crate::sim::kernel::{Builder, Id, Input, Range, Source, Table};

const CEILING: f64 = CEILING_CENTS as f64;
const FACTORS: Range = Range { has_negative_zero: false, ..Range::between(0.0, f64::MAX) };

/// The evening's quote, given the morning's; 0 for a company that has failed.
pub fn next_price(g: &Builder, market: &Market, price: Id) -> Id {
    let quote = |unrounded| g.round_ties_even(g.min(g.max(unrounded, 0.0), CEILING));
    let multiplied = |factor: Source<f64>| {
        let unrounded = g.state(market.opening, Range::between(0.0, CEILING));
        let next = g.min(g.multiply(unrounded.value, g.input(&Input::Wide(factor))), CEILING);
        g.set(unrounded, next);
        quote(next)
    };
    match &market.model {
        Model::Gauss { mean, sd } => {
            let [mean, sd] = [mean, sd].map(|dollars| money::to_f64(&(dollars * whole(100))));
            quote(g.add(price, g.input(&Normal { mean, sd }.steps())))
        }
        Model::Lognormal { drift, volatility } => multiplied(
            Normal { mean: money::to_f64(drift), sd: money::to_f64(volatility) }.factors(),
        ),
        Model::Record { history, rows } => match resampled_factors(history.clone(), *rows) {
            Some(factors) => multiplied(factors),
            None => {
                let played = &history.prices[rows.first as usize..];
                quote(g.lookup(&Table::new(&played[..=g.day_limit() as usize]), g.day()))
            }
        },
    }
}

fn resampled_factors(history: Arc<History>, rows: Rows) -> Option<Source<f64>> {
    let name = format!("returns of {:p}", Arc::as_ptr(&history));
    let factor = move |row: usize| history.prices[row + 1] / history.prices[row];
    rows::resampled_values(rows, (&name, FACTORS), factor)
}

#[derive(Clone, Copy, Debug)]
struct Normal {
    mean: f64,
    sd: f64,
}

impl Normal {
    /// Past this doubt, in cents, so many rough moves need the exact one that it is quicker alone.
    const MOST_DOUBT: f64 = 0.03;
    /// No word has a quantile this far from 0.
    const FARTHEST: f64 = 6.4;

    fn factors(self) -> Source<f64> {
        Source::of_words(
            format!("factors of {self:?}"),
            FACTORS,
            Key::of_game,
            #[inline(always)]
            move |cpu, words, out| {
                quantiles(cpu, words, out);
                for lane in 0..LANES {
                    out[lane] = exp(self.mean + self.sd * out[lane]);
                }
            },
        )
    }

    /// The moves, rounded to the cent.
    fn steps(self) -> Input {
        let (name, most) =
            (format!("steps of {self:?}"), self.mean.abs() + Self::FARTHEST * self.sd);
        let range = Range::whole(-most.ceil(), most.ceil());
        if self.doubt() <= Self::MOST_DOUBT {
            return Input::Narrow(Source::of_words(
                name,
                range,
                Key::of_game,
                #[inline(always)]
                move |cpu, words, out| self.small_steps(cpu, words, out),
            ));
        }
        Input::Wide(Source::of_words(
            name,
            range,
            Key::of_game,
            #[inline(always)]
            move |cpu, words, out| {
                quantiles(cpu, words, out);
                for lane in 0..LANES {
                    out[lane] = self.rounded(cpu, out[lane]);
                }
            },
        ))
    }

    #[inline(always)]
    fn rounded(self, cpu: Cpu, z: f64) -> f64 {
        cpu.round(self.mean + self.sd * z) + 0.0
    }

    /// How far a rough move may be from the exact one.
    #[inline(always)]
    fn doubt(self) -> f64 {
        self.sd * ROUGH_ERROR
            + (self.mean.abs() + 3.0 * self.sd + 1.0) * 2.0 * f64::from(f32::EPSILON)
    }

    /// A rough move rounds to the same cent as the exact one unless it is close to half a cent, so
    /// only those few lanes need the exact quantile.
    #[inline(always)]
    fn small_steps(self, cpu: Cpu, words: &Column<u32>, out: &mut Column<u32>) {
        const SHIFT: f32 = (3 << 22) as f32;
        const UNSURE: u32 = 1 << 31;
        let (line, sure_within) = ([self.mean as f32, self.sd as f32], (0.5 - self.doubt()) as f32);
        let mut rough = Column::filled(0f32);
        rough_quantiles(cpu, words, &mut rough);
        for lane in 0..LANES {
            let step = cpu.loose_polynomial(rough[lane], line);
            let is_sure = (step - (step + SHIFT - SHIFT)).abs() < sure_within;
            out[lane] =
                pick(is_sure, (step + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()), UNSURE);
        }
        let unsure = *out;
        for lane in cpu.lanes_where(|lane| unsure[lane] == UNSURE) {
            out[lane] = self.rounded(cpu, quantile(words[lane])) as i32 as u32;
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
                path.run(#[inline(always)] |cpu| normal.small_steps(cpu, &words, &mut next));
                prop_assert_eq!(next.map(|step| f64::from(step as i32)), words.map(|word| (mean + sd * quantile(word)).round_ties_even()));
            }
        }
    }
}
