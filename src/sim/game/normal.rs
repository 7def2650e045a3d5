//! The inputs that are made of normal numbers, each from the luck whose key `key` makes of the seed.

use crate::base::lanes::maths::exp;
use crate::base::lanes::{Column, Cpu, LANES, pick};
use crate::base::luck::Key;
use crate::base::luck::normal::{ROUGH_ERROR, quantile, quantiles, rough_quantiles};
use crate::sim::kernel::{Input, Range, Source};

/// No word has a quantile this far from 0.
pub const FARTHEST: f64 = 6.4;

/// Standard normal numbers.
pub fn standard(key: impl Fn(u64) -> Key + Send + Sync + 'static) -> Input {
    let range = Range::between(-FARTHEST, FARTHEST);
    Input::Wide(Source::of_words("normal quantiles".into(), range, key, quantiles))
}

/// Lognormal factors, which the graph takes to be at most `most`.
pub fn factors(
    drift: f64,
    volatility: f64,
    most: f64,
    key: impl Fn(u64) -> Key + Send + Sync + 'static,
) -> Input {
    Input::Wide(Source::of_words(
        format!("growth of {drift:?} give or take {volatility:?}"),
        Range { has_negative_zero: false, ..Range::between(0.0, most) },
        key,
        #[inline(always)]
        move |cpu, words, out| {
            quantiles(cpu, words, out);
            for lane in 0..LANES {
                out[lane] = exp(drift + volatility * out[lane]);
            }
        },
    ))
}

/// Normal moves, rounded to the cent.
pub fn steps(mean: f64, sd: f64, key: impl Fn(u64) -> Key + Send + Sync + 'static) -> Input {
    let normal = Normal { mean, sd };
    let (name, most) = (format!("steps of {normal:?}"), mean.abs() + FARTHEST * sd);
    let range = Range::whole(-most.ceil(), most.ceil());
    if normal.doubt() <= Normal::MOST_DOUBT {
        return Input::Narrow(Source::of_words(
            name,
            range,
            key,
            #[inline(always)]
            move |cpu, words, out| normal.small_steps(cpu, words, out),
        ));
    }
    Input::Wide(Source::of_words(
        name,
        range,
        key,
        #[inline(always)]
        move |cpu, words, out| {
            quantiles(cpu, words, out);
            for lane in 0..LANES {
                out[lane] = normal.rounded(cpu, out[lane]);
            }
        },
    ))
}

#[derive(Clone, Copy, Debug)]
struct Normal {
    mean: f64,
    sd: f64,
}

impl Normal {
    /// Past this doubt, in cents, so many rough moves need the exact one that it is quicker alone.
    const MOST_DOUBT: f64 = 0.03;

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
