//! Checks machine code on a processor that cannot run it: the bytes are decoded again, carried out
//! as Intel's manual defines each instruction, and compared with the graph.

use iced_x86::{Decoder, Instruction, Mnemonic, OpKind, Register};
use proptest::prelude::*;
use rustc_hash::FxHashMap;

use super::x86::{self, Extension, assemble};
use crate::base::lanes::{Column, LANES, VectorPath};
use crate::sim::kernel::machine::Columns;
use crate::sim::kernel::tests::Case;
use crate::sim::kernel::{Evaluator, Kernel};

type Vector = [u64; 8];

/// Addresses count bytes from the start of the columns, or from here for the narrow inputs.
const NARROW_AT: u64 = 1 << 40;

struct Processor<'a> {
    columns: &'a mut Columns,
    general: FxHashMap<Register, u64>,
    vectors: [Vector; 32],
    /// The mask register `k1`, a lane to an entry.
    mask: Vector,
    lanes: usize,
}

impl Processor<'_> {
    fn address(&self, it: &Instruction) -> u64 {
        let register = |name| self.general.get(&name).copied().unwrap_or(0);
        let index = register(it.memory_index()) * u64::from(it.memory_index_scale());
        register(it.memory_base()) + index + it.memory_displacement64()
    }

    fn number(&self, vector: Register) -> usize {
        let first = if self.lanes == 8 { Register::ZMM0 } else { Register::YMM0 };
        let number = (vector as usize).wrapping_sub(first as usize);
        assert!(number < 4 * self.lanes, "{vector:?} is no register of this width");
        number
    }

    fn cell(&mut self, address: u64, lane: usize) -> &mut f64 {
        assert_eq!(address as usize % (8 * self.lanes), 0, "a vector is aligned");
        let number = address as usize / 8 + lane;
        &mut self.columns.all[number / LANES][number % LANES]
    }

    fn read(&mut self, it: &Instruction, operand: u32) -> Vector {
        match it.op_kind(operand) {
            OpKind::Register if it.op_register(operand) == Register::K1 => self.mask,
            OpKind::Register => self.vectors[self.number(it.op_register(operand))],
            OpKind::Memory => {
                let address = self.address(it);
                std::array::from_fn(|lane| self.cell(address, lane % self.lanes).to_bits())
            }
            _ => [it.immediate(operand); 8],
        }
    }

    fn run(&mut self, code: &[u8]) {
        let (mut decoder, mut is_below) = (Decoder::new(64, code, 0), false);
        loop {
            let it = decoder.decode();
            let first = it.op0_register();
            match it.mnemonic() {
                Mnemonic::Ret => return assert!(!decoder.can_decode()),
                Mnemonic::Vzeroupper => {}
                Mnemonic::Xor if [first, it.op1_register()] == [Register::EAX; 2] => {
                    self.general.insert(Register::RAX, 0);
                }
                Mnemonic::Add => *self.general.entry(first).or_default() += it.immediate(1),
                Mnemonic::Cmp => is_below = self.general[&first] < self.general[&it.op1_register()],
                Mnemonic::Jb if is_below => {
                    decoder.set_position(it.near_branch64() as usize).unwrap();
                    decoder.set_ip(it.near_branch64());
                }
                Mnemonic::Jb => {}
                _ => self.vector_instruction(&it),
            }
        }
    }

    fn vector_instruction(&mut self, it: &Instruction) {
        assert!(it.op_mask() == Register::None && !it.is_broadcast());
        let result: Vector = if it.mnemonic() == Mnemonic::Vcvtdq2pd {
            let first = (self.address(it) - NARROW_AT) as usize / 4;
            let words = self.columns.narrow.as_flattened();
            let word = |lane: usize| words[first / LANES][first % LANES + lane % self.lanes];
            std::array::from_fn(|lane| f64::from(word(lane) as i32).to_bits())
        } else {
            let operands: Vec<Vector> = (0..it.op_count()).map(|at| self.read(it, at)).collect();
            std::array::from_fn(|lane| {
                one_lane(it.mnemonic(), &Vec::from_iter(operands.iter().map(|it| it[lane])))
            })
        };
        match it.op0_kind() {
            OpKind::Memory => {
                let address = self.address(it);
                (0..self.lanes)
                    .for_each(|lane| *self.cell(address, lane) = f64::from_bits(result[lane]));
            }
            _ if it.op0_register() == Register::K1 => self.mask = result,
            _ => self.vectors[self.number(it.op0_register())] = result,
        }
    }
}

