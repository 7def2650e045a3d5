//! Storage for the state of a batch of runs.

use std::ops::{Deref, DerefMut};

/// The runs in a tile.
pub const LANES: usize = 192;

/// The tile of a batch's `lane`, and the lane's place in that tile.
#[inline]
pub fn locate(lane: usize) -> (usize, usize) {
    (lane / LANES, lane % LANES)
}

/// One value for each run of a tile.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Column<T = f64>(pub [T; LANES]);

impl<T: Copy> Column<T> {
    pub const fn filled(value: T) -> Self {
        Self([value; LANES])
    }
}

impl<T: Copy + Default> Default for Column<T> {
    fn default() -> Self {
        Self::filled(T::default())
    }
}

impl<T> Deref for Column<T> {
    type Target = [T; LANES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Column<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The same columns for each tile of a batch.
#[derive(Default)]
pub struct ColumnStore {
    width: usize,
    columns: Vec<Column>,
}

impl ColumnStore {
    /// Starts over with room for `lanes` runs, each column holding its value of `initial`.
    pub fn reset(&mut self, lanes: usize, initial: &[f64]) {
        self.width = initial.len();
        self.columns.clear();
        self.columns.reserve(lanes.div_ceil(LANES) * self.width);
        for _ in 0..lanes.div_ceil(LANES) {
            self.columns.extend(initial.iter().map(|&value| Column::filled(value)));
        }
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> &[Column] {
        &self.columns[tile * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn tile_mut(&mut self, tile: usize) -> &mut [Column] {
        &mut self.columns[tile * self.width..][..self.width]
    }

    #[inline]
    pub fn get(&self, lane: usize, column: usize) -> f64 {
        let (tile, lane) = locate(lane);
        self.columns[tile * self.width + column][lane]
    }

    #[inline]
    pub fn set(&mut self, lane: usize, column: usize, value: f64) {
        let (tile, lane) = locate(lane);
        self.columns[tile * self.width + column][lane] = value;
    }

    #[inline]
    pub fn copy_lane(&mut self, from: usize, to: usize) {
        let ((from_tile, from), (to_tile, to)) = (locate(from), locate(to));
        let tiles = [from_tile, to_tile].map(|tile| tile * self.width..(tile + 1) * self.width);
        match self.columns.get_disjoint_mut(tiles) {
            Ok([source, target]) => {
                source.iter().zip(target).for_each(|(source, target)| target[to] = source[from])
            }
            Err(_) => {
                self.tile_mut(to_tile).iter_mut().for_each(|column| column[to] = column[from])
            }
        }
    }
}
