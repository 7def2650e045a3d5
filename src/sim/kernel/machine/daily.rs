//! The values that depend on the day alone, such as a history's prices and their averages. They
//! are worked out once for all lanes: a chunk of days at a time, or on each busy day if only such a
//! day needs them.

use crate::base::lanes::{Column, Cpu, LANES, whole};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::VECTOR;
use crate::sim::kernel::graph::{Id, Table, Term};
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

/// A value on each day of a chunk.
type Days = [f64; CHUNK_DAYS];

pub struct Daily {
    /// For each of the daily values that every day needs, one for each day of the chunk.
    values: Vec<Days>,
    /// All the daily values of the last busy day. It is empty if the graph has no quiet day.
    of_busy_day: Vec<f64>,
    /// What makes those that are no constants: on every day, and on busy days.
    steps: [Vec<DailyStep>; 2],
    /// The place of the mask that holds on a busy day.
    is_busy: Option<usize>,
    /// The scalars that change, each with its place: those of every day, and those of busy days.
    scalars: [Vec<(usize, usize)>; 2],
    /// One for each of the graph's lists.
    lists: Vec<List>,
    /// The rows of all the daily windows, in order.
    windows: Vec<f64>,
    /// For each of the graph's lists, the ranks of its values, if they are daily and are ranked.
    ranks: Vec<Vec<Days>>,
    /// The chunk that `values` holds. Chunk 0 starts on day 1.
    chunk: i64,
    /// Of the day that was last spread.
    pub is_quiet: bool,
}

/// A term, with its own place among the daily values and those of its first operands.
struct DailyStep {
    term: Term,
    out: u32,
    inputs: [u32; 3],
}

/// The values that lanes pick from.
enum List {
    Constants(Vec<f64>),
    /// The place of each among the daily values.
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
        let first = |&id: &Id| graph.value(id).unwrap_or(0.0);
        let rows = |&id: &Id| match graph.term(id) {
            Term::Window(window, _) => window.rows(),
            _ => 0,
        };
        let list = |ids: &Vec<Id>| match ids.iter().map(|&id| graph.value(id)).collect() {
            Some(constants) => List::Constants(constants),
            None => List::Changing(ids.iter().map(place).collect()),
        };
        let changing = changing.map(|(scalar, id)| (scalar, place(id) as usize));
        let (always, busy) = changing.partition(|&(_, place)| place < layout.always_daily);
        let step = |&id: &Id| {
            let mut inputs = [0; 3];
            inputs.iter_mut().zip(graph.operands(id)).for_each(|(at, input)| *at = place(&input));
            DailyStep { term: graph.term(id), out: place(&id), inputs }
        };
        let steps =
            |ids: &[Id]| ids.iter().filter(|&&id| graph.value(id).is_none()).map(step).collect();
        Self {
            steps: <[_; 2]>::from(layout.daily.split_at(layout.always_daily)).map(steps),
            is_busy: graph.quiet.as_ref().map(|quiet| place(&quiet.is_busy.0) as usize),
            values: layout.daily[..layout.always_daily]
                .iter()
                .map(|id| [first(id); CHUNK_DAYS])
                .collect(),
            of_busy_day: layout.daily.iter().filter(|_| graph.quiet.is_some()).map(first).collect(),
            scalars: [always, busy],
            ranks: vec![Vec::new(); graph.lists.len()],
            is_quiet: false,
            lists: graph.lists.iter().map(list).collect(),
            windows: vec![0.0; layout.daily.iter().map(rows).sum()],
            chunk: 0,
        }
    }

    pub fn reset(&mut self, layout: &Layout) {
        self.windows.fill(f64::NAN);
        self.chunk = (layout.graph.first_day() - 1).div_euclid(CHUNK_DAYS as i64) - 1;
    }

    /// Each scalar that `day` needs, with its value. That day is in this chunk or a later one.
    #[inline]
    pub fn scalars(&mut self, layout: &Layout, day: i64) -> impl Iterator<Item = (usize, f64)> {
        while self.chunk < (day - 1).div_euclid(CHUNK_DAYS as i64) {
            self.chunk += 1;
            self.work_out_chunk(layout);
        }
        let day = within_chunk(day);
        if let Some(place) = self.is_busy {
            self.is_quiet = self.values[place][day].to_bits() == 0;
            if !self.is_quiet {
                self.work_out_busy_day(layout, day);
            }
        }
        let Self { scalars: [always, busy], values, of_busy_day, .. } = &*self;
        let busy = if self.is_quiet { &[] } else { &busy[..] };
        let always = always.iter().map(move |&(scalar, place)| (scalar, values[place][day]));
        always.chain(busy.iter().map(|&(scalar, place)| (scalar, of_busy_day[place])))
    }

    /// For each of `indices`, that entry of a list of the graph.
    #[inline(always)]
    pub fn pick(&self, list: u32, day: i64, indices: &[f64], out: &mut Column) {
        match &self.lists[list as usize] {
            List::Constants(constants) => gather(constants, indices, out, |constant| constant),
            List::Changing(places) if self.is_busy.is_some() && !self.is_quiet => {
                gather(places, indices, out, |place| self.of_busy_day[place as usize]);
            }
            List::Changing(places) => {
                // By value, or they are loaded anew after each store.
                let (values, day) = (&self.values[..], within_chunk(day));
                gather(places, indices, out, move |place| values[place as usize][day]);
            }
        }
    }

    /// Works out the values that every day needs.
    fn work_out_chunk(&mut self, layout: &Layout) {
        let (graph, first_day) = (&layout.graph, self.chunk * CHUNK_DAYS as i64 + 1);
        let Self { values, steps, lists, ranks, windows, .. } = self;
        let mut rows = &mut windows[..];
        layout.path.run(
            #[inline(always)]
            |cpu| {
                for &DailyStep { ref term, out, inputs } in &steps[0] {
                    let of = |input: usize| &values[inputs[input] as usize];
                    values[out as usize] = match *term {
                        Term::Day => std::array::from_fn(|day| (first_day + day as i64) as f64),
                        Term::Apply(op, _) => apply(cpu, op, [of(0), of(1), of(2)]),
                        Term::Lookup(table, _) => look_up(&graph.tables[table], of(0)),
                        Term::Ranking(list) => {
                            ranks[list] = lists[list].on_each_day(|place| values[place]);
                            rank_columns(&mut ranks[list], 0..CHUNK_DAYS);
                            [list as f64; CHUNK_DAYS]
                        }
                        Term::Rank(_, position) => ranks[of(0)[0] as usize][position],
                        Term::Window(window, _) => {
                            let own = rows.split_off_mut(..window.rows()).expect("each has rows");
                            let age = window.age(first_day, graph.warm_up);
                            let mut out = [f64::NAN; CHUNK_DAYS];
                            window.advance_days(age, of(0), own, &mut out);
                            out
                        }
                        _ => continue,
                    };
                }
            },
        );
    }

    /// Works out the others, for this `day` of the chunk. None of them is a window.
    #[inline(never)]
    fn work_out_busy_day(&mut self, layout: &Layout, day: usize) {
        let (graph, first_day) = (&layout.graph, self.chunk * CHUNK_DAYS as i64 + 1);
        let Self { values, of_busy_day: today, steps, lists, ranks, .. } = self;
        today.iter_mut().zip(&*values).for_each(|(today, days)| *today = days[day]);
        layout.path.run(
            #[inline(always)]
            |cpu| {
                for &DailyStep { ref term, out, inputs } in &steps[1] {
                    let of = |input: usize| today[inputs[input] as usize];
                    today[out as usize] = match *term {
                        Term::Day => (first_day + day as i64) as f64,
                        Term::Apply(op, _) => op.apply(cpu, [of(0), of(1), of(2)]),
                        Term::Lookup(table, _) => graph.tables[table].get(of(0)),
                        Term::Ranking(list) => {
                            ranks[list] =
                                lists[list].on_each_day(|place| [today[place]; CHUNK_DAYS]);
                            rank_columns(&mut ranks[list], day..day + 1);
                            list as f64
                        }
                        Term::Rank(_, position) => ranks[of(0) as usize][position][day],
                        _ => continue,
                    };
                }
            },
        );
    }
}

