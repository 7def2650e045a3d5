//! One ChaCha8 block for every run of a tile at once: the words of `rand_chacha`, in columns.

use super::quarter_round::quarter_round;
use super::{CHUNK_DAYS, Key, Reading};
use crate::base::lanes::{Column, LANES, VectorPath};

/// Up to this many runs, `rand_chacha` is quicker than a whole tile.
const NARROW: usize = 2;
/// The lanes of the widest vector. Blocks are made in multiples of this, so no scalar loop is left.
const GROUP: usize = 16;

/// The current block of one source of luck for one tile.
pub struct TileLuck {
    key: Key,
    path: VectorPath,
    words: Box<[Column<u32>; CHUNK_DAYS]>,
    /// The tile and the block that `words` holds.
    held: Option<(usize, u64)>,
}

impl TileLuck {
    pub fn new(key: Key, path: VectorPath) -> Self {
        Self { key, path, words: Box::default(), held: None }
    }

    pub fn key(&self) -> Key {
        self.key
    }

    /// Call when new runs are seated. Runs change lanes only between blocks, which needs no call.
    pub fn forget(&mut self) {
        self.held = None;
    }

    /// Word number `index` of each of `runs`, the runs in the lanes of `tile`.
    #[inline]
    pub fn words(&mut self, tile: usize, runs: &[u64], index: u64) -> &Column<u32> {
        let block = index / CHUNK_DAYS as u64;
        if self.held != Some((tile, block)) {
            self.held = Some((tile, block));
            draw(self.key, self.path, runs, block, Reading::WORD, &mut self.words);
        }
        &self.words[index as usize % CHUNK_DAYS]
    }
}

/// Writes a `reading` of the words of ChaCha block number `block` for each of `runs`.
pub fn draw(
    key: Key,
    path: VectorPath,
    runs: &[u64],
    block: u64,
    reading: Reading,
    out: &mut [Column<u32>; CHUNK_DAYS],
) {
    let mut streams = Column::filled(0);
    let differing = path.run(
        #[inline(always)]
        |_| {
            streams.iter_mut().zip(runs).fold(0, |differing, (low, &run)| {
                *low = run as u32;
                differing | (run ^ runs[0])
            })
        },
    );
    // The high half of the runs' numbers is the same in all but one of millions of tiles.
    if runs.len() <= NARROW || differing >> 32 != 0 {
        for (lane, &run) in runs.iter().enumerate() {
            let words = key.words(run, block * CHUNK_DAYS as u64);
            out.iter_mut().zip(words).for_each(|(column, word)| column[lane] = reading.of(word));
        }
        return;
    }
    let mut start = [0; CHUNK_DAYS];
    for (word, bytes) in start.iter_mut().zip(b"expand 32-byte k".chunks(4).chain(key.0.chunks(4)))
    {
        *word = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    }
    (start[12], start[13]) = (block as u32, (block >> 32) as u32);
    start[15] = (runs[0] >> 32) as u32;
    path.run(
        #[inline(always)]
        |_cpu| {
            #[cfg(target_arch = "x86_64")]
            if let Some(features) = _cpu.path().avx512() {
                return super::avx512::draw(features, start, &streams, runs.len(), reading, out);
            } else if let Some(features) = _cpu.path().avx2() {
                return super::avx2::draw(features, start, &streams, runs.len(), reading, out);
            }
            // Each arm names its reading again, so that its loop is compiled for that one alone.
            let streams = &streams[..runs.len().next_multiple_of(GROUP).min(LANES)];
            match reading {
                Reading::Plus(offset) => draw_tile(start, streams, Reading::Plus(offset), out),
                Reading::AtLeast(word) => draw_tile(start, streams, Reading::AtLeast(word), out),
                Reading::Share(count) => draw_tile(start, streams, Reading::Share(count), out),
            }
        },
    );
}

/// Left to the vectoriser. `streams` are the low halves of the runs' numbers.
#[inline(always)]
fn draw_tile(
    mut start: [u32; CHUNK_DAYS],
    streams: &[u32],
    reading: Reading,
    out: &mut [Column<u32>; CHUNK_DAYS],
) {
    for lane in 0..streams.len() {
        start[14] = streams[lane];
        let mixed = double_round(double_round(double_round(double_round(start))));
        for word in 0..CHUNK_DAYS {
            out[word][lane] = reading.of(mixed[word].wrapping_add(start[word]));
        }
    }
}

#[inline(always)]
fn double_round(mut x: [u32; CHUNK_DAYS]) -> [u32; CHUNK_DAYS] {
    quarter_round(&mut x, [0, 4, 8, 12]);
    quarter_round(&mut x, [1, 5, 9, 13]);
    quarter_round(&mut x, [2, 6, 10, 14]);
    quarter_round(&mut x, [3, 7, 11, 15]);
    quarter_round(&mut x, [0, 5, 10, 15]);
    quarter_round(&mut x, [1, 6, 11, 12]);
    quarter_round(&mut x, [2, 7, 8, 13]);
    quarter_round(&mut x, [3, 4, 9, 14]);
    x
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]
        #[test]
        fn tiles_hold_the_words_of_rand_chacha(
            seed in any::<u64>(),
            first in prop_oneof![0..1u64 << 40, Just((1 << 32) - 500)],
            steps in prop::collection::vec(0..1000u64, 1..=LANES),
            index in 0..1u64 << 40,
        ) {
            let key = Key::of_event(seed, "audit");
            let runs = Vec::from_iter(steps.iter().map(|step| first + step));
            for path in VectorPath::available() {
                let mut luck = TileLuck::new(key, path);
                for (lane, &run) in runs.iter().enumerate() {
                    let word = luck.words(0, &runs, index)[lane];
                    prop_assert_eq!(Some(word), key.words(run, index).next());
                }
            }
        }

        #[test]
        fn a_reading_is_that_of_each_word(seed in any::<u64>(), runs in 1..=LANES as u64, shift in 0..32, tie in 0..2u32) {
            let (key, runs) = (Key::of_game(seed), Vec::from_iter(0..runs));
            let word = |run: u64, day: usize| key.words(run, 32 + day as u64).next().unwrap();
            let number = word(0, 0).saturating_add(tie);
            for reading in [Reading::Plus(number), Reading::AtLeast(number), Reading::AtLeast(0), Reading::Share(number >> shift)] {
                for path in VectorPath::available() {
                    let mut out = Box::default();
                    draw(key, path, &runs, 2, reading, &mut out);
                    for (lane, day) in (0..runs.len()).step_by(3).flat_map(|lane| [(lane, 0), (lane, 15)]) {
                        prop_assert_eq!(out[day][lane], reading.of(word(runs[lane], day)));
                    }
                }
            }
        }
    }
}
