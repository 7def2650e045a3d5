//! One suite for every evaluator: random graphs, simplified and compiled, against the same
//! operations done one at a time as they were written.

use std::sync::Arc;

use super::columns::STRETCH_DAYS;
use super::compile::Segment;
use super::{
    Builder, Evaluator, Graph, Id, Input, Kernel, Machine, Op, Range, Reduce, Table, Window,
};
use crate::base::lanes::{Cpu, Divisor, LANES, VectorPath};
use crate::base::luck::Key;

const CEILING: f64 = 1e15;
const INFINITY: f64 = f64::INFINITY;
#[rustfmt::skip]
const NUMBERS: [f64; 26] = [
    0.0, -0.0, 1.0, -1.0, 2.0, 0.5, -0.5, 1e-6, 2.5, 3.0, 7.0, 36.0, 62.0, 63.0, 100.0, 0.1, -12.345,
    2147483648.0, CEILING - 1.0, CEILING, -CEILING, 9007199254740993.0, f64::MAX, INFINITY, -INFINITY, f64::NAN,
];
const RANGES: [Range; 6] = [
    Range::ANY,
    Range::whole(0.0, CEILING),
    Range::whole(1.0, 100.0),
    Range::whole(-CEILING, CEILING),
    Range::between(-1.0, 1.0),
    Range::between(0.5, INFINITY),
];
const RATES: [(i64, i64); 7] = [
    (1, 1),
    (-1, 1),
    (7, 20),
    (-99, 137),
    (1, 49),
    (299, 1_000_003),
    (123_456_789_012_345_677, 1 << 58),
];
const DAYS: u32 = 35;
const SEED: u64 = 7;

/// A value as it was written, with the places of its operands among those before it.
#[derive(Clone, Copy, Debug)]
enum Written {
    Constant(f64),
    Day,
    Word,
    /// A number of this range, which each lane is given.
    Given(usize),
    /// What the value of this place was yesterday, and 1 at first.
    Yesterday(usize),
    Apply(Op, [usize; 3]),
    Window(Window, usize),
    Lookup(usize),
}

pub struct Case {
    written: Vec<Written>,
    pub graph: Graph,
    /// A state for each of the ranges, then one that keeps each of the values `kept`.
    pub outputs: Vec<Id>,
    kept: Vec<usize>,
}

