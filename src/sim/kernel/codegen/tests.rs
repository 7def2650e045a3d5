//! What holds of every generator. `kernel::tests` runs their code on random graphs.

use super::extent::Pointer;
use super::{Code, Extension, LanePass};
use crate::base::lanes::VectorPath;
use crate::sim::kernel::step::{Slot, Step, Work};
use crate::sim::kernel::{Builder, Evaluator, Kernel, Machine, Op, Range};

/// The code of `steps` for each set of instructions that this processor has.
fn codes(steps: &[Step]) -> impl Iterator<Item = crate::base::error::Result<Option<Code>>> {
    let extensions = VectorPath::available().into_iter().filter_map(Extension::of);
    extensions
        .map(|extension| Code::new(&LanePass { steps, read_later: Default::default() }, extension))
}

#[test]
fn a_step_without_an_instruction_is_an_error_and_is_not_interpreted() {
    let work = Work::Apply(Op::Abs);
    for code in codes(&[Step { work, inputs: [Slot::Own(0); 3], out: Slot::Own(1), pass: 0 }]) {
        let error = code.err().unwrap();
        assert!(error.message().contains("no instruction for Abs"), "{}", error.message());
    }
}

#[test]
fn the_extent_ends_with_the_last_byte_that_is_touched() {
    let inputs = [Slot::Input(1), Slot::Scalar(2), Slot::Scalar(2)];
    let steps = [
        Step { work: Work::Apply(Op::Add), inputs, out: Slot::Own(4), pass: 0 },
        Step { work: Work::Widen(1), inputs, out: Slot::Own(0), pass: 0 },
    ];
    for (code, path) in codes(&steps).zip(VectorPath::available()) {
        let extent = code.unwrap().unwrap().extent;
        let vector_bytes = match path.name() {
            "avx512" => 64,
            "avx2" => 32,
            _ => 16,
        };
        // A column has 192 lanes, an input 16 columns, and a scalar 32 copies.
        let expected = [0, 5 * 192 * 8, 17 * 192 * 8, 17 * 192 * 4, 2 * 256 + vector_bytes];
        assert_eq!(Pointer::ALL.map(|pointer| extent.of(pointer)), expected);
    }
}

/// NEON needs one more instruction for an address past 64 kB, and another for each 16 MB.
#[test]
fn columns_and_scalars_far_from_their_pointers_are_reached() {
    const STATES: u32 = 12_000;
    let g = Builder::new(1, 0);
    let add_to_state = |number: u32| {
        let state = g.state(number.into(), Range::ANY);
        g.set(state, g.apply(Op::Add, &[state.value, g.constant(f64::from(number) + 0.5)]));
        state.value
    };
    let outputs = Vec::from_iter((0..STATES).map(add_to_state));
    let (graph, runs) = (g.take(), Vec::from_iter(0..7));
    for path in VectorPath::available() {
        let kernel = Kernel::compile(&graph, &outputs, path, Evaluator::Native).unwrap();
        let mut machine = Machine::new(kernel.into(), 0);
        machine.reset(&runs);
        machine.begin_day(1, 0, &runs, None);
        machine.play(0, &runs);
        for number in 0..STATES {
            let expected = [2.0 * f64::from(number) + 0.5; 7];
            assert_eq!(machine.output(0, number as usize)[..7], expected, "{}", path.name());
        }
    }
}
