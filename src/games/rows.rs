//! Which row of a record each run meets on each day, for every game that plays one.
//!
//! A game [`read`]s its [`Rows`] from `[rules.data]`, and looks its columns up at [`today`].

use std::ops;

use super::options::one_of;
use crate::base::error::Result;
use crate::base::lanes::{Column, LANES, pick};
use crate::base::limits;
use crate::base::luck::{self, CHUNK_DAYS, Key, TileLuck};
use crate::base::money::whole;
use crate::formats::document::Node;
use crate::sim::game::{Order, Rows};
use crate::sim::kernel::{Builder, Chunk, Id, Input, Range, Source};

/// The keys that [`read`] reads.
pub const KEYS: [&str; 2] = ["order", "block"];

/// The order that the table `data` gives, if there is one, to a record of `count` rows.
pub fn read(data: Option<&Node>, count: usize, usual_block: u32) -> Result<Rows> {
    let Some(data) = data else { return Ok(Rows::new(Order::History, count)) };
    let block = data.read("block", |block| block.count(1, limits::DAYS.into()))?;
    let block = block.map_or(usual_block, |block| block as u32);
    let all = [Order::History, Order::Rolling, Order::Shuffle, Order::Bootstrap { block }];
    let all = all.map(|order| (order.name(), order));
    let order = data.read("order", |node| one_of(node, "order", &all))?.unwrap_or(Order::History);
    match data.get("block") {
        Some(block) if !matches!(order, Order::Bootstrap { .. }) => Err(block
            .error(format_args!("means nothing in the order `{}`", order.name()))
            .help("remove it, or write `order = \"bootstrap\"`")),
        _ => Ok(Rows::new(order, count)),
    }
}

/// The keys that give this order again.
pub fn resolved(rows: Rows) -> Vec<Node> {
    let mut keys = vec![Node::of_text("order", rows.order.name())];
    if let Order::Bootstrap { block } = rows.order {
        keys.push(Node::of_number("block", &whole(block)));
    }
    keys
}

/// The row of a run's first day, or where the rows are resampled, the first of them.
pub fn opening(g: &Builder, rows: Rows) -> Id {
    let day_limit = g.day_limit();
    match rows.most_runs(day_limit) {
        Some(runs) => g.add(g.min(g.run(), (runs - 1) as f64), f64::from(rows.first)),
        None => g.constant(rows.first.into()),
    }
}

/// Today's row if none were resampled. In a warm-up it is before the opening, and on the morning
/// after the last day it may be past the record.
pub fn in_place(g: &Builder, rows: Rows) -> Id {
    g.add(opening(g, rows), g.subtract(g.day(), 1.0))
}

/// The row that a run meets today, among all of the record. If the rows are resampled it is an
/// input of the graph, and so unknown in a warm-up.
pub fn today(g: &Builder, rows: Rows) -> Id {
    match resampled(rows, 0..rows.count) {
        Some(source) => g.add(g.input(&Input::Narrow(source)), f64::from(rows.first)),
        None => in_place(g, rows),
    }
}

/// What `value` makes of [`today`]'s row, if the rows are resampled. It spares the kernel a lookup.
/// Only equal functions may share a `name`.
pub fn resampled_values(
    rows: Rows,
    (name, range): (&str, Range),
    value: impl Fn(usize) -> f64 + Clone + Send + Sync + 'static,
) -> Option<Source<f64>> {
    resampled_within(rows, rows.numbers(), (name, range), value)
}

/// The same for something that has only the rows of its `life`. Where today's row is not among them,
/// it meets another that is: in a shuffle, each of its own once, on the days of its life.
pub fn resampled_within(
    rows: Rows,
    life: ops::Range<usize>,
    (name, range): (&str, Range),
    value: impl Fn(usize) -> f64 + Clone + Send + Sync + 'static,
) -> Option<Source<f64>> {
    let [start, end] =
        [life.start, life.end].map(|row| (row as u32).saturating_sub(rows.first).min(rows.count));
    let source = resampled(rows, Some(start..end).filter(|life| !life.is_empty())?)?;
    let name = format!("{name} at {} from {}", source.name, rows.first);
    Some(Source::new(name, range, move |seed, path| {
        let (mut fill, value) = ((source.start)(seed, path), value.clone());
        let mut met = Box::<Chunk<u32>>::default();
        move |runs: &[u64], chunk: u32, out: &mut Chunk<f64>| {
            fill(runs, chunk, &mut met);
            for (out, met) in out.iter_mut().zip(&*met) {
                for (out, row) in out.iter_mut().zip(&met[..runs.len()]) {
                    *out = value((rows.first + row) as usize);
                }
            }
        }
    }))
}

