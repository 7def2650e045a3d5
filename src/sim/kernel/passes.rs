//! Cutting a long chain of native steps into several passes over the lanes. A processor overlaps
//! the lanes of a short loop well, but runs out of room to look ahead in a long one.

use super::graph::{Graph, Id};
use super::op::Op;
use super::order;
use super::step::{Work, operands};

/// A chain of more cycles than this is cut in two.
const LONGEST_CHAIN: u32 = 24;

fn cycles(work: Work) -> u32 {
    use Op::*;
    match work {
        Work::Apply(Divide | Sqrt) => 14,
        Work::Apply(Add | Subtract | SubtractIf | Multiply | MulAdd | Floor | Ceil | Round)
        | Work::Widen(_) => 3,
        _ => 1,
    }
}

/// Adds `steps`, which are in order, to `passes`: as one, or as several.
pub fn cut(
    graph: &Graph,
    steps: Vec<(Id, Work)>,
    stores: &[(u32, Id)],
    passes: &mut Vec<Vec<(Id, Work)>>,
) {
    if !steps[0].1.is_native() {
        return passes.push(steps);
    }
    let made_of = |&(id, _): &(Id, Work)| {
        Vec::from_iter(
            operands(graph, id)
                .filter_map(|operand| steps.binary_search_by_key(&operand, |step| step.0).ok()),
        )
    };
    let inputs: Vec<Vec<usize>> = steps.iter().map(made_of).collect();
    // A long pass has enough work side by side as it is.
    if steps.len() > order::LONG {
        let works = Vec::from_iter(steps.iter().map(|&(_, work)| work));
        let order = order::for_few_registers(&works, &inputs);
        return passes.push(order.into_iter().map(|place| steps[place]).collect());
    }
    let mut done_at: Vec<u32> = Vec::new();
    for (inputs, &(_, work)) in inputs.iter().zip(&steps) {
        done_at.push(cycles(work) + inputs.iter().map(|&input| done_at[input]).max().unwrap_or(0));
    }
    let longest = done_at.iter().copied().max().unwrap_or(0);
    if longest <= LONGEST_CHAIN {
        return passes.push(steps);
    }
    let is_stored =
        Vec::from_iter(steps.iter().map(|(id, _)| stores.iter().any(|store| store.1 == *id)));
    // Which steps come first if the cut is at `time`, and how many values then have to cross it.
    let split = |time: u32| {
        let mut is_early = Vec::from_iter(done_at.iter().map(|&done| done <= time));
        let mut is_read = [vec![false; steps.len()], vec![false; steps.len()]];
        for at in (0..steps.len()).rev() {
            // What is quickly made from columns alone can wait for the pass that reads it.
            is_early[at] &= is_stored[at] || is_read[1][at] || done_at[at] > 5;
            inputs[at].iter().for_each(|&input| is_read[usize::from(is_early[at])][input] = true);
        }
        let crossing =
            (0..steps.len()).filter(|&at| is_early[at] && is_read[0][at] && !is_stored[at]).count();
        ((crossing, time.abs_diff(longest / 2)), is_early)
    };
    let best = (longest / 3..=2 * longest / 3).map(split).min_by_key(|split| split.0);
    let mut halves = [Vec::new(), Vec::new()];
    for (&step, is_early) in steps.iter().zip(best.map(|best| best.1).unwrap_or_default()) {
        halves[usize::from(!is_early)].push(step);
    }
    if halves.iter().any(Vec::is_empty) {
        return passes.push(steps);
    }
    halves.into_iter().for_each(|half| cut(graph, half, stores, passes));
}
