//! Random days in whole numbers, against the same graph worked out a value at a time.

mod later_days;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{Task, WholeKernel, WholeMachine};
use crate::base::lanes::{Column, LANES, VectorPath, locate};
use crate::base::money::{Fraction, Rate};
use crate::sim::kernel::{
    Builder, Chunk, Graph, Id, Input, InputCache, Mask, Op, Past, Range, Source, State, TRUE, Term,
};

const DAYS: u32 = 71;
const RUNS: u64 = 2 * LANES as u64 + 21;
const NUMBERS: [f64; 12] =
    [0.0, 1.0, -1.0, 2.0, 3.0, 7.0, 36.0, 100.0, -250.0, 50_000.0, 1e6, 1e15];

/// A pocket of a wheel.
fn pocket(run: u64, day: u32) -> u32 {
    ((run * 1_000_003 + u64::from(day)).pow(2) % 7919 % 37) as u32
}

/// The bits of a signed word, with the two extremes among them.
fn word(run: u64, day: u32) -> u32 {
    match pocket(run, day) {
        0 => i32::MIN as u32,
        1 => i32::MAX as u32,
        _ => (run as u32 * 40 + day).wrapping_mul(0x9e37_79b9),
    }
}

fn toss(run: u64, day: u32) -> u32 {
    pocket(run + 7, day) % 2
}

/// Nearly always 1.
fn seldom_0(run: u64, day: u32) -> u32 {
    u32::from(!word(run + 3, day).is_multiple_of(101))
}

fn coins() -> [Input; 2] {
    let coin = |name, value| input(name, Range::whole(0.0, 1.0), value);
    [coin("toss", toss), coin("seldom_0", seldom_0)]
}

fn wheel() -> Input {
    input("wheel", Range::whole(0.0, 36.0), pocket)
}

fn words() -> Input {
    input("words", Range::whole(i32::MIN.into(), i32::MAX.into()), word)
}

fn input(name: &str, range: Range, value: fn(u64, u32) -> u32) -> Input {
    Input::Narrow(Source::new(name.into(), range, move |_, _| {
        move |runs: &[u64], chunk: u32, out: &mut Chunk<u32>| {
            for (day, column) in (16 * chunk + 1..).zip(out) {
                column.iter_mut().zip(runs).for_each(|(out, &run)| *out = value(run, day));
            }
        }
    }))
}

struct Case {
    graph: Graph,
    live: Id,
    results: Vec<Id>,
    stops: Mask,
}

impl Case {
    /// A game of `states` numbers, whose `day` gives their next values and the end of a run.
    fn of(states: usize, day: impl FnOnce(&Builder, &[Id]) -> (Vec<Id>, Mask)) -> Self {
        let g = &Builder::new(DAYS, 0);
        let whole = Range::whole(f64::NEG_INFINITY, f64::INFINITY);
        let own = Vec::from_iter((0..states).map(|state| {
            g.state_in(state as f64, Range::ANY, Range { has_negative_zero: true, ..whole })
        }));
        let (live, days) = (g.state(TRUE, Range::ANY), g.state(0.0, Range::ANY));
        let mut results = Vec::from_iter(own.iter().map(|state| state.value));
        let (next, ends) = day(g, &results);
        for (state, next) in own.into_iter().zip(next) {
            g.set(state, g.select(Mask(live.value), next, state.value));
        }
        g.set(days, g.apply(Op::Count, &[days.value, live.value]));
        g.set(live, g.and(Mask(live.value), g.not(ends)).0);
        results.extend([live.value, days.value]);
        Self { stops: g.mask(false), graph: g.take(), live: live.value, results }
    }