/// The rows of a `life`, counted from the first that is played.
fn resampled(rows: Rows, life: ops::Range<u32>) -> Option<Source<u32>> {
    match rows.order {
        Order::History | Order::Rolling => None,
        Order::Shuffle => Some(shuffled(rows.count, life)),
        Order::Bootstrap { block } => Some(drawn(rows.count, block, life)),
    }
}

fn below(count: u32) -> Range {
    Range::whole(0.0, f64::from(count - 1))
}

/// `block` rows in a row, from one that the word of the block's first day picks.
fn drawn(count: u32, block: u32, life: ops::Range<u32>) -> Source<u32> {
    let (start, length) = (life.start, life.end - life.start);
    Source::new(
        format!("{life:?} of {count} rows in blocks of {block}"),
        below(count),
        move |seed, path| {
            let mut luck = TileLuck::new(Key::of_game(seed), path);
            move |runs: &[u64], chunk: u32, out: &mut Chunk<u32>| {
                luck.forget();
                for (day, out) in (chunk * CHUNK_DAYS as u32..).zip(out) {
                    let words = luck.words(0, runs, (day - day % block).into());
                    let along = day % block % count;
                    for (out, &word) in out.iter_mut().zip(&words[..runs.len()]) {
                        let row = ((u64::from(word) * u64::from(count)) >> 32) as u32 + along;
                        *out = pick(row < count, row, row.wrapping_sub(count));
                    }
                    let outside = out[..runs.len()].iter_mut().take_while(|_| length < count);
                    for row in outside.filter(|row| row.wrapping_sub(start) >= length) {
                        *row = start + *row % length;
                    }
                }
            }
        },
    )
}

fn shuffled(count: u32, life: ops::Range<u32>) -> Source<u32> {
    let name = format!("{life:?} of {count} rows shuffled");
    let permutation = Permutation::of(count, life);
    Source::new(name, below(count), move |seed, path| {
        let mut keys = Box::<Chunk<u32>>::default();
        move |runs: &[u64], chunk: u32, out: &mut Chunk<u32>| {
            luck::draw(Key::of_game(seed), path, runs, 0, luck::Reading::WORD, &mut keys);
            path.run(
                #[inline(always)]
                |_| {
                    for (day, out) in (chunk * CHUNK_DAYS as u32..).zip(out.iter_mut()) {
                        permutation.fill(day % count, &keys, runs.len(), out);
                    }
                },
            );
        }
    })
}

/// A permutation that gives any one of its places without holding the others: a Feistel network,
/// keyed by a run's first words, on a grid just large enough for the rows. A number that lands outside
/// them goes through it again (Black and Rogaway, "Ciphers with arbitrary finite domains").
#[derive(Clone, Copy)]
struct Permutation {
    /// The rows that it permutes.
    start: u32,
    length: u32,
    /// The grid is `height` by 2^`low_bits`.
    low_bits: u32,
    height: u32,
}

impl Permutation {
    /// Each changes both coordinates, and takes two words.
    const ROUNDS: usize = 6;
    /// A network on a narrower grid would favour some orders.
    const LEAST_SIDE: u32 = 8;

    fn of(count: u32, life: ops::Range<u32>) -> Self {
        let low_bits = (count.ilog2() / 2).max(Self::LEAST_SIDE.ilog2());
        Self {
            start: life.start,
            length: life.end - life.start,
            low_bits,
            height: count.div_ceil(1 << low_bits).max(Self::LEAST_SIDE),
        }
    }

    #[inline(always)]
    fn fill(self, place: u32, keys: &Chunk<u32>, lanes: usize, out: &mut Column<u32>) {
        let is_outside = |row: u32| row.wrapping_sub(self.start) >= self.length;
        if is_outside(place) {
            return out.fill(self.start);
        }
        for lane in 0..lanes.next_multiple_of(16).min(LANES) {
            out[lane] = self.on_grid(place, keys, lane);
        }
        for lane in 0..lanes {
            while is_outside(out[lane]) {
                out[lane] = self.on_grid(out[lane], keys, lane);
            }
        }
        out[lanes..].fill(0);
    }

    #[inline(always)]
    fn on_grid(self, number: u32, keys: &Chunk<u32>, lane: usize) -> u32 {
        let mask = (1 << self.low_bits) - 1;
        let (mut high, mut low) = (number >> self.low_bits, number & mask);
        for round in 0..Self::ROUNDS {
            low = (low + mixed(high ^ keys[2 * round][lane])) & mask;
            high += (mixed(low ^ keys[2 * round + 1][lane]) * self.height) >> 16;
            high = pick(high < self.height, high, high.wrapping_sub(self.height));
        }
        high << self.low_bits | low
    }
}

