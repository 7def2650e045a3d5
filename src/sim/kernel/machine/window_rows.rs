//! [`WindowRows`]: what the windows of a batch remember of the past.

use crate::base::lanes::{LANES, locate};
use crate::sim::kernel::columns::VECTOR;

/// Each row holds one number for each lane of a tile.
#[derive(Default)]
pub struct WindowRows {
    tiles: Vec<Vec<f64>>,
    rows: usize,
    /// The length of a row: a small batch keeps short ones.
    stride: usize,
}

impl WindowRows {
    /// Forgets the past, and makes room for so many `rows` of so many `lanes`.
    pub fn reset(&mut self, rows: usize, lanes: usize) {
        (self.rows, self.stride) = (rows, lanes.next_multiple_of(VECTOR).min(LANES));
        self.tiles.resize_with(lanes.div_ceil(LANES), Vec::new);
        // The spare row lets whole rows be taken from any lane on.
        let length = (rows + 1) * self.stride + VECTOR;
        for numbers in &mut self.tiles {
            numbers.clear();
            numbers.resize(length, f64::NAN);
        }
    }

    /// The rows of `tile` from `first_row` on, and how far apart they start.
    #[inline(always)]
    pub fn of(&mut self, tile: usize, first_row: u32) -> (&mut [f64], usize) {
        (&mut aligned(&mut self.tiles[tile])[first_row as usize * self.stride..], self.stride)
    }

    /// Forgets the past of one lane of the batch.
    pub fn clear_lane(&mut self, lane: usize) {
        let (tile, lane) = locate(lane);
        let rows = aligned(&mut self.tiles[tile]).chunks_mut(self.stride).take(self.rows);
        rows.for_each(|row| row[lane] = f64::NAN);
    }

    /// Gives lane `to` of the batch the past of lane `from`.
    #[inline]
    pub fn copy_lane(&mut self, from: usize, to: usize) {
        if self.rows == 0 {
            return;
        }
        let ((from_tile, from), (to_tile, to)) = (locate(from), locate(to));
        let starts = (0..self.rows * self.stride).step_by(self.stride);
        if let Ok([source, target]) = self.tiles.get_disjoint_mut([from_tile, to_tile]) {
            let (source, target) = (aligned(source), aligned(target));
            starts.for_each(|row| target[row + to] = source[row + from]);
        } else {
            let rows = aligned(&mut self.tiles[to_tile]);
            starts.for_each(|row| rows[row + to] = rows[row + from]);
        }
    }
}

/// From the first number that starts a line of the cache.
#[inline(always)]
fn aligned(numbers: &mut [f64]) -> &mut [f64] {
    let skipped = numbers.as_ptr().addr().wrapping_neg() % 64 / size_of::<f64>();
    &mut numbers[skipped..]
}