    /// Each four bytes add one value.
    fn random(bytes: &[u8]) -> Self {
        Self::of(2 + bytes.len() % 19, |g, states| {
            let [toss, seldom_0] = coins().map(|coin| g.input(&coin));
            // A day that reads nothing but coins is played for two chunks in a row.
            let (spin, word) = match bytes.len() % 3 {
                0 => (g.multiply(seldom_0, g.add(g.multiply(toss, 20.0), 9.0)), g.constant(3e9)),
                _ => (g.input(&wheel()), g.add(g.input(&words()), 2_147_483_648.0)),
            };
            let mut numbers = [states, &[g.day(), spin]].concat();
            let mut masks = vec![g.less(spin, 18.0), g.equal(toss, 1.0)];
            for &[kind, a, b, c] in bytes.as_chunks().0 {
                let [x, y] = [a, b]
                    .map(|byte| numbers[numbers.len() - 1 - usize::from(byte) % numbers.len()]);
                let [p, q] =
                    [b, c].map(|byte| masks[masks.len() - 1 - usize::from(byte) % masks.len()]);
                let constant = g.constant(NUMBERS[usize::from(b) % NUMBERS.len()]);
                let y = if c % 3 == 0 { constant } else { y };
                let pick = |ops: &[Op]| ops[usize::from(c / 3) % ops.len()];
                let small = g.max(g.min(x, 90_000.0), -90_000.0);
                let divisor = [2, 3, 10, 100][usize::from(b % 4)];
                let quotient = || g.divide(small, g.add(spin, 1.0));
                use Op::*;
                match kind % 21 {
                    0..=2 => numbers.push(g.apply(pick(&[Add, Subtract, Min, Max]), &[x, y])),
                    3 => numbers.push(g.apply(pick(&[Negate, Abs]), &[x])),
                    4 => numbers.push(g.add(y, g.multiply(x, g.select(p, 1.0, -1.0)))),
                    5 => numbers
                        .push(g.multiply(small, if c % 2 == 0 { spin } else { g.constant(100.0) })),
                    6 => numbers.push(g.apply(pick(&[Floor, Ceil]), &[g.over(small, divisor)])),
                    7 => numbers.push(g.floor(g.add(g.over(small, divisor), 1e-6))),
                    8 => {
                        let rate =
                            Fraction::new((i64::from(c % 16) - 7).into(), (1 + b % 12).into());
                        numbers.push(g.scale(small, Rate::new(&rate).unwrap()));
                    }
                    9..=10 => numbers.push(g.select(p, x, y)),
                    11 => masks.push(Mask(g.apply(pick(&[Less, AtMost, Equal, Unequal]), &[x, y]))),
                    12 => {
                        let dollars = g.over(g.subtract(constant, small), divisor);
                        let edge = g.constant(f64::from(b) / 4.0 - 20.0);
                        masks.push(Mask(
                            g.apply(pick(&[Less, AtMost, Equal, Unequal]), &[edge, dollars]),
                        ));
                    }
                    13 => masks.push(
                        [
                            g.and(p, q),
                            g.or(p, q),
                            g.not(p),
                            Mask(g.select(p, q.0, g.not(masks[0]).0)),
                        ][usize::from(a % 4)],
                    ),
                    14 => masks.push(Mask(g.apply(InSet(0x5555_3333_0f0f_00ff >> (c % 8)), &[x]))),
                    15 => {
                        let count = g.abs(g.max(g.min(x, 32_767.0), -32_767.0));
                        numbers.push(g.floor(g.multiply(g.divide(word, 4_294_967_296.0), count)));
                    }
                    16 => numbers.push(g.floor(quotient())),
                    17 => {
                        let sides = [quotient(), g.constant(f64::from(b % 40) / 4.0 - 5.0)];
                        let sides = if a % 2 == 0 { sides } else { [sides[1], sides[0]] };
                        masks.push(Mask(g.apply(pick(&[Less, AtMost, Equal, Unequal]), &sides)));
                    }
                    18 => {
                        let mut sides =
                            [g.less(constant, x), g.at_most(x, f64::from(c) * 40.0 - 99.0)];
                        sides.rotate_left(usize::from(a % 2));
                        masks.push(g.and(g.and(p, sides[0]), sides[1]));
                    }
                    19 => {
                        let sign = f64::from(a % 2) * 2.0 - 1.0;
                        let gain = g.multiply(g.select(q, small, 0.0), g.select(p, sign, -sign));
                        numbers.extend([g.add(y, gain), g.select(q, gain, x)]);
                    }
                    _ => numbers.push(g.remainder(small, divisor as f64 + 1.0)),
                }
            }
            let next = numbers.iter().rev().take(states.len()).copied().collect();
            (next, g.and(masks[masks.len() - 1], g.less(spin, 3.0)))
        })
    }

    /// The states of `run` once it is over.
    fn expected(&self, run: u64) -> Vec<f64> {
        let mut states = Vec::from_iter(self.graph.states.iter().map(|state| state.initial));
        let (mut past, mut values) = (Past::new(&self.graph), Vec::new());
        for day in self.graph.first_day() as u32..=DAYS {
            self.graph.evaluate(day, &mut past, &mut values, |term| match term {
                Term::State(state) => states[state],
                Term::Input(input) => match (self.graph.inputs[input].name(), day.max(1)) {
                    ("words", day) => (word(run, day) as i32).into(),
                    ("toss", day) => toss(run, day).into(),
                    ("seldom_0", day) => seldom_0(run, day).into(),
                    (_, day) => pocket(run, day).into(),
                },
                term => unreachable!("no case has {term:?}"),
            });
            states = self.graph.states.iter().map(|state| values[state.next.index()]).collect();
        }
        states
    }

    /// One for each path that can compile it.
    fn kernels(&self) -> Vec<WholeKernel> {
        let Self { graph, live, results, stops } = self;
        let task = Task { graph, results, live: *live, stops: *stops, days_of_turns: None };
        let compile = |path| WholeKernel::compile(&task, path).unwrap();
        VectorPath::available().into_iter().flat_map(compile).collect()
    }

