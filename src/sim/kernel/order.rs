//! An order for the steps of a long pass in which few values wait at a time, since each that finds no
//! register costs a store and a load.

use super::step::Work;

/// Fewer steps than this find registers in any order.
pub const LONG: usize = 200;

/// The places of `steps` in that order. `inputs` has, for each, the places of those that it reads.
pub fn for_few_registers(steps: &[Work], inputs: &[Vec<usize>]) -> Vec<usize> {
    let mut readers = vec![Vec::new(); steps.len()];
    for (step, inputs) in inputs.iter().enumerate() {
        for &input in inputs {
            if readers[input].last() != Some(&step) {
                readers[input].push(step);
            }
        }
    }
    let mut unread = Vec::from_iter(readers.iter().map(Vec::len));
    let (mut is_done, mut order) = (vec![false; steps.len()], Vec::new());
    // A comparison waits for its first reader, which then finds the mask still in its register.
    let waits = |step: usize| steps[step].is_comparison() && !readers[step].is_empty();
    let mut due = Vec::from_iter((0..steps.len()).rev().filter(|&step| !waits(step)));
    while let Some(&step) = due.last() {
        if let Some(&input) = inputs[step].iter().find(|&&input| !is_done[input]) {
            due.push(input);
            continue;
        }
        due.pop();
        if std::mem::replace(&mut is_done[step], true) {
            continue;
        }
        order.push(step);
        let mut read = inputs[step].clone();
        read.sort_unstable();
        read.dedup();
        read.iter().for_each(|&input| unread[input] -= 1);
        // The last reader of a value frees its register, so it comes as soon as it can.
        for value in read.into_iter().chain([step]).filter(|&value| unread[value] == 1) {
            let last = readers[value].iter().find(|&&reader| !is_done[reader]);
            due.extend(
                last.filter(|&&last| {
                    !waits(last) && inputs[last].iter().all(|&input| is_done[input])
                }),
            );
        }
    }
    order
}
