//! Steps rewritten so that masks stay in the mask registers of AVX-512. Its comparisons put them
//! there, and spreading one over a vector takes another instruction and several cycles.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::sim::kernel::op::Op;
use crate::sim::kernel::order::LONG;
use crate::sim::kernel::step::{Logic, Masked, Slot, Step, WholeOp, Work};

const REGISTERS: usize = 8;
/// As the mask of an instruction, this number means every lane.
const NO_MASK: u8 = 0;
/// For a mask that is used at once.
const SCRATCH: u8 = 1;
/// So many registers are kept for masks whose last reader is at most so many steps away.
const KEPT_FOR_SOON: (usize, usize) = (2, 12);
/// Where a step that gives no vector puts it.
const NOWHERE: Slot = Slot::Temporary(u32::MAX);
/// The bit of a predicate that turns it into its opposite.
const OPPOSITE: u8 = 4;

/// The register of each of the states that are kept in one from day to day.
pub fn homes(mask_states: &[Slot]) -> impl Iterator<Item = (Slot, u8)> {
    mask_states.iter().copied().zip((SCRATCH + 1..REGISTERS as u8).rev())
}

/// `steps` with the same results. `mask_states` are in their [`homes`] before and after.
pub fn rewritten(steps: &[Step], read_later: &FxHashSet<Slot>, mask_states: &[Slot]) -> Vec<Step> {
    let mut rewriter =
        Rewriter { is_long: steps.len() > LONG && mask_states.len() <= 1, ..Rewriter::default() };
    for (slot, home) in homes(mask_states) {
        rewriter.held[usize::from(home)] = Some(Held { slot, last_read: ALWAYS, is_spread: false });
    }
    for (at, (step, readers)) in steps.iter().zip(readers(steps)).enumerate() {
        rewriter.at = at;
        let is_kept = matches!(step.out, Slot::Own(_)) || read_later.contains(&step.out);
        if !is_kept && can_wait(steps, at, readers) {
            step.reads().iter().for_each(|&slot| rewriter.spread(slot));
            rewriter.forget(step.out);
            rewriter.waiting.insert(step.out, *step);
            continue;
        }
        rewriter.is_used_at_once = readers.last == at + 1 && works_under(&steps[at + 1], step.out);
        rewriter.step(step, readers.last.max(at), is_kept);
    }
    rewriter.steps
}

/// The number of a comparison in floating point, which does not hold of NaN, or in whole numbers.
pub fn predicate(work: Work) -> Option<u8> {
    match work {
        Work::Apply(Op::Equal) | Work::Whole(WholeOp::Equal) => Some(0x00),
        Work::Apply(Op::Less) => Some(0x11),
        Work::Apply(Op::AtMost) => Some(0x12),
        Work::Apply(Op::Unequal) => Some(0x0c),
        Work::Whole(WholeOp::Greater) => Some(0x06),
        _ => None,
    }
}

fn logic(work: Work) -> Option<Logic> {
    match work {
        Work::Apply(Op::And) | Work::Whole(WholeOp::And) => Some(Logic::And),
        Work::Apply(Op::AndNot) | Work::Whole(WholeOp::AndNot) => Some(Logic::AndNot),
        Work::Apply(Op::Or) | Work::Whole(WholeOp::Or) => Some(Logic::Or),
        _ => None,
    }
}

/// Whether `step` is one instruction under this `mask`, and needs no other mask register.
fn works_under(step: &Step, mask: Slot) -> bool {
    use WholeOp::{AddIf, Select, SubtractFromIf};
    matches!(step.work, Work::Whole(AddIf | Select | SubtractFromIf)) && step.inputs[0] == mask
}

/// The steps that read one step's result.
#[derive(Clone, Copy, Default)]
struct Readers {
    count: usize,
    last: usize,
}

fn readers(steps: &[Step]) -> Vec<Readers> {
    let (mut all, mut writers) = (vec![Readers::default(); steps.len()], FxHashMap::default());
    for (at, step) in steps.iter().enumerate() {
        for &writer in step.reads().iter().filter_map(|slot| writers.get(slot)) {
            let readers: &mut Readers = &mut all[writer];
            *readers = Readers { count: readers.count + 1, last: at };
        }
        writers.insert(step.out, at);
    }
    all
}

/// Whether the step `at` is a comparison that can be made as a part of the `and` that reads it.
fn can_wait(steps: &[Step], at: usize, readers: Readers) -> bool {
    const FARTHEST: usize = 16;
    let step = &steps[at];
    predicate(step.work).is_some()
        && readers.count == 1
        && readers.last - at <= FARTHEST
        && matches!(logic(steps[readers.last].work), Some(Logic::And | Logic::AndNot))
        && steps[at + 1..readers.last].iter().all(|between| !step.reads().contains(&between.out))
}

