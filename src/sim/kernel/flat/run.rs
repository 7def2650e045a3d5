//! [`FlatRun`]: the numbers of one run, and the doing of tasks on them.

use super::groups::Phase;
use super::operations::{along_chain, on_rows, singly};
use super::tasks::{FlatKernel, Making, Operand, Task};
use crate::base::lanes::{Cpu, whole};
use crate::base::luck::{TileLuck, WORDS};
use crate::sim::kernel::columns::Columns;
use crate::sim::kernel::layout::Layout;
use crate::sim::kernel::ranks::rank;
use crate::sim::kernel::source::Input;
use crate::sim::kernel::step::Slot;

/// Its luck comes from the first lane of some [`Columns`], and its outputs go there.
pub struct FlatRun {
    run: u64,
    /// The last whose morning has been worked out.
    day: i64,
    numbers: Vec<f64>,
    /// What the windows remember.
    past: Vec<f64>,
    /// Room for operands that do not lie in a row, and for a ranking to sort in.
    gathered: [Vec<f64>; 3],
    order: Vec<u128>,
    /// Whether an output may have been set in its column since the last step.
    pub is_set_outside: bool,
}

impl FlatRun {
    pub fn new(kernel: &FlatKernel, layout: &Layout, run: u64) -> Self {
        let mut numbers = kernel.initial.clone();
        kernel.run.iter().for_each(|&place| numbers[place] = run as f64);
        Self {
            run,
            day: layout.graph.first_day() - 1,
            numbers,
            past: vec![f64::NAN; kernel.past],
            gathered: Default::default(),
            order: Vec::new(),
            is_set_outside: false,
        }
    }

    /// Works out each morning up to that of `day`.
    pub fn advance_to(&mut self, (kernel, layout): (&FlatKernel, &Layout), day: i64) {
        while self.day < day {
            self.day += 1;
            kernel.day.iter().for_each(|&place| self.numbers[place] = self.day as f64);
            self.work_out((kernel, layout), Phase::Morning, &mut None);
        }
    }

    /// Takes the states through the day.
    pub fn play(
        &mut self,
        (kernel, layout): (&FlatKernel, &Layout),
        columns: &mut Columns,
        luck: &mut Option<TileLuck>,
    ) {
        let is_quiet = kernel.is_busy.is_some_and(|place| self.numbers[place].to_bits() == 0);
        let phase = if is_quiet { Phase::QuietDay } else { Phase::Day };
        self.take_in(kernel, columns);
        self.work_out((kernel, layout), phase, luck);
        // A state may become what another was, so all are read before any is written.
        let Self { numbers, gathered: [new, ..], .. } = self;
        let changes = &kernel.programs[phase as usize].changes;
        new.clear();
        new.extend(changes.iter().map(|&[_, next]| numbers[next as usize]));
        changes.iter().zip(new).for_each(|(&[state, _], new)| numbers[state as usize] = *new);
        self.give_out(kernel, columns, true);
    }

    /// Brings up to date the outputs that are not states.
    pub fn refresh(&mut self, (kernel, layout): (&FlatKernel, &Layout), columns: &mut Columns) {
        self.take_in(kernel, columns);
        self.work_out((kernel, layout), Phase::Refresh, &mut None);
        self.give_out(kernel, columns, false);
    }

    fn take_in(&mut self, kernel: &FlatKernel, columns: &Columns) {
        if std::mem::take(&mut self.is_set_outside) {
            for (&(place, is_state), column) in kernel.columns.iter().zip(columns.own(0)) {
                if is_state {
                    self.numbers[place] = column[0];
                }
            }
        }
        let (mut narrow, mut wide) = (columns.narrow.iter(), (0..).map(Slot::Input));
        for (input, place) in &kernel.inputs {
            let value = match input {
                Input::Narrow(_) => {
                    narrow.next().map(|days| f64::from(days[columns.day][0] as i32))
                }
                Input::Wide(_) => wide.next().map(|slot| columns.get(slot, 0)),
            };
            self.numbers[*place] = value.expect("the layout has each input");
        }
    }

    /// Copies the outputs that `are_states`, or else the others.
    fn give_out(&self, kernel: &FlatKernel, columns: &mut Columns, are_states: bool) {
        for (&(place, is_state), column) in kernel.columns.iter().zip(0..) {
            if is_state == are_states {
                columns.own_mut(0, column)[0] = self.numbers[place];
            }
        }
    }

    #[inline(never)]
    fn work_out(
        &mut self,
        (kernel, layout): (&FlatKernel, &Layout),
        phase: Phase,
        luck: &mut Option<TileLuck>,
    ) {
        layout.path.run(
            #[inline(always)]
            |cpu| {
                for task in &kernel.programs[phase as usize].tasks {
                    match task {
                        Task::Singles(singles) => singly(cpu, singles, &mut self.numbers),
                        Task::Chain(links) => along_chain(cpu, links, &mut self.numbers),
                        Task::Group(making, out) => self.make(cpu, layout, making, out, luck),
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn make(
        &mut self,
        cpu: Cpu,
        Layout { graph, .. }: &Layout,
        making: &Making,
        out: &std::ops::Range<usize>,
        luck: &mut Option<TileLuck>,
    ) {
        let (earlier, out) = self.numbers[..out.end].split_at_mut(out.start);
        let (earlier, count, [first, second, third]) = (&*earlier, out.len(), &mut self.gathered);
        match making {
            Making::Apply(op, inputs) => {
                let mut rows = [inputs[0].row(earlier, count, first); 3];
                for ((row, input), room) in
                    rows[1..].iter_mut().zip(&inputs[1..]).zip([second, third])
                {
                    *row = input.row(earlier, count, room);
                }
                on_rows(cpu, *op, rows, out);
            }
            Making::Lookup(tables, Operand::Same(index)) => {
                let index = earlier[*index];
                out.iter_mut().zip(tables).for_each(|(out, table)| *out = table.get(index));
            }
            Making::Lookup(tables, indices) => {
                let indices = indices.row(earlier, count, first);
                for ((out, table), &index) in out.iter_mut().zip(tables).zip(indices) {
                    *out = table.get(index);
                }
            }
            Making::Window(window, start, today) => {
                let (age, past) = (window.age(self.day, graph.warm_up), &mut self.past[*start..]);
                window.advance(cpu, age, today.row(earlier, count, first), (past, count), out);
            }
            Making::Ranking(values) => {
                out.copy_from_slice(values.row(earlier, count, first));
                rank(out, &mut self.order);
            }
            Making::Pick(index, entries) => {
                out[0] = earlier[entries[whole(earlier[*index]) as usize] as usize];
            }
            Making::Random(call) => {
                let index = graph.word_of_random(*call, self.day);
                let luck = luck.as_mut().expect("a graph that calls random() has luck");
                out[0] = f64::from(luck.words(0, &[self.run], index)[0]) / WORDS;
            }
        }
    }
}

impl Operand {
    /// Its `count` values, which are put in `room` unless they lie in a row.
    #[inline(always)]
    fn row<'a>(&'a self, numbers: &'a [f64], count: usize, room: &'a mut Vec<f64>) -> &'a [f64] {
        if room.len() < count {
            room.resize(count, 0.0);
        }
        let room = &mut room[..count];
        match self {
            Self::Row(first) => return &numbers[*first..][..count],
            Self::Constants(constants) => return constants,
            Self::Same(place) => room.fill(numbers[*place]),
            Self::Listed(places) => {
                room.iter_mut().zip(places).for_each(|(own, &at)| *own = numbers[at as usize]);
            }
        }
        room
    }
}
