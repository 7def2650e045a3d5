//! Seeded luck. A run's words depend on the seed, the run and the day, never on a strategy.
//!
//! A [`Key`] defines the words of each run. [`TileLuck`] and [`draw`] give the same words for a whole
//! tile at once, or a [`Reading`] of them, and [`normal`] turns words into normal draws.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod chacha;
pub mod normal;
mod quarter_round;
mod reading;

use num_traits::ToPrimitive;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use chacha::{TileLuck, draw};
pub use reading::Reading;

use crate::base::money::{Fraction, whole};

/// The words in a ChaCha block, and so the days of a chunk.
pub const CHUNK_DAYS: usize = 16;

/// The number of different words.
pub const WORDS: f64 = (1u64 << 32) as f64;

/// A ChaCha key: one source of luck, with a stream for each run.
#[derive(Clone, Copy, Debug)]
pub struct Key([u8; 32]);

impl Key {
    pub fn of_game(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(key)
    }

    pub fn of_strategy(seed: u64) -> Self {
        let mut key = Self::of_game(seed);
        key.0[8] = 1;
        key
    }

    /// What a bot may seed its own generator with in `run`.
    pub fn bot_seed(seed: u64, run: u64) -> u32 {
        Self::of_strategy(seed).words(run, 0).next().unwrap_or_default()
    }

    /// Luck of its own for the event whose trace column is `column`.
    pub fn of_event(seed: u64, column: &str) -> Self {
        let mut key = Self::of_game(seed);
        key.0[8] = 2;
        key.0[16..24].copy_from_slice(&fnv1a(column).to_le_bytes());
        key
    }

    /// The words of `run` from number `first` on. This is the definition of luck.
    pub fn words(self, run: u64, first: u64) -> impl Iterator<Item = u32> {
        let mut generator = ChaCha8Rng::from_seed(self.0);
        generator.set_stream(run);
        generator.set_word_pos(first.into());
        std::iter::repeat_with(move || generator.next_u32())
    }
}

/// The hash by which a name gets luck of its own.
pub fn fnv1a(name: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    name.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// The top 32 bits of the output of SplitMix64 that has this `number`, from 1. Both arguments are whole
/// and below 2^52. It serves runs that each want another place in their luck, for which ChaCha would
/// have to make a block of 16 words.
#[inline(always)]
pub fn word_at(seed: f64, number: f64) -> f64 {
    // Adding 2^52 leaves a whole number in the low bits, which every kind of vector can do.
    const SHIFT: f64 = (1u64 << 52) as f64;
    let integer = |whole: f64| (whole + SHIFT).to_bits() ^ SHIFT.to_bits();
    let state = integer(seed).wrapping_add(integer(number).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    f64::from_bits((mixed ^ mixed >> 31) >> 32 | SHIFT.to_bits()) - SHIFT
}

/// Something of this chance, from 0 to 1, happens when its word is below the result.
pub fn threshold(chance: &Fraction) -> u64 {
    (chance * whole(1u64 << 32)).to_integer().to_u64().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_42_gives_the_reference_words() {
        let table = [
            (0, [428845191, 1495741553, 379451179, 1227066020], 3016862550),
            (1, [3896940734, 3336604777, 1612016457, 867478390], 3458690538),
            (5_000_000_000, [4186761223, 929655896, 3972911408, 4186243603], 1003096577),
        ];
        for (run, first, hundredth) in table {
            assert_eq!(Key::of_game(42).words(run, 0).take(4).collect::<Vec<u32>>(), first);
            assert_eq!(Key::of_game(42).words(run, 100).next(), Some(hundredth));
        }
    }

    #[test]
    fn a_word_at_any_place_is_that_of_splitmix64() {
        let published = [6457827717110365317u64, 3203168211198807973, 9817491932198370423];
        for (number, output) in (1..).zip(published) {
            assert_eq!(word_at(1234567.0, number.into()), (output >> 32) as f64);
        }
    }

    #[test]
    fn a_certain_thing_beats_every_word() {
        assert_eq!(threshold(&whole(1)), u64::from(u32::MAX) + 1);
    }
}
