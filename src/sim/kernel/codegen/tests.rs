//! What the generator refuses, and the extent that it finds. `kernel::tests` runs its code.

use iced_x86::{Code as Opcode, Instruction, MemoryOperand, Register};
use proptest::prelude::*;

use super::extent::{Extent, INPUTS, LANE, OWN};
use super::x86::assemble;
use super::{Code, Extension, LanePass, passes};
use crate::base::lanes::VectorPath;
use crate::sim::kernel::Op;
use crate::sim::kernel::layout::Layout;
use crate::sim::kernel::legalize::legalized;
use crate::sim::kernel::step::{Slot, Step, Work};
use crate::sim::kernel::tests::Case;

fn pass_of(steps: &[Step]) -> LanePass<'_> {
    LanePass { steps, read_later: Default::default() }
}

#[test]
fn a_step_without_an_instruction_is_an_error_and_is_not_interpreted() {
    let steps = [Step {
        work: Work::Apply(Op::Abs),
        inputs: [Slot::Own(0); 3],
        out: Slot::Own(1),
        pass: 0,
    }];
    let error = Code::new(&pass_of(&steps), Extension::Avx2).err().unwrap();
    assert!(error.message().contains("no instruction for Abs"), "{}", error.message());
}

#[test]
fn the_extent_ends_with_the_last_byte_that_is_touched() {
    let inputs = [Slot::Input(1), Slot::Scalar(2), Slot::Scalar(2)];
    let steps = [
        Step { work: Work::Apply(Op::Add), inputs, out: Slot::Own(4), pass: 0 },
        Step { work: Work::Widen(1), inputs, out: Slot::Own(0), pass: 0 },
    ];
    // A column has 192 lanes, an input 16 columns, and a scalar 32 copies.
    for (extension, vector_bytes) in [(Extension::Avx2, 32), (Extension::Avx512, 64)] {
        let (own, inputs, narrow) = (5 * 192 * 8, 17 * 192 * 8, 17 * 192 * 4);
        let expected =
            Extent { temporaries: 0, own, inputs, narrow, scalars: 2 * 256 + vector_bytes };
        assert_eq!(assemble(&pass_of(&steps), extension).unwrap().1, expected);
    }
}

#[test]
fn an_address_that_cannot_be_bounded_is_refused() {
    let stored = |base, index, scale, distance| {
        let address =
            MemoryOperand::with_base_index_scale_displ_size(base, index, scale, distance, 1);
        let store = Instruction::with2(Opcode::VEX_Vmovapd_ymmm256_ymm, address, Register::YMM0);
        Extent::default().add(&store.unwrap(), 4)
    };
    assert!(stored(OWN, LANE, 8, 64).is_ok());
    assert!(stored(OWN, LANE, 8, -64).is_err());
    assert!(stored(OWN, LANE, 4, 64).is_err());
    assert!(stored(OWN, Register::RBX, 8, 64).is_err());
    assert!(stored(INPUTS, LANE, 8, 64).is_err());
    assert!(stored(Register::RSP, LANE, 8, 64).is_err());
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn any_graph_assembles_for_any_processor(bytes in prop::collection::vec(any::<u8>(), 0..1200)) {
        let (case, path) = (Case::new(&bytes), VectorPath::fastest());
        let (graph, outputs) = legalized(&case.graph, &case.outputs, path);
        let (_, steps) = Layout::new(graph, &outputs, path);
        for pass in passes(&steps.day).unwrap().iter().filter(|pass| pass.steps[0].work.is_native()) {
            assemble(pass, Extension::Avx2).unwrap();
            assemble(pass, Extension::Avx512).unwrap();
        }
    }
}
