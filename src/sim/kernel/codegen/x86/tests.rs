//! The addresses that are refused, and the code for a processor that this may not be.

use iced_x86::{Code, Instruction, MemoryOperand, Register};
use proptest::prelude::*;

use super::addresses::{LANE, note, register_of};
use super::{Extension, assemble, assemble_stretch};
use crate::base::lanes::VectorPath;
use crate::sim::kernel::codegen::extent::{Extent, Numbers, Pointer, Shape};
use crate::sim::kernel::codegen::passes;
use crate::sim::kernel::layout::Layout;
use crate::sim::kernel::legalize::legalized;
use crate::sim::kernel::tests::Case;

#[test]
fn an_address_that_cannot_be_bounded_is_refused() {
    let shape = Shape { numbers: Numbers::Floating, lanes: 4, vectors: 1 };
    let stored = |base, index, scale, distance| {
        let address =
            MemoryOperand::with_base_index_scale_displ_size(base, index, scale, distance, 1);
        let store = Instruction::with2(Code::VEX_Vmovapd_ymmm256_ymm, address, Register::YMM0);
        note(&mut Extent::default(), &store.unwrap(), shape)
    };
    let [own, inputs] = [Pointer::Own, Pointer::Inputs].map(register_of);
    assert!(stored(own, LANE, 8, 64).is_ok());
    assert!(stored(own, LANE, 8, -64).is_err());
    assert!(stored(own, LANE, 4, 64).is_err());
    assert!(stored(own, Register::RBX, 8, 64).is_err());
    assert!(stored(inputs, LANE, 8, 64).is_err());
    assert!(stored(Register::RSP, LANE, 8, 64).is_err());
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn any_graph_assembles_for_any_processor(bytes in prop::collection::vec(any::<u8>(), 0..1200)) {
        let case = Case::new(&bytes);
        for path in VectorPath::available() {
            let (graph, outputs) = legalized(&case.graph, &case.outputs, path);
            let (_, steps) = Layout::new(graph, &outputs, path);
            for pass in passes(&steps.day).unwrap().iter().filter(|pass| pass.steps[0].work.is_native()) {
                // What is made legal for AVX-512 has operations that AVX2 lacks.
                prop_assert!(path.is_avx512() || assemble(pass, Extension::Avx2).is_ok());
                assemble(pass, Extension::Avx512).unwrap();
                assemble_stretch(pass.steps).unwrap();
            }
        }
    }
}