/// The last read of a state that has a register for good.
const ALWAYS: usize = usize::MAX;

/// The value in a mask register.
#[derive(Clone, Copy)]
struct Held {
    slot: Slot,
    last_read: usize,
    /// Whether its slot has it too, as a vector.
    is_spread: bool,
}

#[derive(Default)]
struct Rewriter {
    steps: Vec<Step>,
    /// The number of the step at hand.
    at: usize,
    /// Whether its result is only the mask of the next step, so that it may stay in [`SCRATCH`].
    is_used_at_once: bool,
    is_long: bool,
    held: [Option<Held>; REGISTERS],
    /// The comparisons that wait for their reader, by the slots of their results.
    waiting: FxHashMap<Slot, Step>,
}

impl Rewriter {
    /// Its result `is_kept` if anything beyond these steps reads it.
    fn step(&mut self, step: &Step, last_read: usize, is_kept: bool) {
        let home = self.find(step.out).filter(|&mask| self.is_home(mask));
        let into = home.or_else(|| self.vacant(last_read)).unwrap_or(SCRATCH);
        let is_mask = self.rewrite(step, into);
        let Some(home) = home else {
            self.forget(step.out);
            if is_mask {
                self.held[usize::from(into)] =
                    Some(Held { slot: step.out, last_read, is_spread: false });
                if is_kept || into == SCRATCH && !self.is_used_at_once {
                    self.spread(step.out);
                    self.held[usize::from(SCRATCH)] = None;
                }
            }
            return;
        };
        if !is_mask {
            self.push(Masked::Test(home), [step.out; 2], NOWHERE);
        }
        self.held[usize::from(home)] =
            Some(Held { slot: step.out, last_read: ALWAYS, is_spread: !is_mask });
    }

    /// Gives true if the result is a mask, which is then in the register `into` and nowhere else.
    fn rewrite(&mut self, step: &Step, into: u8) -> bool {
        let [a, b, c] = step.inputs;
        if let Some(logic) = logic(step.work) {
            return self.combine(step, logic, into);
        }
        match (step.work, self.find(a), self.find(b)) {
            (work, ..) if predicate(work).is_some() => {
                [a, b].into_iter().for_each(|slot| self.spread(slot));
                self.compare(step, false, NO_MASK, into);
                return true;
            }
            (Work::Apply(Op::SharesBit) | Work::Whole(WholeOp::SharesBit), ..) => {
                self.on_vectors(Masked::Test(into), [a, b], NOWHERE);
                return true;
            }
            (Work::Apply(Op::Copy), Some(mask), _) => {
                self.push(Masked::Logic(Logic::Or, into, mask, mask), [a; 2], NOWHERE);
                return true;
            }
            (Work::Apply(Op::Select) | Work::Whole(WholeOp::Select), Some(mask), _) => {
                self.on_vectors(Masked::Choose(mask), [c, b], step.out);
            }
            (Work::Whole(WholeOp::Subtract), _, Some(mask)) => {
                self.on_vectors(Masked::Subtract(mask), [a, WholeOp::MINUS_ONE], step.out);
            }
            (Work::Whole(WholeOp::Add), _, Some(mask)) => {
                self.on_vectors(Masked::Subtract(mask), [a, WholeOp::ONE], step.out);
            }
            (Work::Apply(Op::SubtractIf), ..) => self.under_mask(Masked::Subtract, step),
            (Work::Whole(WholeOp::AddIf), ..) => self.under_mask(Masked::Add, step),
            (Work::Whole(WholeOp::SubtractFromIf), ..) => {
                self.under_mask(Masked::SubtractFrom, step);
            }
            _ => self.unchanged(step),
        }
        false
    }

    /// Does `work` to the second and third inputs of `step`, under the mask that is its first.
    fn under_mask(&mut self, work: fn(u8) -> Masked, step: &Step) {
        let [mask, b, c] = step.inputs;
        let register = self.find(mask).unwrap_or_else(|| {
            self.push(Masked::Test(SCRATCH), [mask; 2], NOWHERE);
            SCRATCH
        });
        self.on_vectors(work(register), [b, c], step.out);
    }

