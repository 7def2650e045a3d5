//! Random days of whole numbers, in pairs and in floats.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use proptest::prelude::*;

use super::*;
use crate::base::luck::Key;
use crate::base::luck::WORDS;
use crate::sim::kernel::{Machine, Mask};
use crate::sim::kernel::{Op, TRUE};

const NUMBERS: [f64; 10] = [0.0, 1.0, -1.0, 3.0, 37.0, -500.0, 7e4, 2147483647.0, -3e9, 1e15];
const STARTS: [f64; 7] = [0.0, 1.0, -7.0, 250.0, -40_000.0, 2e6, 5e8];

/// Three numbers, a mask and a count, which four `bytes` at a time say how to change.
fn day(bytes: &[[u8; 4]]) -> (Graph, Vec<Id>) {
    let (g, whole) = (Builder::new(99, 0), Range::whole(-1e15, 1e15));
    let states = [0.0; 3].map(|first| g.state_in(first, whole, whole));
    let [flag, count] = [TRUE, 0.0].map(|first| g.state(first, Range::ANY));
    let word = g.word(Key::of_game);
    let mut numbers = Vec::from_iter(states.map(|state| state.value));
    let mut masks = vec![Mask(flag.value), g.less(word, 2e9)];
    for &[kind, a, b, c] in bytes {
        let [x, y] =
            [a, b].map(|it| numbers[numbers.len() - 1 - usize::from(it % 8) % numbers.len()]);
        let [p, q] = [a, c].map(|it| masks[usize::from(it) % masks.len()]);
        let pick = |ops: &[Op]| ops[usize::from(c) % ops.len()];
        let die = || g.floor(g.multiply(word, [6.0, 62.0, 32_767.0][usize::from(c % 3)] / WORDS));
        use Op::*;
        match kind % 12 {
            0 | 1 => numbers.push(g.constant(NUMBERS[usize::from(c) % NUMBERS.len()])),
            2..=4 => numbers.push(g.apply(pick(&[Add, Subtract, Min, Max, Multiply]), &[x, y])),
            5 => numbers.push(g.apply(pick(&[Negate, Abs]), &[x])),
            6 => numbers.push(g.select(p, x, y)),
            7 => numbers.push(die()),
            8 | 9 => masks.push(Mask(g.apply(pick(&[Less, AtMost, Equal, Unequal]), &[x, y]))),
            10 => masks.push([g.not(p), g.and(p, q), g.or(p, q)][usize::from(b % 3)]),
            _ => masks.push(Mask(g.apply(
                InSet(0xd555_3333_8f0f_00ff >> (b % 3)),
                &[[x, die()][usize::from(b & 1)]],
            ))),
        }
    }
    for (state, &next) in states.iter().zip(numbers.iter().rev()) {
        g.set(*state, g.min(g.max(g.add(next, 0.0), -1e15), 1e15));
    }
    g.set(flag, masks[masks.len() - 1].0);
    g.set(count, g.apply(Op::Count, &[count.value, masks[masks.len() / 2].0]));
    (g.take(), Vec::from_iter(states.into_iter().chain([flag, count]).map(|it| it.value)))
}

#[test]
fn pairs_give_the_bits_that_floats_do() {
    static PACKED: AtomicU32 = AtomicU32::new(0);
    let days = prop::collection::vec(any::<[u8; 4]>(), 0..25);
    proptest!(crate::testing::seeded(3000), |(bytes in days, lanes in 1..=192usize, most in 1..=7usize)| {
        let ((graph, outputs), runs) = (day(&bytes), Vec::from_iter(0..lanes as u64));
        let [mut pairs, mut floats] = [Evaluator::Native, Evaluator::Interpreter].map(|evaluator| {
            let kernel = Kernel::compile(&graph, &outputs, VectorPath::fastest(), evaluator);
            let mut machine = Machine::new(kernel.into(), 1);
            machine.reset(&runs);
            for (output, lane) in (0..3).flat_map(|it| (0..lanes).map(move |lane| (it, lane))) {
                machine.output_mut(0, output)[lane] = STARTS[(lane / (output + 1) + output) % most];
            }
            machine.begin_day(1, 0, &runs, None);
            machine
        });
        if pairs.play_packed(0, lanes, 1..17, None) {
            PACKED.fetch_add(1, Relaxed);
            for day in 1..17 {
                floats.begin_day(day, 0, &runs, None);
                floats.play(0, &runs);
            }
        }
        for output in 0..outputs.len() {
            let bits = |machine: &Machine| machine.output(0, output).map(f64::to_bits)[..lanes].to_vec();
            prop_assert_eq!(bits(&pairs), bits(&floats), "output {}", output);
        }
    });
    let has_code = VectorPath::available().len() > 1;
    assert!(PACKED.load(Relaxed) > 1000 || !has_code, "{PACKED:?}");
}
