//! Mistakes in a user's file that show only in play, such as a stake that turns out negative.

use std::sync::Arc;

use super::Turn;
use crate::base::error::{Error, Result};
use crate::sim::formula::Outside;
use crate::sim::kernel::{Builder, Copier, Id, Machine, Mask};

/// The error, given the value to complain of, the run and the day.
pub type Complaint = Arc<dyn Fn(f64, u64, u32) -> Error + Send + Sync>;

/// Something that stops the job if it happens in a run that acts.
#[derive(Clone)]
pub struct Fault {
    pub when: Mask,
    pub value: Id,
    pub error: Complaint,
}

impl Fault {
    pub fn copied(&self, copier: &mut Copier) -> Self {
        let (when, value) = (copier.copy_mask(self.when), copier.copy(self.value));
        Self { when, value, error: self.error.clone() }
    }

    /// That of a position outside its list.
    pub fn of_position(g: &Builder, outside: Outside) -> Self {
        let (when, value) = (outside.when(g), outside.position);
        let error = move |position, run, day| {
            outside.error(position, &format!(" on day {day} of run {run}"))
        };
        Self { when, value, error: Arc::new(error) }
    }
}

/// Finds the faults of a day in a kernel's outputs.
pub struct FaultCheck {
    /// The output that numbers a lane's first fault from 1, and the one with its value.
    outputs: [usize; 2],
    /// Each with its value, if that is a constant and so is left out of the output.
    errors: Vec<(Complaint, Option<f64>)>,
}

impl FaultCheck {
    /// `None` if none of `faults` can happen. `output` keeps a value of the day as an output.
    pub fn new(
        g: &Builder,
        mut faults: Vec<Fault>,
        acts: Mask,
        output: impl FnMut(Id) -> usize,
    ) -> Option<Self> {
        faults.retain(|fault| fault.when != g.mask(false));
        let (mut number, mut value) = (g.constant(0.0), faults.last()?.value);
        for (index, fault) in faults.iter().enumerate().rev() {
            number = g.select(fault.when, (index + 1) as f64, number);
            value = match (g.value(fault.value), g.value(value)) {
                (Some(_), _) => value,
                (None, Some(_)) => fault.value,
                (None, None) => g.select(fault.when, fault.value, value),
            };
        }
        let outputs = [g.select(acts, number, 0.0), value].map(output);
        let errors = faults.into_iter().map(|fault| (fault.error, g.value(fault.value))).collect();
        Some(Self { outputs, errors })
    }

    /// Fails for the first run of the tile that met a fault on the day just played.
    /// `day` gives that day for a lane of the tile.
    #[inline]
    pub fn check(&self, machine: &Machine, turn: &Turn, day: impl Fn(usize) -> u32) -> Result<()> {
        let [numbers, values] = self.outputs.map(|output| machine.output(turn.tile, output));
        let numbers = &numbers[..turn.runs.len()];
        let any = machine.path().run(
            #[inline(always)]
            |_| numbers.iter().fold(0, |any, number| any | number.to_bits()),
        );
        if any == 0 {
            return Ok(());
        }
        let guilty = (0..numbers.len()).filter(|&lane| numbers[lane] != 0.0);
        let Some(lane) = guilty.min_by_key(|&lane| turn.runs[lane]) else { return Ok(()) };
        let (error, constant) = &self.errors[numbers[lane] as usize - 1];
        Err(error(constant.unwrap_or(values[lane]), turn.runs[lane], day(lane)))
    }
}