    /// The same for a `step` of logic.
    fn combine(&mut self, step: &Step, logic: Logic, into: u8) -> bool {
        let ([a, b, _], is_a_negated) = (step.inputs, logic == Logic::AndNot);
        let (first, mut second) = (self.find(a), self.find(b));
        match (self.waiting.remove(&a), self.waiting.remove(&b)) {
            (Some(one), Some(other)) => {
                self.compare(&one, is_a_negated, NO_MASK, SCRATCH);
                self.compare(&other, false, SCRATCH, into);
                return true;
            }
            (Some(one), None) => return self.compare_and(&one, is_a_negated, b, (into, step.out)),
            (None, Some(other)) if !is_a_negated => {
                return self.compare_and(&other, false, a, (into, step.out));
            }
            (None, Some(other)) => {
                self.compare(&other, false, NO_MASK, SCRATCH);
                match first {
                    Some(_) => second = Some(SCRATCH),
                    None => self.push(Masked::Spread(SCRATCH), [b; 2], b),
                }
            }
            (None, None) => {}
        }
        match (logic, first, second) {
            (_, Some(first), Some(second)) => {
                self.push(Masked::Logic(logic, into, first, second), [a; 2], NOWHERE);
                return true;
            }
            (Logic::And, Some(mask), _) => self.on_vectors(Masked::Keep(mask), [b; 2], step.out),
            (Logic::And, _, Some(mask)) => self.on_vectors(Masked::Keep(mask), [a; 2], step.out),
            (Logic::Or, Some(mask), _) => self.on_vectors(Masked::Fill(mask), [b; 2], step.out),
            (Logic::Or, _, Some(mask)) => self.on_vectors(Masked::Fill(mask), [a; 2], step.out),
            (Logic::AndNot, Some(mask), _) => {
                self.on_vectors(Masked::Clear(mask), [b; 2], step.out)
            }
            _ => self.unchanged(step),
        }
        false
    }

    /// The `and` of a `comparison` and the `other` value. It goes `into` a register if it is a mask.
    fn compare_and(
        &mut self,
        comparison: &Step,
        is_negated: bool,
        other: Slot,
        (into, out): (u8, Slot),
    ) -> bool {
        let under = self.find(other);
        match under {
            Some(under) => self.compare(comparison, is_negated, under, into),
            None => {
                self.compare(comparison, is_negated, NO_MASK, SCRATCH);
                self.push(Masked::Keep(SCRATCH), [other; 2], out);
            }
        }
        under.is_some()
    }

    fn compare(&mut self, comparison: &Step, is_negated: bool, under: u8, into: u8) {
        let [a, b, _] = comparison.inputs;
        let own = predicate(comparison.work).expect("it is a comparison");
        let predicate = own ^ if is_negated { OPPOSITE } else { 0 };
        self.push(Masked::Compare { predicate, under, into }, [a, b], NOWHERE);
    }

    fn unchanged(&mut self, step: &Step) {
        step.reads().iter().for_each(|&slot| self.spread(slot));
        self.steps.push(*step);
    }

    fn on_vectors(&mut self, work: Masked, inputs: [Slot; 2], out: Slot) {
        inputs.into_iter().for_each(|slot| self.spread(slot));
        self.push(work, inputs, out);
    }

    /// Sees to it that `slot` holds its value as a vector.
    fn spread(&mut self, slot: Slot) {
        let Some(mask) = self.find(slot) else { return };
        let held = self.held[usize::from(mask)].as_mut();
        if held.is_some_and(|held| !std::mem::replace(&mut held.is_spread, true)) {
            self.push(Masked::Spread(mask), [slot; 2], slot);
        }
    }

    fn push(&mut self, work: Masked, [a, b]: [Slot; 2], out: Slot) {
        self.steps.push(Step { work: Work::Masked(work), inputs: [a, b, a], out, pass: 0 });
    }

    fn find(&self, slot: Slot) -> Option<u8> {
        let holds = |held: &Option<Held>| {
            held.is_some_and(|held| held.slot == slot && held.last_read >= self.at)
        };
        self.held.iter().position(holds).map(|mask| mask as u8)
    }

    /// Frees the register of the value that `slot` has had so far.
    fn forget(&mut self, slot: Slot) {
        self.find(slot).inspect(|&mask| self.held[usize::from(mask)] = None);
    }

    fn is_home(&self, mask: u8) -> bool {
        self.held[usize::from(mask)].is_some_and(|held| held.last_read == ALWAYS)
    }

    /// A register whose value no later step reads, for a mask that is needed until its `last_read`.
    fn vacant(&self, last_read: usize) -> Option<u8> {
        let is_vacant =
            |&mask: &u8| self.held[usize::from(mask)].is_none_or(|held| held.last_read <= self.at);
        let (kept, soon) = KEPT_FOR_SOON;
        let passed_over = if self.is_long && last_read > self.at + soon { kept } else { 0 };
        (SCRATCH + 1..REGISTERS as u8).skip(passed_over).find(is_vacant)
    }
}
