//! The reference evaluator: one step at a time, on a whole column. Each step passes through memory,
//! so loads and stores bound its speed.

use super::daily::Daily;
use super::window_rows::WindowRows;
use crate::base::lanes::{Column, Cpu, LANES, pick, whole};
use crate::base::luck::{TileLuck, WORDS};
use crate::sim::kernel::arithmetic::{apply, apply_pair};
use crate::sim::kernel::columns::{Columns, VECTOR};
use crate::sim::kernel::layout::Layout;
use crate::sim::kernel::ranks::rank_columns;
use crate::sim::kernel::step::{Step, Work};
use crate::sim::kernel::window::Window;

/// One day of one tile.
pub struct Interpreter<'a> {
    pub layout: &'a Layout,
    pub columns: &'a mut Columns,
    pub daily: &'a Daily,
    pub luck: &'a mut Option<TileLuck>,
    pub windows: &'a mut WindowRows,
    pub ranked: &'a mut [[f64; LANES]],
    pub day: i64,
    pub tile: usize,
    pub runs: &'a [u64],
}

impl Interpreter<'_> {
    /// Does `steps` in order.
    pub fn run(mut self, steps: &[Step]) {
        self.layout.path.run(
            #[inline(always)]
            |cpu| {
                for step in steps {
                    self.step(cpu, step);
                }
            },
        );
    }

    #[inline(always)]
    fn step(&mut self, cpu: Cpu, step: &Step) {
        let (graph, columns) = (&self.layout.graph, &mut *self.columns);
        let lanes = self.runs.len().next_multiple_of(VECTOR).min(LANES);
        match step.work {
            Work::Apply(op) => apply(cpu, op, step, columns, lanes),
            Work::Pair(pair) => apply_pair(cpu, pair, step, columns, lanes),
            Work::Widen(input) => {
                let (narrow, out) = columns.narrow_and(input, step.out);
                for (out, &bits) in out[..lanes].iter_mut().zip(narrow.iter()) {
                    *out = f64::from(bits as i32);
                }
            }
            Work::Window(window, row) if graph.is_staggered => self.stagger(window, row, step),
            Work::Window(window, row) => {
                let (today, out) = columns.pair(step.inputs[0], step.out);
                let (age, rows) =
                    (window.age(self.day, graph.warm_up), self.windows.of(self.tile, row));
                window.advance(cpu, age, &today[..lanes], rows, &mut out[..]);
            }
            Work::Random(call) => {
                let index = graph.word_of_random(call as usize, self.day);
                let Some(luck) = self.luck.as_mut() else { return };
                let words = luck.words(self.tile, self.runs, index);
                for (out, &word) in columns.get_mut(step.out)[..lanes].iter_mut().zip(words.iter())
                {
                    *out = f64::from(word) / WORDS;
                }
            }
            Work::Lookup(table) => {
                let (indices, out) = columns.pair(step.inputs[0], step.out);
                look_up(cpu, &graph.tables[table as usize].numbers, &indices[..lanes], out);
            }
            Work::Pick(list) => {
                let (indices, out) = columns.pair(step.inputs[0], step.out);
                self.daily.pick(list, self.day, &indices[..lanes], out);
            }
            Work::Enter(row) => {
                let entries = self.ranked[row as usize][..lanes].iter_mut().enumerate();
                entries.for_each(|(lane, entry)| *entry = columns.get(step.inputs[0], lane));
            }
            Work::Ranking { first, rows } => rank_columns(
                &mut self.ranked[first as usize..][..rows as usize],
                0..self.runs.len(),
            ),
            Work::Rank(row) => columns.get_mut(step.out)[..lanes]
                .copy_from_slice(&self.ranked[row as usize][..lanes]),
            Work::Whole(op) => unreachable!("{op:?} is only ever compiled"),
            #[cfg(target_arch = "x86_64")]
            Work::Masked(work) => unreachable!("{work:?} is only ever compiled"),
        }
    }

    /// Advances a window whose lanes are on different days. Neighbours on one day go together.
    #[inline(never)]
    fn stagger(&mut self, window: Window, row: u32, step: &Step) {
        let Self { layout, columns, windows, tile, .. } = self;
        let days = columns.own(*tile)[layout.day_column.expect("a staggered kernel keeps the day")];
        let today = Column(std::array::from_fn(|lane| columns.get(step.inputs[0], lane)));
        let (out, mut first) = (columns.get_mut(step.out), 0);
        for same_day in days[..self.runs.len()].chunk_by(|one, next| one == next) {
            let lanes = first..first + same_day.len();
            let age = window.age(same_day[0] as i64, layout.graph.warm_up);
            let (rows, stride) = windows.of(*tile, row);
            let rows = (&mut rows[first..], stride);
            first = lanes.end;
            window.advance(Cpu::PORTABLE, age, &today[lanes.clone()], rows, &mut out[lanes]);
        }
    }
}

/// [`Table::get`](crate::sim::kernel::Table::get) for each of `indices`. Their places are found in
/// vectors first, since a cast of each to an integer takes longer than its load.
#[inline(always)]
fn look_up(cpu: Cpu, table: &[f64], indices: &[f64], out: &mut Column) {
    let (mut places, past_the_end) = (Column::filled(0), table.len() as f64);
    for (place, &index) in places.iter_mut().zip(indices) {
        let is_inside = (0.0 <= index) & (index < past_the_end);
        *place = whole(cpu.floor(pick(is_inside, index, past_the_end))) as usize;
    }
    for (out, &place) in out.iter_mut().zip(&places[..indices.len()]) {
        *out = table.get(place).copied().unwrap_or(f64::NAN);
    }
}