/// Sixteen bits, each of which depends on all of `word`.
#[inline(always)]
fn mixed(word: u32) -> u32 {
    let word = word.wrapping_mul(0x7feb_352d);
    (word ^ word >> 15).wrapping_mul(0x846c_a68b) >> 16
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::base::lanes::VectorPath;

    /// The first `days` rows of each of `runs`.
    fn met(source: &Source<u32>, path: VectorPath, runs: &[u64], days: usize) -> Vec<Vec<u32>> {
        let (mut fill, mut chunk) = ((source.start)(7, path), Box::<Chunk<u32>>::default());
        let mut rows = vec![Vec::new(); runs.len()];
        for (runs, rows) in runs.chunks(LANES).zip(rows.chunks_mut(LANES)) {
            for number in 0..days.div_ceil(CHUNK_DAYS) {
                fill(runs, number as u32, &mut chunk);
                for (lane, rows) in rows.iter_mut().enumerate() {
                    rows.extend(chunk.iter().map(|day| day[lane]).take(days - rows.len()));
                }
            }
        }
        rows
    }

    fn shuffles(count: u32, runs: u64, days: usize) -> Vec<Vec<u32>> {
        let path = VectorPath::available().into_iter().last().unwrap();
        met(&shuffled(count, 0..count), path, &Vec::from_iter(0..runs), days)
    }

    /// How many standard deviations the chi-square of `seen` is from that of `kinds` equal chances.
    fn unevenness<T: Eq + std::hash::Hash>(seen: impl Iterator<Item = T>, kinds: usize) -> f64 {
        let mut counts = HashMap::new();
        seen.for_each(|kind| *counts.entry(kind).or_insert(0.0) += 1.0);
        let (all, freedom) = (counts.values().sum::<f64>(), kinds as f64 - 1.0);
        let squares: f64 = counts.values().map(|count| count * count).sum();
        (squares * kinds as f64 / all - all - freedom).abs() / (2.0 * freedom).sqrt()
    }

    #[test]
    fn a_shuffle_has_each_row_once_whoever_plays_beside_it() {
        for count in [1, 2, 17, 64, 65, 1000, 2147] {
            let alone = shuffles(count, 1, count as usize).remove(0);
            for path in VectorPath::available() {
                let mut among =
                    met(&shuffled(count, 0..count), path, &[9, 4, 0], count as usize).remove(2);
                assert_eq!(among, alone);
                among.sort_unstable();
                assert_eq!(among, Vec::from_iter(0..count));
            }
        }
    }

    #[test]
    fn a_short_life_meets_each_of_its_rows_once_and_with_the_others_where_it_can() {
        let path = VectorPath::available()[0];
        let [all, own] =
            [0..200, 50..90].map(|life| met(&shuffled(200, life), path, &[3], 200).remove(0));
        for day in (50..90).filter(|&day| (50..90).contains(&all[day])) {
            assert_eq!(own[day], all[day]);
        }
        let mut own = own[50..90].to_vec();
        own.sort_unstable();
        assert_eq!(own, Vec::from_iter(50..90));
    }

    #[test]
    fn every_order_is_as_likely_as_any_other() {
        assert!(unevenness(shuffles(5, 2400, 5).into_iter(), 120) < 4.0);
        // Two days that share a line of the grid, or a column of it.
        let long = shuffles(64, 12_000, 9);
        for later in [1, 8] {
            assert!(unevenness(long.iter().map(|rows| (rows[0], rows[later])), 64 * 63) < 4.0);
        }
        let huge = shuffles(1_000_000, 2000, 2);
        let tenths = huge.iter().map(|rows| (rows[0] / 100_000, rows[1] / 100_000));
        assert!(unevenness(tenths, 100) < 4.0);
    }

    #[test]
    fn a_block_starts_where_its_first_word_points_and_wraps_round() {
        let rows = met(&drawn(10, 3, 0..10), VectorPath::available()[0], &[5], 40).remove(0);
        let words = Vec::from_iter(Key::of_game(7).words(5, 0).take(40));
        for (day, row) in rows.into_iter().enumerate() {
            let first = (f64::from(words[day / 3 * 3]) / luck::WORDS * 10.0) as usize;
            assert_eq!(row as usize, (first + day % 3) % 10);
        }
    }
}