impl Case {
    /// Each four bytes add one value.
    pub fn new(bytes: &[u8]) -> Self {
        let g = Builder::new(DAYS, 0);
        let given = RANGES.map(|range| g.state_in(0.0, range, range).value);
        let mut written = Vec::from_iter((0..RANGES.len()).map(Written::Given));
        written.extend([Written::Word, Written::Apply(Op::Less, [0, 4, 0])]);
        let mut ids = Vec::from_iter(given);
        let word = g.add(g.input(&Input::centred_words(Key::of_game)), -f64::from(i32::MIN));
        ids.extend([word, g.less(given[0], given[4]).0]);
        let (mut numbers, mut masks, mut kept) = (Vec::from_iter(0..7), vec![7], Vec::new());
        for &[kind, a, b, c] in bytes.as_chunks().0.iter().take(1500) {
            // Small bytes pick recent values, so that chains grow long.
            let among = |list: &[usize], byte: u8| {
                list[list.len() - 1 - usize::from(byte % 32) % list.len()]
            };
            let ([x, y], [p, q]) =
                ([a, b].map(|byte| among(&numbers, byte)), [a, c].map(|byte| among(&masks, byte)));
            let is_whole = g.range(ids[x]).is_whole;
            let pick = |ops: &[Op]| ops[usize::from(c) % ops.len()];
            use Op::*;
            let new = match kind % 20 {
                0..=2 => Written::Constant(NUMBERS[usize::from(a) % NUMBERS.len()]),
                3..=6 => {
                    Written::Apply(pick(&[Add, Subtract, Multiply, Divide, Min, Max]), [x, y, x])
                }
                7..=8 => Written::Apply(pick(&[Negate, Abs, Floor, Ceil, Round, Sqrt]), [x; 3]),
                9..=10 => Written::Apply(pick(&[Less, AtMost, Equal, Unequal]), [x, y, x]),
                11 => Written::Apply([Not, And, Or][usize::from(b % 3)], [p, q, p]),
                12..=13 => Written::Apply(Select, [q, x, y]),
                14 if g.range(ids[x]).fits(62) => {
                    Written::Apply(Over(Divisor::new([100, 7][usize::from(c % 2)])), [x; 3])
                }
                15 if is_whole => Written::Apply(InSet(0x5555_3333_0f0f_00ff >> (c % 8)), [x; 3]),
                16 if is_whole => {
                    let (above, below) = RATES[usize::from(c) % RATES.len()];
                    Written::Apply(Scale(above, below), [x; 3])
                }
                17 => {
                    use Reduce::*;
                    let reduce =
                        [Lag, Sum, Ema, Stdev, Highest, Lowest, Previous][usize::from(c % 7)];
                    Written::Window(Window::new(reduce, [2, 3, 17, 40][usize::from(b % 4)]), x)
                }
                18 => [
                    Written::Day,
                    Written::Yesterday(x),
                    Written::Lookup(x),
                    Written::Apply(pick(&[Pow, Exp, Ln]), [x, y, x]),
                ][usize::from(b / 32 % 4)],
                _ => {
                    kept.push(x);
                    continue;
                }
            };
            ids.push(match new {
                Written::Constant(number) => g.constant(number),
                Written::Yesterday(of) => g.kept(1.0, ids[of]),
                Written::Apply(op, inputs) => {
                    g.apply(op, &inputs.map(|place| ids[place])[..op.arity()])
                }
                Written::Window(window, input) => g.window(window, ids[input]),
                Written::Lookup(index) => g.lookup(&table(), ids[index]),
                _ => g.day(),
            });
            let is_mask = matches!(
                new,
                Written::Apply(Less | AtMost | Equal | Unequal | Not | And | Or | InSet(_), _)
            );
            if is_mask { &mut masks } else { &mut numbers }.push(written.len());
            written.push(new);
        }
        written.extend([
            Written::Constant(0.0),
            Written::Apply(Op::Count, [written.len(), masks[masks.len() - 1], 0]),
        ]);
        ids.extend([
            g.constant(0.0),
            g.apply(Op::Count, &[g.constant(0.0), ids[masks[masks.len() - 1]]]),
        ]);
        kept.push(ids.len() - 1);
        kept.extend(numbers.iter().rev().take(4).chain(masks.last()));
        let outputs =
            given.into_iter().chain(kept.iter().map(|&place| g.kept(0.0, ids[place]))).collect();
        Self { written, graph: g.take(), outputs, kept }
    }

    /// The numbers that `run` is given, one of each range.
    pub fn given(run: u64) -> [f64; RANGES.len()] {
        let mut words = Key::of_strategy(SEED).words(run, 0);
        RANGES.map(|range| {
            let is_within =
                |number: &f64| range == Range::ANY || range.union(Range::of(*number)) == range;
            let allowed = Vec::from_iter(NUMBERS.into_iter().filter(is_within));
            allowed[words.next().unwrap_or(0) as usize % allowed.len()]
        })
    }

    pub fn word(run: u64, day: u32) -> u32 {
        Key::of_game(SEED).words(run, u64::from(day) - 1).next().unwrap_or(0)
    }

