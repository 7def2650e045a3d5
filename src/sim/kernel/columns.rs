//! All the columns of a machine in one list, and where each slot is in it.

use super::layout::Layout;
use super::source::Chunk;
use super::step::Slot;
use crate::base::lanes::{Column, LANES};
use crate::base::luck::CHUNK_DAYS;

/// A scalar is stored this many times over.
pub const GROUP: usize = 32;
/// The lanes of the widest vector, which the interpreter takes at a time.
pub const VECTOR: usize = 8;
/// The days that a machine can play in one call, where nobody looks at those between.
pub const STRETCH_DAYS: u32 = 8;
const GROUPS: usize = LANES / GROUP;

/// The temporaries, the scalars, a chunk for each wide input, and then each tile's own columns.
pub struct Columns {
    pub all: Vec<Column>,
    pub narrow: Vec<Chunk<u32>>,
    pub first_scalar: usize,
    first_input: usize,
    first_own: usize,
    /// The own columns of one tile.
    width: usize,
    /// Where the own columns of the tile in play start.
    pub tile_start: usize,
    /// The day in play, within its chunk.
    pub day: usize,
}

/// What a tile of whole numbers plays on.
pub struct WholeColumns<'a> {
    pub temporaries: &'a mut [Column<u32>],
    pub own: &'a mut [Column<u32>],
    pub inputs: &'a [Chunk<u32>],
    /// Each [`GROUP`] times over.
    pub scalars: &'a [Column<u32>],
}

/// Where a slot is among all the columns.
#[derive(Clone, Copy)]
pub struct Position {
    pub column: usize,
    /// The first lane that holds it, if it is a scalar.
    pub scalar: Option<usize>,
}

impl Columns {
    pub fn new(layout: &Layout) -> Self {
        let first_input = layout.temporaries + layout.scalars.len().div_ceil(GROUPS).max(1);
        let first_own = first_input + layout.wide.len() * CHUNK_DAYS;
        let mut columns = Self {
            all: vec![Column::default(); first_own],
            narrow: vec![Chunk::default(); layout.narrow.len()],
            first_scalar: layout.temporaries,
            first_input,
            first_own,
            width: layout.initial.len(),
            tile_start: first_own,
            day: 0,
        };
        for (scalar, &id) in layout.scalars.iter().enumerate() {
            columns.set_scalar(scalar, layout.graph.value(id).unwrap_or(0.0));
        }
        columns
    }

    pub fn reset(&mut self, tiles: usize, initial: &[f64]) {
        self.all.truncate(self.first_own);
        // An input that is read before day 1 must not show what another batch has left.
        self.all[self.first_input..].fill(Column::default());
        self.narrow.fill(Chunk::default());
        self.all.reserve(tiles * self.width);
        for _ in 0..tiles {
            self.all.extend(initial.iter().map(|&value| Column::filled(value)));
        }
    }

    /// Makes the slots stand for this `tile`, and for this `day` of the chunk.
    #[inline]
    pub fn select(&mut self, tile: usize, day: usize) {
        (self.tile_start, self.day) = (self.first_own + tile * self.width, day);
    }

    /// Today's column of the first wide input.
    #[inline]
    pub fn today(&self) -> usize {
        self.first_input + self.day
    }

    #[inline(always)]
    pub fn locate(&self, slot: Slot) -> Position {
        let whole = |column| Position { column, scalar: None };
        match slot {
            Slot::Own(column) => whole(self.tile_start + column as usize),
            Slot::Temporary(column) => whole(column as usize),
            Slot::Input(input) => whole(self.today() + input as usize * CHUNK_DAYS),
            Slot::Scalar(scalar) => Position {
                column: self.first_scalar + scalar as usize / GROUPS,
                scalar: Some(scalar as usize % GROUPS * GROUP),
            },
        }
    }

    #[inline]
    pub fn set_scalar(&mut self, scalar: usize, value: f64) {
        let column = &mut self.all[self.first_scalar + scalar / GROUPS];
        column.as_chunks_mut().0[scalar % GROUPS] = [value; GROUP];
    }

    /// One lane of any slot, a scalar's too.
    #[inline(always)]
    pub fn get(&self, slot: Slot, lane: usize) -> f64 {
        let Position { column, scalar } = self.locate(slot);
        self.all[column][scalar.unwrap_or(lane)]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: Slot) -> &mut Column {
        let column = self.locate(slot).column;
        &mut self.all[column]
    }

    /// One column to read and another to write.
    #[inline(always)]
    pub fn pair(&mut self, input: Slot, out: Slot) -> (&Column, &mut Column) {
        let columns = [self.locate(input).column, self.locate(out).column];
        let [input, out] =
            self.all.get_disjoint_mut(columns).expect("such a step gets a new column");
        (input, out)
    }

    #[inline(always)]
    pub fn narrow_and(&mut self, input: u32, out: Slot) -> (&Column<u32>, &mut Column) {
        let out = self.locate(out).column;
        (&self.narrow[input as usize][self.day], &mut self.all[out])
    }

    pub fn wide_mut(&mut self, input: usize) -> &mut Chunk<f64> {
        &mut self.all[self.first_input..].as_chunks_mut().0[input]
    }

    #[inline]
    pub fn own(&self, tile: usize) -> &[Column] {
        &self.all[self.first_own + tile * self.width..][..self.width]
    }

    #[inline]
    pub fn own_mut(&mut self, tile: usize, column: usize) -> &mut Column {
        &mut self.all[self.first_own + tile * self.width + column]
    }

    /// Copies a lane of the first `columns` of one tile to a lane of another.
    #[inline]
    pub fn copy_lane(&mut self, from: (usize, usize), to: (usize, usize), columns: usize) {
        let [source, target] = [from.0, to.0].map(|tile| self.first_own + tile * self.width);
        let all = &mut self.all[..source.max(target) + columns];
        for column in 0..columns {
            all[target + column][to.1] = all[source + column][from.1];
        }
    }
}
