//! The values that depend on the day alone, such as a history's prices and their averages. They
//! are worked out once for all lanes, a chunk of days at a time.

use std::ops::Range;

use crate::base::lanes::{Column, Cpu, LANES, whole};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::{Columns, VECTOR};
use crate::sim::kernel::graph::{Id, Term};
use crate::sim::kernel::layout::Layout;
use crate::sim::kernel::op::Op;
use crate::sim::kernel::ranks::rank_columns;

static LANE_NUMBERS: [f64; LANES] = {
    let (mut numbers, mut lane) = ([0.0; LANES], 0);
    while lane < LANES {
        (numbers[lane], lane) = (lane as f64, lane + 1);
    }
    numbers
};

pub struct Daily {
    /// For each of the kernel's daily values, one for each day of the chunk.
    values: Vec<[f64; CHUNK_DAYS]>,
    /// Where each value of the graph is among those.
    places: Vec<u32>,
    /// The scalars that change, each with its place: those of every day, and those of busy days.
    scalars: [Vec<(usize, usize)>; 2],
    /// One for each of the graph's lists.
    lists: Vec<List>,
    /// The rows of all the daily windows, in order.
    windows: Vec<f64>,
    /// For each of the graph's lists, the ranks of its values, if they are daily and are ranked.
    ranks: Vec<Vec<[f64; CHUNK_DAYS]>>,
    /// The chunk that `values` holds. Chunk 0 starts on day 1.
    chunk: i64,
    /// Whether it also holds those that only a busy day needs.
    has_busy: bool,
    /// Of the day that was last spread.
    pub is_quiet: bool,
}

/// The values that lanes pick from.
enum List {
    Constants(Vec<f64>),
    /// Where each one's first day is among all the numbers of [`Daily::values`].
    Changing(Vec<u32>),
}

impl Daily {
    pub fn new(layout: &Layout) -> Self {
        let graph = &layout.graph;
        let mut places = vec![0; graph.len()];
        layout.daily.iter().zip(0..).for_each(|(id, place)| places[id.index()] = place);
        let place = |id: &Id| places[id.index()];
        let changing =
            layout.scalars.iter().enumerate().filter(|(_, id)| graph.value(**id).is_none());
        let first = |&id: &Id| [graph.value(id).unwrap_or(0.0); CHUNK_DAYS];
        let rows = |&id: &Id| match graph.term(id) {
            Term::Window(window, _) => window.rows(),
            _ => 0,
        };
        let list = |ids: &Vec<Id>| match ids.iter().map(|&id| graph.value(id)).collect() {
            Some(constants) => List::Constants(constants),
            None => List::Changing(ids.iter().map(|id| place(id) * CHUNK_DAYS as u32).collect()),
        };
        let changing = changing.map(|(scalar, id)| (scalar, place(id) as usize));
        let (always, busy) = changing.partition(|&(_, place)| place < layout.always_daily);
        Self {
            values: layout.daily.iter().map(first).collect(),
            scalars: [always, busy],
            ranks: vec![Vec::new(); graph.lists.len()],
            is_quiet: false,
            lists: graph.lists.iter().map(list).collect(),
            windows: vec![0.0; layout.daily.iter().map(rows).sum()],
            chunk: 0,
            has_busy: false,
            places,
        }
    }

    pub fn reset(&mut self, layout: &Layout) {
        self.windows.fill(f64::NAN);
        self.chunk = (layout.graph.first_day() - 1).div_euclid(CHUNK_DAYS as i64) - 1;
    }

    /// Sets the scalars to their values of `day`, which is in this chunk or a later one.
    #[inline]
    pub fn spread(&mut self, layout: &Layout, day: i64, columns: &mut Columns) {
        while self.chunk < (day - 1).div_euclid(CHUNK_DAYS as i64) {
            (self.chunk, self.has_busy) = (self.chunk + 1, false);
            self.work_out(layout, 0..layout.always_daily, &|_| true);
        }
        let day = within_chunk(day);
        if let Some(quiet) = &layout.graph.quiet {
            let place = self.places[quiet.is_busy.0.index()] as usize;
            self.is_quiet = self.values[place][day].to_bits() == 0;
            if !self.is_quiet && !std::mem::replace(&mut self.has_busy, true) {
                let is_busy = self.values[place].map(|mask| mask.to_bits() != 0);
                self.work_out(layout, layout.always_daily..layout.daily.len(), &|day| is_busy[day]);
            }
        }
        for &(scalar, place) in self.scalars[..2 - usize::from(self.is_quiet)].iter().flatten() {
            columns.set_scalar(scalar, self.values[place][day]);
        }
    }