    /// For each day of `run`, the values that are kept.
    pub fn expected(&self, run: u64, days: u32) -> Vec<Vec<f64>> {
        let (given, mut yesterday) = (Self::given(run), vec![1.0; self.written.len()]);
        let mut windows = vec![Vec::new(); self.written.len()];
        let day = |day: u32| {
            let mut today: Vec<f64> = Vec::new();
            for (written, rows) in self.written.iter().zip(&mut windows) {
                today.push(match *written {
                    Written::Constant(number) => number,
                    Written::Day => day.into(),
                    Written::Word => Self::word(run, day).into(),
                    Written::Given(index) => given[index],
                    Written::Yesterday(of) => yesterday[of],
                    Written::Apply(op, inputs) => {
                        op.apply(Cpu::PORTABLE, inputs.map(|place| today[place]))
                    }
                    Written::Lookup(index) => table().get(today[index]),
                    Written::Window(window, input) => {
                        let mut out = [0.0];
                        rows.resize(window.rows(), f64::NAN);
                        window.advance(
                            Cpu::PORTABLE,
                            i64::from(day) - 1,
                            &[today[input]],
                            (rows, 1),
                            &mut out,
                        );
                        out[0]
                    }
                });
            }
            yesterday = today;
            self.kept.iter().map(|&place| yesterday[place]).collect()
        };
        (1..=days).map(day).collect()
    }

    #[track_caller]
    pub fn assert_gives(&self, expected: &[f64], output: impl Fn(usize) -> f64, who: &str) {
        for (index, &want) in expected.iter().enumerate() {
            let got = output(RANGES.len() + index);
            let is_same = got.to_bits() == want.to_bits() || got.is_nan() && want.is_nan();
            assert!(
                is_same,
                "{who}: {got:?} for {want:?} as value {} of {:?}",
                self.kept[index], self.written
            );
        }
    }

    pub fn check_every_evaluator(&self) {
        let runs = Vec::from_iter(0..(LANES as u64 / 8 + 3));
        let expected = Vec::from_iter(runs.iter().map(|&run| self.expected(run, DAYS)));
        for path in VectorPath::available() {
            for evaluator in [Evaluator::Interpreter, Evaluator::Native, Evaluator::Whole] {
                let kernel = Kernel::compile(&self.graph, &self.outputs, path, evaluator).unwrap();
                let is_interpreted = |segment: &Segment| match segment {
                    Segment::Interpreted(steps) => steps.iter().any(|step| step.work.is_native()),
                    #[cfg(machine_code)]
                    Segment::Native(_) => false,
                };
                let has_code = evaluator != Evaluator::Interpreter && path.has_machine_code();
                assert!(!has_code || !kernel.day.iter().any(is_interpreted), "{}", path.name());
                let who = format!("{} {evaluator:?}", path.name());
                let mut machine = Machine::new(Arc::new(kernel), SEED);
                self.check(&mut machine, &runs, &expected, &who);
            }
            let kernel =
                Kernel::compile(&self.graph, &self.outputs, path, Evaluator::Flat).unwrap();
            let mut machine = Machine::new(Arc::new(kernel), SEED);
            for run in 4..7 {
                self.check(&mut machine, &runs[run..=run], &expected[run..=run], "flat");
            }
        }
    }

    fn check(&self, machine: &mut Machine, runs: &[u64], expected: &[Vec<Vec<f64>>], who: &str) {
        machine.reset(runs);
        for (lane, &run) in runs.iter().enumerate() {
            for (output, number) in Self::given(run).into_iter().enumerate() {
                machine.output_mut(0, output)[lane] = number;
            }
        }
        let mut day = 0;
        while day < DAYS {
            machine.begin_day(day + 1, 0, runs, None);
            if day + STRETCH_DAYS <= DAYS
                && day % STRETCH_DAYS == 0
                && machine.play_stretch(0, runs).unwrap()
            {
                day += STRETCH_DAYS;
            } else {
                machine.play(0, runs);
                day += 1;
            }
            let who = format!("{who} on day {day} of {} runs", runs.len());
            for (lane, days) in expected.iter().enumerate() {
                let output = |output| machine.output(0, output)[lane];
                self.assert_gives(&days[day as usize - 1], output, &who);
            }
        }
    }
}

