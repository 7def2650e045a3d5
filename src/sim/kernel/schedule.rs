//! From values of a graph to steps on columns, with few enough temporaries to stay in the cache.

use super::graph::{Graph, Id, Term};
use super::step::{Slot, Step, Work, operands};

/// The places of the values that no step makes.
pub trait Storage {
    /// `None` if a step has to make `id`.
    fn slot(&mut self, id: Id) -> Option<Slot>;

    /// The work that makes such a value.
    fn work(&mut self, id: Id) -> Work;
}

/// Steps that put each of `stores` into its column, all from the values as they were before any.
/// Gives them with the number of temporaries that they use.
pub fn schedule(
    graph: &Graph,
    stores: &[(u32, Id)],
    storage: &mut impl Storage,
) -> (Vec<Step>, u32) {
    let mut slots: Vec<Option<Slot>> = vec![None; graph.len()];
    let order = in_stages(graph, stores, &mut slots, storage);
    // For each value, the last step that reads it; and the same for each column's old value.
    let mut last_read = vec![0; graph.len()];
    let columns = stores.iter().map(|&(column, _)| column as usize + 1).max().unwrap_or(0);
    let mut column_read = vec![0; columns];
    let mut note_read = |id: Id, at: usize| {
        last_read[id.index()] = at;
        if let Some(Slot::Own(column)) = slots[id.index()]
            && let Some(read) = column_read.get_mut(column as usize)
        {
            *read = at;
        }
    };
    for (at, &(id, ..)) in order.iter().enumerate() {
        operands(graph, id).for_each(|operand| note_read(operand, at));
    }
    stores.iter().for_each(|&(_, id)| note_read(id, usize::MAX));
    let mut column_of = vec![None; graph.len()];
    stores.iter().for_each(|&(column, id)| column_of[id.index()] = Some(column));

    let (mut steps, mut pool) = (Vec::new(), Temporaries::default());
    for (at, &(id, work, pass)) in order.iter().enumerate() {
        let fresh = (!work.is_native()).then(|| pool.take());
        let mut inputs = [Slot::Scalar(0); 3];
        for (index, operand) in operands(graph, id).enumerate() {
            let slot = slots[operand.index()].expect("operands come first");
            match (work, fresh) {
                // A ranking has more operands than a step has room for.
                (Work::Ranking { first, .. }, Some(out)) => steps.push(Step {
                    work: Work::Enter(first + index as u32),
                    inputs: [slot; 3],
                    out,
                    pass,
                }),
                _ => inputs[index..].fill(slot),
            }
        }
        // A native step reads a lane before it writes it, so it may overwrite one of its inputs.
        let own = column_of[id.index()]
            .filter(|&column| work.is_native() && column_read[column as usize] <= at);
        for operand in operands(graph, id).filter(|operand| last_read[operand.index()] == at) {
            if let Some(Slot::Temporary(free)) = slots[operand.index()].take() {
                pool.free.push(free);
            }
        }
        let out = own.map(Slot::Own).or(fresh).unwrap_or_else(|| pool.take());
        slots[id.index()] = Some(out);
        steps.push(Step { work, inputs, out, pass });
    }

    let pass = steps.last().map_or(0, |last| last.pass + u32::from(!last.work.is_native()));
    let copy = |from, out| Step::copy(from, out, pass);
    let mut late = Vec::new();
    for &(column, id) in stores {
        let mut from = slots[id.index()].expect("what is stored is kept to the end");
        if from == Slot::Own(column) {
            continue;
        }
        // An old value is set aside before its own column is overwritten.
        if matches!((from, graph.term(id)), (Slot::Own(_), Term::State(_))) {
            let aside = pool.take();
            steps.push(copy(std::mem::replace(&mut from, aside), aside));
        }
        late.push(copy(from, Slot::Own(column)));
    }
    steps.extend(late);
    (steps, pool.count)
}

#[derive(Default)]
struct Temporaries {
    free: Vec<u32>,
    count: u32,
}

impl Temporaries {
    fn take(&mut self) -> Slot {
        Slot::Temporary(self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count - 1
        }))
    }
}

/// The values that steps must make, ordered so that native work is interrupted as seldom as can
/// be, each with its pass. Fills in the `slots` of all the other values that those read.
fn in_stages(
    graph: &Graph,
    stores: &[(u32, Id)],
    slots: &mut [Option<Slot>],
    storage: &mut impl Storage,
) -> Vec<(Id, Work, u32)> {
    let mut is_needed = vec![false; graph.len()];
    stores.iter().for_each(|(_, id)| is_needed[id.index()] = true);
    let mut made = Vec::new();
    for id in graph.ids().rev() {
        if is_needed[id.index()] {
            slots[id.index()] = storage.slot(id);
            if slots[id.index()].is_none() {
                operands(graph, id).for_each(|operand| is_needed[operand.index()] = true);
                made.push((id, storage.work(id)));
            }
        }
    }
    // Stages take turns: even ones are interpreted, odd ones native. What is interpreted comes as
    // early as it can, and the rest as late as it can.
    let mut stage = vec![0u32; graph.len()];
    for &(id, work) in made.iter().rev() {
        let earliest = operands(graph, id).map(|operand| stage[operand.index()]).max().unwrap_or(0);
        stage[id.index()] = earliest + u32::from((earliest % 2 == 1) != work.is_native());
    }
    let mut latest = vec![stage.iter().max().unwrap_or(&0) | 1; graph.len()];
    for &(id, work) in &made {
        if work.is_native() {
            stage[id.index()] = latest[id.index()];
        }
        // The last native stage that is not after this one.
        let deadline = stage[id.index()].saturating_sub(1) | 1;
        for operand in operands(graph, id) {
            latest[operand.index()] = latest[operand.index()].min(deadline);
        }
    }
    made.sort_by_key(|&(id, _)| (stage[id.index()], id));
    let mut passes = Vec::new();
    for stage in made.chunk_by(|a, b| stage[a.0.index()] == stage[b.0.index()]) {
        super::passes::cut(graph, stage.to_vec(), stores, &mut passes);
    }
    let numbered = |(steps, pass): (Vec<(Id, Work)>, u32)| {
        steps.into_iter().map(move |(id, work)| (id, work, pass))
    };
    passes.into_iter().zip(0..).flat_map(numbered).collect()
}