impl List {
    /// `at` gives the daily value of a place.
    fn on_each_day(&self, at: impl Fn(usize) -> Days) -> Vec<Days> {
        match self {
            Self::Constants(constants) => constants.iter().map(|&one| [one; CHUNK_DAYS]).collect(),
            Self::Changing(places) => places.iter().map(|&place| at(place as usize)).collect(),
        }
    }
}

/// The first of `indices`, if each of the others is 1 more than the one before.
#[inline(always)]
fn start_of_a_row(indices: &[f64]) -> Option<f64> {
    let first = indices[0];
    let gaps = indices.iter().zip(&LANE_NUMBERS).map(|(index, lane)| index - lane);
    let differences =
        gaps.fold(0, |differences, gap| differences | gap.to_bits() ^ first.to_bits());
    (differences == 0).then_some(first)
}

/// The days of a history look up rows that follow each other.
#[inline(always)]
fn look_up(table: &Table, indices: &Days) -> Days {
    let first =
        start_of_a_row(indices).filter(|&first| first >= 0.0 && whole(first) as f64 == first);
    match first.and_then(|first| table.numbers.get(first as usize..)?.first_chunk()) {
        Some(rows) => *rows,
        None => indices.map(|index| table.get(index)),
    }
}

/// For each of `indices`, the `value` of that entry of `list`.
#[inline(always)]
fn gather<T: Copy>(list: &[T], indices: &[f64], out: &mut Column, value: impl Fn(T) -> f64) {
    // Points with one run each lie in a row until some end, and so do their entries.
    if let Some(first) = start_of_a_row(indices) {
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
fn apply(cpu: Cpu, op: Op, [a, b, c]: [&Days; 3]) -> Days {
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
    a_loop_each! {
        Add, Subtract, Multiply, Divide, MulAdd, Min, Max, Less, AtMost, Equal, And, Xor, Select
    }
    out
}

#[inline(always)]
fn within_chunk(day: i64) -> usize {
    (day - 1).rem_euclid(CHUNK_DAYS as i64) as usize
}
