//! A simpler day for all days but the first.
//!
//! A memory starts at 0, which says that nothing has been staked or won yet, and often never comes
//! back to it. Then no later day has to ask whether a bet is placed, or whether the last one was a
//! push. That is a quarter of a martingale's day.

use super::bounds::{Bounded, Meaning};
use super::morning::{Fact, Morning, Runs};
use super::roles::Roles;
use crate::sim::kernel::graph::State;
use crate::sim::kernel::range::Range;

/// The day of `any_day` from day 2 on. Once a run is over, its results stand still in it whatever
/// the memories hold. `None` if nothing can be gained, or if that is not plain to see.
pub fn later_days(any_day: &Bounded, roles: &Roles) -> Option<Bounded> {
    if any_day.graph.day_limit < 2 || !(roles.is_memory.contains(&true) || any_day.reads_day()) {
        return None;
    }
    let facts = lasting_facts(any_day, roles);
    let (graph, stops) = Morning::later(&facts, Runs::All).copy(any_day, roles);
    let later = Bounded { graph, stops, checks: any_day.checks.clone() };
    ignores_memories_once_over(&later, roles).then_some(later)
}

/// What holds on each morning after day 1. A memory that is not 0 then is guessed never to be, and
/// guesses are dropped until a day keeps all that are left.
fn lasting_facts(any_day: &Bounded, roles: &Roles) -> Vec<Fact> {
    let (graph, first) = (&any_day.graph, after_day_one(any_day, roles));
    let always = Vec::from_iter(graph.states.iter().map(|state| graph.range(state.value)));
    let mut guesses = Vec::from_iter(always.iter().enumerate().map(|(state, &range)| {
        match roles.is_remembered_number(state) && first[state].is_never_zero {
            true => Fact::without_zero(range),
            false => Fact::of(range),
        }
    }));
    loop {
        let evening = Morning::later(&guesses, Runs::GoingOn).evening(any_day, roles);
        let is_wrong =
            |&state: &usize| guesses[state].is_never_zero && !evening[state].is_never_zero;
        let wrong = Vec::from_iter((0..guesses.len()).filter(is_wrong));
        if wrong.is_empty() {
            for state in (0..guesses.len()).filter(|&state| roles.is_remembered_number(state)) {
                let reached = first[state].range.union(evening[state].range);
                guesses[state].range = reached.within(guesses[state].range);
            }
            return guesses;
        }
        wrong.into_iter().for_each(|state| guesses[state] = Fact::of(always[state]));
    }
}

fn after_day_one(any_day: &Bounded, roles: &Roles) -> Vec<Fact> {
    let graph = &any_day.graph;
    let start = graph.states.iter().zip(&roles.meanings).map(|(state, meaning)| match meaning {
        Meaning::Number => Fact::of(Range::of(state.initial)),
        Meaning::Mask | Meaning::Count => Fact::of(Range::ANY),
    });
    (graph.first_day()..=1).fold(Vec::from_iter(start), |facts, day| {
        Morning { facts: &facts, runs: Runs::GoingOn, days: [day as f64; 2] }
            .evening(any_day, roles)
    })
}

fn ignores_memories_once_over(day: &Bounded, roles: &Roles) -> bool {
    let any_bits = Range::whole(i32::MIN.into(), i32::MAX.into());
    let facts = Vec::from_iter(day.graph.states.iter().map(|state| {
        let is_loose = roles.is_remembered_number(state.index);
        Fact::of(if is_loose { any_bits } else { day.graph.range(state.value) })
    }));
    let (over, stops) = Morning::later(&facts, Runs::Over).copy(day, roles);
    let (memories, others): (Vec<&State>, Vec<&State>) =
        over.states.iter().partition(|state| roles.is_memory[state.index]);
    let is_read = over.needed(others.iter().map(|state| state.next).chain([stops]), false);
    memories.iter().all(|state| !is_read[state.value.index()])
}
