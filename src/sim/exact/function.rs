//! [`Function`]: some values of a graph as a function of others, worked out for a tile at a time.

use super::rows::{RowSet, bits};
use crate::base::error::Result;
use crate::base::lanes::{Column, LANES, VectorPath};
use crate::sim::kernel::{Builder, Copier, Evaluator, Graph, Id, Kernel, Machine, Range};

/// After so many lanes in the interpreter, machine code pays for its making.
const WORTH_COMPILING: usize = 40_000;
/// The kernel draws no luck, so it has no use for the numbers of its runs.
const RUNS: [u64; LANES] = [0; LANES];

pub struct Function {
    graph: Graph,
    /// The arguments, then the results.
    columns: Vec<Id>,
    arguments: usize,
    path: VectorPath,
    machine: Machine,
    lanes_done: usize,
}

impl Function {
    /// The `results` of `graph` must be made of its `arguments` and of constants alone.
    pub fn new(graph: &Graph, arguments: &[Id], results: &[Id], path: VectorPath) -> Result<Self> {
        let g = Builder::new(1, 0);
        let (mut copier, mut columns) = (Copier::new(graph, &g), Vec::new());
        for &argument in arguments {
            columns.push(g.state_in(0.0, Range::ANY, graph.range(argument)).value);
            copier.bind(argument, columns[columns.len() - 1]);
        }
        columns.extend(results.iter().map(|&result| g.kept(0.0, copier.copy(result))));
        let graph = g.take();
        let machine = machine(&graph, &columns, path, Evaluator::Interpreter)?;
        Ok(Self { graph, columns, arguments: arguments.len(), path, machine, lanes_done: 0 })
    }

    /// Works out the first `lanes`, once `fill` has written the column of each argument.
    pub fn apply(&mut self, lanes: usize, mut fill: impl FnMut(usize, &mut [f64])) -> Result<()> {
        if (self.lanes_done..self.lanes_done + lanes).contains(&WORTH_COMPILING) {
            self.machine = machine(&self.graph, &self.columns, self.path, Evaluator::Native)?;
        }
        self.lanes_done += lanes;
        for argument in 0..self.arguments {
            fill(argument, &mut self.machine.output_mut(0, argument)[..lanes]);
        }
        self.machine.begin_day(1, 0, &RUNS[..lanes], None);
        self.machine.play(0, &RUNS[..lanes]);
        Ok(())
    }

    #[inline]
    pub fn result(&self, number: usize) -> &Column {
        self.machine.output(0, self.arguments + number)
    }

    /// For each of the first `lanes`, the number in `rows` of the row of its first results. Where the
    /// lane before it or the one a `period` before has the same, it is not looked up again.
    pub fn number_rows(&self, lanes: usize, period: usize, rows: &mut RowSet) -> Column<u32> {
        let columns = Vec::from_iter((0..rows.width()).map(|result| self.result(result)));
        let [last, periodic] = [1, period.min(LANES)].map(|distance| {
            let mut differing = Column::filled(0);
            differing[..distance].fill(1);
            self.path.run(
                #[inline(always)]
                |_| {
                    for column in &columns {
                        let pairs = column[distance.min(lanes)..lanes].iter().zip(column.iter());
                        for (differing, (own, earlier)) in
                            differing[distance..].iter_mut().zip(pairs)
                        {
                            *differing |= own.to_bits() ^ earlier.to_bits();
                        }
                    }
                },
            );
            differing
        });
        let (mut fresh, mut count) = ([0; LANES], 0);
        for lane in 0..lanes {
            fresh[count] = lane;
            count += usize::from((last[lane] != 0) & (periodic[lane] != 0));
        }
        let mut cells = vec![0; count * columns.len()];
        for (place, column) in columns.iter().enumerate() {
            let cells = cells.chunks_exact_mut(columns.len()).zip(&fresh);
            cells.for_each(|(row, &lane)| row[place] = bits(column[lane]));
        }
        let (mut numbers, mut found) =
            (Column::filled(0), rows.insert_all(count, &cells).into_iter());
        for lane in 0..lanes {
            numbers[lane] = match (last[lane], periodic[lane]) {
                (0, _) => numbers[lane - 1],
                (_, 0) => numbers[lane - period],
                _ => found.next().unwrap_or_default(),
            };
        }
        numbers
    }

    /// The distinct rows of results for the rows of `arguments` of these `numbers`, and which of them
    /// each gives.
    pub fn of_rows(&mut self, arguments: &RowSet, numbers: &[u32]) -> Result<(RowSet, Vec<u32>)> {
        let width = self.columns.len() - self.arguments;
        let (mut results, mut of_each) = (RowSet::new(width), Vec::with_capacity(numbers.len()));
        for numbers in numbers.chunks(LANES) {
            self.apply(numbers.len(), |argument, column| {
                arguments.gather(numbers, argument, column);
            })?;
            of_each.extend(&self.number_rows(numbers.len(), LANES, &mut results)[..numbers.len()]);
        }
        Ok((results, of_each))
    }
}

fn machine(
    graph: &Graph,
    columns: &[Id],
    path: VectorPath,
    evaluator: Evaluator,
) -> Result<Machine> {
    let mut machine = Machine::new(Kernel::compile(graph, columns, path, evaluator)?.into(), 0);
    machine.reset(&RUNS);
    Ok(machine)
}