    /// For each of `indices`, that entry of a list of the graph.
    #[inline(always)]
    pub fn pick(&self, list: u32, day: i64, indices: &[f64], out: &mut Column) {
        match &self.lists[list as usize] {
            List::Constants(constants) => gather(constants, indices, out, |constant| constant),
            List::Changing(starts) => {
                let from_today = &self.values.as_flattened()[within_chunk(day)..];
                gather(starts, indices, out, |start| from_today[start as usize]);
            }
        }
    }

    /// Works out the values at some `places`, at least on each day of the chunk that `counts`.
    fn work_out(&mut self, layout: &Layout, places: Range<usize>, counts: &dyn Fn(usize) -> bool) {
        let (graph, first_day) = (&layout.graph, self.chunk * CHUNK_DAYS as i64 + 1);
        let mut rows = &mut self.windows[..];
        for (place, &id) in places.clone().zip(&layout.daily[places]) {
            let of = |id: Id| &self.values[self.places[id.index()] as usize];
            self.values[place] = match graph.term(id) {
                Term::Day => std::array::from_fn(|day| (first_day + day as i64) as f64),
                Term::Apply(op, inputs) => layout.path.run(
                    #[inline(always)]
                    |cpu| apply(cpu, op, [of(inputs[0]), of(inputs[1]), of(inputs[2])]),
                ),
                Term::Lookup(table, index) => of(index).map(|index| graph.tables[table].get(index)),
                Term::Ranking(list) => {
                    self.ranks[list] = graph.lists[list].iter().map(|&value| *of(value)).collect();
                    rank_columns(&mut self.ranks[list], (0..CHUNK_DAYS).filter(|&day| counts(day)));
                    [list as f64; CHUNK_DAYS]
                }
                Term::Rank(ranking, position) => self.ranks[of(ranking)[0] as usize][position],
                Term::Window(window, input) => {
                    let (own, later) = std::mem::take(&mut rows).split_at_mut(window.rows());
                    rows = later;
                    let mut out = [f64::NAN; CHUNK_DAYS];
                    window.advance_days(
                        window.age(first_day, graph.warm_up),
                        of(input),
                        own,
                        &mut out,
                    );
                    out
                }
                _ => continue,
            };
        }
    }
}

/// For each of `indices`, the `value` of that entry of `list`.
#[inline(always)]
fn gather<T: Copy>(list: &[T], indices: &[f64], out: &mut Column, value: impl Fn(T) -> f64) {
    // Points with one run each lie in a row until some end, and so do their entries.
    let first = indices[0];
    let gaps = indices.iter().zip(&LANE_NUMBERS).map(|(index, lane)| index - lane);
    if gaps.fold(0, |differences, gap| differences | gap.to_bits() ^ first.to_bits()) == 0 {
        // A vector at a time, since the compiler does not unroll a loop that checks its bounds.
        let (vectors, rest) = list[whole(first) as usize..][..indices.len()].as_chunks::<VECTOR>();
        assert!(rest.is_empty(), "the lanes are whole vectors");
        for (out, entries) in out.as_chunks_mut::<VECTOR>().0.iter_mut().zip(vectors) {
            *out = std::array::from_fn(|lane| value(entries[lane]));
        }
    } else {
        for (out, &index) in out.iter_mut().zip(indices) {
            *out = value(list[whole(index) as usize]);
        }
    }
}

#[inline(always)]
fn apply(cpu: Cpu, op: Op, [a, b, c]: [&[f64; CHUNK_DAYS]; 3]) -> [f64; CHUNK_DAYS] {
    let mut out = [0.0; CHUNK_DAYS];
    // The commonest get loops of their own, which vectorise.
    macro_rules! a_loop_each {
        ($($name:ident),+) => {
            match op {
                $(Op::$name => for day in 0..CHUNK_DAYS { out[day] = Op::$name.apply(cpu, [a[day], b[day], c[day]]) })+
                _ => for day in 0..CHUNK_DAYS { out[day] = op.apply(cpu, [a[day], b[day], c[day]]) }
            }
        };
    }
    a_loop_each!(Add, Subtract, Multiply, Divide, MulAdd, Less, AtMost, And, Select);
    out
}

#[inline(always)]
fn within_chunk(day: i64) -> usize {
    (day - 1).rem_euclid(CHUNK_DAYS as i64) as usize
}