fn table() -> Table {
    Table::new([5.0, -0.0, 2.5, 1e9])
}

#[cfg(test)]
mod properties {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(12))]

        /// A long pass is put in another order, and played for two vectors at once.
        #[test]
        fn a_long_graph_gives_the_bits_of_the_plain_definition(bytes in prop::collection::vec(any::<u8>(), 6000)) {
            Case::new(&bytes).check_every_evaluator();
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(400))]

        #[test]
        fn every_evaluator_gives_the_bits_of_the_plain_definition(bytes in prop::collection::vec(any::<u8>(), 0..400)) {
            Case::new(&bytes).check_every_evaluator();
        }

        #[test]
        fn a_power_that_is_looked_up_is_the_one_worked_out(
            base in prop::sample::select(vec![2.0, 0.5, 3.0, 1.5, 0.1, 1.001, 1.0, 1e300, INFINITY, -2.0]),
            most in prop::sample::select(vec![9.0, 1000.0, INFINITY]),
            exponent in prop_oneof![-12..12, -4000..4000],
        ) {
            let (g, range) = (Builder::new(1, 0), Range::whole(-most, most).or_nan());
            let given = g.state_in(0.0, range, range).value;
            let outputs = [given, g.apply(Op::Pow, &[g.constant(base), given])];
            let kernel = Kernel::compile(&g.graph(), &outputs, VectorPath::fastest(), Evaluator::Native);
            let mut machine = Machine::new(kernel.unwrap().into(), 0);
            machine.reset(&[0]);
            for exponent in [f64::from(exponent).clamp(-most, most), most, -most, f64::NAN] {
                machine.output_mut(0, 0)[0] = exponent;
                machine.refresh(0, &[0]);
                let (got, want) = (machine.output(0, 1)[0], libm::pow(base, exponent));
                prop_assert!(got.to_bits() == want.to_bits() || got.is_nan() && want.is_nan());
            }
        }

        #[test]
        fn a_rate_rounds_down_as_integers_do(
            above in -3000..3000i64, below in 1..3000i64, bits in 5..=50u32, near in 1..6000i64,
        ) {
            let most: i64 = (1i64 << bits) - 1;
            let g = Builder::new(1, 0);
            let range = Range::whole(-most as f64, most as f64);
            let cents = g.state_in(0.0, range, range).value;
            let outputs = [cents, g.apply(Op::Scale(above, below), &[cents])];
            let top = (most - near).max(0);
            for path in VectorPath::available() {
                let kernel = Kernel::compile(&g.graph(), &outputs, path, Evaluator::Native).unwrap();
                let mut machine = Machine::new(kernel.into(), 0);
                machine.reset(&[0]);
                for cents in [top, -top, top - top % below, top % below - top] {
                    machine.output_mut(0, 0)[0] = cents as f64;
                    machine.refresh(0, &[0]);
                    let exact = (i128::from(cents) * i128::from(above)).div_euclid(below.into());
                    prop_assert_eq!(machine.output(0, 1)[0], exact as f64);
                }
            }
        }
    }
}

#[cfg(all(test, machine_code))]
#[test]
fn a_middling_job_gets_machine_code_once_its_steps_come_again() {
    let path = VectorPath::fastest();
    let is_compiled = |constant: f64| {
        let g = Builder::new(1, 0);
        let state = g.state(1.0, Range::ANY);
        // Steps that no other test has.
        let root = |value, _| g.apply(Op::Sqrt, &[g.add(value, constant)]);
        g.set(state, (0..37).fold(state.value, root));
        let kernel = Kernel::compile(&g.graph(), &[state.value], path, Evaluator::NativeIfRepeated);
        matches!(kernel.unwrap().day[..], [Segment::Native(_), ..])
    };
    assert!(!is_compiled(2.0));
    // Other tests may crowd it out of what is remembered, but not time after time.
    assert_eq!([3.0, 4.0, 5.0].into_iter().any(is_compiled), path.has_machine_code());
}
