//! A day's rows of the trace for a whole tile, with the digits worked out a column at a time.

use rustc_hash::FxHashMap;

use super::line::{Lines, quoted};
use super::piece::Piece;
use crate::game::{Format, Ledgers};
use crate::lanes::{Column, LANES, VectorPath, whole};

#[derive(Default)]
pub struct TileRows {
    formats: Vec<Format>,
    values: Vec<Column>,
    /// The two halves of each cell's piece.
    pieces: Vec<[Column<u64>; 2]>,
    /// The cell for each number of a column of text that has come up.
    texts: FxHashMap<i64, Vec<Piece>>,
}

impl TileRows {
    /// Takes the last day of the first `lanes` of `tile`.
    #[expect(clippy::redundant_closure, reason = "only a closure can be marked for inlining")]
    pub fn load(&mut self, ledgers: &dyn Ledgers, tile: usize, lanes: usize, path: VectorPath) {
        let (formats, lanes) = (ledgers.formats(), lanes.next_multiple_of(8).min(LANES));
        formats.clone_into(&mut self.formats);
        self.values.resize_with(formats.len(), Column::default);
        self.pieces.resize_with(formats.len(), Default::default);
        ledgers.fill(tile, lanes, &mut self.values);
        path.run(
            #[inline(always)]
            |_| {
                for ((format, values), out) in
                    formats.iter().zip(&self.values).zip(&mut self.pieces)
                {
                    match format {
                        Format::Money => cut(
                            &values[..lanes],
                            out,
                            #[inline(always)]
                            |cents| Piece::cents(cents),
                        ),
                        Format::Count => cut(
                            &values[..lanes],
                            out,
                            #[inline(always)]
                            |count| Piece::count(count),
                        ),
                        Format::Text => {}
                    }
                }
            },
        );
    }

    /// Writes what [`crate::game::View::ledger`] would for a `lane` of the tile.
    #[inline]
    pub fn write(&mut self, ledgers: &dyn Ledgers, lane: usize, lines: &mut Lines) {
        for (column, [heads, rests]) in self.pieces.iter().enumerate() {
            let piece = Piece { head: heads[lane], rest: rests[lane] };
            // A column of text has no pieces, which reads as too long.
            if !piece.is_too_long() {
                lines.push(piece);
            } else if let Format::Text = self.formats[column] {
                let number = self.values[column][lane];
                let cell = || Piece::of_text(&quoted(&ledgers.text(number)), b",").collect();
                self.texts
                    .entry(whole(number))
                    .or_insert_with(cell)
                    .iter()
                    .for_each(|&piece| lines.push(piece));
            } else {
                ledgers.write_cell(column, self.values[column][lane], lines);
            }
        }
    }
}

#[inline(always)]
fn cut(values: &[f64], [heads, rests]: &mut [Column<u64>; 2], piece: impl Fn(i64) -> Piece) {
    for ((&value, head), rest) in values.iter().zip(heads.iter_mut()).zip(rests.iter_mut()) {
        Piece { head: *head, rest: *rest } = piece(whole(value));
    }
}
