//! Machine code in memory, and the two calls into it. They are the crate's only `unsafe`: fused code
//! is about twice as fast as the interpreter, and Rust has no safe way to call it.

#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::Arc;

use memmap2::{Mmap, MmapMut};

use super::extent::{Extent, Pointer};
#[cfg(neon)]
use super::neon::{Extension, assemble, assemble_whole};
use super::pass::LanePass;
use super::recipe::{Form, Recipe};
#[cfg(target_arch = "x86_64")]
use super::x86::{Extension, assemble, assemble_whole};
use crate::base::error::{Error, Result};
use crate::base::lanes::{Column, LANES, VectorPath};
use crate::sim::kernel::columns::{Columns, WholeColumns};
use crate::sim::kernel::recent::Recent;
use crate::sim::kernel::step::Step;

/// It takes each [`Pointer`] in order, and then the number of lanes.
#[cfg(target_arch = "x86_64")]
type Function = unsafe extern "sysv64" fn(*mut Column, *mut Column, Wide, Narrow, Wide, usize);
#[cfg(neon)]
type Function = unsafe extern "C" fn(*mut Column, *mut Column, Wide, Narrow, Wide, usize);
/// The same, with the number of days in the place of the narrow inputs.
#[cfg(target_arch = "x86_64")]
type WholeFunction = unsafe extern "sysv64" fn(Written, Written, Narrow, usize, Narrow, usize);
#[cfg(neon)]
type WholeFunction = unsafe extern "C" fn(Written, Written, Narrow, usize, Narrow, usize);
type Written = *mut Column<u32>;
type Wide = *const Column;
type Narrow = *const Column<u32>;
type Assembled = Result<(Vec<u8>, Extent), Box<dyn std::error::Error>>;

#[derive(Clone)]
pub struct Code {
    /// Written once, and only then made executable, at which it stops being writable.
    memory: Arc<Mmap>,
    pub(super) extent: Extent,
}

impl Code {
    /// The processor must have `extension`. `None` if the system gives no executable memory.
    pub fn new(pass: &LanePass, extension: Extension) -> Result<Option<Self>> {
        let (form, steps) = (Form::Pass(pass.read_later.clone()), pass.steps.to_vec());
        Self::of(Recipe { extension, form, steps }, || assemble(pass, extension))
    }

    /// Code that does `steps` for a stretch of days. The processor must have AVX-512.
    #[cfg(target_arch = "x86_64")]
    pub fn for_stretch(steps: &[Step]) -> Result<Option<Self>> {
        let recipe =
            Recipe { extension: Extension::Avx512, form: Form::Stretch, steps: steps.to_vec() };
        Self::of(recipe, || super::x86::assemble_stretch(steps))
    }

    /// The code of `recipe`, which is assembled unless it has been lately.
    fn of(recipe: Recipe, assemble: impl FnOnce() -> Assembled) -> Result<Option<Self>> {
        static MADE: Recent<Recipe, Code> = Recent::new();
        if let Some(code) = MADE.get(&recipe) {
            return Ok(Some(code));
        }
        Ok(Self::load(assemble())?.inspect(|code| MADE.keep(recipe, code.clone())))
    }

    fn load(assembled: Assembled) -> Result<Option<Self>> {
        let (bytes, extent) = assembled.map_err(|cause| {
            Error::failure(format!("Wagerlab's code generator has a fault: {cause}"))
                .help("set WAGERLAB_VECTOR=portable, which gives the same results more slowly")
        })?;
        let memory = MmapMut::map_anon(bytes.len()).and_then(|mut memory| {
            memory.copy_from_slice(&bytes);
            let memory = memory.make_exec()?;
            // ARM fetches instructions through a cache that stores do not reach by themselves.
            #[cfg(neon)]
            dynasmrt::cache_control::synchronize_icache(&memory);
            Ok(memory)
        });
        Ok(memory.ok().map(|memory| Self { memory: memory.into(), extent }))
    }

    /// Does its steps to the first `lanes` of the tile in play, and to a few more.
    #[inline]
    pub fn run(&self, columns: &mut Columns, lanes: usize) {
        let [temporaries, own, inputs, narrow, scalars] =
            Pointer::ALL.map(|pointer| self.extent.of(pointer));
        let (own_start, today, first_scalar) =
            (columns.tile_start, columns.today(), columns.first_scalar);
        let reaches =
            [(0, temporaries), (own_start, own), (today, inputs), (first_scalar, scalars)];
        let (wide_columns, narrow_columns) = (&columns.all[..], columns.narrow.as_flattened());
        assert!(reaches.into_iter().all(|(first, bytes)| holds(wide_columns, first, bytes)));
        assert!(holds(narrow_columns, columns.day, narrow) && lanes <= LANES);
        let (all, words) = (columns.all.as_mut_ptr(), narrow_columns.as_ptr());
        #[cfg(neon)]
        dynasmrt::cache_control::prepare_for_execution(&self.memory);
        // SAFETY: The memory holds a whole function of this type, in instructions that the processor
        // has, and lives as long as `self`. That function calls nothing, keeps no pointer, and
        // changes only registers that the convention lets it. The extent was read off every
        // address that was written into it, for lanes below `LANES`, which is a multiple of those
        // that a turn of its loop does, and for all the days of a stretch. The checks above put the
        // extent in `columns`, which is borrowed exclusively, is aligned for the widest vector, and
        // may hold any bits.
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

/// The steps of a day in whole numbers, for several days in a row.
pub struct WholeCode(Code);

impl WholeCode {
    /// `None` if `path` has no machine code, or the system gives no executable memory.
    pub fn new(steps: &[Step], live_column: usize, path: VectorPath) -> Result<Option<Self>> {
        let Some(extension) = Extension::of(path) else { return Ok(None) };
        let recipe = Recipe { extension, form: Form::Whole { live_column }, steps: steps.to_vec() };
        Ok(Code::of(recipe, || assemble_whole(steps, live_column, extension))?.map(Self))
    }

    /// The temporary columns that it needs.
    pub fn temporaries(&self) -> usize {
        self.0.extent.of(Pointer::Temporaries).div_ceil(size_of::<Column<u32>>())
    }

    /// Plays those `days` of the inputs' chunk in the first `lanes`, and in a few more.
    #[inline]
    pub fn run(&self, columns: &mut WholeColumns, days: Range<usize>, lanes: usize) {
        let Self(Code { memory, extent }) = self;
        let [temporaries, own, inputs, narrow, scalars] =
            Pointer::ALL.map(|pointer| extent.of(pointer));
        let chunks = columns.inputs.as_flattened().get(days.start..).unwrap_or_default();
        let days = days.len();
        assert!(days > 0 && lanes <= LANES && narrow == 0 && holds(chunks, days - 1, inputs));
        assert!(holds(columns.temporaries, 0, temporaries) && holds(columns.own, 0, own));
        assert!(holds(columns.scalars, 0, scalars));
        #[cfg(neon)]
        dynasmrt::cache_control::prepare_for_execution(memory);
        // SAFETY: As in `Code::run`. This function also moves its pointer to the inputs on by one
        // column a day, so their extent is checked from the last day's column. It writes only to the
        // temporaries and to the own columns, which are borrowed exclusively.
        unsafe {
            std::mem::transmute::<*const u8, WholeFunction>(memory.as_ptr())(
                columns.temporaries.as_mut_ptr(),
                columns.own.as_mut_ptr(),
                chunks.as_ptr(),
                days,
                columns.scalars.as_ptr(),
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