    /// Whether it is played to its end in whole numbers, by each of its kernels.
    fn played(&self) -> Vec<bool> {
        let graph = &self.graph;
        let is_played = |kernel| {
            // The second reader finds what the first has left, or in a small cache only some of it.
            let bytes = [1 << 20, 8000][graph.len() % 2];
            let cache = &mut InputCache::new(bytes, [2, 50][graph.len() / 2 % 2]);
            cache.begin(0..RUNS);
            let alone = self.check(&kernel, None);
            (0..2).for_each(|_| assert_eq!(self.check(&kernel, Some(cache)), alone));
            alone
        };
        self.kernels().into_iter().map(is_played).collect()
    }

    fn check(&self, kernel: &WholeKernel, cache: Option<&mut InputCache>) -> bool {
        let mut states = Vec::new();
        let mut machine = WholeMachine::new(kernel, 0, 0..RUNS, &mut states);
        if !machine.play(cache, |_| Ok(())).unwrap() {
            return false;
        }
        let runs =
            [0, 1, 2].map(|tile| machine.runs(tile, &mut Column::default()).to_vec()).concat();
        assert!(runs.len() == RUNS as usize && (0..RUNS).all(|run| runs.contains(&run)));
        for (lane, &run) in runs.iter().enumerate().step_by(23) {
            let ((tile, lane), expected) = (locate(lane), self.expected(run));
            for last in &kernel.finals {
                let mut column = Column::default();
                machine.widen(tile, last, &mut column);
                let is_it = |state: &State| state.value == last.state;
                let (got, want) =
                    (column[lane], expected[self.graph.states.iter().position(is_it).unwrap()]);
                assert!(
                    got.to_bits() == want.to_bits() || got == want,
                    "{got} for {want} in run {run}"
                );
            }
        }
        true
    }
}

fn paths_with_code() -> usize {
    VectorPath::available().iter().filter(|path| path.has_machine_code()).count()
}

/// As for the other random graphs, the environment may ask for fewer cases.
fn random_bytes(length: std::ops::Range<usize>) -> Vec<Vec<u8>> {
    let cases = std::env::var("PROPTEST_CASES").map_or(400, |cases| cases.parse().unwrap());
    let mut runner = TestRunner::new(crate::testing::seeded(1));
    let bytes = prop::collection::vec(any::<u8>(), length);
    (0..cases).map(|_| bytes.new_tree(&mut runner).unwrap().current()).collect()
}

#[test]
fn random_days_end_as_they_do_in_floating_point() {
    let (cases, mut finished) = (random_bytes(0..200), 0);
    for bytes in &cases {
        finished += Case::random(bytes).played().iter().filter(|&&ended| ended).count();
    }
    assert!(2 * finished >= cases.len() * paths_with_code(), "only {finished} were played");
}

#[test]
fn a_run_that_outgrows_its_limit_stops_the_batch() {
    for sign in [1.0, -1.0] {
        let doubling = |last_day: f64| {
            Case::of(2, |g, states| {
                let next = g.add(g.add(states[0], states[0]), sign);
                (vec![next, states[1]], g.at_most(last_day, g.day()))
            })
        };
        assert_eq!(doubling(29.0).played(), vec![true; paths_with_code()]);
        assert_eq!(doubling(30.0).played(), vec![false; paths_with_code()]);
    }
}

#[test]
fn a_day_that_has_an_error_to_report_stops_the_batch() {
    let mut stops = None;
    let mut case = Case::of(1, |g, states| {
        stops = Some(g.equal(states[0], 30.0));
        (vec![g.add(states[0], 1.0)], g.equal(g.input(&wheel()), 0.0))
    });
    assert_eq!(case.played(), vec![true; paths_with_code()]);
    case.stops = stops.unwrap();
    assert_eq!(case.played(), vec![false; paths_with_code()]);
}

#[test]
fn a_division_by_a_count_that_is_0_stops_the_batch() {
    let counting_down = |from: f64| {
        Case::of(1, |g, _| {
            let count = g.min(g.max(g.subtract(from, g.day()), 0.0), 99.0);
            let count = g.assume(g.add(count, g.min(g.input(&wheel()), 1.0)), 0.0, 100.0);
            (vec![g.floor(g.divide(1000.0, count))], g.mask(false))
        })
    };
    assert_eq!(counting_down(72.0).played(), vec![true; paths_with_code()]);
    assert_eq!(counting_down(20.0).played(), vec![false; paths_with_code()]);
}

#[test]
fn a_fraction_is_left_to_floating_point() {
    let ends = |g: &Builder| g.equal(g.input(&wheel()), 0.0);
    let scaled =
        Case::of(1, |g, states| (vec![g.floor(g.multiply(g.add(states[0], 99.0), 0.3))], ends(g)));
    assert!(scaled.played().is_empty());
}
