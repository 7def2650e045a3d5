//! Machine code in memory, and the one call into it. This is the crate's only `unsafe`: fused code
//! is about twice as fast as the interpreter, and Rust has no safe way to call it.

#![allow(unsafe_code)]

use memmap2::{Mmap, MmapMut};

use super::extent::Extent;
use super::pass::LanePass;
use super::x86::{Extension, assemble};
use crate::base::error::{Error, Result};
use crate::base::lanes::{Column, LANES};
use crate::sim::kernel::columns::Columns;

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

impl Code {
    /// The processor must have `extension`. `None` if the system gives no executable memory.
    pub fn new(pass: &LanePass, extension: Extension) -> Result<Option<Self>> {
        let (bytes, extent) = assemble(pass, extension).map_err(|cause| {
            Error::failure(format!("Wagerlab's code generator has a fault: {cause}"))
                .help("set WAGERLAB_VECTOR=portable, which gives the same results more slowly")
        })?;
        let memory = MmapMut::map_anon(bytes.len()).and_then(|mut memory| {
            memory.copy_from_slice(&bytes);
            memory.make_exec()
        });
        Ok(memory.ok().map(|memory| Self { memory, extent }))
    }

    /// Does its steps to the first `lanes` of the tile in play, and to a few more.
    #[inline]
    pub fn run(&self, columns: &mut Columns, lanes: usize) {
        let Extent { temporaries, own, inputs, narrow, scalars } = self.extent;
        let (own_start, today, first_scalar) =
            (columns.tile_start, columns.today(), columns.first_scalar);
        let reaches =
            [(0, temporaries), (own_start, own), (today, inputs), (first_scalar, scalars)];
        let (wide_columns, narrow_columns) = (&columns.all[..], columns.narrow.as_flattened());
        assert!(reaches.into_iter().all(|(first, bytes)| holds(wide_columns, first, bytes)));
        assert!(holds(narrow_columns, columns.day, narrow) && lanes <= LANES);
        let (all, words) = (columns.all.as_mut_ptr(), narrow_columns.as_ptr());
        // SAFETY: The memory holds a whole function of this type, in instructions that the processor
        // has, and lives as long as `self`. That function calls nothing, keeps no pointer, and
        // changes only registers that the convention lets it. The extent was read off every
        // address that was written into it, for lanes below `LANES`, which is a multiple of the
        // vector's length. The checks above put the extent in `columns`, which is borrowed
        // exclusively, is aligned for the widest vector, and may hold any bits.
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

/// Whether `columns` has so many `bytes` from column `first` on.
#[inline]
fn holds<T>(columns: &[Column<T>], first: usize, bytes: usize) -> bool {
    bytes <= columns.len().saturating_sub(first) * size_of::<Column<T>>()
}
