//! The inputs that number the outcome of a draw. That is all that a day needs of its word of luck,
//! and is few enough bits to be kept for every strategy that meets the same runs.

use crate::base::luck::{self, Key, Reading, WORDS};
use crate::sim::kernel::{Chunk, Input, Range, Source};

/// An input is an `i32`, so the outcomes of a draw that has more are numbered from minus this.
const HALF: u64 = 1 << 31;
/// Past this many thresholds, a search in each lane is quicker than comparing with them all.
const MOST_COMPARED: usize = 64;
/// The words that are worked on at once, which fit a few vector registers.
const GROUP: usize = 32;

/// The input's value for the first of so many outcomes.
pub fn first_input(outcomes: u64) -> f64 {
    if outcomes > HALF { -(HALF as f64) } else { 0.0 }
}

/// One of `count` outcomes with equal shares of the words.
pub fn of_equal_shares(count: u64, key: impl Fn(u64) -> Key + Send + Sync + 'static) -> Input {
    let first = first_input(count);
    let range = Range::whole(first, first + (count - 1) as f64);
    if count == WORDS as u64 {
        return Input::centred_words(key);
    }
    let (name, reading) = (format!("one of {count}"), Reading::Share(count as u32));
    let centre = |words: &mut [u32]| words.iter_mut().for_each(|outcome| *outcome ^= HALF as u32);
    of_words(name, range, key, reading, (first < 0.0).then_some(centre))
}

/// The place of the first of the rising `thresholds` that the word is below. The last is above all.
/// Those from `first_possible` on stay in the input's range even if no word is left for them, since
/// a claim on the mean must know of a prize that is too rare to be drawn.
pub fn of_thresholds(
    thresholds: &[u64],
    first_possible: usize,
    key: impl Fn(u64) -> Key + Send + Sync + 'static,
) -> Input {
    let passable = thresholds.iter().map_while(|&threshold| u32::try_from(threshold).ok());
    let passable = Vec::from_iter(passable);
    let name = format!("one of {passable:?}");
    let range = Range::whole(first_possible as f64, passable.len() as f64);
    let (reading, is_done) = match passable[..] {
        [only] => (Reading::AtLeast(only), true),
        _ => (Reading::WORD, false),
    };
    let then = (!is_done).then_some(
        #[inline(always)]
        move |words: &mut [u32]| count_passed(&passable, words),
    );
    of_words(name, range, key, reading, then)
}

/// Puts in place of each of `words` how many of the rising `thresholds` it is not below.
#[inline(always)]
fn count_passed(thresholds: &[u32], words: &mut [u32]) {
    if thresholds.len() > MOST_COMPARED {
        for word in words {
            *word = thresholds.partition_point(|threshold| threshold <= word) as u32;
        }
        return;
    }
    for words in words.as_chunks_mut::<GROUP>().0 {
        let mut passed = [0; GROUP];
        for &threshold in thresholds {
            for lane in 0..GROUP {
                passed[lane] += u32::from(threshold <= words[lane]);
            }
        }
        *words = passed;
    }
}

/// A `reading` of the words, which may `then` be changed in place, a multiple of [`GROUP`] at a time.
fn of_words(
    name: String,
    range: Range,
    key: impl Fn(u64) -> Key + Send + Sync + 'static,
    reading: Reading,
    then: Option<impl Fn(&mut [u32]) + Clone + Send + Sync + 'static>,
) -> Input {
    Input::Narrow(Source::new(format!("{name} from {:?}", key(0)), range, move |seed, path| {
        let (key, then) = (key(seed), then.clone());
        move |runs: &[u64], chunk: u32, out: &mut Chunk<u32>| {
            luck::draw(key, path, runs, chunk.into(), reading, out);
            let Some(then) = &then else { return };
            path.run(
                #[inline(always)]
                |_| {
                    for column in out {
                        then(&mut column[..runs.len().next_multiple_of(GROUP)]);
                    }
                },
            );
        }
    }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::lanes::VectorPath;

    fn assert_numbers(input: Input, outcome_of: impl Fn(u64) -> f64) {
        let Input::Narrow(source) = input else { panic!("outcomes are whole numbers") };
        let runs = Vec::from_iter(0..37);
        for path in VectorPath::available() {
            let mut out = Chunk::default();
            (source.start)(5, path)(&runs, 2, &mut out);
            for &run in &runs {
                for (column, word) in out.iter().zip(Key::of_game(5).words(run, 32)) {
                    let value = f64::from(column[run as usize] as i32);
                    assert_eq!(value, outcome_of(word.into()));
                    assert!((source.range.low..=source.range.high).contains(&value));
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn equal_shares_cut_the_words_evenly(count in prop_oneof![1..50u64, 1..1u64 << 32, Just(1 << 32)]) {
            let outcome_of = |word: u64| first_input(count) + (word * count / (1 << 32)) as f64;
            assert_numbers(of_equal_shares(count, Key::of_game), outcome_of);
        }

        #[test]
        fn a_word_gets_the_place_of_the_first_threshold_above_it(
            count in prop_oneof![0..4usize, 60..70usize], edges in prop::collection::vec(0..=16u64, 70),
        ) {
            let mut thresholds = Vec::from_iter(edges[..count].iter().chain(&[16]).map(|edge| edge << 28));
            thresholds.sort();
            let outcome_of = |word| thresholds.iter().position(|&threshold| word < threshold).unwrap() as f64;
            assert_numbers(of_thresholds(&thresholds, 0, Key::of_game), outcome_of);
        }
    }
}
