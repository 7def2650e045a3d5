//! Machine code in memory, and the one call into it. This is the crate's only `unsafe`: fused code
//! is about twice as fast as the interpreter, and Rust has no safe way to call it.

#![allow(unsafe_code)]

use memmap2::{Mmap, MmapMut};
use rustc_hash::FxHashSet;

use super::x86::{Extension, assemble};
use crate::base::lanes::{Column, LANES};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::machine::{Columns, GROUP};
use crate::sim::kernel::schedule::{Slot, Step, Work};

type Function = unsafe extern "sysv64" fn(
    temporaries: *mut Column,
    own: *mut Column,
    inputs: *const Column,
    narrow: *const Column<u32>,
    scalars: *const Column,
    lanes: usize,
);

pub struct Code {
    /// Written once, and only then made executable, at which it stops being writable.
    memory: Mmap,
    extent: Extent,
}

/// How many columns the code may touch, counted from each of its pointers.
#[derive(Default)]
struct Extent {
    temporaries: usize,
    own: usize,
    inputs: usize,
    narrow: usize,
    scalars: usize,
}

impl Code {
    /// The processor must have `extension`. `None` if the system gives no executable memory.
    pub(super) fn new(
        steps: &[Step],
        read_later: &FxHashSet<Slot>,
        extension: Extension,
    ) -> Option<Self> {
        let bytes = assemble(steps, read_later, extension).ok()?;
        let mut memory = MmapMut::map_anon(bytes.len()).ok()?;
        memory.copy_from_slice(&bytes);
        let mut extent = Extent::default();
        for step in steps {
            if let Work::Widen(input) = step.work {
                extent.narrow = extent.narrow.max(input as usize + 1);
            }
            for &slot in step.reads().iter().chain([&step.out]) {
                let (count, last) = match slot {
                    Slot::Temporary(column) => (&mut extent.temporaries, column as usize),
                    Slot::Own(column) => (&mut extent.own, column as usize),
                    Slot::Input(input) => (&mut extent.inputs, input as usize * CHUNK_DAYS),
                    Slot::Scalar(scalar) => (&mut extent.scalars, scalar as usize * GROUP / LANES),
                };
                *count = (last + 1).max(*count);
            }
        }
        Some(Self { memory: memory.make_exec().ok()?, extent })
    }

    /// Does its steps to the first `lanes` of the tile in play, and to a few more.
    #[inline]
    pub fn run(&self, columns: &mut Columns, lanes: usize) {
        let Extent { temporaries, own, inputs, narrow, scalars } = self.extent;
        let (own_start, today, first_scalar) =
            (columns.tile_start, columns.today(), columns.first_scalar);
        let end = (own_start + own).max(first_scalar + scalars).max(temporaries);
        assert!(end <= columns.all.len() && (inputs == 0 || today + inputs <= columns.all.len()));
        assert!(narrow <= columns.narrow.len() && columns.day < CHUNK_DAYS && lanes <= LANES);
        let (all, words) =
            (columns.all.as_mut_ptr(), columns.narrow.as_ptr().cast::<Column<u32>>());
        // SAFETY: The memory holds a whole function of this type, in instructions that the processor
        // has, and lives as long as `self`. That function calls nothing, keeps no pointer, and
        // changes only registers that the convention lets it. Each address in it is a pointer plus
        // a column within the extent, plus a lane below `LANES`, which is a multiple of the vector's
        // length. The checks above put all those in `columns`, which is borrowed exclusively, is
        // aligned for the widest vector, and may hold any bits.
        unsafe {
            std::mem::transmute::<*const u8, Function>(self.memory.as_ptr())(
                all,
                all.wrapping_add(own_start),
                all.wrapping_add(today),
                words.wrapping_add(columns.day),
                all.wrapping_add(first_scalar),
                lanes,
            );
        }
    }
}
