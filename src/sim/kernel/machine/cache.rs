//! [`InputCache`]: luck that is drawn once for all the kernels that play the same runs.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::packed::{Bits, Packed};
use super::rows::{Request, Rows};
use super::transpose::{RunDays, Transpose};
use crate::base::lanes::{Column, LANES};
use crate::sim::kernel::source::{Chunk, Fill, Source};

/// Making a run's chunk costs about as much as asking so many times whether it has been made.
const ASKS_PER_MAKING: usize = 3;

/// The inputs of one block of runs. What does not fit is made anew each time.
pub struct InputCache {
    narrow: Sources<u32>,
    wide: Sources<f64>,
    room: Room,
    bytes: usize,
}

pub struct Room {
    runs: Range<u64>,
    /// The kernels that play them.
    readers: usize,
    /// The most runs that the memory in hand is for.
    widest: usize,
    /// What is left to take.
    bytes: usize,
}

#[derive(Default)]
pub struct Sources<T> {
    /// Where each is among the `kept`, by its name.
    places: FxHashMap<Arc<str>, usize>,
    kept: Vec<Kept<T>>,
    /// The last that was asked for, with its place. Names are long, and most kernels have one source.
    last: Option<(Arc<str>, usize)>,
}

impl InputCache {
    pub fn new(bytes: usize, readers: usize) -> Self {
        let room = Room { runs: 0..0, readers, bytes, widest: 0 };
        Self { narrow: Sources::default(), wide: Sources::default(), room, bytes }
    }

    /// Forgets the last block, and keeps its memory for `runs`.
    pub fn begin(&mut self, runs: Range<u64>) {
        if runs.clone().count() > self.room.widest {
            *self = Self::new(self.bytes, self.room.readers);
            self.room.widest = runs.clone().count();
        }
        self.narrow.kept.iter_mut().for_each(|kept| kept.begin(&runs));
        self.wide.kept.iter_mut().for_each(|kept| kept.begin(&runs));
        self.room.runs = runs;
    }
}

/// What a source's values may be.
pub trait Cached: Transpose + 'static {
    fn sources(cache: &mut InputCache) -> (&mut Sources<Self>, &mut Room);

    /// Room for one chunk of so many `runs`.
    fn rows(_source: &Source<Self>, runs: usize) -> Box<dyn Rows<Self>> {
        Box::new(vec![RunDays::default(); runs])
    }
}

impl Cached for f64 {
    fn sources(cache: &mut InputCache) -> (&mut Sources<Self>, &mut Room) {
        (&mut cache.wide, &mut cache.room)
    }
}

impl Cached for u32 {
    fn sources(cache: &mut InputCache) -> (&mut Sources<Self>, &mut Room) {
        (&mut cache.narrow, &mut cache.room)
    }

    fn rows(source: &Source<Self>, runs: usize) -> Box<dyn Rows<Self>> {
        match source.range.high {
            _ if source.range.low < 0.0 => Box::new(vec![RunDays::default(); runs]),
            ..2.0 => Box::new(Bits::new(runs)),
            ..4.0 => Box::new(Packed::<2>::new(runs)),
            ..16.0 => Box::new(Packed::<4>::new(runs)),
            ..256.0 => Box::new(Packed::<8>::new(runs)),
            _ => Box::new(vec![RunDays::default(); runs]),
        }
    }
}

/// One source, in the runs from `first` on.
pub struct Kept<T> {
    readers: usize,
    first: u64,
    all: Vec<u64>,
    /// For each run, how many chunks have been made, from the first on.
    made: Vec<u32>,
    chunks: Vec<KeptChunk>,
    rows: Vec<Box<dyn Rows<T>>>,
}

struct KeptChunk {
    /// Its place among the rows.
    rows: usize,
    /// How many runs have it.
    runs: usize,
    /// How many it has been asked for.
    asked: usize,
}