/// `bits` are the operands in Intel's order, the destination first.
fn one_lane(mnemonic: Mnemonic, bits: &[u64]) -> u64 {
    use Mnemonic::*;
    let at = |operand: usize| bits.get(operand).copied().unwrap_or(0);
    let [old, a, b] = [0, 1, 2].map(|operand| f64::from_bits(at(operand)));
    let number = match (mnemonic, at(2), at(3)) {
        (Vmovapd | Vpmovm2q, ..) => return at(1),
        (Vandpd, ..) => return at(1) & at(2),
        (Vandnpd, ..) => return !at(1) & at(2),
        (Vorpd, ..) => return at(1) | at(2),
        (Vpsubq, ..) => return at(1).wrapping_sub(at(2)),
        (Vxorpd, ..) => return at(1) ^ at(2),
        (Vpsllvq, count, _) => return if count < 64 { at(1) << count } else { 0 },
        (Vblendvpd, _, mask) => return if mask >> 63 == 1 { at(2) } else { at(1) },
        (Vpternlogq, _, table) => {
            let row =
                |bit: u32| (at(0) >> bit & 1) << 2 | (at(1) >> bit & 1) << 1 | at(2) >> bit & 1;
            return (0..64).map(|bit| (table >> row(bit) & 1) << bit).sum();
        }
        (Vcmppd, _, predicate) => {
            let ordered = [
                (0x00, a == b),
                (0x0c, a.partial_cmp(&b).is_some() && a != b),
                (0x11, a < b),
                (0x12, a <= b),
            ];
            return u64::from(ordered.iter().find(|it| it.0 == predicate).unwrap().1)
                .wrapping_neg();
        }
        (Vroundpd | Vrndscalepd, 8, _) => a.round_ties_even(),
        (Vroundpd | Vrndscalepd, 9, _) => a.floor(),
        (Vroundpd | Vrndscalepd, 10, _) => a.ceil(),
        (Vsqrtpd, ..) => a.sqrt(),
        (Vaddpd, ..) => a + b,
        (Vsubpd, ..) => a - b,
        (Vmulpd, ..) => a * b,
        (Vdivpd, ..) => a / b,
        (Vminpd, ..) => [b, a][usize::from(a < b)],
        (Vmaxpd, ..) => [b, a][usize::from(a > b)],
        (Vfmadd231pd, ..) => libm::fma(a, b, old),
        _ => panic!("{mnemonic:?} is not expected"),
    };
    number.to_bits()
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn decoded_code_gives_the_values_of_the_graph(bytes in prop::collection::vec(any::<u8>(), 0..1200)) {
        const RUNS: usize = 13;
        let case = Case::new(&bytes, false);
        let kernel = Kernel::compile(&case.graph, &case.outputs, VectorPath::fastest(), Evaluator::Native);
        let steps = Vec::from_iter(kernel.day.iter().flat_map(|segment| &segment.steps).copied());
        prop_assume!(steps.iter().all(|step| step.work.is_native()));
        for extension in [Extension::Avx2, Extension::Avx512] {
            let mut columns = Columns::new(&kernel);
            columns.reset(1, &kernel.initial);
            columns.select(0, 0);
            for run in 0..RUNS {
                for (output, number) in Case::given(run as u64).into_iter().enumerate() {
                    columns.own_mut(0, kernel.column_of(output))[run] = number;
                }
                columns.narrow.iter_mut().for_each(|words| words[0][run] = Case::word(run as u64, 1) ^ 1 << 31);
            }
            let at = |column: usize| (column * size_of::<Column>()) as u64;
            let general = FxHashMap::from_iter([
                (x86::TEMPORARIES, 0),
                (x86::OWN, at(columns.tile_start)),
                (x86::INPUTS, at(columns.today())),
                (x86::NARROW, NARROW_AT),
                (x86::SCALARS, at(columns.first_scalar)),
                (x86::LANE_COUNT, RUNS as u64),
            ]);
            let code = assemble(&steps, &Default::default(), extension).unwrap();
            let (vectors, mask, lanes) = ([[0xbad; 8]; 32], [0; 8], extension.lanes());
            Processor { columns: &mut columns, general, vectors, mask, lanes }.run(&code);
            for run in 0..RUNS {
                let output = |output| columns.own(0)[kernel.column_of(output)][run];
                case.assert_gives(&case.expected(run as u64, 1)[0], output, &format!("{extension:?}"));
            }
        }
    }
}
