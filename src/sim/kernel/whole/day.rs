//! A day as a [`Listing`], with the columns that a tile has besides the graph's states.
//!
//! After those states come the day, if that is read, the run's place in its batch, and the mask of
//! the runs that cannot go on.

use super::bounds::{Bounded, Meaning};
use super::conditions::Test;
use super::later_days::later_days;
use super::linear::Result;
use super::lowering::Lowering;
use super::program::{Listing, Value};
use super::roles::Roles;
use crate::base::lanes::VectorPath;
use crate::sim::kernel::graph::{Id, State};
use crate::sim::kernel::step::WholeOp;

/// The first value of each column.
pub fn initial_values(day: &Bounded, roles: &Roles) -> Vec<i32> {
    let bits = |(state, meaning): (&State, &Meaning)| match meaning {
        Meaning::Mask => -1,
        Meaning::Number | Meaning::Count => state.initial as i32,
    };
    let first_day = day.reads_day().then_some(day.graph.first_day() as i32);
    day.graph.states.iter().zip(&roles.meanings).map(bits).chain(first_day).chain([0, 0]).collect()
}

pub fn for_any_day(day: &Bounded, roles: &Roles, path: VectorPath) -> Result<Listing> {
    let form = Form { has_day_column: day.reads_day(), going_on: &[], earlier: &Listing::empty() };
    form.listing(day, roles, path)
}

/// One for the days after the first, if it is shorter than the `listing` for `any_day`. It has the
/// same columns and inputs, and may add to the constants.
pub fn for_later_days(
    any_day: &Bounded,
    listing: &Listing,
    roles: &Roles,
    path: VectorPath,
) -> Option<Listing> {
    let day = later_days(any_day, roles)?;
    let going_on = &roles.masks_of_going_on(&day.graph);
    let form = Form { has_day_column: any_day.reads_day(), going_on, earlier: listing };
    let later = form.listing(&day, roles, path).ok()?;
    let has_same_inputs = (&later.inputs, &later.bits) == (&listing.inputs, &listing.bits);
    (has_same_inputs && later.steps.len() < listing.steps.len()).then_some(later)
}

struct Form<'a> {
    has_day_column: bool,
    /// Masks, and whether each holds. In the runs where one does otherwise, a memory may become anything.
    going_on: &'a [(Id, bool)],
    earlier: &'a Listing,
}

impl Form<'_> {
    fn listing(&self, day: &Bounded, roles: &Roles, path: VectorPath) -> Result<Listing> {
        let mut lowering = Lowering::new(&day.graph, &roles.meanings, path);
        let (mut next, mut stops) = (Vec::new(), lowering.test(day.stops)?);
        let (live, mut going_on) = (Value::State(roles.live), Vec::new());
        for &(mask, holds) in self.going_on {
            going_on.push(lowering.test(mask)?.negated_if(!holds));
        }
        for (state, &[least, most]) in day.graph.states.iter().zip(&day.checks) {
            let mut value = lowering.stored(state.next, roles.meanings[state.index])?;
            let program = &mut lowering.program;
            if least.or(most).is_some() {
                // A memory that goes on doubling after its run is over must not stop the batch.
                value = program.select(live, value, Value::State(state.index));
            } else if roles.is_memory[state.index] {
                value = going_on
                    .iter()
                    .fold(value, |value, test| program.side(value, test.value, !test.is_negated));
            }
            for (edge, is_least) in [(least.map(|least| least - 1.0), true), (most, false)] {
                let Some(edge) = edge else { continue };
                let is_out =
                    program.greater(value, Value::Constant(edge as i32)).negated_if(is_least);
                stops = program.or(stops, is_out);
            }
            next.push(value);
        }
        let mut program = lowering.program;
        if self.has_day_column {
            let step = Value::Constant(day.reads_day().into());
            next.push(program.apply(WholeOp::Add, Value::State(next.len()), step));
        }
        next.push(Value::State(next.len()));
        let has_stopped = program.or(Test::of(Value::State(next.len())), stops);
        next.push(program.mask(has_stopped));
        program.turn_comparisons(&next);
        program.fuse_sums(&next);
        Ok(program.listing(&next, roles.live, self.earlier))
    }
}
