//! Fetching a tile's inputs for a chunk of days: from their sources, or from an [`InputCache`]
//! where several kernels play the same runs.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::transpose::{RunDays, Transpose};
use crate::base::lanes::{LANES, VectorPath};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::Columns;
use crate::sim::kernel::layout::Layout;
use crate::sim::kernel::source::{Chunk, Fill, Source};

pub struct Inputs {
    pub(super) narrow: Vec<Fill<u32>>,
    pub(super) wide: Vec<Fill<f64>>,
    /// The tile and the chunk that the machine holds.
    held: Option<(usize, u32)>,
    /// What each tile has fetched, if tiles take turns day by day.
    pub(super) tiles: Option<Vec<TileInputs>>,
}

#[derive(Default)]
pub struct TileInputs {
    chunk: Option<u32>,
    narrow: Vec<Chunk<u32>>,
    wide: Vec<Chunk<f64>>,
}

impl Inputs {
    pub fn new(layout: &Layout, seed: u64) -> Self {
        Self {
            narrow: layout.narrow.iter().map(|source| (source.start)(seed, layout.path)).collect(),
            wide: layout.wide.iter().map(|source| (source.start)(seed, layout.path)).collect(),
            held: None,
            tiles: None,
        }
    }

    pub fn forget(&mut self) {
        self.held = None;
        self.tiles.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    pub fn fetch(
        &mut self,
        layout: &Layout,
        (tile, day): (usize, u32),
        runs: &[u64],
        cache: Option<&mut InputCache>,
        columns: &mut Columns,
    ) {
        let request = Request { path: layout.path, runs, chunk: (day - 1) / CHUNK_DAYS as u32 };
        if self.tiles.is_some() {
            self.fetch_day(
                layout,
                (tile, (day - 1) as usize % CHUNK_DAYS),
                request,
                cache,
                columns,
            );
        } else if self.held.replace((tile, request.chunk)) != Some((tile, request.chunk)) {
            self.load(layout, request, cache, columns);
        }
    }

    /// Gives the machine one `day` of a chunk that is kept for the `tile`.
    fn fetch_day(
        &mut self,
        layout: &Layout,
        (tile, day): (usize, usize),
        request: Request,
        cache: Option<&mut InputCache>,
        columns: &mut Columns,
    ) {
        let mut tiles = self.tiles.take().unwrap_or_default();
        tiles.resize_with(tiles.len().max(tile + 1), TileInputs::default);
        let TileInputs { chunk, narrow, wide } = &mut tiles[tile];
        if chunk.replace(request.chunk) != Some(request.chunk) {
            self.load(layout, request, cache, columns);
            narrow.clone_from(&columns.narrow);
            wide.clear();
            wide.extend((0..self.wide.len()).map(|input| *columns.wide_mut(input)));
        }
        narrow.iter().zip(&mut columns.narrow).for_each(|(kept, own)| own[day] = kept[day]);
        wide.iter().enumerate().for_each(|(input, kept)| columns.wide_mut(input)[day] = kept[day]);
        self.tiles = Some(tiles);
    }

    fn load(
        &mut self,
        layout: &Layout,
        request: Request,
        mut cache: Option<&mut InputCache>,
        columns: &mut Columns,
    ) {
        for (index, (source, fill)) in layout.narrow.iter().zip(&mut self.narrow).enumerate() {
            let kept = cache
                .as_mut()
                .and_then(|cache| cache.narrow.chunk(source, request, &mut cache.room));
            request.serve(fill, kept, &mut columns.narrow[index]);
        }
        for (index, (source, fill)) in layout.wide.iter().zip(&mut self.wide).enumerate() {
            let kept =
                cache.as_mut().and_then(|cache| cache.wide.chunk(source, request, &mut cache.room));
            request.serve(fill, kept, columns.wide_mut(index));
        }
    }
}

#[derive(Clone, Copy)]
struct Request<'a> {
    path: VectorPath,
    runs: &'a [u64],
    chunk: u32,
}

impl Request<'_> {
    fn serve<T: Transpose>(
        self,
        fill: &mut Fill<T>,
        kept: Option<&mut Kept<T>>,
        out: &mut Chunk<T>,
    ) {
        let Some(kept) = kept else { return fill(self.runs, self.chunk, out) };
        let (mut missing, mut count) = ([0; LANES], 0);
        for &run in self.runs.iter().filter(|_| kept.missing > 0) {
            missing[count] = run;
            count +=
                usize::from(!std::mem::replace(&mut kept.has[(run - kept.first) as usize], true));
        }
        if count > 0 {
            kept.missing -= count;
            fill(&missing[..count], self.chunk, out);
            T::to_runs(self.path, out, &missing[..count], kept.first, &mut kept.days);
        }
        if count < self.runs.len() {
            T::to_columns(self.path, &kept.days, kept.first, self.runs, out);
        }
    }
}

/// One chunk of one source. A run's days lie together, so it does not matter which lane it is in.
#[derive(Default)]
struct Kept<T> {
    first: u64,
    days: Vec<RunDays<T>>,
    /// Whether each run's days have been made.
    has: Vec<bool>,
    missing: usize,
}

/// The inputs of one block of runs, made once for all who play them. What does not fit is made
/// anew each time.
pub struct InputCache {
    narrow: Sources<u32>,
    wide: Sources<f64>,
    room: Room,
    bytes: usize,
}

struct Room {
    runs: Range<u64>,
    /// The most runs that the memory in hand is for.
    widest: usize,
    /// What is left to take.
    bytes: usize,
}

#[derive(Default)]
struct Sources<T>(FxHashMap<String, Vec<Kept<T>>>);

impl InputCache {
    pub fn new(bytes: usize) -> Self {
        Self {
            narrow: Sources::default(),
            wide: Sources::default(),
            room: Room { runs: 0..0, bytes, widest: 0 },
            bytes,
        }
    }

    /// Forgets the last block, and keeps its memory for `runs`.
    pub fn begin(&mut self, runs: Range<u64>) {
        if runs.clone().count() > self.room.widest {
            *self = Self::new(self.bytes);
            self.room.widest = runs.clone().count();
        }
        self.narrow.forget(&runs);
        self.wide.forget(&runs);
        self.room.runs = runs;
    }
}

impl<T: Transpose> Sources<T> {
    fn forget(&mut self, runs: &Range<u64>) {
        self.0.values_mut().flatten().for_each(|kept| kept.begin(runs));
    }

    fn chunk(
        &mut self,
        source: &Source<T>,
        request: Request,
        room: &mut Room,
    ) -> Option<&mut Kept<T>> {
        if source.is_words && request.path.has_wide_vectors() {
            return None;
        }
        if !self.0.contains_key(&source.name) {
            self.0.insert(source.name.clone(), Vec::new());
        }
        let chunks = self.0.get_mut(&source.name)?;
        if chunks.len() == request.chunk as usize {
            let bytes = room.widest * size_of::<RunDays<T>>() + size_of::<Kept<T>>();
            room.bytes = room.bytes.checked_sub(bytes)?;
            chunks.push(Kept::default());
            chunks[request.chunk as usize].begin(&room.runs);
        }
        chunks.get_mut(request.chunk as usize)
    }
}

impl<T: Transpose> Kept<T> {
    fn begin(&mut self, runs: &Range<u64>) {
        (self.first, self.missing) = (runs.start, runs.clone().count());
        self.days.resize(self.missing.max(self.days.len()), RunDays::default());
        self.has.clear();
        self.has.resize(self.missing, false);
    }
}