impl<T: 'static> Kept<T> {
    /// Once all runs have a `chunk`, no reader needs to ask which do. The last one that a reader has
    /// played to its end, which is so many `back`, tells about how many runs each will ask for.
    fn is_worth_making_for_all(&self, chunk: usize, back: usize) -> bool {
        let all = self.made.len();
        let earlier = |back: usize| chunk.checked_sub(back).map(|earlier| &self.chunks[earlier]);
        let asked = earlier(back).map_or(all, |earlier| earlier.asked.min(all));
        earlier(1).is_none_or(|before| before.runs == all)
            && asked * self.readers > ASKS_PER_MAKING * all
    }

    fn rows(&mut self, chunk: u32) -> &mut dyn Rows<T> {
        &mut *self.rows[self.chunks[chunk as usize].rows]
    }

    fn begin(&mut self, runs: &Range<u64>) {
        self.first = runs.start;
        self.all = runs.clone().collect();
        self.made.clear();
        self.made.resize(runs.clone().count(), 0);
        self.chunks.iter_mut().for_each(|chunk| (chunk.runs, chunk.asked) = (0, 0));
    }
}

impl Request<'_> {
    /// Writes the values of `source` to `out`. `fill` makes those that no `cache` has.
    pub fn serve<T: Cached>(
        self,
        source: &Source<T>,
        fill: &mut Fill<T>,
        cache: Option<&mut InputCache>,
        out: &mut Chunk<T>,
    ) {
        let Some(kept) = cache.and_then(|cache| self.kept(source, cache)) else {
            return fill(self.runs, self.chunk, out);
        };
        if self.stock(kept, 1, fill, out) < self.runs.len() {
            let first = kept.first;
            kept.rows(self.chunk).load(self, first, out);
        }
    }

    /// The same for a source of 0 and 1, as `bits` from the first day's up. There may be two `chunks`
    /// if the first is odd. `room` is overwritten.
    pub fn serve_bits(
        self,
        (source, fill): (&Source<u32>, &mut Fill<u32>),
        mut cache: Option<&mut InputCache>,
        chunks: usize,
        room: &mut Chunk<u32>,
        bits: &mut Column<u32>,
    ) {
        assert!(chunks == 1 || chunks == 2 && self.chunk % 2 == 1);
        let request = |later: usize| Self { chunk: self.chunk + later as u32, ..self };
        if let Some(cache) = cache.as_deref_mut()
            && self.kept(source, cache).is_some()
            && let Some(kept) = request(chunks - 1).kept(source, cache)
        {
            (0..chunks).for_each(|later| _ = request(later).stock(kept, later + 1, fill, room));
            let first = kept.first;
            if let Some(rows) = (kept.rows(self.chunk) as &dyn Any).downcast_ref::<Bits>() {
                return rows.load_bits(self, first, bits);
            }
        }
        for later in 0..chunks {
            request(later).serve(source, fill, cache.as_deref_mut(), room);
            self.path.run(
                #[inline(always)]
                |_| Bits::append(room, later, bits),
            );
        }
    }

    /// Sees to it that all the runs are `kept`. Gives the number of those that had to be made, whose
    /// values are left in the first lanes of `out`. The reader has played the chunk so many `back`.
    fn stock<T: Cached>(
        self,
        kept: &mut Kept<T>,
        back: usize,
        fill: &mut Fill<T>,
        out: &mut Chunk<T>,
    ) -> usize {
        let (chunk, all) = (self.chunk as usize, kept.made.len());
        kept.chunks[chunk].asked += self.runs.len();
        if kept.chunks[chunk].runs == 0 && kept.is_worth_making_for_all(chunk, back) {
            for runs in kept.all.chunks(LANES) {
                fill(runs, self.chunk, out);
                kept.rows[kept.chunks[chunk].rows].store(Request { runs, ..self }, kept.first, out);
            }
            kept.made.fill(self.chunk + 1);
            kept.chunks[chunk].runs = all;
        }
        if kept.chunks[chunk].runs < all { self.make_missing(kept, fill, out) } else { 0 }
    }

    /// Makes and keeps the chunk for those of the runs that lack it, and gives their number. Their
    /// values are left in the first lanes of `out`.
    fn make_missing<T: Cached>(
        self,
        kept: &mut Kept<T>,
        fill: &mut Fill<T>,
        out: &mut Chunk<T>,
    ) -> usize {
        let Kept { first, made, chunks, rows, .. } = kept;
        let (first, made, kept) = (*first, &mut made[..], &mut chunks[self.chunk as usize]);
        if self.runs.iter().all(|&run| made[(run - first) as usize] > self.chunk) {
            return 0;
        }
        let (mut missing, mut count, mut gained) = ([0; LANES], 0, 0);
        for &run in self.runs {
            let made = &mut made[(run - first) as usize];
            missing[count] = run;
            count += usize::from(*made <= self.chunk);
            gained += usize::from(*made == self.chunk);
            *made += u32::from(*made == self.chunk);
        }
        kept.runs += gained;
        fill(&missing[..count], self.chunk, out);
        rows[kept.rows].store(Request { runs: &missing[..count], ..self }, first, out);
        count
    }

    /// What is kept of `source`, if that has room for this chunk.
    fn kept<'c, T: Cached>(
        self,
        source: &Source<T>,
        cache: &'c mut InputCache,
    ) -> Option<&'c mut Kept<T>> {
        if source.is_words && self.path.has_wide_vectors() {
            return None;
        }
        let (sources, room) = T::sources(cache);
        let last = sources
            .last
            .as_ref()
            .filter(|(name, _)| Arc::ptr_eq(name, &source.name))
            .map(|(_, place)| *place);
        let place = last.or_else(|| sources.places.get(&source.name).copied()).or_else(|| {
            room.bytes =
                room.bytes.checked_sub(room.widest * (size_of::<u32>() + size_of::<u64>()))?;
            let mut kept = Kept {
                readers: room.readers,
                first: 0,
                all: Vec::new(),
                made: Vec::new(),
                chunks: Vec::new(),
                rows: Vec::new(),
            };
            kept.begin(&room.runs);
            sources.places.insert(source.name.clone(), sources.kept.len());
            sources.kept.push(kept);
            Some(sources.kept.len() - 1)
        });
        if last.is_none() {
            sources.last = Some((source.name.clone(), place?));
        }
        let kept = &mut sources.kept[place?];
        if kept.chunks.len() == self.chunk as usize {
            if kept.rows.last().is_none_or(|rows| !rows.have_room_for(self.chunk)) {
                let bytes = room.widest * T::rows(source, 1).bytes() + 2 * size_of::<KeptChunk>();
                room.bytes = room.bytes.checked_sub(bytes)?;
                kept.rows.push(T::rows(source, room.widest));
            }
            kept.chunks.push(KeptChunk { rows: kept.rows.len() - 1, runs: 0, asked: 0 });
        }
        (kept.chunks.len() > self.chunk as usize).then_some(kept)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::lanes::VectorPath;
    use crate::sim::kernel::range::Range;

    /// Any runs of the block, or some in a row.
    fn runs() -> impl Strategy<Value = Vec<u64>> {
        let in_a_row =
            (7..200u64, 1..=LANES).prop_map(|(first, count)| (first..).take(count).collect());
        prop_oneof![prop::collection::vec(7..400u64, 1..=LANES), in_a_row]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn it_gives_what_the_source_would(
            values in prop::sample::select(vec![2, 3, 4, 5, 16, 17, 256, 257u64]),
            readers in 1..60usize,
            requests in prop::collection::vec((runs(), 0..3u32), 8),
        ) {
            let value = move |run: u64, day: u64| ((run * run * 31 + day * day * day + run * day) % 1009 % values) as u32;
            let source = Source::new("test".into(), Range::whole(0.0, (values - 1) as f64), move |_, _| {
                move |runs: &[u64], chunk: u32, out: &mut Chunk<u32>| {
                    for (day, column) in (u64::from(chunk) * 16..).zip(out) {
                        column.fill(u32::MAX);
                        column.iter_mut().zip(runs).for_each(|(out, &run)| *out = value(run, day));
                    }
                }
            });
            for path in VectorPath::available() {
                let (mut cache, mut fill) = (InputCache::new(1 << 20, readers), (source.start)(0, path));
                cache.begin(7..400);
                for (runs, chunk) in &requests {
                    let mut out = Chunk::default();
                    Request { path, runs, chunk: *chunk }.serve(&source, &mut fill, Some(&mut cache), &mut out);
                    for (day, column) in (u64::from(*chunk) * 16..).zip(out) {
                        prop_assert!(runs.iter().zip(column.0).all(|(&run, got)| got == value(run, day)));
                    }
                }
            }
        }
    }
}
