//! Fetching a tile's inputs for a chunk of days: from their sources, or from an [`InputCache`]
//! where several kernels play the same runs.

use super::cache::InputCache;
use super::rows::Request;
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::Columns;
use crate::sim::kernel::layout::Layout;
use crate::sim::kernel::source::{Chunk, Fill};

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
            request.serve(source, fill, cache.as_deref_mut(), &mut columns.narrow[index]);
        }
        for (index, (source, fill)) in layout.wide.iter().zip(&mut self.wide).enumerate() {
            request.serve(source, fill, cache.as_deref_mut(), columns.wide_mut(index));
        }
    }
}
