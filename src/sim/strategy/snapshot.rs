//! [`Snapshot`]: what a strategy may read of many runs, copied out of their batch.

use std::convert::identity;
use std::ops::Range;
use std::sync::Arc;

use crate::base::lanes::{LANES, VectorPath};
use crate::base::luck::{self, CHUNK_DAYS, Key, WORDS};
use crate::sim::game::{Field, Game, Kind, Reading, View};

/// Whole columns are copied, which is quick, and the lanes that count are picked out on reading.
#[derive(Clone)]
pub struct Snapshot {
    pub game: Arc<dyn Game>,
    pub seed: u64,
    pub day_limit: u32,
    /// The lanes that count, in order. No span is in two tiles.
    pub spans: Vec<Range<usize>>,
    /// The run in each lane, and the day that it is to play.
    pub runs: Vec<u64>,
    pub days: Vec<u32>,
    /// Each of the game's columns. One that no field reads is empty.
    columns: Vec<Vec<f64>>,
}

impl Snapshot {
    pub fn new(game: &Arc<dyn Game>, seed: u64, day_limit: u32, lanes: usize) -> Self {
        let mut columns = Vec::new();
        for field in &game.schema().fields {
            let read = match &field.reading {
                Reading::Column(column) => std::slice::from_ref(column),
                Reading::ColumnOfChoice(columns) => columns,
                _ => &[],
            };
            for &column in read {
                columns.resize(columns.len().max(column + 1), Vec::new());
                columns[column] = vec![0.0; lanes];
            }
        }
        let (game, runs, days) = (game.clone(), vec![0; lanes], vec![1; lanes]);
        let spans =
            (0..lanes).step_by(LANES).map(|first| first..lanes.min(first + LANES)).collect();
        Self { game, seed, day_limit, spans, runs, days, columns }
    }

    fn kept(&mut self) -> impl Iterator<Item = (usize, &mut Vec<f64>)> {
        self.columns.iter_mut().enumerate().filter(|(_, own)| !own.is_empty())
    }

    /// Copies a tile of `view` to the same lanes.
    pub fn copy_tile(&mut self, view: &dyn View, tile: usize) {
        let lanes = tile * LANES..self.runs.len().min((tile + 1) * LANES);
        for (column, own) in self.kept() {
            own[lanes.clone()].copy_from_slice(&view.column(tile, column)[..lanes.len()]);
        }
    }

    pub fn len(&self) -> usize {
        self.spans.iter().map(Range::len).sum()
    }

    /// The lane of the run of that number among those that count.
    pub fn lane(&self, index: usize) -> usize {
        self.spans.iter().cloned().flatten().nth(index).unwrap_or_default()
    }

    /// Each span, after the number of its first run among those that count.
    pub fn numbered_spans(&self) -> impl Iterator<Item = (usize, Range<usize>)> + Clone {
        self.spans
            .iter()
            .scan(0, |next, span| Some((std::mem::replace(next, *next + span.len()), span.clone())))
    }

    /// What `convert` makes of `all` in the lanes that count.
    #[inline]
    pub fn pick<T: Copy, U>(&self, all: &[T], convert: impl Fn(T) -> U) -> Vec<U> {
        let mut picked = Vec::with_capacity(self.runs.len());
        for span in &self.spans {
            picked.extend(all[span.clone()].iter().map(|&value| convert(value)));
        }
        picked
    }

    /// A field as a rule file reads it. One that depends on the choice is read for `choice`.
    pub fn numbers(&self, field: &Field, choice: usize) -> Vec<f64> {
        match &field.reading {
            Reading::Constant(value) => vec![*value; self.len()],
            Reading::OfChoice(values) => vec![values[choice]; self.len()],
            Reading::ColumnOfChoice(columns) => self.pick(&self.columns[columns[choice]], identity),
            Reading::Day => self.pick(&self.days, f64::from),
            Reading::DaysLeft => self.pick(&self.days, |day| (self.day_limit + 1 - day).into()),
            &Reading::Column(column) if field.kind == Kind::Money => {
                let unit = self.game.schema().currency.per_dollar() as f64;
                self.pick(&self.columns[column], |amount| amount / unit)
            }
            &Reading::Column(column) => self.pick(&self.columns[column], identity),
        }
    }

    /// Each run's `call`th number of the day or the turn, from 0 to below 1. It comes from the luck of
    /// strategies, whatever runs are beside it.
    pub fn random(&self, call: u32) -> Vec<f64> {
        let (runs, mut blocks) =
            (self.pick(&self.runs, identity), self.pick(&self.days, |day| u64::from(day) << 32));
        if let Some(column) = self.game.schema().turn {
            let earlier = self.pick(&self.columns[column], |turn| (turn - 1.0) as u64);
            blocks.iter_mut().zip(earlier).for_each(|(block, turns)| *block |= turns << 20);
        }
        let (key, path) = (Key::of_strategy(self.seed), VectorPath::fastest());
        let (mut numbers, mut words) = (Vec::with_capacity(runs.len()), Box::default());
        for alike in blocks.chunk_by(|a, b| a == b).flat_map(|blocks| blocks.chunks(LANES)) {
            let block = alike[0] | u64::from(call / CHUNK_DAYS as u32);
            luck::draw(
                key,
                path,
                &runs[numbers.len()..][..alike.len()],
                block,
                luck::Reading::WORD,
                &mut words,
            );
            let words = &words[call as usize % CHUNK_DAYS][..alike.len()];
            numbers.extend(words.iter().map(|&word| f64::from(word) / WORDS));
        }
        numbers
    }
}
