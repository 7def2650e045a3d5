//! A day's rows of the trace for a whole tile, with the digits worked out a column at a time.
//!
//! `CsvLines` alone would write the same bytes. With `itoa` in place of this and of `PackedCell`, a
//! full trace took 1.6 to 2.0 times the processor's time, and only drew level with Polars.

use rustc_hash::FxHashMap;

use super::line::text_cell;
use super::packed_cell::{Digits, PackedCell, narrowed};
use crate::base::lanes::{Column, LANES, VectorPath, whole};
use crate::sim::game::{Kind, Ledgers};

/// A longer text is left to the general way.
const MOST_TEXT_PIECES: usize = 8;

/// The two halves of a piece for each lane.
type PackedCells = [Column<u64>; 2];

#[derive(Default)]
pub struct TileRows {
    values: Vec<Column>,
    /// One for a column of numbers, and as many as its longest cell needs for a column of text.
    pieces: Vec<PackedCells>,
    used: usize,
    digits: [Column<u32>; 4],
    /// 1 for each row with a cell that does not fit its pieces.
    too_long: Column<u64>,
    /// The cell for each number of a column of text that has come up.
    texts: FxHashMap<i64, Vec<PackedCell>>,
}

impl TileRows {
    /// Takes the last day of the first `lanes` of `tile`.
    pub fn load(
        &mut self,
        ledgers: &dyn Ledgers,
        kinds: &[Kind],
        tile: usize,
        lanes: usize,
        path: VectorPath,
    ) {
        let lanes = lanes.next_multiple_of(8).min(LANES);
        self.values.resize_with(kinds.len(), Column::default);
        self.pieces.resize_with(kinds.len() * MOST_TEXT_PIECES, Default::default);
        ledgers.fill(tile, lanes, &mut self.values);
        self.too_long[..lanes].fill(0);
        self.used = 0;
        for (column, kind) in kinds.iter().enumerate() {
            let is_count = |number: &f64| number.abs() < 1e15 && number.fract() == 0.0;
            match kind {
                Kind::Money => self.add_numbers::<true>(column, lanes, path),
                Kind::Number if !self.values[column][..lanes].iter().all(is_count) => {
                    return self.too_long.fill(1);
                }
                Kind::Count | Kind::Number => self.add_numbers::<false>(column, lanes, path),
                Kind::Text => self.add_texts(column, lanes, ledgers),
            }
        }
    }

    /// What [`crate::sim::game::View::ledger`] would write for a `lane` of the tile, if it fits.
    #[inline(always)]
    pub fn row(&self, lane: usize) -> Option<impl ExactSizeIterator<Item = PackedCell>> {
        let piece =
            move |[heads, rests]: &PackedCells| PackedCell { head: heads[lane], rest: rests[lane] };
        (self.too_long[lane] == 0).then(|| self.pieces[..self.used].iter().map(piece))
    }

    fn add_numbers<const IN_CENTS: bool>(&mut self, column: usize, lanes: usize, path: VectorPath) {
        let (values, out) = (&self.values[column][..lanes], &mut self.pieces[self.used]);
        self.used += 1;
        if values.iter().all(|&value| value == 0.0) {
            let zero = PackedCell::of_digits(digits_of::<IN_CENTS>(0));
            out[0][..lanes].fill(zero.head);
            return out[1][..lanes].fill(zero.rest);
        }
        path.run(
            #[inline(always)]
            |_| cut::<IN_CENTS>(values, &mut self.digits, out, &mut self.too_long),
        );
    }

    fn add_texts(&mut self, column: usize, lanes: usize, ledgers: &dyn Ledgers) {
        let out = &mut self.pieces[self.used..][..MOST_TEXT_PIECES];
        let (mut first, mut widest) = (0, 0);
        for alike in self.values[column][..lanes].chunk_by(|one, next| one == next) {
            let (number, stretch) = (alike[0], first..first + alike.len());
            let cell = || PackedCell::of_text(&text_cell(&ledgers.text(number)), b",").collect();
            let cell = self.texts.entry(whole(number)).or_insert_with(cell);
            first = stretch.end;
            if cell.len() > MOST_TEXT_PIECES {
                self.too_long[stretch].fill(1);
                continue;
            }
            while widest < cell.len() {
                out[widest][1][..lanes].fill(PackedCell::EMPTY.rest);
                widest += 1;
            }
            for (piece, [heads, rests]) in cell.iter().zip(&mut *out) {
                heads[stretch.clone()].fill(piece.head);
                rests[stretch.clone()].fill(piece.rest);
            }
        }
        self.used += widest;
    }
}

#[inline(always)]
fn digits_of<const IN_CENTS: bool>(number: i32) -> Digits {
    if IN_CENTS { Digits::cents(number) } else { Digits::count(number) }
}

/// The vectoriser sizes a loop by its widest value, so the digits get a loop without any wide one.
#[inline(always)]
fn cut<const IN_CENTS: bool>(
    values: &[f64],
    [high, low, tail, lengths]: &mut [Column<u32>; 4],
    out: &mut PackedCells,
    too_long: &mut Column<u64>,
) {
    let lanes = values.len().min(LANES);
    for lane in 0..lanes {
        low[lane] = narrowed(whole(values[lane])) as u32;
    }
    for lane in 0..lanes {
        Digits { high: high[lane], low: low[lane], tail: tail[lane], lengths: lengths[lane] } =
            digits_of::<IN_CENTS>(low[lane] as i32);
    }
    for lane in 0..lanes {
        let (high, low, tail, lengths) = (high[lane], low[lane], tail[lane], lengths[lane]);
        let piece = PackedCell::of_digits(Digits { high, low, tail, lengths });
        (out[0][lane], out[1][lane]) = (piece.head, piece.rest);
        too_long[lane] |= u64::from(piece.is_too_long());
    }
}
