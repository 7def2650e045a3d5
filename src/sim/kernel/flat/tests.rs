//! Many copies of a random graph, as a portfolio has one for each asset, flat and in columns.

use proptest::prelude::*;

use super::FlatKernel;
use super::tasks::Task;
use crate::base::lanes::VectorPath;
use crate::sim::kernel::tests::Case;
use crate::sim::kernel::{Builder, Copier, Evaluator, Graph, Id, Kernel, Machine};

const COPIES: usize = 11;

/// The copies of `case`, with sums and ranks across them. The outputs of each copy come first.
fn portfolio(case: &Case) -> (Graph, Vec<Id>) {
    let g = Builder::like(&case.graph);
    let (mut outputs, mut last) = (Vec::new(), Vec::new());
    for _ in 0..COPIES {
        let mut copier = Copier::new(&case.graph, &g);
        copier.copy_states();
        outputs.extend(case.outputs.iter().map(|&output| copier.copy(output)));
        last.push(g.multiply(outputs[outputs.len() - 2], g.add(g.random(), 1.0)));
    }
    let is_busy = g.less(g.remainder(g.day(), 3.0), 1.0);
    g.seldom(is_busy);
    let (total, ranking) =
        (last.iter().fold(g.day(), |sum, &one| g.add(sum, one)), g.ranking(last.clone()));
    for (copy, &own) in last.iter().enumerate() {
        let share = g.add(g.divide(own, total), g.multiply(g.rank(ranking, copy), copy as f64));
        outputs.push(g.kept(0.0, g.select(is_busy, share, own)));
        outputs.push(g.negate(outputs[outputs.len() - 1]));
    }
    g.add_quiet_day(&outputs);
    (g.take(), outputs)
}

/// Every output on every day.
fn played(case: &Case, path: VectorPath, evaluator: Evaluator) -> Vec<Option<u64>> {
    let (graph, outputs) = portfolio(case);
    let kernel = Kernel::compile(&graph, &outputs, path, evaluator).unwrap();
    let (mut machine, mut seen) = (Machine::new(kernel.into(), 3), Vec::new());
    machine.reset(&[5]);
    for copy in 0..COPIES {
        for (output, number) in Case::given(copy as u64).into_iter().enumerate() {
            machine.output_mut(0, copy * case.outputs.len() + output)[0] = number;
        }
    }
    for day in 1..=graph.day_limit {
        machine.begin_day(day, 0, &[5], None);
        machine.play(0, &[5]);
        machine.refresh(0, &[5]);
        let values = (0..outputs.len()).map(|output| machine.output(0, output)[0]);
        seen.extend(values.map(|value| (!value.is_nan()).then(|| value.to_bits())));
    }
    seen
}

#[test]
fn the_same_step_of_all_copies_is_one_task() {
    let (graph, outputs) = portfolio(&Case::new(&[3, 1, 4, 0]));
    let tasks = FlatKernel::new(&graph, &outputs).programs.map(|program| program.tasks);
    let is_of_all = |task: &Task| matches!(task, Task::Group(_, out) if out.len() == COPIES);
    assert!(tasks.iter().flatten().any(is_of_all));
    assert!(tasks.iter().flatten().any(|task| matches!(task, Task::Chain(_))));
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]
    #[test]
    fn groups_give_the_bits_of_the_columns(bytes in prop::collection::vec(any::<u8>(), 0..400)) {
        let case = Case::new(&bytes);
        let expected = played(&case, VectorPath::fastest(), Evaluator::Interpreter);
        for path in VectorPath::available() {
            prop_assert!(played(&case, path, Evaluator::Flat) == expected, "{}", path.name());
        }
    }
}
