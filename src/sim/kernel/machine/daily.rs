//! The values that depend on the day alone, such as a history's prices and their averages. They
//! are worked out once for all lanes, a chunk of days at a time.

use crate::base::lanes::{Column, Cpu};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::Columns;
use crate::sim::kernel::graph::{Id, Term};
use crate::sim::kernel::layout::Layout;
use crate::sim::kernel::op::Op;

pub struct Daily {
    /// For each of the kernel's daily values, one for each day of the chunk.
    values: Vec<[f64; CHUNK_DAYS]>,
    /// Where each value of the graph is among those.
    places: Vec<u32>,
    /// The scalars that change, each with its place.
    scalars: Vec<(usize, usize)>,
    /// For each of the graph's lists, the places of its values.
    lists: Vec<Vec<u32>>,
    /// The rows of all the daily windows, in order.
    windows: Vec<f64>,
    /// The chunk that `values` holds. Chunk 0 starts on day 1.
    chunk: i64,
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
        Self {
            values: layout.daily.iter().map(first).collect(),
            scalars: changing.map(|(scalar, id)| (scalar, place(id) as usize)).collect(),
            lists: graph.lists.iter().map(|list| list.iter().map(place).collect()).collect(),
            windows: vec![0.0; layout.daily.iter().map(rows).sum()],
            chunk: 0,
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
            self.chunk += 1;
            self.work_out(layout);
        }
        for &(scalar, place) in &self.scalars {
            columns.set_scalar(scalar, self.values[place][within_chunk(day)]);
        }
    }

    /// For each of `indices`, that entry of a list of the graph.
    #[inline(always)]
    pub fn pick(&self, list: u32, day: i64, indices: &[f64], out: &mut Column) {
        let (list, day) = (&self.lists[list as usize][..], within_chunk(day) % CHUNK_DAYS);
        for (out, &index) in out.iter_mut().zip(indices) {
            // The low bits of a small whole number, without the checks of a cast.
            let index = (index + (1u64 << 52) as f64).to_bits() as u32;
            *out = self.values[list[index as usize] as usize][day];
        }
    }

    fn work_out(&mut self, layout: &Layout) {
        let (graph, first_day) = (&layout.graph, self.chunk * CHUNK_DAYS as i64 + 1);
        let mut rows = &mut self.windows[..];
        for (place, &id) in layout.daily.iter().enumerate() {
            let of = |id: Id| &self.values[self.places[id.index()] as usize];
            self.values[place] = match graph.term(id) {
                Term::Day => std::array::from_fn(|day| (first_day + day as i64) as f64),
                Term::Apply(op, inputs) => layout.path.run(
                    #[inline(always)]
                    |cpu| apply(cpu, op, [of(inputs[0]), of(inputs[1]), of(inputs[2])]),
                ),
                Term::Lookup(table, index) => of(index).map(|index| graph.tables[table].get(index)),
                Term::Window(window, input) => {
                    let (own, later) = std::mem::take(&mut rows).split_at_mut(window.rows());
                    rows = later;
                    let mut out = [f64::NAN; CHUNK_DAYS];
                    for day in 0..CHUNK_DAYS {
                        let age = window.age(first_day + day as i64, graph.warm_up);
                        let (today, out) = (&of(input)[day..=day], &mut out[day..=day]);
                        window.advance(Cpu::PORTABLE, age, today, (own, 1), out);
                    }
                    out
                }
                _ => continue,
            };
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
