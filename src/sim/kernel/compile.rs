//! A graph made ready to play. A [`Kernel`] is its layout, and its steps in [`Segment`]s, each of
//! which is machine code or is left to the interpreter.

use super::arithmetic::paired;
#[cfg(machine_code)]
use super::codegen;
use super::flat::FlatKernel;
use super::graph::{Graph, Id};
use super::layout::Layout;
use super::legalize::legalized;
use super::recent::Recent;
use super::step::Step;
use super::stretch::Stretch;
use crate::base::error::Result;
use crate::base::lanes::{LANES, VectorPath};

/// Who does a kernel's arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluator {
    /// The interpreter for a batch of just one run.
    Flat,
    Interpreter,
    /// The interpreter for steps that are new to the process, and machine code for those that come
    /// again, as in the points of a sweep.
    NativeIfRepeated,
    /// Machine code, as far as the processor and the system allow.
    Native,
    /// The same, with a second kernel in whole numbers and a [`Stretch`] where the graph allows them.
    Whole,
}

impl Evaluator {
    /// The quicker one for `runs` of `days`, compiling included. A path that was asked for by name
    /// is always used in full.
    pub fn for_job(path: VectorPath, runs: u64, days: u32) -> Self {
        // For the interpreter, starting a step costs about as much as this many lanes.
        const OVERHEAD_LANES: u64 = 64;
        const WORTH_SHARED_CODE: u64 = 25_000;
        const WORTH_COMPILING: u64 = 200_000;
        const WORTH_TWO_KERNELS: u64 = 1_000_000;
        let work = (runs + OVERHEAD_LANES).saturating_mul(days.into());
        match work {
            _ if path.is_named() => Self::Whole,
            ..WORTH_SHARED_CODE => Self::Interpreter,
            WORTH_SHARED_CODE..WORTH_COMPILING => Self::NativeIfRepeated,
            WORTH_COMPILING..WORTH_TWO_KERNELS => Self::Native,
            _ => Self::Whole,
        }
    }

    /// The same for a job of one run, in a game whose graph has so many `values`.
    pub fn for_one_run(path: VectorPath, days: u32, values: usize) -> Self {
        // Those of a portfolio of some dozens of assets, where machine code no longer pays.
        const MANY_VALUES: usize = 8000;
        let in_columns = match Self::for_job(path, 1, days) {
            // Columns are no way to interpret one long run.
            Self::NativeIfRepeated => Self::Native,
            evaluator => evaluator,
        };
        let is_compiled = in_columns != Self::Interpreter && path.has_machine_code();
        if path.is_named() || is_compiled && values < MANY_VALUES { in_columns } else { Self::Flat }
    }
}

/// Steps in a row.
pub(super) enum Segment {
    Interpreted(Vec<Step>),
    #[cfg(machine_code)]
    Native(codegen::Code),
}

/// What all the threads that play one graph share.
pub struct Kernel {
    pub(super) layout: Layout,
    pub(super) day: Vec<Segment>,
    pub(super) quiet_day: Option<Vec<Segment>>,
    pub(super) stretch: Option<Stretch>,
    pub(super) refresh: Vec<Segment>,
    /// If there is one, it does all the work, and there are no segments.
    pub(super) flat: Option<FlatKernel>,
}

impl Kernel {
    /// Keeps of `graph` what `outputs` depend on. These are made of states and of today's inputs,
    /// with no window. It fails only through a fault of the code generator.
    pub fn compile(
        graph: &Graph,
        outputs: &[Id],
        path: VectorPath,
        evaluator: Evaluator,
    ) -> Result<Self> {
        if evaluator == Evaluator::Flat {
            let flat = FlatKernel::new(graph, outputs);
            let (layout, flat) = (Layout::of_flat(graph, &flat, path), Some(flat));
            let (day, refresh) = Default::default();
            return Ok(Self { layout, day, quiet_day: None, stretch: None, refresh, flat });
        }
        let (graph, outputs) = legalized(graph, outputs, path);
        let (layout, steps) = Layout::new(graph, &outputs, path);
        let is_compiled = match evaluator {
            Evaluator::Interpreter => false,
            Evaluator::NativeIfRepeated => is_repeated(&steps.day),
            _ => true,
        };
        let compiled = |steps: &[Step]| if is_compiled { native(steps, path) } else { Ok(None) };
        let interpreted = |steps| vec![Segment::Interpreted(paired(steps))];
        let segments = |steps: Vec<Step>| -> Result<_> {
            Ok(compiled(&steps)?.unwrap_or_else(|| interpreted(steps)))
        };
        let stretch = Stretch::new(&layout, &steps.day).filter(|_| evaluator == Evaluator::Whole);
        let day = segments(steps.day)?;
        let (quiet_day, refresh) =
            (steps.quiet_day.map(segments).transpose()?, segments(steps.refresh)?);
        Ok(Self { layout, stretch, day, quiet_day, refresh, flat: None })
    }

    pub fn path(&self) -> VectorPath {
        self.layout.path
    }

    /// Which of a tile's columns holds the output of that number.
    #[inline]
    pub fn column_of(&self, output: usize) -> usize {
        self.layout.outputs[output]
    }

    /// The most runs that a machine should hold at once.
    pub fn most_lanes(&self) -> usize {
        most_lanes(self.layout.state_columns + self.layout.window_rows)
    }
}

/// The most runs to play at once, if each keeps so many `numbers`: whole tiles that fit the
/// second-level cache, and less than a tile only where that would take much memory.
pub fn most_lanes(numbers: usize) -> usize {
    const CACHE_BYTES: usize = 320 << 10;
    const MOST_BYTES: usize = 8 << 20;
    let bytes = size_of::<f64>() * numbers.max(1);
    ((CACHE_BYTES / bytes / LANES).max(1) * LANES).min((MOST_BYTES / bytes / 8).max(1) * 8)
}

/// Does what the first compilation would otherwise have to, for a thread that has nothing to do yet.
pub fn prepare_compiler() {
    #[cfg(all(machine_code, target_arch = "x86_64"))]
    codegen::prepare();
}

/// Whether `steps` are among the last that this was asked about.
fn is_repeated(steps: &[Step]) -> bool {
    static ASKED: Recent<Vec<Step>, ()> = Recent::new();
    let is_known = ASKED.get(steps).is_some();
    if !is_known {
        ASKED.keep(steps.to_vec(), ());
    }
    is_known
}

/// `None` if all of `steps` are to be interpreted: for their number, or because `path` has no
/// machine code, or the system gives no executable memory.
#[cfg(machine_code)]
fn native(steps: &[Step], path: VectorPath) -> Result<Option<Vec<Segment>>> {
    let (Some(extension), Some(passes)) = (codegen::Extension::of(path), codegen::passes(steps))
    else {
        return Ok(None);
    };
    let segment = |pass: codegen::LanePass| match pass.steps[0].work.is_native() {
        true => Ok(codegen::Code::new(&pass, extension)?.map(Segment::Native)),
        false => Ok(Some(Segment::Interpreted(pass.steps.to_vec()))),
    };
    passes.into_iter().map(segment).collect()
}

#[cfg(not(machine_code))]
fn native(_: &[Step], _: VectorPath) -> Result<Option<Vec<Segment>>> {
    Ok(None)
}
